//! A store with the threads that work on it.

use std::time::{Duration, Instant};

use super::finder::{Finder, Runs};
use super::future::{LARGEST_BATCH, Pass, Plan};
use super::layers::{layers_of, pair};
use super::leaves::Leaves;
use super::offers::Offers;
use super::root::Root;
use super::shapes::Shaper;
use super::store::{Stop, Store};
use super::streams::Samples;
use crate::model::pattern::tree::{EMPTY, Id};
use crate::runtime::{Error, Limit, Options, threads};

/// A step is worth more threads once it has taken so long.
const ALONE: Duration = Duration::from_micros(if cfg!(test) { 20 } else { 1500 });
/// The work that a thread has in hand must be a small part of the store: a square for so many nodes.
const NODES_A_SQUARE_IN_HAND: usize = 1 << 13;

/// Why a step did not finish.
pub(super) enum Halt {
    /// It may be started again. These are the squares that it was working on.
    Stopped(Stop, Vec<Id>),
    Failed(Error),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop, Vec::new())
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Workers {
    pub(super) store: Store,
    pub(super) limit: Limit,
    /// It also pauses when the store holds more than this.
    pub(super) most_bytes: Option<u64>,
    pub(super) threads: usize,
    /// They are taken only if they are there.
    pub(super) samples: Option<Samples>,
    /// Those of each thread that has worked.
    runs: Vec<Runs>,
    /// Whether the last step was long enough for more threads.
    is_busy: bool,
}

impl Workers {
    pub(super) fn new(store: Store, options: &Options) -> Self {
        let threads = options.threads().min(store.capacity() / NODES_A_SQUARE_IN_HAND * 8).max(1);
        Self {
            store,
            limit: Limit::new(options),
            most_bytes: None,
            threads,
            samples: None,
            runs: vec![Runs::default()],
            is_busy: false,
        }
    }

    /// The most squares that a thread takes through a stage together.
    pub(super) fn batch_size(&self) -> usize {
        (self.store.capacity() / NODES_A_SQUARE_IN_HAND / self.threads).clamp(1, LARGEST_BATCH)
    }

    /// Gives up the numbers that threads have reserved. The store must be left so before it is rearranged.
    pub(super) fn release(&mut self) {
        for runs in &mut self.runs {
            self.store.abandon(std::mem::take(runs));
        }
    }

    /// Does short work on this thread. It may be started more than once, and is never paused.
    pub(super) fn alone<T>(
        &mut self,
        leaves: &dyn Leaves,
        work: impl Fn(&mut Shaper) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let limit = Limit::new(self.limit.options());
        loop {
            let mut shaper = Shaper::new(Finder::new(&self.store, self.runs[0].clone(), &limit, 1), leaves);
            let outcome = work(&mut shaper);
            self.runs[0] = shaper.finder.runs;
            match outcome {
                Err(Stop::IndexFull) => self.grow()?,
                outcome => return outcome,
            }
        }
    }

    /// Replaces a root by its middle after a step, on at most so many threads.
    pub(super) fn step(
        &mut self,
        leaves: &dyn Leaves,
        plan: &Plan,
        root: &mut Root,
        threads: usize,
    ) -> Result<(), Halt> {
        let started = Instant::now();
        let outcome = loop {
            let alone_until = (threads > 1 && !self.is_busy).then(|| started + ALONE);
            match self.attempt(leaves, plan, root, if self.is_busy { threads } else { 1 }, alone_until) {
                Err(Halt::Stopped(Stop::NeedsThreads, _)) => self.is_busy = true,
                outcome => break outcome,
            }
        };
        root.narrow_to(outcome?);
        self.is_busy = started.elapsed() > ALONE;
        Ok(())
    }

    pub(super) fn grow(&mut self) -> Result<(), Stop> {
        self.release();
        self.store.grow(self.threads).or(Err(Stop::Full))
    }

    /// The first thread leads. If no more can be had, the others find that the work is over.
    fn attempt(
        &mut self,
        leaves: &dyn Leaves,
        plan: &Plan,
        root: &Root,
        threads: usize,
        alone_until: Option<Instant>,
    ) -> Result<[Id; 2], Halt> {
        let Self { store, limit, most_bytes, samples, runs, .. } = self;
        runs.resize(runs.len().max(threads), Runs::default());
        let (offers, first_samples) = ((threads > 1).then(|| Offers::new(threads)), *samples);
        let reports = threads::each(runs.iter_mut().take(threads).enumerate(), |(number, runs)| {
            let mut finder = Finder::new(store, runs.clone(), limit, threads);
            (finder.alone_until, finder.most_bytes) = (alone_until, *most_bytes);
            let mut pass =
                Pass::new(Shaper::new(finder, leaves), plan, offers.as_ref().map(|offers| offers.worker(number)));
            pass.samples = first_samples.filter(|_| number == 0);
            let outcome = match number {
                0 => lead(&mut pass, plan, root),
                // The others take up offers until the step is over.
                _ => pass.help_until(u32::MAX, |_| false).and(Err(Stop::OtherStopped)),
            };
            *runs = pass.shaper.finder.runs.clone();
            (outcome, std::mem::take(&mut pass.held), pass.samples)
        });
        *samples = reports[0].2;
        let stop = reports.iter().filter_map(|(outcome, ..)| outcome.err()).max().unwrap_or(Stop::OtherStopped);
        reports[0].0.map_err(|_| Halt::Stopped(stop, reports.iter().flat_map(|(_, held, _)| held).copied().collect()))
    }
}

fn lead(pass: &mut Pass, plan: &Plan, root: &Root) -> Result<[Id; 2], Stop> {
    if plan.layering.is_none() {
        return Ok([pass.after_step(root.layers[0], root.level)?, EMPTY]);
    }
    let whole = pair(&mut pass.shaper.finder, root.layers)?;
    let future = pass.after_step(whole, root.level)?;
    Ok(layers_of(&pass.shaper.finder, future))
}
