//! Hundreds of states, transposed so that each word holds one cell of them all.
//!
//! A cell's neighbours are then other words, whatever the topology, and a generation needs no shifts.
//! The 64×64 bits in each lane are transposed as 8×8 bytes and then within the bytes, eight words at a
//! time so that they stay in registers.

use super::mask::Mask;
use crate::jobs::census::space::{Frame, SLOTS};
use crate::jobs::census::symmetry::Symmetries;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, select, transpose_fields};

/// The most states that run side by side, at any level.
pub(super) const MAX_STATES: usize = 64 * MAX_LANES;
pub(crate) type States = [u64; MAX_STATES];

/// Room for the widest word.
pub(super) type Slot = [u64; MAX_LANES];

/// A word for each place in a [`Frame`].
#[repr(C, align(64))]
pub(super) struct Planes(pub(super) [Slot; SLOTS]);

impl Planes {
    pub(super) const EMPTY: Self = Self([[0; MAX_LANES]; SLOTS]);

    /// Takes 64 states for each lane. It overwrites `spare`.
    #[inline(always)]
    pub(super) fn fill<C: Cpu>(&mut self, cpu: C, frame: &Frame, states: &[u64], spare: &mut States) {
        let states = &states[..64 * C::LANES];
        for first in 0..8 {
            let mut words = [cpu.splat(0); 8];
            for (index, word) in words.iter_mut().enumerate() {
                *word = cpu.load(&states[(first + 8 * index) * C::LANES..]);
            }
            Word::transpose_bytes(&mut words);
            for (index, word) in words.into_iter().enumerate() {
                word.store(&mut spare[(first + 8 * index) * C::LANES..]);
            }
        }
        for (slots, bytes) in frame.bytes().iter().zip(spare.chunks_exact(8 * C::LANES)) {
            let mut words = [cpu.splat(0); 8];
            for (index, word) in words.iter_mut().enumerate() {
                *word = cpu.load(&bytes[index * C::LANES..]);
            }
            transpose_fields(&mut words, 1);
            for (&slot, word) in slots.iter().zip(words) {
                word.store(&mut self.0[usize::from(slot)]);
            }
        }
    }

    /// Writes 64 states for each lane.
    #[inline(always)]
    pub(super) fn write<C: Cpu>(&self, cpu: C, frame: &Frame, states: &mut States) {
        for (byte, bytes) in states.chunks_exact_mut(8 * C::LANES).take(8).enumerate() {
            let mut words = [cpu.splat(0); 8];
            if let Some(slots) = frame.bytes().get(byte) {
                for (&slot, word) in slots.iter().zip(&mut words) {
                    *word = cpu.load(&self.0[usize::from(slot)]);
                }
                transpose_fields(&mut words, 1);
            }
            for (index, word) in words.into_iter().enumerate() {
                word.store(&mut bytes[index * C::LANES..]);
            }
        }
        for first in 0..8 {
            let mut words = [cpu.splat(0); 8];
            for (index, word) in words.iter_mut().enumerate() {
                *word = cpu.load(&states[(first + 8 * index) * C::LANES..]);
            }
            Word::transpose_bytes(&mut words);
            for (index, word) in words.into_iter().enumerate() {
                word.store(&mut states[(first + 8 * index) * C::LANES..]);
            }
        }
    }

    /// The states that differ from those of `other`, and the states that have a live cell here.
    #[inline(always)]
    pub(super) fn compare<C: Cpu>(&self, cpu: C, frame: &Frame, other: &Self) -> [Mask; 2] {
        let (mut different, mut alive) = (cpu.splat(0), cpu.splat(0));
        for column in frame.columns() {
            for (ours, theirs) in self.0[column.clone()].iter().zip(&other.0[column]) {
                different = different | (cpu.load(ours) ^ cpu.load(theirs));
                alive = alive | cpu.load(ours);
            }
        }
        [Mask::of(different), Mask::of(alive)]
    }

    /// Makes each state the least of the class of the same state in `other`.
    #[inline(always)]
    pub(super) fn take_least<C: Cpu>(&mut self, cpu: C, frame: &Frame, symmetries: &Symmetries, other: &Self) {
        let mut cells = [cpu.splat(0); 64];
        for (cell, word) in cells.iter_mut().enumerate() {
            *word = cpu.load(&other.0[frame.slot(cell)]);
        }
        let mut least = cells;
        for sources in &symmetries.sources[1..] {
            let mut smaller = cpu.splat(0);
            for (&source, &least) in sources.iter().zip(&least) {
                smaller = select(cells[usize::from(source)] ^ least, least, smaller);
            }
            for (&source, least) in sources.iter().zip(&mut least) {
                *least = select(smaller, cells[usize::from(source)], *least);
            }
        }
        for (cell, word) in least.into_iter().enumerate() {
            word.store(&mut self.0[frame.slot(cell)]);
        }
    }
}
