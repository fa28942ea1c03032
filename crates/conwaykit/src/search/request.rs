//! What to search for.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::BigUint;
use strum::EnumString;

use super::target::Target;
use super::template::Template;
use crate::model::{Rule, Symmetry, Topology, Universe};
use crate::runtime::Error;

/// How long a search takes that always has an answer, unless it is told.
const TIME_TO_IMPROVE: Duration = Duration::from_secs(10);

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
    /// The one that gets the fewest cells of a target wrong. There is always an answer.
    Closest,
}

/// A way of searching. It parses from `auto`, `backtrack` or `sat`, and never changes the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString)]
#[strum(ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_method)]
#[non_exhaustive]
pub enum Method {
    /// Both at once, beside guessing where there is a target; the first answer wins. On a very small grid, a census
    /// may take over.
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
    Ancestor { target: Box<Target>, generations: u64 },
    StillLifeLike(Box<Target>),
    Stator(Box<Universe>),
}

impl Sought {
    /// A generation that has the same background as the one that is sought.
    pub(super) fn generation(&self) -> BigUint {
        match self {
            Self::Cycle { .. } => BigUint::ZERO,
            Self::Ancestor { target, generations } => target.generation() + generations,
            Self::StillLifeLike(target) => target.generation().clone(),
            Self::Stator(cells) => cells.generation().clone(),
        }
    }
}

/// A request for a pattern under a 2-D rule of two states. It is checked when it is run.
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
    /// Gives some cells of generation 0, or of several generations. It is centred in the box, and cells around it are free.
    pub template: Option<Template>,
    /// On the plane, how many cells generation 0 may reach beyond a target or an oscillator. By default it is 1 for each
    /// generation of an ancestor, 1 for a still life and 2 for a stator.
    pub margin: usize,
    /// Any solution, all, the least or the closest.
    pub goal: Goal,
    /// Both methods, or only one.
    pub method: Method,
    /// It stops after about this long. If there is none, the closest pattern and a stator are sought for 10 seconds.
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
    pub fn parent(child: impl Into<Target>) -> Self {
        Self::ancestor(child, 1)
    }

    /// Cells that become exactly `target` in so many generations, or with [`Goal::Closest`] as nearly as can be found.
    ///
    /// ```
    /// use conwaykit::search::{Goal, Search};
    /// use conwaykit::{Grid, Options};
    ///
    /// let board = Grid::random(&[12, 12], 1)?.evolve(9);
    /// let search = Search::ancestor(board.clone(), 2).with_goal(Goal::Closest);
    /// let start = search.run(&Options::new())?.cells.unwrap();
    /// assert_eq!(start.evolve(2).rows(), board.rows());
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn ancestor(target: impl Into<Target>, generations: u64) -> Self {
        let target = Box::new(target.into());
        let (topology, rule, margin) = (target.topology, target.rule().clone(), generations as usize);
        Self { topology, rule, margin, ..Self::new(Sought::Ancestor { target, generations }) }
    }

    /// The still life that differs from `target` in the fewest cells. It is empty if nothing is closer.
    pub fn still_life_like(target: impl Into<Target>) -> Self {
        let target = Box::new(target.into());
        let (topology, rule) = (target.topology, target.rule().clone());
        Self { topology, rule, goal: Goal::Closest, ..Self::new(Sought::StillLifeLike(target)) }
    }

    /// An oscillator in which the same cells change in the same way, with the fewest cells round them.
    pub fn stator(oscillator: impl Into<Universe>) -> Self {
        let cells = Box::new(oscillator.into());
        let (topology, rule) = (cells.topology(), cells.rule().clone());
        Self { topology, rule, goal: Goal::Minimal, margin: 2, ..Self::new(Sought::Stator(cells)) }
    }

    /// Asks for all solutions, the least or the closest.
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    pub(super) fn time_allowed(&self) -> Duration {
        let improves = self.goal == Goal::Closest || matches!(self.sought, Sought::Stator(_));
        self.timeout.unwrap_or(if improves { TIME_TO_IMPROVE } else { Duration::MAX })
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
