//! The solutions so far, whether a solver or a census has found them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use num_integer::Integer;

use super::cells::{Cells, sorted};
use super::problem::Problem;
use super::request::Goal;
use crate::jobs::census::cycles::CycleCensus;
use crate::model::{Point, Topology};
use crate::runtime::{Argument, Error, Limit, Options, Result, memory};

/// What a solution takes here, in the outcome and as a SAT solver's clause, beside its cells.
const BYTES_A_SOLUTION: usize = 2048;

/// Cells that the engine has shown to be a solution.
pub(super) struct Verified {
    /// Unless all solutions are wanted, there is just one class.
    class: Cells,
    cells: Cells,
    /// The cells in which it misses a target.
    wrong: u64,
}

impl Verified {
    pub(super) fn new(problem: &Problem, cells: &[Point]) -> Result<Option<Self>> {
        let Some((phases, wrong)) = problem.phases_if_solution(cells)? else { return Ok(None) };
        if problem.goal != Goal::All {
            return Ok(Some(Self { class: Cells::new(), cells: phases[0].clone(), wrong }));
        }
        Ok(Some(match problem.least_copy(&phases) {
            Some(least) => Self { class: least.clone(), cells: least, wrong },
            None => Self { class: problem.class_of(&phases), cells: phases[0].clone(), wrong },
        }))
    }
}

pub(super) struct Solutions<'a> {
    pub(super) problem: &'a Problem,
    /// The least solution that has been met in each class.
    pub(super) found: BTreeMap<Cells, Cells>,
    /// The cells that the best of them gets wrong.
    pub(super) wrong: u64,
    /// A list of all solutions ends at this length.
    pub(super) most_listed: usize,
    /// The memory that is set aside for a list, so that whether it fits does not depend on the solvers.
    pub(super) budget: u64,
    bytes: u64,
}

impl<'a> Solutions<'a> {
    pub(super) fn new(problem: &'a Problem, options: &Options) -> Self {
        let budget = if problem.goal == Goal::All { options.memory() / 2 } else { 0 };
        Self { problem, found: BTreeMap::new(), wrong: 0, most_listed: usize::MAX, budget, bytes: 0 }
    }

    /// Takes the start that the problem comes with, if it has one.
    pub(super) fn keep_known(&mut self) -> Result<()> {
        let known = self.problem.known.as_ref().map(|cells| Verified::new(self.problem, cells)).transpose()?;
        known.flatten().map_or(Ok(()), |solution| self.keep(solution))
    }

    /// Whether nothing more can improve the list.
    pub(super) fn is_full(&self) -> bool {
        let Some(best) = self.found.values().next() else { return false };
        match self.problem.goal {
            Goal::First => true,
            Goal::Minimal => best.len() as u64 == self.problem.fewest,
            Goal::Closest => self.wrong == 0,
            Goal::All => self.found.len() >= self.most_listed,
        }
    }

    /// The most cells that a new solution may have, or for the closest, get wrong.
    pub(super) fn most_cells(&self) -> u64 {
        match self.found.values().next() {
            Some(_) if self.problem.goal == Goal::Closest => self.wrong.saturating_sub(1),
            Some(best) if self.problem.goal != Goal::All => (best.len() as u64).saturating_sub(1),
            _ => self.problem.most,
        }
    }

    pub(super) fn keep(&mut self, Verified { class, cells, wrong }: Verified) -> Result<()> {
        let count = self.found.len();
        match self.found.entry(class) {
            Entry::Occupied(mut known) => {
                if (wrong, cells.len(), &cells) < (self.wrong, known.get().len(), known.get()) {
                    self.wrong = wrong;
                    known.insert(cells);
                }
            }
            Entry::Vacant(new) => {
                self.bytes += (BYTES_A_SOLUTION + 2 * size_of_val(&cells[..]) + 8 * self.problem.area.cells()) as u64;
                if count > 0 && self.bytes > self.budget {
                    let budget = memory::readable(self.budget.into());
                    let cause = format!("there are over {count} solutions, and only {budget} of memory may hold them");
                    return Err(Error::too_large(cause).settled_by(Argument::Named("memory")));
                }
                self.wrong = wrong;
                new.insert(cells);
            }
        }
        Ok(())
    }

    /// Picks the solutions out of a census of the whole grid, and says whether the goal is reached.
    pub(super) fn take_census(&mut self, census: &CycleCensus, limit: &Limit) -> Result<bool> {
        let (periods, mut saw_all) = census.run(limit)?;
        for (period, cycles) in periods {
            if !self.wants_period(period) {
                continue;
            }
            saw_all &= cycles.has_every_class();
            for example in cycles.examples {
                limit.options().progress().check()?;
                if self.is_full() {
                    return Ok(true);
                }
                self.look_through_class(census, example, period)?;
            }
        }
        Ok(saw_all || self.is_full())
    }

    /// Whether a solution could lie on a cycle of this period.
    fn wants_period(&self, period: u64) -> bool {
        let Problem { area, generations, .. } = *self.problem;
        if !self.problem.is_spaceship() {
            return period == generations as u64;
        }
        // After so many shifts, a spaceship on a torus is back where it began.
        let shifts = area.width.lcm(&area.height) as u64;
        (generations as u64 * shifts).is_multiple_of(period) && !(generations as u64).is_multiple_of(period)
    }

    /// Looks through the cycles that symmetries of the grid make of one.
    fn look_through_class(&mut self, census: &CycleCensus, example: u64, period: u64) -> Result<()> {
        let problem = self.problem;
        let cells_in = |state: u64| {
            let live = problem.area.points().enumerate().filter(|(bit, _)| state >> bit & 1 == 1);
            sorted(live.map(|(_, point)| point))
        };
        // On other grids, the search counts cycles as different that some symmetry makes the same.
        let one_stands_for_all = matches!(problem.topology, Topology::Torus | Topology::Box);
        for cycle in census.cycles_like(example, period) {
            let starts = census.phases(cycle, period).map(cells_in).filter(|cells| problem.may_start_as(cells));
            let fewest = starts.min_by_key(Vec::len).filter(|cells| cells.len() as u64 <= self.most_cells());
            let Some(start) = fewest else { continue };
            let Some(solution) = Verified::new(problem, &start)? else { continue };
            self.keep(solution)?;
            if self.is_full() || (one_stands_for_all && problem.goal == Goal::All) {
                break;
            }
        }
        Ok(())
    }
}
