use std::collections::BTreeSet;

use super::progression::{sieve, simplest};
use super::*;
use crate::jobs::census::Census;
use crate::model::{Rule, Topology};
use crate::runtime::{ErrorKind, Progress};
use crate::testing::{Dice, reference};

fn options() -> Options {
    Options::new().with_threads(1)
}

fn by_graph(request: &Widths, period: u64) -> Vec<(Progression, Grid)> {
    let options = options();
    let limit = &Limit::new(&options);
    ColumnGraph::new(request, period, limit).unwrap().families(limit).unwrap()
}

fn progressions(families: &[(Progression, Grid)]) -> Vec<Progression> {
    families.iter().map(|(family, _)| *family).collect()
}

/// Rules of every sort, on both topologies.
fn requests(rows: usize, dice: &mut Dice) -> Vec<Widths> {
    let named = ["B3/S23", "B2/S", "B2-a/S12", "B2/S34H", "B013/S12", "B13/S012V"].map(|name| name.parse().unwrap());
    let chosen = [dice.totalistic_rule(8), dice.isotropic_rule(), dice.any_rule(), dice.any_rule()];
    let both = |rule: Rule| {
        [Topology::Torus, Topology::Box].map(|topology| Widths { rows, topology, rule: rule.clone(), timeout: None })
    };
    named.into_iter().chain(chosen).flat_map(both).collect()
}

fn period_by_reference(grid: &Grid, most: usize) -> Option<usize> {
    let run = std::iter::successors(Some(reference::step(grid)), |grid| Some(reference::step(grid)));
    run.take(most).position(|later| later == *grid).map(|steps| steps + 1)
}

/// The histories of one column, as `rows` bits for each generation, between which and two others the rule holds.
/// It shares nothing with the graph: every triple is tried, and every walk is followed from every pair.
struct BruteForce {
    histories: usize,
    /// For each pair, the columns that may come next.
    ahead: Vec<Vec<usize>>,
    /// For each history, the shifts in time that leave it as it is.
    repeats: Vec<u8>,
}

impl BruteForce {
    fn new(request: &Widths, period: usize) -> Self {
        let (rows, values, histories) = (request.rows, 1 << request.rows, 1 << (request.rows * period));
        let next_of = |triple: usize| -> usize {
            let grid = request.grid(3, |row, column| triple >> (column * rows + row) & 1 == 1).unwrap();
            let later = reference::step(&grid);
            (0..rows).map(|row| usize::from(later.get(&[row, 1]).unwrap()) << row).sum()
        };
        let next: Vec<usize> = (0..values * values * values).map(next_of).collect();
        let at = |history: usize, time: usize| (history >> (time % period * rows)) % values;
        let obeys =
            |a, b, c| (0..period).all(|t| next[at(a, t) | at(b, t) << rows | at(c, t) << (2 * rows)] == at(b, t + 1));
        let ahead_of = |pair| (0..histories).filter(|&c| obeys(pair / histories, pair % histories, c)).collect();
        let repeats_of = |history| {
            let keeps = |shift: &usize| (0..period).all(|time| at(history, time) == at(history, time + shift));
            (1..period).filter(keeps).map(|shift| 1 << shift).sum()
        };
        let (ahead, repeats) = ((0..histories * histories).map(ahead_of), (0..histories).map(repeats_of));
        Self { histories, ahead: ahead.collect(), repeats: repeats.collect() }
    }

    fn widths(&self, wraps: bool, most: usize) -> BTreeSet<usize> {
        let (count, mut widths) = (self.histories, BTreeSet::new());
        // The pairs whose left column is dead come first.
        for start in 0..if wraps { count * count } else { count } {
            let mut walks = vec![(start, self.repeats[start % count])];
            for width in 1..=most {
                let mut longer = Vec::new();
                for (pair, repeats) in walks {
                    for &column in &self.ahead[pair] {
                        let after = pair % count * count + column;
                        if repeats == 0 && if wraps { after == start } else { column == 0 } {
                            widths.insert(width);
                        }
                        longer.push((after, repeats & self.repeats[column]));
                    }
                }
                longer.sort_unstable();
                longer.dedup();
                walks = longer;
            }
        }
        widths
    }
}

#[test]
fn the_graph_agrees_with_a_brute_force_far_past_a_census() {
    const MOST: usize = 40;
    let (mut dice, mut found) = (Dice::new(1), 0);
    for (rows, period) in [(1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (2, 1), (2, 2), (3, 1)] {
        for request in requests(rows, &mut dice) {
            let expected = BruteForce::new(&request, period).widths(request.wraps(), MOST);
            let held = sieve(progressions(&by_graph(&request, period as u64)), MOST + 1);
            assert_eq!(
                (1..=MOST).filter(|&width| held[width]).collect::<BTreeSet<_>>(),
                expected,
                "{request:?} {period}"
            );
            found += usize::from(period > 1 && !expected.is_empty());
        }
    }
    assert!(found > 30, "{found}");
}

#[test]
fn the_graph_agrees_with_the_census_and_lists_the_same_cycles() {
    let (mut dice, options, mut found) = (Dice::new(2), options(), 0);
    let limit = &Limit::new(&options);
    for (rows, longest) in [(2, 6), (3, 3), (4, 2)] {
        for request in requests(rows, &mut dice) {
            let census =
                |columns| Census::new(&[rows, columns]).with_topology(request.topology).with_rule(request.rule.clone());
            let reports: Vec<_> = (1..=14 / rows).map(|columns| census(columns).run(&options).unwrap()).collect();
            for period in 2..=longest {
                let graph = ColumnGraph::new(&request, period, limit).unwrap();
                let families = graph.families(limit).unwrap();
                for (family, witness) in &families {
                    assert_eq!(witness.size(), [rows, family.first]);
                    assert_eq!(period_by_reference(witness, 6), Some(period as usize));
                }
                for (columns, report) in (1..).zip(&reports) {
                    let cycles =
                        report.periods.iter().find(|found| found.period == period).map_or(0, |found| found.cycles);
                    let holds = families.iter().any(|(family, _)| family.contains(columns));
                    assert_eq!(holds, cycles > 0, "{request:?}, period {period}, {columns} columns");
                    if families.first().is_some_and(|(family, _)| family.first == columns) {
                        let (listed, is_whole) = graph.cycles(columns, usize::MAX, limit).unwrap();
                        assert_eq!((listed.len() as u128, is_whole), (cycles, true), "{request:?}, period {period}");
                        found += 1;
                    }
                }
            }
        }
    }
    assert!(found > 60, "{found}");
}

#[test]
fn islands_give_the_families_that_the_graph_gives() {
    let options = options();
    for (rows, period, topology, rule) in [
        (5, 2, Topology::Torus, "B3/S23"),
        (4, 2, Topology::Torus, "B2/S"),
        (4, 3, Topology::Box, "B3/S23"),
        (4, 2, Topology::Box, "B2/S34H"),
        (3, 1, Topology::Torus, "B3/S23"),
    ] {
        let request = Widths { rows, topology, rule: rule.parse().unwrap(), timeout: None };
        let families = IslandSearch::new(&request, period).carry_on(&Limit::new(&options)).unwrap();
        assert_eq!(progressions(&families), progressions(&by_graph(&request, period)), "{request:?}");
        for (family, witness) in &families {
            assert_eq!((witness.size()[1], period_by_reference(witness, 4)), (family.first, Some(period as usize)));
        }
    }
}

#[test]
fn a_grid_too_tall_for_the_graph_is_decided_by_an_island() {
    let widths = Widths::new(8).with_topology(Topology::Box).of_period(2, &options()).unwrap();
    assert_eq!((widths.holds(1), widths.holds(3), widths.holds(1000)), (Some(false), Some(true), Some(true)));
}

#[test]
fn simplifying_keeps_every_width() {
    let mut dice = Dice::new(3);
    for _ in 0..300 {
        let tails: Vec<_> =
            (0..dice.below(4)).map(|_| Progression { first: 1 + dice.below(30), step: 1 + dice.below(6) }).collect();
        let mut expected = sieve(tails.iter().copied(), 200);
        for _ in 0..dice.below(20) {
            expected[1 + dice.below(29)] = true;
        }
        assert_eq!(sieve(simplest(&expected[..30], tails), 200), expected);
    }
}

#[test]
fn widths_are_called_sums_only_if_they_are_exactly_those() {
    const LIMIT: usize = 1000;
    let sums = |terms: &[usize]| {
        let mut is_sum = vec![false; LIMIT];
        for width in 1..LIMIT {
            is_sum[width] = terms.iter().any(|&term| term == width || (term < width && is_sum[width - term]));
        }
        is_sum
    };
    let (mut dice, mut recognised) = (Dice::new(4), 0);
    for _ in 0..200 {
        let (terms, lone) = ([2 + dice.below(14), 2 + dice.below(14)], 2 + dice.below(20));
        let step = num_integer::gcd(terms[0], terms[1]);
        let mut held: Vec<bool> = sums(&terms).into_iter().zip(sums(&[lone])).map(|(a, b)| a || b).collect();
        held[1 + dice.below(60)] ^= dice.below(2) == 0;
        let tails = [step, lone].map(|step| Progression { first: 300 / step * step, step });
        let families = simplest(&held[..300], tails.to_vec());
        let Some(groups) = sums::as_sums(&families, &words::tails_of(&families)) else { continue };
        let described: Vec<Vec<bool>> = groups.iter().map(|group| sums(group)).collect();
        assert!((1..LIMIT).all(|width| held[width] == described.iter().any(|sums| sums[width])), "{groups:?}");
        recognised += 1;
    }
    assert!((100..200).contains(&recognised), "{recognised}");
}

#[test]
fn widths_are_said_as_a_person_would() {
    let cases: [(&[(usize, usize)], &str); 9] = [
        (&[], "no width at all"),
        (&[(1, 1)], "every width"),
        (&[(8, 8), (10, 10)], "every multiple of 8 or 10"),
        (&[(4, 2), (6, 1)], "4, and 6 and up"),
        (&[(12, 4)], "every multiple of 4 from 12"),
        (&[(3, 2)], "every odd width from 3"),
        (&[(6, 0), (8, 0), (15, 4)], "6, 8, and 15 and up in steps of 4"),
        (&[(3, 0), (5, 0), (6, 0), (7, 0)], "only 3 and 5 to 7"),
        (&[(5, 5), (6, 5), (12, 5), (18, 1)], "5, 6, 10 to 12, and 15 and up"),
    ];
    for (families, expected) in cases {
        let families: Vec<_> = families.iter().map(|&(first, step)| Progression { first, step }).collect();
        let tails = families.iter().copied().filter(|family| family.step > 0).collect();
        assert_eq!(words::describe(&simplest(&sieve(families, 20), tails)), expected);
    }
    let ten = Widths::new(3).of_period(10, &options()).unwrap();
    assert_eq!(ten.summary, "every multiple of 23, and every sum of 34s and 58s");
    let is_sum = |width: usize| (0..=width).step_by(58).any(|part| (width - part).is_multiple_of(34));
    assert!((1..3000).all(|width| ten.holds(width) == Some(width.is_multiple_of(23) || is_sum(width))));
}

#[test]
fn smallest_lists_the_cycles_of_a_width_that_no_census_reaches() {
    let answer = Smallest { request: Widths::new(3), period: Some(10), max_columns: 30 }.run(&options()).unwrap();
    assert_eq!((answer.columns, answer.ruled_out, answer.complete), (Some(23), 22, true));
    // 23 is prime, so no cycle is a shifted copy of itself.
    assert!(answer.oscillators.len().is_multiple_of(23));
    assert!(answer.oscillators.iter().all(|found| period_by_reference(&found.grid, 10) == Some(10)));
}

#[test]
fn cancelling_is_an_error_and_not_an_answer() {
    let progress = Progress::new();
    progress.cancel();
    let stopped = Widths::new(3).of_period(12, &options().with_progress(progress));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn no_budget_or_number_of_threads_changes_the_widths_or_the_smallest() {
    let smallest = |options: &Options| {
        Smallest { request: Widths::new(3), period: Some(7), max_columns: 30 }.run(options).unwrap()
    };
    let widths = |options: &Options| {
        Widths { timeout: Some(Duration::from_secs(1)), ..Widths::new(3) }.of_period(6, options).unwrap()
    };
    let (least, all) = (smallest(&options()), widths(&options()));
    for (threads, bytes) in [(1, 1 << 10), (32, 1 << 10), (3, 1 << 16), (32, 1 << 20), (32, 1 << 30)] {
        let options = Options::new().with_threads(threads).with_memory(bytes);
        assert_eq!(smallest(&options), least, "{threads} threads in {bytes} bytes");
        let found = widths(&options);
        assert!(found.summary == all.summary || (bytes < 1 << 20 && found.stopped.unwrap().contains("memory")));
    }
}
