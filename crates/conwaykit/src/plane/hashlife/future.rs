//! The recursion: the middle of a square, some generations on.
//!
//! A square of level k can tell 2^(k-2) generations. Nine overlapping squares of half its side take
//! the first half of those, and four made from their middles take the second. For a step of any
//! other length, each level takes the first half or skips it, by one binary digit, and leaves the
//! rest to the level below. So a step needs only one future beside the full one at each level.
//!
//! Nearly all the time goes in waiting for memory. So many squares of a level go through each stage
//! together, and their cache misses overlap.

use num_bigint::BigUint;

use super::bits::Bits;
use super::layers::{Layering, layers_of, on_layers, pair};
use super::node::{CLAIMED, Span, UNKNOWN};
use super::shapes::Shaper;
use super::store::Stop;
use super::streams::{self, Samples};
use super::team::{Member, Task};
use crate::plane::tree::{EMPTY, Id, descend, quad_at};

/// The most squares that go through a stage together.
pub(super) const MOST_ABREAST: usize = 256;
/// Squares that are fewer levels above the lowest are done before another thread could start on them.
const SHARED_HEIGHT: u32 = 2;
/// So few squares mostly overlap round one active spot, and two threads would only get in each other's way.
const FEWEST_SHARED: usize = 16;
/// The places in [`Pass::seen`].
const SEEN: usize = 1 << 11;
/// A thread with nothing to do gives up its core after looking so many times.
const LOOKS_BEFORE_YIELDING: u32 = 1 << 15;

/// A step, as every thread sees it.
pub(super) struct Plan<'a> {
    /// One less than the generations of the step.
    pub(super) digits: BigUint,
    pub(super) stamp: u32,
    pub(super) abreast: usize,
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
    member: Option<Member<'a>>,
    lowest: u32,
    /// Up to this level, a square's share of the step is all that it can tell.
    full_level: u32,
    spare_lists: Vec<Vec<Id>>,
    /// Weeds most repeats out of a list. One that slips through costs only a little time.
    seen: Box<[Id; SEEN]>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(shaper: Shaper<'a>, plan: &'a Plan<'a>, member: Option<Member<'a>>) -> Self {
        let (lowest, full_level) = (shaper.lowest(), plan.digits.trailing_ones() as u32 + 2);
        Self {
            shaper,
            held: Vec::new(),
            samples: None,
            plan,
            member,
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

    /// Takes up other threads' offers until the step is over.
    pub(super) fn help(&mut self) -> Result<(), Stop> {
        self.help_until(u32::MAX, |_| false)
    }

    fn span_at(&self, level: u32, above: Span) -> Span {
        if level <= self.full_level { Span::Full } else { above }
    }

    #[inline(always)]
    fn future(&self, id: Id, span: Span) -> Id {
        let future = self.shaper.finder.node(id).future(span);
        if span != Span::Full && id == EMPTY { EMPTY } else { future }
    }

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
        if self.member.is_some() && task.level >= self.lowest + SHARED_HEIGHT {
            self.share(&unknown, task)?;
            for &id in &unknown {
                self.help_until(task.level, |pass| pass.future(id, task.span) < CLAIMED)?;
            }
        } else {
            unknown.chunks(self.plan.abreast).try_for_each(|batch| self.work_out(batch, task))?;
        }
        self.spare_lists.push(unknown);
        Ok(())
    }

    /// Works out those squares that no other thread starts on first, and meanwhile offers the later half.
    fn share(&mut self, mut ids: &[Id], task: Task) -> Result<(), Stop> {
        let mut claimed = self.list();
        while !ids.is_empty()
            && let Some(member) = &self.member
        {
            if member.is_dismissed() {
                return Err(Stop::Recalled);
            }
            let half = ids.len().div_ceil(2);
            let is_offered = ids.len() >= FEWEST_SHARED && member.offer(task, &ids[half..]);
            let (batch, rest) = ids.split_at(if is_offered { half } else { ids.len().min(self.plan.abreast) });
            let squares = self.shaper.finder.squares;
            let outcome = if is_offered {
                self.share(batch, task)
            } else {
                claimed.clear();
                claimed.extend(batch.iter().filter(|&&id| squares.node(id).claim(task.span)));
                self.work_out(&claimed, task)
            };
            if is_offered && let Some(member) = &self.member {
                member.withdraw();
            }
            if outcome.is_err() {
                let unfinished = claimed.iter().filter(|&&id| squares.node(id).future(task.span) == CLAIMED);
                unfinished.for_each(|&id| squares.node(id).remember(task.span, UNKNOWN));
                return outcome;
            }
            ids = rest;
        }
        self.spare_lists.push(claimed);
        Ok(())
    }

    /// Takes up offers of at most this level while it waits.
    #[inline]
    fn help_until(&mut self, highest: u32, is_done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        let (mut ids, mut looks) = (Vec::new(), 0);
        while !is_done(self) {
            let Some(member) = self.member.as_mut().filter(|member| !member.is_dismissed()) else {
                return Err(Stop::Recalled);
            };
            if let Some(task) = member.take(highest, &mut ids) {
                self.share(&ids, task)?;
                looks = 0;
            } else if looks < LOOKS_BEFORE_YIELDING {
                looks += 1;
                std::hint::spin_loop();
            } else {
                std::thread::yield_now();
            }
        }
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

    /// Pairs whose layers do not touch have the futures of their layers. The others are halved until
    /// they are small enough to be worked out together.
    fn work_out_layers(&mut self, batch: &[Id], task: Task) -> Result<(), Stop> {
        let (mut apart, mut touching) = (Vec::new(), Vec::new());
        for &id in batch {
            let layers = layers_of(&self.shaper.finder, id);
            let is_apart = match (self.plan.layering, self.plan.bits) {
                (Some(Layering::Streams), Some(bits)) => streams::pass_by(&mut self.shaper, bits, layers, task.level)?,
                (Some(Layering::Walls), _) => layers[1] == EMPTY,
                _ => false,
            };
            if is_apart { apart.push(id) } else { touching.push(id) }
        }
        let plain = Task { is_layered: false, ..task };
        let layers: Vec<Id> = apart.iter().flat_map(|&id| layers_of(&self.shaper.finder, id)).collect();
        self.learn_held(&layers, plain)?;
        for (&id, &[first, second]) in apart.iter().zip(layers.as_chunks().0) {
            let futures = [self.future(first, task.span), self.future(second, task.span)];
            self.remember_layers(id, task.span, futures)?;
        }
        match self.plan.layering {
            _ if touching.is_empty() => Ok(()),
            Some(Layering::Streams) if task.level <= streams::MERGED_LEVEL => self.work_out_merged(&touching, plain),
            Some(Layering::Walls) if task.level == self.lowest => self.work_out_walled(&touching, task.span),
            _ => self.work_out_by_halves(&touching, task),
        }
    }

    fn work_out_merged(&mut self, pairs: &[Id], plain: Task) -> Result<(), Stop> {
        let mut merged = Vec::new();
        for &id in pairs {
            let layers = layers_of(&self.shaper.finder, id);
            merged.push(streams::merged(&mut self.shaper.finder, layers, plain.level)?);
        }
        self.learn_held(&merged, plain)?;
        for (&id, square) in pairs.iter().zip(merged) {
            let future = self.future(square, plain.span);
            let layers = match self.plan.bits {
                Some(bits) => streams::parted(&mut self.shaper, bits, square, plain.level, future)?,
                None => [future, EMPTY],
            };
            self.remember_layers(id, plain.span, layers)?;
        }
        Ok(())
    }

    fn work_out_walled(&mut self, pairs: &[Id], span: Span) -> Result<(), Stop> {
        for &id in pairs {
            let (generations, Shaper { finder, leaves, .. }) = (self.generations_of_lowest(span), &mut self.shaper);
            let [cells, walls] = layers_of(finder, id);
            let future = leaves.step_walled(finder, finder.quad(cells), finder.quad(walls), generations)?;
            let walls = self.shaper.middle(walls, self.lowest)?;
            self.remember_layers(id, span, [future, walls])?;
        }
        Ok(())
    }

    fn learn_held(&mut self, ids: &[Id], task: Task) -> Result<(), Stop> {
        self.learn(ids, task).inspect_err(|_| self.held.extend(ids))
    }

    fn remember_layers(&mut self, id: Id, span: Span, layers: [Id; 2]) -> Result<(), Stop> {
        let future = pair(&mut self.shaper.finder, layers)?;
        self.shaper.finder.node(id).remember(span, future);
        Ok(())
    }
}
