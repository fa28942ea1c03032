//! Picking the solutions out of cycles that were found some other way.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::Goal;
use super::checking::{Cells, cells_of, sorted};
use super::outcome::Outcome;
use super::problem::Problem;
use crate::model::grid::Grid;
use crate::model::topology::Topology;
use crate::runtime::error::Result;

pub(crate) struct Shortlist<'a> {
    problem: &'a Problem,
    goal: Goal,
    /// A solution for each class. Unless all are wanted, there is just one class.
    found: BTreeMap<Cells, Grid>,
}

impl<'a> Shortlist<'a> {
    pub(super) fn new(problem: &'a Problem, goal: Goal) -> Self {
        Self { problem, goal, found: BTreeMap::new() }
    }

    /// Whether a solution could lie on a cycle of this period.
    pub(crate) fn wants_period(&self, period: u64) -> bool {
        let Problem { area, generations, .. } = *self.problem;
        if !self.problem.is_spaceship() {
            return period == generations as u64;
        }
        // After so many shifts, a spaceship on a torus is back where it began.
        let shifts = area.width.lcm(&area.height) as u64;
        (generations as u64 * shifts).is_multiple_of(period) && !(generations as u64).is_multiple_of(period)
    }

    /// Whether nothing more can improve the list.
    pub(crate) fn is_full(&self) -> bool {
        let Some(best) = self.found.values().next() else { return false };
        match self.goal {
            Goal::First => true,
            Goal::Minimal => best.population() == self.problem.fewest,
            Goal::All => false,
        }
    }

    /// Takes the solutions that a search found.
    pub(crate) fn offer_outcome(&mut self, outcome: &Outcome) -> Result<()> {
        for solution in &outcome.solutions {
            self.offer(cells_of(&solution.cells, self.problem.area))?;
        }
        Ok(())
    }

    /// Looks through cycles that symmetries of the grid make of one another, on a grid of up to 64 cells.
    /// Each cycle is given by its states, in which bit `row * columns + column` is that cell.
    pub(crate) fn offer_class(&mut self, cycles: impl Iterator<Item = impl Iterator<Item = u64>>) -> Result<()> {
        let area = self.problem.area;
        let cells_in = |state: u64| {
            let live = area.points().enumerate().filter(|(bit, _)| state >> bit & 1 == 1);
            sorted(live.map(|(_, point)| point))
        };
        // On other grids, the search counts cycles as different that some symmetry makes the same.
        let one_stands_for_all = matches!(self.problem.topology, Topology::Torus | Topology::Box);
        for states in cycles {
            let starts = states.map(cells_in).filter(|cells| self.problem.may_start_as(cells));
            let Some(start) = starts.min_by_key(Vec::len) else { continue };
            let is_taken = self.offer(start)?;
            if self.is_full() || (is_taken && one_stands_for_all && self.goal == Goal::All) {
                break;
            }
        }
        Ok(())
    }

    /// Takes cells that are a solution and no worse than what is there, and says so.
    fn offer(&mut self, cells: Cells) -> Result<bool> {
        let is_beaten = |best: &Grid| best.population() <= cells.len() as u64;
        if self.goal != Goal::All && self.found.values().any(is_beaten) {
            return Ok(false);
        }
        let Some(phases) = self.problem.phases_if_solution(&cells)? else { return Ok(false) };
        let class = if self.goal == Goal::All { self.problem.class_of(&phases) } else { Cells::new() };
        self.found.insert(class, self.problem.grid(self.problem.area, &cells)?);
        Ok(true)
    }

    /// The result, where `saw_all` says whether every cycle of a wanted period has been offered.
    pub(crate) fn outcome(&self, saw_all: bool) -> Result<Outcome> {
        Outcome::new(self.problem, self.found.values().cloned().collect(), saw_all || self.is_full())
    }
}
