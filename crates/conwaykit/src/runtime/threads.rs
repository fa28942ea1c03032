//! Threads that live only as long as one call.
//!
//! There is no global pool, because a pool's threads do not survive `fork`, and Python's
//! `multiprocessing` forks. The system may refuse a thread, and the work then goes on with fewer.

use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use crate::runtime::memory;
use crate::runtime::progress::{TICK, look_if_due};

/// The number of cores that this process may use.
pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// The most threads that are worth asking the system for.
pub(crate) fn most() -> usize {
    /// More threads than any machine has cores would only exhaust the operating system.
    const MOST_THREADS: u64 = 1024;
    /// The address space that the C library may set aside for a thread's stack and heap.
    const BYTES_A_THREAD: u64 = 72 << 20;
    // Under `ulimit -v`, threads may take a quarter of the room, so that the memory budget can still be had.
    static MOST: LazyLock<u64> = LazyLock::new(|| match memory::address_space() {
        Some(room) => MOST_THREADS.min(1 + room / 4 / BYTES_A_THREAD),
        None => MOST_THREADS,
    });
    *MOST as usize
}

/// Waits a short while for a value, first with so many spins and then by making way for other threads.
/// If none comes, the wait has grown long beside the cost of waking, and the caller should sleep.
#[inline]
pub(crate) fn poll_briefly<T>(spins: u32, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    const YIELDING: Duration = Duration::from_millis(1);
    for _ in 0..spins {
        if let Some(value) = ready() {
            return Some(value);
        }
        std::hint::spin_loop();
    }
    let clock = Instant::now();
    while clock.elapsed() < YIELDING {
        thread::yield_now();
        if let Some(value) = ready() {
            return Some(value);
        }
    }
    None
}

/// Runs `work` on every part, and returns the results in order. The first part runs on this thread,
/// and so does any for which no thread can be had, so parts must not wait for each other.
pub(crate) fn each<T: Send, R: Send>(parts: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut parts: Vec<T> = parts.into_iter().collect();
    if parts.len() <= 1 {
        return parts.pop().map(work).into_iter().collect();
    }
    thread::scope(|scope| {
        let helpers = Helper::spawn(scope, parts.len() - 1, &work);
        share_out(parts, helpers, &work)
    })
}

/// As [`each`], for parts that wait for each other. If they cannot all have a thread, none is run.
pub(crate) fn together<T: Send, R: Send>(parts: Vec<T>, work: impl Fn(T) -> R + Sync) -> Option<Vec<R>> {
    let wanted = parts.len().saturating_sub(1);
    thread::scope(|scope| {
        let helpers = Helper::spawn(scope, wanted, &work);
        (helpers.len() == wanted).then(|| share_out(parts, helpers, &work))
    })
}

fn share_out<T, R>(mut parts: Vec<T>, helpers: Vec<Helper<'_, T, R>>, work: &impl Fn(T) -> R) -> Vec<R> {
    let given = parts.split_off(parts.len() - helpers.len());
    for (helper, part) in helpers.iter().zip(given) {
        helper.post.send(part).expect("a helper waits for its part");
    }
    let mut results: Vec<R> = parts.into_iter().map(work).collect();
    for helper in helpers {
        while helper.ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            look_if_due();
        }
        results.extend(helper.thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
    }
    results
}

/// A thread that waits for one part. It ends without working if it is dropped first.
struct Helper<'scope, T, R> {
    post: Sender<T>,
    /// Closes when the thread ends. Unlike a join, a wait for that can be broken off.
    ended: Receiver<()>,
    thread: ScopedJoinHandle<'scope, Option<R>>,
}

impl<'scope, T: Send + 'scope, R: Send + 'scope> Helper<'scope, T, R> {
    /// As many as are `wanted`, or as the system gives.
    fn spawn(scope: &'scope Scope<'scope, '_>, wanted: usize, work: &'scope (impl Fn(T) -> R + Sync)) -> Vec<Self> {
        let mut helpers = Vec::new();
        while helpers.len() < wanted {
            let ((post, part), (running, ended)) = (mpsc::channel(), mpsc::channel());
            let help = move || {
                let _running = running;
                part.recv().ok().map(work)
            };
            match thread::Builder::new().spawn_scoped(scope, help) {
                Ok(thread) => helpers.push(Self { post, ended, thread }),
                Err(_) => break,
            }
        }
        helpers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_is_done_in_order_however_few_threads_there_are() {
        let double = |part: usize| 2 * part;
        for given in 0..4 {
            let results =
                thread::scope(|scope| share_out(vec![1, 2, 3, 4], Helper::spawn(scope, given, &double), &double));
            assert_eq!(results, [2, 4, 6, 8]);
        }
    }
}
