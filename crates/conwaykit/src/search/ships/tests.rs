//! Verdicts against those of another program, and the ways of cutting up the work.
//!
//! The Python package's tests compare verdicts with those of the search in a box, which needs an optimised build.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Report, Ships, Speed, Symmetry};
use crate::jobs::ledger::{Ledger, Part, Shard, merge};
use crate::runtime::simd::Level;
use crate::runtime::{Error, ErrorKind, Options};
use crate::search::Verdict;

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
        if row["cost"] != "slight" {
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
    for (text, shown) in
        [("c", "c/1"), (" 2C/4 ", "2c/4"), ("c/4d", "c/4 diagonal"), ("(1,1)c/4", "c/4 diagonal"), ("(2,0)c/5", "2c/5")]
    {
        assert_eq!(text.parse::<Speed>().unwrap().to_string(), shown);
        assert_eq!(shown.parse::<Speed>().unwrap(), text.parse().unwrap());
    }
    for text in ["", "4", "c/0", "0c/4", "5c/4", "c/4x", "c/", "(2,1)c/6", "c/999", "c4", "-c/4"] {
        assert!(text.parse::<Speed>().is_err(), "{text}");
    }
    let under = |rule: &str| ships("c/3", 5, Symmetry::C1).with_rule(rule.parse().unwrap());
    let refused = [
        under("B03/S23"),
        under("B2/S34H"),
        under("345/2/4"),
        ships("c/3", 0, Symmetry::C1),
        ships("c/3", 33, Symmetry::C1),
        ships("c/3", 8, Symmetry::Gutter),
    ];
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

    let stopped = ships("c/7", 15, Symmetry::Mirror).run(Some(Duration::ZERO), &one_thread()).unwrap();
    assert_eq!((stopped.result, stopped.width), (Verdict::Unknown, Some(15)));
    assert!(stopped.depth > 0 && stopped.partial.is_some());
}

#[test]
fn shards_and_parts_come_to_the_same_verdict() {
    for (width, verdict) in [(11, Verdict::None), (15, Verdict::Found)] {
        let (search, folder) = (ships("c/3", width, Symmetry::Mirror), tempfile::tempdir().unwrap());
        let paths = [1, 2, 3].map(|index| folder.path().join(index.to_string()));
        for (index, path) in (1..).zip(&paths) {
            Ledger::open(search.clone(), Shard::new(index, 3).unwrap(), Some(path))
                .unwrap()
                .run(&one_thread())
                .unwrap();
        }
        assert_eq!(merge::<Ships>(&paths).unwrap().result, verdict);

        let mut ledger = Ledger::open(search.with_widths(9..=width), Shard::WHOLE, None).unwrap();
        while ledger.fraction() < 1.0 {
            for mut part in ledger.split(3) {
                assert!(
                    ledger.fraction() == 1.0 || ledger.add(part.clone(), &one_thread()).is_err(),
                    "it has not been run"
                );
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
    let search = ships("c/3", 15, Symmetry::Mirror);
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

#[test]
fn a_checkpoint_of_the_first_version_carries_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    std::fs::write(&path, include_str!("../../../tests/data/ships-unfinished-v1.json")).unwrap();
    let search = ships("2c/5", 15, Symmetry::Gutter).with_widths(15..=16);
    let mut ledger = Ledger::open(search, Shard::WHOLE, Some(&path)).unwrap();
    assert_eq!(ledger.part().report().unwrap().depth, 4);
    assert_eq!(ledger.run(&one_thread()).unwrap().width, Some(15));
    assert_eq!(ledger.report().unwrap().result, Verdict::Found);
}
