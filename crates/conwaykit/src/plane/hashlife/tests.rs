use super::*;
use crate::base::error::ErrorKind;
use crate::base::options::Engine;
use crate::base::progress::Progress;
use crate::kernel::Level;
use crate::plane::testing::{any_kind_of_rule, glider, reference_step, soup};
use crate::testing::Dice;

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
                engine.advance_until(expected.generation(), Limits::default()).unwrap();
                assert_eq!(engine.pattern(), expected, "{:?}", engine.kernels[0].level);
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
            engine.advance_until(expected.generation(), Limits::default()).unwrap();
            assert_eq!(engine.pattern(), expected);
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
        roomy.advance_until(&generations.into(), Limits::default()).unwrap();
        assert!(roomy.store.bytes() > 400_000, "{rule} would need no collection");
        let cramped = advanced(&start, generations, &hashlife().with_memory(250_000)).unwrap();
        assert_eq!(cramped, advanced(&start, generations, &tiles()).unwrap());
    }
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
        let limits = Limits { progress: Progress::new(), deadline: Some(std::time::Instant::now()), bytes: None };
        engine.advance_until(&target, limits).unwrap();
        pauses += 1;
    }
    assert!(pauses > 10);
    assert_eq!(engine.pattern(), advanced(&start, target, &tiles()).unwrap());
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
