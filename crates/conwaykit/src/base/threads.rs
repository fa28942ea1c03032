//! Threads that live only as long as one call.
//!
//! There is no global pool, because a pool's threads do not survive `fork`, and Python's
//! `multiprocessing` forks.

use std::panic::resume_unwind;
use std::thread;

/// Runs `work` on every part at once, the first on this thread, and returns the results in order.
pub(crate) fn each<T: Send, R: Send>(parts: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut parts = parts.into_iter().peekable();
    let Some(first) = parts.next() else { return Vec::new() };
    if parts.peek().is_none() {
        return vec![work(first)];
    }
    thread::scope(|scope| {
        let work = &work;
        let others: Vec<_> = parts.map(|part| scope.spawn(move || work(part))).collect();
        let mut results = vec![work(first)];
        results.extend(others.into_iter().map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic))));
        results
    })
}
