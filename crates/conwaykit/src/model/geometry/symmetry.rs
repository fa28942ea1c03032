//! Symmetries, as groups of turns and under Catagolue's names.

use std::fmt;
use std::str::FromStr;

use super::Point;
use super::area::Area;
use super::orientation::Orientation;
use crate::runtime::{Error, Result};

/// A group of turns: a bit for each of [`Orientation::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group(u8);

impl Group {
    pub(crate) const NONE: Self = Self(0b0000_0001);
    pub(crate) const HALF_TURN: Self = Self(0b0000_1001);
    pub(crate) const QUARTER_TURN: Self = Self(0b0110_1001);
    pub(crate) const LEFT_RIGHT: Self = Self(0b0000_0011);
    pub(crate) const TOP_BOTTOM: Self = Self(0b0000_0101);
    pub(crate) const FALLING_DIAGONAL: Self = Self(0b0001_0001);
    pub(crate) const RISING_DIAGONAL: Self = Self(0b1000_0001);
    pub(crate) const BOTH_AXES: Self = Self(0b0000_1111);
    pub(crate) const BOTH_DIAGONALS: Self = Self(0b1001_1001);
    pub(crate) const FULL: Self = Self(0b1111_1111);

    /// Every group, the larger first.
    pub(crate) const ALL: [Self; 10] = [
        Self::FULL,
        Self::BOTH_AXES,
        Self::BOTH_DIAGONALS,
        Self::QUARTER_TURN,
        Self::LEFT_RIGHT,
        Self::TOP_BOTTOM,
        Self::HALF_TURN,
        Self::FALLING_DIAGONAL,
        Self::RISING_DIAGONAL,
        Self::NONE,
    ];

    pub(crate) fn orientations(self) -> impl Iterator<Item = Orientation> {
        (0..).zip(Orientation::all()).filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, member)| member)
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether every turn leaves `vector` as it is.
    pub(crate) fn keeps(self, vector: Point) -> bool {
        self.orientations().all(|orientation| orientation.apply(vector) == vector)
    }

    /// Whether a pattern with this symmetry still has it after `orientation`.
    pub(crate) fn survives(self, orientation: Orientation) -> bool {
        // No two turns take this point to the same place.
        const PROBE: Point = (1, 2);
        let is_kept = |image| self.orientations().any(|other| image == other.apply(orientation.apply(PROBE)));
        self.orientations().all(|own| is_kept(orientation.apply(own.apply(PROBE))))
    }
}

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

/// A symmetry about the middle of a search's box, or of a soup.
///
/// It parses from `C1`, `C2`, `C4`, `D2+`, `D2x`, `D4+`, `D4x` and `D8`. `D2|`, `D2-`, `D2\` and `D2/`
/// name one mirror. A last digit, as in `C2_4` or `D2_+1`, is the number of cells that touch the
/// middle, and must agree with the box. A soup's symmetry needs it, except for `C1` and `D2_x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    index: usize,
    middle_cells: Option<i64>,
}

impl Symmetry {
    /// The groups of which a pattern must have one.
    pub(crate) fn groups(self) -> &'static [Group] {
        NAMED[self.index].1
    }

    /// How many cells touch the middle, if the name says.
    pub(crate) fn middle_cells(self) -> Option<i64> {
        self.middle_cells
    }

    /// The groups that a box of this shape has.
    pub(crate) fn groups_in(self, area: Area) -> Vec<Group> {
        let [across, down] = [area.width, area.height].map(|extent| 2 - extent % 2);
        let fits = |&group: &Group| {
            let middle_cells = match group {
                Group::LEFT_RIGHT => across,
                Group::TOP_BOTTOM => down,
                _ => across * down,
            };
            group.orientations().all(|orientation| area.allows(orientation))
                && self.middle_cells.is_none_or(|cells| cells == middle_cells)
        };
        self.groups().iter().copied().filter(fits).collect()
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
            None if mirror.is_empty() => f.write_str(family),
            None => write!(f, "{family}_{mirror}"),
        }
    }
}
