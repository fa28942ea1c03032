//! Advancing cells, which takes a choice of engine.

use num_bigint::BigUint;

use crate::engine::{select, simulation};
use crate::model::grid::Grid;
use crate::model::pattern::Pattern;
use crate::model::universe::Universe;
use crate::runtime::error::Result;
use crate::runtime::options::{Engine, Options};

impl Grid {
    /// The grid `generations` later. [`Grid::advance`] can be watched, stopped and limited.
    ///
    /// # Panics
    /// If the machine runs out of memory, or a rule of a longer range than 1 meets twisted edges.
    #[must_use]
    pub fn evolve(&self, generations: u64) -> Self {
        let mut grid = self.clone();
        grid.advance(generations, &Options::new().with_memory(u64::MAX)).unwrap_or_else(|error| panic!("{error}"));
        grid
    }

    /// Advances in place. If it is interrupted, the grid is left at a whole generation.
    ///
    /// A long run of a small grid jumps ahead once the grid repeats.
    ///
    /// ```
    /// use conwaykit::{Grid, Options};
    ///
    /// let mut grid = Grid::random(&[30, 30], 42)?;
    /// grid.advance(10u64.pow(18), &Options::new())?;
    /// assert_eq!(grid.evolve(1), grid);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn advance(&mut self, generations: impl Into<BigUint>, options: &Options) -> Result<()> {
        select::advance_grid(self, generations.into(), options)
    }
}

impl Pattern {
    /// The pattern `generations` later, found with the default [`Options`].
    pub fn evolve(&self, generations: impl Into<BigUint>) -> Result<Self> {
        let mut later = self.clone();
        later.advance(generations, &Options::new())?;
        Ok(later)
    }

    /// Advances in place, and says which engine finished the work. If it is interrupted or runs out
    /// of memory, the pattern is left at a whole generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>, options: &Options) -> Result<Engine> {
        simulation::advance_pattern(self, generations.into(), options)
    }
}

impl Universe {
    /// Advances in place, and says which engine finished the work. If it is interrupted or runs out
    /// of memory, the cells are left at a whole generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>, options: &Options) -> Result<Engine> {
        match self {
            Self::Grid(grid) => grid.advance(generations, options).map(|()| Engine::Dense),
            Self::Pattern(pattern) => pattern.advance(generations, options),
        }
    }
}
