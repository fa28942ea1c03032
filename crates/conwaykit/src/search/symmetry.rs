//! Catagolue's names for symmetries.

use std::fmt;
use std::str::FromStr;

use super::geometry::{Area, Group};
use crate::runtime::error::{Error, Result};

/// Each name with the groups of which a pattern must have one.
const NAMED: [(&str, &[Group]); 12] = [
    ("C1", &[Group::NONE]),
    ("C2", &[Group::HALF_TURN]),
    ("C4", &[Group::QUARTER_TURN]),
    ("D2+", &[Group::LEFT_RIGHT, Group::TOP_BOTTOM]),
    ("D2|", &[Group::LEFT_RIGHT]),
    ("D2-", &[Group::TOP_BOTTOM]),
    ("D2x", &[Group::FALLING_DIAGONAL, Group::RISING_DIAGONAL]),
    ("D2\\", &[Group::FALLING_DIAGONAL]),
    ("D2/", &[Group::RISING_DIAGONAL]),
    ("D4+", &[Group::BOTH_AXES]),
    ("D4x", &[Group::BOTH_DIAGONALS]),
    ("D8", &[Group::FULL]),
];

/// A symmetry about the middle of a box.
///
/// It parses from `C1`, `C2`, `C4`, `D2+`, `D2x`, `D4+`, `D4x` and `D8`. `D2|`, `D2-`, `D2\` and `D2/`
/// name one mirror. A last digit, as in `C2_4` or `D2_+1`, is the number of cells that touch the
/// middle, and must agree with the box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    index: usize,
    middle_cells: Option<i64>,
}

impl Symmetry {
    /// The groups that a box of this shape has.
    pub(super) fn groups_in(self, area: Area) -> Vec<Group> {
        let [across, down] = [area.width, area.height].map(|extent| 2 - extent % 2);
        let fits = |&group: &Group| {
            let middle_cells = match group {
                Group::LEFT_RIGHT => across,
                Group::TOP_BOTTOM => down,
                _ => across * down,
            };
            group.turns().all(|turn| area.allows(turn)) && self.middle_cells.is_none_or(|cells| cells == middle_cells)
        };
        NAMED[self.index].1.iter().copied().filter(fits).collect()
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().replace('_', "");
        let parsed = NAMED.iter().enumerate().find_map(|(index, (known, _))| {
            let (_, rest) =
                name.split_at_checked(known.len()).filter(|(start, _)| start.eq_ignore_ascii_case(known))?;
            matches!(rest, "" | "1" | "2" | "4").then(|| Self { index, middle_cells: rest.parse().ok() })
        });
        let known = NAMED.map(|(name, _)| name).join(", ");
        parsed.ok_or_else(|| Error::invalid(format!("unknown symmetry '{text}': use one of {known}")))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (family, mirror) = NAMED[self.index].0.split_at(2);
        match self.middle_cells {
            Some(cells) => write!(f, "{family}_{mirror}{cells}"),
            None => write!(f, "{family}{mirror}"),
        }
    }
}
