//! A shard in progress: what is done, what is left, and the checkpoint that keeps both.

use std::path::PathBuf;

use super::file::Checkpoint;
use super::job::Job;
use super::part::Part;
use super::shard::Shard;
use super::turns::Observer;
use crate::runtime::error::{Error, Result};

/// An open ledger does not keep others from its checkpoint: only one that is at work does.
#[derive(Debug)]
pub(crate) struct Ledger<J: Job> {
    part: Part<J>,
    checkpoint: Option<Checkpoint>,
}

impl<J: Job> Ledger<J> {
    /// Reads or creates the checkpoint. A file of anything else is refused and left alone.
    pub(crate) fn open(job: J, shard: Shard, path: Option<PathBuf>) -> Result<Self> {
        let tasks = shard.of(job.tasks());
        let mut ledger = Self { part: Part::new(job, shard, tasks), checkpoint: path.map(Checkpoint::new) };
        let Some(checkpoint) = &ledger.checkpoint else { return Ok(ledger) };
        if let Some(stored) = checkpoint.read(&ledger.part)? {
            ledger.part = stored;
        } else {
            // A path that cannot be written fails now, and not after the first work.
            ledger.claim()?;
            ledger.save()?;
        }
        Ok(ledger)
    }

    /// The whole shard, as it stands.
    pub(crate) fn part(&self) -> &Part<J> {
        &self.part
    }

    /// The whole shard, once nothing is left to do.
    pub(crate) fn finished(&self) -> Result<&Part<J>> {
        self.part.check_finished()?;
        Ok(&self.part)
    }

    /// Keeps other runs off the checkpoint until the next [`Ledger::save`], and catches up with any
    /// that has been there since the ledger was opened.
    pub(crate) fn claim(&mut self) -> Result<()> {
        if let Some(checkpoint) = &mut self.checkpoint
            && let Some(stored) = checkpoint.claim(&self.part)?
            && stored.tasks_left() < self.part.tasks_left()
        {
            self.part = stored;
        }
        Ok(())
    }

    /// Saves the checkpoint now, if there is one, and gives up any claim on it.
    pub(crate) fn save(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        let saved = checkpoint.save(&self.part);
        checkpoint.release();
        saved
    }

    /// Has `work` do what is left. The checkpoint is saved every two seconds, at the end, and on failure.
    pub(crate) fn run(&mut self, work: impl FnOnce(&mut Part<J>, &mut Observer<J>) -> Result<()>) -> Result<&Part<J>> {
        if self.part.tasks_left() > 0 {
            self.claim()?;
            let worked = work(&mut self.part, &mut |part| save_if_due(&mut self.checkpoint, part));
            self.save()?;
            worked?;
        }
        self.finished()
    }

    /// What is left, as about `count` parts of similar cost. A small job may give fewer.
    pub(crate) fn split(&self, count: usize) -> Vec<Part<J>> {
        let length = self.part.tasks_left().div_ceil(count.max(1) as u64).max(1);
        self.part.pieces(length).map(|tasks| Part::new(self.part.job.clone(), self.part.shard, tasks)).collect()
    }

    /// Counts a part that has been run, and saves the checkpoint if that is due. A part that is
    /// foreign, unfinished or counted already is refused.
    pub(crate) fn add(&mut self, part: Part<J>) -> Result<()> {
        part.check_belongs(&self.part)?;
        if part.tasks_left() > 0 {
            return Err(Error::invalid(format!("this part of the {} has not been run", J::NOUN)));
        }
        if !part.tasks.is_empty() {
            let is_new = self.part.complete(part.tasks, part.tally);
            if !is_new {
                return Err(Error::invalid(format!("this part of the {} has been counted already", J::NOUN)));
            }
        }
        save_if_due(&mut self.checkpoint, &self.part)
    }
}

fn save_if_due<J: Job>(checkpoint: &mut Option<Checkpoint>, part: &Part<J>) -> Result<()> {
    match checkpoint {
        Some(checkpoint) => checkpoint.save_if_due(part),
        None => Ok(()),
    }
}
