//! Where a grid's live cells are, in the plane's coordinates.

use std::array;
use std::ops::Range;
use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::model::geometry::{Rect, View, shade};
use crate::model::grid::bits::Bits;
use crate::model::grid::{Grid, bits, slice_size};

/// Where a cell comes in row-major order, if a slice of this size has it.
pub(super) fn index_of([rows, columns]: [usize; 2], x: &BigInt, y: &BigInt) -> Option<usize> {
    let along = |at: &BigInt, extent: usize| (at + extent / 2).to_usize().filter(|&at| at < extent);
    Some(along(y, rows)? * columns + along(x, columns)?)
}

/// Along each axis, the places from the first live cell to the last, or nothing if there is none.
pub(crate) fn occupied(grid: &Grid) -> Option<Vec<Range<usize>>> {
    let (outer, columns) = (&grid.size()[..grid.size().len() - 1], slice_size(grid.size())[1]);
    let mut first = grid.size().to_vec();
    let mut end = vec![0; first.len()];
    let mut any_row = vec![0; columns.div_ceil(64)];
    for mut row in 0..outer.iter().product() {
        let mut any_cell = 0;
        for (index, any) in any_row.iter_mut().enumerate() {
            let cells = bits::read(grid.bits().words(), row * columns + index * 64, columns - index * 64);
            (*any, any_cell) = (*any | cells, any_cell | cells);
        }
        for (axis, &extent) in outer.iter().enumerate().rev().filter(|_| any_cell != 0) {
            (first[axis], end[axis]) = (first[axis].min(row % extent), end[axis].max(row % extent + 1));
            row /= extent;
        }
    }
    let (left, right) = (any_row.iter().position(|&any| any != 0)?, any_row.iter().rposition(|&any| any != 0)?);
    first[outer.len()] = left * 64 + any_row[left].trailing_zeros() as usize;
    end[outer.len()] = right * 64 + any_row[right].ilog2() as usize + 1;
    Some(first.into_iter().zip(end).map(|(first, end)| first..end).collect())
}

pub(super) fn bounding_box(grid: &Grid) -> Option<Rect> {
    let whole = Rect::of_grid(grid.size().try_into().ok()?);
    let [rows, columns] = <[Range<usize>; 2]>::try_from(occupied(grid)?).ok()?;
    Some(Rect::new(whole.x + columns.start, whole.y + rows.start, columns.len(), rows.len()))
}

/// Where each of `pixels` pixels starts among `extent` cells, and where the last one ends.
fn borders(start: &BigInt, scale: u32, pixels: usize, extent: usize) -> Vec<usize> {
    let mut border: BigInt = start + extent / 2;
    // Any pixel far larger than both the offset and the grid has the same borders on it.
    let pixel = BigInt::from(1) << u64::from(scale).min(border.bits() + u64::from(usize::BITS));
    let next = |_| {
        let place = border.to_usize().unwrap_or(if border < BigInt::ZERO { 0 } else { extent });
        border += &pixel;
        place.min(extent)
    };
    (0..=pixels).map(next).collect()
}

pub(super) fn shades(size: &[usize], cells: &Bits, view: &View) -> Vec<u8> {
    let [rows, columns] = slice_size(size);
    let layers = cells.len() / (rows * columns);
    let (lefts, tops) =
        (borders(&view.x, view.scale, view.width, columns), borders(&view.y, view.scale, view.height, rows));
    if view.scale == 0 && layers == 1 {
        return shades_of_single_cells(cells, columns, &lefts, &tops);
    }
    let weight = 0.25f32.powi(view.scale.min(40) as i32) / layers as f32;
    let mut shades = Vec::with_capacity(view.width * view.height);
    let mut counts = vec![0; view.width];
    for band in tops.windows(2) {
        for start in (0..layers).flat_map(|layer| (band[0]..band[1]).map(move |y| (layer * rows + y) * columns)) {
            for (count, span) in counts.iter_mut().zip(lefts.windows(2)) {
                *count += match span[1] - span[0] {
                    0 => 0,
                    1 => cells.get(start + span[0]).into(),
                    length @ 2..=64 => bits::read(cells.words(), start + span[0], length).count_ones().into(),
                    _ => cells.count(start + span[0]..start + span[1]),
                };
            }
        }
        shades.extend(counts.iter_mut().map(|count| shade(std::mem::take(count) as f32 * weight)));
    }
    shades
}

fn shades_of_single_cells(cells: &Bits, columns: usize, lefts: &[usize], tops: &[usize]) -> Vec<u8> {
    static SHADES_OF_A_BYTE: LazyLock<[[u8; 8]; 256]> =
        LazyLock::new(|| array::from_fn(|byte| array::from_fn(|bit| (byte >> bit & 1) as u8 * u8::MAX)));
    let (table, width) = (&*SHADES_OF_A_BYTE, lefts.len() - 1);
    let outside = lefts.windows(2).take_while(|span| span[0] == span[1]).count();
    let mut shades = vec![0; width * (tops.len() - 1)];
    for (row, band) in tops.windows(2).enumerate().filter(|(_, band)| band[0] < band[1]) {
        let (start, inside) = (band[0] * columns + lefts[0], lefts[width] - lefts[0]);
        let word = |index: usize| bits::read(cells.words(), start + 64 * index, 64).to_le_bytes();
        let shades_of = |index| bytemuck::cast::<_, [u8; 64]>(word(index).map(|byte| table[usize::from(byte)]));
        let (whole, rest) = shades[row * width + outside..][..inside].as_chunks_mut();
        whole.iter_mut().enumerate().for_each(|(index, pixels)| *pixels = shades_of(index));
        rest.copy_from_slice(&shades_of(inside / 64)[..inside % 64]);
    }
    shades
}
