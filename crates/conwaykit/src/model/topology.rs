//! How the edges of a grid are joined.

use std::str::FromStr;

use super::boundary::{Boundaries, Boundary, MAX_AXES};
use crate::runtime::{Error, Result, excerpt};

/// One of the two pairs of opposite edges of a 2-D grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    /// The top and bottom edges.
    TopBottom,
    /// The left and right edges.
    LeftRight,
}

/// The space in which cells live. One that is twisted, shifted or endless has two axes.
///
/// It prints as, and parses from, a bare name such as `torus`, or a [`Boundary`] for each axis, such as `wrap,dead`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Topology {
    /// Every edge wraps round to the opposite one.
    #[default]
    Torus,
    /// Everything outside is dead.
    Box,
    /// Any other choice of a boundary for each axis: see [`Topology::per_axis`].
    #[strum(to_string = "{0}")]
    PerAxis(Boundaries),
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
    /// A boundary for each axis, or one for all. Where a live wall meets a dead one, the corner belongs to the later axis.
    ///
    /// ```
    /// use conwaykit::{Boundary, Grid, Topology};
    ///
    /// let cylinder = Topology::per_axis(&[Boundary::Wrap, Boundary::Dead])?;
    /// assert_eq!(cylinder, "wrap,dead".parse()?);
    /// let blinker = Grid::from_rows(&["OOO"])?.with_topology("grow".parse()?)?;
    /// assert_eq!(blinker.evolve(1).rows(), ["..O..", "..O..", "..O.."]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn per_axis(boundaries: &[Boundary]) -> Result<Self> {
        let wrong_count = || Error::invalid(format!("a grid has 1 to {MAX_AXES} axes, not {}", boundaries.len()));
        match boundaries {
            [Boundary::Wrap] => Ok(Self::Torus),
            [Boundary::Dead] => Ok(Self::Box),
            _ if boundaries.contains(&Boundary::Grow) && boundaries.contains(&Boundary::Live) => {
                Err(Error::unsupported(
                    "an axis that grows is endless and dead, so no other can have a live edge: use dead in place of either",
                ))
            }
            _ => Boundaries::new(boundaries).map(Self::PerAxis).ok_or_else(wrong_count),
        }
    }

    /// What lies beyond the ends of an axis, unless the space is twisted, shifted or endless.
    ///
    /// # Panics
    /// It may, if no grid has so many axes.
    pub fn boundary(self, axis: usize) -> Option<Boundary> {
        match self {
            Self::Torus => Some(Boundary::Wrap),
            Self::Box => Some(Boundary::Dead),
            Self::PerAxis(boundaries) => Some(boundaries.along(axis)),
            _ => None,
        }
    }

    /// Whether any axis grows.
    pub fn grows(self) -> bool {
        self.has(Boundary::Grow)
    }

    /// Whether it has a boundary for each axis, and this among them.
    pub(crate) fn has(self, boundary: Boundary) -> bool {
        match self {
            Self::PerAxis(boundaries) => boundaries.as_slice().contains(&boundary),
            _ => self.boundary(0) == Some(boundary),
        }
    }

    /// The same with a dead edge for each that grows.
    pub(crate) fn stopped(self) -> Self {
        let Self::PerAxis(boundaries) = self else { return self };
        let stop = |&boundary: &Boundary| if boundary == Boundary::Grow { Boundary::Dead } else { boundary };
        Self::per_axis(&boundaries.as_slice().iter().map(stop).collect::<Vec<_>>()).expect("they were valid")
    }

    /// For work that takes no boundary for each axis. `work` reads as "a search".
    pub(crate) fn refuse_per_axis(self, work: &str) -> Result<()> {
        let Self::PerAxis(_) = self else { return Ok(()) };
        Err(Error::unsupported(format!("{work} cannot take the edges '{self}': use a torus or a box")))
    }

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
        if let Self::PerAxis(boundaries) = self {
            let (each, axes) = (boundaries.as_slice(), size.len());
            if ![1, axes].contains(&each.len()) {
                return Err(Error::invalid(format!(
                    "the topology '{self}' names {} edges, but the grid takes one for all or one for each axis, \
                     of which it has {axes}",
                    each.len()
                )));
            }
            return if each.iter().all(|&boundary| boundary == each[0]) {
                Self::per_axis(&each[..1])
            } else {
                Ok(self)
            };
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
    /// a wall. Copies of the grid tile the plane, each mirrored or turned as the edges on the way to it say.
    pub(crate) fn seen_at(self, [rows, columns]: [usize; 2], y: i64, x: i64) -> Option<[usize; 2]> {
        let (height, width) = (rows as i64, columns as i64);
        let (beyond_y, beyond_x) = (y.div_euclid(height), x.div_euclid(width));
        let (odd_y, odd_x) = (beyond_y % 2 != 0, beyond_x % 2 != 0);
        let (y, x) = match self {
            _ if beyond_y == 0 && beyond_x == 0 => (y, x),
            Self::PerAxis(each) => return Some([each.along(0).seen_at(rows, y)?, each.along(1).seen_at(columns, x)?]),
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
        let named = [Self::Torus, Self::Box, Self::Plane, klein, Self::Cross, Self::Sphere];
        if let Some(topology) = named.into_iter().find(|topology| <&str>::from(topology).eq_ignore_ascii_case(text)) {
            return Ok(topology);
        }
        let boundaries: Result<Vec<Boundary>, _> = text.split(',').map(|word| word.trim().parse()).collect();
        Self::per_axis(&boundaries.map_err(|_| {
            Error::invalid(format!(
                "unknown topology '{}': use torus, box, plane, klein, cross or sphere, \
                 or wrap, dead, live, reflect or grow for each axis",
                excerpt(text)
            ))
        })?)
    }
}
