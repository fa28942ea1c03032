use num_bigint::BigInt;

use super::*;
use crate::model::{Edges, Topology};
use crate::runtime::simd::Level;
use crate::runtime::{Engine, ErrorKind};
use crate::testing::Dice;
use crate::testing::plane::{any_kind_of_rule, glider, reference_step, soup};

fn advanced(pattern: &Pattern, generations: impl Into<BigUint>, options: &Options) -> Result<Pattern> {
    let mut later = pattern.clone();
    later.advance(generations, options).map(|_| later)
}

fn hashlife() -> Options {
    Options::new().with_engine(Engine::HashLife)
}

fn tiles() -> Options {
    Options::new().with_engine(Engine::Tiles)
}

#[test]
fn random_soups_and_rules_match_the_reference_at_every_level() {
    let mut dice = Dice::new(1);
    for case in 0..25 {
        let size = [dice.pick(&[1, 9, 33]), dice.pick(&[3, 20])];
        let pattern = soup(&mut dice, size).with_rule(any_kind_of_rule(&mut dice, case)).unwrap();
        let mut expected = pattern.with_generation(dice.below(4));
        let start = |level| HashLife::new(&expected, &Options::new().with_level(level)).unwrap();
        let mut engines: Vec<_> = Level::supported().into_iter().map(start).collect();
        for step in [1, dice.below(16), 16 + dice.below(3)] {
            expected = (0..step).fold(expected, |pattern, _| reference_step(&pattern));
            for engine in &mut engines {
                engine.advance_to(expected.generation(), &Limit::default()).unwrap();
                assert_eq!(engine.cells(), expected, "{:?}", engine.kernel.bits().map(|bits| bits.level));
            }
        }
    }
}

#[test]
fn steps_of_any_length_match_the_tiles() {
    let mut dice = Dice::new(2);
    for case in 0..20 {
        let rule = any_kind_of_rule(&mut dice, case);
        let longest = if case % 5 == 0 { 3000 } else { 150 };
        let mut expected = soup(&mut dice, [40, 50]).with_rule(rule).unwrap();
        let mut engine = HashLife::new(&expected, &Options::new()).unwrap();
        let repeated = dice.below(longest);
        for step in [repeated, repeated, 64, dice.below(longest)] {
            expected = advanced(&expected, step, &tiles()).unwrap();
            engine.advance_to(expected.generation(), &Limit::default()).unwrap();
            assert_eq!(engine.cells(), expected);
        }
    }
}

#[test]
fn a_small_budget_forces_collections_and_changes_nothing() {
    let mut dice = Dice::new(3);
    for (rule, generations) in [("B3/S23", 5001u32), ("B36/S23", 3000), ("B0123478/S01234678", 2000), ("B03/S23", 701)]
    {
        let start = soup(&mut dice, [150, 150]).with_rule(rule.parse().unwrap()).unwrap();
        let mut roomy = HashLife::new(&start, &Options::new()).unwrap();
        roomy.advance_to(&generations.into(), &Limit::default()).unwrap();
        assert!(roomy.workers.store.bytes() > 400_000, "{rule} would need no collection");
        let cramped = advanced(&start, generations, &hashlife().with_memory(250_000)).unwrap();
        assert_eq!(cramped, advanced(&start, generations, &tiles()).unwrap());
    }
}

fn streams() -> Options {
    Options::new().with_engine(Engine::Stream)
}

#[test]
fn many_threads_give_the_same_cells_with_or_without_collections() {
    let mut dice = Dice::new(7);
    for (case, (threads, memory)) in
        [(2, 1 << 30), (17, 1 << 30), (64, 6 << 20), (5, 1 << 20), (9, 2 << 20)].into_iter().enumerate()
    {
        let rule = ["B3/S23", "B36/S23", "B0123478/S01234678"][case % 3].parse().unwrap();
        let (start, generations) = (soup(&mut dice, [420, 400]).with_rule(rule).unwrap(), 1500 + dice.below(500));
        let expected = advanced(&start, generations, &tiles()).unwrap();
        for options in [hashlife(), streams()] {
            let options = options.with_threads(threads).with_memory(memory);
            assert_eq!(advanced(&start, generations, &options).unwrap(), expected, "{options:?}");
        }
    }
}

/// Two streams of a ship at random intervals, the second turned by so many right angles and moved aside.
fn two_streams(dice: &mut Dice, ship: &Pattern, turns: i32, aside: i64) -> Pattern {
    let mut stream = || {
        let (mut ships, mut later) = (Vec::new(), ship.clone());
        for _ in 0..25 {
            later = advanced(&later, 60 + dice.below(90), &tiles()).unwrap();
            ships.extend(later.coordinates().unwrap());
        }
        let (x, y) = ships[ships.len() - 1];
        Pattern::from_cells(ships).unwrap().shift(-2 * x, -2 * y)
    };
    stream().union(&stream().rotate(turns).shift(0, aside)).unwrap()
}

fn lightweight_ship() -> Pattern {
    Pattern::from_cells([(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)]).unwrap()
}

#[test]
fn streams_that_pass_graze_or_collide_match_the_tiles() {
    let (mut dice, mut untouched) = (Dice::new(8), 0);
    for case in 0..48 {
        let ship = if case % 3 == 0 { lightweight_ship() } else { glider() };
        let turns = if case % 8 == 7 { 1 } else { 2 };
        let mut start = two_streams(&mut dice, &ship, turns, case - 20).rotate(dice.below(4) as i32);
        if case % 5 == 0 {
            start = start.union(&soup(&mut dice, [9, 9]).shift(40, -30)).unwrap();
        }
        let mut simulation =
            crate::engine::simulation::Simulation::new(start.clone(), &streams().with_threads(1 + case as usize % 3))
                .unwrap();
        let mut expected = start.clone();
        for step in [dice.below(3000), 1, 4096, dice.below(1000)] {
            expected = advanced(&expected, step, &tiles()).unwrap();
            simulation.advance(step).unwrap();
            assert_eq!(simulation.pattern().unwrap(), expected, "case {case}");
        }
        untouched += usize::from(expected.population() == start.population());
    }
    assert!((8..40).contains(&untouched), "{untouched}");
}

#[test]
fn streams_run_any_rule_as_the_tiles_do() {
    let mut dice = Dice::new(9);
    for case in 0..20 {
        let start = soup(&mut dice, [40, 50])
            .with_rule(any_kind_of_rule(&mut dice, case))
            .unwrap()
            .with_generation(dice.below(2));
        let generations = if case % 5 == 0 { 3000 } else { 100 + dice.below(100) };
        assert_eq!(
            advanced(&start, generations, &streams()).unwrap(),
            advanced(&start, generations, &tiles()).unwrap()
        );
    }
}

#[test]
fn passing_streams_are_noticed_and_take_fewer_squares_in_layers() {
    let mut dice = Dice::new(10);
    let longer = |start: Pattern, _| {
        let far = start.bounding_box().unwrap().width;
        start.union(&two_streams(&mut dice, &glider(), 2, 40).shift(far.clone(), far)).unwrap()
    };
    let start = (0..5).fold(two_streams(&mut Dice::new(11), &glider(), 2, 40), longer);
    let (options, target) = (Options::new().with_threads(1), BigUint::from(1u32 << 15));
    let mut plain = HashLife::new(&start, &options).unwrap().with_samples();
    let mut layered = HashLife::new(&start, &options).unwrap().with_streams();
    plain.advance_to(&target, &Limit::default()).unwrap();
    layered.advance_to(&target, &Limit::default()).unwrap();
    assert_eq!((plain.cells(), plain.cells().population()), (layered.cells(), start.population()));
    let samples = plain.take_samples();
    assert!(2 * samples.passing > samples.taken, "{samples:?}");
    assert!(2 * layered.workers.store.counts()[0] < plain.workers.store.counts()[0]);
}

#[test]
fn tubes_and_strips_match_the_tiles() {
    let mut dice = Dice::new(12);
    for case in 0..40 {
        let (across, edges) =
            (dice.pick(&[1, 2, 3, 7, 20, 33, 64, 101]), dice.pick(&[Edges::LeftRight, Edges::TopBottom]));
        let topology = if case % 2 == 0 { Topology::Tube { edges, across } } else { Topology::Strip { edges, across } };
        let on_band =
            Pattern::new().with_topology(topology).unwrap().with_rule(any_kind_of_rule(&mut dice, case / 2)).unwrap();
        let mut expected = on_band.union(&soup(&mut dice, [60, 60])).unwrap();
        let mut engine = HashLife::new(&expected, &Options::new()).unwrap();
        for step in [1, dice.below(20), 100 + dice.below(250)] {
            expected = advanced(&expected, step, &tiles()).unwrap();
            engine.advance_to(expected.generation(), &Limit::default()).unwrap();
            assert_eq!(engine.cells(), expected, "case {case}");
        }
    }
}

#[test]
fn a_tube_and_a_strip_skip_ahead() {
    let (edges, far) = (Edges::TopBottom, 1u64 << 40);
    let on_tube = glider().with_topology(Topology::Tube { edges, across: 20 }).unwrap();
    assert_eq!(advanced(&on_tube, far, &Options::new()).unwrap(), on_tube.shift(far / 4, far / 4));
    let on_strip = lightweight_ship().with_topology(Topology::Strip { edges, across: 20 }).unwrap();
    assert_eq!(advanced(&on_strip, far, &Options::new()).unwrap(), on_strip.shift(far / 2, 0));
    let block = on_tube.with_cells_of(&Pattern::from_cells([(0, 0), (0, 1), (1, 0), (1, 1)]).unwrap());
    assert_eq!(advanced(&block, BigUint::from(1u8) << 4000u32, &Options::new()).unwrap(), block);
}

#[test]
fn a_pattern_that_outgrows_the_budget_is_left_at_a_whole_generation() {
    let start = soup(&mut Dice::new(4), [30, 30]).with_rule("B2/S".parse().unwrap()).unwrap();
    for options in [hashlife(), tiles(), Options::new()] {
        let mut pattern = start.clone();
        let error = pattern.advance(100_000u32, &options.with_memory(300_000)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(pattern.generation().bits() > 4);
        assert_eq!(pattern, advanced(&start, pattern.generation().clone(), &tiles()).unwrap());
    }
}

#[test]
fn pauses_lose_nothing() {
    let start = soup(&mut Dice::new(5), [200, 200]);
    let (mut engine, target, mut pauses) = (HashLife::new(&start, &Options::new()).unwrap(), BigUint::from(1500u32), 0);
    while engine.generation < target {
        engine.advance_to(&target, &Limit::default().within(std::time::Duration::ZERO)).unwrap();
        pauses += 1;
    }
    assert!(pauses > 10);
    assert_eq!(engine.cells(), advanced(&start, target, &tiles()).unwrap());
}

#[test]
fn generations_and_places_are_exact_far_beyond_128_bits() {
    for bits in [70u32, 200, 4000] {
        let (far, extra) = (BigInt::from(1) << (bits - 2), glider().evolve(3u8).unwrap());
        let generations = (BigUint::from(1u8) << bits) - 1u8;
        let expected = extra.shift(&far - 1u8, &far - 1u8);
        assert_eq!(advanced(&glider(), generations, &Options::new()).unwrap(), expected);
    }
    let too_far = advanced(&glider(), BigUint::from(1u8) << 4001u32, &Options::new());
    assert_eq!(too_far.unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn auto_moves_between_the_engines_and_gives_their_cells() {
    let start = soup(&mut Dice::new(6), [300, 300]);
    let mut later = start.clone();
    assert_eq!(later.advance(10u8, &Options::new()).unwrap(), Engine::Tiles);
    assert_eq!(later.advance(1u64 << 50, &Options::new()).unwrap(), Engine::HashLife);
    assert_eq!(later, advanced(&start, (1u64 << 50) + 10, &hashlife()).unwrap());
}
