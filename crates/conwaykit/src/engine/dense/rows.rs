//! A few generations of 2-D grids that are not twisted, straight on their bits as they lie.
//!
//! A longer run first rearranges the cells, so that it needs no shifts. That costs as much as several generations do
//! with them, which a caller who asks for one at a time would pay on every call.
//!
//! The grids are one long string of bits, so vectors are full however short the rows are. A band of it is copied out
//! three times: as it is, and from a row earlier and a row later. The cells beside are one bit away, and where a row
//! ends, a mask takes what is seen beyond the edge in their place.

use std::mem::swap;
use std::ops::Range;

use super::fading::{Digits, write_living};
use super::shifted::shifted;
use crate::kernel::{Circuit, Logic, Row, with_logic};
use crate::model::grid::bits::{self, Bits};
use crate::model::grid::size_text;
use crate::model::grid::states::marks_for;
use crate::model::{Boundary, Grid, Rule, Topology};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, dispatch, select};
use crate::runtime::{Options, Result, memory};

/// More cells are worth threads, and long enough in the stepping to be interrupted.
const MOST_CELLS: usize = 1 << 26;
/// About how many cells are stepped together, so that they stay in the first cache.
const BAND_CELLS: usize = 1 << 15;
/// Rough nanoseconds to start, and then for every 512 cells: in a generation here, and in rearranging a plane of them.
const GENERATION: [u64; 2] = [60, 13];
const REARRANGING: [u64; 2] = [2500, 45];

/// A band's next cells, the masks of the first and the last column, the three copies, and room for a read to stray into.
const PLANES: usize = 7;

/// Those planes, of so many words each. The first starts on a line of the cache.
struct Room {
    planes: Vec<u64>,
    start: usize,
    words: usize,
}

pub(crate) struct Rows {
    rows: usize,
    columns: usize,
    /// Above and below, and at the sides.
    boundaries: [Boundary; 2],
    circuit: Circuit,
    states: u32,
}

impl Rows {
    /// Nothing, unless this is the quickest way for so many generations of grids of this size, with so many `cells` in all.
    pub(crate) fn suiting(
        size: &[usize],
        topology: Topology,
        rule: &Rule,
        cells: usize,
        generations: u64,
    ) -> Option<Self> {
        let &[rows, columns] = size else { return None };
        let boundaries = [topology.boundary(0)?, topology.boundary(1)?];
        let cost = |[start, each]: [u64; 2]| start + each * cells.div_ceil(512) as u64;
        let (base, rearranging) = (rule.base()?, cost(REARRANGING) * (1 + marks_for(rule) as u64));
        let suits = (65..=MOST_CELLS).contains(&cells) && generations <= rearranging / cost(GENERATION);
        let rows = || Self { rows, columns, boundaries, circuit: Circuit::new(base.table()), states: rule.states() };
        (suits && !topology.grows()).then(rows)
    }

    /// Advances the cells of grids that lie end to end, by all the generations or by none.
    pub(crate) fn advance(&self, cells: &mut Grid, generations: u64, options: &Options) -> Result<()> {
        let (count, level, size) = (cells.bits.len(), options.level(), [self.rows, self.columns]);
        let planes = if self.states == 2 { 2 } else { 2 * cells.marks.len() + 3 };
        let bytes = planes * size_of_val(cells.bits.words()) + self.room_bytes(count);
        options.check_memory(bytes as u128, std::fmt::from_fn(|f| write!(f, "a {} grid", size_text(&size))))?;
        options.progress().check()?;
        let mut room = self.room(count)?;
        if self.states > 2 {
            return self.advance_fading(level, cells, generations, &mut room);
        }
        let mut later = Bits::zeroed(count)?;
        for _ in 0..generations {
            self.step(level, (cells.bits.words(), count), later.words_mut(), &mut room);
            swap(&mut cells.bits, &mut later);
        }
        Ok(())
    }

    /// The same under Generations.
    fn advance_fading(&self, level: Level, cells: &mut Grid, generations: u64, room: &mut Room) -> Result<()> {
        let (count, words) = (cells.bits.len(), cells.bits.words().len().next_multiple_of(MAX_LANES));
        let (mut living, mut later) = (memory::zeroed_vec(words)?, memory::zeroed_vec(words)?);
        let mut digits = Digits::new(cells, words)?;
        write_living(cells, &mut living);
        for _ in 0..generations {
            self.step(level, (&living, count), &mut later, room);
            digits.fade(level, self.states, &mut later);
            swap(&mut living, &mut later);
        }
        digits.export(cells);
        Ok(())
    }

    fn band_rows(&self) -> usize {
        BAND_CELLS.div_ceil(self.columns)
    }

    /// The words in a plane of a band, if there are so many cells in all. It has a vector to spare.
    fn plane_words(&self, cells: usize) -> usize {
        (self.band_rows() * self.columns).min(cells).div_ceil(64).next_multiple_of(MAX_LANES) + MAX_LANES
    }

    fn room_bytes(&self, cells: usize) -> usize {
        8 * (PLANES * self.plane_words(cells) + MAX_LANES)
    }

    /// What a step of so many cells works in.
    fn room(&self, cells: usize) -> Result<Room> {
        let (mut planes, words) = (memory::zeroed_vec::<u64>(self.room_bytes(cells) / 8)?, self.plane_words(cells));
        let start = planes.as_ptr().align_offset(64) % MAX_LANES;
        self.mark_column(0, &mut planes[start + words..][..words]);
        self.mark_column(self.columns - 1, &mut planes[start + 2 * words..][..words]);
        Ok(Room { planes, start, words })
    }

    /// Writes the next generation of so many cells to `later`.
    fn step(&self, level: Level, (cells, count): (&[u64], usize), later: &mut [u64], room: &mut Room) {
        let (columns, words, all_rows) = (self.columns, room.words, count / self.columns);
        let (next, planes) = room.planes[room.start..].split_at_mut(words);
        for top in (0..all_rows).step_by(self.band_rows()) {
            let band = top..all_rows.min(top + self.band_rows());
            let length = band.len() * columns;
            dispatch!(level, cpu => self.copy_out(cpu, (cells, count), band, &mut planes[2 * words..5 * words]));
            with_logic!(&self.circuit, logic => dispatch!(level, cpu => self.step_band(cpu, logic, planes, next, length)));
            dispatch!(level, cpu => bits::copy_with(cpu, next, 0, later, top * columns, length));
        }
    }

    /// Sets the bit of a column in every row. The words repeat after 64 rows.
    fn mark_column(&self, column: usize, mask: &mut [u64]) {
        for cell in (column..64 * self.columns.min(mask.len())).step_by(self.columns) {
            mask[cell / 64] |= 1 << (cell % 64);
        }
        (self.columns..mask.len()).for_each(|word| mask[word] = mask[word - self.columns]);
    }

    /// Fills three planes with what is seen above some rows, the rows, and what is seen below them.
    #[inline(always)]
    fn copy_out<C: Cpu>(&self, cpu: C, (cells, count): (&[u64], usize), band: Range<usize>, planes: &mut [u64]) {
        let Self { rows, columns, boundaries: [boundary, _], .. } = *self;
        let (start, length) = (band.start * columns, band.len() * columns);
        for (step, plane) in (-1..).zip(planes.chunks_exact_mut(planes.len() / 3)) {
            let lacking = if step < 0 && start == 0 { columns } else { 0 };
            let from = (start + lacking).wrapping_add_signed(step * columns as isize);
            bits::copy_with(cpu, cells, from, plane, lacking, (length - lacking).min(count - from));
            if step == 0 {
                continue;
            }
            // At the top and the bottom of each grid, that was a row of the next.
            let edge = if step < 0 { 0 } else { rows - 1 };
            let seen = boundary.seen_at(rows, edge as i64 + step as i64);
            for first in ((band.start + rows - 1 - edge) / rows * rows..band.end.saturating_sub(edge)).step_by(rows) {
                let at = (first + edge - band.start) * columns;
                match seen {
                    Some(row) => bits::copy_with(cpu, cells, (first + row) * columns, plane, at, columns),
                    None => bits::fill(plane, at..at + columns, boundary == Boundary::Live),
                }
            }
        }
    }

    /// Steps so many cells of a band.
    #[inline(always)]
    fn step_band<C: Cpu>(&self, cpu: C, logic: impl Logic, planes: &[u64], next: &mut [u64], length: usize) {
        let (words, boundary) = (next.len(), self.boundaries[1]);
        let seen = boundary.seen_at(self.columns, -1);
        let fill = |is_set| if is_set { !0 } else { 0 };
        let (kept, wall) = (cpu.splat(fill(seen.is_some())), cpu.splat(fill(boundary == Boundary::Live)));
        // What is seen beyond an end of a row lies so far inwards from it.
        let inwards = seen.unwrap_or(0) as isize;
        for word in (0..length.div_ceil(64)).step_by(C::LANES) {
            let (is_first, is_last) = (cpu.load(&planes[word..]), cpu.load(&planes[words + word..]));
            let mut rows = [Row::new(wall, wall, wall); 3];
            for (plane, row) in (2..).zip(&mut rows) {
                let at = plane * words + word;
                let west =
                    select(is_first, shifted(cpu, planes, at, inwards) & kept | wall, shifted(cpu, planes, at, -1));
                let east =
                    select(is_last, shifted(cpu, planes, at, -inwards) & kept | wall, shifted(cpu, planes, at, 1));
                *row = Row::new(west, cpu.load(&planes[at..]), east);
            }
            logic.next(rows[0], rows[1], rows[2]).store(&mut next[word..]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Dice, states};

    #[test]
    fn grids_end_to_end_match_the_reference_at_word_vector_and_band_edges() {
        let mut dice = Dice::new(1);
        let widths = [1, 2, 9, 63, 64, 65, 128, 129, 511, 512, 513];
        let small =
            widths.into_iter().flat_map(|columns| [[70, 1, columns], [1, 70, columns], [33, 2, columns.min(99)]]);
        for [count, rows, columns] in small.chain([[3, 61, 257], [1, 2, BAND_CELLS + 1]]) {
            let rules = [
                Rule::life(),
                dice.totalistic_rule(8),
                dice.any_rule(),
                dice.generations_rule(),
                dice.generations_rule(),
            ];
            let (rule, topology, generations) = (dice.pick(&rules), dice.boundaries(2), 1 + dice.below(2) as u64);
            let (start, each) = (dice.state_soup(&[count * rows, columns], &rule), rows * columns);
            let mut expected = start.clone();
            for index in 0..count {
                let mut grid = Grid::new(&[rows, columns]).unwrap().with_rule(rule.clone()).unwrap();
                grid.copy_from(0, &start, index * each, each);
                let grid = (0..generations).fold(grid.with_topology(topology).unwrap(), |grid, _| states::step(&grid));
                expected.copy_from(index * each, &grid, 0, each);
            }
            let stepper = Rows::suiting(&[rows, columns], topology, &rule, count * each, generations).unwrap();
            for level in Level::supported() {
                let mut cells = start.clone();
                stepper.advance(&mut cells, generations, &Options::new().with_level(level)).unwrap();
                assert!(cells == expected, "{count} of {rows}x{columns}, {topology:?}, {rule}, {level:?}");
            }
        }
    }
}
