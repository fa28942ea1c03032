//! Advancing a pattern, which takes a choice of engine.

use num_bigint::BigUint;

use crate::engine::simulation::Simulation;
use crate::model::pattern::Pattern;
use crate::model::universe::Universe;
use crate::runtime::error::Result;
use crate::runtime::options::{Engine, Options};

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
        let mut simulation = Simulation::new(self.clone(), options)?;
        let outcome = simulation.advance(generations);
        let engine = simulation.engine();
        if let Universe::Pattern(later) = simulation.into_universe()? {
            *self = later;
        }
        outcome.map(|()| engine)
    }
}
