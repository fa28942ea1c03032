//! The last check on an oscillator: running it on the engine, which shares nothing with how it was found.

use crate::model::grid::{Grid, size_text};
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// Fails unless the grid first comes back after exactly `period` generations.
pub(super) fn confirm_period(grid: &Grid, period: u64, options: &Options) -> Result<()> {
    let (mut later, silent) = (grid.clone(), options.silent());
    for generation in 1..=period {
        later.advance(1u8, &silent)?;
        if (later == *grid) != (generation == period) {
            let (size, rule) = (size_text(grid.size()), grid.rule());
            return Err(Error::unsupported(format!(
                "a {size} grid under {rule} was taken to have period {period}, but has not: this is a bug in conwaykit"
            )));
        }
    }
    Ok(())
}
