//! The cell-by-cell steppers that judge every engine. They share no stepping code with the engines.

use std::collections::BTreeSet;

use crate::model::{Boundary, Grid, Rule};

impl Grid {
    /// Every place, in row-major order.
    pub(crate) fn places(&self) -> impl Iterator<Item = Vec<usize>> {
        (0..self.bits().len()).map(|index| crate::model::grid::place_of(self.size(), index))
    }

    /// The state that is seen at `offset` from `place`.
    pub(crate) fn state_seen(&self, place: &[usize], offset: &[i64]) -> u8 {
        let (size, moved) = (self.size(), |axis: usize| place[axis] as i64 + offset[axis]);
        if self.topology().boundary(0).is_none() {
            let seen = self.topology().seen_at([size[0], size[1]], moved(0), moved(1));
            return seen.map_or(0, |[y, x]| self.state_at(y * size[1] + x));
        }
        let (mut index, mut stride) = (0, 1);
        for axis in (0..size.len()).rev() {
            let (mut at, extent) = (moved(axis), size[axis] as i64);
            while !(0..extent).contains(&at) {
                at = match self.topology().boundary(axis).unwrap() {
                    Boundary::Wrap => at - extent * at.signum(),
                    Boundary::Reflect if at < 0 => -1 - at,
                    Boundary::Reflect => 2 * extent - 1 - at,
                    Boundary::Live => return 1,
                    Boundary::Dead | Boundary::Grow => return 0,
                };
            }
            (index, stride) = (index + stride * at as usize, stride * size[axis]);
        }
        self.state_at(index)
    }

    /// Whether the cell seen at `offset` from `place` is alive. Each entry of `offset` is -1, 0 or 1.
    pub(crate) fn seen_from(&self, place: &[usize], offset: &[i8]) -> bool {
        let mut wide = [0; crate::model::grid::MAX_AXES];
        wide.iter_mut().zip(offset).for_each(|(wide, &step)| *wide = step.into());
        self.state_seen(place, &wide) != 0
    }
}

/// Every offset in the 3×…×3 block, in reading order.
fn block(axes: usize) -> Vec<Vec<i8>> {
    let digits = |index: usize| (0..axes as u32).rev().map(|axis| (index / 3usize.pow(axis) % 3) as i8 - 1).collect();
    (0..3usize.pow(axes as u32)).map(digits).collect()
}

fn next_state(rule: &Rule, block: &[Vec<i8>], is_alive: impl Fn(&[i8]) -> bool) -> bool {
    match rule.two_state().totalistic() {
        Some(counts) => {
            let neighbours = block.iter().filter(|offset| counts.neighbourhood.contains(offset) && is_alive(offset));
            let living = if is_alive(&block[block.len() / 2]) { &counts.survival } else { &counts.birth };
            living.contains(&(neighbours.count() as u32))
        }
        None => rule.table().get(block.iter().fold(0, |index, offset| 2 * index + usize::from(is_alive(offset)))),
    }
}

/// A finite grid one generation later.
pub fn step(grid: &Grid) -> Grid {
    let block = block(grid.size().len());
    let mut next = grid.clone().with_generation(grid.generation() + 1u32);
    for (index, place) in grid.places().enumerate() {
        next.bits_mut().set(index, next_state(grid.rule(), &block, |offset| grid.seen_from(&place, offset)));
    }
    next
}

/// The plane one generation later. It is given as the (x, y) of the cells that differ from the
/// background, and the state of that background.
pub fn step_plane(cells: &BTreeSet<(i64, i64)>, background: bool, rule: &Rule) -> (BTreeSet<(i64, i64)>, bool) {
    let block = block(2);
    let moved = |(x, y): (i64, i64), offset: &[i8]| (x + i64::from(offset[1]), y + i64::from(offset[0]));
    let next_background = next_state(rule, &block, |_| background);
    let mut near: BTreeSet<_> =
        cells.iter().flat_map(|&cell| block.iter().map(move |offset| moved(cell, offset))).collect();
    near.retain(|&cell| {
        next_state(rule, &block, |offset| cells.contains(&moved(cell, offset)) != background) != next_background
    });
    (near, next_background)
}
