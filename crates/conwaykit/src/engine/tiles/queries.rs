//! What can be read off the tiles without a snapshot. Each look is `ahead` generations past a step.

use super::store::{Id, Store};
use super::window::SIDE;
use crate::model::View;
use crate::model::geometry::shade;

/// Up to this scale an `f32` counts the cells of a pixel exactly.
pub(super) const MAX_SCALE: u32 = 12;

/// The (x, y) of the top left cell, and of the one past the bottom right.
type Bounds = [[i64; 2]; 2];

/// Only pages in which a tile has been awake are counted again.
pub(super) fn population(store: &Store, ahead: usize) -> u64 {
    let count = |page| store.ids_in(page).map(|id| store.population(id, ahead)).sum();
    let pages = store.summaries.iter().enumerate();
    pages.map(|(page, summary)| u64::from(*summary.population[ahead].get_or_init(|| count(page)))).sum()
}

pub(super) fn bounds_of(store: &Store, id: Id, ahead: usize) -> Option<Bounds> {
    let ((left, top), rows) = (store.space.corner(store.place(id)), store.rows(id, ahead));
    let columns = rows.iter().fold(0, |columns, cells| columns | cells);
    let (west, east) = (columns.trailing_zeros(), columns.checked_ilog2()?);
    let (north, south) = (rows.iter().position(|&cells| cells != 0)?, rows.iter().rposition(|&cells| cells != 0)?);
    Some([[left + i64::from(west), top + north as i64], [left + i64::from(east) + 1, top + south as i64 + 1]])
}

pub(super) fn bounds(store: &Store, ahead: usize) -> Option<Bounds> {
    let (mut start, mut end) = ([i64::MAX; 2], [i64::MIN; 2]);
    for id in store.ids() {
        let corner: [i64; 2] = store.space.corner(store.place(id)).into();
        let sticks_out = (0..2).any(|axis| corner[axis] < start[axis] || corner[axis] + SIDE as i64 > end[axis]);
        if sticks_out && let Some([first, last]) = bounds_of(store, id, ahead) {
            start = [0, 1].map(|axis| start[axis].min(first[axis]));
            end = [0, 1].map(|axis| end[axis].max(last[axis]));
        }
    }
    (start < end).then_some([start, end])
}

/// A picture of the view, whose top left cell is the store's `corner`.
pub(super) fn shades(store: &Store, ahead: usize, corner: [i64; 2], view: &View) -> Vec<u8> {
    let (scale, [width, height]) = (view.scale, [view.width, view.height].map(|pixels| pixels as i64));
    let mut counts = vec![0u32; view.width * view.height];
    for id in store.ids() {
        let (x, y) = store.space.corner(store.place(id));
        let (left, top) = (x.saturating_sub(corner[0]), y.saturating_sub(corner[1]));
        let in_sight = |start: i64, pixels: i64| start > -(SIDE as i64) && start >> scale < pixels;
        if !in_sight(left, width) || !in_sight(top, height) {
            continue;
        }
        for (y, mut rest) in (top..).map(|y| y >> scale).zip(store.rows(id, ahead)) {
            while rest != 0 {
                let x = (left + i64::from(rest.trailing_zeros())) >> scale;
                let in_pixel = rest & !u64::MAX.unbounded_shl((((x + 1) << scale) - left) as u32);
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    counts[(y * width + x) as usize] += in_pixel.count_ones();
                }
                rest ^= in_pixel;
            }
        }
    }
    let weight = 1.0 / (1u32 << (2 * scale)) as f32;
    counts.into_iter().map(|count| shade(count as f32 * weight)).collect()
}
