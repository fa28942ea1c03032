//! Common chances on a 2-D grid of two states.
//!
//! Chances are drawn in row-major order, and rearranging them for every generation would cost ten times the step. So
//! the cells stay in [`PaddedRows`], each in words of its own, and a row's chances are only a shift away.

use std::ops::Range;

use super::padded_rows::{BAND, PaddedRows};
use crate::engine::dense::shifted::shifted;
use crate::engine::disturbance::Disturbance;
use crate::kernel::Circuit;
use crate::model::grid::bits;
use crate::model::rule::Table;
use crate::runtime::simd::{Cpu, Level, Word, dispatch, select};
use crate::runtime::{Result, memory};

#[derive(Clone)]
pub(super) struct Strided {
    rows: PaddedRows,
    circuit: Circuit,
    level: Level,
    /// The rows of this generation and the next, with one before them and two after.
    planes: [Vec<u64>; 2],
    /// The frozen cells, if there are any, with room to read past their end.
    frozen: Vec<u64>,
}

impl Strided {
    pub(super) fn words_needed(rows: &PaddedRows) -> usize {
        (rows.rows + 3) * rows.stride
    }

    pub(super) fn new(rows: PaddedRows, table: &Table, disturbance: &Disturbance, level: Level) -> Result<Self> {
        let planes = [memory::zeroed_vec(Self::words_needed(&rows))?, memory::zeroed_vec(Self::words_needed(&rows))?];
        let frozen = disturbance.frozen().map(|frozen| [frozen, &[0; Disturbance::SLACK]].concat()).unwrap_or_default();
        Ok(Self { rows, circuit: Circuit::new(table), level, planes, frozen })
    }

    /// Advances a grid's cells through so many generations from the `first`. `struck` is room for their chances.
    pub(super) fn advance(
        &mut self,
        cells: &mut [u64],
        [first, generations]: [u64; 2],
        disturbance: &Disturbance,
        struck: &mut [Vec<u64>; 2],
    ) {
        let Self { rows, circuit, level, planes: [now, next], frozen } = self;
        let (height, columns, stride) = (rows.rows, rows.columns, rows.stride);
        (0..height).for_each(|y| rows.read_row(cells, y, &mut now[(y + 1) * stride..][..stride]));
        for done in 0..generations {
            disturbance.draw(first.wrapping_add(done), struck);
            for (y, start) in [(-1, 0), (height as i64, (height + 1) * stride)] {
                match rows.row_seen_at(y) {
                    Some(seen) => now.copy_within((seen + 1) * stride..(seen + 2) * stride, start),
                    None => rows.fill_wall(&mut now[start..][..stride]),
                }
            }
            for top in (0..height).step_by(BAND) {
                let (band, from) = (top..height.min(top + BAND), &now[top * stride..]);
                rows.step_band(circuit, *level, from, &mut next[(top + 1) * stride + 1..], band.len());
                dispatch!(*level, cpu => correct(cpu, rows, band, now, next, [&struck[0], &struck[1], frozen]));
            }
            std::mem::swap(now, next);
        }
        (0..height).for_each(|y| bits::copy(&now[(y + 1) * stride..], 64, cells, y * columns, columns));
    }
}

/// Does for a band what [`Disturbance::settle`] does for a grid, and fills in its sides. An empty mask has no effect.
#[inline(always)]
fn correct<C: Cpu>(cpu: C, rows: &PaddedRows, band: Range<usize>, now: &[u64], next: &mut [u64], masks: [&[u64]; 3]) {
    let ([updated, flipped, frozen], stride) = (masks, rows.stride);
    for y in band {
        let (now, next) = (&now[(y + 1) * stride..][..stride], &mut next[(y + 1) * stride..][..stride]);
        let start = (y * rows.columns) as isize;
        for word in (0..rows.columns.div_ceil(64)).step_by(C::LANES) {
            let (old, mut new) = (cpu.load(&now[1 + word..]), cpu.load(&next[1 + word..]));
            if !updated.is_empty() {
                new = select(shifted(cpu, updated, word, start), new, old);
            }
            if !flipped.is_empty() {
                new = new ^ shifted(cpu, flipped, word, start);
            }
            if !frozen.is_empty() {
                new = select(shifted(cpu, frozen, word, start), old, new);
            }
            new.store(&mut next[1 + word..]);
        }
        rows.fill_sides(next);
    }
}
