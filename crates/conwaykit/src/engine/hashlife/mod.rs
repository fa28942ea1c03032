//! HashLife: never work out the same future twice.
//!
//! Influence travels at most one cell a generation, so a square of side 4n fixes its middle square
//! of side 2n for the next n generations, whatever lies outside. Each distinct square is stored
//! once, with that answer. Repetitive patterns become lookups; chaotic ones run faster as tiles.
//!
//! A run is cut into steps that double in length, so that an interruption loses at most half of it.
//! When the store is full, the recursion unwinds, the store is collected, and the step starts again.
//! The same happens when an index must grow, so that while threads work nothing ever moves. A small store is
//! collected then instead, if that causes little [`rework`].

mod bands;
mod bits;
mod collect;
mod finder;
mod future;
mod index;
mod kernel;
mod lanes;
mod layers;
mod leaves;
mod node;
mod offers;
mod rework;
mod root;
mod shapes;
mod states;
mod store;
mod streams;
#[cfg(test)]
mod tests;
mod workers;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::engine::stepper::Stepper;
use crate::model::pattern::band::Band;
use crate::model::pattern::tree::{EMPTY, Id, Tree, check_level};
use crate::model::{Pattern, Universe};
use crate::runtime::progress::fraction;
use crate::runtime::{Engine, Error, ErrorKind, Limit, Options, Result};
use collect::Marks;
use future::Plan;
use kernel::Kernel;
use layers::Layering;
use node::Span;
use rework::Probes;
use root::Root;
use store::{Stop, Store};
use workers::{Halt, Workers};

pub(crate) use streams::Samples;

/// The length of the first step.
const FIRST_STEP: u32 = 1 << 8;

pub(crate) struct HashLife {
    workers: Workers,
    kernel: Kernel,
    layering: Option<Layering>,
    root: Root,
    /// The step for which the root has been made ready, if that was begun and not finished.
    ready_for: Option<BigUint>,
    /// The rule and topology, with no cells.
    blank: Pattern,
    generation: BigUint,
    /// The generations since the steps last began to double.
    run_up: BigUint,
    /// The step and the starting parity that each recent stamp stands for, the latest last.
    stamps: Vec<((BigUint, bool), u32)>,
    budget: u64,
    /// The longest step that the memory has been found to allow, if any has been too long.
    longest: Option<BigUint>,
    /// How many nodes and leaves were kept by the last collection during this step.
    kept: Option<[usize; 2]>,
    probes: Probes,
}

impl HashLife {
    /// Loads a pattern.
    pub(crate) fn new(pattern: &Pattern, options: &Options) -> Result<Self> {
        let kernel = Kernel::new(pattern.rule(), options.level())?;
        let store = Store::new(options.memory().saturating_sub(pattern.bytes() as u64), kernel.leaf_words())?;
        let mut workers = Workers::new(store, options);
        let planes = kernel.planes_of(pattern);
        let root = workers.alone(kernel.leaves(false), |shaper| kernel.load(&mut shaper.finder, &planes));
        let root = root.map_err(|stop| match stop {
            Stop::Paused => Error::interrupted(),
            _ => store::too_large(options.memory()),
        })?;
        Ok(Self {
            workers,
            kernel,
            layering: Band::of(pattern.topology()).filter(|band| !band.wraps).map(|_| Layering::Walls),
            root,
            ready_for: None,
            blank: pattern.with_cells_of(&Pattern::new()),
            generation: pattern.generation().clone(),
            run_up: BigUint::ZERO,
            stamps: Vec::new(),
            budget: options.memory(),
            longest: None,
            kept: None,
            probes: Probes::default(),
        })
    }

    /// Keeps streams that pass each other in separate layers from now on, if it can have any.
    pub(crate) fn with_streams(mut self) -> Self {
        if self.can_have_streams() {
            (self.layering, self.workers.samples) = (Some(Layering::Streams), None);
        }
        self
    }

    fn can_have_streams(&self) -> bool {
        self.band().is_none() && self.kernel.bits().is_some()
    }

    fn has_streams(&self) -> bool {
        self.layering == Some(Layering::Streams)
    }

    /// Looks out for such streams from now on, at a small cost.
    pub(crate) fn with_samples(mut self) -> Self {
        self.workers.samples = self.can_have_streams().then(Samples::default);
        self
    }

    /// What it has seen since this was last called.
    pub(crate) fn take_samples(&mut self) -> Samples {
        self.workers.samples.as_mut().map(Samples::taken_out).unwrap_or_default()
    }

    /// Pauses, as at a deadline, whenever it holds more than so many bytes.
    pub(crate) fn pause_beyond(&mut self, bytes: Option<u64>) {
        self.workers.most_bytes = bytes;
    }

    fn band(&self) -> Option<Band> {
        Band::of(self.blank.topology())
    }

    /// The generations that the next step will take, if it has that far to go.
    pub(crate) fn next_step(&self) -> BigUint {
        let wanted = self.run_up.clone().max(FIRST_STEP.into());
        match &self.longest {
            Some(longest) => wanted.min(longest.clone()),
            None => wanted,
        }
    }

    fn finish_step(&mut self, step: BigUint, is_odd: bool) {
        self.generation += &step;
        let was_collected = self.kept.take().is_some();
        if !was_collected && let Some(longest) = &mut self.longest {
            *longest <<= 1;
        }
        if !is_odd {
            self.run_up += step;
        }
    }

    /// Collects, so that the step can go on. If that does not help, it drops the work in hand and
    /// shortens the step.
    fn make_room(&mut self, held: &[Id], step: &BigUint) -> Result<()> {
        if self.collect(held) {
            // If two collections keep the same, the work between them has come to nothing.
            let is_stuck = self.kept == Some(self.workers.store.counts());
            self.kept = Some(self.workers.store.counts());
            if !is_stuck {
                return Ok(());
            }
        }
        let can_shorten = step.bits() > 1;
        if !can_shorten {
            return Err(store::too_large(self.budget));
        }
        let has_room = self.collect(&[]);
        if !has_room {
            return Err(store::too_large(self.budget));
        }
        self.longest = Some(BigUint::from(1u8) << (step.bits() - 2));
        Ok(())
    }

    /// Takes a step, or else says why it stopped.
    fn step(&mut self, generations: &BigUint, is_odd: bool) -> Result<(), Halt> {
        if self.ready_for.as_ref() != Some(generations) {
            self.root = self.made_ready(generations)?;
            self.ready_for = Some(generations.clone());
        }
        let stamp = self.stamp_for((generations.clone(), is_odd));
        let Self { workers, kernel, layering, kept, .. } = self;
        // What is known of lanes holds only from even generations.
        let (kernel, bits) = (kernel.leaves(is_odd), kernel.bits().filter(|_| !is_odd));
        let plan =
            Plan { digits: generations - 1u32, stamp, batch_size: workers.batch_size(), layering: *layering, bits };
        // One thread alone keeps the same squares each time if it is stuck, and so is seen to be.
        let is_cramped = kept.is_some_and(|kept| workers.store.share_of(kept) > 0.5);
        let mut root = self.root.clone();
        workers.step(kernel, &plan, &mut root, if is_cramped { 1 } else { workers.threads })?;
        if *layering == Some(Layering::Walls) {
            root.layers[1] = EMPTY;
        }
        let trimmed = workers.alone(kernel, |shaper| {
            let mut root = root.clone();
            root.trim(shaper).map(|()| root)
        });
        let root = trimmed.unwrap_or(root);
        check_level(root.level.into())?;
        (self.root, self.ready_for) = (root, None);
        Ok(())
    }

    /// A root whose middle will have all the cells after a step.
    fn made_ready(&mut self, generations: &BigUint) -> Result<Root, Halt> {
        let Some(band) = self.band() else {
            return Ok(self.workers.alone(self.kernel.leaves(false), |shaper| {
                let mut root = self.root.clone();
                // It may have been widened for a step that was given up.
                if self.ready_for.is_some() {
                    root.trim(shaper)?;
                }
                root.make_room(&mut shaper.finder, generations).map(|()| root)
            })?);
        };
        let options =
            Options::new().with_memory(self.budget).with_progress(self.workers.limit.options().progress().clone());
        let (planes, walls) = match bands::laid_out(band, &self.cells(), generations, &options) {
            Err(error) if error.kind() == ErrorKind::TooLarge => return Err(Stop::Full.into()),
            laid_out => laid_out?,
        };
        Ok(self.workers.alone(self.kernel.leaves(false), |shaper| {
            let mut root = self.kernel.load(&mut shaper.finder, &planes)?;
            root.layers[1] = self.kernel.load(&mut shaper.finder, std::slice::from_ref(&walls))?.layers[0];
            Ok(root)
        })?)
    }

    /// Steps of one length share a stamp, and so share what is known of their futures.
    fn stamp_for(&mut self, step: (BigUint, bool)) -> u32 {
        if let Some((_, stamp)) = self.stamps.iter().find(|(known, _)| *known == step) {
            return *stamp;
        }
        if self.stamps.last().is_some_and(|latest| latest.1 == u32::MAX) {
            self.workers.store.forget_partial_futures();
            self.stamps.clear();
        }
        let stamp = self.stamps.last().map_or(0, |latest| latest.1) + 1;
        self.stamps.drain(..self.stamps.len().saturating_sub(3));
        self.stamps.push((step, stamp));
        stamp
    }

    /// The pattern and the work in hand, and perhaps every future that can be reached from those.
    fn needed(&self, held: &[Id], with_futures: bool) -> Marks {
        let node = |id| self.workers.store.squares().node(id);
        let futures = |&id: &Id| [id, node(id).future(Span::Full), node(id).partial().1];
        Marks::new(&self.workers.store, held.iter().flat_map(futures).chain(self.root.layers), with_futures)
    }

    fn keep_only(&mut self, marks: &Marks) {
        marks.compact(&mut self.workers.store, self.workers.threads);
        self.root.layers = self.root.layers.map(|layer| marks.renamed(layer).unwrap_or(EMPTY));
        self.probes.rename(marks);
    }

    /// Frees what it can, keeping the pattern and the work in hand, and says whether that leaves room to go on.
    fn collect(&mut self, held: &[Id]) -> bool {
        self.workers.release();
        let (store, marks) = (&self.workers.store, self.needed(held, true));
        let marks = if store.share_of(marks.counts) > 0.5 { self.needed(held, false) } else { marks };
        if store.share_of(marks.counts) > 0.75 {
            return false;
        }
        self.keep_only(&marks);
        true
    }

    /// When an index is full, collects if that looks cheaper than growing, and says whether it did.
    fn collect_early(&mut self, held: &[Id]) -> bool {
        self.workers.release();
        if !rework::is_worth_probing(&self.workers.store) {
            return false;
        }
        let needed = self.needed(held, true);
        let Some(marks) = self.probes.judge(&self.workers.store, needed) else { return false };
        self.keep_only(&marks);
        true
    }

    /// A copy of the cells.
    fn cells(&self) -> Pattern {
        let planes = match &self.kernel {
            Kernel::Bits(..) => vec![self.tree()],
            Kernel::States(leaves) => {
                self.root.planes(self.workers.store.squares(), leaves.as_ref(), self.blank.trees().count())
            }
        };
        self.blank.with_trees(planes.into_iter().map(Into::into)).confined().with_generation(self.generation.clone())
    }

    /// The cells of both layers, under a two-state rule.
    fn tree(&self) -> Tree {
        let first = self.root.tree(&self.workers.store, 0);
        if !self.has_streams() || self.root.layers[1] == EMPTY {
            return first;
        }
        let second = self.root.tree(&self.workers.store, 1);
        if first.is_empty() { second } else { first.masked(&second, |first, second| first | second) }
    }
}

impl Stepper for HashLife {
    fn engine(&self) -> Engine {
        if self.has_streams() { Engine::Stream } else { Engine::HashLife }
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The work on an unfinished step is remembered.
    fn advance_to(&mut self, target: &BigUint, limit: &Limit) -> Result<()> {
        if *target <= self.generation {
            return Ok(());
        }
        let (start, progress) = (self.generation.clone(), limit.options().progress());
        self.workers.limit = limit.clone();
        while self.generation < *target {
            progress.check()?;
            progress.set_fraction(fraction(&start, &self.generation, target));
            // Full futures are known only from even generations.
            let is_odd = self.kernel.alternates() && self.generation.is_odd();
            let step = if is_odd { 1u8.into() } else { self.next_step().min(target - &self.generation) };
            match self.step(&step, is_odd) {
                Ok(()) => self.finish_step(step, is_odd),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Stopped(Stop::Paused, _)) => return progress.check(),
                Err(Halt::Stopped(Stop::IndexFull, held)) => {
                    if !self.collect_early(&held) && self.workers.grow().is_err() {
                        self.make_room(&held, &step)?;
                    }
                }
                Err(Halt::Stopped(_, held)) => self.make_room(&held, &step)?,
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<Universe> {
        Ok(self.cells().into())
    }
}
