//! A grid as one byte a cell, inside a rim of the cells that are seen beyond its edges.
//!
//! Small grids may lie side by side in one window, each in a rim of its own. The kernel steps the rims between them
//! like any cells, and they are filled afresh before the next generation.

use std::iter::zip;

use crate::kernel::{ByteKernel, Frame};
use crate::model::grid::rim::fill_rim;
use crate::model::grid::size_text;
use crate::model::grid::values::{Value, copy_row};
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
}

#[derive(Clone)]
struct Shape {
    /// That of each grid.
    size: Vec<usize>,
    /// They follow one another along the last axis.
    grids: usize,
    frame: Frame,
    /// The cells in the window, or the most that a number holds.
    length: usize,
}

impl Shape {
    fn new(size: &[usize], rim: Vec<usize>, grids: usize) -> Self {
        let mut extents: Vec<_> = zip(size, &rim).map(|(extent, depth)| extent + 2 * depth).collect();
        extents[size.len() - 1] *= grids;
        let length = extents.iter().fold(1, |length: usize, &extent| length.saturating_mul(extent));
        extents.remove(0);
        Self { size: size.to_vec(), grids, frame: Frame { extents, rim }, length }
    }

    fn columns(&self) -> usize {
        self.size[self.size.len() - 1]
    }

    /// From one grid to the next.
    fn pitch(&self) -> usize {
        self.columns() + 2 * self.frame.rim[self.size.len() - 1]
    }

    /// Where each row of a grid starts in the window.
    fn starts(&self, grid: usize) -> impl Iterator<Item = usize> {
        let left = grid * self.pitch();
        self.frame.rows(self.length).map(move |row| row.start + left)
    }

    /// Visits the cells of each grid in order, in pieces of no more than are converted at a time.
    #[inline(always)]
    fn for_each_piece(&self, mut visit: impl FnMut(Piece)) {
        let most = (CELLS_AT_A_TIME / self.columns()).max(1);
        for left in (0..self.grids).map(|grid| grid * self.pitch()) {
            let mut rest = self.frame.rows(self.length);
            while let Some((row, rows)) = rest.next_few(most) {
                for x in (0..self.columns()).step_by(CELLS_AT_A_TIME) {
                    let columns = CELLS_AT_A_TIME.min(self.columns() - x);
                    visit(Piece { start: row.start + left + x, rows, columns });
                }
            }
        }
    }
}

/// Some rows of a window, or part of one.
struct Piece {
    start: usize,
    rows: usize,
    columns: usize,
}

impl Padded {
    /// One or more grids like `like`, from their cells end to end.
    pub(crate) fn new(like: &Grid, cells: &Grid, copies: usize, options: &Options) -> Result<Self> {
        let (size, rule, topology, level) = (like.size(), like.rule(), like.topology(), options.level());
        let shape = Shape::new(size, rule.reach(size.len()), cells.bits().len() / like.bits().len());
        let check = |bytes| options.check_memory(bytes, format_args!("a {} grid", size_text(size)));
        let area = shape.length as u128;
        check(area)?;
        let kernel = ByteKernel::new(rule, size.len(), level);
        let a_thread = kernel.bytes_needed(&shape.frame, shape.length);
        let bytes = copies as u128 * (area + a_thread) + (area + a_thread) / 2;
        check(bytes)?;
        // The layers round a seam are stepped by one thread, so they must be few beside a band.
        let most = shape.length / shape.frame.layer() / (8 * shape.frame.rim[0].max(1));
        let threads =
            (shape.length.saturating_mul(kernel.cost()) / CELLS_A_THREAD).min(most).clamp(1, options.threads());
        let threads = if check(bytes + (copies * threads) as u128 * a_thread).is_ok() { threads } else { 1 };

        let (window, kernels) = (memory::zeroed_vec(shape.length)?, vec![kernel; threads]);
        let mut padded = Self { window, shape, topology, level, kernels };
        padded.load(cells);
        Ok(padded)
    }

    /// Replaces the cells of the grids.
    pub(crate) fn load(&mut self, cells: &Grid) {
        let length = cells.bits().len();
        // The cells that have been converted, and the first of those that is not yet in the window.
        let (mut states, mut taken, mut next) = (vec![0; CELLS_AT_A_TIME.min(length)], 0..0, 0);
        let (window, width) = (&mut self.window[..], self.shape.frame.width(self.shape.length));
        self.shape.for_each_piece(|Piece { start, rows, columns }| {
            if next + rows * columns > taken.end {
                taken = next..length.min(next + states.len());
                cells.take_states(next, &mut states[..taken.len()]);
            }
            copy_rows((&mut window[start..], width), (&states[next - taken.start..], columns), [rows, columns]);
            next += rows * columns;
        });
    }

    fn rows(&self, grid: usize) -> impl Iterator<Item = &[u8]> {
        let columns = self.shape.columns();
        self.shape.starts(grid).map(move |start| &self.window[start..][..columns])
    }

    fn all_rows(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.shape.grids).flat_map(|grid| self.rows(grid))
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        let mut window = memory::zeroed_vec(self.window.len())?;
        window.copy_from_slice(&self.window);
        Ok(Self { window, kernels: self.kernels.clone(), shape: self.shape.clone(), ..*self })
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
                [kernel] => kernel.step(&mut self.window, &self.shape.frame),
                kernels => step_in_bands(kernels, &mut self.window, &self.shape.frame),
            }
        }
    }

    fn fill_rims(&mut self) {
        let Shape { size, grids, frame, .. } = &self.shape;
        // Nothing is written to the rim of the whole window.
        if *grids > 1 || self.topology != Topology::Box {
            fill_rim(&mut self.window, size, &frame.rim, self.topology, 1);
        }
    }

    pub(crate) fn has_cells_of(&self, other: &Self) -> bool {
        self.all_rows().eq(other.all_rows())
    }

    /// The population of each grid.
    pub(crate) fn populations(&self) -> Vec<u64> {
        let (&[rows, columns], &[range, _], grids) =
            (&self.shape.size[..], &self.shape.frame.rim[..], self.shape.grids)
        else {
            let in_row = |row: &[u8]| row.iter().map(|&state| u64::from(state.min(1))).sum::<u64>();
            return (0..self.shape.grids).map(|grid| self.rows(grid).map(in_row).sum()).collect();
        };
        let width = self.shape.frame.layer();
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
        for (states, row) in zip(states.chunks_exact_mut(self.shape.columns()), self.rows(grid)) {
            zip(states, row).for_each(|(state, &cell)| *state = T::from(cell));
        }
    }

    /// Writes the cells of the grids, end to end.
    pub(crate) fn export(&self, cells: &mut Grid) {
        let (mut states, mut held, mut done) = (vec![0; CELLS_AT_A_TIME.min(cells.bits().len())], 0, 0);
        let width = self.shape.frame.width(self.shape.length);
        self.shape.for_each_piece(|Piece { start, rows, columns }| {
            if held + rows * columns > states.len() {
                cells.put_states(done, &states[..held]);
                (held, done) = (0, done + held);
            }
            copy_rows((&mut states[held..], columns), (&self.window[start..], width), [rows, columns]);
            held += rows * columns;
        });
        cells.put_states(done, &states[..held]);
    }
}

/// Copies rows between two buffers, each with the distance from one row to the next.
#[inline(never)]
fn copy_rows((to, to_pitch): (&mut [u8], usize), (from, from_pitch): (&[u8], usize), [rows, columns]: [usize; 2]) {
    for row in 0..rows {
        copy_row(&mut to[row * to_pitch..][..columns], &from[row * from_pitch..][..columns]);
    }
}

/// Each kernel takes a band of layers as a window of its own, on a thread. That leaves out the layers on either side of
/// a seam between two bands, which are stepped from a copy. Triangles need each band to start at an even layer.
fn step_in_bands(kernels: &mut [ByteKernel], window: &mut [u8], frame: &Frame) {
    let (layer, length, count) = (frame.layer(), window.len(), kernels.len());
    let end_of = |band: usize| if band == count { length } else { length / layer / 2 * band / count * 2 * layer };
    let rim = frame.rim[0] * layer;
    let seams: Vec<_> = (1..count).map(|band| window[end_of(band) - 2 * rim..][..4 * rim].to_vec()).collect();
    let mut rest = &mut *window;
    let bands = (0..count).map_while(|band| rest.split_off_mut(..end_of(band + 1) - end_of(band)));
    let seams = seams.into_iter().map(Some).chain([None]);
    let seams = threads::each(zip(zip(kernels, bands), seams), |((kernel, band), mut seam)| {
        seam.iter_mut().filter(|_| rim > 0).for_each(|seam| kernel.step(seam, frame));
        kernel.step(band, frame);
        seam
    });
    for (band, seam) in (1..).zip(seams.into_iter().flatten()) {
        window[end_of(band) - rim..][..2 * rim].copy_from_slice(&seam[rim..][..2 * rim]);
    }
}
