//! Which cells an event of some probability strikes in a generation.
//!
//! Nothing is drawn in sequence. Each cell has a number, and whether it is struck is a hash of that, the generation
//! and the seed. So any part of any generation can be worked out alone, and the answer is the same on every machine.
//!
//! A common event is decided for 64 cells at once. Each draws a fraction one binary digit at a time, from a bit of each
//! hash, until it is known to be above or below the probability. Half are decided by each digit.
//!
//! A rare event would waste most of those hashes. Instead a block of cells draws how many hits it gets, from Poisson's
//! distribution, and then where each lands. Every cell then has a Poisson count of its own, independent of the others,
//! and is struck if that is odd. So a hit only has to flip its cell.

use crate::model::grid::bits;
use crate::runtime::simd::{Level, dispatch};

/// An event is rare if it is less likely than this.
pub(super) const RARE: f64 = 1.0 / 128.0;
/// A block has from half this many hits on average, and never five times as many.
const HITS_A_BLOCK: usize = 16;
/// The words that are decided side by side.
const GROUP: usize = 128;
/// SplitMix64's step from one state to the next.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Cells whose numbers are consecutive. The runs of a grid follow one another in row-major order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) first: u64,
    pub(crate) length: usize,
}

pub(crate) struct Chance {
    key: u64,
    odds: Odds,
}

enum Odds {
    /// The probability in units of 2^-64.
    Common(u64),
    /// A block has 2^`scale` cells. Entry n is the probability of at most n hits in it, in the same units.
    Rare { scale: u32, at_most: Vec<u64> },
}

/// The `index`-th number of SplitMix64 from this state.
#[inline(always)]
fn hash(state: u64, index: u64) -> u64 {
    mix(state.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN)))
}

#[inline(always)]
fn mix(state: u64) -> u64 {
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

fn fraction(probability: f64) -> u64 {
    (probability * (1u128 << 64) as f64) as u64
}

impl Odds {
    /// It takes only sums, products and quotients, since logarithms differ in their last bit between systems.
    fn new(probability: f64) -> Self {
        if probability >= RARE {
            return Self::Common(fraction(probability));
        }
        // A count is odd with the probability p if its mean is -ln(1 - 2p) / 2.
        let rate =
            probability * (1..=10).rev().fold(0.0, |rest, term| 1.0 / f64::from(term) + 2.0 * probability * rest);
        let scale = ((HITS_A_BLOCK as f64 / rate.abs()) as u64).ilog2().min(32);
        let (mean, mut term, mut total) = (rate * (1u64 << scale) as f64, 1.0, 0.0);
        let sums: [f64; 5 * HITS_A_BLOCK] = std::array::from_fn(|hits| {
            (total, term) = (total + term, term * (mean / (hits + 1) as f64));
            total
        });
        Self::Rare {
            scale,
            at_most: sums.iter().map(|sum| fraction(sum / total)).take_while(|&sum| sum < u64::MAX).collect(),
        }
    }
}

impl Chance {
    /// Events with the same seed are independent if their `kind` differs.
    pub(crate) fn new(probability: f64, seed: u64, kind: u64) -> Self {
        Self { key: hash(hash(0, seed), kind), odds: Odds::new(probability) }
    }

    /// Calls `hit` with the index of a cell of the runs for each hit of a rare event on it.
    #[inline(always)]
    pub(crate) fn for_each_hit(&self, generation: u64, runs: &[Run], mut hit: impl FnMut(usize)) {
        let Odds::Rare { scale, at_most } = &self.odds else { unreachable!("a common event has no hits") };
        let (key, mut done) = (hash(self.key, generation), 0);
        for run in runs {
            let skipped = run.first % (1 << scale);
            for offset in (0..skipped + run.length as u64).step_by(1 << scale) {
                let block = hash(key, (run.first - skipped).wrapping_add(offset) >> scale);
                for index in 0..at_most.partition_point(|&sum| sum <= block) {
                    let cell = (offset + (hash(block, index as u64) >> (64 - scale))).wrapping_sub(skipped);
                    if cell < run.length as u64 {
                        hit(done + cell as usize);
                    }
                }
            }
            done += run.length;
        }
    }

    /// Writes a bit for each cell of the runs, which is set if it is struck.
    pub(crate) fn mark(&self, generation: u64, runs: &[Run], level: Level, struck: &mut [u64]) {
        let Odds::Common(threshold) = self.odds else {
            struck.fill(0);
            return self.for_each_hit(generation, runs, |cell| struck[cell / 64] ^= 1 << (cell % 64));
        };
        let (key, mut group, mut done) = (hash(self.key, generation), [0; GROUP], 0);
        for run in runs {
            let (mut number, end) = (run.first, done + run.length);
            while done < end {
                let (skipped, count) =
                    ((number % 64) as usize, (end - done).min(64 * GROUP - number as usize % (64 * GROUP)));
                let words = &mut group[..(skipped + count).div_ceil(64)];
                dispatch!(level, _cpu => decide(key, threshold, number / 64, words));
                bits::copy(words, skipped, struck, done, count);
                (number, done) = (number.wrapping_add(count as u64), done + count);
            }
        }
    }
}

/// Sets the bits of the cells whose fractions are below the threshold, in a group of words from the `first`.
#[inline(always)]
fn decide(key: u64, threshold: u64, first: u64, below: &mut [u64]) {
    let (mut open, mut any_open, mut rest) = ([!0u64; GROUP], !0, threshold);
    below.fill(0);
    // Once only zeros are left of the probability, no open cell can be below it.
    while rest != 0 && any_open != 0 {
        let (mut state, digit) =
            (hash(key, rest).wrapping_add(first.wrapping_mul(GOLDEN)), (rest >> 63).wrapping_neg());
        any_open = 0;
        for (below, open) in below.iter_mut().zip(&mut open) {
            state = state.wrapping_add(GOLDEN);
            let differs = mix(state);
            *below |= *open & differs & digit;
            *open &= !differs;
            any_open |= *open;
        }
        rest <<= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn struck(chance: &Chance, generation: u64, runs: &[Run]) -> Vec<u64> {
        let mut words = vec![0; runs.iter().map(|run| run.length).sum::<usize>().div_ceil(64)];
        chance.mark(generation, runs, Level::best(), &mut words);
        words
    }

    #[test]
    fn events_have_their_probability_and_are_independent() {
        let all = [Run { first: 5, length: 1 << 22 }];
        for probability in [0.0, 1e-5, 0.001, 0.0078, RARE, 0.1, 0.5, 0.75, 0.999, 1.0] {
            let draw = |seed, kind, generation| struck(&Chance::new(probability, seed, kind), generation, &all);
            let first = draw(1, 0, 0);
            let check = |other: &[u64], expected: f64| {
                let count: u32 = first.iter().zip(other).map(|(a, b)| (a & b).count_ones()).sum();
                let mean = expected * all[0].length as f64;
                assert!((f64::from(count) - mean).abs() <= 5.0 * (mean * (1.0 - expected)).sqrt(), "{probability}");
            };
            check(&first, probability);
            let beside = struck(&Chance::new(probability, 1, 0), 0, &[Run { first: 6, ..all[0] }]);
            for other in [draw(2, 0, 0), draw(1, 1, 0), draw(1, 0, 1), beside] {
                check(&other, probability * probability);
            }
        }
    }

    /// Users keep seeds.
    #[test]
    fn a_seed_strikes_the_same_cells_in_every_release() {
        let sum = |probability| {
            struck(&Chance::new(probability, 1, 0), 2, &[Run { first: 0, length: 9999 }]).into_iter().fold(0, hash)
        };
        assert_eq!([sum(0.001), sum(0.3)], [7_843_646_763_168_063_956, 7_408_344_568_728_137_929]);
    }

    #[test]
    fn a_cell_is_struck_whatever_run_it_is_in() {
        for probability in [0.007, 0.3] {
            let (chance, first) = (Chance::new(probability, 3, 0), u64::MAX - 20_000);
            let whole = struck(&chance, 9, &[Run { first, length: 50_000 }]);
            let cuts = [0, 1, 64, 1000, 19_990, 41_000, 50_000];
            let run = |ends: &[usize]| Run { first: first.wrapping_add(ends[0] as u64), length: ends[1] - ends[0] };
            assert!(struck(&chance, 9, &cuts.windows(2).map(run).collect::<Vec<_>>()) == whole);
        }
    }
}
