//! The ledger, on a job that only adds up the numbers of its tasks.

use std::path::Path;
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};

use super::{Job, Ledger, Observer, Part, Shard, Worker, merge};
use crate::runtime::{Error, ErrorKind, Options, Result};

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
    type Report = u128;

    fn checked(self) -> Result<Self> {
        Ok(self)
    }

    fn tasks(&self) -> u64 {
        self.below
    }

    fn seconds_a_task(&self, _: &Options) -> Result<f64> {
        Ok(1e-9)
    }

    fn work(part: &mut Part<Self>, options: &Options, observer: &mut Observer<Self>) -> Result<()> {
        part.run_workers(u64::MAX, 3, 7, options, observer, || Adder(0))
    }

    fn bytes(_: &u128) -> u64 {
        16
    }

    fn is_possible(&self, _: &u128) -> bool {
        true
    }

    fn report(part: &Part<Self>) -> Result<u128> {
        Ok(part.tally)
    }
}

struct Adder(u128);

impl Worker<Sum> for Adder {
    fn work(&mut self, task: u64) -> Result<()> {
        self.0 += u128::from(task);
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.0 > 2000
    }

    fn take_tally(&mut self) -> Result<u128> {
        Ok(std::mem::take(&mut self.0))
    }

    fn learn(&mut self, _: &u128) {}
}

fn open(path: &Path, shard: &str) -> Result<Ledger<Sum>> {
    Ledger::open(Sum { below: 1000 }, shard.parse()?, Some(path))
}

#[test]
fn shards_that_fail_and_resume_merge_to_the_whole() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new());
    let paths = ["a", "b", "c"].map(|name| folder.path().join(name));
    for (path, shard) in paths.iter().zip(["3/4", "1/2", "4/4"]) {
        assert!(open(path, shard).unwrap().run_watched(&options, |_| Err(Error::interrupted())).is_err());
        let mut resumed = open(path, shard).unwrap();
        assert!(resumed.fraction() > 0.0 && resumed.report().is_err());
        resumed.run(&options).unwrap();
    }
    assert_eq!(merge::<Sum>(&paths).unwrap(), 499_500);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "no lock is left behind");
}

#[test]
fn the_last_of_2_to_the_64_tasks_are_done_and_stored() {
    let ledger = Ledger::open(Sum { below: u64::MAX }, Shard::new(u64::MAX / 3, u64::MAX / 3).unwrap(), None).unwrap();
    let part = ledger.split(2).remove(0).run(&Options::new()).unwrap();
    assert_eq!(part.tally, 2 * u128::from(u64::MAX) - 5);
    assert_eq!(part.to_string().parse::<Part<Sum>>().unwrap(), part);
    assert_eq!(ledger.split(2)[1].tasks_left(), 1);
}

#[test]
fn a_second_run_on_one_checkpoint_is_refused_while_the_first_works() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new());
    let path = folder.path().join("saved");
    let (mut first, mut second) = (open(&path, "1/1").unwrap(), open(&path, "1/1").unwrap());
    let mut refusals = Vec::new();
    let intrude = |_: &Part<Sum>| {
        if refusals.is_empty() {
            refusals = vec![second.run(&options).unwrap_err(), second.save().unwrap_err()];
        }
        Ok(())
    };
    first.run_watched(&options, intrude).unwrap();
    assert_eq!((refusals[0].kind(), refusals[0].path()), (ErrorKind::Io(io::ErrorKind::ResourceBusy), Some(&*path)));
    // By now there is nothing left for it to do.
    assert_eq!(second.run_watched(&options, |_| Err(Error::interrupted())).unwrap(), 499_500);
}

#[test]
fn a_lock_that_cannot_be_taken_stops_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let mut ledger = open(&path, "1/1").unwrap();
    fs::create_dir(folder.path().join(".saved.lock")).unwrap();
    assert!(ledger.run(&Options::new()).unwrap_err().to_string().contains(".saved.lock"));
    assert_eq!(ledger.fraction(), 0.0);
}

#[test]
fn work_whose_checkpoint_cannot_be_written_is_finished_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let mut ledger = open(&path, "1/1").unwrap();
    let spoil = |_: &Part<Sum>| {
        if path.is_file() {
            fs::remove_file(&path)?;
            fs::create_dir(&path)?;
        }
        Ok(())
    };
    assert_eq!(ledger.run_watched(&Options::new(), spoil).unwrap_err().path(), Some(&*path));
    assert_eq!(ledger.report().unwrap(), 499_500);
}

#[test]
fn of_two_shards_that_start_together_on_one_checkpoint_only_one_runs() {
    for _ in 0..10 {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved");
        let run = |shard| open(&path, shard)?.run(&Options::new());
        let finished: Vec<_> = crate::runtime::threads::each(["1/2", "2/2"], run).into_iter().flatten().collect();
        assert_eq!(finished, [fs::read_to_string(&path).unwrap().parse::<Part<Sum>>().unwrap().tally]);
    }
}

#[test]
fn a_file_that_has_become_another_shard_s_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let mut first = open(&path, "1/2").unwrap();
    fs::remove_file(&path).unwrap();
    open(&path, "2/2").unwrap();
    assert!(first.run(&Options::new()).unwrap_err().to_string().contains("belongs to shard 2/2"));
    assert!(first.save().is_err());
}

#[test]
fn a_checkpoint_of_any_length_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    open(&path, "1/1").unwrap().run(&Options::new()).unwrap();
    let padded = fs::read_to_string(&path).unwrap().replacen(',', &format!("{},", " ".repeat(65 << 20)), 1);
    fs::write(&path, padded).unwrap();
    assert_eq!(merge::<Sum>(&[path]).unwrap(), 499_500);
}

#[test]
fn the_checksum_is_of_the_stored_bytes() {
    let part = r#"{"later": [1], "below":9,"shard":"1/1","tasks":{"start":0,"end":9},"to_do":[],"tally":36}"#;
    let crc32 = crc32fast::hash(part.as_bytes());
    let text = format!(r#"{{"format":"conwaykit sum","version":3,"crc32":{crc32},"part":{part}}}"#);
    assert_eq!(text.parse::<Part<Sum>>().unwrap().tally, 36);
    assert!(text.replace("[1]", "[2]").parse::<Part<Sum>>().unwrap_err().to_string().contains("checksum"));
}
