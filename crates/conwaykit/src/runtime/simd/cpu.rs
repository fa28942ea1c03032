//! The instruction sets, as makers of words.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;

use super::word::Word;

/// The `u64`s in the widest word.
pub(crate) const MAX_LANES: usize = 8;

/// Proof that an instruction set is there, and the maker of its words.
pub(crate) trait Cpu: Copy + Send + Sync {
    type Word: Word;
    /// The `u64`s in a word.
    const LANES: usize = Self::Word::LANES;
    /// Whether [`Cpu::look_up`] takes a vector of bytes at a time.
    const HAS_SHUFFLE: bool = Self::LANES >= if cfg!(target_arch = "aarch64") { 2 } else { 4 };

    /// A word with `lane` in every lane.
    fn splat(self, lane: u64) -> Self::Word;
    /// The word at the start of `lanes`.
    fn load(self, lanes: &[u64]) -> Self::Word;
    /// Runs `work`, an `#[inline(always)]` closure, with the instruction set enabled. A new thread
    /// or a function that is not inlined needs this again.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Proof of Ice Lake's extensions of AVX-512, if they may be used.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn ice_lake(self) -> Option<super::ice_lake::IceLake> {
        None
    }

    /// Whether rows of cells can be looked up a byte at a time.
    #[inline(always)]
    fn has_look_up(self) -> bool {
        false
    }

    /// A bit for each byte that is not 0.
    #[inline(always)]
    fn pack(self, bytes: &[u8; 64]) -> u64 {
        bytes.iter().enumerate().map(|(bit, &byte)| u64::from(byte != 0) << bit).sum()
    }

    /// A byte that is 0 or 1 for each bit.
    #[inline(always)]
    fn unpack(self, word: u64, bytes: &mut [u8; 64]) {
        *bytes = std::array::from_fn(|bit| (word >> bit) as u8 & 1);
    }

    /// The entries of a table of up to 256 bytes, which has one for each index. It takes a shuffle for every sixteen.
    #[inline(always)]
    fn look_up(self, table: &[[u8; 16]], indices: &[u8; 64]) -> [u8; 64] {
        indices.map(|index| table.as_flattened()[usize::from(index)])
    }
}

/// Plain `u64`s, which every machine has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Cpu for Portable {
    type Word = u64;

    #[inline(always)]
    fn splat(self, lane: u64) -> u64 {
        lane
    }

    #[inline(always)]
    fn load(self, lanes: &[u64]) -> u64 {
        lanes[0]
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// An instruction set with vectors of two or four lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors<S>(pub(super) S);

/// The widest vector of an instruction set.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Vector<S: Simd>(pub(super) S::u64s);

impl<S: Simd> Cpu for Vectors<S> {
    type Word = Vector<S>;

    #[inline(always)]
    fn splat(self, lane: u64) -> Vector<S> {
        Vector(S::u64s::splat(self.0, lane))
    }

    #[inline(always)]
    fn load(self, lanes: &[u64]) -> Vector<S> {
        Vector(S::u64s::from_slice(self.0, &lanes[..Self::LANES]))
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn pack(self, bytes: &[u8; 64]) -> u64 {
        !fearless_simd::u8x64::from_slice(self.0, bytes).simd_eq(0).to_bitmask()
    }

    #[inline(always)]
    fn unpack(self, word: u64, bytes: &mut [u8; 64]) {
        let (one, zero) = (fearless_simd::u8x64::splat(self.0, 1), fearless_simd::u8x64::splat(self.0, 0));
        fearless_simd::mask8x64::from_bitmask(self.0, word).select(one, zero).store_slice(bytes);
    }

    #[inline(always)]
    fn look_up(self, table: &[[u8; 16]], indices: &[u8; 64]) -> [u8; 64] {
        let indices = fearless_simd::u8x64::from_slice(self.0, indices);
        let (places, pieces, mut entries) = (indices & 0x0f, indices & 0xf0, indices);
        for (number, piece) in table.iter().enumerate() {
            let piece = fearless_simd::u8x64::block_splat(fearless_simd::u8x16::from_slice(self.0, piece));
            let found = piece.swizzle_dyn_within_blocks(places);
            entries = if number == 0 { found } else { pieces.simd_eq(16 * number as u8).select(found, entries) };
        }
        entries.into()
    }
}

macro_rules! forward_operator {
    ($operator:ident, $method:ident) => {
        impl<S: Simd> $operator for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    };
}

forward_operator!(BitAnd, bitand);
forward_operator!(BitOr, bitor);
forward_operator!(BitXor, bitxor);

impl<S: Simd> Not for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

// SAFETY: the vector is its lanes and a token of no size, which is made only where its instruction set has been detected.
#[allow(unsafe_code)]
unsafe impl<S: Simd> Word for Vector<S> {
    const LANES: usize = S::u64s::LEN;

    #[inline(always)]
    fn filled(self, lane: u64) -> Self {
        Self(S::u64s::splat(self.0.token(), lane))
    }

    #[inline(always)]
    fn loaded(self, lanes: &[u64]) -> Self {
        Vectors(self.0.token()).load(lanes)
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64]) {
        self.0.store_slice(&mut lanes[..Self::LANES]);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        Self(if Self::LANES == 2 { before.0.slide::<1>(self.0) } else { before.0.slide::<3>(self.0) })
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        Self(self.0.slide::<1>(after.0))
    }

    #[inline(always)]
    fn live_lanes(self) -> u8 {
        self.0.simd_eq(0).to_bitmask() as u8 ^ ((1 << Self::LANES) - 1)
    }

    #[inline(always)]
    fn live_bytes(self) -> u64 {
        let bytes: S::u8s = self.0.bitcast();
        bytes.simd_eq(0).to_bitmask() ^ ((1 << (8 * Self::LANES)) - 1)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.simd_eq(0).any_false()
    }
}
