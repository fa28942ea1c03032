//! Whether many grids of one size are stepped side by side in vectors, or one at a time.

use std::iter::zip;

use crate::model::Grid;
use crate::runtime::Options;

/// Larger grids fill vectors well enough alone, and a stack of them would not stay in cache.
const MOST_STACKED_CELLS: usize = 1 << 14;
/// In a longer step, grids do better to jump ahead separately.
const MOST_STACKED_GENERATIONS: u64 = 1 << 14;

/// Rows of fewer bytes leave vectors part empty, and are over too soon. Boards in a row make them long.
const NARROW_BYTES: usize = 256;
const MOST_ROW_BYTES: usize = 1 << 11;
const MOST_WINDOW_BYTES: usize = 1 << 17;

// Rough costs, where stepping one vector is 1.
/// Loading a vector of a stack, and reading it back.
const STACKED_LOAD: f64 = 6.0;
/// Loading a grid alone, and then starting each of its generations.
const LONE_LOAD: f64 = 2000.0;
const LONE_GENERATION: f64 = 25.0;
/// Stepping a vector of a grid alone, whose bands are short.
const LONE_VECTOR: f64 = 2.0;

/// Whether grids like this one, side by side, are one bit of a vector each. Off two axes that takes a rule that counts.
pub(super) fn stacks_as_bits(like: &Grid) -> bool {
    like.rule().base().is_some_and(|base| like.size().len() == 2 || base.totalistic().is_some())
}

/// How many of `count` grids like this one to run at once, if they will take so many `steps` of a `length`.
pub(crate) fn group_size(like: &Grid, count: usize, steps: u64, length: u64, options: &Options) -> usize {
    let (cells, capacity) = (like.bits().len(), 64 * options.level().lanes());
    let can_stack = like.topology().boundary(0).is_some() && stacks_as_bits(like);
    let generations = steps as f64 * length as f64;
    let stacked = cells as f64 * (STACKED_LOAD + generations);
    let lone = LONE_LOAD + generations * (LONE_GENERATION + LONE_VECTOR * cells as f64 / capacity as f64);
    let pays = stacked < lone * count.min(capacity) as f64;
    if can_stack && pays && cells <= MOST_STACKED_CELLS && length <= MOST_STACKED_GENERATIONS { capacity } else { 1 }
}

/// How many grids like this one to lay in a row, if its cells are bytes. They stay in the second cache.
pub(crate) fn row_of_boards(like: &Grid, length: u64) -> Option<usize> {
    if stacks_as_bits(like) || like.rule().is_triangular() {
        return None;
    }
    let rim = like.rule().reach(like.size().len());
    let mut extents = zip(like.size(), rim).map(|(extent, depth)| extent + 2 * depth);
    let width = extents.next_back()?;
    let boards = (MOST_ROW_BYTES / width).min(MOST_WINDOW_BYTES / extents.fold(width, usize::saturating_mul));
    (boards > 1 && width < NARROW_BYTES && length <= MOST_STACKED_GENERATIONS).then_some(boards)
}
