//! A grid of one axis under one of Wolfram's 256 rules, which are all that two states and a range of 1 allow there.
//!
//! The cells stay in order, one bit each. Many generations are taken in one pass that knows nothing of the edges. The
//! cells that it spoils at each end come from a short row, which is the two ends alone and is stepped singly.

use std::mem::swap;

use crate::kernel::elementary::{BLOCK, Elementary, MOST_GENERATIONS};
use crate::model::grid::{bits, size_text};
use crate::model::{Boundary, Grid};
use crate::runtime::simd::{Level, count_ones, dispatch};
use crate::runtime::{Options, Result, memory};

/// The cells that a pass may spoil at each end.
const SPOILT: usize = MOST_GENERATIONS as usize;
/// The least that repays a pass.
const SHORTEST_PASS: u64 = 5;
const FEWEST_CELLS_FOR_A_PASS: usize = 16 * SPOILT;
/// The bit at which the cells start.
const FIRST: usize = 64;

pub(crate) struct Line {
    level: Level,
    rule: Elementary,
    boundary: Boundary,
    row: Row,
}

struct Row {
    length: usize,
    /// A word, the cells, and words to spare.
    words: Vec<u64>,
    /// Room for the next generation.
    next: Vec<u64>,
}

impl Row {
    fn new(length: usize) -> Result<Self> {
        let words = length.div_ceil(64).next_multiple_of(BLOCK) + 2;
        Ok(Self { length, words: memory::zeroed_vec(words)?, next: memory::zeroed_vec(words)? })
    }

    fn step(&mut self, level: Level, rule: &Elementary, boundary: Boundary, generations: u64) {
        let length = self.length;
        let beyond =
            [-1, length as i64].map(|place| ((FIRST as i64 + place) as usize, boundary.seen_at(length, place)));
        dispatch!(level, cpu => {
            for _ in 0..generations {
                for (place, seen) in beyond {
                    let state = seen.map_or((boundary == Boundary::Live).into(), |seen| {
                        self.words[(FIRST + seen) / 64] >> (seen % 64)
                    });
                    bits::write(&mut self.words, place, 1, state);
                }
                rule.step(cpu, &self.words, &mut self.next, length.div_ceil(64));
                swap(&mut self.words, &mut self.next);
            }
        });
    }

    /// Replaces so many cells at each end with those of another row.
    fn take_ends(&mut self, other: &Self, count: usize) {
        bits::copy(&other.words, FIRST, &mut self.words, FIRST, count);
        bits::copy(&other.words, FIRST + other.length - count, &mut self.words, FIRST + self.length - count, count);
    }
}

impl Line {
    /// The rule of a grid that it can run.
    pub(crate) fn rule_of(grid: &Grid) -> Option<u8> {
        if grid.size().len() == 1 { grid.rule().elementary() } else { None }
    }

    pub(crate) fn new(grid: &Grid, rule: u8, copies: usize, options: &Options) -> Result<Self> {
        let (length, boundary) = (grid.bits().len(), grid.topology().boundary(0).expect("one axis has no twist"));
        let bytes = (2 * copies as u128 + 1) * length as u128 / 8;
        options.check_memory(bytes, format_args!("a {} grid", size_text(grid.size())))?;
        let mut line = Self { level: options.level(), rule: Elementary::new(rule), boundary, row: Row::new(length)? };
        line.load(grid);
        Ok(line)
    }

    /// Replaces the cells.
    pub(crate) fn load(&mut self, grid: &Grid) {
        let words = grid.bits().words();
        self.row.words[1..=words.len()].copy_from_slice(words);
    }

    fn words(&self) -> &[u64] {
        &self.row.words[1..=self.row.length.div_ceil(64)]
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        let mut row = Row::new(self.row.length)?;
        row.words.copy_from_slice(&self.row.words);
        Ok(Self { row, ..*self })
    }

    pub(crate) fn bytes_with_a_duplicate(&self) -> u128 {
        5 * self.row.length as u128 / 8
    }

    pub(crate) fn check_interval(&self) -> u64 {
        ((1 << 29) / (self.row.length as u64 + 2048)).max(MOST_GENERATIONS.into())
    }

    pub(crate) fn advance(&mut self, mut generations: u64) {
        let Self { level, rule, boundary, row } = self;
        if row.length >= FEWEST_CELLS_FOR_A_PASS
            && generations >= SHORTEST_PASS
            && let Ok(mut ends) = Row::new(4 * SPOILT)
        {
            while generations >= SHORTEST_PASS {
                let (pass, words) = (generations.min(MOST_GENERATIONS.into()), row.length.div_ceil(64));
                ends.take_ends(row, 2 * SPOILT);
                ends.step(*level, rule, *boundary, pass);
                dispatch!(*level, cpu => rule.step_many(cpu, &row.words, &mut row.next, words, pass as u32));
                swap(&mut row.words, &mut row.next);
                row.take_ends(&ends, SPOILT);
                generations -= pass;
            }
        }
        row.step(*level, rule, *boundary, generations);
        bits::fill(&mut row.words, FIRST + row.length..FIRST + row.length.next_multiple_of(64), false);
    }

    pub(crate) fn has_cells_of(&self, other: &Self) -> bool {
        self.words() == other.words()
    }

    pub(crate) fn population(&self) -> u64 {
        count_ones(self.level, self.words())
    }

    pub(crate) fn export(&self, grid: &mut Grid) {
        grid.bits.words_mut().copy_from_slice(self.words());
    }
}
