//! Patterns to order, or a proof that there are none.
//!
//! A [`Search`] is turned into a variable for each cell at each generation. Backtracking and a SAT
//! solver race on that, since either can be a hundred times faster than the other, while scouts try
//! the smaller and the symmetric parts of the box. Whatever they find is run on the engine before it
//! is believed. On a very small grid, [`Search::run`] turns to a census if that is sooner.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::search::{Search, Verdict};
//!
//! let glider = Search::spaceship(&[4, 4], 4, (1, 1)).run(&Options::new())?;
//! assert_eq!(glider.solutions[0].cells.population(), 5);
//! assert_eq!(Search::oscillator(&[4, 4], 3).run(&Options::new())?.result, Verdict::None);
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod attempts;
mod backtrack;
mod breaking;
mod budget;
mod checking;
mod inquiry;
mod model;
mod outcome;
mod problem;
mod race;
pub mod riddle;
#[cfg(feature = "sat")]
mod sat;
mod shortlist;
mod solver;
mod sweep;
mod template;
#[cfg(test)]
mod tests;
mod workshop;

use std::ops::{Bound, RangeBounds};
use std::str::FromStr;
use std::time::Duration;

use crate::model::geometry::Symmetry;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::error::{Error, Result};

pub(crate) use checking::cycles_like;
pub(crate) use inquiry::Inquiry;
pub use outcome::{Outcome, Solution, Verdict};
pub(crate) use shortlist::Shortlist;
pub use template::Template;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "backtrack" => Ok(Self::Backtrack),
            "sat" => Ok(Self::Sat),
            _ => Err(Error::invalid(format!("unknown method '{text}': use auto, backtrack or sat"))),
        }
    }
}

#[derive(Clone, Debug)]
enum Sought {
    Cycle { size: Vec<usize>, period: u64, shift: Option<(i64, i64)> },
    Parent(Box<Universe>),
}

/// A request for a pattern under a 2-D rule without B0. It is checked when it is run.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    sought: Sought,
    topology: Option<Topology>,
    rule: Option<Rule>,
    population: (u64, u64),
    symmetry: Symmetry,
    template: Option<Template>,
    margin: usize,
    goal: Goal,
    method: Method,
    timeout: Option<Duration>,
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
            timeout: None,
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
        Self { timeout: Some(timeout), ..self }
    }
}
