//! Many separate grids of one size, advanced together with one to each bit of a vector.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::dense::{Dense, Meter};
use crate::model::grid::cells::{check_cells, check_length};
use crate::model::grid::states::check_states;
use crate::model::grid::{Grid, cell_count};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::Result;
use crate::runtime::memory;
use crate::runtime::options::Options;
use crate::runtime::simd::packing;
use crate::runtime::threads;

/// Larger grids fill vectors well enough alone, and a stack of them would not stay in cache.
const MOST_STACKED_CELLS: usize = 1 << 13;
/// In a longer run, grids do better to jump ahead separately.
const MOST_STACKED_GENERATIONS: u64 = 1 << 14;
/// A grid advanced alone takes at least as long as so many cells of a stack.
const LONE_COST: usize = 20;
/// The fewest cell updates that repay a thread.
const WORK_A_THREAD: f64 = 1e8;

/// Advances a stack of separate grids, many at once. The first axis of `size` lists the grids.
/// The cells, given and returned, are states in row-major order: 0 or 1 under a two-state rule.
///
/// ```
/// use conwaykit::{Options, Rule, Topology, evolve_batch};
///
/// let blinker_and_dot = [0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0];
/// let next = evolve_batch(&[2, 3, 3], &blinker_and_dot, &Rule::life(), Topology::Box, 1u8, &Options::new())?;
/// assert_eq!(next, [0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
/// # Ok::<(), conwaykit::Error>(())
/// ```
pub fn evolve_batch(
    size: &[usize],
    cells: &[u8],
    rule: &Rule,
    topology: Topology,
    generations: impl Into<BigUint>,
    options: &Options,
) -> Result<Vec<u8>> {
    let like = Grid::new(size.get(1..).unwrap_or_default())?.with_rule(rule.clone())?.with_topology(topology)?;
    let (count, each) = (size[0], like.bits.len());
    check_length(size, cell_count(&[count, each])?, cells)?;
    if rule.states() > 2 {
        check_states(size, cells, rule)?;
    }
    let generations = generations.into();
    let stacked = generations.to_u64().filter(|&generations| {
        let suits = each <= MOST_STACKED_CELLS.min(LONE_COST * count) && generations <= MOST_STACKED_GENERATIONS;
        suits && rule.as_binary().is_some() && matches!(like.topology, Topology::Torus | Topology::Box)
    });
    let group = each * if stacked.is_some() { 64 * options.level().lanes() } else { 1 };
    let work = cells.len() as f64 * (10.0 + generations.to_f64().unwrap_or(f64::MAX));
    let threads = ((work / WORK_A_THREAD) as usize).clamp(1, options.threads()).min(cells.len().div_ceil(group));
    let share = cells.len().div_ceil(group).div_ceil(threads) * group;
    let inner = options.silent().with_threads(options.threads() / threads);

    options.progress().begin("advancing");
    let mut evolved = memory::zeroed_vec(cells.len())?;
    let outcomes =
        threads::each(cells.chunks(share).zip(evolved.chunks_mut(share)).enumerate(), |(thread, (from, to))| {
            let (mut grid, mut words) = (like.clone(), vec![0; group.div_ceil(64)]);
            for (index, (from, to)) in from.chunks(group).zip(to.chunks_mut(group)).enumerate() {
                if thread == 0 {
                    options.progress().set_fraction((index * group) as f64 / share as f64);
                }
                if rule.states() > 2 {
                    grid.put_states(0, from);
                    grid.advance(generations.clone(), &inner)?;
                    grid.take_states(0, to);
                    continue;
                }
                if !packing::pack(options.level(), from, &mut words) {
                    check_cells(size, cells)?;
                }
                if let Some(generations) = stacked {
                    let mut dense = Dense::stack(&like, &words, &inner)?;
                    dense.run(generations, Meter { progress: inner.progress(), total: 1.0 })?;
                    dense.export(&mut words);
                } else {
                    grid.bits.words_mut().copy_from_slice(&words);
                    grid.advance(generations.clone(), &inner)?;
                    words.copy_from_slice(grid.bits.words());
                }
                packing::unpack(options.level(), &words, to);
            }
            Ok(())
        });
    outcomes.into_iter().collect::<Result<()>>().map(|()| evolved)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::Level;
    use crate::testing::{Dice, reference};

    #[test]
    fn each_grid_of_a_stack_matches_the_reference() {
        let mut dice = Dice::new(1);
        let cases: [(&[usize], &str, Topology); 8] = [
            (&[1, 1, 1], "B0/S", Topology::Torus),
            (&[513, 8, 8], "B3/S23", Topology::Torus),
            (&[700, 3, 5], "B2-a/S12", Topology::Box),
            (&[70, 5, 3], "W30", Topology::Torus),
            (&[600, 7], "B1/S0", Topology::Box),
            (&[65, 3, 4, 2], "B5/S4,5", Topology::Torus),
            (&[2, 40, 33], "B36/S23", Topology::Box),
            (&[40, 4, 6], "B3/S23", Topology::Cross),
        ];
        for (size, rule, topology) in cases {
            let (cells, rule): (_, Rule) = (dice.soup(size).cells(), rule.parse().unwrap());
            let thrice = |cells: &[u8]| {
                let grid = Grid::from_cells(&size[1..], cells).unwrap().with_rule(rule.clone()).unwrap();
                (0..3).fold(grid.with_topology(topology).unwrap(), |grid, _| reference::step(&grid)).cells()
            };
            let expected: Vec<_> = cells.chunks(cells.len() / size[0]).flat_map(thrice).collect();
            for level in Level::supported() {
                let evolved = evolve_batch(size, &cells, &rule, topology, 3u8, &Options::new().with_level(level));
                assert!(evolved.unwrap() == expected, "{size:?}, {level:?}");
            }
        }
    }

    #[test]
    fn threads_and_jumps_change_nothing() {
        let cells = Dice::new(2).soup(&[1100, 5, 6]).cells();
        for generations in [9000, 10u64.pow(18)] {
            let alone = |cells: &[u8]| Grid::from_cells(&[5, 6], cells).unwrap().evolve(generations).cells();
            let options = Options::new().with_threads(3);
            let evolved = evolve_batch(&[1100, 5, 6], &cells, &Rule::life(), Topology::Torus, generations, &options);
            assert!(evolved.unwrap() == cells.chunks(30).flat_map(alone).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_bad_cell_is_named() {
        let error = evolve_batch(&[2, 1, 2], &[0, 1, 7, 0], &Rule::life(), Topology::Box, 1u8, &Options::new());
        assert_eq!(error.unwrap_err().to_string(), "the cell at [1, 0, 0] is 7, not 0 or 1");
    }
}
