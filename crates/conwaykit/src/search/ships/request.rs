//! Which ships are sought, and the strips in which to look for them.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use serde::{Deserialize, Serialize};

use super::kinds::{Speed, Symmetry};
use super::strip::{MAX_COLUMNS, Strip};
use crate::model::Rule;
use crate::model::rule::Table;
use crate::runtime::json::{parsed, text};
use crate::runtime::{Argument, Error, Result};

/// Each is a special case of a later one, and far cheaper to settle.
const SYMMETRIES: [Symmetry; 4] = [Symmetry::Gutter, Symmetry::Mirror, Symmetry::Glide, Symmetry::C1];
const MAX_WIDTH: usize = 2 * MAX_COLUMNS + 1;

/// A search for spaceships of any length, ready to run. A [`Ledger`](crate::ledger::Ledger) can save its progress and
/// share it out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Ships {
    pub(super) speed: Speed,
    #[serde(serialize_with = "text", deserialize_with = "parsed")]
    pub(super) rule: Rule,
    pub(super) least_width: usize,
    pub(super) most_width: Option<usize>,
    pub(super) symmetry: Option<Symmetry>,
    pub(super) all: bool,
}

impl Ships {
    /// One ship of this speed under Life, of any width and symmetry. The strips that are quickest to settle come first.
    pub fn new(speed: Speed) -> Self {
        Self { speed, rule: Rule::life(), least_width: 1, most_width: None, symmetry: None, all: false }
    }

    /// Uses another isotropic rule of two states, without B0.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Tries each of these widths in turn, or widens from the first if there is no last.
    pub fn with_widths(self, widths: impl RangeBounds<usize>) -> Self {
        let least_width = match widths.start_bound() {
            Bound::Included(&least) => least,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 1,
        };
        let most_width = match widths.end_bound() {
            Bound::Included(&most) => Some(most),
            Bound::Excluded(&above) => Some(above.saturating_sub(1)),
            Bound::Unbounded => None,
        };
        Self { least_width, most_width, ..self }
    }

    /// Tries only this symmetry, or all four.
    pub fn with_symmetry(self, symmetry: impl Into<Option<Symmetry>>) -> Self {
        Self { symmetry: symmetry.into(), ..self }
    }

    /// Whether to go on to further ships after the first.
    pub fn with_all(self, all: bool) -> Self {
        Self { all, ..self }
    }

    pub(super) fn table(&self) -> &Table {
        self.rule.as_binary().expect("the search has been checked").table()
    }

    pub(super) fn check(&self) -> Result<()> {
        Speed::new(self.speed.period().into(), self.speed.displacement())?;
        let (rule, work) = (&self.rule, "a search for ships of any length");
        let binary = rule.binary(work)?;
        binary.check_axes(2)?;
        if rule.has_b0() {
            return Err(Error::unsupported(format!("{work} needs a rule without B0, which {rule} has")));
        }
        if binary.symmetries().len() < 8 {
            let cause = format!("{work} needs an isotropic rule, but {rule} is not; a search in a box takes it");
            return Err(Error::unsupported(cause).settled_by(Argument::Named("size")));
        }
        let (least, most) = (self.least_width, self.most_width.unwrap_or(self.least_width));
        if least == 0 || least > most {
            return Err(Error::invalid("the widths must start at 1 or more, and end no lower than they start"));
        }
        if self.symmetry == Some(Symmetry::Gutter) && self.most_width == Some(least) && least.is_multiple_of(2) {
            let cause = format!("a gutter is a middle column, which the even width {least} does not have");
            return Err(Error::invalid(cause).settled_by(Argument::Number("width", least as u64 - 1)));
        }
        if most > MAX_WIDTH || self.strips_within(least, most).any(|strip| strip.columns() > MAX_COLUMNS) {
            let cause =
                format!("a ship can be {MAX_COLUMNS} cells wide at the most, or twice that with a mirror or a gutter");
            return Err(Error::too_large(cause));
        }
        Ok(())
    }

    /// The strips to search, in order.
    pub(super) fn strips(&self) -> Vec<Strip> {
        if !self.speed.is_within_reach(self.table()) {
            return Vec::new();
        }
        let strips = self.strips_within(self.least_width, self.most_width.unwrap_or(MAX_WIDTH));
        let mut strips: Vec<_> = strips.filter(|strip| strip.columns() <= MAX_COLUMNS).collect();
        if self.most_width.is_none() {
            // A column costs the same whether it stands for one cell or for two, and a dead edge saves less than one.
            strips.sort_by_key(|strip| match strip.symmetry {
                Symmetry::Gutter => strip.width - 2,
                Symmetry::Mirror | Symmetry::Glide => strip.width,
                Symmetry::C1 => 2 * strip.width - 1,
            });
        }
        strips
    }

    fn strips_within(&self, least: usize, most: usize) -> impl Iterator<Item = Strip> {
        // A strip one cell narrower has its axis elsewhere. It counts unless the width was meant to say where the axis is.
        let is_wanted = move |strip: &Strip| match self.symmetry {
            None => strip.width >= least || strip.symmetry != Symmetry::C1,
            Some(symmetry) if strip.symmetry != symmetry => false,
            Some(symmetry) => strip.width >= least || Strip::new(self.speed, least, symmetry).is_none(),
        };
        let all =
            (least - 1..=most).flat_map(|width| SYMMETRIES.map(|symmetry| Strip::new(self.speed, width, symmetry)));
        all.flatten().filter(is_wanted)
    }

    /// The widths and the symmetry, as `width 13 with mirror symmetry`.
    pub(super) fn scope(&self) -> String {
        let widths = match (self.least_width, self.most_width) {
            (least, Some(most)) if least == most => format!("width {least}"),
            (least, Some(most)) => format!("widths {least} to {most}"),
            (least, None) => format!("widths from {least}"),
        };
        self.symmetry.map_or(widths.clone(), |symmetry| format!("{widths} with symmetry {symmetry}"))
    }
}

impl fmt::Display for Ships {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (which, (x, y)) = (if self.all { "many ships" } else { "first ship" }, self.speed.displacement());
        write!(f, "{which} of speed {} (shift {x},{y}) under {}, at {}", self.speed, self.rule, self.scope())
    }
}
