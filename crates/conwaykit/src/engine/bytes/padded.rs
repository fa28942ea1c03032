//! A 2-D grid as one byte a cell, inside a rim of the cells that are seen beyond its edges.

use super::population_of;
use crate::kernel::ByteKernel;
use crate::model::grid::rim::fill_rim;
use crate::model::grid::{size_text, slice_size};
use crate::model::{Grid, Topology};
use crate::runtime::{Options, Result, memory};

/// So many rows always start at a whole word of a grid's bits.
const ROWS_AT_A_TIME: usize = 64;

pub(crate) struct Padded {
    window: Vec<u8>,
    size: [usize; 2],
    /// The width of the rim.
    range: usize,
    topology: Topology,
    kernel: ByteKernel,
}

impl Padded {
    pub(crate) fn new(grid: &Grid, copies: usize, options: &Options) -> Result<Self> {
        let (size @ [rows, columns], rule, topology) = (slice_size(grid.size()), grid.rule(), grid.topology());
        let range = rule.range();
        let kernel = ByteKernel::new(rule, options.level());
        let (height, width) = (rows + 2 * range, columns + 2 * range);
        let bytes = height as u128 * width as u128 + kernel.bytes_needed(width);
        options.check_memory(copies as u128 * bytes + bytes / 2, format_args!("a {} grid", size_text(&size)))?;
        let window = memory::zeroed_vec(height * width)?;
        let (mut padded, mut states) = (Self { window, size, range, topology, kernel }, Vec::new());
        for top in (0..rows).step_by(ROWS_AT_A_TIME) {
            states.resize(ROWS_AT_A_TIME.min(rows - top) * columns, 0);
            grid.take_states(top * columns, &mut states);
            for (y, row) in (top..).zip(states.chunks(columns)) {
                padded.window[(y + range) * width + range..][..columns].copy_from_slice(row);
            }
        }
        Ok(padded)
    }

    fn width(&self) -> usize {
        self.size[1] + 2 * self.range
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        let inner = self.window.chunks(self.width()).skip(self.range).take(self.size[0]);
        inner.map(|row| &row[self.range..][..self.size[1]])
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        let mut window = memory::zeroed_vec(self.window.len())?;
        window.copy_from_slice(&self.window);
        Ok(Self { window, kernel: self.kernel.clone(), ..*self })
    }

    pub(crate) fn bytes_with_a_duplicate(&self) -> u128 {
        3 * self.window.len() as u128
    }

    pub(crate) fn check_interval(&self) -> u64 {
        ((1 << 24) / (self.window.len() as u64 + 256) / self.kernel.cost() as u64).max(1)
    }

    pub(crate) fn advance(&mut self, generations: u64) {
        let width = self.width();
        for _ in 0..generations {
            fill_rim(&mut self.window, &self.size, &[self.range; 2], self.topology, 1);
            self.kernel.step(&mut self.window, width);
        }
    }

    pub(crate) fn has_cells_of(&self, other: &Self) -> bool {
        self.rows().eq(other.rows())
    }

    pub(crate) fn population(&self) -> u64 {
        population_of(self.rows())
    }

    pub(crate) fn export(&self, grid: &mut Grid) {
        let (mut rows, mut states) = (self.rows(), Vec::new());
        for top in (0..self.size[0]).step_by(ROWS_AT_A_TIME) {
            states.clear();
            rows.by_ref().take(ROWS_AT_A_TIME).for_each(|row| states.extend_from_slice(row));
            grid.put_states(top * self.size[1], &states);
        }
    }
}
