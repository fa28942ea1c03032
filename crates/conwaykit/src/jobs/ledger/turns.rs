//! Doing a part's tasks on several threads, which take turns to fetch a few.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::job::Job;
use super::part::Part;
use crate::runtime::error::Result;
use crate::runtime::progress::Progress;
use crate::runtime::sync::lock;
use crate::runtime::threads;

/// Even a little work is dealt out in this many turns a thread, so that the threads end together.
const MIN_TURNS: u64 = 8;
/// A slow turn hands in its counts on the way, so that progress shows and little can be lost.
const HAND_IN_EVERY: Duration = Duration::from_millis(500);

/// Does tasks on one thread.
pub(crate) trait Worker<J: Job> {
    /// Does one task, or queues it to be done by the next [`Worker::hand_in`].
    fn work(&mut self, task: u64) -> Result<()>;

    /// The counts of all the tasks that it was given since it last handed in.
    fn hand_in(&mut self) -> Result<J::Tally>;

    /// Sees everybody's counts so far, in case they save it work.
    fn learn(&mut self, _so_far: &J::Tally) {}
}

/// Is told of a part each time that more of it is done. An error stops the work.
pub(crate) type Observer<'a, J> = dyn FnMut(&Part<J>) -> Result<()> + Send + 'a;

/// Where the threads fetch tasks and hand in their counts.
struct Desk<'a, 'b, J: Job> {
    part: &'a mut Part<J>,
    turns: Box<dyn Iterator<Item = Range<u64>> + Send + 'a>,
    observer: &'a mut Observer<'b, J>,
}

impl<J: Job> Part<J> {
    /// Does the tasks that are left below `end`. Each of `workers` threads makes its own worker, and
    /// takes at most `longest_turn` tasks at a time. If the work fails, what was handed in is kept.
    pub(crate) fn work_in_turns<W: Worker<J>>(
        &mut self,
        end: u64,
        workers: u64,
        longest_turn: u64,
        progress: &Progress,
        observer: &mut Observer<J>,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<()> {
        let length = longest_turn.min(self.tasks_left().div_ceil(workers * MIN_TURNS)).max(1);
        let turns = self.pieces(length).map(|tasks| tasks.start..tasks.end.min(end));
        let turns = Box::new(turns.filter(|tasks| !tasks.is_empty()));
        let desk = Mutex::new(Desk { part: self, turns, observer });
        let results = threads::each(0..workers, |_| {
            let result = take_turns(&desk, new_worker(), progress);
            if result.is_err() {
                // One thread's failure ends the others' work too.
                lock(&desk).turns = Box::new(std::iter::empty());
            }
            result
        });
        results.into_iter().collect()
    }
}

fn take_turns<J: Job>(desk: &Mutex<Desk<J>>, mut worker: impl Worker<J>, progress: &Progress) -> Result<()> {
    worker.learn(&lock(desk).part.tally);
    loop {
        let Some(tasks) = lock(desk).turns.next() else { return Ok(()) };
        let mut first = tasks.start;
        let mut started = Instant::now();
        for task in tasks.clone() {
            progress.check()?;
            worker.work(task)?;
            let end = task + 1;
            if end == tasks.end || started.elapsed() > HAND_IN_EVERY {
                let tally = worker.hand_in()?;
                let Desk { part, observer, .. } = &mut *lock(desk);
                part.complete(first..end, tally);
                progress.set_fraction(part.fraction());
                observer(part)?;
                worker.learn(&part.tally);
                first = end;
                started = Instant::now();
            }
        }
    }
}
