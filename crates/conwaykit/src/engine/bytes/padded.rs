//! A 2-D grid as one byte a cell, inside a rim of the cells that are seen beyond its edges.
//!
//! Small grids may lie side by side in one window, each in a rim of its own. The kernel steps the rims between them
//! like any cells, and they are filled afresh before the next generation.

use std::iter::zip;

use crate::kernel::ByteKernel;
use crate::model::grid::rim::fill_rim;
use crate::model::grid::values::Value;
use crate::model::grid::{size_text, slice_size};
use crate::model::{Grid, Topology};
use crate::runtime::simd::{Level, dispatch};
use crate::runtime::{Options, Result, memory, threads};

/// About so many cells are converted at a time, which stay in the first cache.
const CELLS_AT_A_TIME: usize = 1 << 14;
/// The fewest cells that repay starting a thread for each generation.
const CELLS_A_THREAD: usize = if cfg!(test) { 1 << 10 } else { 1 << 20 };

pub(crate) struct Padded {
    window: Vec<u8>,
    shape: Shape,
    topology: Topology,
    level: Level,
    /// One for each thread.
    kernels: Vec<ByteKernel>,
    /// If there are several grids, each cell of the first one's rim with its [`Shape::sources`].
    rim: Vec<[u32; 2]>,
}

#[derive(Clone, Copy)]
struct Shape {
    size: [usize; 2],
    /// The width of the rim.
    range: usize,
    grids: usize,
}

impl Shape {
    /// From one grid to the next.
    fn pitch(self) -> usize {
        self.size[1] + 2 * self.range
    }

    fn width(self) -> usize {
        self.grids * self.pitch()
    }

    fn height(self) -> usize {
        self.size[0] + 2 * self.range
    }

    /// Where each row of a grid starts in the window.
    fn starts(self, grid: usize) -> impl Iterator<Item = usize> {
        let (width, left) = (self.width(), grid * self.pitch() + self.range);
        (self.range..self.range + self.size[0]).map(move |y| y * width + left)
    }

    /// The place in the window of each cell of the first grid's rim, and of the cell that it shows. No cell lies at 0
    /// or 1, which stand for those states.
    fn sources(self, topology: Topology) -> Vec<[u32; 2]> {
        let (alone, pitch) = (Self { grids: 1, ..self }, self.pitch());
        let mut shown = vec![0; self.height() * pitch];
        for (alone, start) in zip(alone.starts(0), self.starts(0)) {
            zip(&mut shown[alone..][..self.size[1]], start as u32..).for_each(|(shown, place)| *shown = place);
        }
        fill_rim(&mut shown, &self.size, &[self.range; 2], topology, 1);
        let places = (0..self.height()).flat_map(|y| (0..pitch).map(move |x| (y * self.width() + x) as u32));
        zip(places, shown).filter(|&(place, shown)| place != shown || shown <= 1).map(Into::into).collect()
    }

    /// So many rows are converted at a time.
    fn rows_at_a_time(self) -> usize {
        CELLS_AT_A_TIME.div_ceil(self.size[1])
    }
}

impl Padded {
    /// One or more grids like `like`, from their cells end to end.
    pub(crate) fn new(like: &Grid, cells: &Grid, copies: usize, options: &Options) -> Result<Self> {
        let (size @ [rows, columns], rule, topology) = (slice_size(like.size()), like.rule(), like.topology());
        let shape = Shape { size, range: rule.range(), grids: cells.bits().len() / (rows * columns) };
        let (level, height, width) = (options.level(), shape.height(), shape.width());
        let kernel = ByteKernel::new(rule, level);
        let (area, a_thread) = (height as u128 * width as u128, kernel.bytes_needed(width));
        let check = |bytes| options.check_memory(bytes, format_args!("a {} grid", size_text(&size)));
        let bytes = copies as u128 * (area + a_thread) + (area + a_thread) / 2;
        check(bytes)?;
        // The rows round a seam are stepped by one thread, so they must be few beside a band.
        let threads = (height * width * kernel.cost() / CELLS_A_THREAD).min(height / (8 * shape.range));
        let threads = threads.clamp(1, options.threads());
        let threads = if check(bytes + (copies * threads) as u128 * a_thread).is_ok() { threads } else { 1 };

        let (window, kernels) = (memory::zeroed_vec(height * width)?, vec![kernel; threads]);
        let rim = if shape.grids > 1 { shape.sources(topology) } else { Vec::new() };
        let mut padded = Self { window, shape, topology, level, kernels, rim };
        padded.load(cells);
        Ok(padded)
    }

    /// Replaces the cells of the grids.
    pub(crate) fn load(&mut self, cells: &Grid) {
        let (shape @ Shape { size: [rows, columns], grids, .. }, mut states) = (self.shape, Vec::new());
        let mut starts = (0..grids).flat_map(|grid| shape.starts(grid));
        for top in (0..grids * rows).step_by(shape.rows_at_a_time()) {
            states.resize(shape.rows_at_a_time().min(grids * rows - top) * columns, 0);
            cells.take_states(top * columns, &mut states);
            for (row, start) in zip(states.chunks_exact(columns), &mut starts) {
                self.window[start..][..columns].copy_from_slice(row);
            }
        }
    }

    fn rows(&self, grid: usize) -> impl Iterator<Item = &[u8]> {
        self.shape.starts(grid).map(|start| &self.window[start..][..self.shape.size[1]])
    }

    fn all_rows(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.shape.grids).flat_map(|grid| self.rows(grid))
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        let mut window = memory::zeroed_vec(self.window.len())?;
        window.copy_from_slice(&self.window);
        Ok(Self { window, kernels: self.kernels.clone(), rim: self.rim.clone(), ..*self })
    }

    pub(crate) fn bytes_with_a_duplicate(&self) -> u128 {
        3 * self.window.len() as u128
    }

    pub(crate) fn check_interval(&self) -> u64 {
        ((1 << 24) / (self.window.len() as u64 + 256) / self.kernels[0].cost() as u64).max(1)
    }

    pub(crate) fn advance(&mut self, generations: u64) {
        for _ in 0..generations {
            self.fill_rims();
            match &mut self.kernels[..] {
                [kernel] => kernel.step(&mut self.window, self.shape.width()),
                kernels => step_in_bands(kernels, &mut self.window, self.shape),
            }
        }
    }

    fn fill_rims(&mut self) {
        let (Shape { size, range, grids }, pitch) = (self.shape, self.shape.pitch());
        if grids == 1 {
            return fill_rim(&mut self.window, &size, &[range; 2], self.topology, 1);
        }
        for grid in 0..grids {
            let window = &mut self.window[grid * pitch..];
            for &[place, source] in &self.rim {
                window[place as usize] = if source <= 1 { source as u8 } else { window[source as usize] };
            }
        }
    }

    pub(crate) fn has_cells_of(&self, other: &Self) -> bool {
        self.all_rows().eq(other.all_rows())
    }

    /// The population of each grid.
    pub(crate) fn populations(&self) -> Vec<u64> {
        let (Shape { size: [rows, columns], range, grids }, width) = (self.shape, self.shape.width());
        let (mut populations, mut by_column) = (vec![0; grids], vec![0u8; width]);
        dispatch!(self.level, _cpu => {
            for band in self.window[range * width..][..rows * width].chunks(usize::from(u8::MAX) * width) {
                by_column.fill(0);
                for row in band.chunks_exact(width) {
                    zip(&mut by_column, row).for_each(|(count, &state)| *count += state.min(1));
                }
                for (population, counts) in zip(&mut populations, by_column.chunks(self.shape.pitch())) {
                    *population += counts[range..][..columns].iter().map(|&count| u64::from(count)).sum::<u64>();
                }
            }
        });
        populations
    }

    /// Writes the states of one grid, in row-major order.
    pub(crate) fn copy_states_to<T: Value>(&self, grid: usize, states: &mut [T]) {
        for (states, row) in zip(states.chunks_exact_mut(self.shape.size[1]), self.rows(grid)) {
            zip(states, row).for_each(|(state, &cell)| *state = T::from(cell));
        }
    }

    /// Writes the cells of the grids, end to end.
    pub(crate) fn export(&self, cells: &mut Grid) {
        let (mut rows, mut states, shape) = (self.all_rows(), Vec::new(), self.shape);
        for top in (0..shape.grids * shape.size[0]).step_by(shape.rows_at_a_time()) {
            states.clear();
            rows.by_ref().take(shape.rows_at_a_time()).for_each(|row| states.extend_from_slice(row));
            cells.put_states(top * shape.size[1], &states);
        }
    }
}

/// Each kernel takes a band of rows as a window of its own, on a thread. That leaves out the rows on either side of a
/// seam between two bands, which are stepped from a copy.
fn step_in_bands(kernels: &mut [ByteKernel], window: &mut [u8], shape: Shape) {
    let (width, count) = (shape.width(), kernels.len());
    let (rim, end_of) = (shape.range * width, |band: usize| shape.height() * band / count * width);
    let seams: Vec<_> = (1..count).map(|band| window[end_of(band) - 2 * rim..][..4 * rim].to_vec()).collect();
    let mut rest = &mut *window;
    let bands = (0..count).map_while(|band| rest.split_off_mut(..end_of(band + 1) - end_of(band)));
    let seams = seams.into_iter().map(Some).chain([None]);
    let seams = threads::each(zip(zip(kernels, bands), seams), |((kernel, band), mut seam)| {
        seam.iter_mut().for_each(|seam| kernel.step(seam, width));
        kernel.step(band, width);
        seam
    });
    for (band, seam) in (1..).zip(seams.into_iter().flatten()) {
        window[end_of(band) - rim..][..2 * rim].copy_from_slice(&seam[rim..][..2 * rim]);
    }
}
