//! The arena's cells, stored so that a window at any block is a few vector loads away.
//!
//! The field is cut into upright strips 64 cells wide. Within a strip the rows are dealt out to eight
//! lines, as they are in a window, so each line of a window is a run of words in two strips.

use super::blocks::{BLOCK, BLOCKS, Corner, Reach};
use crate::kernel::window::Lines;
use crate::runtime::simd::{Cpu, Word, select};

/// A window may hang over the right and the bottom of the arena.
const STRIPS: usize = BLOCKS / 8 + 1;
const LINE_WORDS: usize = BLOCKS + 8;

const PAGE_BYTES: usize = 4096;
/// A vector that lies across two pages of memory is very slow to write. With so many bytes before the
/// strips, the pages of the middle ones start near the ends of lines, where soups seldom reach.
const SKEW: usize = PAGE_BYTES - STRIPS / 2 * size_of::<Strip>() % PAGE_BYTES;

type Strip = [[u64; LINE_WORDS]; 8];

#[derive(Clone)]
#[repr(C, align(4096))]
pub(super) struct Field {
    skew: [u8; SKEW],
    strips: [Strip; STRIPS],
}

impl Default for Field {
    fn default() -> Self {
        Self { skew: [0; SKEW], strips: [[[0; LINE_WORDS]; 8]; STRIPS] }
    }
}

impl Field {
    /// Kills every cell, given that none lies beyond `reach`.
    pub(super) fn clear(&mut self, reach: Reach) {
        if reach.is_empty() {
            return;
        }
        let [[left, right], [top, bottom]] = reach.bounds();
        for line in self.strips[left / 8..=right / 8].as_flattened_mut() {
            for words in &mut line.as_chunks_mut::<8>().0[top / 8..=bottom / 8] {
                *words = [0; 8];
            }
        }
    }

    /// Whether two fields have the same cells, given that none lies beyond `reach`.
    pub(super) fn equals(&self, other: &Self, reach: Reach) -> bool {
        let [[left, right], _] = reach.bounds();
        self.strips[left / 8..=right / 8] == other.strips[left / 8..=right / 8]
    }

    /// The cells of row `y` in one strip.
    #[inline(always)]
    pub(super) fn word(&self, strip: usize, y: usize) -> u64 {
        self.strips[strip][y % 8][y / 8]
    }

    /// The 64 cells of row `y` from column `x` on.
    #[inline(always)]
    pub(super) fn row(&self, x: usize, y: usize) -> u64 {
        let pair = u128::from(self.word(x / 64 + 1, y)) << 64 | u128::from(self.word(x / 64, y));
        (pair >> (x % 64)) as u64
    }

    /// The same for all the rows from `top` to `bottom`, ORed together.
    #[inline(always)]
    pub(super) fn any_rows(&self, x: usize, top: usize, bottom: usize) -> u64 {
        let [mut west, mut east] = [0; 2];
        // A fixed number at a time, so that the loop ends where it is expected to.
        for first in (top..bottom + 1).step_by(12) {
            for row in 0..12 {
                let y = bottom.min(first + row) % (BLOCKS * BLOCK);
                (west, east) = (west | self.word(x / 64 % 8, y), east | self.word(x / 64 % 8 + 1, y));
            }
        }
        ((u128::from(east) << 64 | u128::from(west)) >> (x % 64)) as u64
    }

    /// Flips those of the cells of [`Field::row`] that are set in `cells`.
    #[inline(always)]
    pub(super) fn flip(&mut self, x: usize, y: usize, cells: u64) {
        let pair = u128::from(cells) << (x % 64);
        self.strips[x / 64][y % 8][y / 8] ^= pair as u64;
        self.strips[x / 64 + 1][y % 8][y / 8] ^= (pair >> 64) as u64;
    }

    /// Reads the first so many rows of blocks of a window.
    #[inline(always)]
    pub(super) fn load<C: Cpu>(&self, cpu: C, corner: Corner, lanes: usize, lines: &mut Lines) {
        let (strip, shift, top) = locate(corner);
        for part in 0..lanes / C::LANES {
            let lane = part * C::LANES;
            for (index, line) in lines.iter_mut().enumerate() {
                let west = cpu.load(&self.strips[strip][index][top + lane..]);
                let east = cpu.load(&self.strips[strip + 1][index][top + lane..]);
                // Two shifts, since one of 64 bits is not defined.
                (west.shr(shift) | east.shl(1).shl(63 - shift)).store(&mut line[lane..]);
            }
        }
    }

    /// Writes those cells of a window that are in the `mask` for their row of blocks.
    #[inline(always)]
    pub(super) fn store<C: Cpu>(&mut self, cpu: C, corner: Corner, lanes: usize, mask: &[u64; 8], lines: &Lines) {
        let (strip, shift, top) = locate(corner);
        for part in 0..lanes / C::LANES {
            let lane = part * C::LANES;
            let mask = cpu.load(&mask[lane..]);
            let (west_mask, east_mask) = (mask.shl(shift), mask.shr(1).shr(63 - shift));
            for (index, line) in lines.iter().enumerate() {
                let cells = cpu.load(&line[lane..]);
                let west = &mut self.strips[strip][index][top + lane..];
                select(west_mask, cells.shl(shift), cpu.load(west)).store(west);
                let east = &mut self.strips[strip + 1][index][top + lane..];
                select(east_mask, cells.shr(1).shr(63 - shift), cpu.load(east)).store(east);
            }
        }
    }
}

/// A window's first strip, its first bit there, and its first word in each line.
#[inline(always)]
fn locate(corner: Corner) -> (usize, u32, usize) {
    (corner.x % BLOCKS / 8, (corner.x % 8 * BLOCK) as u32, corner.y % BLOCKS)
}
