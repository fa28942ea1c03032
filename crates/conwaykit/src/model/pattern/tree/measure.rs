//! A tree's population and bounding box.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{EMPTY, Id, LEAF_FLAG, LEAF_LEVEL, LEAF_SIDE, Leaf, Squares, Tree};
use crate::model::geometry::Rect;

pub(super) fn live_cells(leaf: &Leaf) -> u32 {
    leaf.iter().map(|row| row.count_ones()).sum()
}

/// A value for every square.
pub(super) struct Folded<T> {
    leaves: Vec<T>,
    quads: Vec<T>,
}

impl<T: Copy + Default> Folded<T> {
    /// Works from the leaves up. An empty square has the default value.
    pub(super) fn new(squares: &Squares, of_leaf: impl Fn(&Leaf) -> T, of_quarters: impl Fn([T; 4]) -> T) -> Self {
        let mut folded = Self { leaves: squares.leaves.iter().map(of_leaf).collect(), quads: vec![T::default()] };
        for quad in &squares.quads[1..] {
            folded.quads.push(of_quarters(quad.map(|id| folded.get(id))));
        }
        folded
    }

    pub(super) fn get(&self, id: Id) -> T {
        if id & LEAF_FLAG == 0 { self.quads[id as usize] } else { self.leaves[(id & !LEAF_FLAG) as usize] }
    }
}

fn saturating_sum(counts: [u64; 4]) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

/// A quarter of a fraction, which stays above zero however small it gets.
pub(super) fn quarter_of(fraction: f32) -> f32 {
    if fraction > 0.0 { (fraction / 4.0).max(1e-30) } else { 0.0 }
}

impl Squares {
    /// The fraction of a square's cells that are alive.
    pub(super) fn density(&self, id: Id) -> f32 {
        let of_leaf = |leaf: &Leaf| live_cells(leaf) as f32 / (LEAF_SIDE * LEAF_SIDE) as f32;
        if id & LEAF_FLAG != 0 {
            return of_leaf(self.leaf(id));
        }
        let of_quarters = |quarters: [f32; 4]| quarter_of(quarters.iter().sum());
        self.densities.get_or_init(|| Folded::new(self, of_leaf, of_quarters).quads)[id as usize]
    }

    /// Only the few squares whose `counts` are saturated need big numbers.
    fn exact_count(&self, id: Id, level: u32, counts: &Folded<u64>, known: &mut HashMap<Id, BigUint>) -> BigUint {
        if counts.get(id) < u64::MAX {
            return counts.get(id).into();
        }
        if let Some(count) = known.get(&id) {
            return count.clone();
        }
        let mut count = BigUint::ZERO;
        for quarter in self.quad(id) {
            count += super::descend(level, || self.exact_count(quarter, level - 1, counts, known));
        }
        known.insert(id, count.clone());
        count
    }
}

impl Tree {
    pub(in crate::model::pattern) fn population(&self) -> BigUint {
        let counts = Folded::new(&self.squares, |leaf| live_cells(leaf).into(), saturating_sum);
        self.squares.exact_count(self.root, self.level, &counts, &mut HashMap::new())
    }

    /// How many places hold a leaf with cells, or `u64::MAX` if more do.
    pub(in crate::model::pattern) fn occupied_leaves(&self) -> u64 {
        Folded::new(&self.squares, |_| 1, saturating_sum).get(self.root)
    }

    pub(in crate::model::pattern) fn bounding_box(&self) -> Option<Rect> {
        let edges = |end| [0, 1].map(|axis| self.outermost(axis, end) + end);
        (!self.is_empty()).then(|| Rect::between(edges(0), edges(1)))
    }

    /// The lowest (`end` 0) or highest (`end` 1) coordinate of a cell along an axis.
    fn outermost(&self, axis: usize, end: usize) -> BigInt {
        let (mut offset, mut frontier) = (BigUint::ZERO, vec![self.root]);
        for level in (LEAF_LEVEL..self.level).rev() {
            let in_half = |half: usize| -> Vec<Id> {
                let quarters = [half << axis, half << axis | 2 >> axis];
                let ids = frontier.iter().flat_map(|&id| quarters.map(|quarter| self.squares.quad(id)[quarter]));
                ids.filter(|&id| id != EMPTY).collect()
            };
            let outer = in_half(end);
            offset.set_bit(level.into(), outer.is_empty() == (end == 0));
            frontier = if outer.is_empty() { in_half(1 - end) } else { outer };
            frontier.sort_unstable();
            frontier.dedup();
        }
        let rows = frontier.iter().flat_map(|&id| self.squares.leaf(id).iter().enumerate());
        let occupied = rows.fold(0, |bits, (y, &row)| bits | if axis == 0 { row } else { u32::from(row != 0) << y });
        &self.corner[axis] + BigInt::from(offset) + if end == 0 { occupied.trailing_zeros() } else { occupied.ilog2() }
    }
}
