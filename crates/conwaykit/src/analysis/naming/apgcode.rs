//! Making apgcodes, which are Catagolue's names for things that repeat.
//!
//! A code is a prefix for the kind and then the cells in their shortest form, over every phase and
//! every orientation that the rule allows. Of two forms of one length, the first in ASCII order wins.

use crate::io::formats::wechsler::{self, Layer};
use crate::model::fate::Kind;
use crate::model::{Binary, Orientation};

/// The most characters after an apgcode's underscore. Each holds at most five cells.
pub(crate) const MAX_FORM_LENGTH: usize = 1 << 20;

pub(crate) struct Encoder {
    symmetries: Vec<Orientation>,
    is_hexagonal: bool,
    states: u32,
}

impl Encoder {
    /// With more than two states, the rule is the base of a Generations rule.
    pub(crate) fn new(rule: &Binary, states: u32) -> Self {
        Self { symmetries: rule.symmetries(), is_hexagonal: rule.is_hexagonal(), states }
    }

    /// Replaces `best` by a form of these cells, each with its state, if one is better. A code is read as generation 0,
    /// so the cells must be those of a phase that has that generation's background.
    pub(crate) fn shorten(&self, best: &mut Option<String>, cells: impl IntoIterator<Item = ((i64, i64), u8)>) {
        /// Cells any farther out have no form that is short enough, and would overflow in turning.
        const FARTHEST: u64 = 1 << 60;
        let mut layers = wechsler::layers(cells, self.states);
        self.shorten_by_symmetries(best, &layers);
        let is_far = |(x, y): &(i64, i64)| x.unsigned_abs().max(y.unsigned_abs()) > FARTHEST;
        if !self.is_hexagonal || layers.iter().flatten().any(is_far) {
            return;
        }
        // Four of a hexagon's twelve orientations are also a square's. Turns of 60° and 120° give the others.
        for _ in 0..2 {
            layers.iter_mut().flatten().for_each(|cell| *cell = (cell.0 - cell.1, cell.0));
            self.shorten_by_symmetries(best, &layers);
        }
    }

    fn shorten_by_symmetries(&self, best: &mut Option<String>, layers: &[Layer]) {
        for &symmetry in &self.symmetries {
            let longest = best.as_ref().map_or(MAX_FORM_LENGTH, String::len);
            let Some(form) = wechsler::encode_within(layers, symmetry, longest) else { continue };
            if best.as_ref().is_none_or(|best| (form.len(), &form) < (best.len(), best)) {
                *best = Some(form);
            }
        }
    }

    /// The whole code. Something too large to have a form gets Catagolue's code for that, such as `ov_p2`.
    pub(crate) fn code(kind: Kind, period: u64, population: usize, form: Option<&str>) -> String {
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
