use super::{TWIN_BEES, pattern, together};
use crate::analysis::growth::Growth;
use crate::analysis::identity::Identity;
use crate::analysis::proof::sampler::Sampler;
use crate::model::fate::Kind;
use crate::model::{Grid, Pattern, Topology, Universe};
use crate::runtime::{ErrorKind, Options};
use crate::testing::Dice;

const BLINKER_PUFFER: &str = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";

fn identify(cells: impl Into<Universe>, limit: u64) -> Identity {
    cells.into().identify(Some(limit), &Options::new()).unwrap()
}

/// The kind, period, speed and output.
fn source(cells: Pattern, limit: u64) -> String {
    let identity = identify(cells, limit);
    let Some(kind) = identity.kind else { return "unknown".to_owned() };
    let speed = identity.speed().unwrap_or_default();
    format!("{kind} {} {speed} {:?}", identity.period.unwrap_or(0), identity.emits)
}

#[test]
fn verdicts_are_given_in_words() {
    let words = |name| identify(pattern(name), 10_000).to_string();
    assert_eq!(
        words("r-pentomino"),
        "Settles after 1,103 generations into 8 blocks, 6 gliders, 4 beehives, 4 blinkers, a boat, a loaf and a ship."
    );
    assert_eq!(words("diehard"), "Dies out after 130 generations.");
    assert_eq!(
        words("glider"),
        "It is a glider, which is a spaceship of period 4.\nIt moves (1, 1) every 4 generations: c/4 diagonal.\n\
         Population 5, heat 4.00, volatility 1.00.\nIts apgcode is xq4_153.\n\
         It works in every rule from B3aijn/S2ae3jnr to B2ikn34-r5-n678/S0234-k5678."
    );
    assert_eq!(words("gosper-gun"), "It is a gun of period 30.\nIn each period it makes a glider.");
}

#[test]
fn speeds_are_in_lowest_terms() {
    for (displacement, every, speed) in [
        ([0, -2], 4, "c/2 orthogonal"),
        ([-1, 2], 6, "(2,1)c/6"),
        ([2, 0], 5, "2c/5 orthogonal"),
        ([3, 3], 3, "c diagonal"),
    ] {
        let identity = Identity { displacement: Some(displacement.into()), every: Some(every), ..Identity::default() };
        assert_eq!(identity.speed().unwrap(), speed);
    }
}

#[test]
fn an_oscillator_has_its_published_figures() {
    let pulsar = identify(pattern("pulsar"), 100).statistics.unwrap();
    assert_eq!(format!("{:.2} {:.2}", pulsar.heat, pulsar.volatility), "42.67 0.73");
    assert_eq!((pulsar.least_population, pulsar.most_population), (48, 72));
    let blinker = identify(pattern("3o!"), 100).statistics.unwrap();
    assert_eq!(blinker.envelope.unwrap(), pattern("bo$3o$bo!").shift(0, -1));
    assert_eq!(blinker.rotor.unwrap(), pattern("bo$obo$bo!").shift(0, -1));
}

#[test]
fn sources_have_their_periods_speeds_and_output() {
    assert_eq!(source(pattern("switch-engine"), 20_000), r#"puffer 288 c/12 diagonal {"xs4_33": 8}"#);
    assert_eq!(source(pattern(BLINKER_PUFFER), 2000), r#"puffer 8 c/2 orthogonal {"xp2_7": 1}"#);
    let two_guns = together(&[("gosper-gun", 0, 0), ("gosper-gun", 60, 0), ("figure-eight", -30, 40)]);
    assert_eq!(source(two_guns, 2000), r#"gun 30  {"xq4_153": 2}"#);
}

#[test]
fn a_boat_that_comes_and_goes_doubles_the_period_of_a_source() {
    // The snake turns one glider of the first gun into a boat, which the next destroys.
    let guns = together(&[("gosper-gun", 0, 0), ("xs6_3213", 38, 22), ("gosper-gun", 70, 0)]);
    for start in [0u8, 30] {
        assert_eq!(source(guns.evolve(start).unwrap(), 2000), r#"gun 60  {"xq4_153": 2}"#);
    }
    assert_eq!(source(together(&[("gosper-gun", 0, 0), ("block", 900, 200)]), 2000), r#"gun 30  {"xq4_153": 1}"#);
}

#[test]
fn a_source_is_not_believed_while_anything_is_in_its_way() {
    let gun = pattern("gosper-gun");
    for blocked in [("block", 3014, 3000), ("eater", 3014, 3000), ("lwss", 9014, 3000), ("diehard", 3014, 3000)] {
        let expected = if blocked.0 == "diehard" { r#"gun 30  {"xq4_153": 1}"# } else { "unknown" };
        assert_eq!(source(gun.union(&together(&[blocked])).unwrap(), 1500), expected, "{blocked:?}");
    }
    assert_eq!(source(together(&[(BLINKER_PUFFER, 0, 0), ("block", -5000, 2)]), 1000), "unknown");
}

#[test]
fn a_source_is_believed_only_if_a_long_run_bears_it_out() {
    let (mut dice, mut proved) = (Dice::new(3), 0);
    for round in 0..8 {
        let (source, rise) = if round % 2 == 0 { ("gosper-gun", 120 / 30 * 5) } else { (BLINKER_PUFFER, 120 / 8 * 3) };
        let aside = dice.below(24) as i64;
        let (x, y) = if round % 2 == 0 { (202 + aside, 200) } else { (-400, aside - 6) };
        let cells = together(&[(source, 0, 0), (dice.pick(&["block", "blinker", "beehive"]), x, y)]);
        if identify(cells.clone(), 300).kind.is_some() {
            let [before, after] = [3000u32, 3120].map(|time| cells.evolve(time).unwrap().population());
            let alone = pattern(source).evolve(3000u32).unwrap();
            assert_eq!(after, before + rise as u32, "{x}, {y}");
            assert!(alone.difference(&cells.evolve(3000u32).unwrap()).is_empty(), "{x}, {y}");
            proved += 1;
        }
    }
    assert!((1..8).contains(&proved), "{proved}");
}

#[test]
fn what_is_unknown_comes_with_what_was_seen() {
    let seen = identify(together(&[("glider", 0, 0), ("block", 900, 900)]), 1000).seen.unwrap();
    assert_eq!((seen.generations, seen.counts.len(), seen.unsettled), (1000, 2, Some(0)));
    let filling = pattern("r-pentomino").with_rule("B12345678/S012345678".parse().unwrap()).unwrap();
    let seen = identify(filling, 100_000).seen.unwrap();
    assert_eq!((seen.has_exploded, seen.growth), (true, Some(Growth::Quadratic)));
    let ark = together(&[("gosper-gun", 0, 0), (BLINKER_PUFFER, -100, 0)]);
    assert_eq!(identify(ark, 1000).seen.unwrap().growth, Some(Growth::Linear));
}

#[test]
fn under_any_rule_the_verdict_is_the_cycle() {
    let (mut dice, mut found) = (Dice::new(1), 0);
    for rule in ["WireWorld", "R2,C2,S6-9,B7-8", "R2,C3,S6-9,B7-8"] {
        for _ in 0..4 {
            let soup = Pattern::from_grid(&dice.soup(&[4, 4])).unwrap().with_rule(rule.parse().unwrap()).unwrap();
            let (fate, identity) = (soup.fate(70, &Options::new()).unwrap(), identify(soup, 70));
            assert_eq!(identity.lifespan.zip(identity.period), fate.as_ref().map(|fate| (fate.transient, fate.period)));
            found += usize::from(fate.is_some());
        }
    }
    assert!(found > 3);
}

#[test]
fn a_large_ship_is_noticed_as_soon_as_it_is_back() {
    let mut sampler = Sampler::new(&sheet(&pattern("copperhead"), 8, 5), 1000, 100, &Options::new()).unwrap();
    sampler.run_to_trend().unwrap();
    assert_eq!(sampler.flight.map(|(elapsed, (x, y))| (elapsed, x.abs() + y.abs())), Some((20, 2)));
}

#[test]
fn a_glider_moves_on_a_torus_of_any_dimension() {
    let flat = Universe::from(pattern("glider")).placed(Topology::Torus, Some(&[8, 12])).unwrap();
    let identity = identify(flat, 1000);
    assert_eq!((identity.kind, identity.period, identity.every), (Some(Kind::Spaceship), Some(96), Some(4)));
    assert_eq!(identity.displacement.unwrap(), [1, 1]);

    // Under Bays's rule 5766, two layers of a glider are a glider.
    let mut solid = Grid::new(&[7, 6, 7]).unwrap().with_rule("B6/S5,6,7".parse().unwrap()).unwrap();
    for (x, y) in pattern("glider").coordinates().unwrap() {
        for layer in [2, 3] {
            solid.set(&[4 - y as usize, layer, x as usize], true).unwrap();
        }
    }
    let words = identify(solid, 1000).to_string();
    assert!(words.contains("period 28") && words.contains("moves (1, 0, -1) every 4"), "{words}");

    let blinker = Universe::from(pattern("blinker")).placed(Topology::Torus, Some(&[8, 8])).unwrap();
    assert_eq!(identify(blinker, 1000).kind, Some(Kind::Oscillator));
}

/// So many copies of a pattern across and down, 70 cells apart.
fn sheet(one: &Pattern, across: i64, down: i64) -> Pattern {
    let row = (0..across).fold(Pattern::new(), |row, x| row.union(&one.shift(70 * x, 0)).unwrap());
    (0..down).fold(Pattern::new(), |all, y| all.union(&row.shift(0, 70 * y)).unwrap())
}

#[test]
fn a_sheet_that_strains_the_proofs_still_has_its_objects() {
    let dying = pattern("diehard").shift(-100, -100);
    let identity = identify(sheet(&pattern(TWIN_BEES), 12, 7).union(&dying).unwrap(), 1000);
    assert_eq!((identity.kind, identity.lifespan, identity.split), (Some(Kind::Ash), Some(130), true));
    assert_eq!(identity.counts, [(TWIN_BEES.to_owned(), 84)].into());
}

#[test]
fn a_sheet_that_is_too_large_to_split_says_so() {
    let identity = identify(sheet(&pattern(TWIN_BEES), 96, 72), 1000);
    assert_eq!((identity.period, identity.split, identity.counts.len()), (Some(46), false, 0));
    assert!(identity.to_string().ends_with("It has not been split into objects, and may be several."));
}

#[test]
fn memory_and_threads_never_change_a_verdict() {
    let (mut refused, mut answered) = (0, 0);
    for name in ["r-pentomino", "gosper-gun", "pulsar"] {
        let (cells, expected) = (Universe::from(pattern(name)), identify(pattern(name), 2000));
        for power in 10..26 {
            let options = Options::new().with_memory(1 << power).with_threads(1 + power % 4);
            match cells.identify(Some(2000), &options) {
                Ok(identity) => {
                    assert_eq!(identity, expected, "{name} in 2^{power} bytes");
                    answered += 1;
                }
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::TooLarge);
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 3 && answered > 3, "{refused} {answered}");
}
