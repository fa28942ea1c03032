//! A word as separate bytes, for looking things up in tables.

use fearless_simd::Bytes as _;
use fearless_simd::prelude::*;

use super::cpu::Vector;

/// Operations on each byte of a word.
pub(crate) trait Bytes: Copy {
    /// Whether [`Bytes::look_up`] is one instruction.
    const HAS_LOOK_UP: bool = false;

    /// The entry of `table` at the low six bits of each byte.
    fn look_up(self, table: &[u8; 64]) -> Self;
    /// Sets `bits`, which must be clear, in each byte where `a` and `b` have a bit in common.
    fn set_where_shared(self, bits: u8, a: Self, b: Self) -> Self;
}

impl Bytes for u64 {
    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        Self::from_ne_bytes(self.to_ne_bytes().map(|byte| table[usize::from(byte % 64)]))
    }

    #[inline(always)]
    fn set_where_shared(self, bits: u8, a: Self, b: Self) -> Self {
        self | Self::from_ne_bytes((a & b).to_ne_bytes().map(|shared| if shared == 0 { 0 } else { bits }))
    }
}

impl<S: Simd> Bytes for Vector<S> {
    const HAS_LOOK_UP: bool = S::u8s::LEN == 64;

    #[inline(always)]
    fn look_up(mut self, table: &[u8; 64]) -> Self {
        if Self::HAS_LOOK_UP {
            let places: S::u8s = self.0.bitcast();
            return Self(S::u8s::from_slice(self.0.token(), table).swizzle_dyn(places & 63).bitcast());
        }
        self.0.as_mut_slice().iter_mut().for_each(|lane| *lane = lane.look_up(table));
        self
    }

    #[inline(always)]
    fn set_where_shared(self, bits: u8, a: Self, b: Self) -> Self {
        let (bytes, shared): (S::u8s, S::u8s) = (self.0.bitcast(), (a.0 & b.0).bitcast());
        Self(shared.simd_eq(0).select(bytes, bytes + bits).bitcast())
    }
}
