use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::sliced::Plan;
use super::tuning::Tuning;
use super::*;
use crate::model::rule::Table;
use crate::model::{Edges, Rule, Topology};
use crate::runtime::Options;
use crate::runtime::simd::Level;
use crate::testing::{Dice, reference};

/// Threads and deep passes on the smallest grids.
const EAGER: Tuning = Tuning { cells_a_thread: 1, slabs_a_generation: 1, ..Tuning::MEASURED };
const THIN: Tuning = Tuning { thin_cells: 0, long_edge: 0, ..EAGER };

fn by_reference(grid: &Grid, generations: u64) -> Grid {
    (0..generations).fold(grid.clone(), |grid, _| reference::step(&grid))
}

fn sliced(grid: &Grid, generations: u64, tuning: Tuning, options: &Options) -> Dense {
    let plan = Plan::new(grid, grid.rule().two_state(), generations, 1, tuning, options).unwrap();
    Dense::new(Form::Sliced(Sliced::new(Arc::new(plan), grid.bits().words()).unwrap()))
}

fn exported(dense: &Dense, like: &Grid) -> Grid {
    let mut grid = like.clone();
    dense.export_to(&mut grid);
    grid
}

/// Checks every level, as users get it and with `threads` threads forced on it.
#[track_caller]
fn check(grid: &Grid, generations: u64, threads: usize) {
    let expected = by_reference(grid, generations);
    for level in Level::supported() {
        let options = Options::new().with_level(level).with_threads(threads);
        let mut usual = grid.clone();
        usual.advance(generations, &options).unwrap();
        assert_eq!(usual, expected, "{generations} generations, {level:?}");
        if let Some(rule) = grid.rule().two_state().totalistic()
            && matches!(grid.topology(), Topology::Torus | Topology::Box)
        {
            let mut dense = Dense::new(Form::Shifted(Shifted::new(grid, rule, grid, level).unwrap()));
            dense.advance(generations);
            assert_eq!(
                (exported(&dense, grid), dense.population()),
                (expected.clone(), expected.population()),
                "{level:?}"
            );
        }
        for tuning in [EAGER, THIN] {
            // Planning for many generations gives other layouts.
            let mut dense = sliced(grid, 1000, tuning, &options);
            dense.advance(generations);
            assert_eq!(exported(&dense, grid), expected, "{generations} generations, {level:?}, {threads}, {tuning:?}");
        }
    }
}

fn any_rule(dice: &mut Dice) -> Rule {
    let bits: [u64; 8] = std::array::from_fn(|_| dice.word());
    match dice.below(3) {
        0 => Rule::life(),
        1 => dice.totalistic_rule(8),
        _ => Rule::from_table(Table::from_fn(|block| bits[block / 64] >> (block % 64) & 1 == 1)),
    }
}

fn soup(dice: &mut Dice, size: &[usize], rule: Rule) -> Grid {
    dice.soup(size).with_rule(rule).unwrap().with_topology(dice.pick(&[Topology::Torus, Topology::Box])).unwrap()
}

#[test]
fn two_axes_match_the_reference_around_every_word_and_vector_edge() {
    let mut dice = Dice::new(1);
    for long in [1, 2, 3, 7, 8, 9, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1023, 1025] {
        for short in [1, 2, 3, 8, 17] {
            let (size, rule) = (dice.pick(&[[long, short], [short, long]]), any_rule(&mut dice));
            check(&soup(&mut dice, &size, rule), 1 + dice.below(5) as u64, 1 + dice.below(8));
        }
    }
}

#[test]
fn deep_passes_match_the_reference_on_every_number_of_threads() {
    let mut dice = Dice::new(2);
    for (threads, size) in (1..=8).zip([[128, 128], [131, 127], [40, 600], [601, 33]].iter().cycle()) {
        let rule = any_rule(&mut dice);
        let grid = soup(&mut dice, size, rule);
        check(&grid.with_topology([Topology::Torus, Topology::Box][threads / 3 % 2]).unwrap(), 13, threads);
    }
}

/// Too large for the reference to run for long, so it judges one generation and shallow passes judge the rest.
#[test]
fn large_grids_match_in_waves_and_across_conversion_pieces() {
    let mut dice = Dice::new(3);
    for (size, topology) in [([515, 1100], Topology::Box), ([3, 300_000], Topology::Torus)] {
        let grid = dice.soup(&size).with_topology(topology).unwrap();
        let once = reference::step(&grid);
        for level in Level::supported() {
            let options = Options::new().with_level(level).with_threads(2);
            let (mut shallow, mut deep) = (sliced(&grid, 1, EAGER, &options), sliced(&grid, 1000, EAGER, &options));
            shallow.advance(1);
            assert!(exported(&shallow, &grid) == once, "{size:?}, {level:?}");
            shallow.advance(69);
            deep.advance(70);
            assert!(exported(&deep, &grid) == exported(&shallow, &grid), "{size:?}, {level:?}");
        }
    }
}

#[test]
fn any_number_of_axes_matches_the_reference() {
    let mut dice = Dice::new(4);
    let sizes: [&[usize]; 16] = [
        &[1],
        &[2],
        &[513],
        &[5000],
        &[1, 1, 1],
        &[16, 16, 16],
        &[9, 17, 33],
        &[2, 130, 3],
        &[8, 8, 4, 8],
        &[3, 1, 11, 9],
        &[5, 2, 9, 3, 4],
        &[3, 2, 3, 8, 1, 3],
        &[2, 3, 2, 2, 3, 2, 2],
        &[2, 1, 2, 3, 1, 2, 1, 2],
        &[1, 2, 1, 1, 1, 2, 1, 1, 1, 2],
        &[1, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 1],
    ];
    for size in sizes {
        for topology in [Topology::Torus, Topology::Box] {
            let rule = dice.totalistic_rule(3usize.pow(size.len() as u32) - 1);
            let generations = if size.len() > 8 { 1 } else { 3 };
            check(&soup(&mut dice, size, rule).with_topology(topology).unwrap(), generations, 1 + dice.below(8));
        }
    }
}

#[test]
fn faces_edges_and_corners_match_the_reference() {
    let mut dice = Dice::new(5);
    for rule in ["3D0,2,3,6/1,3F", "3D2..5,12/3,4,9E", "3D1,3,8/2,5C"] {
        for size in [[1, 2, 3], [9, 10, 11], [16, 4, 16]] {
            check(&soup(&mut dice, &size, rule.parse().unwrap()), 3, 2);
        }
    }
    for size in [&[70][..], &[9, 30], &[5, 3, 9, 4]] {
        check(&soup(&mut dice, size, "B1/S02V".parse().unwrap()), 3, 2);
    }
}

#[test]
fn a_boundary_for_each_axis_matches_the_reference() {
    let mut dice = Dice::new(10);
    let sizes: [&[usize]; 12] = [
        &[1],
        &[130],
        &[1, 1],
        &[2, 3],
        &[3, 200],
        &[64, 64],
        &[67, 131],
        &[601, 9],
        &[1, 2, 3],
        &[9, 8, 17],
        &[5, 2, 9, 3],
        &[2, 3, 2, 2, 3, 1, 2],
    ];
    for case in 0..5 * sizes.len() {
        let size = sizes[case % sizes.len()];
        let rule = match (size.len(), dice.below(3)) {
            (2, _) => any_rule(&mut dice),
            (3, 0) => dice.pick(&["3D2..5,12/3,4,9E", "3D1,3,8/2,5C"]).parse().unwrap(),
            (_, 1) => "B1/S02V".parse().unwrap(),
            (axes, _) => dice.totalistic_rule(3usize.pow(axes as u32) - 1),
        };
        let grid = soup(&mut dice, size, rule).with_topology(dice.boundaries(size.len())).unwrap();
        check(&grid, if size.len() > 2 { 2 } else { 6 }, 1 + dice.below(3));
    }
}

#[test]
fn masks_and_noise_match_the_reference_in_deep_passes_and_on_threads() {
    let mut dice = Dice::new(11);
    for case in 0..16 {
        let size: &[usize] = [&[67, 91][..], &[601, 5], &[64, 64], &[7, 31, 9]][case % 4];
        let rule = if size.len() == 2 { any_rule(&mut dice) } else { dice.totalistic_rule(26) };
        let conditions = dice.conditions(size).with_noise(dice.pick(&[0.0, 0.0008, 0.0008, 0.002]));
        let grid = soup(&mut dice, size, rule).with_topology(dice.boundaries(size.len())).unwrap();
        let grid = grid.with_conditions(conditions).unwrap();
        let expected = (0..8).fold(grid.clone(), |grid, _| crate::testing::conditions::step(&grid, 0));
        for level in Level::supported() {
            let options = Options::new().with_level(level).with_threads(1 + dice.below(3));
            let mut dense = sliced(&grid, 1000, EAGER, &options).disturbed(&grid, &grid, 1, &options).unwrap();
            dense.advance(8);
            assert!(exported(&dense, &grid) == expected, "{level:?}, {grid:?}, {:?}", grid.conditions());
        }
    }
}

#[test]
fn twisted_edges_match_the_reference() {
    let mut dice = Dice::new(6);
    let mut topologies = vec![Topology::Cross, Topology::Sphere];
    for edges in [Edges::TopBottom, Edges::LeftRight] {
        topologies.extend([false, true].map(|shifted| Topology::Klein { edges, shifted }));
        topologies.extend([-5, 1].map(|shift| Topology::ShiftedTorus { edges, shift }));
    }
    for topology in topologies {
        for [rows, columns] in [[1, 1], [2, 2], [3, 70], [8, 6], [17, 1], [32, 64], [67, 50], [2, 1027]] {
            let (size, rule) = ([rows, if topology == Topology::Sphere { rows } else { columns }], any_rule(&mut dice));
            check(&soup(&mut dice, &size, rule).with_topology(topology).unwrap(), 4, 2);
        }
    }
}

#[test]
fn long_twisted_edges_match_the_reference() {
    let mut dice = Dice::new(9);
    for (size, edges) in [([1, 33_001], Edges::TopBottom), ([32_768, 2], Edges::LeftRight)] {
        let shift = 1 + dice.below(32_000) as i64;
        for topology in [Topology::Klein { edges, shifted: true }, Topology::ShiftedTorus { edges, shift }] {
            let rule = any_rule(&mut dice);
            check(&soup(&mut dice, &size, rule).with_topology(topology).unwrap(), 2, 1);
        }
    }
}

#[test]
fn comparing_sees_every_cell_and_nothing_else() {
    let mut dice = Dice::new(7);
    // Everything is born and nothing survives, so the bits outside the grid change too.
    for (size, rule) in [(&[9, 21][..], "B012345678/S"), (&[3, 5, 9], "B0-26/S"), (&[70], "B012/S")] {
        let grid = soup(&mut dice, size, rule.parse().unwrap());
        for level in Level::supported() {
            let options = Options::new().with_level(level).with_threads(2);
            let mut dense = sliced(&grid, 9, EAGER, &options);
            dense.advance(1);
            let mut later = exported(&dense, &grid);
            assert!(dense.has_cells_of(&sliced(&later, 9, EAGER, &options)), "{size:?}, {level:?}");
            for cell in 0..later.bits().len() {
                let alive = later.bits().get(cell);
                later.bits_mut().set(cell, !alive);
                assert!(!dense.has_cells_of(&sliced(&later, 9, EAGER, &options)), "{size:?}, {level:?}, {cell}");
                later.bits_mut().set(cell, alive);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_small_grid_matches_the_reference(
        size in prop_oneof![prop::collection::vec(1..60usize, 1..=2), prop::collection::vec(1..8usize, 3..=4)],
        seed: u64,
        generations in 0..6u64,
        threads in 1..=8usize,
    ) {
        let mut dice = Dice::new(seed);
        let rule = if size.len() == 2 { any_rule(&mut dice) } else { dice.totalistic_rule(3usize.pow(size.len() as u32) - 1) };
        check(&soup(&mut dice, &size, rule), generations, threads);
    }
}

#[test]
fn a_run_that_earns_machine_code_on_the_way_matches_the_portable_level() {
    let mut dice = Dice::new(14);
    let rules = [(dice.any_rule(), 200u32), (dice.isotropic_rule(), 200), ("B1357/S02468".parse().unwrap(), 900)];
    for (rule, generations) in rules {
        for (size, topology) in [([300, 611], Topology::Torus), ([643, 290], Topology::Box)] {
            let start = dice.soup(&size).with_rule(rule.clone()).unwrap().with_topology(topology).unwrap();
            let run = |level| {
                let mut grid = start.clone();
                grid.advance(generations, &Options::new().with_level(level)).unwrap();
                grid
            };
            let expected = run(Level::Portable);
            for level in Level::supported().into_iter().skip(1) {
                assert!(run(level) == expected, "{rule}, {size:?}, {level:?}");
            }
        }
    }
}

#[test]
fn cells_fade_on_any_number_of_threads() {
    let mut dice = Dice::new(21);
    for (threads, size) in [(2, &[131, 127][..]), (3, &[40, 600]), (4, &[70, 9, 11])] {
        let rule: Rule = "B2/S34/C5".parse().unwrap();
        let start = dice.state_soup(size, &rule).with_topology(dice.pick(&[Topology::Torus, Topology::Box])).unwrap();
        let expected = (0..4).fold(start.clone(), |grid, _| crate::testing::states::step(&grid));
        for level in Level::supported() {
            let options = Options::new().with_level(level).with_threads(threads);
            let tuning = Tuning { slabs_a_generation: usize::MAX, ..EAGER };
            let plan = Plan::new(&start, rule.base().unwrap(), 1000, 1, tuning, &options).unwrap();
            let mut dense = Dense::new(Form::Fading(Fading::with_plan(Arc::new(plan), &start).unwrap()));
            dense.advance(4);
            assert!(exported(&dense, &start) == expected, "{size:?}, {level:?}");
        }
    }
}
