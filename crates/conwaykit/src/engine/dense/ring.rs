//! A stretch of the outer axis, advanced in place.
//!
//! Each new slab overwrites the old slab before it, which nothing needs any more. The cells
//! therefore drift back one slot a generation, round a ring with a few slots to spare.

use std::ops::Range;

use crate::runtime::Result;
use crate::runtime::memory::Block;

pub(super) struct Ring {
    words: Block,
    pub(super) slab_words: usize,
    /// The places on the outer axis that the ring holds.
    pub(super) places: Range<usize>,
    /// The word at which the first of them lies now.
    start: usize,
}

impl Ring {
    /// A ring with `spare` slots on either side of its places.
    pub(super) fn new(places: Range<usize>, spare: usize, slab_words: usize) -> Result<Self> {
        Ok(Self { words: Block::zeroed((places.len() + 2 * spare) * slab_words)?, slab_words, places, start: 0 })
    }

    pub(super) fn duplicate(&self) -> Result<Self> {
        let mut words = Block::zeroed(self.words.len())?;
        words.copy_from_slice(&self.words);
        Ok(Self { words, slab_words: self.slab_words, places: self.places.clone(), start: self.start })
    }

    pub(super) fn len(&self) -> isize {
        self.places.len() as isize
    }

    /// The word at which a slot starts. Slot 0 holds the first place; spare slots are before it
    /// and after the last.
    #[inline(always)]
    pub(super) fn offset(&self, slot: isize) -> usize {
        let (offset, all) = (self.start as isize + slot * self.slab_words as isize, self.words.len() as isize);
        (offset + if offset < 0 { all } else { 0 } - if offset >= all { all } else { 0 }) as usize
    }

    #[inline(always)]
    pub(super) fn slab(&self, slot: isize) -> &[u64] {
        &self.words[self.offset(slot)..][..self.slab_words]
    }

    #[inline(always)]
    pub(super) fn slab_mut(&mut self, slot: isize) -> &mut [u64] {
        let offset = self.offset(slot);
        &mut self.words[offset..][..self.slab_words]
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Calls `step` for each slot in turn with its slab, to be overwritten, and the next two.
    #[inline(always)]
    pub(super) fn sweep(&mut self, slots: Range<isize>, mut step: impl FnMut(&mut [u64], &[u64], &[u64])) {
        let (size, mut at) = (self.slab_words, self.offset(slots.start));
        let words = &mut *self.words;
        for _ in slots {
            let (before, rest) = words.split_at_mut(at);
            let (slab, after) = rest.split_at_mut(size);
            let (second, third) = if after.len() >= 2 * size {
                after.split_at(size)
            } else if after.is_empty() {
                before.split_at(size)
            } else {
                (&*after, &*before)
            };
            step(slab, &second[..size], &third[..size]);
            at = if after.is_empty() { 0 } else { at + size };
        }
    }

    /// Renumbers the slots after the cells have drifted for so many generations.
    pub(super) fn drift(&mut self, generations: usize) {
        self.start = self.offset(-(generations as isize));
    }
}
