use super::*;
use crate::model::{Edges, Grid, Topology};
use crate::runtime::simd::Level;
use crate::runtime::{ErrorKind, Progress};
use crate::testing::Dice;
use crate::testing::plane::{any_kind_of_rule, glider, reference_step, soup};

fn advanced(pattern: &Pattern, generations: u64, options: &Options) -> Tiles {
    let mut tiles = Tiles::new(pattern, options).unwrap();
    tiles.advance_to(&(pattern.generation() + generations), &Limit::new(options)).unwrap();
    tiles
}

/// Follows the reference in uneven strides at every level, and looks in every way at each stop.
fn check_against_reference(dice: &mut Dice, mut expected: Pattern, stops: usize) {
    let options = Options::new();
    let start = |level| Tiles::new(&expected, &options.clone().with_level(level)).unwrap();
    let mut engines: Vec<_> = Level::supported().into_iter().map(start).collect();
    for _ in 0..stops {
        expected = (0..dice.below(7)).fold(expected, |pattern, _| reference_step(&pattern));
        let [x, y] = expected.bounding_box().unwrap_or_default().start().map(|start| start + dice.below(40) - 20);
        let view = View { x, y, scale: dice.below(8) as u32, width: 1 + dice.below(70), height: 1 + dice.below(70) };
        for tiles in &mut engines {
            tiles.advance_to(expected.generation(), &Limit::new(&options)).unwrap();
            assert_eq!(tiles.pattern().unwrap(), expected, "{:?}", tiles.store.kernel.level);
            assert_eq!(tiles.population().unwrap(), expected.population());
            assert_eq!(tiles.bounding_box().unwrap(), expected.bounding_box());
            assert_eq!(tiles.shades(&view), (!tiles.flipped).then(|| expected.shades(&view)));
        }
    }
}

#[test]
fn random_soups_and_rules_match_the_reference_at_every_level() {
    let mut dice = Dice::new(1);
    for case in 0..30 {
        let size = [dice.pick(&[1, 9, 40, 62]), dice.pick(&[3, 20, 62])];
        // The lone cell pins the lattice, so that the soup meets the tiles' borders in a new way each time.
        let pattern = soup(&mut dice, size).shift(dice.below(112), dice.below(112));
        let pattern = pattern.union(&Pattern::from_cells([(-64, -64)]).unwrap()).unwrap();
        let pattern = pattern.with_rule(any_kind_of_rule(&mut dice, case)).unwrap().with_generation(dice.below(4));
        check_against_reference(&mut dice, pattern, 4);
    }
}

#[test]
fn tubes_and_strips_match_the_reference_around_every_tile_edge() {
    let mut dice = Dice::new(2);
    for across in [1, 2, 3, 4, 5, 52, 53, 55, 56, 57, 59, 60, 61, 112, 114] {
        for case in 0..4 {
            let (edges, size) = dice.pick(&[(Edges::TopBottom, [across, 6]), (Edges::LeftRight, [6, across])]);
            let topology = [Topology::Tube { edges, across }, Topology::Strip { edges, across }][case % 2];
            let rule = any_kind_of_rule(&mut dice, across + case);
            let pattern = soup(&mut dice, size).with_rule(rule).unwrap().with_topology(topology).unwrap();
            check_against_reference(&mut dice, pattern, 3);
        }
    }
}

#[test]
fn tiles_that_sleep_wake_and_vanish_match_the_reference() {
    let mut dice = Dice::new(3);
    let patches = [(0, 0), (50, 45), (-40, 70)].map(|(x, y)| soup(&mut dice, [12, 12]).shift(x, y));
    let pattern = patches.iter().fold(glider().shift(-45, -50), |all, patch| all.union(patch).unwrap());
    check_against_reference(&mut dice, pattern, 130);
}

#[test]
fn small_reactions_anywhere_in_a_tile_match_the_reference_in_machine_code() {
    let mut dice = Dice::new(4);
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "B2o/S2m34H", "B0123478/S01234678", "B017/S1"] {
        let mut start = Pattern::from_cells([(-64, -64)]).unwrap();
        for patch in 0..12 {
            start = start.union(&soup(&mut dice, [6, 6]).shift(70 * patch, 5 * patch)).unwrap();
        }
        let start = start.with_rule(rule.parse().unwrap()).unwrap();
        let expected = (0..24).fold(start.clone(), |pattern, _| reference_step(&pattern));
        for level in Level::supported() {
            let options = Options::new().with_level(level);
            let mut tiles = Tiles::new(&start, &options).unwrap();
            tiles.store.kernel.circuits.iter().for_each(Circuit::hurry);
            tiles.advance_to(expected.generation(), &Limit::new(&options)).unwrap();
            assert_eq!(tiles.pattern().unwrap(), expected, "{rule}, {level:?}");
        }
    }
}

#[test]
fn windows_that_are_looked_up_give_the_cells_of_hashlife() {
    let mut dice = Dice::new(7);
    for (rule, memory, is_calm) in
        [("B2-a/S12", 1 << 30, true), ("B2n3/S23-q", 1 << 30, false), ("B2-a/S12", 1 << 20, false)]
    {
        let start =
            soup(&mut dice, if is_calm { [400, 430] } else { [100, 130] }).with_rule(rule.parse().unwrap()).unwrap();
        let mut expected = start.clone();
        expected.advance(601u32, &Options::new().with_engine(Engine::HashLife)).unwrap();
        for level in Level::supported() {
            let tiles = advanced(&start, 601, &Options::new().with_level(level).with_memory(memory));
            assert_eq!(tiles.pattern().unwrap(), expected, "{rule}, {level:?}");
            assert!(!is_calm || tiles.store.idle[0].memo.is_in_use(), "{rule}, {level:?}");
        }
    }
}

#[test]
fn methuselahs_reach_their_known_populations() {
    let r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].as_slice();
    let acorn = &[(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)];
    let diehard = &[(6, 0), (0, 1), (1, 1), (1, 2), (5, 2), (6, 2), (7, 2)];
    for (cells, generations, population) in [(r_pentomino, 1103, 116u32), (acorn, 5206, 633), (diehard, 130, 0)] {
        let tiles = advanced(&Pattern::from_cells(cells.iter().copied()).unwrap(), generations, &Options::new());
        assert_eq!(tiles.population().unwrap(), population.into());
    }
}

#[test]
fn every_number_of_threads_gives_the_same_cells() {
    let pattern = Pattern::from_grid(&Grid::random(&[1024, 1024], 1).unwrap()).unwrap();
    let run = |pattern, generations, threads| {
        advanced(pattern, generations, &Options::new().with_threads(threads)).pattern().unwrap()
    };
    let expected = run(&pattern, 1000, 1);
    assert_eq!(expected.population(), 51_148u32.into());
    assert_eq!(run(&pattern, 1000, 2), expected);

    let wide = soup(&mut Dice::new(4), [900, 3000]);
    let expected = run(&wide, 163, 1);
    (2..=8).for_each(|threads| assert_eq!(run(&wide, 163, threads), expected, "{threads} threads"));
}

#[test]
fn a_glider_leaves_no_tiles_behind() {
    let tiles = advanced(&glider(), 100_000, &Options::new().with_memory(100_000));
    assert_eq!(tiles.pattern().unwrap(), glider().shift(25_000, 25_000));
    assert!(tiles.len() <= 4, "{} tiles", tiles.len());
}

#[test]
fn a_pattern_that_sleeps_reaches_any_generation_in_any_place() {
    let (far, options) = (BigUint::from(1u32) << 200u32, Options::new());
    let blinker = Pattern::from_cells([(-1, 0), (0, 0), (1, 0)]).unwrap();
    let mut tiles = Tiles::new(&blinker.shift(far.clone(), 0), &options).unwrap();
    tiles.advance_to(&(&far + 3u32), &Limit::new(&options)).unwrap();
    assert_eq!(tiles.pattern().unwrap(), blinker.rotate(1).shift(far.clone(), 0));
    assert_eq!(*tiles.generation(), far + 3u32);
}

#[test]
fn distance_costs_nothing_up_to_a_limit() {
    let pair = |apart: u128| glider().union(&glider().shift(apart, apart)).unwrap();
    assert_eq!(advanced(&pair(1 << 61), 400, &Options::new()).pattern().unwrap(), pair(1 << 61).shift(100, 100));
    assert_eq!(Tiles::new(&pair(1 << 62), &Options::new()).err().unwrap().kind(), ErrorKind::TooLarge);
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation_to_carry_on_from() {
    let pattern = soup(&mut Dice::new(5), [20, 20]).with_rule("B2/S".parse().unwrap()).unwrap();
    let (small, large) = (Options::new().with_memory(200_000), Options::new());
    let mut tiles = Tiles::new(&pattern, &small).unwrap();
    let error = tiles.advance_to(&600u32.into(), &Limit::new(&small)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
    assert!(tiles.len() as u64 * BUDGETED_BYTES <= 200_000);
    let reached = tiles.generation().to_u64().unwrap();
    assert!((100..600).contains(&reached));
    assert_eq!(tiles.pattern().unwrap(), advanced(&pattern, reached, &large).pattern().unwrap());

    tiles.advance_to(&600u32.into(), &Limit::new(&large)).unwrap();
    assert_eq!(tiles.pattern().unwrap(), advanced(&pattern, 600, &large).pattern().unwrap());
}

#[test]
fn an_interruption_leaves_a_whole_generation() {
    let (pattern, progress) = (soup(&mut Dice::new(6), [800, 800]), Progress::new());
    let options = Options::new().with_threads(2).with_progress(progress.clone());
    let mut tiles = Tiles::new(&pattern, &options).unwrap();
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            while progress.fraction().is_none() {
                std::thread::yield_now();
            }
            progress.cancel();
        });
        tiles.advance_to(&u64::MAX.into(), &Limit::new(&options))
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Interrupted);
    let reached = tiles.generation().to_u64().unwrap();
    assert!(reached > 0);
    assert_eq!(tiles.pattern().unwrap(), advanced(&pattern, reached, &Options::new()).pattern().unwrap());
}
