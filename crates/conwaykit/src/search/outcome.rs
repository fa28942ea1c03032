//! The result of a search.

use serde::Serialize;
use strum::Display;

use super::problem::Problem;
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
    /// The whole space has been ruled out. For an ancestor on the plane, that speaks only of the margin.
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
    /// Its whole box.
    pub cells: Grid,
    /// Whether the endless background is alive, as it may be under B0. The cells are then those that differ from it.
    pub background: bool,
    /// The same cells in their own space, ready to run. One that has a target lies where it must to meet that.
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
    /// Whether the goal was reached: that the list is whole, or that no pattern has fewer cells or is closer.
    pub complete: bool,
    /// In how many cells the first solution misses the target, if there are both.
    pub wrong: Option<u64>,
    /// Whether the target of an ancestor has no parent whatever lies round it, if that is known.
    pub orphan: Option<bool>,
    /// What was found, fewest cells first.
    pub solutions: Vec<Solution>,
    /// All this in a line of words.
    pub message: String,
}

/// What is known of a target's past, in any box.
#[derive(Clone, Copy, Default)]
pub(super) struct Past {
    pub(super) is_orphan: Option<bool>,
    /// Whether it has no such ancestor on the plane, however large.
    pub(super) is_beyond_any_margin: bool,
}

impl Past {
    fn why_none(self, search: &Search, problem: &Problem) -> String {
        let (is_plane, margin) = (problem.topology == Topology::Plane, search.margin);
        let none = format!("none: there is no such {}", if problem.generations == 1 { "parent" } else { "ancestor" });
        if self.is_orphan == Some(true) {
            let advice = if is_plane { ", so no margin could help" } else { "" };
            format!("none: it is an orphan, which has no parent whatever lies round it{advice}")
        } else if !is_plane {
            none
        } else if self.is_beyond_any_margin {
            format!("{none} while all round it is dead, so no margin could help")
        } else {
            format!("{none} within a margin of {margin}; a wider margin may hold one")
        }
    }
}

impl Outcome {
    pub(super) fn new(search: &Search, found: Solutions, complete: bool, past: Past) -> Result<Self> {
        let (problem, wrong) = (found.problem, found.wrong);
        let ([left, top], [rows, columns]) = (problem.corner.clone(), problem.start.size());
        let [x, y] = Rect::new(left, top, columns, rows).middle();
        let is_plane = problem.topology == Topology::Plane;
        let mut solutions = Vec::new();
        for live in found.found.into_values() {
            let cells = problem.grid(problem.start, &live)?;
            let universe = if is_plane {
                Pattern::from_grid(&cells)?.shift(x.clone(), y.clone()).into()
            } else {
                cells.clone().into()
            };
            let background = problem.background.is_alive;
            solutions.push(Solution { population: live.len() as u64, cells, background, universe });
        }
        solutions.sort_by_cached_key(|found| (found.population, found.cells.bits().words().to_vec()));

        let (result, count) = (Verdict::new(!solutions.is_empty(), complete), solutions.len());
        let missed = if wrong == 1 { "1 cell".to_owned() } else { format!("{wrong} cells") };
        let mut message = match (result, problem.goal, complete) {
            (Verdict::None, ..) if problem.is_cycle => "none: there is no such pattern in this box".to_owned(),
            (Verdict::None, ..) => past.why_none(search, problem),
            (Verdict::Unknown, ..) => "unknown: the time ran out".to_owned(),
            (_, Goal::All, true) => format!("found {count}, and that is all"),
            (_, Goal::All, false) => format!("found {count} before the time ran out: the list is not complete"),
            (_, Goal::Minimal, true) => "found, and the population is proved to be the least".to_owned(),
            (_, Goal::Minimal, false) => "found, but the population is not proved to be the least".to_owned(),
            (_, Goal::Closest, _) if wrong == 0 => "found, with no cell wrong".to_owned(),
            (_, Goal::Closest, true) => format!("found the closest, with {missed} wrong"),
            (_, Goal::Closest, false) => format!("found, with {missed} wrong; more time may give a closer one"),
            (_, Goal::First, _) => "found".to_owned(),
        };
        if count > 0 && problem.background.generation == 1 {
            message += "; it stands on the live background of an odd generation";
        }
        let (cells, population) = solutions.first().map(|first| (first.cells.clone(), first.population)).unzip();
        let wrong = (problem.has_target() && count > 0).then_some(wrong);
        Ok(Self { result, cells, population, complete, wrong, orphan: past.is_orphan, solutions, message })
    }
}
