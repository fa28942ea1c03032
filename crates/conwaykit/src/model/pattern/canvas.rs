//! Drawing cells in any order, to make a pattern of them.
//!
//! Cells gather in 64×64 blocks, which from time to time are turned into squares of the tree. A
//! long run goes straight to squares as large as itself, so that its length costs nothing. At the
//! end the squares of each level are grouped in fours, until one holds them all.

use std::array;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::tree::{BLOCK_LEVEL, Builder, EMPTY, Id, LEAF_FLAG, LEAF_LEVEL, LEAF_SIDE, Quad};
use super::value::Pattern;
use crate::runtime::{Error, Options, Result};

/// Blocks are put away when this many are open and a new row of them begins.
const FEW_BLOCKS: usize = 1 << 8;
/// Blocks are put away at once when this many are open.
const MANY_BLOCKS: usize = 1 << 15;
/// From this length a run is cheaper as squares than as blocks.
const LONG_RUN: u64 = 1 << 10;

/// An (x, y) counted from `i64::MIN`, in squares of some level.
type Place = [u64; 2];

fn unsigned(coordinate: i64) -> u64 {
    coordinate.abs_diff(i64::MIN)
}

pub(crate) struct Canvas {
    options: Options,
    builder: Builder,
    open: Vec<(Place, [u64; 64])>,
    open_index: HashMap<Place, usize>,
    /// The open block that was drawn in last.
    latest: usize,
    /// The finished squares of each level, which may overlap.
    placed: Vec<Vec<(Place, Id)>>,
    placed_count: usize,
    unions: HashMap<[Id; 2], Id>,
}

impl Canvas {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            builder: Builder::new(),
            open: Vec::new(),
            open_index: HashMap::new(),
            latest: 0,
            placed: vec![Vec::new(); u64::BITS as usize + 1],
            placed_count: 0,
            unions: HashMap::new(),
        }
    }

    /// Makes `length` cells alive, from (`x`, `y`) rightwards.
    #[inline]
    pub(crate) fn add_run(&mut self, x: i64, y: i64, length: u64) -> Result<()> {
        match length {
            0 => Ok(()),
            1..=64 => self.add_bits(x, y, u64::MAX >> (64 - length)),
            _ => self.add_long_run(x, y, length),
        }
    }

    /// Makes alive the cells of `bits`, the lowest of which is at (`x`, `y`).
    #[inline]
    pub(crate) fn add_bits(&mut self, x: i64, y: i64, bits: u64) -> Result<()> {
        let (x, y) = (unsigned(x), unsigned(y));
        let cells = u128::from(bits) << (x % 64);
        self.add_word([x / 64, y / 64], y % 64, cells as u64)?;
        self.add_word([x / 64 + 1, y / 64], y % 64, (cells >> 64) as u64)
    }

    /// Makes alive the cells of a block whose top left cell is (64 `x`, 64 `y`).
    pub(crate) fn add_block(&mut self, x: i64, y: i64, rows: &[u64; 64]) -> Result<()> {
        let place = |index: i64| index.checked_mul(64).map(|cell| unsigned(cell) / 64).ok_or_else(out_of_range);
        self.place_block([place(x)?, place(y)?], rows)
    }

    #[inline]
    fn add_word(&mut self, place: Place, row: u64, cells: u64) -> Result<()> {
        if cells != 0 {
            if self.open.get(self.latest).is_none_or(|block| block.0 != place) {
                self.select_block(place)?;
            }
            self.open[self.latest].1[row as usize] |= cells;
        }
        Ok(())
    }

    fn select_block(&mut self, place: Place) -> Result<()> {
        // A dense pattern in row order meets its blocks in the order in which it opened them.
        if self.open.get(self.latest + 1).is_some_and(|block| block.0 == place) {
            self.latest += 1;
        } else if let Some(&index) = self.open_index.get(&place) {
            self.latest = index;
        } else {
            if place[0] > u64::MAX / 64 {
                return Err(out_of_range());
            }
            let new_row = self.open.last().is_some_and(|block| block.0[1] != place[1]);
            if self.open.len() >= if new_row { FEW_BLOCKS } else { MANY_BLOCKS } {
                self.close_blocks()?;
            }
            self.latest = self.open.len();
            self.open_index.insert(place, self.latest);
            self.open.push((place, [0; 64]));
        }
        Ok(())
    }

    fn close_blocks(&mut self) -> Result<()> {
        let mut open = std::mem::take(&mut self.open);
        open.iter().try_for_each(|(place, rows)| self.place_block(*place, rows))?;
        open.clear();
        self.open = open;
        self.open_index.clear();
        Ok(())
    }

    fn place_block(&mut self, place: Place, rows: &[u64; 64]) -> Result<()> {
        let id = self.builder.block(rows);
        self.place(BLOCK_LEVEL, place, id)
    }

    fn place(&mut self, level: u32, place: Place, id: Id) -> Result<()> {
        if id == EMPTY {
            return Ok(());
        }
        self.placed[level as usize].push((place, id));
        self.placed_count += 1;
        if self.placed_count.is_multiple_of(1 << 10) { self.check() } else { Ok(()) }
    }

    fn check(&self) -> Result<()> {
        // Grouping a level takes a table several times the size of its list.
        let bytes = self.builder.bytes() + self.unions.allocation_size() + 4 * self.placed_count * size_of::<Place>();
        self.options.check_memory(bytes as u128, "the pattern")?;
        self.options.progress().check()
    }

    fn add_long_run(&mut self, mut x: i64, y: i64, mut length: u64) -> Result<()> {
        x.checked_add_unsigned(length - 1).ok_or_else(out_of_range)?;
        let lines = if length >= LONG_RUN { self.lines(unsigned(y), length.ilog2()) } else { Vec::new() };
        while length > 0 {
            let level = unsigned(x).trailing_zeros().min(length.ilog2());
            let drawn = if level >= BLOCK_LEVEL && !lines.is_empty() {
                let line = lines[(level - LEAF_LEVEL) as usize];
                self.place(level, [unsigned(x) >> level, unsigned(y) >> level], line)?;
                1 << level
            } else {
                let count = length.min(64 - unsigned(x) % 64);
                self.add_bits(x, y, u64::MAX >> (64 - count))?;
                count
            };
            (x, length) = (x.wrapping_add_unsigned(drawn), length - drawn);
        }
        Ok(())
    }

    /// For each level from a leaf's to `top`, the square that row `y` crosses from side to side.
    fn lines(&mut self, y: u64, top: u32) -> Vec<Id> {
        let leaf = array::from_fn(|row| if row as u64 == y % LEAF_SIDE as u64 { u32::MAX } else { 0 });
        let mut lines = vec![self.builder.leaf(&leaf)];
        for level in LEAF_LEVEL..top {
            let line = lines[lines.len() - 1];
            let quad = if y >> level & 1 == 0 { [line, line, EMPTY, EMPTY] } else { [EMPTY, EMPTY, line, line] };
            lines.push(self.builder.quad(quad));
        }
        lines
    }

    fn union(&mut self, first: Id, second: Id) -> Id {
        if first == EMPTY || second == EMPTY || first == second {
            return first | second;
        }
        if let Some(&id) = self.unions.get(&[first, second]) {
            return id;
        }
        let squares = &self.builder.squares;
        let id = if first & LEAF_FLAG == 0 {
            let (first, second) = (squares.quad(first), squares.quad(second));
            let quad = array::from_fn(|quarter| self.union(first[quarter], second[quarter]));
            self.builder.quad(quad)
        } else {
            let leaf = array::from_fn(|row| squares.leaf(first)[row] | squares.leaf(second)[row]);
            self.builder.leaf(&leaf)
        };
        self.unions.insert([first, second], id);
        id
    }

    /// The cells drawn, on the plane under Life.
    pub(crate) fn finish(mut self) -> Result<Pattern> {
        self.close_blocks()?;
        let mut level = BLOCK_LEVEL;
        while self.placed_count > 0 {
            let squares = std::mem::take(&mut self.placed[level as usize]);
            let least = squares.iter().fold([u64::MAX; 2], |[left, top], ([x, y], _)| [left.min(*x), top.min(*y)]);
            let is_close = |([x, y], _): &(Place, Id)| x - least[0] < 2 && y - least[1] < 2;
            // Cells on both sides of an axis would otherwise meet only at the very top.
            if squares.len() == self.placed_count && squares.iter().all(is_close) {
                let mut quad = [EMPTY; 4];
                for ([x, y], id) in squares {
                    let quarter = (x - least[0] + 2 * (y - least[1])) as usize;
                    quad[quarter] = self.union(quad[quarter], id);
                }
                let corner = least.map(|index| BigInt::from(i64::MIN.wrapping_add_unsigned(index << level)));
                let root = self.builder.quad(quad);
                return Ok(Pattern::of_tree(self.builder.finish(root, level + 1, corner)));
            }
            self.group(level, squares)?;
            level += 1;
        }
        Ok(Pattern::new())
    }

    /// Makes the squares of the next level from those of this one.
    fn group(&mut self, level: u32, squares: Vec<(Place, Id)>) -> Result<()> {
        let mut parents: HashMap<Place, Quad> = HashMap::new();
        let count = squares.len();
        for (index, ([x, y], id)) in squares.into_iter().enumerate() {
            let quarter = &mut parents.entry([x / 2, y / 2]).or_default()[(x % 2 + y % 2 * 2) as usize];
            *quarter = self.union(*quarter, id);
            if index % (1 << 10) == 0 {
                self.check()?;
            }
        }
        self.placed_count -= count;
        parents.into_iter().try_for_each(|(place, quad)| {
            let id = self.builder.quad(quad);
            self.place(level + 1, place, id)
        })
    }
}

fn out_of_range() -> Error {
    Error::too_large("a cell lies beyond 64-bit coordinates")
}
