//! Whether many grids of one size are stepped side by side in vectors, or one at a time.

use num_bigint::BigUint;

use crate::model::{Grid, Topology};
use crate::runtime::Options;

/// Larger grids fill vectors well enough alone, and a stack of them would not stay in cache.
const MOST_STACKED_CELLS: usize = 1 << 13;
/// In a longer step, grids do better to jump ahead separately.
const MOST_STACKED_GENERATIONS: u64 = 1 << 14;
/// Fewer grids than this are quicker alone than in vectors that are mostly empty.
const FEWEST_SIDE_BY_SIDE: usize = 24;
/// A grid advanced alone takes at least as long as so many cells of a stack.
const LONE_COST: usize = 20;

/// How many grids like this one are stepped side by side, or nothing if they are better off alone.
pub(crate) fn stack_capacity(like: &Grid, options: &Options) -> Option<usize> {
    let suits = like.bits().len() <= MOST_STACKED_CELLS && matches!(like.topology(), Topology::Torus | Topology::Box);
    (suits && like.rule().as_binary().is_some()).then(|| 64 * options.level().lanes())
}

/// How many of `count` such grids to run at once, if they will take many steps of this length.
pub(crate) fn group_for_steps(like: &Grid, count: usize, step: u64, options: &Options) -> usize {
    let suits = count >= FEWEST_SIDE_BY_SIDE && step <= MOST_STACKED_GENERATIONS;
    stack_capacity(like, options).filter(|_| suits).unwrap_or(1)
}

/// The same if they will take just one step.
pub(crate) fn group_for_one_step(like: &Grid, count: usize, step: &BigUint, options: &Options) -> usize {
    let suits = like.bits().len() <= LONE_COST * count && *step <= MOST_STACKED_GENERATIONS.into();
    stack_capacity(like, options).filter(|_| suits).unwrap_or(1)
}
