//! Between one byte a cell and one bit.

use fearless_simd::prelude::*;

use super::cpu::{Portable, Vectors};
use super::level::{Level, dispatch};

/// The number of set bits.
pub(crate) fn count_ones(level: Level, words: &[u64]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx512(cpu) = level
        && let Some(ice_lake) = super::cpu::Cpu::ice_lake(cpu)
    {
        return ice_lake.run(
            #[inline(always)]
            || sum_of_ones(words),
        );
    }
    dispatch!(level, _cpu => sum_of_ones(words))
}

#[inline(always)]
fn sum_of_ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

pub(crate) trait Packing: Copy {
    /// A bit for each byte that is not 0.
    fn pack(self, bytes: &[u8; 64]) -> u64;
    /// A byte that is 0 or 1 for each bit.
    fn unpack(self, word: u64, bytes: &mut [u8; 64]);
}

impl Packing for Portable {
    #[inline(always)]
    fn pack(self, bytes: &[u8; 64]) -> u64 {
        bytes.iter().enumerate().map(|(bit, &byte)| u64::from(byte != 0) << bit).sum()
    }

    #[inline(always)]
    fn unpack(self, word: u64, bytes: &mut [u8; 64]) {
        *bytes = std::array::from_fn(|bit| (word >> bit) as u8 & 1);
    }
}

impl<S: Simd> Packing for Vectors<S> {
    #[inline(always)]
    fn pack(self, bytes: &[u8; 64]) -> u64 {
        !fearless_simd::u8x64::from_slice(self.0, bytes).simd_eq(0).to_bitmask()
    }

    #[inline(always)]
    fn unpack(self, word: u64, bytes: &mut [u8; 64]) {
        let (one, zero) = (fearless_simd::u8x64::splat(self.0, 1), fearless_simd::u8x64::splat(self.0, 0));
        fearless_simd::mask8x64::from_bitmask(self.0, word).select(one, zero).store_slice(bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn ones_are_counted_at_every_level() {
        let mut dice = Dice::new(1);
        for level in Level::supported() {
            let widths: Vec<_> = (0..100).map(|_| dice.below(64) as u64).collect();
            let words: Vec<_> = widths.iter().map(|width| (1 << width) - 1).collect();
            assert_eq!(count_ones(level, &words), widths.iter().sum::<u64>(), "{level:?}");
        }
    }
}
