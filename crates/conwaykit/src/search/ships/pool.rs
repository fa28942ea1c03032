//! The walkers of one strip, on as many threads as there are.
//!
//! They work in short slices of time. Between two, whoever has nothing left gets half of what the busiest has, and the caller may
//! look at them all. A slice ends early if one walker is idle while another has enough to share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::paths::Paths;
use super::shared::Shared;
use super::walker::Walker;
use crate::runtime::{Limit, Options, Result, threads};

const SLICE: Duration = Duration::from_millis(50);
/// Fewer states than this would leave two walkers' batches half empty.
const WORTH_SHARING: usize = 1 << 11;
/// The memory that a walker may always take, and that a further one needs.
const BYTES_A_WALKER: u64 = 8 << 20;

pub(super) struct WalkerPool<'a> {
    shared: &'a Shared,
    options: &'a Options,
    most: usize,
    bytes_each: u64,
    pub(super) walkers: Vec<Walker<'a>>,
}

impl<'a> WalkerPool<'a> {
    pub(super) fn new(shared: &'a Shared, open: &[Paths], bytes: u64, options: &'a Options) -> Self {
        let most = options.threads().min((bytes / BYTES_A_WALKER) as usize).max(1);
        let bytes_each = (bytes / most as u64).max(BYTES_A_WALKER);
        let mut first = Walker::new(shared, options.level(), bytes_each);
        let mut open: Vec<_> = open.iter().collect();
        open.sort_by_cached_key(|paths| paths.depth());
        open.into_iter().for_each(|paths| first.adopt(paths));
        Self { shared, options, most, bytes_each, walkers: vec![first] }
    }

    pub(super) fn is_done(&self) -> bool {
        self.walkers.iter().all(|walker| walker.len() == 0)
    }

    /// All that is left to search.
    pub(super) fn open(&self) -> Vec<Paths> {
        self.walkers.iter().filter(|walker| walker.len() > 0).map(Walker::paths).collect()
    }

    /// Works for a slice, or until a walker has so many ships.
    pub(super) fn work(&mut self, ships: usize) -> Result<()> {
        self.share_out();
        let (limit, is_over) = (Limit::new(self.options).within(SLICE), AtomicBool::new(false));
        let busy: Vec<_> = self.walkers.iter_mut().filter(|walker| walker.len() > 0).collect();
        let is_any_idle = AtomicBool::new(busy.len() < self.most);
        let results = threads::each(busy, |walker| {
            let mut result = Ok(());
            while walker.len() > 0 && !is_over.load(Relaxed) {
                result = walker.step();
                let can_share = is_any_idle.load(Relaxed) && walker.len() >= WORTH_SHARING;
                if result.is_err() || can_share || walker.ships.len() >= ships || limit.is_due() {
                    is_over.store(true, Relaxed);
                }
            }
            is_any_idle.store(true, Relaxed);
            result
        });
        results.into_iter().collect()
    }

    fn share_out(&mut self) {
        loop {
            let idle = self.walkers.iter().position(|walker| walker.len() == 0).unwrap_or(self.walkers.len());
            let busiest = self.walkers.iter_mut().max_by_key(|walker| walker.len());
            let Some(busiest) = busiest.filter(|busiest| idle < self.most && busiest.len() >= WORTH_SHARING) else {
                return;
            };
            let half = busiest.share();
            if idle == self.walkers.len() {
                self.walkers.push(Walker::new(self.shared, self.options.level(), self.bytes_each));
            }
            self.walkers[idle].adopt(&half);
        }
    }
}
