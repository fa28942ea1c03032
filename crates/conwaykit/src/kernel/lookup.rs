//! Any rule on whole rows of cells, by looking each cell up in a table with AVX-512's byte shuffles.
//!
//! A row of 64 cells is spread into 64 bytes, each with a cell and its two neighbours. Those of two
//! rows pick a byte of the table, and those of the third pick a bit of it. That is three times as fast
//! as the polynomial, but it needs the cells of a row to lie side by side, as they do on the plane.
//! It serves until a rule has machine code, and after that if its circuit is large.

use std::arch::x86_64::{
    __m512i, _mm512_multishift_epi64_epi8, _mm512_permutexvar_epi8, _mm512_set1_epi8, _mm512_set1_epi64,
    _mm512_setr_epi64, _mm512_slli_epi64, _mm512_ternarylogic_epi64, _mm512_test_epi8_mask,
};
use std::array;

use crate::model::rule::Table;
use crate::runtime::simd::ice_lake::IceLake;

/// For the cells above and then those of the middle row, west first, a bit for each setting of those below.
#[derive(Clone, Debug)]
pub(super) struct Lookup([u8; 64]);

impl Lookup {
    pub(super) fn of(table: &Table) -> Self {
        let mirrored = |cells: usize| (cells & 7).reverse_bits() >> (usize::BITS - 3);
        let next = |upper: usize, below| table.get(mirrored(upper) << 6 | mirrored(upper >> 3) << 3 | mirrored(below));
        Self(array::from_fn(|upper| (0..8).map(|below| u8::from(next(upper, below)) << below).sum()))
    }

    /// One generation of a window of 8 whole lines, or else 4.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn step(&self, _proof: IceLake, lines: &mut [[u64; 8]; 8], height: usize) {
        // SAFETY: an `IceLake` is made only where these features have been detected.
        unsafe { if height == 8 { self.next_generation::<8>(lines) } else { self.next_generation::<4>(lines) } }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    fn next_generation<const HEIGHT: usize>(&self, lines: &mut [[u64; 8]; 8]) {
        let load = |bytes: [u8; 64]| -> __m512i {
            let [a, b, c, d, e, f, g, h] = bytemuck::cast(bytes);
            _mm512_setr_epi64(a, b, c, d, e, f, g, h)
        };
        let offsets = load(array::from_fn(|cell| (cell as u8).wrapping_sub(1)));
        let (table, single_bits, low) =
            (load(self.0), load(array::from_fn(|cells| 1 << (cells % 8))), _mm512_set1_epi8(7));
        let spread = |row: u64| _mm512_multishift_epi64_epi8(offsets, _mm512_set1_epi64(row as i64));
        let first = lines[0][0];
        let (mut above, mut middle) = (spread(lines[HEIGHT - 1][7]), spread(first));
        for lane in 0..8 {
            let after = if lane == 7 { first } else { lines[0][lane + 1] };
            for line in 0..HEIGHT {
                let below = spread(if line == HEIGHT - 1 { after } else { lines[line + 1][lane] });
                let upper = _mm512_ternarylogic_epi64::<0xca>(low, above, _mm512_slli_epi64::<3>(middle));
                let (choices, chosen) =
                    (_mm512_permutexvar_epi8(upper, table), _mm512_permutexvar_epi8(below, single_bits));
                lines[line][lane] = _mm512_test_epi8_mask(choices, chosen);
                (above, middle) = (middle, below);
            }
        }
    }
}
