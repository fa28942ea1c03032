//! Words taken as bytes, each of which may be looked up in a small table.

use super::cpu::{Cpu, MAX_LANES, Portable};
use super::level::Level;
use super::word::Word;

/// The bytes in the longest table that one instruction looks up.
pub(crate) const MAX_TABLE: usize = 128;

/// An instruction set, for work on bytes.
pub(crate) trait ByteCpu: Copy {
    type Word: Word;
    const BYTES: usize = 8 * Self::Word::LANES;
    /// The bits of an index.
    const BITS: usize;
    /// About how long looking up 64 bytes takes.
    const COST: usize;

    /// A word with `lane` in every lane.
    fn splat(self, lane: u64) -> Self::Word;
    /// Adds lanes, which adds the bytes too unless one overflows.
    fn add(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// All ones in each byte that is `byte`.
    fn equal(self, word: Self::Word, byte: u8) -> Self::Word;
    /// The entry for each byte, none of which has more than [`ByteCpu::BITS`] bits.
    fn look_up(self, table: &[u8; MAX_TABLE], indices: Self::Word) -> Self::Word;

    #[inline(always)]
    fn repeat(self, byte: u8) -> Self::Word {
        self.splat(u64::from_ne_bytes([byte; 8]))
    }

    /// The word at the start of `bytes`.
    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Word {
        let mut lanes = [0u64; MAX_LANES];
        bytemuck::bytes_of_mut(&mut lanes)[..Self::BYTES].copy_from_slice(&bytes[..Self::BYTES]);
        self.splat(0).loaded(&lanes)
    }

    #[inline(always)]
    fn store(self, word: Self::Word, bytes: &mut [u8]) {
        let mut lanes = [0u64; MAX_LANES];
        word.store(&mut lanes);
        bytes[..Self::BYTES].copy_from_slice(&bytemuck::bytes_of(&lanes)[..Self::BYTES]);
    }
}

/// Work that is compiled for each instruction set. `run` must be `#[inline(always)]`.
pub(crate) trait ByteWork {
    type Output;
    fn run<C: ByteCpu>(self, cpu: C) -> Self::Output;
}

impl Level {
    /// As `dispatch!`, which does not tell Ice Lake from Skylake.
    pub(crate) fn on_bytes<W: ByteWork>(self, work: W) -> W::Output {
        match self {
            Self::Portable => work.run(Portable),
            // SSE2 has no shuffle of bytes.
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => work.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.run(
                #[inline(always)]
                || work.run(cpu),
            ),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(cpu) => avx512::run(cpu, work),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(cpu) => cpu.run(
                #[inline(always)]
                || work.run(cpu),
            ),
        }
    }

    /// The [`ByteCpu::BITS`] and the [`ByteCpu::COST`].
    pub(crate) fn look_ups(self) -> (usize, usize) {
        struct Ask;
        impl ByteWork for Ask {
            type Output = (usize, usize);
            fn run<C: ByteCpu>(self, _: C) -> Self::Output {
                (C::BITS, C::COST)
            }
        }
        self.on_bytes(Ask)
    }
}

impl ByteCpu for Portable {
    type Word = u64;
    const BITS: usize = 7;
    const COST: usize = 48;

    #[inline(always)]
    fn splat(self, lane: u64) -> u64 {
        lane
    }

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn equal(self, word: u64, byte: u8) -> u64 {
        let (differences, low_bits) = (word ^ self.repeat(byte), self.repeat(0x7f));
        ((!(((differences & low_bits) + low_bits) | differences) & !low_bits) >> 7) * 0xff
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; MAX_TABLE], indices: u64) -> u64 {
        let mut entries = 0;
        for shift in [0, 8, 16, 24, 32, 40, 48, 56] {
            entries |= u64::from(table[(indices >> shift) as usize % MAX_TABLE]) << shift;
        }
        entries
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vectors {
    use fearless_simd::prelude::*;
    use fearless_simd::u8x16;

    use super::super::cpu::{Vector, Vectors};
    use super::{ByteCpu, MAX_TABLE};

    impl<S: Simd> ByteCpu for Vectors<S> {
        type Word = Vector<S>;
        const BITS: usize = 4;
        const COST: usize = 64 / Self::BYTES;

        #[inline(always)]
        fn splat(self, lane: u64) -> Vector<S> {
            super::Cpu::splat(self, lane)
        }

        #[inline(always)]
        fn add(self, a: Vector<S>, b: Vector<S>) -> Vector<S> {
            Vector(a.0 + b.0)
        }

        #[inline(always)]
        fn equal(self, word: Vector<S>, byte: u8) -> Vector<S> {
            let bytes: S::u8s = word.0.bitcast();
            Vector(bytes.simd_eq(byte).select(S::u8s::splat(self.0, 0xff), S::u8s::splat(self.0, 0)).bitcast())
        }

        #[inline(always)]
        fn look_up(self, table: &[u8; MAX_TABLE], indices: Vector<S>) -> Vector<S> {
            let table = S::u8s::block_splat(u8x16::from_slice(self.0, &table[..16]));
            Vector(table.swizzle_dyn_within_blocks(indices.0.bitcast::<S::u8s>()).bitcast())
        }
    }
}

/// Every `unsafe` here rests on one fact: a `Shuffles` is made only from the proofs of the features that it uses.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512 {
    use std::arch::x86_64::*;

    use super::super::avx512::{Avx512, Wide};
    use super::{ByteCpu, ByteWork, Cpu, MAX_TABLE};

    #[derive(Clone, Copy)]
    struct Shuffles<const IS_ICE_LAKE: bool>(Avx512);

    pub(super) fn run<W: ByteWork>(cpu: Avx512, work: W) -> W::Output {
        match cpu.ice_lake() {
            Some(ice_lake) => ice_lake.run(
                #[inline(always)]
                || work.run(Shuffles::<true>(cpu)),
            ),
            None => cpu.run(
                #[inline(always)]
                || work.run(Shuffles::<false>(cpu)),
            ),
        }
    }

    impl<const IS_ICE_LAKE: bool> ByteCpu for Shuffles<IS_ICE_LAKE> {
        type Word = Wide;
        const BITS: usize = if IS_ICE_LAKE { 7 } else { 4 };
        const COST: usize = 1;

        #[inline(always)]
        fn splat(self, lane: u64) -> Wide {
            self.0.splat(lane)
        }

        #[inline(always)]
        fn add(self, a: Wide, b: Wide) -> Wide {
            Wide(unsafe { _mm512_add_epi64(a.0, b.0) })
        }

        #[inline(always)]
        fn equal(self, word: Wide, byte: u8) -> Wide {
            Wide(unsafe { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(word.0, self.repeat(byte).0)) })
        }

        #[inline(always)]
        fn look_up(self, table: &[u8; MAX_TABLE], indices: Wide) -> Wide {
            let (low, high) = (self.load(table).0, self.load(&table[64..]).0);
            Wide(if IS_ICE_LAKE {
                unsafe { _mm512_permutex2var_epi8(low, indices.0, high) }
            } else {
                unsafe { _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm512_castsi512_si128(low)), indices.0) }
            })
        }
    }
}
