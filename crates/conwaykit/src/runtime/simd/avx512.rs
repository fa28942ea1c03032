//! AVX-512 as Skylake has it.
//!
//! `fearless_simd` offers 512-bit vectors only with all the extensions of Ice Lake, but the kernels
//! need no more than ternary logic. These few intrinsics serve both, so each kernel is compiled once.
//!
//! Every `unsafe` here rests on one fact: an [`Avx512`] is made only after the features have been
//! detected, and a [`Wide`] only from one of those or from another `Wide`.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::cpu::Cpu;
use super::ice_lake::{IceLake, features};
use super::word::{EXCHANGES, Word};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512 {
    ice_lake: Option<IceLake>,
}

features!(has_features, with_features: "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl", "bmi1", "bmi2", "fma", "lzcnt", "popcnt");

impl Avx512 {
    /// Nothing, unless the machine has it. `ice_lake` allows byte look-ups and counts of bits.
    pub(crate) fn detect(ice_lake: Option<IceLake>) -> Option<Self> {
        has_features().then_some(Self { ice_lake })
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Wide(pub(super) __m512i);

impl Cpu for Avx512 {
    type Word = Wide;

    #[inline(always)]
    fn splat(self, lane: u64) -> Wide {
        Wide(unsafe { _mm512_set1_epi64(lane.cast_signed()) })
    }

    #[inline(always)]
    fn load(self, lanes: &[u64]) -> Wide {
        // The slicing checks that there are eight lanes to read.
        Wide(unsafe { _mm512_loadu_si512(lanes[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn ice_lake(self) -> Option<IceLake> {
        self.ice_lake
    }

    #[inline(always)]
    fn has_look_up(self) -> bool {
        self.ice_lake.is_some()
    }

    #[inline(always)]
    fn pack(self, bytes: &[u8; 64]) -> u64 {
        unsafe { _mm512_cmpneq_epi8_mask(_mm512_loadu_si512(bytes.as_ptr().cast()), _mm512_setzero_si512()) }
    }

    #[inline(always)]
    fn unpack(self, word: u64, bytes: &mut [u8; 64]) {
        unsafe { _mm512_storeu_si512(bytes.as_mut_ptr().cast(), _mm512_maskz_set1_epi8(word, 1)) }
    }

    #[inline(always)]
    fn look_up(self, table: &[[u8; 16]], indices: &[u8; 64]) -> [u8; 64] {
        unsafe {
            let indices = _mm512_loadu_si512(indices.as_ptr().cast());
            let (places, mut start) = (_mm512_and_si512(indices, _mm512_set1_epi8(0x0f)), _mm512_setzero_si512());
            let mut entries = start;
            for piece in table {
                let piece = _mm512_broadcast_i32x4(_mm_loadu_si128(piece.as_ptr().cast()));
                entries = _mm512_mask_shuffle_epi8(entries, _mm512_cmpge_epu8_mask(indices, start), piece, places);
                start = _mm512_add_epi8(start, _mm512_set1_epi8(16));
            }
            std::mem::transmute::<__m512i, [u8; 64]>(entries)
        }
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

operator!(BitAnd, bitand, _mm512_and_si512);
operator!(BitOr, bitor, _mm512_or_si512);
operator!(BitXor, bitxor, _mm512_xor_si512);

impl Not for Wide {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ self.filled(!0)
    }
}

// SAFETY: it is its eight lanes, and comes from an `Avx512`.
unsafe impl Word for Wide {
    const LANES: usize = 8;
    const HAS_TERNARY: bool = true;

    #[inline(always)]
    fn filled(self, lane: u64) -> Self {
        Self(unsafe { _mm512_set1_epi64(lane.cast_signed()) })
    }

    #[inline(always)]
    fn loaded(self, lanes: &[u64]) -> Self {
        Avx512 { ice_lake: None }.load(lanes)
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64]) {
        // The slicing checks that there are eight lanes to write.
        unsafe { _mm512_storeu_si512(lanes[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(unsafe { _mm512_sllv_epi64(self.0, self.filled(bits.into()).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(unsafe { _mm512_srlv_epi64(self.0, self.filled(bits.into()).0) })
    }

    #[inline(always)]
    fn lanes_up(self, before: Self) -> Self {
        Self(unsafe { _mm512_alignr_epi64::<7>(self.0, before.0) })
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        Self(unsafe { _mm512_alignr_epi64::<1>(after.0, self.0) })
    }

    #[inline(always)]
    fn live_lanes(self) -> u8 {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn live_bytes(self) -> u64 {
        unsafe { _mm512_test_epi8_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn live_bytes_in_lanes(self) -> Self {
        let own_bits = self.filled(0x8040_2010_0804_0201).0;
        Self(unsafe { _mm512_sad_epu8(_mm512_maskz_mov_epi8(self.live_bytes(), own_bits), self.filled(0).0) })
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn store_lanes(self, kept: u8, lanes: &mut [u64]) {
        Self(unsafe { _mm512_maskz_compress_epi64(kept, self.0) }).store(lanes);
    }

    #[inline(always)]
    fn picked(self, other: Self, picks: Self) -> Self {
        Self(unsafe { _mm512_permutex2var_epi64(self.0, picks.0, other.0) })
    }

    /// One shuffle moves and merges whole bytes, where shifts take two instructions.
    #[inline(always)]
    fn transpose_bytes(words: &mut [Self; 8]) {
        // The numbers of sixteen bytes, and then the bytes of the even fields at each stage.
        // If the compiler sees these, it replaces the shuffles with slower ones.
        let [low, high, evens @ ..] =
            std::hint::black_box(&[0x0706_0504_0302_0100, 0x0f0e_0d0c_0b0a_0908, !0 / 17, !0 / 5, !0u64 / 3]);
        let in_order = Self(unsafe { _mm512_broadcast_i32x4(_mm_set_epi64x(high.cast_signed(), low.cast_signed())) });
        for ((span, firsts), &even) in EXCHANGES.into_iter().zip(evens) {
            let partners = (in_order ^ in_order.filled(0x0101_0101_0101_0101 * span as u64)).0;
            for first in firsts {
                let (a, b) = (words[first].0, words[first + span].0);
                words[first] = Self(unsafe { _mm512_mask_shuffle_epi8(a, !even, b, partners) });
                words[first + span] = Self(unsafe { _mm512_mask_shuffle_epi8(b, even, a, partners) });
            }
        }
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}
