//! The checkpoint file of a shard.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::job::Job;
use super::lock::Lock;
use super::part::Part;
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::file::write_whole;

const SAVE_EVERY: Duration = Duration::from_secs(2);
/// Room for a thousand examples of each of thousands of periods.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub(super) struct Checkpoint {
    path: PathBuf,
    saved: Instant,
    lock: Option<Lock>,
}

impl Checkpoint {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, saved: Instant::now(), lock: None }
    }

    /// What the file holds, if it exists. A file of another job or shard than `part` is refused.
    pub(super) fn read<J: Job>(&self, part: &Part<J>) -> Result<Option<Part<J>>> {
        let stored = match read(&self.path) {
            Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::NotFound) => return Ok(None),
            stored => stored?,
        };
        stored.check_belongs(part).map_err(|error| error.in_file(&self.path))?;
        Ok(Some(stored))
    }

    /// Keeps other runs off the file until [`Checkpoint::release`], and returns what it holds by now.
    pub(super) fn claim<J: Job>(&mut self, part: &Part<J>) -> Result<Option<Part<J>>> {
        let lock = match self.lock.take() {
            Some(lock) => lock,
            None => Lock::take(&self.path)?,
        };
        let stored = self.read(part)?;
        self.lock = Some(lock);
        Ok(stored)
    }

    pub(super) fn release(&mut self) {
        self.lock = None;
    }

    /// Writes the file. Unless it is claimed already, it is claimed just for that.
    pub(super) fn save<J: Job>(&mut self, part: &Part<J>) -> Result<()> {
        let is_claimed = self.lock.is_some();
        if !is_claimed {
            self.claim(part)?;
        }
        self.saved = Instant::now();
        let written = write_whole(&self.path, |out| Ok(writeln!(out, "{part}")?));
        if !is_claimed {
            self.release();
        }
        written
    }

    /// The last task can take long, so all before it are saved at once.
    pub(super) fn save_if_due<J: Job>(&mut self, part: &Part<J>) -> Result<()> {
        if self.saved.elapsed() >= SAVE_EVERY || part.tasks_left() <= 1 { self.save(part) } else { Ok(()) }
    }
}

/// Reads the checkpoint of a whole shard.
pub(super) fn read<J: Job>(path: &Path) -> Result<Part<J>> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        let part: Part<J> = String::from_utf8_lossy(&bytes).parse()?;
        if part.tasks != part.shard.of(part.job.tasks()) {
            return Err(Error::invalid(format!("this is only a piece of shard {}, not its checkpoint", part.shard)));
        }
        Ok(part)
    };
    read().map_err(|error| error.in_file(path))
}
