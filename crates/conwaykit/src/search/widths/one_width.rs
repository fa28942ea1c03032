//! Whether one width holds an oscillator, by a census or a search.

use std::time::Duration;

use super::request::{Widths, least_phase};
use crate::jobs::census::Cycle;
use crate::jobs::census::cycles::CycleCensus;
use crate::model::Grid;
use crate::runtime::{Error, Limit, Options, Result};
use crate::search::checking::cycles_like;
use crate::search::problem::Problem;
use crate::search::request::{Goal, Search};
use crate::search::scheduler::{self, Question, race};
use crate::search::solutions::Solutions;

/// A census that is quicker than this is not worth trying to beat by a search.
const QUICK: Duration = Duration::from_millis(50);
/// How long oscillators go on being listed once it is known that there is one.
pub(super) const LISTING: Duration = Duration::from_secs(3);
pub(super) const MAX_LISTED: usize = 10_000;

/// The oscillators of one width, which may be none.
pub(super) struct Oscillators {
    pub(super) cycles: Vec<Cycle>,
    /// Whether there is no other.
    pub(super) complete: bool,
}

impl Oscillators {
    /// Lists cycles as a census does, each by its least state and the least first, so that the method does not show.
    pub(super) fn new(grids: Vec<Grid>, period: u64, complete: bool, options: &Options) -> Result<Self> {
        let mut grids = grids.iter().map(|grid| least_phase(grid, period, options)).collect::<Result<Vec<_>>>()?;
        grids.sort_by(|a, b| a.bits().words().iter().rev().cmp(b.bits().words().iter().rev()));
        Ok(Self { cycles: grids.into_iter().map(|grid| Cycle { period, grid }).collect(), complete })
    }
}

pub(super) struct OneWidth<'a> {
    request: &'a Widths,
    columns: usize,
    /// The one period that counts, if any.
    period: Option<u64>,
    /// Whether to list every cycle, or be content with the first.
    goal: Goal,
    /// Nothing until it is known whether there is one.
    found: Option<Oscillators>,
}

impl<'a> OneWidth<'a> {
    pub(super) fn new(request: &'a Widths, columns: usize, period: Option<u64>, goal: Goal) -> Self {
        Self { request, columns, period, goal, found: None }
    }

    /// Settles it by whichever method is sooner, or fails for want of time or memory.
    pub(super) fn settle(mut self, limit: &Limit) -> Result<Oscillators> {
        let allowed = limit.time_left().max(QUICK);
        let census = CycleCensus::within(allowed, self.request.census(self.columns), limit.options())?;
        let can_search = self.period.is_some() && !self.request.rule.has_b0();
        match census {
            Some(census) if census.estimate <= QUICK => self.count(&census, &Limit::new(limit.options()))?,
            census if can_search => scheduler::settle(&mut self, census.as_ref(), limit)?,
            Some(census) => self.count(&census, limit)?,
            None => return Err(Error::timed_out("its census would take too long; a search needs a period, and no B0")),
        };
        self.found.ok_or_else(|| Error::timed_out("the time ran out"))
    }

    /// Settles it by a census, if that takes no time to speak of.
    pub(super) fn count_quickly(mut self, options: &Options) -> Result<Option<Oscillators>> {
        if let Some(census) = CycleCensus::within(QUICK, self.request.census(self.columns), options)? {
            self.count(&census, &Limit::new(options))?;
        }
        Ok(self.found)
    }

    /// An oscillator of each class that the solvers find, and whether the goal was reached.
    fn search(&self, period: u64, goal: Goal, limit: &Limit) -> Result<(Vec<Grid>, bool)> {
        let Widths { rows, topology, rule, .. } = self.request.clone();
        let search = Search::oscillator(&[rows, self.columns], period).with_topology(topology).with_rule(rule);
        let problem = Problem::new(&Search { goal, ..search }, limit.options())?;
        let mut solutions = Solutions::new(&problem, limit.options());
        solutions.most_listed = MAX_LISTED;
        let is_reached = race::run(&mut solutions, &limit.silent())?;
        let grids = solutions.found.values().map(|cells| problem.grid(problem.area, cells));
        Ok((grids.collect::<Result<_>>()?, is_reached))
    }
}

impl Question for OneWidth<'_> {
    fn solve(&mut self, limit: &Limit) -> Result<bool> {
        let Some(period) = self.period else { return Ok(false) };
        let options = limit.options();
        options.progress().begin(format!("searching {} columns", self.columns));
        let (first, is_known) = self.search(period, Goal::First, limit)?;
        if !is_known {
            return Ok(false);
        }
        if first.is_empty() || self.goal == Goal::First {
            let complete = first.is_empty();
            self.found = Some(Oscillators::new(first, period, complete, options)?);
            return Ok(true);
        }

        let (all, is_whole) = self.search(period, Goal::All, &limit.within(LISTING))?;
        let mut grids = Vec::new();
        for grid in if all.is_empty() { first } else { all } {
            match MAX_LISTED - grids.len() {
                0 => break,
                room if self.request.is_plain() => grids.extend(cycles_like(&grid, period, room)?),
                _ => grids.push(grid),
            }
        }
        let complete = is_whole && self.request.is_plain() && grids.len() < MAX_LISTED;
        self.found = Some(Oscillators::new(grids, period, complete, options)?);
        Ok(complete)
    }

    fn count(&mut self, census: &CycleCensus, limit: &Limit) -> Result<bool> {
        let (periods, is_finished) = census.run(limit)?;
        if !is_finished {
            return Ok(false);
        }
        let mut found = Oscillators { cycles: Vec::new(), complete: true };
        for (period, classes) in periods {
            if period == 1 || self.period.is_some_and(|wanted| wanted != period) {
                continue;
            }
            let mut states: Vec<u64> =
                classes.examples.iter().flat_map(|&example| census.cycles_like(example, period)).collect();
            states.sort_unstable();
            found.complete &= classes.has_every_class() && states.len() <= MAX_LISTED;
            for state in states.into_iter().take(MAX_LISTED) {
                found.cycles.push(Cycle { period, grid: census.grid(state)? });
            }
        }
        self.found = Some(found);
        Ok(true)
    }
}
