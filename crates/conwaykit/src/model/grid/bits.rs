//! A string of bits, lowest bit of each word first.

use std::ops::Range;

use crate::runtime::simd::{Cpu, Portable, Word};
use crate::runtime::{Result, memory};

/// A word whose lowest `count` bits, up to 64, are set.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut rest: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(place)
    })
}

/// The `count` bits, up to 64, from bit `start` of `words`. Bits past the end are zero.
#[inline(always)]
pub(crate) fn read(words: &[u64], start: usize, count: usize) -> u64 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64)) as u64 & low_bits(count)
}

/// Replaces the `count` bits, from 1 to 64, from bit `start` of `words` with the lowest of `value`.
#[inline(always)]
pub(crate) fn write(words: &mut [u64], start: usize, count: usize, value: u64) {
    let (index, shift, mask) = (start / 64, start % 64, low_bits(count));
    words[index] = words[index] & !(mask << shift) | (value & mask) << shift;
    if shift + count > 64 {
        words[index + 1] = words[index + 1] & !(mask >> (64 - shift)) | (value & mask) >> (64 - shift);
    }
}

/// Copies `count` bits from bit `start` of `from` to bit `at` of `to`.
pub(crate) fn copy(from: &[u64], start: usize, to: &mut [u64], at: usize, count: usize) {
    copy_with(Portable, from, start, to, at, count);
}

/// As [`copy`], in the vectors of a CPU.
#[inline(always)]
pub(crate) fn copy_with<C: Cpu>(cpu: C, from: &[u64], start: usize, to: &mut [u64], at: usize, count: usize) {
    let head = (at.next_multiple_of(64) - at).min(count);
    if head > 0 {
        write(to, at, head, read(from, start, head));
    }
    let (start, at, count) = (start + head, at + head, count - head);
    let (whole, shift) = (count / 64, start % 64);
    if whole > 0 {
        let (from, to) = (&from[start / 64..], &mut to[at / 64..][..whole]);
        if shift == 0 {
            to.copy_from_slice(&from[..whole]);
        } else if C::LANES > 1 && whole >= C::LANES {
            // The last vector overlaps the one before.
            for word in (0..whole).step_by(C::LANES).map(|word| word.min(whole - C::LANES)) {
                let (low, high) = (cpu.load(&from[word..]), cpu.load(&from[word + 1..]));
                (low.shr(shift as u32) | high.shl(64 - shift as u32)).store(&mut to[word..]);
            }
        } else {
            for ((word, low), high) in to.iter_mut().zip(from).zip(&from[1..=whole]) {
                *word = low >> shift | high << (64 - shift);
            }
        }
    }
    if count % 64 > 0 {
        write(to, at + whole * 64, count % 64, read(from, start + whole * 64, 64));
    }
}

/// Sets or clears a range of the bits of `words`.
pub(crate) fn fill(words: &mut [u64], range: Range<usize>, value: bool) {
    let mut at = range.start;
    while at < range.end {
        let count = (64 - at % 64).min(range.end - at);
        write(words, at, count, if value { !0 } else { 0 });
        at += count;
    }
}

/// A grid's cells in row-major order with no padding. Bits past the end are always zero.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Bits {
    words: Vec<u64>,
    len: usize,
}

impl Bits {
    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        Ok(Self { words: memory::zeroed_vec(len.div_ceil(64))?, len })
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::zeroed(self.len)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller keeps the bits past the end zero.
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, value: bool) {
        write(&mut self.words, index, 1, value.into());
    }

    /// The number of set bits in a range.
    pub(crate) fn count(&self, range: Range<usize>) -> u64 {
        let chunk = |start: usize| read(&self.words, start, range.end - start);
        range.clone().step_by(64).map(|start| u64::from(chunk(start).count_ones())).sum()
    }

    /// The first place in a range that holds `value`.
    #[inline]
    pub(crate) fn find(&self, range: Range<usize>, value: bool) -> Option<usize> {
        let flip = if value { 0 } else { !0 };
        let found = range.clone().step_by(64).find_map(|start| {
            let chunk = read(&self.words, start, 64) ^ flip;
            (chunk != 0).then(|| start + chunk.trailing_zeros() as usize)
        });
        found.filter(|&place| place < range.end)
    }

    /// The runs of set bits within a range, in order.
    pub(crate) fn runs(&self, mut range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let start = self.find(range.clone(), true)?;
            range.start = self.find(start..range.end, false).unwrap_or(range.end);
            Some(start..range.start)
        })
    }
}
