use std::collections::BTreeSet;
use std::time::Duration;

use rand_mt::Mt64;

use super::Guesser;
use super::field::Field;
use super::polish::Polish;
use crate::jobs::census::Census;
use crate::model::topology::Edges;
use crate::model::{Grid, Pattern, Rule, Topology, Universe};
use crate::runtime::simd::Level;
use crate::runtime::{Limit, Options};
use crate::search::problem::Problem;
use crate::search::tests::{METHODS, any_rule, run};
use crate::search::{Goal, Method, Search, Target, Verdict};
use crate::testing::{Dice, reference};

const KLEIN: Topology = Topology::Klein { edges: Edges::LeftRight, shifted: false };
const TOPOLOGIES: [Topology; 3] = [Topology::Torus, Topology::Box, KLEIN];

fn grid(size: [usize; 2], state: usize, topology: Topology, rule: &Rule) -> Grid {
    let cells: Vec<_> = (0..size[0] * size[1]).map(|bit| (state >> bit & 1) as u8).collect();
    Grid::from_cells(&size, &cells).unwrap().with_topology(topology).unwrap().with_rule(rule.clone()).unwrap()
}

fn state(grid: &Grid) -> usize {
    grid.cells().into_iter().rev().fold(0, |state, cell| state << 1 | usize::from(cell))
}

fn later(grid: &Grid, generations: u64) -> Grid {
    (0..generations).fold(grid.clone(), |grid, _| reference::step(&grid))
}

#[test]
fn as_many_states_have_no_parent_as_the_census_counts() {
    for (size, rule) in [([3, 3], "B3/S23"), ([2, 4], "B2-a/S12")] {
        let (rule, options): (Rule, _) = (rule.parse().unwrap(), Options::new());
        let census = Census::new(&size).with_rule(rule.clone()).run(&options).unwrap();
        let states = 0..1 << (size[0] * size[1]);
        let searches: Vec<_> = states.map(|state| Search::parent(grid(size, state, Topology::Torus, &rule))).collect();
        let outcomes = Search::run_each(&searches, &options).into_iter().map(Result::unwrap);
        let gardens = outcomes.filter(|outcome| outcome.result == Verdict::None).count();
        assert_eq!(Some(gardens as u64), census.gardens_of_eden);
    }
}

#[test]
fn exact_and_closest_ancestors_agree_with_trying_every_start() {
    let (mut dice, mut verdicts) = (Dice::new(1), BTreeSet::new());
    for _ in 0..12 {
        let (size, topology, rule) = (dice.pick(&[[3, 3], [2, 5]]), dice.pick(&TOPOLOGIES), any_rule(&mut dice));
        let (generations, states) = (1 + dice.below(3) as u64, 1 << (size[0] * size[1]));
        let grid = |state| grid(size, state, topology, &rule);
        let ends: Vec<_> = (0..states).map(|start| state(&later(&grid(start), generations))).collect();
        for _ in 0..4 {
            let (wanted, free) = (dice.below(states), dice.below(states) & dice.below(states));
            let wrong = |end: usize| u64::from(((end ^ wanted) & !free).count_ones());
            let least = ends.iter().map(|&end| wrong(end)).min().unwrap();
            let search = Search::ancestor(Target::with_free_cells(grid(wanted), grid(free)).unwrap(), generations);
            for &method in METHODS {
                let exact = run(&Search { method, ..search.clone() });
                assert_eq!(exact.result, if least == 0 { Verdict::Found } else { Verdict::None }, "{search:?}");
                verdicts.insert(exact.result == Verdict::Found);
            }
            if cfg!(feature = "sat") {
                let closest = run(&Search { timeout: Some(Duration::MAX), ..search.clone().with_goal(Goal::Closest) });
                let end = ends[state(&closest.cells.unwrap())];
                assert_eq!((closest.wrong, wrong(end), closest.complete), (Some(least), least, true), "{search:?}");
            }
        }
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn starts_that_meet_on_their_way_are_listed_apart() {
    let (rule, size) = (Rule::life(), [2, 4]);
    let all =
        |generations| run(&Search::ancestor(grid(size, 0, Topology::Box, &rule), generations).with_goal(Goal::All));
    // Whatever is empty after one generation is so after two.
    let (parents, grandparents) = (all(1).solutions.len(), all(2).solutions.len());
    assert!(1 < parents && parents < grandparents, "{parents} and {grandparents}");
}

#[test]
fn on_the_plane_only_the_start_is_bound_by_the_margin() {
    // Three in a row become three across them, outside their own box, and then come back.
    let blinker = Pattern::from_cells([(5, -9), (6, -9), (7, -9)]).unwrap();
    let within = |generations| run(&Search { margin: 0, ..Search::ancestor(blinker.clone(), generations) });
    assert_eq!(within(2).solutions[0].universe, Universe::from(blinker.clone()));
    let none = within(3);
    assert_eq!((none.result, none.orphan), (Verdict::None, Some(false)));
    assert!(none.message.contains("a wider margin may hold one"));
}

#[test]
fn an_orphan_is_what_no_surroundings_give() {
    let (mut dice, mut orphans) = (Dice::new(2), 0);
    for rule in ["B2/S", "B8/S", "B3/S4", "B1/S"] {
        let rule: Rule = rule.parse().unwrap();
        let block = |state: usize, at: usize| {
            (0..9).fold(0, |block, slot| block << 1 | state >> (at + slot / 3 * 4 + slot % 3) & 1)
        };
        let middle = |state| {
            [5, 4, 1, 0].into_iter().fold(0, |end, at| end << 1 | usize::from(rule.table().get(block(state, at))))
        };
        let possible: BTreeSet<usize> = (0..1 << 16).map(middle).collect();
        for wanted in [15, 14, 9, dice.below(16)] {
            let target = Target::from(grid([2, 2], wanted, Topology::Box, &rule));
            let outcome = run(&Search::ancestor(target, 1 + dice.below(2) as u64).with_topology(Topology::Plane));
            assert_eq!(outcome.orphan, Some(!possible.contains(&wanted)), "{rule} {wanted}");
            orphans += usize::from(!possible.contains(&wanted));
        }
    }
    assert!((1..16).contains(&orphans));
}

#[test]
fn a_pattern_that_needs_live_cells_round_it_is_beyond_any_margin_and_no_orphan() {
    // Nothing dies, and a cell with any neighbour is born, so no dot stands alone.
    let dot = Pattern::from_cells([(0, 0)]).unwrap().with_rule("B12345678/S012345678".parse().unwrap()).unwrap();
    let outcome = run(&Search::parent(dot));
    assert_eq!((outcome.result, outcome.orphan), (Verdict::None, Some(false)));
    assert!(outcome.message.contains("no margin could help"));
}

/// The best start after so many steps of guessing, which no clock has a say in.
fn guessed(search: &Search, level: Level, steps: usize) -> (Problem, Vec<(i64, i64)>, u64) {
    let options = Options::new().with_level(level);
    let problem = Problem::new(search, &options).unwrap();
    let mut guesser = Guesser::new(&problem, &Limit::new(&options)).unwrap();
    for _ in 0..steps {
        if guesser.best.1 > 0 {
            guesser.guess();
        }
    }
    (problem, guesser.shared.field.live_cells(&guesser.best.0), guesser.best.1)
}

#[test]
fn guessing_alone_finds_ancestors_across_any_edges_and_under_other_rules() {
    let mut dice = Dice::new(3);
    let askew = Topology::ShiftedTorus { edges: Edges::TopBottom, shift: 3 };
    for (topology, rule, generations) in [
        (Topology::Torus, "B3/S23", 2),
        (Topology::Box, "B36/S23", 1),
        (KLEIN, "B3/S23", 1),
        (Topology::Sphere, "B3/S2-i34q", 1),
        (askew, "B2/S34H", 1),
    ] {
        let soup = dice.soup(&[12, 12]).with_topology(topology).unwrap().with_rule(rule.parse().unwrap()).unwrap();
        let target = later(&soup, 8);
        assert!(target.population() > 3);
        let (problem, start, wrong) = guessed(&Search::ancestor(target, generations), Level::best(), 1500);
        assert!(
            wrong == 0 && problem.phases_if_solution(&start).unwrap().is_some(),
            "{wrong} wrong: {topology} {rule}"
        );
    }
}

#[test]
fn guessing_alone_finds_ancestors_on_a_background_that_flashes_or_is_alive() {
    for (rule, generations) in [("B01368/S03", 1), ("B017/S01", 2), ("B0123478/S01234678", 1)] {
        let soup = Pattern::from_grid(&Dice::new(7).soup(&[6, 6])).unwrap().with_rule(rule.parse().unwrap()).unwrap();
        let search = Search::ancestor(soup.evolve(4u8).unwrap(), generations);
        let (problem, start, wrong) = guessed(&search, Level::best(), 1500);
        assert!(wrong == 0 && problem.phases_if_solution(&start).unwrap().is_some(), "{wrong} wrong: {rule}");
    }
}

#[test]
fn guessing_alone_fills_a_dark_square_with_a_still_life_alike_at_every_level() {
    let dark = Search::still_life_like(Pattern::from_cells((0..64).map(|cell| (cell % 8, cell / 8))).unwrap());
    let (problem, start, wrong) = guessed(&dark, Level::best(), 300);
    assert_eq!(problem.phases_if_solution(&start).unwrap().map(|(_, wrong)| wrong), Some(wrong));
    // The densest still life in such a square has 36 cells.
    assert!((28..=36).contains(&wrong), "{wrong}");
    let early: BTreeSet<_> = Level::supported().into_iter().map(|level| guessed(&dark, level, 60).1).collect();
    assert_eq!(early.len(), 1);
}

#[test]
fn polishing_counts_truly_and_gains_at_every_level() {
    let mut dice = Dice::new(4);
    for level in Level::supported() {
        for rule in [Rule::life(), any_rule(&mut dice)] {
            let target = dice.soup(&[7, 9]).with_topology(dice.pick(&TOPOLOGIES)).unwrap().with_rule(rule).unwrap();
            let problem = Problem::new(&Search::ancestor(target.clone(), 2), &Options::new()).unwrap();
            let field = Field::new(&problem, &Limit::default()).unwrap();
            let mut polish = Polish::new(&field, &field.layer(0, |_| false));
            polish.anneal(&field, 0.3, &mut Mt64::new(1), level);
            let end = later(&problem.grid(problem.area, &field.live_cells(&polish.start())).unwrap(), 2);
            assert_eq!(polish.wrong, u64::from((state(&end) ^ state(&target)).count_ones()));
            assert!(polish.wrong < target.population());
        }
    }
}

#[test]
fn the_closest_has_an_answer_with_no_time_at_all() {
    let picture = Dice::new(5).soup(&[40, 40]);
    let template = Some("OO\nO?".parse().unwrap());
    let ancestor = Search { template, ..Search::ancestor(picture.clone(), 3).with_goal(Goal::Closest) };
    for (search, generations) in [(ancestor, 3), (Search::still_life_like(picture.clone()), 1)] {
        let outcome = run(&Search { timeout: Some(Duration::ZERO), ..search });
        let end = later(&outcome.cells.unwrap(), generations).cells();
        let wrong = end.iter().zip(picture.cells()).filter(|&(&end, wanted)| end != wanted).count();
        assert_eq!((outcome.result, outcome.wrong, outcome.complete), (Verdict::Found, Some(wrong as u64), false));
    }
}

#[test]
fn a_stator_is_the_least_of_the_oscillators_with_its_rotor() {
    let (size, rule) = ([3, 4], "B356/S012".parse().unwrap());
    let grid = |state| grid(size, state, Topology::Box, &rule);
    let next: Vec<_> = (0..1 << 12).map(|start| state(&later(&grid(start), 1))).collect();
    let oscillators: Vec<_> =
        (0..1 << 12).filter(|&start| next[start] != start && next[next[start]] == start).collect();
    let rotor = |start: usize| (start & !next[start], next[start] & !start);
    let (mut dice, mut lighter) = (Dice::new(6), 0);
    for given in (0..12).map(|_| dice.pick(&oscillators)) {
        let least =
            oscillators.iter().filter(|&&other| rotor(other) == rotor(given)).map(|other| other.count_ones()).min();
        for &method in [Method::Auto].iter().chain(METHODS) {
            let outcome = run(&Search { method, timeout: Some(Duration::MAX), ..Search::stator(grid(given)) });
            let found = state(&outcome.cells.unwrap());
            assert_eq!((rotor(found), Some(found.count_ones()), outcome.complete), (rotor(given), least, true));
        }
        lighter += usize::from(least < Some(given.count_ones()));
        let at_once = run(&Search { timeout: Some(Duration::ZERO), ..Search::stator(grid(given)) });
        assert_eq!((at_once.cells.as_ref().map(state), at_once.complete), (Some(given), false));
    }
    assert!(lighter > 0);
}
