//! All that is fixed about a grid whose width is in question.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::jobs::census::Census;
use crate::model::grid::size_text;
use crate::model::{Binary, Grid, Rule, Topology};
use crate::runtime::json::text;
use crate::runtime::{Error, Options, Result};

/// Asks at which numbers of columns, without bound, a grid with so many rows has a cycle of exactly some period.
/// It prints as `A torus of 3 rows, rule B3/S23`.
///
/// ```
/// use conwaykit::Options;
/// use conwaykit::riddle::Widths;
///
/// let seven = Widths::new(3).of_period(7, &Options::new())?;
/// assert_eq!(seven.summary, "every multiple of 7");
/// assert_eq!((seven.holds(14), seven.holds(15)), (Some(true), Some(false)));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[must_use]
pub struct Widths {
    /// The rows of every grid.
    pub rows: usize,
    /// A torus or a box. [`Smallest`](super::Smallest) takes other finite ones too.
    #[serde(serialize_with = "text")]
    pub topology: Topology,
    /// The rule.
    #[serde(serialize_with = "text")]
    pub rule: Rule,
    /// The work stops after about this long. By default a period has two minutes, a table five seconds, and each
    /// width that [`Smallest`](super::Smallest) tries two minutes.
    #[serde(skip)]
    pub timeout: Option<Duration>,
}

impl fmt::Display for Widths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, topology, rule, .. } = self;
        write!(f, "A {topology} of {rows} {}, rule {rule}", if *rows == 1 { "row" } else { "rows" })
    }
}

impl Widths {
    /// Asks about a torus under Life.
    pub fn new(rows: usize) -> Self {
        Self { rows, topology: Topology::Torus, rule: Rule::life(), timeout: None }
    }

    /// Joins the edges another way.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Uses another rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.rows == 0 {
            return Err(Error::invalid("a grid needs at least 1 row"));
        }
        if self.topology == Topology::Sphere {
            return Err(Error::invalid("a sphere is square, so it has no columns to choose"));
        }
        if !self.topology.is_finite() {
            return Err(Error::invalid(format!("a {} is endless, so it has no columns to count", self.topology)));
        }
        self.topology.refuse_per_axis("a question about widths")?;
        self.binary()?.check_axes(2)
    }

    pub(super) fn binary(&self) -> Result<&Binary> {
        self.rule.binary("a question about widths")
    }

    /// Whether it is a torus or a box, with no twist or shift.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self.topology, Topology::Torus | Topology::Box)
    }

    pub(super) fn wraps(&self) -> bool {
        self.topology == Topology::Torus
    }

    pub(super) fn census(&self, columns: usize) -> Census {
        Census::new(&[self.rows, columns]).with_topology(self.topology).with_rule(self.rule.clone())
    }

    /// A grid whose cells are given by their row and column.
    pub(super) fn grid(&self, columns: usize, is_alive: impl Fn(usize, usize) -> bool) -> Result<Grid> {
        let mut grid = Grid::new(&[self.rows, columns])?;
        for index in 0..self.rows * columns {
            grid.bits_mut().set(index, is_alive(index / columns, index % columns));
        }
        grid.with_topology(self.topology)?.with_rule(self.rule.clone())
    }
}

/// The phase of an oscillator that is the least as a binary number. This is also the last check on it: it must first
/// come back after exactly `period` generations on the engine, which shares nothing with how it was found.
pub(super) fn least_phase(grid: &Grid, period: u64, options: &Options) -> Result<Grid> {
    let (mut later, mut least, silent) = (grid.clone(), grid.clone(), options.silent());
    for generation in 1..=period {
        later.advance(1u8, &silent)?;
        if (later == *grid) != (generation == period) {
            let (size, rule) = (size_text(grid.size()), grid.rule());
            return Err(Error::unsupported(format!(
                "a {size} grid under {rule} was taken to have period {period}, but has not: this is a bug in conwaykit"
            )));
        }
        if later.bits().words().iter().rev().lt(least.bits().words().iter().rev()) {
            least = later.clone().with_generation(0u8);
        }
    }
    Ok(least)
}
