//! The rotations and reflections that leave a rule unchanged.

use super::{Binary, Table};
use crate::model::geometry::Orientation;

impl Binary {
    /// The symmetries that the rule has on two axes, the identity first.
    pub(crate) fn symmetries(&self) -> Vec<Orientation> {
        let table = self.table();
        let keeps =
            |symmetry: &Orientation| Table::from_fn(|block| table.get(symmetry.apply_to_block(block))) == *table;
        Orientation::all().into_iter().filter(|symmetry| self.totalistic().is_some() || keeps(symmetry)).collect()
    }
}
