//! States from which the search has gone on already.
//!
//! Whole states are compared, so one is never taken for another. A new state takes the place of an old one, which costs
//! at most some repeated work. The table grows as the search does, so a path that goes round in a circle is caught in the end.

use crate::runtime::simd::prefetch;

const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
/// Every state is looked up if its depth is a multiple of this.
pub(super) const ALWAYS_AT: usize = 64;
const FIRST_SLOTS: usize = 1 << 10;
/// Most states never come up again, and a table that outgrows the caches is slow. So beyond this many slots it grows only
/// as the root of the work.
const QUICK_SLOTS: usize = 1 << 16;

/// Whether a state with this first word is worth looking up. Paths that have met stay together, so one state in eight will
/// do, if it is the same one for both. A short circle may have none of those, and is caught by its depth.
#[inline]
pub(super) fn is_sampled(first_word: u64, depth: usize) -> bool {
    (first_word.wrapping_mul(SCRAMBLE) >> 61 == 0) | depth.is_multiple_of(ALWAYS_AT)
}

pub(super) struct Seen {
    /// The `u64`s in a key, of which the last is never 0.
    words: usize,
    keys: Vec<u64>,
    slots: usize,
    most_slots: usize,
    added: usize,
}

impl Seen {
    pub(super) fn new(words: usize, bytes: u64) -> Self {
        // As it grows, the old table and the new are both there.
        let most_slots = usize::try_from(bytes / (12 * words as u64)).unwrap_or(usize::MAX);
        Self { words, keys: vec![0; FIRST_SLOTS * words], slots: FIRST_SLOTS, most_slots, added: 0 }
    }

    /// Adds the keys, and calls `repeated` with the number of each that was there.
    pub(super) fn add(&mut self, keys: &[u64], mut repeated: impl FnMut(usize)) {
        if self.added > self.slots / 2 * (self.slots / QUICK_SLOTS).max(1) && 2 * self.slots <= self.most_slots {
            self.grow();
        }
        for key in keys.chunks_exact(self.words) {
            prefetch(&self.slot(key)[0]);
        }
        for (number, key) in keys.chunks_exact(self.words).enumerate() {
            let mut difference = 0;
            for (kept, &word) in self.slot(key).iter_mut().zip(key) {
                difference |= std::mem::replace(kept, word) ^ word;
            }
            if difference == 0 {
                repeated(number);
            }
            self.added += 1;
        }
    }

    fn slot(&mut self, key: &[u64]) -> &mut [u64] {
        let mix = |hash: u64, &word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(SCRAMBLE);
        let slot = key.iter().fold(0, mix) >> (64 - self.slots.ilog2());
        &mut self.keys[slot as usize * self.words..][..self.words]
    }

    fn grow(&mut self) {
        self.slots *= 2;
        let old = std::mem::replace(&mut self.keys, vec![0; self.slots * self.words]);
        for key in old.chunks_exact(self.words).filter(|key| key.last() != Some(&0)) {
            self.slot(key).copy_from_slice(key);
        }
    }
}
