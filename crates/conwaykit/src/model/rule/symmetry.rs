//! The rotations and reflections that leave a rule unchanged.

use super::{Binary, Table};

/// One of the eight ways to turn or mirror the plane: x and y are swapped first, then negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    pub(crate) transpose: bool,
    pub(crate) flip_x: bool,
    pub(crate) flip_y: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub(crate) fn all() -> [Self; 8] {
        std::array::from_fn(|bits| Self { transpose: bits & 4 != 0, flip_x: bits & 1 != 0, flip_y: bits & 2 != 0 })
    }

    /// Where the cell at (x, y) goes.
    pub(crate) fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        let (x, y) = if self.transpose { (y, x) } else { (x, y) };
        (if self.flip_x { -x } else { x }, if self.flip_y { -y } else { y })
    }

    /// The image of a [`Table`]'s index.
    pub(crate) fn apply_to_block(self, block: usize) -> usize {
        let moved = |bit: i64| self.apply((bit % 3 - 1, bit / 3 - 1));
        (0..9).filter(|bit| block >> bit & 1 == 1).map(moved).map(|(x, y)| 1 << (3 * y + x + 4)).sum()
    }
}

impl Binary {
    /// The symmetries that the rule has on two axes, the identity first.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let table = self.table();
        let keeps = |symmetry: &Symmetry| Table::from_fn(|block| table.get(symmetry.apply_to_block(block))) == *table;
        Symmetry::all().into_iter().filter(|symmetry| self.totalistic().is_some() || keeps(symmetry)).collect()
    }
}
