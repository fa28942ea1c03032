//! The cycle that a whole universe falls into, and figures for it.

mod grid;
pub(super) mod motion;
pub(super) mod pattern;
pub(crate) mod repeat;
pub(crate) mod stack;
pub(crate) mod statistics;

use self::repeat::entry_to_cycle;
use super::walls::unless_walls_matter;
use crate::model::fate::{Fate, Kind};
use crate::model::{Family, Grid, Universe};
use crate::runtime::{Options, Result};

/// Up to this limit, a grid that never returns is cheaper to run than to prove so.
const SHORT_LIMIT: u64 = 1 << 12;

/// As [`Universe::fate`].
pub(crate) fn fate(universe: &Universe, limit: u64, options: &Options) -> Result<Option<Fate>> {
    check_repeats(universe)?;
    let of_live = |live: &Universe| of_all_states(live, limit, options);
    let moves = |fate: &Option<Fate>| fate.as_ref().is_some_and(|fate| fate.kind == Kind::Spaceship);
    match unless_walls_matter(universe, limit, options, of_live, moves)? {
        Some(fate) => Ok(fate),
        None => among_walls(universe, limit, options),
    }
}

/// Refuses cells that have no cycle to find.
pub(super) fn check_repeats(universe: &Universe) -> Result<()> {
    match universe {
        Universe::Grid(grid) => grid.check_repeats(grid.conditions()),
        Universe::Pattern(_) => Ok(()),
    }
}

/// As [`Grid::fate`].
pub(crate) fn fate_of_grid(cells: &Grid, limit: u64, options: &Options) -> Result<Option<Fate>> {
    match cells.rule().family() {
        Family::History(_) => fate(&cells.try_clone()?.into(), limit, options),
        _ => grid::fate(cells, limit, options),
    }
}

/// As [`Grid::period`].
pub(crate) fn period_of_grid(cells: &Grid, limit: u64, options: &Options) -> Result<Option<u64>> {
    if limit <= SHORT_LIMIT && !matches!(cells.rule().family(), Family::History(_)) {
        return grid::first_return(cells, limit, options);
    }
    Ok(fate_of_grid(cells, limit, options)?.filter(|fate| fate.transient == 0).map(|fate| fate.period))
}

/// A copy of the cells so many generations on, found without reporting progress.
pub(super) fn evolved(universe: &Universe, generations: u64, options: &Options) -> Result<Universe> {
    let mut later = universe.try_clone()?;
    later.advance(generations, &options.silent())?;
    Ok(later)
}

fn of_all_states(universe: &Universe, limit: u64, options: &Options) -> Result<Option<Fate>> {
    match universe {
        Universe::Grid(cells) => grid::fate(cells, limit, options),
        Universe::Pattern(cells) => pattern::fate(cells, limit, options),
    }
}

/// The fate of live cells that meet a wall. They must be run with their marks, which take up to a period longer to settle.
pub(super) fn among_walls(universe: &Universe, limit: u64, options: &Options) -> Result<Option<Fate>> {
    let Some(marked) = of_all_states(universe, limit.saturating_mul(2), options)? else { return Ok(None) };
    let pair = [universe.clone(), evolved(universe, marked.period, options)?];
    let repeats = |[a, b]: &[Universe; 2]| Ok(a.without_marks(options)? == b.without_marks(options)?);
    let (transient, [first, _]) =
        entry_to_cycle(pair, marked.transient, repeats, |cells, by| evolved(cells, by, options))?;
    let is_empty = first.without_marks(options)?.bounding_box().is_none();
    Ok(Some(Fate::new(transient, marked.period, (0, 0), is_empty)).filter(|fate| fate.is_within(limit)))
}
