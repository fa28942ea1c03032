//! Doing a part's tasks on several threads, each of which fetches a chunk at a time.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::job::{Job, Observer, Part};
use crate::runtime::environment::check_environment;
use crate::runtime::sync::lock;
use crate::runtime::{Options, Result, threads};

/// Even a little work is dealt out in this many chunks a thread, so that the threads end together.
const MIN_CHUNKS: u64 = 8;
/// A slow chunk is counted on the way, so that progress shows and little can be lost.
const COUNT_EVERY: Duration = Duration::from_millis(500);

/// Does tasks on one thread.
pub(crate) trait Worker<J: Job> {
    /// Does one task, or queues it to be done by the next [`Worker::take_tally`].
    fn work(&mut self, task: u64) -> Result<()>;

    /// Whether its counts have outgrown its share of the memory, and should be taken now.
    fn is_full(&self) -> bool;

    /// The counts of all the tasks that it was given since they were last taken.
    fn take_tally(&mut self) -> Result<J::Tally>;

    /// Sees everybody's counts so far, in case they save it work.
    fn learn(&mut self, so_far: &J::Tally);
}

/// What the threads share.
struct Queue<'a, 'b, J: Job> {
    part: &'a mut Part<J>,
    chunks: Box<dyn Iterator<Item = Range<u64>> + Send + 'a>,
    observer: &'a mut Observer<'b, J>,
    has_failed: bool,
}

impl<J: Job> Part<J> {
    /// Does the tasks that are left below `end`. Each of `workers` threads makes its own worker, and
    /// takes at most `longest_chunk` tasks at a time. If the work fails, what was counted is kept.
    pub(crate) fn run_workers<W: Worker<J>>(
        &mut self,
        end: u64,
        workers: u64,
        longest_chunk: u64,
        options: &Options,
        observer: &mut Observer<J>,
        new_worker: impl Fn() -> W + Sync,
    ) -> Result<()> {
        check_environment()?;
        let length = longest_chunk.min(self.tasks_left().div_ceil(workers * MIN_CHUNKS)).max(1);
        let chunks = self.chunks(length).map(|tasks| tasks.start..tasks.end.min(end));
        let chunks = Box::new(chunks.filter(|tasks| !tasks.is_empty()));
        let queue = Mutex::new(Queue { part: self, chunks, observer, has_failed: false });
        let results = threads::each(0..workers, |_| {
            let result = work(&queue, new_worker(), options);
            // One thread's failure ends the others' work too.
            lock(&queue).has_failed |= result.is_err();
            result
        });
        results.into_iter().collect()
    }
}

fn work<J: Job>(queue: &Mutex<Queue<J>>, mut worker: impl Worker<J>, options: &Options) -> Result<()> {
    worker.learn(&lock(queue).part.tally);
    loop {
        let Some(tasks) = lock(queue).chunks.next() else { return Ok(()) };
        let mut first = tasks.start;
        let mut started = Instant::now();
        for task in tasks.clone() {
            options.progress().check()?;
            worker.work(task)?;
            let end = task + 1;
            if end == tasks.end || worker.is_full() || started.elapsed() > COUNT_EVERY {
                let tally = worker.take_tally()?;
                let Queue { part, observer, has_failed, .. } = &mut *lock(queue);
                part.complete(first..end, tally);
                if *has_failed {
                    return Ok(());
                }
                options.progress().set_fraction(part.fraction());
                part.check_memory(options)?;
                observer(part)?;
                worker.learn(&part.tally);
                first = end;
                started = Instant::now();
            }
        }
    }
}
