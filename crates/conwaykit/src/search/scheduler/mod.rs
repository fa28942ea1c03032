//! Sharing the time among the solvers and a census.
//!
//! The solvers [`race`] one another. A long period is hard for them however small the grid, while a census takes
//! the same time for every period. Only the census's time can be foreseen. So the solvers go first, for that long,
//! and the answer takes at most about twice as long as the better of the two alone.

mod attempts;
pub(super) mod race;
mod solvers;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::outcome::{Outcome, Past};
use super::problem::Problem;
use super::request::{Goal, Method, Search};
use super::reverse::orphan::is_impossible;
use super::solutions::Solutions;
use crate::jobs::census::Census;
use crate::jobs::census::cycles::CycleCensus;
use crate::model::Topology;
use crate::runtime::limit::ran_out;
use crate::runtime::{Limit, Options, Result, threads};

/// Under a timeout, this many times its estimate is set aside for the census.
const CENSUS_MARGIN: u32 = 2;
/// The longest that a question about a target's past may hold up a quick search.
const TIME_FOR_THE_PAST: Duration = Duration::from_secs(2);

/// Something that the solvers or a census can settle. Each says whether it has, and keeps what it found either way.
pub(super) trait Question {
    fn solve(&mut self, limit: &Limit) -> Result<bool>;
    fn count(&mut self, census: &CycleCensus, limit: &Limit) -> Result<bool>;
}

/// Says whether the question was settled in time.
pub(super) fn settle(question: &mut impl Question, census: Option<&CycleCensus>, limit: &Limit) -> Result<bool> {
    let Some(census) = census else { return question.solve(limit) };
    let allowed = limit.time_left();
    let spare = allowed.saturating_sub(census.estimate.saturating_mul(CENSUS_MARGIN));
    // Even with no time to spare, the solvers get a little: most small problems take them no more.
    let head_start = census.estimate.min(spare.max(allowed / 8));
    match question.solve(&limit.within(head_start)) {
        Ok(true) => return Ok(true),
        // The census needs very little memory.
        Err(error) if !ran_out(&error) => return Err(error),
        _ => {}
    }
    if question.count(census, limit)? {
        return Ok(true);
    }
    // The time is up, or there were too many classes for the census to keep an example of each.
    if limit.time_left().is_zero() { Ok(false) } else { question.solve(limit) }
}

impl Question for Solutions<'_> {
    fn solve(&mut self, limit: &Limit) -> Result<bool> {
        race::run(self, limit)
    }

    fn count(&mut self, census: &CycleCensus, limit: &Limit) -> Result<bool> {
        self.take_census(census, limit)
    }
}

pub(crate) fn run(search: &Search, limit: &Limit) -> Result<Outcome> {
    let limit = limit.within(search.time_allowed());
    let problem = Problem::new(search, limit.options())?;
    let mut solutions = Solutions::new(&problem, limit.options());
    solutions.keep_known()?;
    let (complete, past) = if problem.is_cycle {
        (settle(&mut solutions, census_for(&problem, &limit)?.as_ref(), &limit)?, Past::default())
    } else {
        go_back(&mut solutions, &limit)?
    };
    Outcome::new(search, solutions, complete, past)
}

/// Seeks an ancestor, and if there is none, the reason.
fn go_back(solutions: &mut Solutions, limit: &Limit) -> Result<(bool, Past)> {
    let (problem, clock) = (solutions.problem, Instant::now());
    let is_orphan = |limit: &Limit| is_impossible(problem, problem.frame, 1, limit);
    let mut past = Past::default();
    // Most exact searches end at once. The rest may never end, so it is worth asking first whether they are hopeless.
    let is_exact = problem.goal != Goal::Closest;
    let mut complete = is_exact && race::run(solutions, &limit.within(attempts::first_try(problem)))?;
    if !complete {
        past.is_orphan =
            is_orphan(&limit.within(TIME_FOR_THE_PAST.min(limit.time_left() / if is_exact { 2 } else { 10 })))?;
        complete = (is_exact && past.is_orphan == Some(true)) || race::run(solutions, limit)?;
    }
    if !solutions.found.is_empty() && solutions.wrong == 0 {
        past.is_orphan = Some(false);
    } else if complete {
        let limit = limit.within(TIME_FOR_THE_PAST + 10 * clock.elapsed());
        if past.is_orphan.is_none() {
            past.is_orphan = is_orphan(&limit)?;
        }
        if is_exact && past.is_orphan == Some(false) && problem.topology == Topology::Plane {
            let limit = limit.within(TIME_FOR_THE_PAST);
            past.is_beyond_any_margin =
                is_impossible(problem, problem.start, problem.generations, &limit)? == Some(true);
        }
    }
    Ok((complete, past))
}

/// Gives each thread one search after another.
pub(crate) fn run_each(searches: &[Search], options: &Options) -> Vec<Result<Outcome>> {
    let workers = options.threads().min(searches.len()).max(1);
    let share =
        options.silent().with_threads(options.threads() / workers).with_memory(options.memory() / workers as u64);
    let (limit, taken, done) = (Limit::new(&share), AtomicUsize::new(0), AtomicUsize::new(0));
    options.progress().begin("searching");
    options.progress().set_total(&searches.len(), "boards");
    let work = |_| {
        let mut outcomes = Vec::new();
        loop {
            let index = taken.fetch_add(1, Relaxed);
            let Some(search) = searches.get(index) else { return outcomes };
            outcomes.push((index, limit.check().and_then(|()| run(search, &limit))));
            options.progress().set_fraction((done.fetch_add(1, Relaxed) + 1) as f64 / searches.len() as f64);
        }
    };
    let mut outcomes: Vec<_> = threads::each(0..workers, work).into_iter().flatten().collect();
    outcomes.sort_unstable_by_key(|&(index, _)| index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

/// The census on whose cycles all the solutions lie, if there is one within reach and no method was asked for.
fn census_for(problem: &Problem, limit: &Limit) -> Result<Option<CycleCensus>> {
    let can_judge = !problem.has_target() && problem.gives_only_the_start();
    if !can_judge || !problem.topology.is_finite() || problem.method != Method::Auto {
        return Ok(None);
    }
    let census =
        Census::new(&problem.area.size()).with_topology(problem.topology).with_rule(problem.rule.clone().into());
    CycleCensus::within(limit.time_left(), census, limit.options())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::topology::{Edges, Topology};
    use crate::runtime::options::Options;
    use crate::search::{Goal, Verdict};
    use crate::testing::{Dice, reference};

    fn by_census_alone(search: &Search, options: &Options) -> Result<Outcome> {
        let (problem, limit) = (Problem::new(search, options)?, Limit::new(options));
        let mut solutions = Solutions::new(&problem, options);
        let complete = solutions.take_census(&census_for(&problem, &limit)?.unwrap(), &limit)?;
        Outcome::new(search, solutions, complete, Past::default())
    }

    #[test]
    fn a_census_gives_what_the_solvers_give_under_any_constraint() {
        let (mut dice, options) = (Dice::new(1), Options::new().with_threads(1));
        let klein = Topology::Klein { edges: Edges::LeftRight, shifted: false };
        let shifted = Topology::ShiftedTorus { edges: Edges::TopBottom, shift: 1 };
        let (mut oscillators, mut spaceships) = (0, 0);
        for _ in 0..400 {
            let (size, period) = (dice.pick(&[[3, 3], [3, 4], [4, 4], [2, 6]]), 1 + dice.below(4) as u64);
            let is_spaceship = dice.below(3) == 0;
            let mut search = if is_spaceship {
                let shift = dice.pick(&[(1, 0), (0, -1), (1, 1), (2, 0)]);
                // A ship that outruns light is ruled out before either method starts.
                let period = period.max(shift.0 as u64);
                Search::spaceship(&size, period, shift).with_topology(Topology::Torus)
            } else {
                let topology = dice.pick(&[Topology::Torus, Topology::Box, klein, shifted, Topology::Cross]);
                Search::oscillator(&size, period).with_topology(topology)
            };
            search = search.with_rule(dice.pick(&["B3/S23", "B2/S", "B2-a/S12", "B2/S34H"]).parse().unwrap());
            search = match dice.below(5) {
                0 => Search { population: 4..=6, ..search },
                1 => Search { symmetry: dice.pick(&["C2", "D2+"]).parse().unwrap(), ..search },
                2 => Search { template: Some("O?\n.O".parse().unwrap()), ..search },
                _ => search,
            };
            let goal = dice.pick(&[Goal::First, Goal::All, Goal::Minimal]);
            let search = Search { goal, ..search };
            let gist = |outcome: Outcome| {
                let least = outcome.solutions.first().filter(|_| goal == Goal::Minimal);
                (outcome.complete, outcome.solutions.len(), least.map(|found| found.cells.population()))
            };
            let counted = by_census_alone(&search, &options).map(gist).ok();
            let solved = Search { method: Method::Backtrack, ..search.clone() }.run(&options).map(gist).ok();
            assert_eq!(counted, solved, "{search:?}");
            if counted.is_some_and(|(_, solutions, _)| solutions > 0) {
                spaceships += usize::from(is_spaceship);
                oscillators += usize::from(!is_spaceship);
            }
        }
        assert!(oscillators > 50 && spaceships > 10, "{oscillators} and {spaceships}");
    }

    #[test]
    fn a_long_period_on_a_small_torus_is_settled() {
        let on_torus = |period| Search::oscillator(&[5, 5], period).with_topology(Topology::Torus);
        let start = on_torus(20).run(&Options::new()).unwrap().solutions.remove(0).cells;
        let run = std::iter::successors(Some(start.clone()), |grid| Some(reference::step(grid)));
        assert_eq!(run.skip(1).position(|grid| grid.rows() == start.rows()), Some(19));
        assert_eq!(on_torus(40).run(&Options::new()).unwrap().result, Verdict::None);
    }

    #[test]
    fn a_list_that_is_longer_than_a_census_keeps_is_not_called_complete() {
        let all_still = Search { goal: Goal::All, ..Search::still_life(&[3, 4]).with_topology(Topology::Box) };
        let all_still = all_still.with_rule("B/S012345678".parse().unwrap());
        assert!(!by_census_alone(&all_still, &Options::new()).unwrap().complete);
        let outcome = all_still.run(&Options::new()).unwrap();
        // By Burnside's lemma, (2^12 + 2^6 + 2^6 + 2^8) / 4 classes, of which one is empty.
        assert_eq!((outcome.solutions.len(), outcome.complete), (1119, true));
    }
}
