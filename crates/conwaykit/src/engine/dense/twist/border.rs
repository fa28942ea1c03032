//! A long edge, copied as a line of bits.
//!
//! However edges are joined, the cells seen just outside one are those of another in order, forwards
//! or backwards from some start. So that edge is transposed out of the vectors into a plain string of
//! bits, which is reversed and rotated as need be, and transposed into the cells outside.

use std::ops::Range;

use super::positions::{Position, nearest_place, position};
use crate::engine::dense::layout::Layout;
use crate::engine::dense::ring::Ring;
use crate::model::Topology;
use crate::model::grid::bits;
use crate::runtime::simd::transpose;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, dispatch};

/// A row or a column, inside the grid or just outside it.
#[derive(Clone, Copy)]
pub(super) struct Line {
    /// The axis that it runs along.
    pub(super) along: usize,
    /// Its coordinate on the other axis.
    pub(super) across: i64,
}

impl Line {
    /// The row and column of the cell so many steps along.
    pub(super) fn cell(self, step: usize) -> [i64; 2] {
        if self.along == 0 { [step as i64, self.across] } else { [self.across, step as i64] }
    }
}

/// A line just outside the grid, and the edge that is seen there.
pub(super) struct Border {
    outside: Line,
    edge: Line,
    length: usize,
    /// The step along the edge that is seen at the first step along the outside.
    first: usize,
    is_reversed: bool,
}

impl Border {
    /// Nothing if the cells outside are dead.
    pub(super) fn new(outside: Line, size: [usize; 2], topology: Topology) -> Option<Self> {
        let seen = |step| {
            let [y, x] = outside.cell(step);
            topology.seen_at(size, y, x)
        };
        let (first, second, length) = (seen(0)?, seen(1)?, size[outside.along]);
        let along = usize::from(first[0] == second[0]);
        let edge = Line { along, across: first[1 - along] as i64 };
        let is_reversed = second[along] != (first[along] + 1) % length;
        Some(Self { outside, edge, length, first: first[along], is_reversed })
    }

    pub(super) fn fill(&self, layout: &Layout, ring: &mut Ring) {
        let mut edge = Track::new(layout, self.edge).read(ring);
        let (mut head_start, mut head_length, mut tail_start) = (self.first, self.length - self.first, 0);
        if self.is_reversed {
            edge.reverse();
            dispatch!(layout.level, _cpu => for word in &mut edge {
                *word = word.reverse_bits();
            });
            let end = 64 * edge.len();
            (head_start, head_length, tail_start) = (end - 1 - self.first, self.first + 1, end - self.length);
        }
        // The corners, before the first cell and after the last, are left dead for their links to fill.
        let mut seen = vec![0; (self.length + 2).div_ceil(64)];
        bits::copy(&edge, head_start, &mut seen, 1, head_length);
        bits::copy(&edge, tail_start, &mut seen, 1 + head_length, self.length - head_length);
        Track::new(layout, self.outside).add(&seen, ring);
    }
}

/// Where a line lies in a ring: one vector for each place in a band, and one bit of it for each band.
struct Track<'a> {
    layout: &'a Layout,
    line: Line,
    /// The line's band and place on the other axis.
    nearest_place: (usize, isize),
    bands: Vec<Band>,
}

struct Band {
    /// Its word among 64 transposed vectors.
    word: usize,
    /// Its steps along the line.
    steps: Range<usize>,
}

impl<'a> Track<'a> {
    fn new(layout: &'a Layout, line: Line) -> Self {
        let (axis, other) = (&layout.axes[line.along], &layout.axes[1 - line.along]);
        let nearest_place = nearest_place(other, line.across);
        let (first_lane, first_bit) = other.position_of(nearest_place.0);
        let band = |band: usize| {
            let ((lane, bit), start) = (axis.position_of(band), axis.band_start(band));
            let word = (first_bit + bit) * layout.level.lanes() + first_lane + lane;
            Band { word, steps: start..start + axis.band_len(band) }
        };
        Self { layout, line, nearest_place, bands: (0..axis.bands()).map(band).collect() }
    }

    /// The word of the ring at which the vector for a place in the bands starts.
    #[inline(always)]
    fn vector_at(&self, ring: &Ring, place: isize) -> usize {
        let mut places = [(0, self.nearest_place.1); 2];
        places[self.line.along].1 = place;
        let Position { slot, word, .. } = position(self.layout, places);
        ring.offset(slot) + word as usize
    }

    /// The line's cells.
    fn read(&self, ring: &Ring) -> Vec<u64> {
        let axis = &self.layout.axes[self.line.along];
        let (mut cells, mut square) = (vec![0; axis.extent.div_ceil(64)], [0; 64 * MAX_LANES]);
        for first in (0..axis.len()).step_by(64) {
            let places = first as isize..axis.len().min(first + 64) as isize;
            dispatch!(self.layout.level, cpu => self.load_square(cpu, ring, places.clone(), &mut square));
            for band in self.bands.iter().filter(|band| first < band.steps.len()) {
                let count = (band.steps.len() - first).min(64);
                bits::write(&mut cells, band.steps.start + first, count, square[band.word]);
            }
        }
        cells
    }

    /// Brings cells to life. `cells` starts one step before the line, since each band also holds the
    /// cell before it and the cell after it.
    fn add(&self, cells: &[u64], ring: &mut Ring) {
        let held = self.layout.axes[self.line.along].len() + 2;
        for first in (0..held).step_by(64) {
            let mut square = [0; 64 * MAX_LANES];
            for band in &self.bands {
                square[band.word] = bits::read(cells, band.steps.start + first, band.steps.len() + 2 - first);
            }
            let places = first as isize - 1..held.min(first + 64) as isize - 1;
            dispatch!(self.layout.level, cpu => self.add_square(cpu, ring, places.clone(), &mut square));
        }
    }

    #[inline(always)]
    fn load_square<C: Cpu>(&self, cpu: C, ring: &Ring, places: Range<isize>, square: &mut [u64]) {
        for (row, place) in square.chunks_exact_mut(C::LANES).zip(places) {
            cpu.load(&ring.words()[self.vector_at(ring, place)..]).store(row);
        }
        transpose(cpu, square);
    }

    #[inline(always)]
    fn add_square<C: Cpu>(&self, cpu: C, ring: &mut Ring, places: Range<isize>, square: &mut [u64]) {
        transpose(cpu, square);
        for (row, place) in square.chunks_exact(C::LANES).zip(places) {
            let start = self.vector_at(ring, place);
            let vector = &mut ring.words_mut()[start..];
            (cpu.load(vector) | cpu.load(row)).store(vector);
        }
    }
}
