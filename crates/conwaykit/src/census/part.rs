//! A range of a census's tasks, and doing them on all threads.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::follow::Follower;
use super::gardens;
use super::memo::Memo;
use super::model::Model;
use super::sieve::Sieve;
use super::subject::{Shard, Subject};
use super::tally::Tally;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::threads;

/// A thread takes about so many classes at a time: some milliseconds of work.
const CLASSES_A_TURN: u128 = 1 << 19;
/// Fewer classes than this do not repay starting a thread.
const CLASSES_A_THREAD: u128 = 1 << 13;
/// Even a small census is dealt out in this many turns a thread, so that the threads end together.
const MIN_TURNS: u64 = 8;
/// Under a rule with long runs a turn is slow, so its counts are handed in on the way.
const HAND_IN_EVERY: Duration = Duration::from_millis(500);

/// A piece of a census that can be sent to another process or machine, run there, and sent back.
///
/// It prints as, and parses from, one line of JSON in the format of a checkpoint.
/// [`Ledger`](super::Ledger) makes parts and adds them up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub(super) subject: Subject,
    pub(super) shard: Shard,
    pub(super) tasks: Range<u64>,
    /// The tasks that are not in the tally yet: ascending, apart, and none empty.
    pub(super) to_do: Vec<Range<u64>>,
    pub(super) tally: Tally,
}

/// Is told of a part each time that more of it is done.
pub(super) type Observer<'a> = dyn FnMut(&Part) -> Result<()> + Send + 'a;

impl Part {
    pub(super) fn new(subject: Subject, shard: Shard, tasks: Range<u64>) -> Self {
        let to_do = if tasks.is_empty() { Vec::new() } else { vec![tasks.clone()] };
        Self { subject, shard, tasks, to_do, tally: Tally::default() }
    }

    /// Does the work, and returns the part with its counts.
    pub fn run(mut self, options: &Options) -> Result<Self> {
        self.work(options, &mut |_| Ok(()))?;
        Ok(self)
    }

    pub(super) fn tasks_left(&self) -> u64 {
        self.to_do.iter().map(|tasks| tasks.end - tasks.start).sum()
    }

    pub(super) fn fraction(&self) -> f64 {
        1.0 - self.tasks_left() as f64 / (self.tasks.end - self.tasks.start).max(1) as f64
    }

    /// The tasks left, in ranges of at most `length`.
    pub(super) fn pieces(&self, length: u64) -> impl Iterator<Item = Range<u64>> + use<> {
        self.to_do.clone().into_iter().flat_map(move |Range { start, end }| {
            (0..(end - start).div_ceil(length))
                .map(move |piece| start + piece * length..end.min(start + (piece + 1) * length))
        })
    }

    /// Adds the counts of some tasks, and says so; or does nothing if any of them is not left to do.
    pub(super) fn complete(&mut self, tasks: Range<u64>, tally: Tally) -> bool {
        let Some(index) = self.to_do.iter().position(|left| left.start <= tasks.start && tasks.end <= left.end) else {
            return false;
        };
        let around = [self.to_do[index].start..tasks.start, tasks.end..self.to_do[index].end];
        self.to_do.splice(index..=index, around.into_iter().filter(|left| !left.is_empty()));
        self.tally.add(tally);
        true
    }

    /// Does the tasks that are left. If it fails, what was done is kept.
    pub(super) fn work(&mut self, options: &Options, observer: &mut Observer) -> Result<()> {
        let model = Model::new(self.subject.clone());
        let garden_task = self.subject.prefixes();
        let has_gardens = self.to_do.last().is_some_and(|left| left.contains(&garden_task));
        if has_gardens {
            gardens::check_memory(&model, options)?;
        }
        self.follow_states(&model, options, observer)?;
        if has_gardens {
            let tally = Tally { gardens_of_eden: Some(gardens::count(&model, options)?), ..Tally::default() };
            self.complete(garden_task..garden_task + 1, tally);
        }
        Ok(())
    }

    /// Does the tasks that are left, except for counting Gardens of Eden.
    pub(super) fn follow_states(&mut self, model: &Model, options: &Options, observer: &mut Observer) -> Result<()> {
        let (subject, progress) = (&model.subject, options.progress());
        progress.begin(format!("Census of the {} {}", crate::grid::size_text(&subject.size), subject.topology));
        let tasks_for =
            |classes: u128| ((classes * model.symmetries.len() as u128) >> subject.task_bits()).max(1) as u64;
        let workers = self.tasks_left().div_ceil(tasks_for(CLASSES_A_THREAD)).clamp(1, options.threads() as u64);
        let turn = tasks_for(CLASSES_A_TURN).min(self.tasks_left().div_ceil(workers * MIN_TURNS)).max(1);
        let turns = self.pieces(turn).map(|tasks| tasks.start..tasks.end.min(subject.prefixes()));
        let turns = Box::new(turns.filter(|tasks| !tasks.is_empty()));
        let desk = Mutex::new(Desk { part: self, turns, observer });
        let results = threads::each(0..workers, |_| {
            let memo = Memo::new(&model.space, options.memory() / workers, progress);
            let follower = Follower::new(options.level(), &model.symmetries, memo);
            // One thread's failure ends the others' work too.
            take_turns(&desk, model, follower, options)
                .inspect_err(|_| lock(&desk).turns = Box::new(std::iter::empty()))
        });
        results.into_iter().collect()
    }
}

/// Where the threads fetch tasks and hand in their counts.
struct Desk<'a, 'b> {
    part: &'a mut Part,
    turns: Box<dyn Iterator<Item = Range<u64>> + Send + 'a>,
    observer: &'a mut Observer<'b>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_turns(desk: &Mutex<Desk>, model: &Model, mut follower: Follower, options: &Options) -> Result<()> {
    let mut sieve = Sieve::new(&model.symmetries, model.subject.task_bits());
    loop {
        let (tasks, records) = {
            let mut desk = lock(desk);
            (desk.turns.next(), desk.part.tally.records)
        };
        let Some(tasks) = tasks else { return Ok(()) };
        follower.adopt(records);
        let (mut first, mut started) = (tasks.start, Instant::now());
        for task in tasks.clone() {
            options.progress().check()?;
            sieve.sift(model.subject.first_state(task), &mut |block| follower.follow(block))?;
            let end = task + 1;
            if end == tasks.end || started.elapsed() > HAND_IN_EVERY {
                let tally = follower.finish()?;
                let Desk { part, observer, .. } = &mut *lock(desk);
                part.complete(first..end, tally);
                options.progress().set_fraction(part.fraction());
                observer(part)?;
                follower.adopt(part.tally.records);
                (first, started) = (end, Instant::now());
            }
        }
    }
}
