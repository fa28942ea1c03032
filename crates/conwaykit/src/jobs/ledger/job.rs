//! A kind of work, and a range of its tasks with their counts so far.

use std::fmt::{Debug, Display};
use std::ops::{AddAssign, Range};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::shard::Shard;
use crate::runtime::{Argument, Error, Options, Result, memory};

/// A tally of up to this many bytes is no larger than the program's own tables, so any budget allows it.
const SMALL_TALLY: u64 = 1 << 20;

/// Work that a [`Ledger`](super::Ledger) can keep: a [census](crate::census), a [soup search](crate::soups) or a
/// search for [ships](crate::ships).
///
/// It prints so as to follow "a census of the", as `5x5 torus under B3/S23` does. It serialises as a checkpoint
/// has it, with no key named `shard`, `tasks`, `to_do` or `tally`.
pub trait Job: Clone + Debug + Display + Eq + Send + Sync + Serialize + DeserializeOwned {
    /// What messages call the work. It follows "a", as `census` does.
    const NOUN: &str;
    /// The `format` of its checkpoints.
    const FORMAT: &str;
    /// The `version` of its checkpoints, which covers the numbering of the tasks as well as the keys.
    /// The job and its tally read every earlier version too.
    const VERSION: u64;

    /// The counts of some tasks, as a checkpoint has them. The default is that of none. A sum must not depend
    /// on the order or the grouping of its terms.
    type Tally: AddAssign + Clone + Debug + Default + Eq + Send + Serialize + DeserializeOwned;
    /// The answer, which serialises as the command's JSON.
    type Report: Send + Serialize;

    /// The job in its normal form, unless it makes no sense. The other methods are given only such a job.
    fn checked(self) -> Result<Self>;

    /// Whether two jobs have the same tasks, so that their tallies add up.
    fn has_tasks_of(&self, other: &Self) -> bool {
        self == other
    }

    /// The tasks are numbered from 0 to one less than this.
    fn tasks(&self) -> u64;

    /// Roughly the time that one thread takes for a task.
    fn seconds_a_task(&self, options: &Options) -> Result<f64>;

    /// Does the tasks that are left. If it fails, what was done is kept.
    fn work(part: &mut Part<Self>, options: &Options, observer: &mut Observer<Self>) -> Result<()>;

    /// The job as it is sent away with some of its tasks.
    fn for_tasks(&self, _tasks: &Range<u64>) -> Self {
        self.clone()
    }

    /// Readies what a checkpoint of this job holds for the work to go on.
    fn resume(&self, _stored: &mut Part<Self>) {}

    /// What is left, as about `count` parts.
    fn split(part: &Part<Self>, count: usize) -> Vec<Part<Self>> {
        let length = part.tasks_left().div_ceil(count.max(1) as u64).max(1);
        part.chunks(length).map(|tasks| Part::new(part.job.for_tasks(&tasks), part.shard, tasks)).collect()
    }

    /// Counts one of those parts once it has been run, unless it has been counted already.
    fn add(whole: &mut Part<Self>, part: Part<Self>) -> Result<()> {
        if part.tasks_left() > 0 {
            return Err(Error::invalid(format!("this part of the {} has not been run", Self::NOUN)));
        }
        if part.tasks.is_empty() || whole.complete(part.tasks, part.tally) {
            return Ok(());
        }
        Err(Error::invalid(format!("this part of the {} has been counted already", Self::NOUN)))
    }

    /// Roughly the memory that a tally takes, together with its report and the text of that.
    fn bytes(tally: &Self::Tally) -> u64;

    /// Whether some run could have stored this tally.
    fn is_possible(&self, tally: &Self::Tally) -> bool;

    /// See [`Part::report`].
    fn report(part: &Part<Self>) -> Result<Self::Report>;
}

/// Is told of a part each time that more of it is done. An error stops the work.
pub(crate) type Observer<'a, J> = dyn FnMut(&Part<J>) -> Result<()> + Send + 'a;

/// Some tasks of a job, which can be sent to another process or machine, run there, and sent back.
///
/// It prints as, and parses from, one line of JSON in the format of a checkpoint.
#[derive(Clone, Debug, derive_more::PartialEq, Eq, Serialize)]
#[serde(bound = "")]
pub struct Part<J: Job> {
    #[serde(flatten)]
    pub(crate) job: J,
    pub(super) shard: Shard,
    pub(crate) tasks: Range<u64>,
    /// The tasks that are not in the tally yet: ascending, apart, and none empty.
    pub(crate) to_do: Vec<Range<u64>>,
    pub(crate) tally: J::Tally,
    /// That of the text that it was read from.
    #[serde(skip)]
    #[partial_eq(skip)]
    pub(crate) version: u64,
}

impl<J: Job> Part<J> {
    /// Some tasks of a shard, with nothing done.
    pub(crate) fn new(job: J, shard: Shard, tasks: Range<u64>) -> Self {
        let to_do = if tasks.is_empty() { Vec::new() } else { vec![tasks.clone()] };
        Self { job, shard, tasks, to_do, tally: J::Tally::default(), version: J::VERSION }
    }

    /// The same tasks with another tally.
    pub(crate) fn with_tally(&self, tally: J::Tally) -> Self {
        Self { tally, ..Self::new(self.job.clone(), self.shard, self.tasks.clone()) }
    }

    /// Does its tasks, and returns it with their counts.
    pub fn run(mut self, options: &Options) -> Result<Self> {
        J::work(&mut self, options, &mut |_| Ok(()))?;
        Ok(self)
    }

    /// The answer for the tasks that are done. A census has one only at the end, and other jobs at any time.
    pub fn report(&self) -> Result<J::Report> {
        J::report(self)
    }

    /// Its shard, unless that is the whole job.
    pub(crate) fn shard(&self) -> Option<Shard> {
        (self.shard != Shard::WHOLE).then_some(self.shard)
    }

    pub(crate) fn tasks_left(&self) -> u64 {
        self.to_do.iter().map(|tasks| tasks.end - tasks.start).sum()
    }

    pub(crate) fn task_count(&self) -> u64 {
        self.tasks.end - self.tasks.start
    }

    pub(crate) fn tasks_done(&self) -> u64 {
        self.task_count() - self.tasks_left()
    }

    /// How much is done, from 0 to 1.
    pub(crate) fn fraction(&self) -> f64 {
        1.0 - self.tasks_left() as f64 / self.task_count().max(1) as f64
    }

    /// The tasks left, in ranges of at most `length`.
    pub(super) fn chunks(&self, length: u64) -> impl Iterator<Item = Range<u64>> + Send + use<J> {
        self.to_do.clone().into_iter().flat_map(move |Range { start, end }| {
            (0..(end - start).div_ceil(length)).map(move |chunk| {
                let first = start + chunk * length;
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
        self.tally += tally;
        true
    }

    /// Makes some tasks, which are not in the tally, left to do.
    pub(crate) fn reopen(&mut self, tasks: impl IntoIterator<Item = u64>) {
        self.to_do.extend(tasks.into_iter().map(|task| task..task + 1));
        self.to_do.sort_unstable_by_key(|left| left.start);
        self.to_do.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
    }

    /// Refuses a tally that has outgrown the memory budget.
    pub(crate) fn check_memory(&self, options: &Options) -> Result<()> {
        if J::bytes(&self.tally) <= options.memory().max(SMALL_TALLY) {
            return Ok(());
        }
        let (noun, budget) = (J::NOUN, memory::readable(options.memory().into()));
        let cause = format!("what this {noun} has found needs more than the {budget} of memory that may be used");
        Err(Error::too_large(cause).settled_by(Argument::Named("memory")))
    }

    pub(crate) fn check_finished(&self) -> Result<()> {
        if self.tasks_left() == 0 {
            return Ok(());
        }
        let percent = (100.0 * self.fraction()).floor();
        Err(Error::invalid(format!("shard {} is not finished: it is {percent}% done", self.shard)))
    }

    pub(super) fn check_job(&self, wanted: &J) -> Result<()> {
        if self.job.has_tasks_of(wanted) {
            return Ok(());
        }
        let (mut found, wanted) = (self.job.to_string(), wanted.to_string());
        // Of all that a job holds, only a twist or a shift does not print.
        if found == wanted {
            found += ", with its edges joined another way";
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
