//! The choice of engine.

use super::Stepper;
use crate::{BigUint, Engine, Options, Pattern, Result};

pub(crate) fn start(pattern: &Pattern, _options: &Options) -> Result<Box<dyn Stepper>> {
    Ok(Box::new(Reference(pattern.clone())))
}

struct Reference(Pattern);

impl Stepper for Reference {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &BigUint {
        self.0.generation()
    }

    fn advance_to(&mut self, target: &BigUint, options: &Options) -> Result<()> {
        while self.generation() < target {
            options.progress().check()?;
            let (cells, _) =
                crate::reference::step_plane(&self.0.cells()?.collect(), self.0.background(), self.0.rule());
            self.0 = self.0.with_cells_of(&Pattern::from_cells(cells)?).with_generation(self.generation() + 1u32);
        }
        Ok(())
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.0.clone())
    }
}
