//! Long work that is cut into numbered tasks, so that it can be saved, resumed and shared out.
//!
//! A [`Job`], such as a census or a soup search, says how many tasks it has, how to do them, and how
//! their counts add up to a *tally*. The rest is the same for every job:
//!
//! - A [`Shard`] is a share of the tasks that the user names, such as `2/8`.
//! - A [`Part`] is a range of tasks with what is left of it and its tally so far. It travels as text.
//! - A [`Ledger`] is the part for a whole shard, with the checkpoint file that keeps it.
//! - [`merge`] joins the checkpoints of finished shards.
//!
//! Tallies add up to the same total in any order, so the result never depends on how the work was cut.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::census::Census;
//! use conwaykit::ledger::{Ledger, Part, Shard};
//!
//! let (census, options) = (Census::new(&[4, 4]), Options::new());
//! let mut ledger = Ledger::open(census.clone(), Shard::WHOLE, None)?;
//! for sent in ledger.split(8).iter().map(Part::to_string) {
//!     let returned = sent.parse::<Part<Census>>()?.run(&options)?.to_string(); // On any machine.
//!     ledger.add(returned.parse()?, &options)?;
//! }
//! assert_eq!(ledger.report()?, census.run(&options)?);
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod checkpoint;
mod job;
mod lock;
mod merge;
mod shard;
#[cfg(test)]
mod tests;
mod text;
mod workers;

use std::path::Path;
use std::time::Duration;

use crate::runtime::file::check_writable;
use crate::runtime::{ErrorKind, Limit, Options, Result};
use checkpoint::Checkpoint;

pub(crate) use job::Observer;
pub use job::{Job, Part};
pub use merge::merge;
pub use shard::Shard;
pub(crate) use workers::Worker;

/// A job in progress: what is done, what is left, and the checkpoint that keeps both.
///
/// [`Ledger::run`] does what is left on this machine. To do it elsewhere, [split](Ledger::split) it into
/// parts, and [add](Ledger::add) each once it has been run.
#[derive(Debug)]
pub struct Ledger<J: Job> {
    part: Part<J>,
    checkpoint: Option<Checkpoint>,
}

impl<J: Job> Ledger<J> {
    /// Checks the job and reads or creates its checkpoint, but does no work yet. A file that is not a
    /// checkpoint of this very job and shard is refused and left alone.
    pub fn open(job: J, shard: Shard, checkpoint: Option<&Path>) -> Result<Self> {
        let job = job.checked()?;
        let tasks = shard.of(job.tasks());
        let mut ledger = Self { part: Part::new(job, shard, tasks), checkpoint: checkpoint.map(Checkpoint::new) };
        let Some((path, checkpoint)) = checkpoint.zip(ledger.checkpoint.as_ref()) else { return Ok(ledger) };
        match checkpoint.read(&ledger.part)? {
            Some(stored) => ledger.part = stored,
            // A path that cannot be written fails now, and not after the first work.
            None => {
                check_writable(path)?;
                ledger.claim()?;
                ledger.save()?;
            }
        }
        Ok(ledger)
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.part.fraction()
    }

    /// Roughly how long [`Ledger::run`] would take. Finding that out takes a few hundredths of a second.
    pub fn estimate(&self, options: &Options) -> Result<Duration> {
        let seconds = self.part.job.seconds_a_task(options)? * self.part.tasks_left() as f64;
        Ok(Duration::try_from_secs_f64(seconds / options.threads() as f64).unwrap_or(Duration::MAX))
    }

    /// Does what is left. The checkpoint is saved every two seconds, at the end, and on failure. One that
    /// another run is using is refused.
    ///
    /// A failure loses no work that was done, even if it is the saving that fails: see [`Ledger::part`].
    pub fn run(&mut self, options: &Options) -> Result<J::Report> {
        self.run_watched(options, |_| Ok(()))
    }

    /// As [`Ledger::run`], but when the time is up it gives the [report](Part::report) of what is done by then.
    pub fn run_for(&mut self, timeout: Option<Duration>, options: &Options) -> Result<J::Report> {
        let limit = Limit::default().within(timeout.unwrap_or(Duration::MAX));
        match self.run_watched(options, |_| limit.check()) {
            Err(error) if error.kind() == ErrorKind::TimedOut => self.part.report(),
            outcome => outcome,
        }
    }

    /// As [`Ledger::run`], and shows `watch` the work so far, a few times a second. An error from it stops the work.
    pub fn run_watched(
        &mut self,
        options: &Options,
        mut watch: impl FnMut(&Part<J>) -> Result<()> + Send,
    ) -> Result<J::Report> {
        self.part.check_memory(options)?;
        if self.part.tasks_left() > 0 {
            self.claim()?;
            let worked = J::work(&mut self.part, options, &mut |part| {
                watch(part)?;
                self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save_if_due(part))
            });
            self.save()?;
            worked?;
        }
        self.report()
    }

    /// Keeps other runs off the checkpoint until [`Ledger::save`] is called or the ledger is dropped, and catches
    /// up with any that has been there. Call it before [`Ledger::split`]; [`Ledger::run`] makes its own claim.
    pub fn claim(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        let stored = checkpoint.claim(&self.part)?;
        if let Some(further) = stored.filter(|stored| stored.tasks_left() < self.part.tasks_left()) {
            self.part = further;
        }
        Ok(())
    }

    /// What is left, as about `count` parts of similar cost. A small job may give fewer. Parts of a search for ships
    /// bring back more to do, so that is split again until its [fraction](Ledger::fraction) is 1.
    pub fn split(&self, count: usize) -> Vec<Part<J>> {
        J::split(&self.part, count)
    }

    /// Counts a part that has been run, and saves the checkpoint if that is due. A part that is
    /// foreign, unfinished or counted already is refused.
    pub fn add(&mut self, part: Part<J>, options: &Options) -> Result<()> {
        part.check_belongs(&self.part)?;
        J::add(&mut self.part, part)?;
        self.part.check_memory(options)?;
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save_if_due(&self.part))
    }

    /// Saves the checkpoint now, if there is one, and gives up any claim on it.
    pub fn save(&mut self) -> Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        let saved = checkpoint.save(&self.part);
        checkpoint.lock = None;
        saved
    }

    /// The result, once nothing is left to do.
    pub fn report(&self) -> Result<J::Report> {
        self.part.check_finished()?;
        self.part.report()
    }

    /// The whole shard, as it stands.
    pub fn part(&self) -> &Part<J> {
        &self.part
    }

    /// The same, to be given more tasks, unless a checkpoint or other shards count on their number.
    pub(crate) fn open_ended(&mut self) -> Option<&mut Part<J>> {
        (self.checkpoint.is_none() && self.part.shard().is_none()).then_some(&mut self.part)
    }
}
