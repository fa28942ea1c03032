//! The result of a search.

use std::fmt;

use super::problem::Problem;
use crate::model::geometry::Rect;
use crate::model::grid::Grid;
use crate::model::pattern::Pattern;
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::error::Result;

/// Whether there is such a pattern. It prints as `found`, `none` or `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// There is.
    Found,
    /// The whole space has been ruled out. For a parent on the plane, that speaks only of the margin.
    None,
    /// The time ran out first.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Found => "found",
            Self::None => "none",
            Self::Unknown => "unknown",
        })
    }
}

/// Generation 0 of a pattern that has been found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The whole box.
    pub cells: Grid,
    /// The same cells in their own space, ready to run. A parent lies where it must to give its child.
    pub universe: Universe,
}

/// What a [`Search`](super::Search) came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether there is such a pattern.
    pub result: Verdict,
    /// What was found, fewest cells first.
    pub solutions: Vec<Solution>,
    /// Whether the goal was reached: that the list is whole, or that its population is the least.
    pub complete: bool,
}

impl Outcome {
    pub(super) fn new(problem: &Problem, mut found: Vec<Grid>, complete: bool) -> Result<Self> {
        found.sort_by_cached_key(|grid| (grid.population(), grid.bits().words().to_vec()));
        let result = match (found.is_empty(), complete) {
            (false, _) => Verdict::Found,
            (true, true) => Verdict::None,
            (true, false) => Verdict::Unknown,
        };
        let solution = |cells: Grid| {
            let universe = if problem.topology == Topology::Plane {
                let ([left, top], [rows, columns]) = (problem.corner.clone(), problem.area.size());
                let [x, y] = Rect::new(left, top, columns, rows).middle();
                Pattern::from_grid(&cells)?.shift(x, y).into()
            } else {
                cells.clone().into()
            };
            Ok(Solution { cells, universe })
        };
        Ok(Self { result, solutions: found.into_iter().map(solution).collect::<Result<_>>()?, complete })
    }
}
