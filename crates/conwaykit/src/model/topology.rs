//! How the edges of a grid are joined.

use std::str::FromStr;

use crate::runtime::{Error, Result};

/// One of the two pairs of opposite edges of a 2-D grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    /// The top and bottom edges.
    TopBottom,
    /// The left and right edges.
    LeftRight,
}

/// The space in which cells live. Only the torus and the box can have other than two axes.
///
/// It prints as, and parses from, a bare name such as `torus`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Topology {
    /// Every edge wraps round to the opposite one.
    #[default]
    Torus,
    /// Everything outside is dead.
    Box,
    /// The endless plane.
    Plane,
    /// A torus with one pair of edges joined askew: Golly's `:T30+5,20`.
    #[strum(to_string = "torus")]
    ShiftedTorus {
        /// The edges that are joined askew.
        edges: Edges,
        /// How far right (or down) a cell lands as it leaves by the bottom (or right) edge.
        shift: i64,
    },
    /// A Klein bottle: Golly's `:K30*,20`.
    Klein {
        /// The edges that are joined with a twist.
        edges: Edges,
        /// Whether they are shifted by one cell too, which needs them to have an even length.
        shifted: bool,
    },
    /// A cross-surface, with both pairs of edges twisted.
    Cross,
    /// A square whose top edge joins its left, and whose bottom edge joins its right.
    Sphere,
    /// Endless along one axis and wrapped on the other: Golly's `:T0,20`.
    Tube {
        /// The edges that exist.
        edges: Edges,
        /// The number of cells between them.
        across: usize,
    },
    /// Endless along one axis with dead walls on the other: Golly's `:P30,0`.
    Strip {
        /// The edges that exist.
        edges: Edges,
        /// The number of cells between them.
        across: usize,
    },
}

impl Topology {
    /// Whether the space has a finite number of cells.
    pub fn is_finite(self) -> bool {
        !matches!(self, Self::Plane | Self::Tube { .. } | Self::Strip { .. })
    }

    /// Checks that a finite grid of this size can be so joined, and gives the joining one spelling.
    pub(crate) fn fitted_to(self, size: &[usize]) -> Result<Self> {
        if !self.is_finite() {
            return Err(Error::invalid(format!("a {self} is endless, so it takes no size")));
        }
        if matches!(self, Self::Torus | Self::Box) {
            return Ok(self);
        }
        let &[rows, columns] = size else {
            return Err(Error::invalid(format!("the topology '{self}' needs 2 axes, not {}", size.len())));
        };
        let length = |edges| if edges == Edges::TopBottom { columns } else { rows } as i64;
        Ok(match self {
            Self::Sphere if rows != columns => {
                return Err(Error::invalid(format!("a sphere must be square, not {rows}x{columns}")));
            }
            Self::ShiftedTorus { edges, shift } => match shift % length(edges) {
                0 => Self::Torus,
                shift => Self::ShiftedTorus { edges, shift },
            },
            Self::Klein { edges, shifted } => Self::Klein { edges, shifted: shifted && length(edges) % 2 == 0 },
            _ => self,
        })
    }

    /// The row and column of the cell seen at (`y`, `x`), in or outside a finite 2-D grid, or nothing where that is
    /// dead. Copies of the grid tile the plane, each mirrored or turned as the edges on the way to it say.
    pub(crate) fn seen_at(self, [rows, columns]: [usize; 2], y: i64, x: i64) -> Option<[usize; 2]> {
        let (height, width) = (rows as i64, columns as i64);
        let (beyond_y, beyond_x) = (y.div_euclid(height), x.div_euclid(width));
        let (odd_y, odd_x) = (beyond_y % 2 != 0, beyond_x % 2 != 0);
        let (y, x) = match self {
            _ if beyond_y == 0 && beyond_x == 0 => (y, x),
            Self::Box | Self::Plane | Self::Tube { .. } | Self::Strip { .. } => return None,
            Self::ShiftedTorus { edges: Edges::TopBottom, shift } => (y, x + beyond_y * shift),
            Self::ShiftedTorus { edges: Edges::LeftRight, shift } => (y + beyond_x * shift, x),
            Self::Klein { edges: Edges::TopBottom, shifted } if odd_y => (y, -1 - x - i64::from(shifted)),
            Self::Klein { edges: Edges::LeftRight, shifted } if odd_x => (-1 - y - i64::from(shifted), x),
            Self::Cross | Self::Sphere if odd_y && odd_x => (-1 - y, -1 - x),
            Self::Cross if odd_y => (y, -1 - x),
            Self::Cross if odd_x => (-1 - y, x),
            Self::Sphere if odd_y => (x, -1 - y),
            Self::Sphere if odd_x => (-1 - x, y),
            Self::Torus | Self::Klein { .. } | Self::Cross | Self::Sphere => (y, x),
        };
        Some([y.rem_euclid(height) as usize, x.rem_euclid(width) as usize])
    }
}

impl FromStr for Topology {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // As in Golly, a Klein bottle twists its left and right edges unless it says otherwise.
        let klein = Self::Klein { edges: Edges::LeftRight, shifted: false };
        [Self::Torus, Self::Box, Self::Plane, klein, Self::Cross, Self::Sphere]
            .into_iter()
            .find(|topology| topology.to_string().eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                Error::invalid(format!("unknown topology '{text}': use torus, box, plane, klein, cross or sphere"))
            })
    }
}
