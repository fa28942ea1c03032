use std::collections::BTreeSet;
use std::time::Duration;

use super::problem::Problem;
use super::*;
use crate::api::patterns;
use crate::jobs::census::Census;
use crate::model::grid::Grid;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::error::ErrorKind;
use crate::runtime::options::Options;
use crate::testing::{Dice, reference};

pub(super) const METHODS: &[Method] =
    if cfg!(feature = "sat") { &[Method::Backtrack, Method::Sat] } else { &[Method::Backtrack] };

pub(super) fn run(search: &Search) -> Outcome {
    search.run(&Options::new().with_threads(2)).unwrap_or_else(|error| panic!("{error}: {search:?}"))
}

pub(super) fn any_rule(dice: &mut Dice) -> Rule {
    let rules = [Rule::life(), dice.totalistic_rule(8), dice.isotropic_rule(), dice.any_rule()];
    dice.pick(&rules)
}

fn check_against_census(size: [usize; 2], topology: Topology, rule: &Rule, periods: u64) {
    let census = Census::new(&size).with_topology(topology).with_rule(rule.clone()).run(&Options::new()).unwrap();
    for period in 1..=periods {
        let classes = census.periods.iter().find(|found| found.period == period).map_or(0, |found| found.classes);
        // The census counts the empty grid as a still life.
        let classes = classes as usize - usize::from(period == 1 && !rule.has_b0());
        for &method in METHODS {
            let search =
                Search { method, ..Search::oscillator(&size, period).with_topology(topology).with_rule(rule.clone()) };
            assert_eq!(run(&search).result, if classes > 0 { Verdict::Found } else { Verdict::None }, "{search:?}");
            let all = run(&Search { goal: Goal::All, ..search.clone() });
            assert_eq!((all.solutions.len(), all.complete), (classes, true), "{search:?}");
        }
    }
}

#[test]
fn each_method_finds_exactly_the_census_s_classes() {
    let most_cells = std::env::var("CONWAYKIT_TEST_CELLS").map_or(16, |cells| cells.parse().unwrap());
    let rows = include_str!("../../tests/data/census.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    for row in rows {
        let text = |key: &str| row[key].as_str().unwrap().to_owned();
        let size: Vec<usize> = text("size").split('x').map(|extent| extent.parse().unwrap()).collect();
        if size[0] * size[1] <= most_cells {
            check_against_census(
                [size[0], size[1]],
                text("topology").parse().unwrap(),
                &text("rule").parse().unwrap(),
                8,
            );
        }
    }
}

#[test]
fn other_rules_and_shapes_match_the_census() {
    let mut dice = Dice::new(1);
    for _ in 0..30 {
        let size = dice.pick(&[[1, 7], [2, 5], [3, 3], [4, 3], [6, 2]]);
        check_against_census(size, dice.pick(&[Topology::Torus, Topology::Box]), &any_rule(&mut dice), 4);
    }
}

/// The populations of all the solutions in a small box on the plane, by trying every state.
fn populations_by_trial(size: [usize; 2], period: u64, (dx, dy): (i64, i64), rule: &Rule) -> BTreeSet<u64> {
    let (rows, columns) = (size[0] as i64, size[1] as i64);
    let is_inside = |&(x, y): &(i64, i64)| (0..columns).contains(&x) && (0..rows).contains(&y);
    let solves = |state: &u64| {
        let first: BTreeSet<_> =
            (0..rows * columns).filter(|bit| state >> bit & 1 == 1).map(|bit| (bit % columns, bit / columns)).collect();
        let mut cells = first.clone();
        for generation in 1..=period as i64 {
            cells = reference::step_plane(&cells, false, rule).0;
            let scaled = |at: i64, by: i64| at * period as i64 - by * generation;
            let is_back = cells
                .iter()
                .map(|&(x, y)| (scaled(x, dx), scaled(y, dy)))
                .eq(first.iter().map(|&(x, y)| (scaled(x, 0), scaled(y, 0))));
            if is_back || !cells.iter().all(is_inside) {
                return is_back && generation == period as i64;
            }
        }
        false
    };
    (1..1u64 << (rows * columns)).filter(solves).map(|state| state.count_ones().into()).collect()
}

#[test]
fn on_the_plane_each_method_agrees_with_trying_every_state() {
    let (mut dice, mut found) = (Dice::new(2), 0);
    for _ in 0..60 {
        let rule: Rule =
            dice.pick(&["B2/S", "B2/S0", "B2-a/S12", "B3/S23", "B24/S013", "B34/S0124", "B2/S1H"]).parse().unwrap();
        let (size, period) = (dice.pick(&[[3, 3], [2, 4], [5, 2]]), 1 + dice.below(3) as u64);
        let shift = dice.pick(&[(0, 0), (0, 0), (period as i64, 0), (0, -(period as i64)), (1, 1)]);
        let populations = populations_by_trial(size, period, shift, &rule);
        let search =
            if shift == (0, 0) { Search::oscillator(&size, period) } else { Search::spaceship(&size, period, shift) };
        let (fewest, most) = (dice.below(5) as u64, 4 + dice.below(4) as u64);
        for &method in METHODS {
            let search = Search { method, population: fewest..=most, ..search.clone().with_rule(rule.clone()) };
            let least = run(&Search { goal: Goal::Minimal, ..search.clone() });
            let expected = populations.range(fewest..=most).next().copied();
            assert_eq!(
                (least.solutions.first().map(|one| one.cells.population()), least.complete),
                (expected, true),
                "{search:?}"
            );
            found += usize::from(expected.is_some());
        }
    }
    assert!(found > 10);
}

#[test]
fn the_methods_and_any_number_of_threads_list_the_same_classes() {
    let mut dice = Dice::new(3);
    for _ in 0..25 {
        let (size, period) = (dice.pick(&[[4, 4], [5, 5], [3, 6]]), 1 + dice.below(2) as u64);
        let symmetry = dice.pick(if size[0] == size[1] {
            &["C1", "C4", "D2x", "D2+", "D8"][..]
        } else {
            &["C1", "C2", "D2+", "D4+"]
        });
        let rule: Rule = dice.pick(&["B3/S23", "B36/S125", "B3/S2-i34q"]).parse().unwrap();
        let search = Search {
            symmetry: symmetry.parse().unwrap(),
            goal: Goal::All,
            ..Search::oscillator(&size, period).with_rule(rule)
        };
        let search = search.with_topology(dice.pick(&[Topology::Plane, Topology::Box]));
        check_one_list(&search);
    }
    let still_lifes = Search { goal: Goal::All, method: Method::Backtrack, ..Search::still_life(&[6, 7]) };
    let list = |threads| still_lifes.run(&Options::new().with_threads(threads)).unwrap();
    assert!(list(1) == list(7));
    for search in [
        Search::spaceship(&[5, 8], 4, (2, 0)),
        Search::spaceship(&[5, 6], 4, (1, 1)),
        Search::oscillator(&[4, 4], 4).with_topology(Topology::Torus),
        Search { symmetry: "C2".parse().unwrap(), ..Search::oscillator(&[4, 6], 2).with_topology(Topology::Torus) },
        Search {
            template: Some("O?\n?.".parse().unwrap()),
            population: 4..=u64::MAX,
            ..Search::oscillator(&[5, 5], 2)
        },
        Search::parent(Pattern::from_cells([(0, 0)]).unwrap()),
    ] {
        assert!(check_one_list(&Search { goal: Goal::All, ..search }) > 0);
    }
}

/// Checks that every method lists the very same cells, and that they are solutions. Says how many there are.
fn check_one_list(search: &Search) -> usize {
    let (all, problem) = (run(search), Problem::new(search, &Options::new()).unwrap());
    assert!(METHODS.iter().all(|&method| run(&Search { method, ..search.clone() }) == all), "{search:?}");
    for solution in &all.solutions {
        let is_alive = |&(x, y): &(i64, i64)| solution.cells.get(&[y as usize, x as usize]) == Some(true);
        let cells: Vec<_> = problem.area.points().filter(is_alive).collect();
        assert!(problem.phases_if_solution(&cells).unwrap().is_some(), "{search:?}");
    }
    all.solutions.len()
}

#[test]
fn a_budget_gives_the_same_answer_or_the_same_refusal_on_any_number_of_threads() {
    let many = Search { goal: Goal::All, ..Search::still_life(&[6, 6]) };
    let none = Search { symmetry: "D2+".parse().unwrap(), ..Search::oscillator(&[6, 6], 3) };
    for search in [many, none] {
        let (whole, mut fits) = (run(&search), BTreeSet::new());
        for bytes in [1 << 10, 1 << 19, 3 << 18, 1 << 20, 1 << 24] {
            let run = |threads| search.run(&Options::new().with_threads(threads).with_memory(bytes));
            let [one, several, many] = [1, 3, 32].map(|threads| run(threads).map_err(|error| error.kind()));
            assert!(one == several && one == many, "{bytes} bytes for {search:?}");
            assert!(one == Err(ErrorKind::TooLarge) || one.as_ref() == Ok(&whole), "{bytes} bytes for {search:?}");
            fits.insert(one.is_ok());
        }
        assert_eq!(fits.len(), 2);
    }
}

#[test]
fn the_glider_and_the_lightweight_spaceship_are_found() {
    for (size, shift, code) in [([4, 4], (1, 1), "xq4_153"), ([5, 7], (2, 0), "xq4_6frc")] {
        for &method in METHODS {
            let outcome = run(&Search { method, goal: Goal::Minimal, ..Search::spaceship(&size, 4, shift) });
            let fate = outcome.solutions[0].universe.fate(None, &Options::new()).unwrap().unwrap();
            assert_eq!((fate.displacement, fate.apgcode.unwrap().as_str(), outcome.complete), (shift, code, true));
        }
    }
}

#[test]
fn states_of_the_4x4_torus_have_parents_exactly_if_some_state_leads_to_them() {
    let grid = |state: usize| {
        Grid::from_cells(&[4, 4], &(0..16).map(|bit| (state >> bit & 1) as u8).collect::<Vec<_>>()).unwrap()
    };
    let children: std::collections::HashSet<_> = (0..1 << 16).map(|state| grid(state).evolve(1).cells()).collect();
    let mut dice = Dice::new(4);
    for child in (0..150).map(|_| grid(dice.below(1 << 16))) {
        for &method in METHODS {
            assert_eq!(
                run(&Search { method, ..Search::parent(child.clone()) }).result == Verdict::Found,
                children.contains(&child.cells())
            );
        }
    }
}

#[test]
fn a_parent_on_the_plane_gives_exactly_its_child() {
    let Universe::Pattern(glider) = patterns::get("glider").unwrap().universe else { unreachable!() };
    let child = glider.shift(-1i64 << 40, 7);
    let Universe::Pattern(parent) = run(&Search::parent(child.clone())).solutions.remove(0).universe else {
        unreachable!()
    };
    assert_eq!(parent.evolve(1u8).unwrap(), child);
    let dot = Search::parent(Pattern::from_cells([(0, 0)]).unwrap());
    assert_eq!([0, 1].map(|margin| run(&Search { margin, ..dot.clone() }).result), [Verdict::None, Verdict::Found]);
}

#[test]
fn a_template_fixes_cells_in_the_middle_of_the_box() {
    let search =
        Search { template: Some("!A comment\r\nOO?\r\n.O\r\n".parse().unwrap()), ..Search::still_life(&[5, 6]) };
    for solution in run(&Search { goal: Goal::All, ..search }).solutions {
        let rows = solution.cells.rows();
        assert_eq!((&rows[1][2..4], &rows[2][2..5]), ("OO", ".O."));
    }
    let only = Search { template: Some("?.?\n???\n???".parse().unwrap()), ..Search::oscillator(&[3, 3], 2) };
    assert_eq!(run(&only).solutions[0].cells.rows(), ["...", "OOO", "..."]);
}

#[test]
fn time_runs_out_honestly_and_light_is_the_limit() {
    let hard = Search { timeout: Some(Duration::from_millis(50)), ..Search::oscillator(&[20, 20], 19) };
    assert_eq!((run(&hard).result, run(&hard).complete), (Verdict::Unknown, false));
    assert_eq!(run(&Search::spaceship(&[900, 900], 2, (i64::MIN, 0))).result, Verdict::None);
    let too_large = Search::oscillator(&[300, 300], 9).run(&Options::new().with_memory(1 << 20));
    assert_eq!(too_large.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn templates_of_several_generations_and_with_variables_agree_with_trying_every_state() {
    let (mut dice, mut verdicts) = (Dice::new(5), BTreeSet::new());
    let rule: Rule = "B35/S0236".parse().unwrap();
    let grid =
        |state: usize| Grid::from_cells(&[3, 4], &(0..12).map(|bit| (state >> bit & 1) as u8).collect::<Vec<_>>());
    let runs = (0..1 << 12).map(|state| {
        let start = grid(state).unwrap().with_rule(rule.clone()).unwrap();
        std::iter::successors(Some(start), |grid| Some(reference::step(grid)))
            .take(3)
            .map(|grid| grid.cells())
            .collect()
    });
    let cycles: Vec<Vec<_>> = runs.filter(|run: &Vec<_>| run[0] == run[2] && run[0] != run[1]).collect();
    for _ in 0..40 {
        let word = |_| if dice.below(5) == 0 { dice.pick(&["0", "0", "1", "a", "-a", "b", "b"]) } else { "*" };
        let words: Vec<_> = (0..36).map(word).collect();
        let fits = |run: &&Vec<Vec<u8>>| {
            let states = |a, b| ["0", "1", "a", "-a", "b"].into_iter().zip([0, 1, a, 1 - a, b]);
            let holds = |(a, b)| {
                words.iter().zip(run.concat()).all(|(&word, cell)| states(a, b).all(|given| given != (word, 1 - cell)))
            };
            [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().any(holds)
        };
        let least = cycles.iter().filter(fits).map(|run| run[0].iter().map(|&cell| u64::from(cell)).sum()).min();
        let blocks = words.chunks(12).map(|block| block.chunks(4).map(|row| row.join(" ") + "\n").collect::<String>());
        let template = Some(blocks.collect::<Vec<_>>().join("\n").parse().unwrap());
        let search = Search::oscillator(&[3, 4], 2).with_topology(Topology::Torus).with_rule(rule.clone());
        for &method in [Method::Auto].iter().chain(METHODS) {
            let search = Search { method, template: template.clone(), goal: Goal::Minimal, ..search.clone() };
            assert_eq!(run(&search).population, least, "{search:?}");
        }
        verdicts.insert(least.is_some());
    }
    assert_eq!(verdicts.len(), 2);
}

#[test]
fn a_spaceship_s_last_block_is_its_first_moved() {
    let template = |last: &str| Some(format!("{}{last}", "????\n????\n????\n????\n\n".repeat(4)).parse().unwrap());
    let glider = |last| run(&Search { template: template(last), ..Search::spaceship(&[4, 4], 4, (1, 1)) });
    assert_eq!(glider("....\n..O.\n...O\n.OOO").solutions[0].cells.rows(), [".O..", "..O.", "OOO.", "...."]);
    assert_eq!(glider(".O..\n..O.\nOOO.\n....").result, Verdict::None);
}

#[test]
fn a_star_is_alive_in_a_drawing_and_free_among_numbers() {
    let read = |text: &str| text.parse::<Template>().map_err(|error| error.to_string());
    assert_eq!(read("*.\n**"), read("O\nOO"));
    assert_eq!(read("1,*\n0 1\n\n\n# next\n* *\n1 0\n"), read("O?\n.O\n\n??\nO"));
    assert_eq!(read("1*\n01"), read("O?\n.O"));
    for (text, cause) in
        [("OO\nOO\n\nOO", "generation 1 has 1 rows"), ("0 1\n0 1 1", "has 3 cells"), ("0 1'", "remove the '")]
    {
        assert!(read(text).unwrap_err().contains(cause), "{text}");
    }
}
