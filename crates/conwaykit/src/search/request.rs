//! What to search for.

use std::ops::RangeInclusive;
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
    /// On any but the plane, the box is a whole finite grid.
    pub topology: Topology,
    /// The rule.
    pub rule: Rule,
    /// The live cells of generation 0.
    pub population: RangeInclusive<u64>,
    /// A symmetry about the middle of the box.
    pub symmetry: Symmetry,
    /// Fixes some cells of generation 0. It is centred in the box, and cells around it are free.
    pub template: Option<Template>,
    /// How many cells a parent on the plane may reach beyond its child's bounding box; 1 by default.
    pub margin: usize,
    /// Any solution, all, or the least.
    pub goal: Goal,
    /// Both methods, or only one.
    pub method: Method,
    /// It stops after about this long.
    pub timeout: Option<Duration>,
}

impl Search {
    fn new(sought: Sought) -> Self {
        Self {
            sought,
            topology: Topology::Plane,
            rule: Rule::life(),
            population: 0..=u64::MAX,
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
        let child = Box::new(child.into());
        Self { topology: child.topology(), rule: child.rule().clone(), ..Self::new(Sought::Parent(child)) }
    }

    /// Makes the box a whole finite grid, and not a part of the plane.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Uses a rule other than Life.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }
}
