//! A hash table from squares to their numbers, at four bytes a slot. Threads share it with no lock.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::runtime::Result;
use crate::runtime::memory::Shared;
use crate::runtime::simd::prefetch;
use crate::runtime::sync::AtomicU32;

const FIRST_BITS: u32 = 12;
/// A table this small grows fourfold, since rebuilding costs more than the memory.
const SMALL_BITS: u32 = 24;

/// The high and low halves of a product, folded together.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

pub(super) struct Index {
    slots: Shared<AtomicU32>,
    bits: u32,
    max_bits: u32,
}

impl Index {
    pub(super) fn new(max_bytes: u64) -> Result<Self> {
        let max_bits = (max_bytes / 4).max(1).ilog2().clamp(FIRST_BITS, 31);
        Ok(Self { slots: Shared::new(1 << FIRST_BITS)?, bits: FIRST_BITS, max_bits })
    }

    pub(super) fn bytes(&self) -> u64 {
        4 << self.bits
    }

    /// How many numbers the table may hold as it is.
    pub(super) fn room(&self) -> usize {
        if self.can_grow() { 1 << (self.bits - 1) } else { self.most() }
    }

    /// How many numbers it may ever hold.
    pub(super) fn most(&self) -> usize {
        3 << (self.max_bits - 2)
    }

    pub(super) fn can_grow(&self) -> bool {
        self.bits < self.max_bits
    }

    /// Makes the table larger, and empty.
    pub(super) fn grow(&mut self) -> Result<()> {
        let bits = (self.bits + if self.bits < SMALL_BITS { 2 } else { 1 }).min(self.max_bits);
        (self.slots, self.bits) = (Shared::new(1 << bits)?, bits);
        Ok(())
    }

    /// Empties every `step`-th slot in one of so many parts of the table.
    pub(super) fn clear(&self, part: usize, parts: usize, step: usize) {
        let bound = |part: usize| self.slots.len() * part / parts;
        self.slots[bound(part)..bound(part + 1)].iter().step_by(step).for_each(|slot| slot.store(0, Relaxed));
    }

    /// `is_shared` says whether another thread may be adding to it.
    #[inline(always)]
    pub(super) fn slots(&self, is_shared: bool) -> Slots<'_> {
        Slots::new(&self.slots, is_shared)
    }
}

/// An index in use. A slot is zero, or a number in its low bits and as much of the hash as fits above them.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    slots: &'a [AtomicU32],
    bits: u32,
    is_shared: bool,
}

impl<'a> Slots<'a> {
    /// The number of slots is a power of two.
    pub(super) fn new(slots: &'a [AtomicU32], is_shared: bool) -> Self {
        Self { slots, bits: slots.len().ilog2(), is_shared }
    }

    /// The slot for a hash, and the part of the hash that a slot keeps.
    #[inline(always)]
    fn split(self, hash: u64) -> (usize, u32) {
        ((hash >> (64 - self.bits)) as usize, (hash as u32) << self.bits)
    }

    #[inline(always)]
    pub(super) fn prefetch(self, hash: u64) {
        prefetch(&self.slots[self.split(hash).0]);
    }

    /// A number in a hash's first three slots that could be the one, or else zero. It takes no branch.
    #[inline(always)]
    pub(super) fn guess(self, hash: u64) -> u32 {
        let (place, tag) = self.split(hash);
        let slots = &self.slots[place.min(self.slots.len() - 3)..][..3];
        // Only a slot with the right tag has no high bit left.
        let number = slots.iter().fold(u32::MAX, |least, slot| least.min((slot.load(Acquire) ^ tag).wrapping_sub(1)));
        std::hint::select_unpredictable(number.wrapping_add(1) >> self.bits == 0, number.wrapping_add(1), 0)
    }

    /// The number that `is_it` accepts. If there is none, it adds `new`, once `write` has stored its square.
    #[inline(always)]
    pub(super) fn find_or_add(self, hash: u64, is_it: impl Fn(u32) -> bool, new: u32, write: impl Fn()) -> u32 {
        let (mut place, tag) = self.split(hash);
        loop {
            let slot = &self.slots[place];
            let mut entry = slot.load(Acquire);
            if entry == 0 {
                write();
                if !self.is_shared {
                    slot.store(tag | new, Release);
                    return new;
                }
                match slot.compare_exchange(0, tag | new, AcqRel, Acquire) {
                    Ok(_) => return new,
                    Err(first) => entry = first,
                }
            }
            let number = entry ^ tag;
            if number >> self.bits == 0 && is_it(number) {
                return number;
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    /// Adds those of the numbers that have a hash. None of them is there yet.
    pub(super) fn fill(self, numbers: Range<u32>, hash_of: impl Fn(u32) -> Option<u64>) {
        const BATCH: usize = 32;
        for first in numbers.clone().step_by(BATCH) {
            let (batch, mut hashes) = (first..numbers.end.min(first + BATCH as u32), [None; BATCH]);
            // Fetching a batch of slots first lets their cache misses overlap.
            for (hash, number) in hashes.iter_mut().zip(batch.clone()) {
                *hash = hash_of(number);
                self.prefetch(hash.unwrap_or(0));
            }
            for (hash, number) in hashes.into_iter().zip(batch) {
                if let Some(hash) = hash {
                    self.find_or_add(hash, |_| false, number, || {});
                }
            }
        }
    }
}
