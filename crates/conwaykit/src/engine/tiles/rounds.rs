//! Rounds, in each of which every tile that is awake takes one step, on one thread or many.
//!
//! A round may last only microseconds, so helper threads stay for many rounds, and sleep between
//! them only if the wait grows long. They share the store under a read lock while they step pages. The leader takes the write
//! lock to end the round, and so waits only for threads that have work in hand: a helper that the
//! system has put aside holds nobody up.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;

use super::store::{Store, Updates};
use crate::runtime::Result;
use crate::runtime::sync::lock;
use crate::runtime::threads::poll_briefly;
use crate::runtime::wakeup::{ANY_TOPIC, Wakeup};

/// With fewer tiles awake, a thread costs more in cache traffic than it saves.
const TILES_PER_THREAD: usize = 96;
/// Fewer steps than this do not pay for starting a thread.
const STEPS_PER_THREAD: usize = 4096;
/// A waiting thread makes way for any other that wants its core after so many spins.
const SPINS: u32 = 256;

/// How many of `threads` are worth using for `rounds` rounds.
fn threads_for(threads: usize, awake: usize, rounds: u64) -> usize {
    let steps = awake.saturating_mul(usize::try_from(rounds).unwrap_or(usize::MAX));
    threads.min(awake / TILES_PER_THREAD).min(steps / STEPS_PER_THREAD).max(1)
}

/// Runs rounds until `left` is zero, every tile sleeps, or `carry_on` says to stop. That is asked
/// before each round, with the rounds left and the tiles awake.
pub(super) fn run(
    store: &mut Store,
    threads: usize,
    left: &mut u64,
    mut carry_on: impl FnMut(u64, usize) -> bool,
) -> Result<()> {
    store.spread()?;
    let mut begin_round = |awake: usize| {
        let wanted = *left > 0 && awake > 0 && carry_on(*left, awake);
        wanted.then(|| {
            *left -= 1;
            *left + 1
        })
    };
    loop {
        let awake = store.awake_count();
        let Some(rounds) = begin_round(awake) else { return Ok(()) };
        let size = threads_for(threads, awake, rounds);
        if size == 1 {
            let mut updates = store.take_updates();
            store.awake.pages.iter().for_each(|&page| store.step_page(page, &mut updates));
            store.end_round(std::iter::once(&mut updates))?;
            store.idle.push(updates);
            continue;
        }
        let (mut stopped, at_first) = (false, threads.min(awake / TILES_PER_THREAD));
        let workers = Workers::new(store, size);
        workers.lead(|awake| {
            let suits = (at_first / 2..2 * at_first).contains(&threads.min(awake / TILES_PER_THREAD));
            stopped = suits && begin_round(awake).is_none();
            suits && !stopped
        })?;
        let shares = workers.shares;
        store.idle.extend(shares.iter().rev().map(|share| std::mem::take(&mut *lock(&share.updates))));
        if stopped {
            return Ok(());
        }
    }
}

/// One thread's part of a round, on cache lines of its own.
#[repr(align(128))]
struct Share {
    /// How many of its pages have been taken, by it or by a thread that has finished its own.
    taken: AtomicUsize,
    updates: Mutex<Updates>,
}

struct Round<'a> {
    store: &'a mut Store,
    /// Each thread's stretch of the pages that are awake.
    stretches: Vec<Range<usize>>,
}

#[derive(Default)]
#[repr(align(128))]
struct Signals {
    round: AtomicUsize,
    dismissed: AtomicBool,
    wakeup: Wakeup,
}

struct Workers<'a> {
    round: RwLock<Round<'a>>,
    shares: Vec<Share>,
    signals: Signals,
}

/// Sends the helpers home however the leader leaves.
struct Dismissal<'a>(&'a Signals);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.dismissed.store(true, Relaxed);
        self.0.wakeup.send(ANY_TOPIC);
    }
}

impl Round<'_> {
    /// Cuts the pages into stretches with about the same number of tiles awake.
    fn deal(&mut self, awake: usize) {
        let (set, threads) = (&self.store.awake, self.stretches.len());
        let (mut end, mut dealt) = (0, 0);
        for (thread, stretch) in self.stretches.iter_mut().enumerate() {
            let start = end;
            while dealt < awake * (thread + 1) / threads {
                dealt += set.slots[set.pages[end]].count_ones() as usize;
                end += 1;
            }
            *stretch = start..end;
        }
    }
}

impl<'a> Workers<'a> {
    fn new(store: &'a mut Store, size: usize) -> Self {
        let awake = store.awake_count();
        let shares = (0..size).map(|_| Share { taken: 0.into(), updates: store.take_updates().into() }).collect();
        let mut round = Round { store, stretches: vec![0..0; size] };
        round.deal(awake);
        Self { round: RwLock::new(round), shares, signals: Signals { round: 1.into(), ..Signals::default() } }
    }

    /// Runs one round, and more while `another`, which is told the tiles awake, says so.
    fn lead(&self, mut another: impl FnMut(usize) -> bool) -> Result<()> {
        thread::scope(|scope| {
            let _dismissal = Dismissal(&self.signals);
            for helper in 1..self.shares.len() {
                // If the system has no thread to give, the others take this one's pages.
                let _ = thread::Builder::new().spawn_scoped(scope, move || self.help(helper));
            }
            loop {
                self.step_pages(0);
                let mut round = poll_briefly(SPINS, || self.round.try_write().ok())
                    .unwrap_or_else(|| self.round.write().unwrap_or_else(PoisonError::into_inner));
                round.stretches.fill(0..0);
                round.store.end_round(self.shares.iter().map(|share| lock(&share.updates)))?;
                let awake = round.store.awake_count();
                if !another(awake) {
                    return Ok(());
                }
                round.deal(awake);
                self.shares.iter().for_each(|share| share.taken.store(0, Relaxed));
                drop(round);
                self.signals.round.fetch_add(1, Relaxed);
                self.signals.wakeup.send(ANY_TOPIC);
            }
        })
    }

    fn help(&self, thread: usize) {
        let (Signals { round, dismissed, wakeup }, mut seen) = (&self.signals, 0);
        while !dismissed.load(Relaxed) {
            let latest = round.load(Relaxed);
            if latest != seen {
                seen = latest;
                self.step_pages(thread);
            }
            let has_news = || dismissed.load(Relaxed) || round.load(Relaxed) != seen;
            if poll_briefly(SPINS, || has_news().then_some(())).is_none() {
                wakeup.sleep_unless(ANY_TOPIC, has_news);
            }
        }
    }

    /// Steps this thread's pages, and then whatever the others have not reached.
    fn step_pages(&self, thread: usize) {
        let round = poll_briefly(SPINS, || self.round.try_read().ok())
            .unwrap_or_else(|| self.round.read().unwrap_or_else(PoisonError::into_inner));
        let mut updates = lock(&self.shares[thread].updates);
        for owner in (thread..self.shares.len()).chain(0..thread) {
            let pages = &round.store.awake.pages[round.stretches[owner].clone()];
            while let Some(&page) = pages.get(self.shares[owner].taken.fetch_add(1, Relaxed)) {
                round.store.step_page(page, &mut updates);
            }
        }
    }
}
