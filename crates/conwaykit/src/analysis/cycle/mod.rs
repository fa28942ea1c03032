//! The cycle that a whole universe falls into, and figures for it.

pub(crate) mod grid;
pub(super) mod motion;
pub(crate) mod pattern;
mod repeat;
pub(crate) mod statistics;

use crate::model::fate::Fate;
use crate::model::universe::Universe;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// As [`Universe::fate`].
pub(crate) fn fate(universe: &Universe, limit: u64, options: &Options) -> Result<Option<Fate>> {
    match universe {
        Universe::Grid(cells) => grid::fate(cells, limit, options),
        Universe::Pattern(cells) => pattern::fate(cells, limit, options),
    }
}
