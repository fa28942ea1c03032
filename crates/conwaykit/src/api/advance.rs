//! Advancing cells, which takes a choice of engine.

use num_bigint::BigUint;

use crate::engine::select;
use crate::engine::simulation::Simulation;
use crate::model::{Grid, Pattern, Universe};
use crate::runtime::{Engine, Options, Result};

impl Grid {
    /// The grid `generations` later. [`Grid::advance`] can be watched, stopped and limited.
    ///
    /// # Panics
    /// If the machine runs out of memory.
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
        let start = self.rule().hides_marks().then(|| Universe::from(self.clone()).run_start()).flatten();
        let outcome = select::advance_grid(self, generations.into(), options);
        self.lazy_marks = start.map(|start| start.marks_at(self.generation())).unwrap_or_default();
        outcome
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
        let generations = generations.into();
        if let Some(later) = select::advanced_in_a_box(self, &generations, options)? {
            *self = later;
            return Ok(Engine::Dense);
        }
        let mut simulation = Simulation::new(self.clone(), options)?;
        let outcome = simulation.advance(generations);
        let engine = simulation.engine();
        *self = simulation.into_universe()?.to_pattern()?;
        outcome.map(|()| engine)
    }
}

impl Universe {
    /// As [`Universe::advance`], for cells that are bound for a file: any [marks](Universe::with_marks) are worked out
    /// on the way, so that they are ready even if the run is stopped.
    pub fn advance_with_marks(&mut self, generations: impl Into<BigUint>, options: &Options) -> Result<Engine> {
        if self.run_start().is_none() {
            return self.advance(generations, options);
        }
        let mut marked = self.with_marks(options)?;
        let outcome = marked.advance(generations, options);
        *self = marked.hiding_marks(options)?;
        outcome
    }

    /// The same cells with all the states of a History or Super rule that is being run with two. That means running them
    /// again, on the slower engines for many states, from where the marks were last known. Any others stay as they are.
    ///
    /// ```
    /// use conwaykit::{Options, patterns};
    ///
    /// let mut blinker = patterns::get("blinker").unwrap().universe.with_rule("LifeHistory".parse()?)?;
    /// blinker.advance(1u8, &Options::new())?;
    /// assert_eq!(blinker.population(), 3u8.into());
    /// assert_eq!(blinker.with_marks(&Options::new())?.population(), 5u8.into());
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn with_marks(&self, options: &Options) -> Result<Self> {
        if !self.hides_marks() {
            return self.try_clone();
        }
        self.work_out_marks(|cells, generations, options| cells.advance(generations, options).map(drop), options)
    }

    /// Advances in place, and says which engine finished the work. If it is interrupted or runs out
    /// of memory, the cells are left at a whole generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>, options: &Options) -> Result<Engine> {
        match self {
            Self::Grid(grid) => grid.advance(generations, options).map(|()| Engine::Dense),
            Self::Pattern(pattern) => pattern.advance(generations, options),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::jobs::soups::Soups;

    /// The variables are read once, so the test runs itself again in a process that has each of them.
    #[test]
    fn a_mistyped_variable_is_refused_without_a_panic() {
        let variables = [("CONWAYKIT_CPU", "avx3"), ("CONWAYKIT_JIT", "off")];
        for (name, value) in variables {
            if std::env::var(name).is_ok_and(|set| set == value) {
                let soups = Soups::new(1, "k").run(&Options::new());
                for error in [Grid::new(&[3, 3]).err(), Pattern::new().evolve(1u8).err(), soups.err()] {
                    assert!(error.unwrap().reason().starts_with(&format!("{name} is '{value}'")));
                }
                return;
            }
        }
        for (name, value) in variables {
            let mut test = Command::new(std::env::current_exe().unwrap());
            let output = test.arg("a_mistyped_variable_is_refused").env(name, value).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
        }
    }
}
