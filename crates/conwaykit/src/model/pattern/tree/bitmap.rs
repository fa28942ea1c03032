//! Trees to and from the rows of bits that a grid has.

use std::array;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::algebra::level_to_hold;
use super::{BLOCK_LEVEL, Builder, EMPTY, Id, Tree};
use crate::model::geometry::Rect;
use crate::model::grid::bits;
use crate::runtime::{Options, Result};

/// The memory is checked after each square of this level.
const CHECKED_LEVEL: u32 = 11;
/// Within so many levels, offsets and their sums fit an `i64`.
const NEAR_LEVEL: u32 = 61;

/// Rows and columns of bits, in row-major order with no padding.
struct Bitmap<Words> {
    words: Words,
    rows: usize,
    columns: usize,
}

impl Bitmap<&[u64]> {
    /// The square whose top left cell is (`x`, `y`).
    fn square(&self, builder: &mut Builder, [x, y]: [usize; 2], level: u32) -> Result<Id> {
        if x >= self.columns || y >= self.rows {
            return Ok(EMPTY);
        }
        if level == BLOCK_LEVEL {
            let mut block = [0; 64];
            for (y, cells) in (y..self.rows).zip(&mut block) {
                *cells = bits::read(self.words, y * self.columns + x, self.columns - x);
            }
            return Ok(builder.block(&block));
        }
        let (mut quad, half) = ([EMPTY; 4], 1 << (level - 1));
        for (quarter, id) in quad.iter_mut().enumerate() {
            *id = self.square(builder, [x + quarter % 2 * half, y + quarter / 2 * half], level - 1)?;
        }
        if level == CHECKED_LEVEL {
            Options::new().check_memory(builder.bytes() as u128, "the pattern")?;
        }
        Ok(builder.quad(quad))
    }
}

impl Bitmap<&mut [u64]> {
    /// Draws what is in sight of a square whose top left cell is at (`x`, `y`).
    fn draw(&mut self, tree: &Tree, id: Id, [x, y]: [i64; 2], level: u32) {
        let visible = |start: i64, extent: usize| start.max(0)..(start + (1 << level)).min(extent as i64);
        let (columns, rows) = (visible(x, self.columns), visible(y, self.rows));
        if id == EMPTY || columns.is_empty() || rows.is_empty() {
            return;
        }
        if level == BLOCK_LEVEL {
            let (block, width) = (tree.block(id), (columns.end - columns.start) as usize);
            for (row, cells) in rows.clone().zip(&block[(rows.start - y) as usize..]) {
                let start = row as usize * self.columns + columns.start as usize;
                bits::write(self.words, start, width, cells >> (columns.start - x));
            }
            return;
        }
        for (quarter, id) in (0..).zip(tree.quarters(id, level)) {
            self.draw(tree, id, [x + ((quarter % 2) << (level - 1)), y + ((quarter / 2) << (level - 1))], level - 1);
        }
    }
}

impl Tree {
    /// The cells of a grid's plane, with its top left cell at `corner`.
    pub(in crate::model::pattern) fn from_bits(
        words: &[u64],
        [rows, columns]: [usize; 2],
        corner: [BigInt; 2],
    ) -> Result<Self> {
        let level = rows.max(columns).next_power_of_two().ilog2().max(BLOCK_LEVEL);
        let mut builder = Builder::with_room_for(words.len() / 16);
        let root = Bitmap { words, rows, columns }.square(&mut builder, [0, 0], level)?;
        Ok(builder.finish(root, level, corner))
    }

    /// Draws the cells of an area on an empty grid's plane, which has its rows and columns.
    pub(in crate::model::pattern) fn draw(&self, area: &Rect, words: &mut [u64], [rows, columns]: [usize; 2]) {
        let near = |offset: BigInt| offset.to_i64().filter(|offset| offset.unsigned_abs() < 1 << NEAR_LEVEL);
        match self.offset_of(&area.start()).map(near) {
            [Some(x), Some(y)] if self.level <= NEAR_LEVEL => {
                Bitmap { words, rows, columns }.draw(self, self.root, [-x, -y], self.level.max(BLOCK_LEVEL));
            }
            _ => self.window(area.start(), level_to_hold(area) as u32).draw(area, words, [rows, columns]),
        }
    }

    /// The rows of a square of 64×64 cells.
    #[inline]
    pub(super) fn block(&self, id: Id) -> [u64; 64] {
        let leaves = self.quarters(id, BLOCK_LEVEL).map(|id| self.squares.leaf(id));
        let halves: [[u64; 32]; 2] = array::from_fn(|half| {
            array::from_fn(|row| u64::from(leaves[2 * half][row]) | u64::from(leaves[2 * half + 1][row]) << 32)
        });
        bytemuck::cast(halves)
    }
}
