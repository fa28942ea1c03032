//! An immutable quadtree in which equal squares are stored once.
//!
//! A square of level k has side 2^k. Leaves are bitmaps of level 5, and every larger square is
//! four [`Id`]s. Work on a tree is remembered for each distinct square, so it takes time in
//! proportion to the storage, however many cells that stands for. The root may lie anywhere, which
//! makes a shift free; two trees are brought onto one lattice only when they have to meet.

mod algebra;
mod bitmap;
mod builder;
mod fingerprint;
mod lazy;
mod measure;
mod shades;
mod squares;
mod walk;

use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;
use num_traits::{One, Signed};

use crate::model::geometry::Rect;
use crate::runtime::{Error, Result};
pub(crate) use builder::Builder;
pub(crate) use lazy::{LazyTree, Operation};
pub(crate) use squares::Square;
pub(crate) use walk::Run;

/// The name of a square: [`EMPTY`] at any level, else an index, with [`LEAF_FLAG`] for a leaf.
pub(crate) type Id = u32;
pub(crate) const EMPTY: Id = 0;
pub(crate) const LEAF_FLAG: Id = 1 << 31;

/// Rows from the top, with the leftmost cell in the lowest bit.
pub(crate) type Leaf = [u32; LEAF_SIDE];
pub(crate) const LEAF_LEVEL: u32 = 5;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
/// That of four leaves, whose rows are whole words.
pub(crate) const BLOCK_LEVEL: u32 = LEAF_LEVEL + 1;

/// The quarters of a square: north-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

/// The deepest tree allowed. It bounds every recursion over one.
pub(crate) const MAX_LEVEL: u32 = 4096;

pub(crate) fn check_level(level: u64) -> Result<u32> {
    let too_wide = || Error::too_large(format!("a pattern may span at most 2^{MAX_LEVEL} cells"));
    u32::try_from(level).ok().filter(|&level| level <= MAX_LEVEL).ok_or_else(too_wide)
}

/// Goes one level down in a recursion, on a new stretch of stack if this one is running out.
#[inline(always)]
pub(crate) fn descend<R>(level: u32, work: impl FnOnce() -> R) -> R {
    if level.is_multiple_of(64) { stacker::maybe_grow(256 << 10, 2 << 20, work) } else { work() }
}

/// The side of a square.
pub(crate) fn side(level: u32) -> BigInt {
    BigInt::one() << level
}

/// The 4×4 sixteenths of a square, from the quarters of its quarters.
#[inline(always)]
pub(crate) fn sixteenths([nw, ne, sw, se]: [Quad; 4]) -> [[Id; 4]; 4] {
    [
        [nw[0], nw[1], ne[0], ne[1]],
        [nw[2], nw[3], ne[2], ne[3]],
        [sw[0], sw[1], se[0], se[1]],
        [sw[2], sw[3], se[2], se[3]],
    ]
}

/// The 2×2 squares from column `x` and row `y` of a table of them.
#[inline(always)]
pub(crate) fn quad_at<const N: usize>(table: &[[Id; N]; N], x: usize, y: usize) -> Quad {
    [table[y][x], table[y][x + 1], table[y + 1][x], table[y + 1][x + 1]]
}

/// Distinct squares. The first of each list is empty, and a square comes after its quarters.
pub(crate) struct Squares {
    leaves: Vec<Leaf>,
    quads: Vec<Quad>,
    /// The fraction of each quad's cells that are alive.
    densities: OnceLock<Vec<f32>>,
}

impl Squares {
    /// Room for this many squares beside the empty ones.
    pub(crate) fn with_capacity(leaves: usize, quads: usize) -> Self {
        let mut squares = Self {
            leaves: Vec::with_capacity(leaves + 1),
            quads: Vec::with_capacity(quads + 1),
            densities: OnceLock::new(),
        };
        squares.push_leaf([0; LEAF_SIDE]);
        squares.push_quad([EMPTY; 4]);
        squares
    }

    pub(crate) fn push_leaf(&mut self, leaf: Leaf) -> Id {
        self.leaves.push(leaf);
        (self.leaves.len() - 1) as Id | LEAF_FLAG
    }

    pub(crate) fn push_quad(&mut self, quad: Quad) -> Id {
        self.quads.push(quad);
        (self.quads.len() - 1) as Id
    }

    #[inline]
    pub(crate) fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[(id & !LEAF_FLAG) as usize]
    }

    #[inline]
    pub(crate) fn quad(&self, id: Id) -> Quad {
        self.quads[id as usize]
    }

    /// The numbers of leaves and of quads.
    pub(crate) fn counts(&self) -> [usize; 2] {
        [self.leaves.len(), self.quads.len()]
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.leaves[..]) + size_of_val(&self.quads[..])
    }
}

/// A set of cells.
#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) squares: Arc<Squares>,
    pub(crate) root: Id,
    pub(crate) level: u32,
    /// The (x, y) of the root's top left cell.
    pub(crate) corner: [BigInt; 2],
}

impl Tree {
    pub(crate) fn empty() -> Self {
        let squares = Arc::new(Squares::with_capacity(0, 0));
        Self { squares, root: EMPTY, level: LEAF_LEVEL, corner: Default::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root == EMPTY
    }

    /// The cells that the root covers.
    pub(super) fn extent(&self) -> Rect {
        Rect::between(self.corner.clone(), self.corner.clone().map(|start| start + side(self.level)))
    }

    pub(crate) fn shifted(&self, by: &[BigInt; 2]) -> Self {
        Self { corner: [0, 1].map(|axis| &self.corner[axis] + &by[axis]), ..self.clone() }
    }

    pub(super) fn get(&self, cell: &[BigInt; 2]) -> bool {
        let offset = self.offset_of(cell);
        let leaf = self.square_at(LEAF_LEVEL, &offset.clone().map(|offset| offset >> LEAF_LEVEL));
        let [x, y] = offset.each_ref().map(within_leaf);
        self.squares.leaf(leaf)[y] >> x & 1 == 1
    }

    fn offset_of(&self, cell: &[BigInt; 2]) -> [BigInt; 2] {
        [0, 1].map(|axis| &cell[axis] - &self.corner[axis])
    }

    /// The quarters of a square. Above its own level, the root stands for a square that has it in
    /// the top left corner and nothing else.
    #[inline]
    fn quarters(&self, id: Id, level: u32) -> Quad {
        if level > self.level { [id, EMPTY, EMPTY, EMPTY] } else { self.squares.quad(id) }
    }

    /// The square of this level that lies `index` such squares right of and below the corner.
    fn square_at(&self, level: u32, index: &[BigInt; 2]) -> Id {
        let depth = u64::from(self.level.saturating_sub(level));
        if index.iter().any(|index| index.is_negative() || index.bits() > depth) {
            return EMPTY;
        }
        let quarter = |bit| usize::from(index[0].bit(bit)) + 2 * usize::from(index[1].bit(bit));
        (0..depth).rev().fold(self.root, |id, bit| self.squares.quad(id)[quarter(bit)])
    }

    /// The 2×2 squares of this level whose first holds the cell at `offset` from the corner.
    fn squares_from(&self, level: u32, offset: &[BigInt; 2]) -> Quad {
        let [x, y] = offset.each_ref().map(|offset| offset >> level);
        [0u32, 1, 2, 3].map(|quarter| self.square_at(level, &[&x + quarter % 2, &y + quarter / 2]))
    }
}

/// An offset modulo the side of a leaf.
fn within_leaf(offset: &BigInt) -> usize {
    (0..LEAF_LEVEL).map(|bit| usize::from(offset.bit(bit.into())) << bit).sum()
}

/// Whether an offset is a multiple of the side of a square of this level.
fn is_aligned(offset: &BigInt, level: u32) -> bool {
    offset.trailing_zeros().is_none_or(|zeros| zeros >= level.into())
}
