//! New trees from old: windows, set operations, crops and reflections.

use std::array;
use std::hash::Hash;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::{
    Builder, EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad, Squares, Tree, check_level, is_aligned, quad_at, side,
    sixteenths, within_leaf,
};
use crate::model::geometry::{Orientation, Rect};
use crate::runtime::Result;
use crate::runtime::simd::{Cpu, Level, MAX_LANES, dispatch, transpose};

/// What a new tree is built from, in which a key stands for a square and equal keys give equal squares.
pub(super) trait Source {
    type Key: Copy + Eq + Hash;

    /// Whether the key surely stands for an empty square.
    fn is_empty(&self, key: Self::Key) -> bool;
    fn leaf(&self, key: Self::Key) -> Leaf;
    fn quarters(&self, key: Self::Key, level: u32) -> [Self::Key; 4];
}

struct Rebuild<'a, S: Source> {
    source: &'a S,
    builder: Builder,
    made: HashMap<(S::Key, u32), Id>,
}

impl<S: Source> Rebuild<'_, S> {
    fn square(&mut self, key: S::Key, level: u32) -> Id {
        if self.source.is_empty(key) {
            return EMPTY;
        }
        if let Some(&id) = self.made.get(&(key, level)) {
            return id;
        }
        let id = if level == LEAF_LEVEL { self.leaf(key) } else { super::descend(level, || self.quad(key, level)) };
        self.made.insert((key, level), id);
        id
    }

    /// Not inlined, to keep a leaf out of every frame of the recursion.
    #[inline(never)]
    fn leaf(&mut self, key: S::Key) -> Id {
        self.builder.leaf(&self.source.leaf(key))
    }

    fn quad(&mut self, key: S::Key, level: u32) -> Id {
        let mut quad = [EMPTY; 4];
        for (id, key) in quad.iter_mut().zip(self.source.quarters(key, level)) {
            *id = self.square(key, level - 1);
        }
        self.builder.quad(quad)
    }
}

/// The builder that holds the square for which `key` stands, and that square.
pub(super) fn build<S: Source>(source: &S, key: S::Key, level: u32) -> (Builder, Id) {
    let mut rebuild = Rebuild { source, builder: Builder::new(), made: HashMap::new() };
    let root = rebuild.square(key, level);
    (rebuild.builder, root)
}

/// A tree seen from another lattice. Each new square overlaps 2×2 old ones, which are its key.
pub(super) struct Realigned<'a> {
    tree: &'a Tree,
    offset: [BigInt; 2],
    in_leaf: [usize; 2],
}

impl<'a> Realigned<'a> {
    /// The window, and the key of the square of this level whose top left cell is `corner`.
    pub(super) fn new(tree: &'a Tree, corner: &[BigInt; 2], level: u32) -> (Self, Quad) {
        let offset = tree.offset_of(corner);
        let key = tree.squares_from(level, &offset);
        // Only the low bits matter from here on, and they are cheaper to read without a sign.
        let offset = offset.map(|offset| offset & (side(level) - 1u32));
        let window = Self { tree, in_leaf: offset.each_ref().map(within_leaf), offset };
        let key = window.overlapped(key, level);
        (window, key)
    }

    /// Forgets the squares that the window only touches, so that more keys are equal.
    fn overlapped(&self, [nw, ne, sw, se]: Quad, level: u32) -> Quad {
        match self.offset.each_ref().map(|offset| is_aligned(offset, level)) {
            [true, true] => [nw, EMPTY, EMPTY, EMPTY],
            [true, false] => [nw, EMPTY, sw, EMPTY],
            [false, true] => [nw, ne, EMPTY, EMPTY],
            [false, false] => [nw, ne, sw, se],
        }
    }
}

impl Source for Realigned<'_> {
    type Key = Quad;

    fn is_empty(&self, key: Quad) -> bool {
        key == [EMPTY; 4]
    }

    fn leaf(&self, key: Quad) -> Leaf {
        let (leaves, [x, y]) = (key.map(|id| self.tree.squares.leaf(id)), self.in_leaf);
        let mut rows = [0; 2 * LEAF_SIDE];
        for (rows, pair) in rows.chunks_exact_mut(LEAF_SIDE).zip(leaves.chunks_exact(2)) {
            for ((row, &west), &east) in rows.iter_mut().zip(pair[0]).zip(pair[1]) {
                *row = west >> x | east << 1 << (LEAF_SIDE - 1 - x);
            }
        }
        array::from_fn(|row| rows[y + row])
    }

    fn quarters(&self, key: Quad, level: u32) -> [Quad; 4] {
        let parts = sixteenths(key.map(|id| self.tree.quarters(id, level)));
        let [x, y] = self.offset.each_ref().map(|offset| usize::from(offset.bit((level - 1).into())));
        array::from_fn(|quarter| self.overlapped(quad_at(&parts, x + quarter % 2, y + quarter / 2), level - 1))
    }
}

/// Two windows onto one square, joined cell by cell.
struct Joined<'a> {
    windows: [Realigned<'a>; 2],
    join: fn(u32, u32) -> u32,
}

impl Source for Joined<'_> {
    type Key = [Quad; 2];

    fn is_empty(&self, key: Self::Key) -> bool {
        // Bits 0 to 3 try each pair of states that the two squares could hold.
        let [first, second] = key.map(|key| if key == [EMPTY; 4] { 0 } else { !0 });
        (self.join)(first & 0b1100, second & 0b1010) == 0
    }

    fn leaf(&self, key: Self::Key) -> Leaf {
        let [first, second] = [0, 1].map(|which| self.windows[which].leaf(key[which]));
        array::from_fn(|row| (self.join)(first[row], second[row]))
    }

    fn quarters(&self, key: Self::Key, level: u32) -> [Self::Key; 4] {
        let [first, second] = [0, 1].map(|which| self.windows[which].quarters(key[which], level));
        array::from_fn(|quarter| [first[quarter], second[quarter]])
    }
}

/// The cells of a tree within a rectangle. A key is a square and the edges that run through it.
struct Cropped<'a> {
    tree: &'a Tree,
    /// For each axis, the offsets of the first and the last cells kept.
    edges: [[BigInt; 2]; 2],
}

impl Source for Cropped<'_> {
    type Key = (Id, [[bool; 2]; 2]);

    fn is_empty(&self, (id, _): Self::Key) -> bool {
        id == EMPTY
    }

    fn leaf(&self, (id, crossed): Self::Key) -> Leaf {
        let [columns, rows] = [0, 1].map(|axis| {
            let edge = |end: usize| crossed[axis][end].then(|| within_leaf(&self.edges[axis][end]));
            u32::MAX << edge(0).unwrap_or(0) & u32::MAX >> edge(1).map_or(0, |last| LEAF_SIDE - 1 - last)
        });
        let leaf = self.tree.squares.leaf(id);
        array::from_fn(|row| if rows >> row & 1 == 1 { leaf[row] & columns } else { 0 })
    }

    fn quarters(&self, (id, crossed): Self::Key, level: u32) -> [Self::Key; 4] {
        let quarters = self.tree.squares.quad(id);
        array::from_fn(|quarter| {
            let (mut id, mut crossed) = (quarters[quarter], crossed);
            for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let half = quarter >> axis & 1;
                if crossed[axis][end] && half != usize::from(self.edges[axis][end].bit((level - 1).into())) {
                    crossed[axis][end] = false;
                    id = if half == end { EMPTY } else { id };
                }
            }
            (id, crossed)
        })
    }
}

/// Turns or mirrors each leaf.
#[inline(always)]
fn orient_leaves<C: Cpu>(cpu: C, leaves: &mut [Leaf], orientation: Orientation) {
    if orientation.transposes() {
        let mut tile = [0; 64 * MAX_LANES];
        for leaves in leaves.chunks_mut(C::LANES) {
            for (lane, leaf) in leaves.iter().enumerate() {
                (0..LEAF_SIDE).for_each(|row| tile[row * C::LANES + lane] = leaf[row].into());
            }
            transpose(cpu, &mut tile);
            for (lane, leaf) in leaves.iter_mut().enumerate() {
                *leaf = array::from_fn(|row| tile[row * C::LANES + lane] as u32);
            }
        }
    }
    let [flips_x, flips_y] = orientation.flips();
    for leaf in leaves {
        if flips_y {
            leaf.reverse();
        }
        if flips_x {
            *leaf = leaf.map(u32::reverse_bits);
        }
    }
}

/// The level of the smallest square that is at least as wide and as high as a rectangle with cells.
pub(super) fn level_to_hold(area: &Rect) -> u64 {
    ((&area.width).max(&area.height) - 1u32).bits().max(LEAF_LEVEL.into())
}

impl Tree {
    /// The cells in a square. The tree has exactly that corner and level, even if it is empty.
    pub(crate) fn window(&self, corner: [BigInt; 2], level: u32) -> Self {
        let (window, key) = Realigned::new(self, &corner, level);
        let (builder, root) = build(&window, key, level);
        Self { squares: builder.squares.into(), root, level, corner }
    }

    /// The same cells in a tree whose corner is a multiple of 2^`unit`, and no smaller than that.
    pub(super) fn aligned_to(&self, unit: u32) -> Self {
        if self.level >= unit && self.corner.iter().all(|start| is_aligned(start, unit)) {
            return self.clone();
        }
        self.window(self.corner.each_ref().map(|start| start >> unit << unit), self.level.max(unit) + 1)
    }

    /// Joins each cell of this tree's square with that of `other`. `join` must keep 0 and 0 as 0.
    pub(crate) fn masked(&self, other: &Self, join: fn(u32, u32) -> u32) -> Self {
        self.joined(other, join, self.corner.clone(), self.level)
    }

    /// Joins every cell of the two trees. `join` must keep 0 and 0 as 0, and a 1 that meets a 0.
    pub(crate) fn merged(&self, other: &Self, join: fn(u32, u32) -> u32) -> Result<Self> {
        if self.is_empty() || other.is_empty() {
            return Ok(if self.is_empty() { other } else { self }.clone());
        }
        // Keeping to this tree's lattice keeps its squares as they are.
        let both = self.extent().union(&other.extent());
        let offset = self.offset_of(&both.start());
        let corner = [0, 1].map(|axis| &self.corner[axis] + (&offset[axis] >> self.level << self.level));
        let level = check_level(level_to_hold(&Rect::between(corner.clone(), both.end())))?;
        Ok(self.joined(other, join, corner, level))
    }

    /// The cells of either tree within `area`.
    pub(in crate::model::pattern) fn overlaid(&self, other: &Self, area: &Rect) -> Self {
        self.joined(other, |ours, theirs| ours | theirs, area.start(), level_to_hold(area) as u32).cropped(area)
    }

    fn joined(&self, other: &Self, join: fn(u32, u32) -> u32, corner: [BigInt; 2], level: u32) -> Self {
        let [(first, first_key), (second, second_key)] = [self, other].map(|tree| Realigned::new(tree, &corner, level));
        let (builder, root) = build(&Joined { windows: [first, second], join }, [first_key, second_key], level);
        builder.finish(root, level, corner)
    }

    pub(in crate::model::pattern) fn cropped(&self, area: &Rect) -> Self {
        let kept = area.intersection(&self.extent());
        if kept.is_empty() {
            return Self::empty();
        }
        let (start, end) = (self.offset_of(&kept.start()), self.offset_of(&kept.end()));
        let edges = [0, 1].map(|axis| [start[axis].clone(), &end[axis] - 1]);
        let (builder, root) = build(&Cropped { tree: self, edges }, (self.root, [[true; 2]; 2]), self.level);
        builder.finish(root, self.level, self.corner.clone())
    }

    /// Distinct squares have distinct images, so each keeps its name.
    pub(crate) fn oriented(&self, orientation: Orientation) -> Self {
        let mut leaves = self.squares.leaves.clone();
        dispatch!(Level::best(), cpu => orient_leaves(cpu, &mut leaves[1..], orientation));
        let mut sources = [0; 4];
        for (quarter, corner) in [(-1, -1), (1, -1), (-1, 1), (1, 1)].into_iter().enumerate() {
            let (x, y) = orientation.apply(corner);
            sources[2 * usize::from(y > 0) + usize::from(x > 0)] = quarter;
        }
        let quads = self.squares.quads.iter().map(|quad| sources.map(|quarter| quad[quarter])).collect();
        let mut corner = self.corner.clone();
        if orientation.transposes() {
            corner.reverse();
        }
        for (start, is_flipped) in corner.iter_mut().zip(orientation.flips()) {
            if is_flipped {
                *start = 1 - &*start - side(self.level);
            }
        }
        let squares = Squares { leaves, quads, densities: self.squares.densities.clone() }.into();
        Self { squares, corner, ..*self }
    }
}
