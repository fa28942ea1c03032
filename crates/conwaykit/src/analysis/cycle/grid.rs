//! The cycle of a finite grid. States are compared cell for cell, never by a hash.

use crate::engine::dense::{Dense, Meter};
use crate::engine::select;
use crate::model::Grid;
use crate::model::fate::Fate;
use crate::runtime::{Options, Result};

/// Below this many cells, one generation is too little work to start threads for.
const THREADED_CELLS: usize = 1 << 27;
/// Fewer generations are run again sooner than the cells are copied.
const KEPT_FROM: u64 = 8;

/// As [`Grid::fate`], for all the states of the cells.
pub(super) fn fate(grid: &Grid, limit: u64, options: &Options) -> Result<Option<Fate>> {
    Ok(fate_and_population(grid, limit, options)?.0)
}

/// The fate, and the population as the grid enters its cycle, or else at the limit.
pub(super) fn fate_and_population(grid: &Grid, limit: u64, options: &Options) -> Result<(Option<Fate>, u64)> {
    let (mut ahead, meter) = load(grid, limit, options)?;
    let has_room =
        options.check_memory(8 * grid.bits().len() as u128, "").is_ok() && grid.bits().len() < THREADED_CELLS;
    // Brent's method: runs of doubling length, until one returns to its start. The start of the last run that did not is
    // kept, with its length, since it saves going over most of the transient again.
    let mut failed = None;
    let period = loop {
        let left = limit - ahead.elapsed();
        // If the answer is within the limit, generation `limit` is on the cycle.
        let length = if left == 0 { limit } else { ahead.elapsed().max(4).min(left) };
        let at_limit = (left == 0).then(|| ahead.population());
        let start = (has_room && ahead.elapsed() >= KEPT_FROM).then(|| ahead.duplicate()).transpose()?;
        match (ahead.first_return(1, length, meter)?, at_limit) {
            (Some(period), _) => break period,
            (None, Some(population)) => return Ok((None, population)),
            (None, None) => failed = start.map(|start| (start, length)),
        }
    };
    let total = ahead.elapsed() as f64;
    drop(ahead);

    // A run that was as long as the period did not start on the cycle.
    let mut ahead = match failed.filter(|(_, length)| *length >= period) {
        Some((start, _)) => start,
        None => load(grid, limit, options)?.0,
    };
    options.progress().begin("measuring the transient");
    let (mut behind, meter) = (ahead.duplicate()?, Meter { total, ..meter });
    ahead.run(period, meter)?;
    while !ahead.has_cells_of(&behind) && ahead.elapsed() <= limit {
        behind.run(1, meter)?;
        ahead.run(1, meter)?;
    }
    if ahead.elapsed() > limit {
        behind.run(limit - behind.elapsed(), meter)?;
        return Ok((None, behind.population()));
    }
    let population = behind.population();
    Ok((Some(Fate::new(behind.elapsed(), period, (0, 0), population == 0)), population))
}

/// The fewest generations, up to `limit`, after which the grid is as it is now.
pub(super) fn first_return(grid: &Grid, limit: u64, options: &Options) -> Result<Option<u64>> {
    let (mut dense, meter) = load(grid, limit, options)?;
    dense.first_return(1, limit, meter)
}

fn load<'a>(grid: &Grid, limit: u64, options: &'a Options) -> Result<(Dense, Meter<'a>)> {
    grid.check_repeats(grid.conditions())?;
    let threads = if grid.bits().len() < THREADED_CELLS { 1 } else { options.threads() };
    let dense = select::dense(grid, limit, 2, &options.clone().with_threads(threads))?;
    options.progress().begin("looking for a cycle");
    Ok((dense, Meter { progress: options.progress(), total: 2.0 * limit as f64 }))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::model::fate::Kind;
    use crate::model::topology::Topology;
    use crate::runtime::simd::Level;
    use crate::testing::{Dice, reference};

    #[test]
    fn the_fate_is_the_reference_s_exactly_when_the_limit_allows() {
        let mut dice = Dice::new(1);
        let sizes: [&[usize]; 7] = [&[1, 1], &[3, 4], &[3, 7], &[9, 9], &[2, 35], &[12], &[2, 3, 2]];
        for _ in 0..150 {
            let size = dice.pick(&sizes);
            let mut start = dice.soup(size).with_topology(dice.pick(&[Topology::Torus, Topology::Box])).unwrap();
            if start.bits().len() <= 12 {
                start = start.with_rule(dice.totalistic_rule(3usize.pow(size.len() as u32) - 1)).unwrap();
            } else if dice.below(3) == 0 {
                start = start.with_topology(Topology::Cross).unwrap();
            }
            let (mut seen, mut grid) = (HashMap::new(), start.clone());
            while !seen.contains_key(&grid) {
                seen.insert(grid.clone(), seen.len() as u64);
                grid = reference::step(&grid);
            }
            let (transient, states) = (seen[&grid], seen.len() as u64);
            let period = states - transient;
            let kind = match (period, grid.population()) {
                (1, 0) => Kind::Empty,
                (1, _) => Kind::StillLife,
                _ => Kind::Oscillator,
            };
            let options = Options::new().with_level(dice.pick(&Level::supported()));
            for limit in [0, states - 1, states, states + 1, u64::MAX] {
                let fate = start.fate(limit, &options).unwrap().map(|fate| (fate.transient, fate.period, fate.kind));
                assert_eq!(fate, (limit >= states).then_some((transient, period, kind)), "{limit}: {start:?}");
                let last = if limit >= states { transient } else { limit };
                let population = seen.iter().find(|(_, generation)| **generation == last).unwrap().0.population();
                assert_eq!(fate_and_population(&start, limit, &options).unwrap().1, population);
                let returns = (transient == 0 && limit >= period).then_some(period);
                assert_eq!(start.period(limit, &options).unwrap(), returns, "{limit}: {start:?}");
            }
        }
    }
}
