//! Running a search, with a census to fall back on.
//!
//! A long period is hard for the solvers however small the grid, while a census takes the same time
//! for every period. Only the census's time can be foreseen. So the solvers go first, for that long,
//! and the answer takes at most about twice as long as the better of the two alone.

use std::time::{Duration, Instant};

use crate::jobs::census::Census;
use crate::jobs::census::cycles::CycleCensus;
use crate::runtime::error::{ErrorKind, Result};
use crate::runtime::limit::Limit;
use crate::runtime::options::Options;
use crate::search::{Inquiry, Outcome, Search, Shortlist};

/// Under a timeout, this many times its estimate is set aside for the census.
const CENSUS_MARGIN: u32 = 2;

impl Search {
    /// Searches until the answer is known or the time is up.
    pub fn run(&self, options: &Options) -> Result<Outcome> {
        let clock = Instant::now();
        let inquiry = Inquiry::new(self, options)?;
        let allowed = inquiry.timeout().unwrap_or(Duration::MAX);
        let time_left = || allowed.saturating_sub(clock.elapsed());
        let census = match inquiry.cycling_grid() {
            Some((size, topology, rule)) => {
                CycleCensus::within(allowed, Census::new(&size).with_topology(topology).with_rule(rule), options)?
            }
            None => None,
        };
        let Some(census) = census else { return inquiry.solve(inquiry.timeout(), options) };

        let mut shortlist = inquiry.shortlist();
        let spare = time_left().saturating_sub(census.estimate.saturating_mul(CENSUS_MARGIN));
        // Even with no time to spare, the solvers get a little: most small problems take them no more.
        let head_start = census.estimate.min(spare.max(allowed / 8));
        match inquiry.solve(Some(head_start), options) {
            Ok(outcome) if outcome.complete => return Ok(outcome),
            Ok(outcome) => shortlist.offer_outcome(&outcome)?,
            // The census needs very little memory.
            Err(error) if error.kind() == ErrorKind::TooLarge => {}
            Err(error) => return Err(error),
        }

        let counted = take_census(&census, &mut shortlist, time_left(), options)?;
        if counted.complete || time_left().is_zero() {
            return Ok(counted);
        }

        // There were too many classes for the census to keep an example of each.
        let outcome = inquiry.solve(Some(time_left()), options)?;
        if outcome.complete {
            return Ok(outcome);
        }
        shortlist.offer_outcome(&outcome)?;
        shortlist.outcome(false)
    }
}

fn take_census(
    census: &CycleCensus,
    shortlist: &mut Shortlist,
    allowed: Duration,
    options: &Options,
) -> Result<Outcome> {
    let found = census.run(&Limit::new(options).within(allowed))?;
    let mut saw_all = found.is_finished;
    for (period, classes) in found.periods {
        if !shortlist.wants_period(period) {
            continue;
        }
        saw_all &= classes.has_every_class();
        for example in classes.examples {
            options.progress().check()?;
            if shortlist.is_full() {
                break;
            }
            let cycles = census.cycles_like(example, period);
            shortlist.offer_class(cycles.into_iter().map(|start| census.phases(start, period)))?;
        }
    }
    shortlist.outcome(saw_all)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::topology::{Edges, Topology};
    use crate::search::{Goal, Method, Verdict};
    use crate::testing::{Dice, reference};

    fn by_census_alone(search: &Search, options: &Options) -> Result<Outcome> {
        let inquiry = Inquiry::new(search, options)?;
        let (size, topology, rule) = inquiry.cycling_grid().unwrap();
        let census =
            CycleCensus::within(Duration::MAX, Census::new(&size).with_topology(topology).with_rule(rule), options)?
                .unwrap();
        take_census(&census, &mut inquiry.shortlist(), Duration::MAX, options)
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
                0 => search.with_population(4..=6),
                1 => search.with_symmetry(dice.pick(&["C2", "D2+"]).parse().unwrap()),
                2 => search.with_template("O?\n.O".parse().unwrap()),
                _ => search,
            };
            let goal = dice.pick(&[Goal::First, Goal::All, Goal::Minimal]);
            let search = search.with_goal(goal);
            let gist = |outcome: Outcome| {
                let least = outcome.solutions.first().filter(|_| goal == Goal::Minimal);
                (outcome.complete, outcome.solutions.len(), least.map(|found| found.cells.population()))
            };
            let counted = by_census_alone(&search, &options).map(gist).ok();
            let solved = search.clone().with_method(Method::Backtrack).run(&options).map(gist).ok();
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
        let all_still = Search::still_life(&[3, 4]).with_topology(Topology::Box).with_goal(Goal::All);
        let all_still = all_still.with_rule("B/S012345678".parse().unwrap());
        assert!(!by_census_alone(&all_still, &Options::new()).unwrap().complete);
        let outcome = all_still.run(&Options::new()).unwrap();
        // By Burnside's lemma, (2^12 + 2^6 + 2^6 + 2^8) / 4 classes, of which one is empty.
        assert_eq!((outcome.solutions.len(), outcome.complete), (1119, true));
    }
}
