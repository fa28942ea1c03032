//! States that wait for a batch to fill.

use super::mask::Mask;
use super::planes::MAX_STATES;
use crate::jobs::census::sieve::Block;
use crate::runtime::simd::{Cpu, MAX_LANES, Word};

/// Just under a batch may be waiting when another arrives, and a whole word is written past the last.
const ROOM: usize = 2 * MAX_STATES + MAX_LANES;

/// Starts, each with a state that it has something to do with.
pub(crate) struct Queue {
    starts: Box<[u64; ROOM]>,
    states: Box<[u64; ROOM]>,
    length: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self { starts: Box::new([0; ROOM]), states: Box::new([0; ROOM]), length: 0 }
    }
}

impl Queue {
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub(crate) fn push(&mut self, start: u64, state: u64) {
        (self.starts[self.length], self.states[self.length]) = (start, state);
        self.length += 1;
    }

    /// Adds the members of a block as starts, with no states.
    #[inline(always)]
    pub(crate) fn push_block<C: Cpu>(&mut self, cpu: C, block: &Block) {
        let (room, mut added) = (room(&mut self.starts, self.length), 0);
        let mut starts = cpu.splat(block.base) | cpu.load(&[0, 1, 2, 3, 4, 5, 6, 7]);
        for (word, &members) in (0..).zip(&block.members) {
            if members != 0 {
                for offset in (0..64).step_by(C::LANES) {
                    let kept = (members >> offset) as u8 & u8::MAX >> (8 - C::LANES);
                    (starts | cpu.splat(offset as u64)).store_lanes(kept, &mut room[added..]);
                    added += kept.count_ones() as usize;
                }
            }
            starts = starts ^ cpu.splat(64 * (word ^ (word + 1)));
        }
        self.length += added;
    }

    /// Adds those of a whole batch that are in `mask`.
    #[inline(always)]
    pub(crate) fn push_batch<C: Cpu>(&mut self, cpu: C, mask: Mask, starts: &[u64], states: &[u64]) {
        let (to_starts, to_states) = (room(&mut self.starts, self.length), room(&mut self.states, self.length));
        let (mask, mut added) = (cpu.load(&mask.0), 0);
        let words = starts[..64 * C::LANES].chunks_exact(C::LANES).zip(states.chunks_exact(C::LANES));
        let mut bit = cpu.splat(1);
        for (starts, states) in words {
            let kept = (mask & bit).live_lanes();
            cpu.load(starts).store_lanes(kept, &mut to_starts[added..]);
            cpu.load(states).store_lanes(kept, &mut to_states[added..]);
            added += kept.count_ones() as usize;
            bit = bit.shl(1);
        }
        self.length += added;
    }

    /// Takes up to `most` starts and their states.
    pub(crate) fn take(&mut self, most: usize) -> (&[u64], &[u64]) {
        let taken = self.length.saturating_sub(most)..self.length;
        self.length = taken.start;
        (&self.starts[taken.clone()], &self.states[taken])
    }
}

/// Room for one more batch.
#[inline(always)]
fn room(values: &mut [u64; ROOM], length: usize) -> &mut [u64] {
    &mut values[length..][..MAX_STATES + MAX_LANES]
}
