//! The endless background, which under some rules is alive or flashes.

use crate::model::rule::{Binary, Rule, Table};

impl Rule {
    /// As [`backgrounds`]. Under a rule of many states the background is never alive.
    pub(crate) fn backgrounds(&self) -> [bool; 2] {
        match (self.as_binary(), self.as_weighted()) {
            (Some(rule), _) => backgrounds(rule),
            (_, Some(rule)) if self.states() == 2 && self.has_b0() => [rule.fills_space(true), true],
            _ => [false; 2],
        }
    }
}

/// The state of the endless background at even and at odd generations.
pub(crate) fn backgrounds(rule: &Binary) -> [bool; 2] {
    let (births, survives) = (rule.table().get(0), rule.table().get(511));
    [births && survives, births]
}

/// The rule for the cells that differ from the background, at even and at odd generations. Neither
/// table gives birth in an empty block.
pub(crate) fn tables(rule: &Binary) -> [Table; 2] {
    let backgrounds = backgrounds(rule);
    [0, 1].map(|parity| {
        let flip = if backgrounds[parity] { 511 } else { 0 };
        Table::from_fn(|block| rule.table().get(block ^ flip) != backgrounds[1 - parity])
    })
}
