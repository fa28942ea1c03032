//! A range of a census's tasks, and doing them on all threads.

use std::fmt;
use std::str::FromStr;

use super::basins::{self, Sorter};
use super::follow::Follower;
use super::gardens;
use super::judge::Judge;
use super::memo::Memo;
use super::model::Model;
use super::sieve::Sieve;
use super::subject::Subject;
use super::tally::Tally;
use crate::jobs::ledger;
use crate::jobs::ledger::{Observer, Worker};
use crate::model::grid::size_text;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// A thread takes about so many classes at a time: some milliseconds of work.
const CLASSES_A_TURN: u128 = 1 << 21;
/// Fewer classes than this do not repay starting a thread.
const CLASSES_A_THREAD: u128 = 1 << 13;

/// A piece of a census that can be sent to another process or machine, run there, and sent back.
///
/// It prints as, and parses from, one line of JSON in the format of a checkpoint.
/// [`Ledger`](super::Ledger) makes parts and adds them up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part(pub(super) ledger::Part<Subject>);

impl Part {
    /// Does the work, and returns the part with its counts.
    pub fn run(mut self, options: &Options) -> Result<Self> {
        work(&mut self.0, options, &mut |_| Ok(()))?;
        Ok(self)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self)
    }
}

/// Does the tasks that are left. If it fails, what was done is kept.
pub(super) fn work(
    part: &mut ledger::Part<Subject>,
    options: &Options,
    observer: &mut Observer<Subject>,
) -> Result<()> {
    let model = Model::new(part.job().clone());
    let garden_task = model.subject.prefixes();
    let has_gardens = part.is_left(garden_task);
    if has_gardens {
        gardens::check_memory(&model, options)?;
    }
    follow_states(part, &model, options, observer)?;
    if has_gardens {
        let tally = Tally { gardens_of_eden: Some(gardens::count(&model, options)?), ..Tally::default() };
        part.complete(garden_task..garden_task + 1, tally);
    }
    Ok(())
}

/// Does the tasks that are left, except for counting Gardens of Eden.
pub(super) fn follow_states(
    part: &mut ledger::Part<Subject>,
    model: &Model,
    options: &Options,
    observer: &mut Observer<Subject>,
) -> Result<()> {
    let (subject, progress) = (&model.subject, options.progress());
    progress.begin(format!("Census of the {} {}", size_text(&subject.size), subject.topology));
    let tasks_for = |classes: u128| ((classes * model.symmetries.len() as u128) >> subject.task_bits()).max(1) as u64;
    let workers = part.tasks_left().div_ceil(tasks_for(CLASSES_A_THREAD)).clamp(1, options.threads() as u64);
    let new_worker = || {
        let bytes = options.memory() / workers / if subject.lists_cycles { 2 } else { 1 };
        let sorter = subject.lists_cycles.then(|| Sorter::new(&model.space, &model.symmetries, bytes, progress));
        let judge = Judge::new(Memo::new(&model.space, bytes, progress), &model.symmetries, sorter);
        let sieve = Sieve::new(options.level(), &model.symmetries, subject.task_bits());
        Counter { subject, sieve, follower: Follower::new(options.level(), judge) }
    };
    let mut observer = |part: &ledger::Part<Subject>| {
        basins::check_count(part.tally().basins.len())?;
        observer(part)
    };
    part.work_in_turns(subject.prefixes(), workers, tasks_for(CLASSES_A_TURN), progress, &mut observer, new_worker)
}

/// Sifts out the least state of each class in a task, and follows those.
struct Counter<'a> {
    subject: &'a Subject,
    sieve: Sieve<'a>,
    follower: Follower<'a>,
}

impl Worker<Subject> for Counter<'_> {
    fn work(&mut self, task: u64) -> Result<()> {
        self.sieve.sift(self.subject.first_state(task), &mut |block| self.follower.follow(block))
    }

    fn hand_in(&mut self) -> Result<Tally> {
        self.follower.finish()
    }

    fn learn(&mut self, so_far: &Tally) {
        self.follower.adopt(so_far.records);
    }
}
