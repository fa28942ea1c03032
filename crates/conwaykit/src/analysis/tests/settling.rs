use std::collections::BTreeSet;

use super::{TWIN_BEES, pattern, together};
use crate::analysis::ending::settle;
use crate::analysis::objects::split::Splitter;
use crate::analysis::objects::{cells, orbit};
use crate::analysis::proof::ash::Ash;
use crate::io::named_objects::NAMES;
use crate::model::{Pattern, Rule};
use crate::runtime::Options;
use crate::testing::{Dice, reference};

fn settled(start: &Pattern, limit: u64) -> Option<Ash> {
    settle(start, limit, &mut Splitter::new(start.rule().two_state()), &Options::new()).unwrap()
}

fn counts(ash: &Ash) -> Vec<(&str, u64)> {
    ash.counts.iter().map(|(code, &count)| (code.as_str(), count)).collect()
}

#[test]
fn the_methuselahs_have_their_published_lifespans() {
    for (name, lifespan) in [("diehard", 130), ("pi-heptomino", 173), ("acorn", 5206), ("glider", 0), ("2o$o!", 1)] {
        assert_eq!(settled(&pattern(name), 10_000).unwrap().lifespan, lifespan, "{name}");
    }
    let ash = settled(&pattern("r-pentomino"), 10_000).unwrap();
    let expected =
        [("xp2_7", 4), ("xq4_153", 6), ("xs4_33", 8), ("xs5_253", 1), ("xs6_356", 1), ("xs6_696", 4), ("xs7_2596", 1)];
    assert_eq!((ash.lifespan, counts(&ash)), (1103, expected.to_vec()));
}

#[test]
fn the_limit_is_kept_and_growth_never_settles() {
    assert!(settled(&pattern("diehard"), 129).is_none());
    assert_eq!(settled(&pattern("diehard"), 130).unwrap().lifespan, 130);
    assert!(settled(&pattern("gosper-gun"), 2000).is_none());
    assert!(settled(&pattern("switch-engine"), 5000).is_none());
}

#[test]
fn a_collision_far_ahead_is_waited_for() {
    let start = together(&[("glider", 0, 0), ("block", 2000, 2000)]);
    assert!(settled(&start, 7000).is_none());
    assert!(settled(&start, 20_000).unwrap().lifespan > 7900);
}

#[test]
fn parts_that_meet_only_now_and_then_are_one_oscillator() {
    // A glider that shuttles between two pentadecathlons, the queen bee and the twin bees.
    for code in ["xp60_vtvz757zac4zzzy0vtvzy0757", "xp30_w33z8kqrqk8zzzx33", TWIN_BEES] {
        for phase in [0u32, 7, 18] {
            let ash = settled(&pattern(code).evolve(phase).unwrap(), 2000).unwrap();
            assert_eq!((ash.lifespan, counts(&ash)), (0, vec![(code, 1)]));
        }
    }
}

#[test]
fn loose_sparks_belong_to_what_made_them() {
    for (name, code) in NAMES.iter().filter(|(_, code)| !code.starts_with("xs")) {
        for phase in 0..4u32 {
            let ash = settled(&pattern(code).evolve(phase).unwrap(), 200).unwrap();
            assert_eq!((ash.lifespan, counts(&ash)), (0, vec![(*code, 1)]), "{name}");
        }
    }
}

#[test]
fn ash_is_what_the_reference_gives_from_its_lifespan_on_and_not_before() {
    let rules = [
        "B3/S23",
        "B36/S23",
        "B2/S34H",
        "B2-a/S12",
        "B36/S125",
        "B026/S1",
        "B0123478/S01234678",
        "B2/S013V",
        "B3/S2-i34q",
    ];
    let mut dice = Dice::new(1);
    for rule in rules {
        let (rule, mut checked): (Rule, _) = (rule.parse().unwrap(), 0);
        for round in 0..16u32 {
            let start = Pattern::from_grid(&dice.soup(&[5, 5])).unwrap().with_rule(rule.clone()).unwrap();
            let start = start.with_generation(round % 2);
            let Some(ash) = settled(&start, 200) else { continue };
            let mut cells: BTreeSet<_> = start.coordinates().unwrap().collect();
            let mut background = start.background();
            let mut last_wrong = None;
            for elapsed in 0..ash.lifespan + 80 {
                let expected = orbit::cells_at(&ash.objects, elapsed as i64 + i64::from(round % 2));
                if expected != cells::sorted(cells.iter().copied().map(cells::Cell::new)) {
                    last_wrong = Some(elapsed);
                }
                (cells, background) = reference::step_plane(&cells, background, &rule);
            }
            assert_eq!(last_wrong, ash.lifespan.checked_sub(1), "{start:?}");
            checked += 1;
        }
        assert!(checked > 2, "{rule}: {checked}");
    }
}

#[test]
fn periods_too_long_together_for_a_rhythm_are_found_at_the_limit() {
    let start = Pattern::soup("k_test566").unwrap().with_rule("B2-a/S12".parse::<Rule>().unwrap()).unwrap();
    let ash = settled(&start, 60_000).unwrap();
    assert!(ash.lifespan < 200 && ash.counts.contains_key("xp236_22xb1b"), "{:?}", ash.counts);
}
