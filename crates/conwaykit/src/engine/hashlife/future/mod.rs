//! The recursion: the middle of a square, some generations on.
//!
//! A square of level k can tell 2^(k-2) generations. Nine overlapping squares of half its side take
//! the first half of those, and four made from their middles take the second. For a step of any
//! other length, each level takes the first half or skips it, by one binary digit, and leaves the
//! rest to the level below. So a step needs only one future beside the full one at each level.
//!
//! Nearly all the time goes in waiting for memory. So many squares of a level go through each stage
//! together, and their cache misses overlap.

mod layered;
mod sharing;

use num_bigint::BigUint;

use super::bits::Bits;
use super::layers::{Layering, on_layers};
use super::node::{CLAIMED, Span};
use super::offers::{Task, Worker};
use super::shapes::Shaper;
use super::store::Stop;
use super::streams::Samples;
use crate::model::pattern::tree::{EMPTY, Id, descend, quad_at};

/// The most squares that go through a stage together.
pub(super) const LARGEST_BATCH: usize = 256;
/// Squares that are fewer levels above the lowest are done before another thread could start on them.
const SHARED_HEIGHT: u32 = 2;
/// The places in [`Pass::seen`].
const SEEN: usize = 1 << 11;

/// A step, as every thread sees it.
pub(super) struct Plan<'a> {
    /// One less than the generations of the step.
    pub(super) digits: BigUint,
    pub(super) stamp: u32,
    pub(super) batch_size: usize,
    pub(super) layering: Option<Layering>,
    /// The leaves, if they are of the kind in which streams can be found.
    pub(super) bits: Option<&'a Bits>,
}

/// One thread's work on a step.
pub(super) struct Pass<'a> {
    pub(super) shaper: Shaper<'a>,
    /// The squares that the recursion was working on when it stopped. With those and their futures,
    /// starting again soon reaches the same place.
    pub(super) held: Vec<Id>,
    /// It looks out for streams if it has these.
    pub(super) samples: Option<Samples>,
    plan: &'a Plan<'a>,
    worker: Option<Worker<'a>>,
    lowest: u32,
    /// Up to this level, a square's share of the step is all that it can tell.
    full_level: u32,
    spare_lists: Vec<Vec<Id>>,
    /// Weeds most repeats out of a list. One that slips through costs only a little time.
    seen: Box<[Id; SEEN]>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(shaper: Shaper<'a>, plan: &'a Plan<'a>, worker: Option<Worker<'a>>) -> Self {
        let (lowest, full_level) = (shaper.lowest(), plan.digits.trailing_ones() as u32 + 2);
        Self {
            shaper,
            held: Vec::new(),
            samples: None,
            plan,
            worker,
            lowest,
            full_level,
            spare_lists: Vec::new(),
            seen: Box::new([EMPTY; SEEN]),
        }
    }

    /// The middle of a square after its share of the step.
    pub(super) fn after_step(&mut self, id: Id, level: u32) -> Result<Id, Stop> {
        let span = self.span_at(level, Span::Partial(self.plan.stamp));
        self.learn(&[id], Task { level, span, is_layered: self.plan.layering.is_some() })?;
        Ok(self.future(id, span))
    }

    fn span_at(&self, level: u32, above: Span) -> Span {
        if level <= self.full_level { Span::Full } else { above }
    }

    #[inline(always)]
    fn future(&self, id: Id, span: Span) -> Id {
        let future = self.shaper.finder.node(id).future(span);
        if span != Span::Full && id == EMPTY { EMPTY } else { future }
    }

    /// It may still hold what it was last used for.
    fn list(&mut self) -> Vec<Id> {
        self.spare_lists.pop().unwrap_or_default()
    }

    /// Works out the futures that are not known yet.
    fn learn(&mut self, ids: &[Id], task: Task) -> Result<(), Stop> {
        let (mut unknown, mut count) = (self.list(), 0);
        unknown.resize(ids.len(), EMPTY);
        for &id in ids {
            // No branch here, as it could not be predicted. The order is kept, since it is roughly that of space.
            let is_new = std::mem::replace(&mut self.seen[id as usize % SEEN], id) != id;
            unknown[count] = id;
            count += usize::from(is_new & (self.future(id, task.span) >= CLAIMED));
        }
        unknown.truncate(count);
        ids.iter().for_each(|&id| self.seen[id as usize % SEEN] = EMPTY);
        if self.worker.is_some() && task.level >= self.lowest + SHARED_HEIGHT {
            self.share(&unknown, task)?;
            for &id in &unknown {
                self.help_until(task.level, |pass| pass.future(id, task.span) < CLAIMED)?;
            }
        } else {
            unknown.chunks(self.plan.batch_size).try_for_each(|batch| self.work_out(batch, task))?;
        }
        self.spare_lists.push(unknown);
        Ok(())
    }

    fn work_out(&mut self, batch: &[Id], task: Task) -> Result<(), Stop> {
        if batch.is_empty() {
            return Ok(());
        }
        if let (Some(samples), Some(bits)) = (&mut self.samples, self.plan.bits) {
            samples.take(&mut self.shaper, bits, batch, task.level)?;
        }
        if task.is_layered {
            return descend(task.level, || self.work_out_layers(batch, task));
        }
        if task.level > self.lowest {
            return descend(task.level, || self.work_out_by_halves(batch, task));
        }
        let mut futures = self.list();
        self.shaper.step(batch, self.generations_of_lowest(task.span), &mut futures)?;
        self.remember(batch, task.span, futures);
        Ok(())
    }

    fn generations_of_lowest(&self, span: Span) -> u32 {
        let (most, low_digits) = (1 << (self.lowest - 2), self.plan.digits.iter_u32_digits().next().unwrap_or(0));
        if span == Span::Full { most } else { low_digits % most + 1 }
    }

    fn remember(&mut self, ids: &[Id], span: Span, futures: Vec<Id>) {
        let squares = self.shaper.finder.squares;
        ids.iter().zip(&futures).for_each(|(&id, &future)| squares.node(id).remember(span, future));
        self.spare_lists.push(futures);
    }

    fn work_out_by_halves(&mut self, batch: &[Id], task: Task) -> Result<(), Stop> {
        let mut lists = [self.list(), self.list(), self.list()];
        let outcome = self.take_halves(batch, task, &mut lists);
        let [nines, fours, futures] = lists;
        if outcome.is_err() {
            self.held.extend(nines.into_iter().chain(fours));
            return outcome;
        }
        self.remember(batch, task.span, futures);
        self.spare_lists.extend([fours, nines]);
        Ok(())
    }

    /// Fills the lists with the nine overlapping squares of each, the four made from their middles, and its future.
    fn take_halves(&mut self, batch: &[Id], task: Task, [nines, fours, found]: &mut [Vec<Id>; 3]) -> Result<(), Stop> {
        let Task { level, span, is_layered } = task;
        nines.clear();
        fours.clear();
        if span == Span::Full || self.plan.digits.bit((level - 3).into()) {
            on_layers(&mut self.shaper, is_layered, batch, nines, |shaper, ids, nines| shaper.nines(ids, nines))?;
            self.learn(nines, Task { level: level - 1, span: Span::Full, is_layered })?;
            found.clear();
            found.extend(nines.iter().map(|&id| self.future(id, Span::Full)));
        } else {
            let middles = |shaper: &mut Shaper, ids: &[Id], found: &mut _| shaper.middles_of_nines(ids, level, found);
            on_layers(&mut self.shaper, is_layered, batch, found, middles)?;
        }
        let mut quarters = self.list();
        quarters.clear();
        for nine in found.as_chunks::<9>().0 {
            let middles: &[[Id; 3]; 3] = bytemuck::cast_ref(nine);
            let at = |x, y| quad_at(middles, x, y);
            quarters.extend_from_slice([at(0, 0), at(1, 0), at(0, 1), at(1, 1)].as_flattened());
        }
        on_layers(&mut self.shaper, is_layered, &quarters, fours, |shaper, ids, wholes| shaper.join(ids, wholes))?;

        let below = self.span_at(level - 1, span);
        self.learn(fours, Task { level: level - 1, span: below, is_layered })?;
        quarters.clear();
        quarters.extend(fours.iter().map(|&id| self.future(id, below)));
        on_layers(&mut self.shaper, is_layered, &quarters, found, |shaper, ids, wholes| shaper.join(ids, wholes))?;
        self.spare_lists.push(quarters);
        Ok(())
    }
}
