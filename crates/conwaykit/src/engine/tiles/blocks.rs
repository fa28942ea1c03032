//! Tiles to and from the 64×64 blocks of a pattern.

use super::store::{Id, Store};
use crate::model::Pattern;
use crate::model::pattern::Canvas;
use crate::runtime::{Options, Result};

const BLOCK: i64 = 64;

/// A row of cells that starts at `from`, as one that starts at `to`, under 64 cells away.
fn moved(cells: u64, from: i64, to: i64) -> u64 {
    if from >= to { cells << (from - to) } else { cells >> (to - from) }
}

/// Copies a block into the tiles that it overlaps. Its place is counted in blocks.
pub(super) fn add(store: &mut Store, place: [i64; 2], rows: &[u64; BLOCK as usize]) -> Result<()> {
    let [left, top] = place.map(|index| index * BLOCK);
    let mut first = 0;
    while let Some(empty) = rows[first..].iter().position(|&cells| cells != 0) {
        first += empty;
        let (west, row) = store.space.place_of(left, top + first as i64);
        let skipped = (top + first as i64 - store.space.corner((west, row)).1) as usize;
        let shared = &rows[first..rows.len().min(first + usize::from(store.space.shape((west, row)).height) - skipped)];
        let columns = shared.iter().fold(0, |columns, cells| columns | cells);
        let [west, east] =
            [columns.trailing_zeros(), columns.ilog2()].map(|x| store.space.place_of(left + i64::from(x), top).0);
        for column in west..=east {
            let x = store.space.corner((column, row)).0;
            let tile = store.cells_mut((column, row))?;
            (skipped..).zip(shared).for_each(|(row, &cells)| tile.add(row, moved(cells, left, x)));
        }
        first += shared.len();
    }
    Ok(())
}

/// The cells as they are after part of a step.
pub(super) fn pattern_of(store: &Store, ahead: usize) -> Result<Pattern> {
    let mut overlaps: Vec<([i64; 2], Id)> = Vec::with_capacity(store.len());
    for id in store.ids() {
        if let Some([start, end]) = super::queries::bounds_of(store, id, ahead) {
            let blocks = |axis: usize| start[axis].div_euclid(BLOCK)..=(end[axis] - 1).div_euclid(BLOCK);
            overlaps.extend(blocks(1).flat_map(|y| blocks(0).map(move |x| ([y, x], id))));
        }
    }
    overlaps.sort_unstable();
    // The budget has kept room for this, and it must work after an interruption.
    let mut canvas = Canvas::new(&Options::new().with_memory(u64::MAX));
    for tiles in overlaps.chunk_by(|a, b| a.0 == b.0) {
        let ([y, x], mut block) = (tiles[0].0, [0; BLOCK as usize]);
        for &(_, id) in tiles {
            let ((left, top), rows) = (store.space.corner(store.place(id)), store.rows(id, ahead));
            let [above, before] = [top - y * BLOCK, y * BLOCK - top].map(|rows| rows.max(0) as usize);
            for (row, &cells) in block[above..].iter_mut().zip(&rows[before..]) {
                *row |= moved(cells, left, x * BLOCK);
            }
        }
        canvas.add_block(x, y, &block)?;
    }
    canvas.finish()
}
