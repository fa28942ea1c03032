//! Splitting, saving, resuming and merging.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::forget_what_version_2_added;
use crate::jobs::census::tally::Tally;
use crate::jobs::census::{Census, Report};
use crate::jobs::ledger::{self, Job, Ledger, Shard};
use crate::model::{Edges, Topology};
use crate::runtime::{ErrorKind, Options, Progress, Result};
use crate::testing::Dice;

type Part = ledger::Part<Census>;

fn merge(paths: &[impl AsRef<Path>]) -> Result<Report> {
    ledger::merge::<Census>(paths)
}

fn open(census: &Census, path: &Path) -> Ledger<Census> {
    Ledger::open(census.clone(), Shard::WHOLE, Some(path)).unwrap()
}

fn finish_shard(census: &Census, folder: &Path, index: u64, count: u64) -> PathBuf {
    let path = folder.join(format!("{index}-of-{count}"));
    Ledger::open(census.clone(), Shard::new(index, count).unwrap(), Some(&path)).unwrap().run(&Options::new()).unwrap();
    path
}

fn as_version_1(report: &Report) -> Value {
    let mut json = serde_json::to_value(report).unwrap();
    forget_what_version_2_added(&mut json);
    json
}

fn check_only_new_counts_are_missing(report: &Report, census: &Census) {
    let whole = census.run(&Options::new()).unwrap();
    assert_eq!(as_version_1(report), as_version_1(&whole));
    assert!(report.periods.iter().zip(&whole.periods).all(|(ours, theirs)| ours.examples == theirs.examples));
    assert!(report.periods.iter().all(|row| row.states.is_none()));
    assert_eq!((&report.transients, &report.cycles), (&None, &None));
}

#[test]
fn the_tasks_visit_every_prefix_once() {
    for columns in 1..=25 {
        let census = Census::new(&[1, columns]);
        let mut firsts: Vec<_> = (0..census.prefixes()).map(|task| census.first_state(task)).collect();
        firsts.sort_unstable();
        assert!(firsts.into_iter().eq((0..1 << columns).step_by(1 << census.task_bits())));
    }
}

#[test]
fn any_split_merges_to_the_whole() {
    let klein = Topology::Klein { edges: Edges::TopBottom, shifted: true };
    let seeds = Census::new(&[4, 4]).with_rule("B2/S".parse().unwrap()).with_topology(klein);
    for census in [Census::new(&[4, 5]), Census::new(&[2, 2]).with_cycles(), seeds.with_cycles()] {
        let whole = census.run(&Options::new().with_threads(3)).unwrap();
        for split in [&[(1, 1)][..], &[(3, 3), (1, 3), (2, 3)], &[(1, 2), (4, 6), (9, 12), (10, 12), (6, 6)]] {
            let folder = tempfile::tempdir().unwrap();
            let paths: Vec<_> = split.iter().map(|&(i, n)| finish_shard(&census, folder.path(), i, n)).collect();
            assert_eq!(merge(&paths).unwrap(), whole);
        }
    }
}

#[test]
fn parts_in_any_order_and_a_resumed_run_add_up_to_the_whole() {
    let (mut dice, options) = (Dice::new(1), Options::new());
    let whole = Census::new(&[4, 5]).run(&options).unwrap();
    for done in [0, 1, 6, 12] {
        let folder = tempfile::tempdir().unwrap();
        let (census, path) = (Census::new(&[4, 5]), folder.path().join("saved"));
        let mut ledger = open(&census, &path);
        let mut parts = ledger.split(13);
        for _ in 0..done {
            let sent = parts.swap_remove(dice.below(parts.len()));
            assert!(ledger.add(sent.clone(), &options).unwrap_err().to_string().contains("not been run"));
            let returned = sent.to_string().parse::<Part>().unwrap().run(&options).unwrap().to_string();
            ledger.add(returned.parse().unwrap(), &options).unwrap();
            assert!(ledger.add(returned.parse().unwrap(), &options).unwrap_err().to_string().contains("already"));
        }
        assert!(ledger.report().is_err());
        ledger.save().unwrap();
        assert_eq!(open(&census, &path).fraction(), ledger.fraction());
        assert_eq!(open(&census, &path).run(&options).unwrap(), whole);
        assert_eq!(open(&census, &path).report().unwrap(), whole);
    }
}

#[test]
fn an_interrupted_run_keeps_its_work() {
    let folder = tempfile::tempdir().unwrap();
    let census = Census::new(&[4, 6]).with_topology(Topology::Box);
    let saved = || open(&census, &folder.path().join("saved"));
    let progress = Progress::new();
    let stopped = std::thread::scope(|scope| {
        let run = scope.spawn(|| saved().run(&Options::new().with_progress(progress.clone())));
        while progress.fraction().is_none() && !run.is_finished() {
            std::thread::yield_now();
        }
        progress.cancel();
        run.join().unwrap()
    });
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!(saved().fraction() > 0.0);
    assert_eq!(saved().run(&Options::new()).unwrap(), census.run(&Options::new()).unwrap());
}

#[test]
fn any_changed_or_missing_byte_is_noticed() {
    let part = Ledger::open(Census::new(&[3, 4]), Shard::WHOLE, None)
        .unwrap()
        .split(1)
        .remove(0)
        .run(&Options::new())
        .unwrap();
    let text = part.to_string();
    for at in 0..text.len() {
        let mut changed = text.clone().into_bytes();
        changed[at] ^= 1;
        assert!(String::from_utf8(changed).unwrap().parse::<Part>().is_err(), "byte {at} of {text}");
        assert!(text[..at].parse::<Part>().is_err());
    }
    let newer = text.replace("\"version\":2", "\"version\":3").parse::<Part>().unwrap_err();
    assert!(newer.to_string().contains("version 3"));
}

#[test]
fn a_checkpoint_of_version_1_is_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    fs::write(&path, include_str!("../../../../tests/data/census-4x5-unfinished.json")).unwrap();
    let mut ledger = open(&Census::new(&[4, 5]), &path);
    assert!((0.2..0.8).contains(&ledger.fraction()));
    check_only_new_counts_are_missing(&ledger.run(&Options::new()).unwrap(), &Census::new(&[4, 5]));
}

/// Written by version 0.1.0, with what that version printed for them.
const RELEASED: [(&str, &str); 3] = [
    (
        include_str!("../../../../tests/data/census-v1/klein.json"),
        include_str!("../../../../tests/data/census-v1/klein-report.json"),
    ),
    (
        include_str!("../../../../tests/data/census-v1/shifted.json"),
        include_str!("../../../../tests/data/census-v1/shifted-report.json"),
    ),
    (
        include_str!("../../../../tests/data/census-v1/box.json"),
        include_str!("../../../../tests/data/census-v1/box-report.json"),
    ),
];

#[test]
fn checkpoints_of_version_1_give_the_same_reports() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    for (checkpoint, report) in RELEASED {
        fs::write(&path, checkpoint).unwrap();
        let merged = merge(&[&path]).unwrap();
        assert_eq!(as_version_1(&merged), report.parse::<Value>().unwrap());
        let part: Part = checkpoint.parse().unwrap();
        assert_eq!(part.to_string().parse::<Part>().unwrap(), part);
        let census = Census::new(&merged.size).with_topology(merged.topology).with_rule(merged.rule.clone());
        check_only_new_counts_are_missing(&merged, &census);
    }
}

#[test]
fn a_shard_of_version_1_merges_with_a_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let (census, old) = (Census::new(&[4, 5]), folder.path().join("old"));
    fs::write(&old, include_str!("../../../../tests/data/census-v1/first-half.json")).unwrap();
    let new = finish_shard(&census.clone().with_cycles(), folder.path(), 2, 2);
    check_only_new_counts_are_missing(&merge(&[&old, &new]).unwrap(), &census);
    check_only_new_counts_are_missing(&merge(&[&new, &old]).unwrap(), &census);
}

#[test]
fn a_checkpoint_of_version_2_is_resumed_with_its_list_of_cycles() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    fs::write(&path, include_str!("../../../../tests/data/census-v2/4x5-unfinished.json")).unwrap();
    let mut ledger = open(&Census::new(&[4, 5]), &path);
    assert!((0.2..0.8).contains(&ledger.fraction()));
    assert_eq!(ledger.run(&Options::new()).unwrap(), Census::new(&[4, 5]).with_cycles().run(&Options::new()).unwrap());
}

#[test]
fn a_shard_counts_the_states_that_end_in_the_cycles_of_others() {
    let report =
        Ledger::open(Census::new(&[5, 5]), Shard::new(3, 500).unwrap(), None).unwrap().run(&Options::new()).unwrap();
    assert!(report.periods.len() > report.examples.len());
    assert_eq!(report.periods.iter().map(|row| row.states).sum::<Option<u128>>(), Some(report.states));
}

#[test]
fn all_2_to_the_64_states_of_8x8_are_stored_and_printed_exactly() {
    let census = Census::new(&[8, 8]);
    let tasks = 0..census.tasks();
    let mut part = Part::new(census, Shard::WHOLE, tasks.clone());
    part.complete(tasks, Tally { states: 1 << 64, ..Tally::default() });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    fs::write(&path, part.to_string()).unwrap();
    let json = serde_json::to_string(&merge(&[path]).unwrap()).unwrap();
    assert!(json.contains(r#""states":18446744073709551616,"#), "{json}");
}

#[test]
fn a_foreign_file_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let census = Census::new(&[3, 4]);
    let path = finish_shard(&census, folder.path(), 1, 1);
    let before = fs::read(&path).unwrap();
    for other in [
        Census::new(&[4, 3]),
        census.clone().with_topology(Topology::Box),
        census.clone().with_topology(Topology::ShiftedTorus { edges: Edges::TopBottom, shift: 1 }),
        census.clone().with_rule("B36/S23".parse().unwrap()),
    ] {
        assert_eq!(Ledger::open(other, Shard::WHOLE, Some(&path)).unwrap_err().path(), Some(&*path));
    }
    assert!(Ledger::open(census, Shard::new(1, 2).unwrap(), Some(&path)).is_err());
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn a_merge_names_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    // With more shards than tasks, even an empty one must be missed.
    let shard = |index, count| finish_shard(&Census::new(&[3, 3]), folder.path(), index, count);
    let (unfinished, foreign) = (folder.path().join("unfinished"), folder.path().join("foreign"));
    open(&Census::new(&[3, 3]), &unfinished);
    open(&Census::new(&[2, 3]), &foreign).run(&Options::new()).unwrap();
    for (paths, cause) in [
        (vec![shard(2, 5), shard(3, 5), shard(5, 5)], "missing from the merge: shard 1/5, shard 4/5"),
        (vec![shard(1, 5)], "shards 2/5 to 5/5"),
        (vec![shard(1, 2), shard(5, 5)], "between shard 1/2 and shard 5/5"),
        (vec![shard(1, 2), shard(2, 2), shard(1, 2)], "1-of-2: shard 1/2 repeats"),
        (vec![shard(1, 2), shard(2, 2), shard(3, 5)], "overlaps"),
        (vec![unfinished], "unfinished: shard 1/1 is not finished"),
        (vec![shard(1, 2), foreign], "foreign: this belongs to a census of the 2x3 torus"),
        (vec![folder.path().join("absent")], "absent: "),
        (vec![], "no checkpoints"),
    ] {
        let error = merge(&paths).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
