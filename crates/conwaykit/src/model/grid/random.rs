//! Random grids that match NumPy's.
//!
//! A half-full grid needs only the low bit of each draw. The Mersenne Twister is linear, so each of
//! those bits is the XOR of 134 earlier ones at fixed lags. Squaring a polynomial over GF(2) doubles
//! its exponents, so whole bytes of such bits obey the same rule, and after the first `DEGREE`
//! bytes no more draws are needed.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::Grid;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, dispatch};
use crate::runtime::{Error, Options, Result};

/// The degree of MT19937's characteristic polynomial.
const DEGREE: usize = 19937;

impl Grid {
    /// A half-full torus with the cells of `numpy.random.RandomState(seed).randint(2, size=size)`.
    pub fn random(size: &[usize], seed: u32) -> Result<Self> {
        Self::random_with(size, seed, 0.5, &Options::new())
    }

    /// A torus in which each cell is alive with the chance `density`. At 0.5 it is [`Grid::random`].
    pub fn random_with(size: &[usize], seed: u32, density: f64, options: &Options) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("the density must be from 0 to 1, not {density}")));
        }
        let cells = super::check_size(size, options)?;
        let mut grid = Self::new(size)?;
        let (words, progress) = (grid.bits.words_mut(), options.progress());
        progress.begin("filling at random");
        let mut twister = rand_mt::Mt::new(seed);
        // NumPy takes the low bit of each draw, so that bit is made the one that counts for most.
        let threshold = ((1.0 - density) * 2f64.powi(32)) as u64;
        let mut draw = || u64::from(u64::from(twister.next_u32().rotate_right(1)) >= threshold);
        let drawn = if density == 0.5 { words.len().min(DEGREE.div_ceil(8)) } else { words.len() };
        let mut done = 0;
        while done < words.len() {
            progress.check()?;
            progress.set_fraction(done as f64 / words.len() as f64);
            let end = (done + (1 << 16)).min(if done < drawn { drawn } else { words.len() });
            if done < drawn {
                words[done..end].fill_with(|| (0..64).map(|bit| draw() << bit).sum::<u64>().to_le());
            } else {
                dispatch!(options.level(), cpu => extend(cpu, bytemuck::cast_slice_mut(&mut words[..end]), 8 * done, &LAGS));
            }
            done = end;
        }
        words.iter_mut().for_each(|word| *word = u64::from_le(*word));
        super::bits::fill(words, cells..cells.next_multiple_of(64), false);
        Ok(grid)
    }
}

/// How far back the terms of the recurrence lie, from the twister's own parameters by Horner's rule.
static LAGS: LazyLock<Vec<usize>> = LazyLock::new(|| {
    const STATE_WORDS: usize = 624;
    const MIDDLE_WORD: usize = 397;
    const TWIST: u32 = 0x9908_b0df;
    let mut exponents = BTreeSet::from([0]);
    for bit in 0..32 {
        let raised = |by: usize| exponents.iter().map(|exponent| exponent + by - usize::from(bit < 31)).collect();
        let (high, low): (BTreeSet<_>, _) = (raised(STATE_WORDS), raised(MIDDLE_WORD));
        exponents = &high ^ &low;
        if TWIST >> bit & 1 == 1 {
            exponents.insert(0);
        }
    }
    exponents.range(..DEGREE).map(|exponent| DEGREE - exponent).collect()
});

/// Computes `bytes` from `start` on. Every lag is longer than a run of vectors.
#[inline(always)]
fn extend<C: Cpu>(cpu: C, bytes: &mut [u8], start: usize, lags: &[usize]) {
    const VECTORS: usize = 8;
    let (vector, mut lanes) = (8 * C::LANES, [0; MAX_LANES]);
    for start in (start..bytes.len()).step_by(VECTORS * vector) {
        let mut sums = [cpu.splat(0); VECTORS];
        for lag in lags {
            for (sum, earlier) in sums.iter_mut().zip(bytes[start - lag..][..VECTORS * vector].chunks_exact(vector)) {
                bytemuck::cast_slice_mut(&mut lanes)[..vector].copy_from_slice(earlier);
                *sum = *sum ^ cpu.load(&lanes);
            }
        }
        for (sum, to) in sums.iter().zip(bytes[start..].chunks_mut(vector)) {
            let mut lanes = [0; MAX_LANES];
            sum.store(&mut lanes);
            to.copy_from_slice(&bytemuck::cast_slice(&lanes)[..to.len()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::Level;

    #[test]
    fn the_recurrence_gives_the_low_bit_of_every_draw() {
        let size = [2501, 2307];
        let mut twister = rand_mt::Mt::new(7);
        let cells: Vec<_> = (0..size[0] * size[1]).map(|_| twister.next_u32() as u8 & 1).collect();
        let expected = Grid::from_cells(&size, &cells).unwrap();
        for level in Level::supported() {
            assert!(
                Grid::random_with(&size, 7, 0.5, &Options::new().with_level(level)).unwrap() == expected,
                "{level:?}"
            );
        }
    }

    #[test]
    fn the_density_is_the_share_of_live_cells() {
        let population =
            |density| Grid::random_with(&[1999, 1001], 1, density, &Options::new()).map(|grid| grid.population());
        assert_eq!((population(0.0).unwrap(), population(1.0).unwrap()), (0, 1999 * 1001));
        assert!((398_000..402_500).contains(&population(0.2).unwrap()));
        assert!([-0.1, 1.1, f64::NAN].into_iter().all(|density| population(density).is_err()));
    }
}
