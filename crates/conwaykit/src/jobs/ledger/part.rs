//! A range of tasks, what is left of it, and its counts so far.

use std::ops::Range;

use super::job::Job;
use super::shard::Shard;
use crate::runtime::error::{Error, Result};

/// It prints as, and parses from, one line of JSON in the format of a checkpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part<J: Job> {
    pub(super) job: J,
    pub(super) shard: Shard,
    pub(super) tasks: Range<u64>,
    /// The tasks that are not in the tally yet: ascending, apart, and none empty.
    pub(super) to_do: Vec<Range<u64>>,
    pub(super) tally: J::Tally,
}

impl<J: Job> Part<J> {
    /// Some tasks of a shard, with nothing done.
    pub(crate) fn new(job: J, shard: Shard, tasks: Range<u64>) -> Self {
        let to_do = if tasks.is_empty() { Vec::new() } else { vec![tasks.clone()] };
        Self { job, shard, tasks, to_do, tally: J::Tally::default() }
    }

    pub(crate) fn job(&self) -> &J {
        &self.job
    }

    pub(crate) fn shard(&self) -> Shard {
        self.shard
    }

    pub(crate) fn tally(&self) -> &J::Tally {
        &self.tally
    }

    pub(crate) fn tasks_left(&self) -> u64 {
        self.to_do.iter().map(|tasks| tasks.end - tasks.start).sum()
    }

    pub(crate) fn is_left(&self, task: u64) -> bool {
        self.to_do.iter().any(|left| left.contains(&task))
    }

    /// How much is done, from 0 to 1.
    pub(crate) fn fraction(&self) -> f64 {
        1.0 - self.tasks_left() as f64 / (self.tasks.end - self.tasks.start).max(1) as f64
    }

    /// The tasks left, in ranges of at most `length`.
    pub(super) fn pieces(&self, length: u64) -> impl Iterator<Item = Range<u64>> + Send + use<J> {
        self.to_do.clone().into_iter().flat_map(move |Range { start, end }| {
            (0..(end - start).div_ceil(length)).map(move |piece| {
                let first = start + piece * length;
                first..end.min(first.saturating_add(length))
            })
        })
    }

    /// Adds the counts of some tasks, and says so; or does nothing if any of them is not left to do.
    pub(crate) fn complete(&mut self, tasks: Range<u64>, tally: J::Tally) -> bool {
        let Some(index) = self.to_do.iter().position(|left| left.start <= tasks.start && tasks.end <= left.end) else {
            return false;
        };
        let around = [self.to_do[index].start..tasks.start, tasks.end..self.to_do[index].end];
        self.to_do.splice(index..=index, around.into_iter().filter(|left| !left.is_empty()));
        J::add(&mut self.tally, tally);
        true
    }

    pub(super) fn check_finished(&self) -> Result<()> {
        if self.tasks_left() == 0 {
            return Ok(());
        }
        let percent = (100.0 * self.fraction()).floor();
        Err(Error::invalid(format!("shard {} is not finished: it is {percent}% done", self.shard)))
    }

    pub(super) fn check_job(&self, wanted: &J) -> Result<()> {
        if self.job == *wanted {
            return Ok(());
        }
        let (mut found, wanted) = (self.job.to_string(), wanted.to_string());
        if found == wanted {
            found = format!("{found}, {}", J::hidden_difference());
        }
        Err(Error::invalid(format!("this belongs to a {} of the {found}, not of the {wanted}", J::NOUN)))
    }

    /// Refuses a part that is not of the same job and shard as `whole`.
    pub(super) fn check_belongs(&self, whole: &Self) -> Result<()> {
        self.check_job(&whole.job)?;
        if self.shard != whole.shard {
            return Err(Error::invalid(format!("this belongs to shard {}, not to shard {}", self.shard, whole.shard)));
        }
        Ok(())
    }
}
