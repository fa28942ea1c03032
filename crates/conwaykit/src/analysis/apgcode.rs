//! Making apgcodes, which are Catagolue's names for things that repeat.
//!
//! A code is a prefix for the kind and then the cells in their shortest form, over every phase and
//! every orientation that the rule allows. Of two forms of one length, the first in ASCII order wins.

use super::{Kind, wechsler};
use crate::rule::{Rule, Symmetry};

/// The most characters after an apgcode's underscore. Each holds at most five cells.
pub(super) const MAX_FORM_LENGTH: usize = 1 << 20;

pub(super) struct Namer {
    symmetries: Vec<Symmetry>,
}

impl Namer {
    pub(super) fn new(rule: &Rule) -> Self {
        Self { symmetries: rule.symmetries() }
    }

    /// Replaces `best` by a form of these cells, if one is better. A code is read as generation 0,
    /// so the cells must be those of a phase that has that generation's background.
    pub(super) fn shorten(&self, best: &mut Option<String>, cells: &[(i64, i64)]) {
        for &symmetry in &self.symmetries {
            let Some(form) = wechsler::encode_within(cells, symmetry, MAX_FORM_LENGTH) else { continue };
            if best.as_ref().is_none_or(|best| (form.len(), &form) < (best.len(), best)) {
                *best = Some(form);
            }
        }
    }

    /// The whole code. Something too large to have a form gets Catagolue's code for that, such as `ov_p2`.
    pub(super) fn code(kind: Kind, period: u64, population: usize, form: Option<&str>) -> String {
        let prefix = match kind {
            Kind::Spaceship => format!("q{period}"),
            Kind::Oscillator => format!("p{period}"),
            _ => format!("s{population}"),
        };
        match form {
            Some(form) => format!("x{prefix}_{form}"),
            None => format!("ov_{prefix}"),
        }
    }
}
