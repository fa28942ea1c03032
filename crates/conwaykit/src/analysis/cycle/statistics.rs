//! Figures that describe one period of a cycle.

use num_traits::ToPrimitive;

use crate::engine::simulation::Simulation;
use crate::model::{Grid, Pattern, Universe};
use crate::runtime::{Options, Result};

/// No figures are given for a longer period, or for more cells of a grid in all its generations.
const MAX_PERIOD: u64 = 1 << 16;
const MAX_GRID_CELLS: u64 = 1 << 34;

/// Figures for one period of a still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    /// The share of the cells ever alive that ever change. It is 1 for a spaceship.
    pub volatility: f64,
    /// The fewest live cells in any generation.
    pub least_population: u64,
    /// The most live cells in any generation.
    pub most_population: u64,
    /// The cells that are alive in some generation of the period. A finite grid has none.
    pub envelope: Option<Pattern>,
    /// Those of them that ever change.
    pub rotor: Option<Pattern>,
}

/// The figures for a universe that is on a cycle of this period, unless they would take very long.
pub(crate) fn measure(universe: &Universe, period: u64, options: &Options) -> Result<Option<Statistics>> {
    let options = &options.silent();
    match universe {
        _ if period > MAX_PERIOD => Ok(None),
        Universe::Pattern(pattern) => of_pattern(pattern, period, options).map(Some),
        Universe::Grid(grid) if (grid.bits().len() as u64).saturating_mul(period) > MAX_GRID_CELLS => Ok(None),
        Universe::Grid(grid) => of_grid(grid, period, options).map(Some),
    }
}

fn of_pattern(first: &Pattern, period: u64, options: &Options) -> Result<Statistics> {
    let size = |pattern: &Pattern| pattern.population().to_u64().unwrap_or(u64::MAX);
    let mut simulation = Simulation::new(first.clone(), options)?;
    let (mut phase, mut rotor) = (first.clone(), Pattern::new());
    let (mut populations, mut changes) = (Vec::new(), 0.0);
    for _ in 0..period {
        populations.push(size(&phase));
        simulation.advance(1u8)?;
        let (next, mut changed) = (simulation.pattern()?, Pattern::new());
        for (before, after) in phase.planes().zip(next.planes()) {
            changed = changed.union(&before.symmetric_difference(&after)?)?;
        }
        changes += size(&changed) as f64;
        (phase, rotor) = (next, rotor.union(&changed)?);
    }
    let ever = first.with_tree(first.tree.clone()).union(&rotor)?;
    // A spaceship leaves every cell behind in the end.
    let rotor = if phase == *first { first.with_cells_of(&rotor) } else { ever.clone() };
    let figures = Statistics::new(&populations, changes, size(&rotor), size(&ever));
    Ok(Statistics { envelope: Some(ever), rotor: Some(rotor), ..figures })
}

fn of_grid(first: &Grid, period: u64, options: &Options) -> Result<Statistics> {
    let size = |words: &[u64]| words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
    let (mut grid, live) = (first.clone(), first.bits().words());
    let mut phase: Vec<Vec<u64>> = grid.planes().map(|plane| plane.words().to_vec()).collect();
    let (mut rotor, mut changed) = (vec![0; live.len()], vec![0; live.len()]);
    let (mut populations, mut changes) = (Vec::new(), 0.0);
    for _ in 0..period {
        populations.push(size(&phase[0]));
        grid.advance(1u8, options)?;
        changed.fill(0);
        for (before, after) in phase.iter_mut().zip(grid.planes()) {
            for ((changed, before), &after) in changed.iter_mut().zip(before).zip(after.words()) {
                *changed |= std::mem::replace(before, after) ^ after;
            }
        }
        changes += size(&changed) as f64;
        rotor.iter_mut().zip(&changed).for_each(|(rotor, changed)| *rotor |= changed);
    }
    let ever: Vec<u64> = rotor.iter().zip(live).map(|(rotor, live)| rotor | live).collect();
    Ok(Statistics::new(&populations, changes, size(&rotor), size(&ever)))
}

impl Statistics {
    fn new(populations: &[u64], changes: f64, rotor: u64, envelope: u64) -> Self {
        Self {
            heat: changes / populations.len() as f64,
            volatility: rotor as f64 / envelope.max(1) as f64,
            least_population: populations.iter().copied().min().unwrap_or(0),
            most_population: populations.iter().copied().max().unwrap_or(0),
            envelope: None,
            rotor: None,
        }
    }
}
