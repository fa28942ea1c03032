//! Sets of the states in a batch.

use crate::jobs::census::space::ones;
use crate::model::grid::bits::low_bits;
use crate::runtime::Result;
use crate::runtime::simd::{MAX_LANES, Word};

/// Bit `b` of lane `l` stands for state `b * lanes + l`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Mask(pub(crate) [u64; MAX_LANES]);

impl Mask {
    #[inline(always)]
    pub(crate) fn of(word: impl Word) -> Self {
        let mut mask = Self::default();
        word.store(&mut mask.0);
        mask
    }

    /// Those of a batch's states for which `is_member` holds, found without a branch.
    #[inline(always)]
    pub(crate) fn of_those(states: &[u64], lanes: usize, is_member: impl Fn(u64) -> bool) -> Self {
        let mut mask = Self::default();
        for (lane, bits) in mask.0[..lanes].iter_mut().enumerate() {
            for word in states[..64 * lanes].chunks_exact(lanes).rev() {
                *bits = 2 * *bits + u64::from(is_member(word[lane]));
            }
        }
        mask
    }

    /// The first `count` states.
    #[inline(always)]
    pub(crate) fn first(count: usize, lanes: usize) -> Self {
        let mut mask = Self::default();
        for lane in 0..lanes {
            mask.0[lane] = low_bits((count + lanes - 1 - lane) >> lanes.ilog2());
        }
        mask
    }

    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] & other.0[lane]))
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] & !other.0[lane]))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, lane| any | lane) == 0
    }

    #[inline(always)]
    pub(crate) fn count(self) -> u64 {
        self.0.iter().map(|lane| u64::from(lane.count_ones())).sum()
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, place: usize, lanes: usize) {
        self.0[place & (lanes - 1)] &= !(1 << (place >> lanes.ilog2()));
    }

    /// The place of each of its states, in a batch of so many lanes.
    pub(crate) fn places(self, lanes: usize) -> impl Iterator<Item = usize> {
        (0..lanes).flat_map(move |lane| ones(self.0[lane]).map(move |bit| bit * lanes + lane))
    }

    /// Calls `visit` with each of those places, in plain loops that a kernel can inline.
    #[inline(always)]
    pub(crate) fn each(self, lanes: usize, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        for (lane, &bits) in self.0.iter().enumerate() {
            for bit in ones(bits) {
                visit(bit * lanes + lane)?;
            }
        }
        Ok(())
    }
}
