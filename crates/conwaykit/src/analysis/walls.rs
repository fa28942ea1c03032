//! Answers about the live cells of a History or Super rule.
//!
//! Marks never change a live cell, so they are dropped and the two-state engines do the work. Only a wall does,
//! and only once a live cell is beside it. The rule itself tells whether that happens, as it marks where cells have been.

use num_bigint::BigUint;

use crate::engine::simulation::Simulation;
use crate::model::rule::WALL;
use crate::model::{Pattern, Universe};
use crate::runtime::{Engine, Options, Result};

/// Whatever is proved to move goes a cell in fewer than 2^this generations.
const SLOWEST: u32 = 64;

/// What `ask` says of the live cells alone, unless they meet a wall. It may look `limit` generations ahead, and
/// `goes_further` tells whether an answer speaks of cells that only later ones reach.
pub(super) fn unless_walls_matter<T>(
    universe: &Universe,
    limit: u64,
    options: &Options,
    ask: impl FnOnce(&Universe) -> Result<T>,
    goes_further: impl FnOnce(&T) -> bool,
) -> Result<Option<T>> {
    let live = universe.without_marks(options)?;
    let Some(walls) = universe.wall_cells()? else { return ask(&live).map(Some) };
    options.progress().begin("looking for a wall in the way");
    let mut trail = Trail::new(universe, &live, walls, options)?;
    if trail.meets_a_wall(limit.into())? {
        return Ok(None);
    }
    let answer = ask(&live)?;
    // A grid has been through its whole cycle by the limit. Elsewhere a ship may yet be on its way to a wall.
    if universe.size().is_none() && goes_further(&answer) {
        let bounds = universe.bounding_box().unwrap_or_default();
        if trail.meets_a_wall((bounds.width + bounds.height + limit) << SLOWEST)? {
            return Ok(None);
        }
    }
    Ok(Some(answer))
}

/// The cells that touch a wall, in the same space under a two-state rule.
pub(super) fn beside(walls: Pattern, universe: &Universe, options: &Options) -> Result<Universe> {
    let mut cells = universe.in_same_space(walls.with_rule("B12345678/S".parse()?)?, options)?;
    cells.advance(1u8, &options.silent())?;
    Ok(cells)
}

/// A run of the live cells and the walls with no other marks, so that every cell that is not 0 has been alive.
struct Trail {
    simulation: Simulation,
    elapsed: BigUint,
    beside_walls: Pattern,
}

impl Trail {
    fn new(universe: &Universe, live: &Universe, walls: Pattern, options: &Options) -> Result<Self> {
        let cells = walls.in_state(WALL, universe.rule()).union(&live.to_pattern()?)?;
        // Only an engine that skips ahead can look as far as this must.
        let options = &options.silent().with_engine(Engine::Auto);
        Ok(Self {
            simulation: Simulation::new(universe.in_same_space(cells, options)?, options)?,
            elapsed: BigUint::ZERO,
            beside_walls: beside(walls, universe, options)?.to_pattern()?,
        })
    }

    /// Whether a live cell is beside a wall by this generation. The steps double, so the run ends soon after one is.
    fn meets_a_wall(&mut self, by: BigUint) -> Result<bool> {
        while self.simulation.pattern()?.intersection(&self.beside_walls).is_empty() {
            if self.elapsed >= by {
                return Ok(false);
            }
            let step = (&self.elapsed).min(&(&by - &self.elapsed)).max(&1u8.into()).clone();
            self.simulation.advance(step.clone())?;
            self.elapsed += step;
        }
        Ok(true)
    }
}
