//! Verdicts against those of other programs and of the search in a box, and the ways of cutting up the work.

use std::collections::BTreeSet;
use std::time::Duration;

use super::strip::Strip;
use super::{Report, Ships, Speed, Symmetry};
use crate::jobs::ledger::{Ledger, Part, Shard, merge};
use crate::model::rule::Table;
use crate::model::{Orientation, Pattern, Point, Rule};
use crate::runtime::simd::Level;
use crate::runtime::{Error, ErrorKind, Options};
use crate::search::{Goal, Method, Search, Verdict};
use crate::testing::Dice;

const SYMMETRIES: [Symmetry; 4] = [Symmetry::Gutter, Symmetry::Mirror, Symmetry::Glide, Symmetry::C1];

fn one_thread() -> Options {
    Options::new().with_threads(1)
}

fn ships(speed: &str, width: usize, symmetry: Symmetry) -> Ships {
    Ships::new(speed.parse().unwrap()).with_widths(width..=width).with_symmetry(symmetry)
}

fn run(search: &Ships) -> Report {
    search.run(None, &one_thread()).unwrap()
}

#[test]
fn verdicts_are_those_of_qfind_at_every_level() {
    let levels = Level::supported();
    for (number, line) in include_str!("../../../tests/data/ships.jsonl").lines().enumerate() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        if row["slow"] == true {
            continue;
        }
        let [rule, symmetry, result] = ["rule", "symmetry", "result"].map(|key| row[key].as_str().unwrap());
        let speed = format!("{}c/{}", row["shift"], row["period"]);
        let search = ships(&speed, row["width"].as_u64().unwrap() as usize, symmetry.parse().unwrap());
        let options = Options::new().with_threads(1 + number % 3).with_level(levels[number % levels.len()]);
        let report = search.with_rule(rule.parse().unwrap()).run(None, &options).unwrap();
        assert_eq!(report.result.to_string(), result, "{line}");
    }
}

/// An isotropic rule in which few cells are born, so that small ships are common.
fn calm_rule(dice: &mut Dice) -> Rule {
    let births = dice.pick(&[[0, 0, 0, 8, 3], [0, 0, 4, 4, 3], [0, 0, 6, 2, 2]]);
    let chance = |block: usize| match (block & Table::CENTRE == 0, block.count_ones() as usize) {
        (true, count) => births[count.min(4)],
        (false, count) => if matches!(count, 3 | 4) { 6 } else { 3 },
    };
    let next: Vec<bool> = (0..512).map(|block| dice.below(10) < chance(block)).collect();
    let least = |block| Orientation::all().into_iter().map(|symmetry| symmetry.apply_to_block(block)).min().unwrap();
    Rule::from_table(Table::from_fn(|block| next[least(block)]))
}

/// The least width of a ship that travels up, or up and to the left, and the symmetries that it has. It is worked out from
/// the engine's cells alone.
fn shape(ship: &Pattern, speed: Speed) -> (usize, Vec<Symmetry>) {
    let (period, shift, slant) = (u64::from(speed.period()), i64::from(speed.shift()), i64::from(speed.is_diagonal()));
    // Cells are taken as across and twice along the line of travel.
    let phase = |t: u64| -> BTreeSet<Point> {
        ship.evolve(t).unwrap().coordinates().unwrap().map(|(x, y)| (x - slant * y, y + if slant == 1 { x } else { y })).collect()
    };
    let phases: Vec<_> = (0..period).map(phase).collect();
    let across: BTreeSet<i64> = phases.iter().flatten().map(|cell| cell.0).collect();
    let (first, last) = (*across.first().unwrap(), *across.last().unwrap());
    let reflected = |cells: &BTreeSet<Point>, by: i64| cells.iter().map(|&(u, s)| (first + last - u, s - by)).collect::<BTreeSet<_>>();
    let is_mirrored = reflected(&phases[0], 0) == phases[0];
    let has_gutter = is_mirrored && (first + last) % 2 == 0 && !across.contains(&((first + last) / 2));
    let glides = period % 2 == 0 && reflected(&phases[0], shift) == phases[period as usize / 2];
    let has = SYMMETRIES.into_iter().zip([has_gutter, is_mirrored, glides, true]);
    ((last - first + 1) as usize, has.filter_map(|(symmetry, has)| has.then_some(symmetry)).collect())
}

#[test]
fn a_box_holds_no_ship_that_the_strip_misses_and_holds_any_that_it_finds() {
    let speeds = ["c/1", "2c/2", "c/2", "2c/3", "c/3", "2c/4", "c/4", "3c/6", "c/2d", "c/3d", "c/4d", "2c/4d", "2c/6d"];
    let (mut dice, levels, mut met) = (Dice::new(28), Level::supported(), BTreeSet::new());
    let rounds = std::env::var("CONWAYKIT_TEST_RULES").map_or(40, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let (rule, options) = (calm_rule(&mut dice), one_thread().with_level(levels[round % levels.len()]));
        for speed in speeds.map(|speed| speed.parse::<Speed>().unwrap()) {
            let in_box = |size: [usize; 2], goal| {
                let mut search = Search::spaceship(&size, speed.period().into(), speed.displacement()).with_rule(rule.clone());
                (search.goal, search.method) = (goal, Method::Backtrack);
                search.run(&options).unwrap().solutions
            };
            let in_strip = |width: usize, symmetry| {
                let search = Ships::new(speed).with_rule(rule.clone()).with_widths(width..=width).with_symmetry(symmetry);
                search.run(None, &options).unwrap().solutions.pop()
            };
            let boxed = in_box(if speed.is_diagonal() { [5, 5] } else { [5, 6] }, Goal::All);
            let shapes = boxed.iter().map(|found| shape(&found.universe.to_pattern().unwrap(), speed));
            for (width, symmetry) in shapes.flat_map(|(width, all)| all.into_iter().map(move |one| (width, one))).collect::<BTreeSet<_>>() {
                assert!(in_strip(width, symmetry).is_some(), "{rule} {speed} {width} {symmetry}");
                met.insert((speed.is_diagonal(), symmetry));
            }
            for symmetry in SYMMETRIES {
                let width = if symmetry == Symmetry::C1 { 4 } else { 5 + dice.below(3) };
                let Some(ship) = Strip::new(speed, width, symmetry).and_then(|_| in_strip(width, symmetry)) else { continue };
                let (own_width, symmetries) = shape(&ship.pattern, speed);
                assert!(own_width == ship.width && own_width <= width && symmetries.contains(&symmetry), "{rule} {speed} {ship:?}");
                let phases = (0..speed.period()).map(|t| ship.pattern.evolve(t).unwrap());
                let bounds = phases.reduce(|a, b| a.union(&b).unwrap()).unwrap().bounding_box().unwrap();
                let size = [bounds.height, bounds.width].map(|side| usize::try_from(side).unwrap());
                assert!(size[0] * size[1] > 36 || !in_box(size, Goal::First).is_empty(), "{rule} {speed} {ship:?}");
            }
        }
    }
    assert_eq!(met.len(), 8, "every symmetry has come up in both directions: {met:?}");
}

#[test]
fn the_period_is_exact() {
    // Life's narrowest ship of period 2 is far wider than its lightweight spaceship.
    assert_eq!(run(&ships("2c/4", 5, Symmetry::Glide)).apgcode.as_deref(), Some("xq4_6frc"));
    assert_eq!(run(&ships("c/2", 5, Symmetry::C1)).result, Verdict::None);
    assert_eq!(run(&ships("4c/8", 5, Symmetry::C1)).result, Verdict::None);
    assert_eq!(run(&ships("c/4d", 4, Symmetry::C1)).result, Verdict::Found);
    assert_eq!(run(&ships("2c/8d", 4, Symmetry::C1)).result, Verdict::None);
}

#[test]
fn a_ship_travels_as_it_is_asked_to() {
    for (x, y) in [(1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)] {
        let ship = run(&Ships::new(Speed::new(4, (x, y)).unwrap())).solutions.remove(0).pattern;
        assert_eq!(ship.evolve(4u32).unwrap(), ship.shift(x, y));
    }
}

#[test]
fn speeds_are_read_and_bad_requests_are_refused() {
    for (text, shown) in [("c", "c/1"), (" 2C/4 ", "2c/4"), ("c/4d", "c/4 diagonal"), ("(1,1)c/4", "c/4 diagonal"), ("(2,0)c/5", "2c/5")] {
        assert_eq!(text.parse::<Speed>().unwrap().to_string(), shown);
        assert_eq!(shown.parse::<Speed>().unwrap(), text.parse().unwrap());
    }
    for text in ["", "4", "c/0", "0c/4", "5c/4", "c/4x", "c/", "(2,1)c/6", "c/999", "c4", "-c/4"] {
        assert!(text.parse::<Speed>().is_err(), "{text}");
    }
    let under = |rule: &str| ships("c/3", 5, Symmetry::C1).with_rule(rule.parse().unwrap());
    let refused = [under("B03/S23"), under("B2/S34H"), under("345/2/4"), ships("c/3", 0, Symmetry::C1), ships("c/3", 33, Symmetry::C1), ships("c/3", 8, Symmetry::Gutter)];
    for search in refused {
        assert!(search.run(None, &one_thread()).is_err(), "{search}");
    }
    for speed in ["2c/3", "3c/4d"] {
        assert!(run(&Ships::new(speed.parse().unwrap())).message.starts_with("none at any width"));
    }
}

#[test]
fn further_ships_differ_and_a_search_that_stops_has_a_partial_one() {
    let all = run(&ships("2c/4", 6, Symmetry::C1).with_all(true));
    let names: BTreeSet<_> = all.solutions.iter().filter_map(|ship| ship.apgcode.as_deref()).collect();
    assert!(all.complete && names.len() == all.solutions.len() && names.contains("xq4_6frc"), "{names:?}");

    let stopped = ships("c/7", 19, Symmetry::Mirror).run(Some(Duration::ZERO), &one_thread()).unwrap();
    assert_eq!((stopped.result, stopped.width), (Verdict::Unknown, Some(19)));
    assert!(stopped.depth > 0 && stopped.partial.is_some());
}

#[test]
fn shards_and_parts_come_to_the_same_verdict() {
    for (width, verdict) in [(11, Verdict::None), (15, Verdict::Found)] {
        let (search, folder) = (ships("c/3", width, Symmetry::Mirror), tempfile::tempdir().unwrap());
        let paths = [1, 2, 3].map(|index| folder.path().join(index.to_string()));
        for (index, path) in (1..).zip(&paths) {
            Ledger::open(search.clone(), Shard::new(index, 3).unwrap(), Some(path)).unwrap().run(&one_thread()).unwrap();
        }
        assert_eq!(merge::<Ships>(&paths).unwrap().result, verdict);

        let mut ledger = Ledger::open(search.with_widths(9..=width), Shard::WHOLE, None).unwrap();
        while ledger.fraction() < 1.0 {
            for mut part in ledger.split(3) {
                assert!(ledger.fraction() == 1.0 || ledger.add(part.clone(), &one_thread()).is_err(), "it has not been run");
                part.tally.loan.as_mut().unwrap().states = 1;
                let returned = part.to_string().parse::<Part<Ships>>().unwrap().run(&one_thread()).unwrap();
                ledger.add(returned.to_string().parse().unwrap(), &one_thread()).unwrap();
            }
        }
        assert_eq!(ledger.report().unwrap().result, verdict);
    }
}

#[test]
fn a_search_that_is_stopped_again_and_again_loses_no_ship() {
    let search = ships("2c/5", 15, Symmetry::Gutter);
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new().with_threads(3));
    let path = folder.path().join("saved");
    let resumed = loop {
        let mut ledger = Ledger::open(search.clone(), Shard::WHOLE, Some(&path)).unwrap();
        match ledger.run_watched(&options, |_| Err(Error::interrupted())) {
            Ok(report) => break report,
            Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted),
        }
    };
    assert_eq!(resumed.result, Verdict::Found);
}
