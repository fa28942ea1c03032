//! The choice of engine.

use super::Stepper;
use super::tiles::Tiles;
use crate::{Options, Pattern, Result};

pub(crate) fn start(pattern: &Pattern, options: &Options) -> Result<Box<dyn Stepper>> {
    Ok(Box::new(Tiles::new(pattern, options)?))
}
