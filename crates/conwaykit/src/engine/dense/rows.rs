//! A few generations of a 2-D grid that is not twisted, straight on its rows.
//!
//! A longer run first rearranges the grid, so that it needs no shifts. That costs as much as several
//! generations do with them, which a caller who asks for one at a time would pay on every call.

use crate::kernel::{Circuit, Logic, Row, with_logic};
use crate::model::grid::{bits, size_text};
use crate::model::rule::Table;
use crate::model::{Boundary, Topology};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, dispatch};
use crate::runtime::{Options, Result};

/// Beyond this it is as fast to rearrange the grid.
const MOST_GENERATIONS: u64 = 3;
/// A grid with more cells is worth threads, and long enough in the stepping to be interrupted.
const MOST_CELLS: usize = 1 << 26;
/// Narrower rows would leave most of a vector empty, and a band of wider ones would not stay in cache.
const COLUMNS: std::ops::RangeInclusive<usize> = 128..=1 << 15;
/// Stepping so few rows, however narrow, is over before a grid could be rearranged.
const FEW_ROWS: u64 = 256;
/// The rows that are stepped together. It is even, since they are stepped in twos.
pub(super) const BAND: usize = 32;

#[derive(Clone)]
pub(crate) struct Rows {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Above and below, and at the sides.
    boundaries: [Boundary; 2],
    /// The columns that are seen beyond the sides, unless those are walls.
    beside: Option<[usize; 2]>,
    /// The words from one row of a band to the next. A row has a word before it and some after.
    pub(super) stride: usize,
}

impl Rows {
    /// Nothing, unless this is the quickest way for such a grid and so many generations.
    pub(crate) fn suiting(size: &[usize], topology: Topology, generations: u64) -> Option<Self> {
        let &[rows, columns] = size else { return None };
        let boundaries = [topology.boundary(0)?, topology.boundary(1)?];
        let is_brief = columns < *COLUMNS.start() && rows * columns > 64 && generations <= FEW_ROWS / rows as u64;
        let fits = is_brief || (COLUMNS.contains(&columns) && rows * columns <= MOST_CELLS);
        let stride = columns.div_ceil(64).next_multiple_of(MAX_LANES) + 2;
        let beside = boundaries[1].seen_at(columns, -1).map(|before| [before, columns - 1 - before]);
        (fits && generations <= MOST_GENERATIONS).then_some(Self { rows, columns, boundaries, beside, stride })
    }

    /// Advances a grid's cells in place, by all the generations or by none.
    pub(crate) fn advance(&self, cells: &mut [u64], table: &Table, generations: u64, options: &Options) -> Result<()> {
        let (circuit, level, stride) = (Circuit::new(table), options.level(), self.stride);
        let words = cells.len() + (2 * BAND + 3) * stride;
        options.check_memory(8 * words as u128, format_args!("a {} grid", size_text(&[self.rows, self.columns])))?;
        options.progress().check()?;
        let (mut band, mut next) = (vec![0; (BAND + 2) * stride], vec![0; BAND * stride]);
        let mut beyond_last = vec![0; stride];
        for _ in 0..generations {
            for (y, padded) in [(-1, &mut band[..stride]), (self.rows as i64, &mut beyond_last)] {
                match self.row_seen_at(y) {
                    Some(row) => self.read_row(cells, row, padded),
                    None => self.fill_wall(padded),
                }
            }
            for top in (0..self.rows).step_by(BAND) {
                let height = BAND.min(self.rows - top);
                for (row, padded) in (top..=top + height).zip(band[stride..].chunks_exact_mut(stride)) {
                    if row < self.rows {
                        self.read_row(cells, row, padded);
                    } else {
                        padded.copy_from_slice(&beyond_last);
                    }
                }
                self.step_band(&circuit, level, &band, &mut next, height);
                for (row, words) in (top..top + height).zip(next.chunks_exact(stride)) {
                    bits::copy(words, 0, cells, row * self.columns, self.columns);
                }
                // The next band needs this one's last row as it was.
                band.copy_within(height * stride..(height + 1) * stride, 0);
            }
        }
        Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rule::Rule;
    use crate::testing::{Dice, reference};

    #[test]
    fn a_few_narrow_rows_match_the_reference() {
        let mut dice = Dice::new(2);
        for size in [[70, 1], [40, 2], [9, 9], [2, 63], [3, 64]] {
            for topology in [Topology::Torus, Topology::Box, dice.boundaries(2)] {
                let start = dice.soup(&size).with_rule(dice.any_rule()).unwrap().with_topology(topology).unwrap();
                assert!(Rows::suiting(&size, topology, 2).is_some());
                assert!(start.evolve(2) == reference::step(&reference::step(&start)), "{size:?}, {topology:?}");
            }
        }
    }

    #[test]
    fn rows_match_the_reference_at_word_vector_and_band_edges() {
        let mut dice = Dice::new(1);
        for columns in [65, 100, 128, 129, 191, 255, 256, 257, 511, 512, 513] {
            for rows in [1, 2, 3, dice.pick(&[31, 32, 33, 64, 65])] {
                let rules = [Rule::life(), dice.totalistic_rule(8), dice.any_rule(), "B2/S34H".parse().unwrap()];
                let (topology, generations) = (dice.boundaries(2), 1 + dice.below(3) as u64);
                let start = dice.soup(&[rows, columns]).with_rule(dice.pick(&rules)).unwrap();
                let start = start.with_topology(topology).unwrap();
                assert!(Rows::suiting(start.size(), topology, generations).is_some());
                let expected = (0..generations).fold(start.clone(), |grid, _| reference::step(&grid));
                for level in Level::supported() {
                    let mut grid = start.clone();
                    grid.advance(generations, &Options::new().with_level(level)).unwrap();
                    assert!(grid == expected, "{rows}x{columns}, {topology:?}, {}, {level:?}", grid.rule());
                }
            }
        }
    }
}
