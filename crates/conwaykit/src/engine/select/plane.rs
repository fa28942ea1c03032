//! The engines of the plane, with what only the choice among them needs to know.

use std::any::Any;

use crate::engine::bytes::patches::Patches;
use crate::engine::hashlife::HashLife;
use crate::engine::stepper::Stepper;
use crate::engine::tiles::Tiles;
use crate::model::{Family, Pattern};
use crate::runtime::{Engine, Options, Result};

/// Patches are counted as the tiles of bits that would hold their cells.
const CELLS_A_TILE: usize = 56 * 56;

/// An ant changes at most so many cells in a generation.
const ANT_CHANGES: usize = 6;

/// Whether a pattern under a table changes only a few cells at a time.
pub(super) fn is_ant(pattern: &Pattern, options: &Options) -> bool {
    matches!(pattern.rule().family(), Family::Table(_))
        && Patches::few_changes_in(pattern, options).is_some_and(|changes| changes <= ANT_CHANGES)
}

/// Loads a pattern into HashLife or streams if that is asked for, and otherwise into tiles.
pub(super) fn load(engine: Engine, pattern: &Pattern, options: &Options) -> Result<Box<dyn Stepper>> {
    let hashlife = || HashLife::new(pattern, options);
    Ok(match engine {
        Engine::HashLife if options.engine() == Engine::HashLife => Box::new(hashlife()?),
        Engine::HashLife => Box::new(hashlife()?.with_samples()),
        Engine::Stream => Box::new(hashlife()?.with_streams()),
        _ if pattern.rule().as_binary().is_none() => Box::new(Patches::new(pattern, options)?),
        _ => Box::new(Tiles::new(pattern, options)?),
    })
}

/// About how many tiles an engine's cells take, if that is known without a snapshot.
pub(super) fn tiles_in(stepper: &dyn Stepper) -> Option<f64> {
    let engine: &dyn Any = stepper;
    match engine.downcast_ref::<Patches>() {
        Some(patches) => Some(patches.stored_cells().div_ceil(CELLS_A_TILE) as f64),
        None => engine.downcast_ref::<Tiles>().map(|tiles| tiles.len() as f64),
    }
}
