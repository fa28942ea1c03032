//! What lies beyond the ends of each axis.

use std::fmt;

/// The most axes that a grid may have. A cell then has 531,440 neighbours.
pub(crate) const MAX_AXES: usize = 12;

/// What cells see beyond both ends of one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Boundary {
    /// The cells at the other end.
    Wrap,
    /// Cells in state 0.
    Dead,
    /// Cells in state 1.
    Live,
    /// The cells inside, mirrored in the edge, as in SciPy: `c b a | a b c`.
    Reflect,
    /// Endless dead space. In each generation the axis gets longer at both ends by the rule's range.
    Grow,
}

impl Boundary {
    /// The coordinate of the cell that is seen at `at`, in or outside an axis, unless that is a dead or live wall.
    pub(crate) fn seen_at(self, extent: usize, at: i64) -> Option<usize> {
        let extent = extent as i64;
        let seen = match self {
            _ if (0..extent).contains(&at) => at,
            Self::Wrap => at.rem_euclid(extent),
            Self::Reflect => at.rem_euclid(2 * extent).min((-1 - at).rem_euclid(2 * extent)),
            Self::Dead | Self::Live | Self::Grow => return None,
        };
        Some(seen as usize)
    }
}

/// A [`Boundary`] for each axis, or one for all. [`Topology::per_axis`](crate::Topology::per_axis) makes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, derive_more::Debug)]
#[debug("{self}")]
pub struct Boundaries {
    each: [Boundary; MAX_AXES],
    count: u8,
}

impl Boundaries {
    pub(super) fn new(given: &[Boundary]) -> Option<Self> {
        let mut each = [*given.first()?; MAX_AXES];
        each.get_mut(..given.len())?.copy_from_slice(given);
        Some(Self { each, count: given.len() as u8 })
    }

    /// Each in the order of the axes, or the one that serves for all.
    pub fn as_slice(&self) -> &[Boundary] {
        &self.each[..self.count.into()]
    }

    pub(super) fn along(&self, axis: usize) -> Boundary {
        self.each[axis]
    }
}

impl fmt::Display for Boundaries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.as_slice().iter().map(Boundary::to_string).collect::<Vec<_>>().join(","))
    }
}
