//! Between one byte a cell and one bit.

use fearless_simd::prelude::*;

use super::cpu::{Portable, Vectors};
use super::level::{Level, dispatch};

/// Packs bytes into bits, lowest first, and says whether every byte was 0 or 1.
pub(crate) fn pack(level: Level, bytes: &[u8], words: &mut [u64]) -> bool {
    let (whole, rest) = bytes.as_chunks();
    let mut seen = dispatch!(level, cpu => {
        let mut seen = [0; 64];
        for (word, bytes) in words.iter_mut().zip(whole) {
            *word = cpu.pack(bytes, &mut seen);
        }
        seen
    });
    if !rest.is_empty() {
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        words[whole.len()] = Portable.pack(&last, &mut seen);
    }
    seen.iter().fold(0, |any, byte| any | byte) <= 1
}

/// Fills `bytes` with 0 or 1 for each of the first bits of `words`.
pub(crate) fn unpack(level: Level, words: &[u64], bytes: &mut [u8]) {
    // NumPy's arrays start within a line of the cache, and a store across two lines is slow.
    let skew = bytes.as_ptr().align_offset(64) % 64;
    let (head, body) = bytes.split_at_mut(skew.min(bytes.len()));
    let (whole, tail) = body.as_chunks_mut();
    dispatch!(level, cpu => {
        for (index, bytes) in whole.iter_mut().enumerate() {
            let next = words.get(index + 1).copied().unwrap_or(0);
            cpu.unpack(((u128::from(next) << 64 | u128::from(words[index])) >> (skew % 64)) as u64, bytes);
        }
    });
    for (bit, byte) in (0..).zip(head).chain((skew + 64 * whole.len()..).zip(tail)) {
        *byte = (words[bit / 64] >> (bit % 64)) as u8 & 1;
    }
}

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
    /// A bit for each byte that is 1. The bytes are also ORed into `seen`.
    fn pack(self, bytes: &[u8; 64], seen: &mut [u8; 64]) -> u64;
    fn unpack(self, word: u64, bytes: &mut [u8; 64]);
}

impl Packing for Portable {
    #[inline(always)]
    fn pack(self, bytes: &[u8; 64], seen: &mut [u8; 64]) -> u64 {
        seen.iter_mut().zip(bytes).for_each(|(seen, byte)| *seen |= byte);
        bytes.iter().enumerate().map(|(bit, &byte)| u64::from(byte == 1) << bit).sum()
    }

    #[inline(always)]
    fn unpack(self, word: u64, bytes: &mut [u8; 64]) {
        *bytes = std::array::from_fn(|bit| (word >> bit) as u8 & 1);
    }
}

impl<S: Simd> Packing for Vectors<S> {
    #[inline(always)]
    fn pack(self, bytes: &[u8; 64], seen: &mut [u8; 64]) -> u64 {
        let bytes = fearless_simd::u8x64::from_slice(self.0, bytes);
        (bytes | fearless_simd::u8x64::from_slice(self.0, seen)).store_slice(seen);
        bytes.simd_eq(1).to_bitmask()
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
    fn bytes_and_bits_correspond_at_every_level() {
        let mut dice = Dice::new(1);
        for level in Level::supported() {
            for length in [1, 63, 64, 65, 200, 256] {
                let mut bytes: Vec<_> = (0..length).map(|_| dice.below(2) as u8).collect();
                let (mut words, mut back) = (vec![!0; bytes.len().div_ceil(64)], vec![9; length + 64]);
                let back = &mut back[dice.below(64)..][..length];
                assert!(pack(level, &bytes, &mut words));
                assert!((0..length).all(|bit| words[bit / 64] >> (bit % 64) & 1 == u64::from(bytes[bit])), "{level:?}");
                assert_eq!(count_ones(level, &words), bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>());
                unpack(level, &words, back);
                assert_eq!(back, bytes, "{level:?}");
                bytes[dice.below(length)] = dice.pick(&[2, 3, 128, 255]);
                assert!(!pack(level, &bytes, &mut words), "{level:?}");
            }
        }
    }
}
