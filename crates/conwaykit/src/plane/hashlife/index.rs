//! A hash table from squares to their numbers, at four bytes a slot.

use crate::base::error::Result;
use crate::base::memory::Reserve;

const FIRST_BITS: u32 = 12;
/// A table this small grows fourfold, since rebuilding costs more than the memory.
const SMALL_BITS: u32 = 22;

/// The high and low halves of a product, folded together.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// A slot is zero, or a number in its low bits and as much of the hash as fits above them.
pub(super) struct Index {
    slots: Reserve<u32>,
    bits: u32,
    max_bits: u32,
}

impl Index {
    pub(super) fn new(max_bytes: u64) -> Result<Self> {
        let max_bits = (max_bytes / 4).max(1).ilog2().clamp(FIRST_BITS, 31);
        Ok(Self { slots: Reserve::new(1 << FIRST_BITS)?, bits: FIRST_BITS, max_bits })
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
        (self.slots, self.bits) = (Reserve::new(1 << bits)?, bits);
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.slots.fill(0);
    }

    /// The slot for a hash, and the part of the hash that a slot keeps.
    #[inline(always)]
    fn split(&self, hash: u64) -> (usize, u32) {
        ((hash >> (64 - self.bits)) as usize, (hash as u32) << self.bits)
    }

    /// The number in a hash's first slot if that could be the one, and otherwise zero. It takes no branch.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u64) -> u32 {
        let (place, tag) = self.split(hash);
        let number = self.slots[place] ^ tag;
        std::hint::select_unpredictable(number >> self.bits == 0, number, 0)
    }

    /// The number that `is_it` accepts, or else the place at which to [`Index::put`] it.
    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_it: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let ((mut place, tag), slots) = (self.split(hash), &*self.slots);
        while slots[place] != 0 {
            let number = slots[place] ^ tag;
            if number >> self.bits == 0 && is_it(number) {
                return Ok(number);
            }
            place = (place + 1) & (slots.len() - 1);
        }
        Err(place)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, place: usize, hash: u64, number: u32) {
        self.slots[place] = self.split(hash).1 | number;
    }

    /// Adds the numbers from 1 up to `count`, none of which is there yet.
    pub(super) fn fill(&mut self, count: usize, hash_of: impl Fn(u32) -> u64) {
        const BATCH: usize = 32;
        for first in (1..count).step_by(BATCH) {
            let mut hashes = [0; BATCH];
            let numbers = first as u32..count.min(first + BATCH) as u32;
            // Touching a batch of slots first lets their cache misses overlap.
            let touch = |seen, (hash, number): (&mut u64, u32)| {
                *hash = hash_of(number);
                seen | self.guess(*hash)
            };
            std::hint::black_box(hashes.iter_mut().zip(numbers.clone()).fold(0, touch));
            for (hash, number) in hashes.into_iter().zip(numbers) {
                if let Err(place) = self.find(hash, |_| false) {
                    self.put(place, hash, number);
                }
            }
        }
    }
}
