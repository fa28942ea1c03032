//! Transposing squares of 64×64 bits, one in each lane.

use super::cpu::Cpu;
use super::word::{Word, select};

/// Swaps bit `i` of vector `j` with bit `j` of vector `i`, in every lane of 64 vectors.
#[inline(always)]
pub(crate) fn transpose<C: Cpu>(cpu: C, square: &mut [u64]) {
    let square = &mut square[..64 * C::LANES];
    for group in 0..8 {
        swap_among_eight::<C, 8>(cpu, square, group);
    }
    for group in 0..8 {
        swap_among_eight::<C, 1>(cpu, square, 8 * group);
    }
}

/// Three of the six rounds of swaps, on eight vectors that stay in registers.
#[inline(always)]
fn swap_among_eight<C: Cpu, const APART: usize>(cpu: C, square: &mut [u64], first: usize) {
    let mut rows = [cpu.splat(0); 8];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = cpu.load(&square[(first + index * APART) * C::LANES..]);
    }
    swap_pairs(&mut rows, [0, 1, 2, 3], 4, APART);
    swap_pairs(&mut rows, [0, 1, 4, 5], 2, APART);
    swap_pairs(&mut rows, [0, 2, 4, 6], 1, APART);
    for (index, row) in rows.iter().enumerate() {
        row.store(&mut square[(first + index * APART) * C::LANES..]);
    }
}

#[inline(always)]
fn swap_pairs<W: Word>(rows: &mut [W; 8], lows: [usize; 4], distance: usize, apart: usize) {
    let shift = (distance * apart) as u32;
    let low_bits = rows[0].filled(u64::MAX / ((1 << shift) + 1));
    for low in lows {
        let (a, b) = (rows[low], rows[low + distance]);
        (rows[low], rows[low + distance]) = (select(low_bits, a, b.shl(shift)), select(low_bits, a.shr(shift), b));
    }
}
