//! The figures of a census.

use std::collections::BTreeSet;

use serde_json::Value;

use super::forget_what_version_2_added;
use super::plain::{Table, state_of};
use crate::jobs::census::Census;
use crate::jobs::census::batch::Batch;
use crate::jobs::census::halves::Halves;
use crate::jobs::census::model::Model;
use crate::jobs::census::sieve::{Block, Sieve};
use crate::jobs::ledger::{Job, Ledger, Shard};
use crate::model::{Edges, Rule, Topology, rule};
use crate::runtime::simd::Level;
use crate::runtime::{ErrorKind, Options, Result};
use crate::testing::{Dice, reference};

const KLEIN: Topology = Topology::Klein { edges: Edges::LeftRight, shifted: false };
const TOPOLOGIES: [Topology; 9] = [
    Topology::Torus,
    Topology::Box,
    KLEIN,
    Topology::Klein { edges: Edges::TopBottom, shifted: false },
    Topology::Klein { edges: Edges::TopBottom, shifted: true },
    Topology::ShiftedTorus { edges: Edges::TopBottom, shift: 1 },
    Topology::ShiftedTorus { edges: Edges::LeftRight, shift: -2 },
    Topology::Cross,
    Topology::Sphere,
];

fn any_rule(dice: &mut Dice) -> Rule {
    let bits: [u64; 8] = std::array::from_fn(|_| dice.word());
    match dice.below(4) {
        0 => dice.pick(&["B3/S23", "B2/S34H", "B2-a/S12", "B13/S012V", "W110", "B1357/S1357"]).parse().unwrap(),
        1 => Rule::from_table(rule::Table::from_fn(|block| bits[block / 64] >> (block % 64) & 1 == 1)),
        _ => dice.totalistic_rule(8),
    }
}

fn checked(size: &[usize], topology: Topology, rule: Rule) -> Result<Census> {
    Census::new(size).with_topology(topology).with_rule(rule).checked()
}

fn model(size: [usize; 2], topology: Topology, rule: &str) -> Model {
    Model::new(&checked(&size, topology, rule.parse().unwrap()).unwrap()).unwrap()
}

fn check_against_a_table(census: Census, options: impl IntoIterator<Item = Options>) {
    let reports: Vec<_> =
        options.into_iter().map(|options| census.clone().with_cycles().run(&options).unwrap()).collect();
    assert!(reports.iter().all(|report| *report == reports[0]), "{census}");
    let mut unlisted = reports[0].clone();
    unlisted.cycles = None;
    assert_eq!(census.run(&Options::new()).unwrap(), unlisted, "{census}");
    Table::new(&census).check(&reports[0], &Model::new(&census).unwrap().symmetries.members);
}

#[test]
fn the_recorded_tables_are_reproduced() {
    let tables =
        [include_str!("../../../../tests/data/census.jsonl"), include_str!("../../../../tests/data/basins.jsonl")];
    for line in tables.into_iter().flat_map(str::lines) {
        let expected: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| expected[key].as_str().unwrap();
        let size: Vec<usize> = text("size").split('x').map(|extent| extent.parse().unwrap()).collect();
        let census = Census::new(&size).with_topology(text("topology").parse().unwrap());
        let report = census.with_rule(text("rule").parse().unwrap()).run(&Options::new()).unwrap();
        let mut found = serde_json::to_value(report).unwrap();
        if expected.get("transients").is_none() {
            forget_what_version_2_added(&mut found);
        }
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&found[key], value, "{key} of {line}");
        }
    }
}

#[test]
fn any_rule_on_any_topology_agrees_with_a_table_at_every_level() {
    let mut dice = Dice::new(3);
    for topology in TOPOLOGIES {
        for size in [[1, 1], [2, 2], [3, 3], [1, 7], [2, 3], [4, 2], [2, 5], [10, 1], dice.pick(&[[3, 4], [4, 3]])] {
            if let Ok(census) = checked(&size, topology, any_rule(&mut dice)) {
                let levels = Level::supported().into_iter().map(|level| Options::new().with_level(level));
                check_against_a_table(census, levels);
            }
        }
    }
}

#[test]
fn life_on_a_torus_of_each_height_agrees_with_a_table_at_every_level() {
    for size in [[1, 9], [2, 5], [3, 4], [4, 3], [5, 2], [6, 2], [7, 1], [8, 1], [9, 1]] {
        let levels = Level::supported().into_iter().map(|level| Options::new().with_level(level));
        check_against_a_table(checked(&size, Topology::Torus, Rule::life()).unwrap(), levels);
    }
}

#[test]
fn the_sieve_finds_the_least_states_of_any_task_with_the_sizes_of_their_classes() {
    let mut dice = Dice::new(11);
    for (size, topology) in
        [([5, 5], Topology::Torus), ([4, 7], KLEIN), ([6, 5], Topology::Box), ([1, 27], Topology::Torus)]
    {
        let Model { symmetries, space, .. } = model(size, topology, "B3/S23");
        for (round, level) in Level::supported().into_iter().cycle().take(8).enumerate() {
            let open = 9 + round % 5;
            let first = if round < 2 { 0 } else { symmetries.least(dice.word() >> (64 - space.cells)) >> open << open };
            let mut found = Vec::new();
            let mut take = |block: &Block| {
                let mut states = Vec::new();
                block.append_to(&mut states);
                found.extend(states.into_iter().map(|state| (state, block.weight as usize)));
                Ok(())
            };
            Sieve::new(level, &symmetries, open).sift(first, &mut take).unwrap();
            found.sort_unstable();
            let least =
                (first..first + (1 << open)).filter(|&state| symmetries.images(state).all(|image| image >= state));
            let weighed = least.map(|state| (state, symmetries.images(state).collect::<BTreeSet<_>>().len()));
            assert!(weighed.eq(found), "{size:?} from {first}");
        }
    }
}

#[test]
fn too_many_classes_to_list_are_refused() {
    let census = Census::new(&[3, 7]).with_topology(Topology::Box).with_rule("B/S012345678".parse().unwrap());
    assert_eq!(census.with_cycles().run(&Options::new()).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn long_runs_agree_with_a_table_whatever_the_memo_can_hold() {
    let mut dice = Dice::new(5);
    let mut outlasting = 0;
    while outlasting < 3 {
        let bits: [u64; 8] = std::array::from_fn(|_| dice.word());
        // Passing one neighbour straight through loses little information, which makes runs long.
        let table = rule::Table::from_fn(|block| (bits[block / 128] >> (block / 2 % 64) ^ block as u64) & 1 == 1);
        let census = checked(&[2, 5], KLEIN, Rule::from_table(table)).unwrap();
        if census.run(&Options::new()).unwrap().longest_run > crate::jobs::census::follow::batched_generations() {
            outlasting += 1;
            check_against_a_table(census, [100, 5_000, 30_000, 1 << 30].map(|bytes| Options::new().with_memory(bytes)));
        }
    }
}

#[test]
fn rules_in_which_every_state_ties_agree_with_a_table() {
    for rule in ["B/S", "B/S012345678", "B012345678/S", "B012345678/S012345678", "B1357/S02468"] {
        check_against_a_table(checked(&[3, 4], Topology::Box, rule.parse().unwrap()).unwrap(), [Options::new()]);
    }
}

#[test]
fn each_grid_and_rule_has_the_symmetries_that_geometry_gives_it() {
    for (size, topology, rule, order) in [
        ([6, 6], Topology::Torus, "B3/S23", 288),
        ([8, 8], Topology::Torus, "B2-a/S12", 512),
        ([3, 3], Topology::Torus, "B/S", 72),
        ([4, 5], Topology::Torus, "B3/S23", 80),
        ([2, 5], Topology::Torus, "B3/S23", 20),
        ([5, 5], Topology::Torus, "B2/S34H", 100),
        ([4, 5], Topology::Torus, "B2/S34H", 40),
        ([4, 5], Topology::Torus, "W30", 20),
        ([4, 5], Topology::Torus, "W90", 40),
        ([5, 5], Topology::Box, "B3/S23", 8),
        ([4, 5], Topology::Box, "B/S", 4),
        ([3, 5], KLEIN, "B3/S23", 20),
        ([4, 5], KLEIN, "B3/S23", 40),
        ([4, 5], Topology::Cross, "B3/S23", 4),
        ([5, 5], Topology::Cross, "B3/S23", 8),
        ([5, 5], Topology::Sphere, "B3/S23", 4),
        ([4, 5], Topology::ShiftedTorus { edges: Edges::TopBottom, shift: 1 }, "B3/S23", 40),
    ] {
        assert_eq!(model(size, topology, rule).symmetries.len(), order, "{size:?} {topology:?} {rule}");
    }
}

#[test]
fn every_symmetry_commutes_with_the_reference() {
    let mut dice = Dice::new(7);
    for topology in TOPOLOGIES {
        for _ in 0..4 {
            let census = checked(&[3, 3], topology, any_rule(&mut dice)).unwrap();
            let table = Table::new(&census);
            assert!(Model::new(&census).unwrap().symmetries.members.iter().all(|moved| table.commutes_with(moved)));
        }
    }
}

#[test]
fn batches_and_single_states_step_as_the_reference_does_up_to_64_cells() {
    let mut dice = Dice::new(9);
    for topology in TOPOLOGIES {
        for size in [[8, 8], [7, 7], [1, 64], [64, 1], [21, 3], [6, 9]] {
            let rule = if topology == Topology::Torus { Rule::life() } else { any_rule(&mut dice) };
            let Ok(census) = checked(&size, topology, rule) else { continue };
            let (cells, model) = (census.cells(), Model::new(&census).unwrap());
            let states: Vec<u64> = (0..37).map(|_| dice.word() >> (64 - cells)).collect();
            let step = |&state: &u64| state_of(&reference::step(&model.census.grid(state).unwrap())) as u64;
            let children: Vec<u64> = states.iter().map(step).collect();
            assert!(states.iter().map(|&state| model.space.step(state)).eq(children.iter().copied()));
            for level in Level::supported() {
                let mut batch = Batch::new(level, &model.space);
                batch.load(&states);
                batch.step();
                batch.unload();
                assert_eq!(batch.states[..37], children, "{} {level:?}", model.census);
                batch.make_least(&model.symmetries);
                batch.unload();
                assert!(
                    children.iter().zip(batch.states).all(|(&child, least)| model.symmetries.least(child) == least)
                );
            }
        }
    }
}

#[test]
fn a_shard_of_64_cells_has_true_records() {
    let mut ledger = Ledger::open(Census::new(&[8, 8]), Shard::new(1 << 32, 1 << 32).unwrap(), None).unwrap();
    let report = ledger.run(&Options::new()).unwrap();
    let run = std::iter::successors(report.record_starts.longest_run, |grid| Some(reference::step(grid)));
    let mut seen = BTreeSet::new();
    assert_eq!(run.take_while(|grid| seen.insert(grid.rows())).count() as u64, report.longest_run);
    assert!(report.longest_run > 100);
}

#[test]
fn no_budget_or_number_of_threads_changes_a_census() {
    let census =
        Census::new(&[3, 6]).with_topology(Topology::Box).with_rule("B3/S0123456".parse().unwrap()).with_cycles();
    let whole = census.run(&Options::new()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (threads, bytes, fits) in [(1, 1 << 12, false), (32, 1 << 21, false), (1, 1 << 25, true), (32, 1 << 25, true)] {
        let path = folder.path().join(format!("{threads}-{bytes}"));
        let run = |options| Ledger::open(census.clone(), Shard::WHOLE, Some(&path)).unwrap().run(&options);
        let outcome = run(Options::new().with_threads(threads).with_memory(bytes)).map_err(|error| error.kind());
        assert_eq!(outcome.as_ref(), if fits { Ok(&whole) } else { Err(&ErrorKind::TooLarge) }, "{threads} {bytes}");
        assert_eq!(run(Options::new()).unwrap(), whole);
    }
}

#[test]
fn many_cycles_of_one_period_agree_with_a_table_at_every_level() {
    for (size, topology) in [([2, 6], Topology::Box), ([2, 7], Topology::Torus), ([1, 13], Topology::Torus)] {
        let census = checked(&size, topology, "B1357/S1357".parse().unwrap()).unwrap();
        check_against_a_table(census, Level::supported().into_iter().map(|level| Options::new().with_level(level)));
    }
}

#[test]
fn either_cut_in_halves_counts_the_children_that_there_are() {
    let mut dice = Dice::new(9);
    for topology in TOPOLOGIES {
        for size in [[1, 1], [1, 9], [5, 2], [3, 3], [2, 7]] {
            let Ok(census) = checked(&size, topology, any_rule(&mut dice)) else { continue };
            let space = Model::new(&census).unwrap().space;
            let children = (0..1 << space.cells).map(|state| space.step(state)).collect::<BTreeSet<_>>().len() as u64;
            for axis in [0, 1] {
                assert_eq!(Halves::new(&space, axis).count_children(&space, &Options::new()).unwrap(), children);
            }
        }
    }
}

#[test]
fn gardens_of_eden_are_counted_in_windows_when_memory_is_short() {
    let report = Census::new(&[4, 5]).run(&Options::new().with_memory(20_000)).unwrap();
    assert_eq!(report.gardens_of_eden, Some(769_411));
    assert_eq!(Census::new(&[4, 8]).run(&Options::new().with_memory(20_000)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_grid_that_no_census_can_take_is_refused() {
    for size in [&[5, 13][..], &[usize::MAX, 2], &[0, 3], &[9], &[2, 2, 2], &[]] {
        assert!(Census::new(size).checked().is_err(), "{size:?}");
    }
    assert!(Census::new(&[3, 3]).with_topology(Topology::Plane).checked().is_err());
    assert!(["5/4", "0/4", "1/0", "4", "a/b", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
}
