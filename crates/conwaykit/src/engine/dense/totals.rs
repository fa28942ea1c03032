//! Arithmetic on totals of many cells, each a vector for every binary digit, lowest first.

use crate::model::rule::{Neighbourhood, Totalistic};
use crate::runtime::simd::{Cpu, Word, add3, select};

/// Enough digits for the block of a cell on the most axes that a grid may have.
pub(super) const WIDE: usize = 3u32.pow(crate::model::grid::MAX_AXES as u32).ilog2() as usize + 1;

#[inline(always)]
pub(super) fn load<C: Cpu, const DIGITS: usize>(cpu: C, words: &[u64]) -> [C::Word; DIGITS] {
    let mut total = [cpu.splat(0); DIGITS];
    for (digit, words) in total.iter_mut().zip(words[..DIGITS * C::LANES].chunks_exact(C::LANES)) {
        *digit = cpu.load(words);
    }
    total
}

#[inline(always)]
pub(super) fn store<W: Word, const DIGITS: usize>(total: [W; DIGITS], words: &mut [u64]) {
    for (digit, words) in total.iter().zip(words[..DIGITS * W::LANES].chunks_exact_mut(W::LANES)) {
        digit.store(words);
    }
}

/// The sum, which must fit in `TO` digits.
#[inline(always)]
pub(super) fn sum_of_three<W: Word, const FROM: usize, const TO: usize>(
    a: [W; FROM],
    b: [W; FROM],
    c: [W; FROM],
) -> [W; TO] {
    let mut sum = [a[0].filled(0); TO];
    // Two carries come into each digit: from adding the three digits below, and from adding their carries.
    let (mut first, mut second) = (sum[0], sum[0]);
    for digit in 0..FROM {
        let (own, carry) = add3(a[digit], b[digit], c[digit]);
        (sum[digit], second) = match digit {
            0 => (own, second),
            1 => (own ^ first, own & first),
            _ => add3(own, first, second),
        };
        first = carry;
    }
    for (digit, value) in sum[FROM..].iter_mut().zip([first ^ second, first & second]) {
        *digit = value;
    }
    sum
}

/// A rule as the totals at which its answer changes, for a dead cell and for a live one. Each is
/// kept as the complements of its digits, spread over a lane.
pub(super) struct Thresholds([Vec<[u64; WIDE]>; 2]);

impl Thresholds {
    pub(super) fn new(rule: &Totalistic, axes: usize) -> Self {
        // Only the whole block includes the cell itself.
        let own = u32::from(rule.neighbourhood == Neighbourhood::Moore);
        let most = rule.neighbourhood.size(axes) + own;
        let changes = |counts: &[u32], own: u32| {
            let runs = counts.chunk_by(|count, next| count + 1 == *next);
            let totals = runs.flat_map(|run| [run[0] + own, run[run.len() - 1] + own + 1]);
            let digits = |total: u32| std::array::from_fn(|digit| u64::from(total >> digit & 1).wrapping_sub(1));
            totals.filter(|&total| total <= most).map(digits).collect()
        };
        Self([changes(&rule.birth, 0), changes(&rule.survival, own)])
    }

    #[inline(always)]
    pub(super) fn next<W: Word, const DIGITS: usize>(&self, cell: W, total: [W; DIGITS]) -> W {
        select(cell, passed_odd(&self.0[1], total), passed_odd(&self.0[0], total))
    }
}

/// Whether `total` has reached an odd number of the thresholds.
#[inline(always)]
fn passed_odd<W: Word, const DIGITS: usize>(thresholds: &[[u64; WIDE]], total: [W; DIGITS]) -> W {
    let mut odd = total[0].filled(0);
    for complement in thresholds {
        // The carry out of subtracting the threshold.
        let mut reached = total[0] | odd.filled(complement[0]);
        for digit in 1..DIGITS {
            reached = add3(total[digit], odd.filled(complement[digit]), reached).1;
        }
        odd = odd ^ reached;
    }
    odd
}
