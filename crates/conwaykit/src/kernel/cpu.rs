//! The instruction sets, and the choice among them at run time.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

use fearless_simd::prelude::*;

use super::word::{Word, ternary_by_gates};

/// The `u64`s in the widest word.
pub(crate) const MAX_LANES: usize = 8;

/// Proof that an instruction set is there, and the maker of its words.
pub(crate) trait Cpu: Copy + Send + Sync {
    type Word: Word;
    /// The `u64`s in a word.
    const LANES: usize = Self::Word::LANES;

    /// A word with `lane` in every lane.
    fn splat(self, lane: u64) -> Self::Word;
    /// The word at the start of `lanes`.
    fn load(self, lanes: &[u64]) -> Self::Word;
    /// Runs `work`, an `#[inline(always)]` closure, with the instruction set enabled. A new thread
    /// or a function that is not inlined needs this again.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Proof of AVX-512, if this is it.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx512(self) -> Option<fearless_simd::Avx512> {
        None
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

/// A vector instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors<S>(pub(super) S);

/// The widest vector of an instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Simd>(S::u64s);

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

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx512(self) -> Option<fearless_simd::Avx512> {
        self.0.level().as_avx512()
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

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn ternary_avx512<const TABLE: i32>(avx512: Avx512, a: &[u64], b: &[u64], c: &[u64]) -> [u64; 8] {
        use fearless_simd::u64x8;
        let a = u64x8::from_slice(avx512, a).into();
        let b = u64x8::from_slice(avx512, b).into();
        let c = u64x8::from_slice(avx512, c).into();
        u64x8::simd_from(avx512, core::arch::x86_64::_mm512_ternarylogic_epi64::<TABLE>(a, b, c)).to_array()
    }
);

impl<S: Simd> Word for Vector<S> {
    const LANES: usize = S::u64s::LEN;
    const HAS_TERNARY: bool = cfg!(target_arch = "x86_64") && Self::LANES == 8;

    #[inline(always)]
    fn filled(self, lane: u64) -> Self {
        Self(S::u64s::splat(self.0.token(), lane))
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
        Self(match Self::LANES {
            2 => before.0.slide::<1>(self.0),
            4 => before.0.slide::<3>(self.0),
            _ => before.0.slide::<7>(self.0),
        })
    }

    #[inline(always)]
    fn lanes_down(self, after: Self) -> Self {
        Self(self.0.slide::<1>(after.0))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if Self::HAS_TERNARY {
            let avx512 = a.0.token().level().as_avx512().expect("only AVX-512 has eight lanes");
            let lanes = ternary_avx512::<TABLE>(avx512, a.0.as_slice(), b.0.as_slice(), c.0.as_slice());
            return Self(S::u64s::from_slice(a.0.token(), &lanes));
        }
        ternary_by_gates::<Self, TABLE>(a, b, c)
    }
}

/// An instruction set that this machine has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Sse2(Vectors<fearless_simd::Sse2>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Vectors<fearless_simd::Avx2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Vectors<fearless_simd::Avx512>),
    #[cfg(target_arch = "aarch64")]
    Neon(Vectors<fearless_simd::Neon>),
}

impl Level {
    /// Every level of this machine with its name, slowest first.
    fn named() -> Vec<(&'static str, Self)> {
        let mut levels = vec![("portable", Self::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            let detected = fearless_simd::Level::new();
            levels.extend(detected.as_sse2().map(|simd| ("sse2", Self::Sse2(Vectors(simd)))));
            levels.extend(detected.as_avx2().map(|simd| ("avx2", Self::Avx2(Vectors(simd)))));
            levels.extend(detected.as_avx512().map(|simd| ("avx512", Self::Avx512(Vectors(simd)))));
        }
        #[cfg(target_arch = "aarch64")]
        levels.extend(fearless_simd::Level::new().as_neon().map(|simd| ("neon", Self::Neon(Vectors(simd)))));
        levels
    }

    /// Every level of this machine, slowest first.
    #[cfg(test)]
    pub(crate) fn supported() -> Vec<Self> {
        Self::named().into_iter().map(|(_, level)| level).collect()
    }

    /// The level that `CONWAYKIT_CPU` names if the machine has it, and otherwise the fastest.
    pub(crate) fn best() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(|| {
            let levels = Level::named();
            let wanted = std::env::var("CONWAYKIT_CPU").unwrap_or_default();
            levels.iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted)).unwrap_or(&levels[levels.len() - 1]).1
        });
        *BEST
    }

    /// This level, or the fastest one whose words have no more than so many lanes.
    pub(crate) fn at_most(self, lanes: usize) -> Self {
        if self.lanes() <= lanes {
            return self;
        }
        Self::named()
            .into_iter()
            .map(|(_, level)| level)
            .rfind(|level| level.lanes() <= lanes)
            .unwrap_or(Self::Portable)
    }

    /// The `u64`s in a word.
    pub(crate) fn lanes(self) -> usize {
        fn lanes_of<C: Cpu>(_: C) -> usize {
            C::LANES
        }
        dispatch!(self, cpu => lanes_of(cpu))
    }
}

/// Evaluates `$work` with `$cpu` bound to the [`Cpu`] of a [`Level`], compiled once for each.
macro_rules! dispatch {
    ($level:expr, $cpu:ident => $work:expr) => {
        match $level {
            $crate::kernel::Level::Portable => {
                let $cpu = $crate::kernel::Portable;
                $crate::kernel::Cpu::run($cpu, || $work)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Level::Sse2($cpu) => $crate::kernel::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Level::Avx2($cpu) => $crate::kernel::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Level::Avx512($cpu) => $crate::kernel::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::kernel::Level::Neon($cpu) => $crate::kernel::Cpu::run(
                $cpu,
                #[inline(always)]
                || $work,
            ),
        }
    };
}
pub(crate) use dispatch;
