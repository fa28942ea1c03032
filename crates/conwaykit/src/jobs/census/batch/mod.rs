//! Running hundreds of states side by side.

mod mask;
mod planes;
mod queue;
mod stepping;

use super::space::Space;
use super::symmetry::Symmetries;
use crate::runtime::simd::{Level, dispatch};
pub(super) use mask::Mask;
use planes::{MAX_STATES, Planes, States};
pub(super) use queue::Queue;
use stepping::advance;

/// The most generations in one call of [`Batch::run`].
pub(super) const MAX_STAGE: usize = 64;

/// States that run side by side, and what became of them.
#[repr(C, align(64))]
pub(super) struct Batch<'a> {
    /// The even generations and the odd ones.
    planes: [Planes; 2],
    /// Where the states have got to, after [`Batch::unload`].
    pub(super) states: States,
    /// Entry `t + 1` has the states that in generation `t` of the last run were not known to be in a cycle.
    unsettled: [Mask; MAX_STAGE + 3],
    /// The entries of `unsettled` that the last run filled.
    known: usize,
    /// The states that the last run left in a cycle of period 2, if in any.
    pub(super) blinking: Mask,
    /// The states that the last run left with a live cell, if in a cycle.
    pub(super) alive: Mask,
    /// The states that were loaded.
    pub(super) loaded: Mask,
    generation: usize,
    space: &'a Space,
    level: Level,
    pub(super) lanes: usize,
}

impl<'a> Batch<'a> {
    pub(super) fn new(level: Level, space: &'a Space) -> Box<Self> {
        Box::new(Self {
            planes: [Planes::EMPTY; 2],
            states: [0; MAX_STATES],
            unsettled: [Mask::default(); _],
            known: 0,
            blinking: Mask::default(),
            alive: Mask::default(),
            loaded: Mask::default(),
            generation: 0,
            space,
            level,
            lanes: level.lanes(),
        })
    }

    pub(super) fn capacity(&self) -> usize {
        64 * self.lanes
    }

    /// Takes between one state and [`Batch::capacity`].
    #[inline(always)]
    pub(super) fn load(&mut self, states: &[u64]) {
        self.loaded = Mask::first(states.len(), self.lanes);
        self.generation = 0;
        if states.len() == self.capacity() { self.fill(states) } else { self.pad_and_fill(states) }
    }

    fn pad_and_fill(&mut self, states: &[u64]) {
        // Padding with a real state never delays the end of a run.
        let mut padded = [states[0]; MAX_STATES];
        padded[..states.len()].copy_from_slice(states);
        self.fill(&padded);
    }

    fn fill(&mut self, states: &[u64]) {
        dispatch!(self.level, cpu => self.planes[0].fill(cpu, &self.space.frame, states, &mut self.states));
    }

    /// Brings [`Batch::states`] up to date.
    pub(super) fn unload(&mut self) {
        let planes = &self.planes[self.generation % 2];
        dispatch!(self.level, cpu => planes.write(cpu, &self.space.frame, &mut self.states));
    }

    /// Advances every state by one generation.
    pub(super) fn step(&mut self) {
        let [even, odd] = &mut self.planes;
        let planes = if self.generation.is_multiple_of(2) { [even, odd] } else { [odd, even] };
        self.generation += advance(self.level, self.space, planes, &mut [Mask::default()]);
    }

    /// Advances the states that were just loaded by `generations`, at least 1, or until all have settled.
    /// It notices cycles of period 1 and 2, by looking one generation further.
    #[inline(always)]
    pub(super) fn run(&mut self, generations: usize) {
        let steps = advance(self.level, self.space, self.planes.each_mut(), &mut self.unsettled[..=generations]);
        self.generation = steps - 1;
        let (now, next) = (&self.planes[self.generation % 2], &self.planes[steps % 2]);
        let [moving, alive] = dispatch!(self.level, cpu => next.compare(cpu, &self.space.frame, now));
        (self.blinking, self.alive) = (moving.without(self.unsettled[steps - 1]), alive);
        // A still life shows a generation sooner than a blinker does, and the empty grid sooner again.
        self.unsettled[steps] = self.unsettled[steps - 1].and(moving);
        self.unsettled[steps + 1] = self.unsettled[steps].and(alive);
        self.known = if self.space.keeps_empty { steps + 2 } else { steps + 1 };
    }

    /// For each generation of the last run, and one or two more, the states that were not known to be in a cycle.
    pub(super) fn unsettled(&self) -> &[Mask] {
        &self.unsettled[1..self.known]
    }

    /// The states that the last run did not find in a cycle.
    #[inline(always)]
    pub(super) fn running(&self) -> Mask {
        self.loaded.and(self.unsettled[self.known - 1])
    }

    /// The states that differ from those in the same places of `other`.
    pub(super) fn differing_from(&self, other: &Self) -> Mask {
        let (ours, theirs) = (&self.planes[self.generation % 2], &other.planes[other.generation % 2]);
        dispatch!(self.level, cpu => ours.compare(cpu, &self.space.frame, theirs)[0])
    }

    /// Replaces every state by the least of its class.
    pub(super) fn make_least(&mut self, symmetries: &Symmetries) {
        let [even, odd] = &mut self.planes;
        let (from, to) = if self.generation.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        self.generation += 1;
        dispatch!(self.level, cpu => to.take_least(cpu, &self.space.frame, symmetries, from));
    }
}
