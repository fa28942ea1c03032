//! What to search for.

use std::ops::{Bound, RangeBounds};
use std::time::Duration;

use strum::EnumString;

use super::template::Template;
use crate::model::{Rule, Symmetry, Topology, Universe};
use crate::runtime::Error;

/// How many solutions are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Any one.
    #[default]
    First,
    /// Each once, up to phase, translation and symmetry.
    All,
    /// One with the fewest live cells.
    Minimal,
}

/// A way of searching. It parses from `auto`, `backtrack` or `sat`, and never changes the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString)]
#[strum(ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_method)]
#[non_exhaustive]
pub enum Method {
    /// Both at once; the first answer wins. On a very small grid, a census may take over.
    #[default]
    Auto,
    /// Backtracking with propagation.
    Backtrack,
    /// The CaDiCaL solver, which needs the `sat` feature.
    Sat,
}

fn unknown_method(text: &str) -> Error {
    Error::invalid(format!("unknown method '{text}': use auto, backtrack or sat"))
}

#[derive(Clone, Debug)]
pub(super) enum Sought {
    Cycle { size: Vec<usize>, period: u64, shift: Option<(i64, i64)> },
    Parent(Box<Universe>),
}

/// A request for a pattern under a 2-D rule without B0. It is checked when it is run.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    pub(super) sought: Sought,
    pub(super) topology: Option<Topology>,
    pub(super) rule: Option<Rule>,
    pub(super) population: (u64, u64),
    pub(super) symmetry: Symmetry,
    pub(super) template: Option<Template>,
    pub(super) margin: usize,
    pub(super) goal: Goal,
    pub(super) method: Method,
    pub(super) timeout: Duration,
}

impl Search {
    fn new(sought: Sought) -> Self {
        Self {
            sought,
            topology: None,
            rule: None,
            population: (0, u64::MAX),
            symmetry: Symmetry::default(),
            template: None,
            margin: 1,
            goal: Goal::First,
            method: Method::Auto,
            timeout: Duration::MAX,
        }
    }

    /// An oscillator of exactly this period, all of whose phases lie in a box of so many rows and columns.
    pub fn oscillator(size: &[usize], period: u64) -> Self {
        Self::new(Sought::Cycle { size: size.to_vec(), period, shift: None })
    }

    /// A spaceship whose generations 0 to `period` - 1 lie in the box, and whose next is generation 0
    /// moved right and down by `shift`.
    pub fn spaceship(size: &[usize], period: u64, shift: (i64, i64)) -> Self {
        Self::new(Sought::Cycle { size: size.to_vec(), period, shift: Some(shift) })
    }

    /// A still life with at least one cell.
    pub fn still_life(size: &[usize]) -> Self {
        Self::oscillator(size, 1)
    }

    /// Cells that become exactly `child` in one generation, under its rule and on its topology.
    pub fn parent(child: impl Into<Universe>) -> Self {
        Self::new(Sought::Parent(Box::new(child.into())))
    }

    /// Makes the box a whole finite grid, and not a part of the plane.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology: Some(topology), ..self }
    }

    /// Uses a rule other than Life.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Bounds the live cells of generation 0.
    pub fn with_population(self, range: impl RangeBounds<u64>) -> Self {
        let fewest = match range.start_bound() {
            Bound::Included(&fewest) => fewest,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let population = match range.end_bound() {
            Bound::Included(&most) => (fewest, most),
            Bound::Excluded(0) => (1, 0), // No population is in this range.
            Bound::Excluded(&above) => (fewest, above - 1),
            Bound::Unbounded => (fewest, u64::MAX),
        };
        Self { population, ..self }
    }

    /// Asks for a symmetry about the middle of the box.
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Fixes some cells of generation 0. The template is centred in the box, and cells around it are free.
    pub fn with_template(self, template: Template) -> Self {
        Self { template: Some(template), ..self }
    }

    /// Lets a parent on the plane reach so many cells, and not 1, beyond its child's bounding box.
    pub fn with_margin(self, margin: usize) -> Self {
        Self { margin, ..self }
    }

    /// Asks for all solutions, or for the least.
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Uses only one method.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Stops after about this long.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}
