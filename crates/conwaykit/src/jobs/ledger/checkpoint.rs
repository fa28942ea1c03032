//! The checkpoint file of a shard.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::job::{Job, Part};
use super::lock::Lock;
use crate::runtime::file::write_whole;
use crate::runtime::{Error, ErrorKind, Result, memory};

const SAVE_EVERY: Duration = Duration::from_secs(2);
/// A large checkpoint is saved less often: work goes on for this many times as long as a save took.
const WORK_FOR_A_SAVE: u32 = 10;
/// A disk may be full only for a moment, so work goes on until saves have failed for this long.
const PATIENCE: Duration = Duration::from_secs(20);
/// The memory that a byte of the file takes once it has been read.
const BYTES_A_BYTE: u64 = 6;

#[derive(Debug)]
pub(super) struct Checkpoint {
    path: PathBuf,
    next_save: Instant,
    failing_since: Option<Instant>,
    /// The claim on the file, while there is one.
    pub(super) lock: Option<Lock>,
}

impl Checkpoint {
    pub(super) fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), next_save: Instant::now() + SAVE_EVERY, failing_since: None, lock: None }
    }

    /// What the file holds, if it exists. A file of another job or shard than `part` is refused.
    pub(super) fn read<J: Job>(&self, part: &Part<J>) -> Result<Option<Part<J>>> {
        let mut stored = match read(&self.path) {
            Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::NotFound) => return Ok(None),
            stored => stored?,
        };
        stored.check_belongs(part).map_err(|error| error.in_file(&self.path))?;
        part.job.resume(&mut stored);
        Ok(Some(stored))
    }

    /// Keeps other runs off the file until its lock is dropped, and returns what it holds by now.
    pub(super) fn claim<J: Job>(&mut self, part: &Part<J>) -> Result<Option<Part<J>>> {
        let lock = match self.lock.take() {
            Some(lock) => lock,
            None => Lock::take(&self.path)?,
        };
        let stored = self.read(part)?;
        self.lock = Some(lock);
        Ok(stored)
    }

    /// Writes the file. Unless it is claimed already, it is claimed just for that.
    pub(super) fn save<J: Job>(&mut self, part: &Part<J>) -> Result<()> {
        let (started, is_claimed) = (Instant::now(), self.lock.is_some());
        if !is_claimed {
            self.claim(part)?;
        }
        let written = write_whole(&self.path, |out| Ok(writeln!(out, "{part}")?));
        if !is_claimed {
            self.lock = None;
        }
        self.next_save = Instant::now() + SAVE_EVERY.max(started.elapsed() * WORK_FOR_A_SAVE);
        written
    }

    pub(super) fn save_if_due<J: Job>(&mut self, part: &Part<J>) -> Result<()> {
        // The last task can take long, so all before it are saved at once.
        if Instant::now() < self.next_save && part.tasks_left() > 1 {
            return Ok(());
        }
        let saved = self.save(part);
        if saved.is_ok() {
            self.failing_since = None;
        }
        if saved.is_ok() || self.lock.is_none() {
            return saved;
        }
        let failing_since = self.failing_since.get_or_insert_with(Instant::now);
        if failing_since.elapsed() > PATIENCE { saved } else { Ok(()) }
    }
}

/// Reads the checkpoint of a whole shard.
pub(super) fn read<J: Job>(path: &Path) -> Result<Part<J>> {
    let part: Part<J> = read_text(path).and_then(|text| text.parse()).map_err(|error| error.in_file(path))?;
    if part.tasks != part.shard.of(part.job.tasks()) {
        let cause = format!("this is only a piece of shard {}, not its checkpoint", part.shard);
        return Err(Error::invalid(cause).in_file(path));
    }
    Ok(part)
}

/// Of a file that is no JSON object, the start is enough to refuse it by.
fn read_text(path: &Path) -> Result<String> {
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    if !start.trim_ascii_start().starts_with(b"{") {
        return Ok(String::from_utf8_lossy(start).into_owned());
    }
    let length = file.get_ref().metadata()?.len();
    memory::check_available(u128::from(length) * u128::from(BYTES_A_BYTE), "this checkpoint")?;
    // A pipe does not tell its length.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length.max(memory::available() / BYTES_A_BYTE)).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
