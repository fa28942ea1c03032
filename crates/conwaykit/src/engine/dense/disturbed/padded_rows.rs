//! The rows of a 2-D grid that is not twisted, each in words of its own with what is seen beyond its ends.
//!
//! Copying a row out is dear, but cells that stay so for many generations are stepped with few shifts.

use crate::kernel::{Circuit, Logic, Row, with_logic};
use crate::model::grid::bits;
use crate::model::{Boundary, Topology};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, dispatch};

/// A grid with more cells is worth threads, and long enough in the stepping to be interrupted.
const MOST_CELLS: usize = 1 << 26;
/// Narrower rows would leave most of a vector empty, and a band of wider ones would not stay in cache.
const COLUMNS: std::ops::RangeInclusive<usize> = 128..=1 << 15;
/// Stepping so few rows, however narrow, is over before a grid could be rearranged.
const FEW_ROWS: usize = 256;
/// The rows that are stepped together. It is even, since they are stepped in twos.
pub(super) const BAND: usize = 32;

#[derive(Clone)]
pub(super) struct PaddedRows {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Above and below, and at the sides.
    boundaries: [Boundary; 2],
    /// The columns that are seen beyond the sides, unless those are walls.
    beside: Option<[usize; 2]>,
    /// The words from one row of a band to the next. A row has a word before it and some after.
    pub(super) stride: usize,
}

impl PaddedRows {
    /// Nothing, unless such a grid is quicker so than rearranged for each generation.
    pub(super) fn suiting(size: &[usize], topology: Topology) -> Option<Self> {
        let &[rows, columns] = size else { return None };
        let boundaries = [topology.boundary(0)?, topology.boundary(1)?];
        let is_brief = columns < *COLUMNS.start() && rows * columns > 64 && rows <= FEW_ROWS;
        let fits = is_brief || (COLUMNS.contains(&columns) && rows * columns <= MOST_CELLS);
        let stride = columns.div_ceil(64).next_multiple_of(MAX_LANES) + 2;
        let beside = boundaries[1].seen_at(columns, -1).map(|before| [before, columns - 1 - before]);
        fits.then_some(Self { rows, columns, boundaries, beside, stride })
    }

    /// The row that is seen above the grid or below it, unless that is a wall.
    pub(super) fn row_seen_at(&self, y: i64) -> Option<usize> {
        self.boundaries[0].seen_at(self.rows, y)
    }

    pub(super) fn fill_wall(&self, padded: &mut [u64]) {
        padded.fill(if self.boundaries[0] == Boundary::Live { !0 } else { 0 });
        self.fill_sides(padded);
    }

    /// Copies a row out, with the cell that is seen beyond each of its ends.
    pub(super) fn read_row(&self, cells: &[u64], row: usize, padded: &mut [u64]) {
        bits::copy(cells, row * self.columns, padded, 64, self.columns);
        self.fill_sides(padded);
    }

    #[inline(always)]
    pub(super) fn fill_sides(&self, padded: &mut [u64]) {
        let [before, after] = match self.beside {
            Some(columns) => columns.map(|column| padded[1 + column / 64] >> (column % 64)),
            None => [u64::from(self.boundaries[1] == Boundary::Live); 2],
        };
        padded[0] = before << 63;
        bits::write(padded, 64 + self.columns, 1, after);
    }

    /// Steps a band, which has a row more at either end, down one column of words after another.
    pub(super) fn step_band(&self, circuit: &Circuit, level: Level, band: &[u64], next: &mut [u64], height: usize) {
        with_logic!(circuit, logic => dispatch!(level, cpu => self.step(cpu, logic, band, next, height)));
    }

    #[inline(always)]
    fn step<C: Cpu>(&self, cpu: C, logic: impl Logic, band: &[u64], next: &mut [u64], height: usize) {
        let stride = self.stride;
        for word in (0..self.columns.div_ceil(64)).step_by(C::LANES) {
            let (mut a, mut b) = (row_at(cpu, &band[word..]), row_at(cpu, &band[stride + word..]));
            for pair in 0..height.div_ceil(2) {
                let at = 2 * pair * stride + word;
                let (c, d) = (row_at(cpu, &band[at + 2 * stride..]), row_at(cpu, &band[at + 3 * stride..]));
                let [upper, lower] = logic.next_two([a, b, c, d]);
                upper.store(&mut next[at..]);
                lower.store(&mut next[at + stride..]);
                (a, b) = (c, d);
            }
        }
    }
}

/// The cells of the words that start at the second of `words`.
#[inline(always)]
fn row_at<C: Cpu>(cpu: C, words: &[u64]) -> Row<C::Word> {
    let words = &words[..C::LANES + 2];
    let (before, cells, after) = (cpu.load(words), cpu.load(&words[1..]), cpu.load(&words[2..]));
    Row::new(cells.shl(1) | before.shr(63), cells, cells.shr(1) | after.shl(63))
}
