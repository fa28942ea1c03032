//! The engines of the plane, with what only the choice among them needs to know.

use std::ops::{Deref, DerefMut};

use crate::engine::bytes::patches::Patches;
use crate::engine::hashlife::HashLife;
use crate::engine::stepper::Stepper;
use crate::engine::tiles::Tiles;
use crate::model::Pattern;
use crate::runtime::{Engine, Options, Result};

/// Patches are counted as the tiles of bits that would hold their cells.
const CELLS_A_TILE: usize = 56 * 56;

/// It reads as a [`Stepper`].
pub(crate) enum PlaneEngine {
    Tiles(Box<Tiles>),
    Patches(Box<Patches>),
    HashLife(Box<HashLife>),
}

impl PlaneEngine {
    /// Loads a pattern into HashLife or streams if that is asked for, and otherwise into tiles.
    pub(super) fn load(engine: Engine, pattern: &Pattern, options: &Options) -> Result<Self> {
        let hashlife = || HashLife::new(pattern, options);
        Ok(match engine {
            Engine::HashLife if options.engine() == Engine::HashLife => Self::HashLife(hashlife()?.into()),
            Engine::HashLife => Self::HashLife(hashlife()?.with_samples().into()),
            Engine::Stream => Self::HashLife(hashlife()?.with_streams().into()),
            _ if pattern.rule().as_binary().is_none() => Self::Patches(Patches::new(pattern, options)?.into()),
            _ => Self::Tiles(Tiles::new(pattern, options)?.into()),
        })
    }

    /// About how many tiles the cells take, if that is known without a snapshot.
    pub(super) fn tiles(&self) -> Option<f64> {
        match self {
            Self::Tiles(tiles) => Some(tiles.len() as f64),
            Self::Patches(patches) => Some(patches.stored_cells().div_ceil(CELLS_A_TILE) as f64),
            Self::HashLife(_) => None,
        }
    }

    pub(super) fn as_hashlife(&mut self) -> Option<&mut HashLife> {
        let Self::HashLife(hashlife) = self else { return None };
        Some(hashlife)
    }
}

impl Deref for PlaneEngine {
    type Target = dyn Stepper;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Tiles(tiles) => &**tiles,
            Self::Patches(patches) => &**patches,
            Self::HashLife(hashlife) => &**hashlife,
        }
    }
}

impl DerefMut for PlaneEngine {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Tiles(tiles) => &mut **tiles,
            Self::Patches(patches) => &mut **patches,
            Self::HashLife(hashlife) => &mut **hashlife,
        }
    }
}
