//! Making a tree from the leaves up, with each distinct square stored once.

use std::array;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable};
use num_bigint::BigInt;

use super::{EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad, Squares, Tree, quad_at, side, sixteenths};

pub(crate) struct Builder {
    pub(crate) squares: Squares,
    leaves: HashTable<Id>,
    quads: HashTable<Id>,
    hasher: DefaultHashBuilder,
}

impl Builder {
    pub(crate) fn new() -> Self {
        Self::with_room_for(0)
    }

    /// Ready for a tree of up to about so many leaves. Many may turn out alike, so it takes little room on trust.
    pub(super) fn with_room_for(leaves: usize) -> Self {
        let leaves = leaves.min(1 << 10) * 9 / 8;
        Self {
            squares: Squares::with_capacity(leaves, leaves / 3),
            leaves: HashTable::with_capacity(leaves),
            quads: HashTable::with_capacity(leaves / 3),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// The square of 64×64 cells with these rows.
    pub(crate) fn block(&mut self, rows: &[u64; 64]) -> Id {
        let leaves = array::from_fn(|quarter| {
            let (rows, shift) = (&rows[quarter / 2 * LEAF_SIDE..][..LEAF_SIDE], quarter % 2 * LEAF_SIDE);
            self.leaf(&array::from_fn(|row| (rows[row] >> shift) as u32))
        });
        self.quad(leaves)
    }

    pub(crate) fn leaf(&mut self, leaf: &Leaf) -> Id {
        if leaf.iter().fold(0, |any, row| any | row) == 0 {
            return EMPTY;
        }
        let Self { squares, leaves, hasher, .. } = self;
        let rehash = |&id: &Id| hasher.hash_one(squares.leaf(id));
        let entry = leaves.entry(hasher.hash_one(leaf), |&id| squares.leaf(id) == leaf, rehash);
        *entry.or_insert_with(|| squares.push_leaf(*leaf)).get()
    }

    pub(crate) fn quad(&mut self, quad: Quad) -> Id {
        if quad == [EMPTY; 4] {
            return EMPTY;
        }
        let Self { squares, quads, hasher, .. } = self;
        let rehash = |&id: &Id| hasher.hash_one(squares.quad(id));
        let entry = quads.entry(hasher.hash_one(quad), |&id| squares.quad(id) == quad, rehash);
        *entry.or_insert_with(|| squares.push_quad(quad)).get()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.squares.bytes() + self.leaves.allocation_size() + self.quads.allocation_size()
    }

    /// The tree of this root, less any empty margin.
    pub(crate) fn finish(mut self, mut root: Id, mut level: u32, mut corner: [BigInt; 2]) -> Tree {
        if root == EMPTY {
            return Tree::empty();
        }
        while level > LEAF_LEVEL
            && let Some((inner, offset)) = self.holder_of_all(root, level)
        {
            (root, level) = (inner, level - 1);
            for (start, quarter_sides) in corner.iter_mut().zip(offset) {
                *start += side(level - 1) * quarter_sides;
            }
        }
        self.squares.leaves.shrink_to(2 * self.squares.leaves.len());
        Tree { squares: Arc::new(self.squares), root, level, corner }
    }

    /// A square of half the side that holds all the cells, with its offset in quarters of the side.
    fn holder_of_all(&mut self, id: Id, level: u32) -> Option<(Id, [usize; 2])> {
        let quarters = self.squares.quad(id);
        let occupied = |ids: &[Id]| ids.iter().filter(|&&id| id != EMPTY).count();
        if occupied(&quarters) == 1 {
            let quarter = quarters.iter().position(|&id| id != EMPTY)?;
            return Some((quarters[quarter], [quarter % 2 * 2, quarter / 2 * 2]));
        }
        let parts = (level > LEAF_LEVEL + 1).then(|| sixteenths(quarters.map(|id| self.squares.quad(id))))?;
        let holds_all = |&[x, y]: &[usize; 2]| occupied(&quad_at(&parts, x, y)) == occupied(parts.as_flattened());
        let [x, y] = (0..9).map(|place| [place % 3, place / 3]).find(holds_all)?;
        Some((self.quad(quad_at(&parts, x, y)), [x, y]))
    }
}
