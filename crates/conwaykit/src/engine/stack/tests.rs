//! Histories are compared with the reference stepper, and fates with those of grids alone.

use std::ops::ControlFlow;

use super::*;
use crate::Ending;
use crate::runtime::simd::Level;
use crate::runtime::{ErrorKind, Progress};
use crate::testing::Dice;
use crate::testing::states::step;

const CASES: [(&[usize], &str, Topology); 11] = [
    (&[1, 1, 1], "B0/S", Topology::Torus),
    (&[513, 8, 8], "B3/S23", Topology::Torus),
    (&[300, 3, 5], "B2-a/S12", Topology::Box),
    (&[70, 5, 3], "W30", Topology::Torus),
    (&[200, 7], "B1/S0", Topology::Box),
    (&[65, 3, 4, 2], "B5/S4,5", Topology::Torus),
    (&[40, 5, 4], "B01/S2", Topology::Box),
    (&[2, 20, 13], "B36/S23", Topology::Box),
    (&[30, 4, 6], "B3/S23", Topology::Cross),
    (&[140, 6, 5], "B2/S/3", Topology::Torus),
    (&[70, 3, 7], "345/2/6", Topology::Box),
];

/// Cases for a few generations, most of which would take long to settle.
const BRIEF_CASES: [(&[usize], &str, Topology); 5] = [
    (&[9, 30, 41], "345/2/6", Topology::Torus),
    (&[260, 2, 7], "WireWorld", Topology::Torus),
    (&[20, 9, 7], "LifeHistory", Topology::Cross),
    (&[20, 1, 2], "R2,C3,S2-9,B4-7", Topology::Torus),
    (&[30, 8, 9], "R3,C2,S9-20,B10-16", Topology::Box),
];

fn soups(dice: &mut Dice, (size, rule, topology): (&[usize], &str, Topology)) -> (Stack, Vec<Grid>) {
    let (cells, rule): (_, Rule) = (dice.soup(size).cells(), rule.parse().unwrap());
    let stack = Stack::from_cells(size, &cells).unwrap().with_rule(rule.clone()).unwrap();
    let grid = |cells| Grid::from_cells(&size[1..], cells)?.with_rule(rule.clone())?.with_topology(topology);
    let grids = cells.chunks(cells.len() / size[0]).map(grid).collect::<Result<_>>();
    (stack.with_topology(topology).unwrap(), grids.unwrap())
}

#[test]
fn each_evolved_grid_matches_the_reference() {
    let mut dice = Dice::new(5);
    for case in CASES.into_iter().chain(BRIEF_CASES) {
        let (stack, grids) = soups(&mut dice, case);
        let thrice = |grid| (0..3).fold(grid, |grid, _| step(&grid)).states();
        let expected: Vec<_> = grids.into_iter().flat_map(thrice).collect();
        for level in Level::supported() {
            assert!(stack.evolve(3u8, &Options::new().with_level(level)).unwrap() == expected, "{case:?}, {level:?}");
        }
    }
}

#[test]
fn threads_and_jumps_change_no_evolved_grid() {
    let (stack, grids) = soups(&mut Dice::new(6), (&[1100, 5, 6], "B3/S23", Topology::Torus));
    for generations in [9000, 10u64.pow(18)] {
        let expected: Vec<_> = grids.iter().flat_map(|grid| grid.evolve(generations).cells()).collect();
        assert!(stack.evolve(generations, &Options::new().with_threads(3)).unwrap() == expected);
    }
}

#[test]
fn the_chunks_of_a_history_come_in_order_and_fit_the_budget() {
    let mut dice = Dice::new(7);
    for (size, rule, frames) in [([700, 9, 11], "B3/S23", 20), ([2, 9, 11], "B2/S", 3000), ([2, 9, 11], "/2/3", 3000)] {
        let (stack, _) = soups(&mut dice, (&size, rule, Topology::Torus));
        let (generations, mut joined) = (2 * (frames as u64 - 1), Vec::new());
        let flow = stack.history_in_chunks(generations, 2, &Options::new().with_memory(1 << 19), |chunk| {
            assert_eq!(joined.len(), (chunk.grids.start * frames + chunk.frames.start) * 99);
            assert_eq!(chunk.states.len(), chunk.grids.len() * chunk.frames.len() * 99);
            assert!(chunk.states.len() <= 1 << 17);
            joined.extend(chunk.states);
            ControlFlow::<()>::Continue(())
        });
        assert!(flow.unwrap().is_continue() && joined == stack.history(generations, 2, &Options::new()).unwrap());
    }
}

#[test]
fn each_history_matches_the_reference() {
    let mut dice = Dice::new(1);
    for case in CASES.into_iter().chain(BRIEF_CASES) {
        let (stack, grids) = soups(&mut dice, case);
        let mut expected = Vec::new();
        for mut grid in grids {
            expected.extend(grid.states());
            for _ in 0..2 {
                grid = step(&step(&grid));
                expected.extend(grid.states());
            }
        }
        for level in Level::supported() {
            assert!(stack.history(5, 2, &Options::new().with_level(level)).unwrap() == expected, "{case:?}, {level:?}");
            let frames = expected.chunks(stack.cells_each());
            let counts: Vec<_> =
                frames.map(|states| states.iter().map(|&state| u64::from(state != 0)).sum::<u64>()).collect();
            assert!(
                stack.populations(5, 2, &Options::new().with_level(level)).unwrap() == counts,
                "{case:?}, {level:?}"
            );
        }
    }
}

#[test]
fn each_grid_follows_a_rule_of_its_own() {
    let mut dice = Dice::new(8);
    for (topology, odd_one) in [(Topology::Torus, "B/S"), (Topology::Box, "B/S"), (Topology::Torus, "WireWorld")] {
        let (stack, grids) = soups(&mut dice, (&[150, 4, 5], "B3/S23", topology));
        let mut rules: Vec<_> = grids.iter().map(|_| dice.totalistic_rule(8)).collect();
        rules[7] = odd_one.parse().unwrap();
        assert!(stack.clone().with_rules(rules[1..].to_vec()).is_err());
        let grids = grids.into_iter().zip(&rules).map(|(grid, rule)| grid.with_rule(rule.clone()).unwrap());
        let (grids, stack): (Vec<_>, _) = (grids.collect(), stack.with_rules(rules).unwrap());
        let expected: Vec<_> = grids.iter().flat_map(|grid| step(&step(grid)).states()).collect();
        let fates: Vec<_> = grids.iter().map(|grid| grid.fate(90, &Options::new()).unwrap()).collect();
        for options in Level::supported().into_iter().map(|level| Options::new().with_level(level)) {
            assert!(stack.evolve(2u8, &options).unwrap() == expected, "{topology:?}, {options:?}");
            assert!(stack.fates(90, &options).unwrap().into_iter().map(|ending| ending.fate).eq(fates.clone()));
        }
    }
}

#[test]
fn threads_stretches_and_jumps_change_no_history() {
    let mut dice = Dice::new(2);
    for (size, frames, every) in [([600, 31, 33], 70, 1), ([30, 5, 6], 2, 10u64.pow(15))] {
        let (stack, grids) = soups(&mut dice, (&size, "B3/S23", Topology::Torus));
        let history = stack.history(frames * every, every, &Options::new().with_threads(3)).unwrap();
        let each = size[1] * size[2];
        for (grid, history) in grids.iter().zip(history.chunks(history.len() / size[0])) {
            for frame in [0, frames / 2, frames] {
                assert!(history[frame as usize * each..][..each] == grid.evolve(frame * every).cells());
            }
        }
    }
}

#[test]
fn each_fate_is_that_of_the_grid_alone() {
    let mut dice = Dice::new(3);
    for case in CASES.into_iter().chain([(&[300, 16, 17][..], "B3/S23", Topology::Torus)]) {
        let (stack, grids) = soups(&mut dice, case);
        for limit in [0, 1, 7, 64, 70, 300, u64::MAX] {
            let alone = |grid: &Grid| {
                let fate = grid.fate(limit, &Options::new()).unwrap();
                let transient = fate.as_ref().map_or(limit, |fate| fate.transient);
                Ending { fate, population: grid.evolve(transient).population() }
            };
            let expected: Vec<_> = grids.iter().map(alone).collect();
            for level in Level::supported() {
                let options = Options::new().with_level(level).with_threads(2);
                assert!(stack.fates(limit, &options).unwrap() == expected, "{case:?} to {limit}, {level:?}");
            }
        }
    }
}

#[test]
fn bad_work_is_refused_and_long_work_can_be_stopped() {
    let (stack, _) = soups(&mut Dice::new(4), CASES[1]);
    let kind = |result: Result<Vec<u8>>| result.unwrap_err().kind();
    assert_eq!(kind(stack.history(u64::MAX, 1, &Options::new())), ErrorKind::TooLarge);
    assert_eq!(kind(stack.history(1, 0, &Options::new())), ErrorKind::Invalid);
    assert!(stack.write_history(1, 1, &mut [0u8; 7], &Options::new()).is_err());
    let bad_cell = Stack::from_cells(&[2, 1, 2], &[0, 1, 7, 0]).unwrap_err();
    assert_eq!(bad_cell.to_string(), "the cell at [1, 0, 0] is 7, not 0 or 1");

    let progress = Progress::new();
    progress.cancel();
    let options = Options::new().with_progress(progress);
    assert_eq!(kind(stack.history(9, 1, &options)), ErrorKind::Interrupted);
    assert_eq!(stack.fates(99, &options).unwrap_err().kind(), ErrorKind::Interrupted);
}
