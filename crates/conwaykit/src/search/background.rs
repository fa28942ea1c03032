//! The rule of a search, and the background that its cells stand on.
//!
//! Under a rule with B0, a pattern on the plane is the cells that differ from a background which is
//! alive, or *flashes*. The solvers know only of live and dead cells and of one rule. So if generation 0 has a live
//! background, they get the rule with the two states exchanged. The background is then dead, at least in the even
//! generations. If it flashes, the odd ones are *inverted*: for the solvers all is alive there but the pattern's cells.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::model::rule::Table;
use crate::model::{Binary, Rule, Topology};
use crate::runtime::Result;

/// The table of any rule that has two states and range 1, even if it is written as a kernel.
pub(super) fn binary(rule: &Rule) -> Result<Binary> {
    let is_plain = rule.states() == 2 && !rule.is_triangular();
    rule.kernel_as_table().filter(|_| is_plain).map_or_else(|| rule.binary("a search").cloned(), Ok)
}

#[derive(Clone, Debug)]
pub(super) struct Background {
    /// The rule that was asked for.
    pub(super) rule: Rule,
    /// What a solution's generation is called: 1 if only that gives it the right background, and else 0.
    pub(super) generation: u8,
    /// Whether it is alive then.
    pub(super) is_alive: bool,
    pub(super) flashes: bool,
}

impl Background {
    /// For a start that comes an even number of generations before or after `generation`.
    pub(super) fn new(rule: &Rule, topology: Topology, generation: &BigUint) -> Self {
        let states = if topology == Topology::Plane { rule.backgrounds() } else { [false; 2] };
        let flashes = states[0] != states[1];
        let generation = u8::from(flashes && generation.is_odd());
        // A History rule's marks are no part of a solution.
        let rule = rule.as_binary().map_or_else(|| rule.clone(), |plain| plain.clone().into());
        Self { rule, generation, is_alive: states[usize::from(generation)], flashes }
    }

    pub(super) fn rule_for_solvers(&self) -> Result<Binary> {
        let rule = binary(&self.rule)?;
        rule.check_axes(2)?;
        Ok(if self.is_alive {
            Binary::from_table(Table::from_fn(|block| !rule.table().get(block ^ 511)))
        } else {
            rule
        })
    }

    pub(super) fn is_inverted(&self, generation: usize) -> bool {
        self.flashes && generation.is_odd()
    }

    /// The generations after which it is as it was.
    pub(super) fn period(&self) -> usize {
        1 + usize::from(self.flashes)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use crate::model::{Area, Pattern, Point, Rule};
    use crate::search::tests::{METHODS, run};
    use crate::search::{Goal, Outcome, Search, Verdict};
    use crate::testing::{Dice, reference};

    type Cells = BTreeSet<Point>;

    /// The first three flash, and under the others the background is alive.
    const RULES: [&str; 5] = ["B01368/S03", "B0124-k/S1c25", "B017/S01", "B0123478/S01234678", "B02/S1348"];

    fn every_start(area: Area) -> impl Iterator<Item = Cells> {
        (0..1 << area.cells()).map(move |state| {
            (0..).zip(area.points()).filter(|(bit, _)| state >> bit & 1 == 1).map(|(_, cell)| cell).collect()
        })
    }

    /// Generations `first` to `first + count`, by the reference.
    fn phases(start: &Cells, rule: &Rule, first: usize, count: usize) -> Vec<Cells> {
        let start = (start.clone(), rule.backgrounds()[first % 2]);
        let run = std::iter::successors(Some(start), |(cells, alive)| Some(reference::step_plane(cells, *alive, rule)));
        run.take(count + 1).map(|(cells, _)| cells).collect()
    }

    fn pattern(cells: &Cells, rule: &Rule, generation: usize) -> Pattern {
        Pattern::from_cells(cells.iter().copied()).unwrap().with_rule(rule.clone()).unwrap().with_generation(generation)
    }

    fn start_of(outcome: &Outcome) -> (Cells, usize) {
        let start = outcome.solutions[0].universe.to_pattern().unwrap();
        (start.coordinates().unwrap().collect(), start.generation().try_into().unwrap())
    }

    fn proved(search: Search) -> Outcome {
        run(&Search { timeout: Some(Duration::MAX), ..search })
    }

    #[test]
    fn ancestors_on_the_plane_agree_with_trying_every_start() {
        let (mut dice, area, mut found) = (Dice::new(1), Area::of_size([2, 3]), 0);
        let spanning: Vec<_> =
            every_start(area).filter(|cells| cells.contains(&(0, 0)) && cells.contains(&(2, 1))).collect();
        for rule in RULES.map(|rule| rule.parse::<Rule>().unwrap()) {
            for (steps, last) in [(1, 0), (1, 1), (2, 1), (3, 0)] {
                let ends: Vec<_> =
                    every_start(area).map(|start| phases(&start, &rule, steps + last, steps).remove(steps)).collect();
                let possible = spanning.iter().find(|&cells| ends.contains(cells));
                for wanted in possible.into_iter().chain([&spanning[dice.below(spanning.len())]]) {
                    let wrong = |end: &Cells| end.symmetric_difference(wanted).count() as u64;
                    let search = Search { margin: 0, ..Search::ancestor(pattern(wanted, &rule, last), steps as u64) };
                    for &method in METHODS {
                        let exact = run(&Search { method, ..search.clone() });
                        assert_eq!(exact.result == Verdict::Found, ends.contains(wanted), "{search:?}");
                    }
                    if cfg!(feature = "sat") {
                        let closest = proved(search.with_goal(Goal::Closest));
                        let ((start, first), least) = (start_of(&closest), ends.iter().map(wrong).min());
                        assert_eq!(rule.backgrounds()[(first + steps) % 2], rule.backgrounds()[last]);
                        assert_eq!(
                            (closest.wrong, Some(wrong(&phases(&start, &rule, first, steps)[steps]))),
                            (least, least)
                        );
                    }
                    found += usize::from(ends.contains(wanted));
                }
            }
        }
        assert!(found >= 5, "{found}");
    }

    #[test]
    fn cycles_and_stators_on_the_plane_agree_with_trying_every_start() {
        let (area, mut found) = (Area::of_size([3, 3]), 0);
        for rule in RULES.map(|rule| rule.parse::<Rule>().unwrap()) {
            let flashes = !rule.backgrounds()[0];
            let runs: Vec<_> = every_start(area).skip(1).map(|start| phases(&start, &rule, 0, 4)).collect();
            for period in 1..=4 {
                let repeats =
                    |run: &Vec<Cells>, after: usize| run[after] == run[0] && (!flashes || after.is_multiple_of(2));
                let is_cycle = |run: &&Vec<Cells>| match period {
                    1 => run[1] == run[0] && run[2] == run[0],
                    _ => (1..=4).find(|&after| repeats(run, after)) == Some(period),
                };
                let cycles: Vec<_> = runs
                    .iter()
                    .filter(is_cycle)
                    .filter(|run| run.iter().flatten().all(|&cell| area.has(cell)))
                    .collect();
                let least = cycles.iter().map(|run| run[0].len() as u64).min();
                let search = Search::oscillator(&[3, 3], period as u64).with_rule(rule.clone());
                for &method in METHODS {
                    assert_eq!(
                        run(&Search { method, goal: Goal::Minimal, ..search.clone() }).population,
                        least,
                        "{search:?}"
                    );
                }
                let rotor = |run: &[Cells]| run.iter().map(|phase| phase ^ &run[0]).collect::<Vec<_>>();
                let Some(given) = cycles.iter().filter(|run| run[1] != run[0]).max_by_key(|run| run[0].len()) else {
                    continue;
                };
                let (start, first) = start_of(&proved(Search::stator(pattern(&given[1], &rule, 1))));
                assert_eq!(rotor(&phases(&start, &rule, first, 3)), rotor(&given[1..]), "{search:?}");
                assert!(start.len() <= given[1].len());
                found += 1;
            }
        }
        assert!(found >= 4, "{found}");
    }

    #[test]
    fn a_kernel_of_range_1_is_searched_as_any_other_rule() {
        for rule in ["R1,C2,S2-3,B3,NM", "R1,C2,S1,B0,2,NN"].map(|rule| rule.parse::<Rule>().unwrap()) {
            let target = pattern(&Cells::from([(0, 0), (1, 0), (2, 0), (2, 1)]), &rule, 0).evolve(2u8).unwrap();
            let start = run(&Search::parent(target.clone())).solutions[0].universe.to_pattern().unwrap();
            assert_eq!(start.evolve(1u8).unwrap(), target);
        }
    }

    #[cfg(feature = "sat")]
    #[test]
    fn the_closest_still_life_agrees_with_trying_every_start() {
        use crate::model::{Grid, Topology};

        let (mut dice, area, mut verdicts) = (Dice::new(2), Area::of_size([3, 3]), BTreeSet::new());
        for rule in
            RULES.into_iter().chain(["B0123/S01234", "B01245/S0125", "B0/S"]).map(|rule| rule.parse::<Rule>().unwrap())
        {
            for topology in [Topology::Plane, Topology::Torus, Topology::Box] {
                let grid = |cells: &Cells| {
                    let grid = Grid::from_cells(
                        &[3, 3],
                        &Vec::from_iter(area.points().map(|cell| cells.contains(&cell).into())),
                    );
                    let edges = if topology == Topology::Plane { Topology::Box } else { topology };
                    grid.unwrap().with_rule(rule.clone()).unwrap().with_topology(edges).unwrap()
                };
                let is_still = |cells: &Cells| match topology {
                    Topology::Plane => phases(cells, &rule, 0, 2).iter().all(|phase| phase == cells),
                    _ => reference::step(&grid(cells)).cells() == grid(cells).cells(),
                };
                let wanted = every_start(area).nth(dice.below(512)).unwrap();
                let least = every_start(area).filter(is_still).map(|cells| (&cells ^ &wanted).len() as u64).min();
                let outcome =
                    proved(Search { margin: 0, ..Search::still_life_like(grid(&wanted)).with_topology(topology) });
                assert_eq!((outcome.wrong, outcome.complete), (least, true), "{rule} {topology}");
                verdicts.insert(least.is_some());
            }
        }
        assert_eq!(verdicts.len(), 2);
    }
}
