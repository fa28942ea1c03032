//! The result of a search.

use serde::Serialize;
use strum::Display;

use super::request::{Goal, Search};
use super::solutions::Solutions;
use crate::model::{Grid, Pattern, Rect, Topology, Universe};
use crate::runtime::Result;

/// Whether there is such a pattern. It prints as `found`, `none` or `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is.
    Found,
    /// The whole space has been ruled out. For a parent on the plane, that speaks only of the margin.
    None,
    /// The time ran out first.
    Unknown,
}

impl Verdict {
    pub(super) fn new(is_found: bool, is_settled: bool) -> Self {
        match (is_found, is_settled) {
            (true, _) => Self::Found,
            (false, true) => Self::None,
            (false, false) => Self::Unknown,
        }
    }
}

/// Generation 0 of a pattern that has been found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Its live cells.
    pub population: u64,
    /// The whole box.
    pub cells: Grid,
    /// The same cells in their own space, ready to run. A parent lies where it must to give its child.
    #[serde(skip)]
    pub universe: Universe,
}

/// What a [`Search`] came to. It serialises as the JSON that `conwaykit find --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether there is such a pattern.
    pub result: Verdict,
    /// The box of the first solution.
    pub cells: Option<Grid>,
    /// The live cells of the first solution.
    pub population: Option<u64>,
    /// Whether the goal was reached: that the list is whole, or that its population is the least.
    pub complete: bool,
    /// What was found, fewest cells first.
    pub solutions: Vec<Solution>,
    /// All this in a line of words.
    pub message: String,
}

impl Outcome {
    pub(super) fn new(search: &Search, found: Solutions, complete: bool) -> Result<Self> {
        let problem = found.problem;
        let ([left, top], [rows, columns]) = (problem.corner.clone(), problem.area.size());
        let [x, y] = Rect::new(left, top, columns, rows).middle();
        let is_plane = problem.topology == Topology::Plane;
        let mut solutions = Vec::new();
        for live in found.found.into_values() {
            let cells = problem.grid(problem.area, &live)?;
            let universe = if is_plane {
                Pattern::from_grid(&cells)?.shift(x.clone(), y.clone()).into()
            } else {
                cells.clone().into()
            };
            solutions.push(Solution { population: live.len() as u64, cells, universe });
        }
        solutions.sort_by_cached_key(|found| (found.population, found.cells.bits().words().to_vec()));

        let (result, count) = (Verdict::new(!solutions.is_empty(), complete), solutions.len());
        let message = match (result, problem.goal, complete) {
            (Verdict::None, ..) if problem.child.is_none() => "none: there is no such pattern in this box".to_owned(),
            (Verdict::None, ..) if !is_plane => "none: there is no such parent".to_owned(),
            (Verdict::None, ..) => {
                format!(
                    "none: there is no such parent within a margin of {}; a wider margin may hold one",
                    search.margin
                )
            }
            (Verdict::Unknown, ..) => "unknown: the time ran out".to_owned(),
            (_, Goal::All, true) => format!("found {count}, and that is all"),
            (_, Goal::All, false) => format!("found {count} before the time ran out: the list is not complete"),
            (_, Goal::Minimal, true) => "found, and the population is proved to be the least".to_owned(),
            (_, Goal::Minimal, false) => "found, but the population is not proved to be the least".to_owned(),
            (_, Goal::First, _) => "found".to_owned(),
        };
        let (cells, population) = solutions.first().map(|first| (first.cells.clone(), first.population)).unzip();
        Ok(Self { result, cells, population, complete, solutions, message })
    }
}
