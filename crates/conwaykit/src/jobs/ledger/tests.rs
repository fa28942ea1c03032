//! The ledger, on a job that only adds up the numbers of its tasks.

use std::path::Path;
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};

use super::{Job, Ledger, Observer, Part, Shard, Worker, merge};
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::progress::Progress;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Sum {
    below: u64,
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "numbers below {}", self.below)
    }
}

impl Job for Sum {
    const NOUN: &str = "sum";
    const FORMAT: &str = "conwaykit sum";
    const VERSION: u64 = 3;
    type Tally = u128;
    type Stored = Self;
    type StoredTally = u128;

    fn tasks(&self) -> u64 {
        self.below
    }

    fn add(total: &mut u128, more: u128) {
        *total += more;
    }

    fn store(&self, tally: &u128) -> (Self, u128) {
        (self.clone(), *tally)
    }

    fn restore(job: Self, tally: u128) -> Result<(Self, u128)> {
        Ok((job, tally))
    }
}

struct Adder(u128);

impl Worker<Sum> for Adder {
    fn work(&mut self, task: u64) -> Result<()> {
        self.0 += u128::from(task);
        Ok(())
    }

    fn hand_in(&mut self) -> Result<u128> {
        Ok(std::mem::take(&mut self.0))
    }
}

fn add_up(part: &mut Part<Sum>, observer: &mut Observer<Sum>) -> Result<()> {
    part.work_in_turns(u64::MAX, 3, 7, &Progress::new(), observer, || Adder(0))
}

fn open(path: &Path, shard: &str) -> Result<Ledger<Sum>> {
    Ledger::open(Sum { below: 1000 }, shard.parse()?, Some(path.to_owned()))
}

#[test]
fn shards_that_fail_and_resume_merge_to_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a", "b", "c"].map(|name| folder.path().join(name));
    for (path, shard) in paths.iter().zip(["3/4", "1/2", "4/4"]) {
        let mut stopped = open(path, shard).unwrap();
        assert!(stopped.run(|part, _| add_up(part, &mut |_| Err(Error::interrupted()))).is_err());
        let mut resumed = open(path, shard).unwrap();
        assert!(resumed.part().fraction() > 0.0 && resumed.finished().is_err());
        resumed.run(add_up).unwrap();
    }
    assert_eq!(*merge::<Sum>(&paths).unwrap().tally(), 499_500);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "no lock is left behind");
}

#[test]
fn the_last_of_2_to_the_64_tasks_are_done_and_stored() {
    let ledger = Ledger::open(Sum { below: u64::MAX }, Shard::new(u64::MAX / 3, u64::MAX / 3).unwrap(), None).unwrap();
    let mut part = ledger.split(2).remove(0);
    add_up(&mut part, &mut |_| Ok(())).unwrap();
    assert_eq!(*part.tally(), 2 * u128::from(u64::MAX) - 5);
    assert_eq!(part.to_string().parse::<Part<Sum>>().unwrap(), part);
    assert_eq!(ledger.split(2)[1].tasks_left(), 1);
}

#[test]
fn a_second_run_on_one_checkpoint_is_refused_while_the_first_works() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let (mut first, mut second) = (open(&path, "1/1").unwrap(), open(&path, "1/1").unwrap());
    let work = |part: &mut Part<Sum>, observer: &mut Observer<Sum>| {
        let refusal = second.run(add_up).unwrap_err();
        assert_eq!((refusal.kind(), refusal.path()), (ErrorKind::Io(io::ErrorKind::ResourceBusy), Some(&*path)));
        assert!(second.save().is_err());
        add_up(part, observer)
    };
    first.run(work).unwrap();
    // By now there is nothing left for it to do.
    assert_eq!(*second.run(|_, _| Ok(())).unwrap().tally(), 499_500);
}

#[test]
fn of_two_shards_that_start_together_on_one_checkpoint_only_one_runs() {
    for _ in 0..10 {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved");
        let run = |shard| Ok::<_, Error>(open(&path, shard)?.run(add_up)?.clone());
        let finished: Vec<_> = crate::runtime::threads::each(["1/2", "2/2"], run).into_iter().flatten().collect();
        assert_eq!(finished, [fs::read_to_string(&path).unwrap().parse().unwrap()]);
    }
}

#[test]
fn a_file_that_has_become_another_shard_s_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let mut first = open(&path, "1/2").unwrap();
    fs::remove_file(&path).unwrap();
    open(&path, "2/2").unwrap();
    assert!(first.run(add_up).unwrap_err().to_string().contains("belongs to shard 2/2"));
    assert!(first.save().is_err());
}

#[test]
fn the_checksum_is_of_the_stored_bytes() {
    let part = r#"{"later": [1], "below":9,"shard":"1/1","tasks":{"start":0,"end":9},"to_do":[],"tally":36}"#;
    let crc32 = crc32fast::hash(part.as_bytes());
    let text = format!(r#"{{"format":"conwaykit sum","version":3,"crc32":{crc32},"part":{part}}}"#);
    assert_eq!(*text.parse::<Part<Sum>>().unwrap().tally(), 36);
    assert!(text.replace("[1]", "[2]").parse::<Part<Sum>>().unwrap_err().to_string().contains("checksum"));
}
