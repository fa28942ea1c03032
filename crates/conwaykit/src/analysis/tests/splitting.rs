use super::{TWIN_BEES, pattern, together};
use crate::analysis::objects::cells;
use crate::analysis::objects::contact::first_contact;
use crate::analysis::objects::orbit::{self, Orbit};
use crate::analysis::objects::split::Splitter;
use crate::io::named_objects::NAMES;
use crate::model::{Orientation, Pattern, Rule};
use crate::runtime::{Limit, Options};

fn split(group: &Pattern, splitter: &mut Splitter) -> Option<Vec<Orbit>> {
    splitter.split(&group.coordinates().unwrap().collect::<Vec<_>>(), 0, 100)
}

/// The apgcodes of the objects, which must be the same in other phases and orientations, and must
/// add up to the group as it runs.
fn codes(group: &Pattern) -> Vec<String> {
    let mut splitter = Splitter::new(group.rule().two_state());
    let mut answers = Vec::new();
    for image in [group.clone(), group.evolve(2u8).unwrap().rotate(2), group.orient(Orientation::FlipDiagonal)] {
        let objects = split(&image, &mut splitter).unwrap();
        let later: Vec<_> = orbit::cells_at(&objects, 37).iter().map(|cell| cell.pair()).collect();
        assert_eq!(later, image.evolve(37u8).unwrap().coordinates().unwrap().collect::<Vec<_>>());
        let mut codes: Vec<_> = objects.iter().map(|object| splitter.apgcode(object).to_owned()).collect();
        codes.sort();
        answers.push(codes);
    }
    assert!(answers.iter().all(|codes| *codes == answers[0]), "{answers:?}");
    answers.swap_remove(0)
}

#[test]
fn every_named_object_is_one_object_with_its_own_code() {
    for (name, code) in NAMES {
        assert_eq!(codes(&pattern(code)), [*code], "{name}");
    }
}

#[test]
fn groups_part_into_the_pieces_that_run_alone() {
    assert_eq!(codes(&pattern("2ob2o$2ob2o!")), ["xs4_33"; 2]);
    assert_eq!(codes(&pattern("2ob2o$2ob2o2$2ob2o$2ob2o!")), ["xs4_33"; 4]);
    assert_eq!(codes(&pattern("2b3o2$o5bo$o5bo$o5bo2$2b3o!")), ["xp2_7"; 4]);
    assert_eq!(codes(&together(&[("pulsar", 0, 0), ("blinker", 20, 0)]))[0], "xp2_7");
    assert_eq!(codes(&together(&[("glider", 0, 0), ("glider", 5, 0)])), ["xq4_153"; 2]);
    assert_eq!(codes(&together(&[("lwss", 0, 0), ("lwss", 0, 6)])), ["xq4_6frc"; 2]);
}

#[test]
fn some_still_lifes_part_into_three_or_four_pieces_but_not_into_two() {
    // Pieces are split again, and each of these ends as its five islands.
    let triple = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!";
    assert_eq!(codes(&pattern(triple)).len(), 5);
    let quad = "8b2o$3b2obo2bo$3bob2obo$8b2o$3bob2o$b3ob2ob2o$o7bo$b3ob2obo$3bobobo!";
    assert_eq!(codes(&pattern(quad)).len(), 5);
}

#[test]
fn hexagons_that_meet_only_on_the_square_grid_are_apart() {
    let rule: Rule = "B/S0H".parse().unwrap();
    assert_eq!(codes(&pattern("bo$o!").with_rule(rule).unwrap()), ["xs1_1"; 2]);
}

#[test]
fn a_group_that_does_not_come_back_has_no_objects() {
    let mut splitter = Splitter::new(Rule::life().two_state());
    for group in [pattern("r-pentomino"), pattern("2o$o!"), together(&[("glider", 0, 0), ("block", -9, 0)])] {
        assert!(split(&group, &mut splitter).is_none());
    }
}

#[test]
fn the_first_contact_is_the_one_that_a_plain_look_finds() {
    let mut splitter = Splitter::new(Rule::life().two_state());
    let mut object = |name: &str| split(&pattern(name), &mut splitter).unwrap().remove(0);
    let (glider, mut met) = (object("glider"), 0);
    for name in ["block", "blinker", "pentadecathlon", "lwss", "glider"] {
        let target = object(name);
        for place in 0..200 {
            let other = target.moved((place % 20 * 2 - 8, place / 20 * 3 - 8), place % 7);
            let touches = |&time: &i64| {
                let (ours, theirs) = (glider.cells_at(time), other.cells_at(time));
                ours.iter().any(|a| theirs.iter().any(|b| (a.x - b.x).abs() <= 2 && (a.y - b.y).abs() <= 2))
            };
            let expected = (3..250).find(touches);
            assert_eq!(first_contact(&glider, &other, 3), expected, "{name} {place}");
            met += usize::from(expected.is_some());
        }
    }
    assert!((200..800).contains(&met), "{met}");
}

#[test]
fn a_shape_that_is_remembered_costs_what_it_does_when_it_is_new() {
    let options = Options::new();
    for name in ["block", "blinker", TWIN_BEES] {
        let cells = cells::of_pattern(&pattern(name), &options).unwrap();
        let outcome = |splitter: &mut Splitter, longest, work| {
            let mut limit = Limit::new(&options).with_work(work);
            (splitter.orbit(&cells, 0, longest, &mut limit).unwrap().is_some(), limit.work_left())
        };
        let mut used = Splitter::new(Rule::life().two_state());
        assert!(outcome(&mut used, 100, u64::MAX).0);
        for longest in [0, 1, 2, 45, 46, 100] {
            for work in [0, 1, 4, 5, 1000, 100_000] {
                let new = outcome(&mut Splitter::new(Rule::life().two_state()), longest, work);
                assert_eq!(outcome(&mut used, longest, work), new, "{name}, {longest}, {work}");
            }
        }
    }
}

#[test]
fn a_group_that_splits_in_two_ways_is_counted_as_in_stored_checkpoints() {
    let group = pattern("x = 5, y = 7, rule = B2-a/S12\nbo$bob2o2$4o$3bo$2bo$2bo!");
    assert_eq!(codes(&group), ["xp3_30q044", "xs2_3"]);
}
