//! Between a grid's bits in row-major order and a ring's vectors.
//!
//! A word of the grid holds 64 cells of one block, and a lane of a vector one cell of 64 blocks,
//! so converting is transposing 64×64 squares of bits, one in each lane.

use std::ops::Range;

use super::layout::{Layout, last_cut};
use super::ring::Ring;
use crate::model::grid::bits;
use crate::runtime::simd::{Cpu, Level, Word, dispatch, transpose};

/// How many cells of each block are converted together: a cache line of the grid.
const PIECE: usize = 512;

/// Fills a ring from `cells`. Bits past their end count as dead.
pub(super) fn import(layout: &Layout, cells: &[u64], ring: &mut Ring) {
    let (mut walk, lanes) = (Walk::new(layout, ring), layout.level.lanes());
    let mut tile = walk.tile();
    while walk.advance(ring) {
        let tile = &mut tile[..walk.vectors.len().next_multiple_of(64) * lanes];
        tile.fill(0);
        walk.for_each_word(|index, start, count| tile[index] = bits::read(cells, start, count));
        let words = ring.words_mut();
        dispatch!(layout.level, cpu => {
            for (square, vectors) in tile.chunks_exact_mut(64 * lanes).zip(walk.vectors.chunks(64)) {
                transpose(cpu, square);
                for (index, &vector) in vectors.iter().enumerate() {
                    cpu.load(&square[index * lanes..]).store(&mut words[vector..]);
                }
            }
        });
    }
}

/// Writes a ring's cells to their places in `cells`.
pub(super) fn export(layout: &Layout, ring: &Ring, cells: &mut [u64]) {
    let mut walk = Walk::new(layout, ring);
    let mut tile = walk.tile();
    while walk.advance(ring) {
        gather(layout.level, ring.words(), &walk.vectors, &mut tile);
        walk.for_each_word(|index, start, count| bits::write(cells, start, count, tile[index]));
    }
}

fn gather(level: Level, words: &[u64], vectors: &[usize], tile: &mut [u64]) {
    let lanes = level.lanes();
    dispatch!(level, cpu => {
        for (square, vectors) in tile.chunks_exact_mut(64 * lanes).zip(vectors.chunks(64)) {
            for (index, &vector) in vectors.iter().enumerate() {
                cpu.load(&words[vector..]).store(&mut square[index * lanes..]);
            }
            transpose(cpu, square);
        }
    });
}

/// A block of the grid.
struct Block {
    /// Its word among 64 vectors, before they are transposed.
    word: usize,
    /// Its first cell in the grid.
    start: usize,
    /// How many of its cells in the ring are consecutive in the grid.
    run: usize,
    /// A bit for each axis on which its band is short.
    short: u32,
}

/// Goes through the cells that a ring holds of a block in row-major order, a piece of a run at a time.
struct Walk<'a> {
    layout: &'a Layout,
    blocks: Vec<Block>,
    /// The grid's cells from one place to the next on each axis.
    strides: Vec<usize>,
    ranges: Vec<Range<usize>>,
    /// The place of the next cell.
    place: Vec<usize>,
    /// A run goes along this axis and those after it.
    run_axis: usize,
    run: usize,
    left: usize,
    /// The current piece: its cells within their run, the first one's index in the grid from its
    /// block's start, the axes on which short bands lack it, and where its vectors are in the ring.
    piece: Range<usize>,
    start: usize,
    missing: u32,
    vectors: Vec<usize>,
}

impl<'a> Walk<'a> {
    fn new(layout: &'a Layout, ring: &Ring) -> Self {
        let (axes, outer, lanes) = (&layout.axes, layout.order[0], layout.level.lanes());
        let mut ranges: Vec<_> = axes.iter().map(|axis| 0..axis.len()).collect();
        let run_axis = last_cut(axes).max(if ranges[outer] == ring.places { 0 } else { outer });
        ranges[outer] = ring.places.clone();
        let mut strides = vec![1; axes.len()];
        for index in (1..axes.len()).rev() {
            strides[index - 1] = strides[index] * axes[index].extent;
        }
        let block = |word: usize| {
            let mut block = Block { word, start: 0, run: 0, short: 0 };
            for (index, axis) in axes[..=run_axis].iter().enumerate() {
                let band = axis.band_at(word & (lanes - 1), word >> lanes.ilog2());
                block.start += axis.band_start(band) * strides[index];
                block.short |= u32::from(axis.band_len(band) < axis.len()) << index;
                block.run = (axis.band_len(band).min(ranges[index].end) - ranges[index].start) * strides[index];
            }
            block
        };
        let blocks = (0..layout.blocks).map(block).collect();
        let (place, left) = (ranges.iter().map(|range| range.start).collect(), ranges.iter().map(Range::len).product());
        let run = ranges[run_axis].len() * strides[run_axis];
        let vectors = Vec::with_capacity(run.min(PIECE));
        Self { layout, blocks, strides, ranges, place, run_axis, run, left, piece: 0..0, start: 0, missing: 0, vectors }
    }

    /// Room for a piece of every block.
    fn tile(&self) -> Vec<u64> {
        vec![0; self.run.min(PIECE).next_multiple_of(64) * self.layout.level.lanes()]
    }

    /// Moves to the next piece, if there is one.
    fn advance(&mut self, ring: &Ring) -> bool {
        if self.left == 0 {
            return false;
        }
        let first = self.piece.end % self.run;
        self.piece = first..self.run.min(first + PIECE);
        self.left -= self.piece.len();
        self.start = self.place.iter().zip(&self.strides).map(|(at, stride)| at * stride).sum();
        let (axes, outer, last) = (&self.layout.axes, self.layout.order[0], self.place.len() - 1);
        self.missing = (0..self.run_axis).map(|axis| u32::from(self.place[axis] + 1 == axes[axis].len()) << axis).sum();
        self.vectors.clear();
        while self.vectors.len() < self.piece.len() {
            let count = (self.ranges[last].end - self.place[last]).min(self.piece.len() - self.vectors.len());
            let within = self.place.iter().zip(axes).map(|(at, axis)| at * axis.stride).sum::<usize>();
            let (within, slot) = (self.layout.origin + within, (self.place[outer] - ring.places.start) as isize);
            if last == outer {
                self.vectors.extend((slot..slot + count as isize).map(|slot| ring.offset(slot) + within));
            } else {
                let first = ring.offset(slot) + within;
                self.vectors.extend((0..count).map(|step| first + step * axes[last].stride));
            }
            self.place[last] += count;
            for axis in (1..=last).rev() {
                if self.place[axis] == self.ranges[axis].end {
                    self.place[axis] = self.ranges[axis].start;
                    self.place[axis - 1] += 1;
                }
            }
        }
        true
    }

    /// Calls `visit` with each word of the tile, and the start and the number of its cells in the grid.
    #[inline(always)]
    fn for_each_word(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let square = 64 * self.layout.level.lanes();
        for block in self.blocks.iter().filter(|block| block.short & self.missing == 0) {
            let mut left = block.run.min(self.piece.end).saturating_sub(self.piece.start);
            let (mut word, mut start) = (block.word, block.start + self.start);
            while left >= 64 {
                visit(word, start, 64);
                (word, start, left) = (word + square, start + 64, left - 64);
            }
            if left > 0 {
                visit(word, start, left);
            }
        }
    }
}
