//! Random grids that match NumPy's.

use super::Grid;
use crate::{Error, Options, Result};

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
        let cells = super::cell_count(size)?;
        options.check_memory(cells as u128 / 4, format_args!("a {} grid", super::size_text(size)))?;
        let mut grid = Self::new(size)?;
        let mut twister = rand_mt::Mt::new(seed);
        // NumPy takes the low bit of each draw, so that bit is made the one that counts for most.
        let threshold = ((1.0 - density) * 2f64.powi(32)) as u64;
        let (words, progress) = (grid.bits.words_mut(), options.progress());
        progress.begin("filling at random");
        const CHUNK: usize = 1 << 14;
        for (index, chunk) in words.chunks_mut(CHUNK).enumerate() {
            progress.check()?;
            progress.set_fraction((index * CHUNK * 64) as f64 / cells as f64);
            for word in chunk {
                *word = (0..64)
                    .map(|bit| u64::from(u64::from(twister.next_u32().rotate_right(1)) >= threshold) << bit)
                    .sum();
            }
        }
        super::bits::fill(words, cells..cells.next_multiple_of(64), false);
        Ok(grid)
    }
}
