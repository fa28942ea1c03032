//! A grid under Generations: the two-state engine, with the digits of the states laid out beside it.
//!
//! A cell's decay needs nothing from its neighbours, so it is the same on every topology and number of axes.

use std::iter::zip;
use std::sync::Arc;

use super::sliced::{Plan, Sliced};
use super::tuning::Tuning;
use crate::kernel::{MAX_DIGITS, fade};
use crate::model::Grid;
use crate::model::grid::states::digits_for;
use crate::model::rule::Generations;
use crate::runtime::simd::{Level, dispatch};
use crate::runtime::{Options, Result, memory};

pub(crate) struct Fading {
    /// The cells in state 1.
    pub(super) living: Sliced,
    /// These are never stepped.
    pub(super) digits: Vec<Sliced>,
    states: u32,
}

impl Fading {
    pub(crate) fn new(
        grid: &Grid,
        rule: &Generations,
        generations: u64,
        copies: usize,
        options: &Options,
    ) -> Result<Self> {
        let planes = 2 * digits_for(rule.states) + 1;
        // The cells fade after every generation, so a pass is never deeper than one.
        let tuning = Tuning { slabs_a_generation: usize::MAX, ..Tuning::MEASURED };
        let plan = Arc::new(Plan::new(grid, &rule.base, generations, copies * planes, tuning, options)?);
        Self::with_plan(plan, grid)
    }

    pub(super) fn with_plan(plan: Arc<Plan>, grid: &Grid) -> Result<Self> {
        let mut words: Vec<u64> = memory::zeroed_vec(grid.bits.words().len())?;
        let load_digit = |digit| {
            write_digit(grid, digit, &mut words);
            Sliced::new(Arc::clone(&plan), &words)
        };
        let digits = (0..grid.marks.len()).map(load_digit).collect::<Result<_>>()?;
        write_living(grid, &mut words);
        Ok(Self { living: Sliced::new(plan, &words)?, digits, states: grid.rule().states() })
    }

    /// Replaces the cells.
    pub(super) fn load(&mut self, grid: &Grid) {
        let mut words = vec![0; grid.bits.words().len()];
        for (digit, plane) in self.digits.iter_mut().enumerate() {
            write_digit(grid, digit, &mut words);
            plane.load_words(&words);
        }
        write_living(grid, &mut words);
        self.living.load_words(&words);
    }

    pub(super) fn duplicate(&self) -> Result<Self> {
        let digits = self.digits.iter().map(Sliced::duplicate).collect::<Result<_>>()?;
        Ok(Self { living: self.living.duplicate()?, digits, states: self.states })
    }

    pub(super) fn bytes_with_a_duplicate(&self) -> u128 {
        (self.digits.len() as u128 + 1) * self.living.bytes_with_a_duplicate()
    }

    pub(super) fn check_interval(&self) -> u64 {
        self.living.check_interval().div_ceil(8)
    }

    pub(super) fn advance(&mut self, generations: u64) {
        let (level, states) = (self.living.layout().level, self.states);
        let mut by_segment: Vec<_> = self.living.rings_mut().map(|_| Vec::new()).collect();
        for digit in &mut self.digits {
            zip(&mut by_segment, digit.rings_mut()).for_each(|(rings, ring)| rings.push(ring));
        }
        self.living.advance_with(generations, by_segment, |living, rings| {
            let count = rings.len();
            for slot in 0..living.len() {
                let mut digits: [&mut [u64]; MAX_DIGITS] = Default::default();
                zip(&mut digits, &mut *rings).for_each(|(slab, ring)| *slab = ring.slab_mut(slot));
                fade(level, states, living.slab_mut(slot), &mut digits[..count]);
            }
        });
    }

    pub(super) fn has_cells_of(&mut self, other: &Self) -> bool {
        self.digits.iter_mut().zip(&other.digits).all(|(ours, theirs)| ours.has_cells_of(theirs))
    }

    pub(super) fn population(&self) -> u64 {
        let (layout, mut population) = (self.living.layout(), 0);
        let mut live = vec![0u64; layout.slab_words];
        dispatch!(layout.level, _cpu => {
            for place in 0..layout.outer().len() {
                live.fill(0);
                for (slab, mask) in self.digits.iter().map(|digit| digit.slab_and_mask(place)) {
                    live.iter_mut().zip(slab.iter().zip(mask)).for_each(|(live, (cells, mask))| *live |= cells & mask);
                }
                population += live.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
            }
        });
        population
    }

    pub(super) fn export(&self, grid: &mut Grid) {
        store_digits(grid, |digit, words| self.digits[digit].export(words));
    }
}

/// The digits of the states, for the forms that leave the cells as they lie. There are none under two states.
#[derive(Clone, PartialEq)]
pub(super) struct Digits(pub(super) Vec<Vec<u64>>);

impl Digits {
    /// Those of a grid, in planes of so many words, which are a whole number of vectors.
    pub(super) fn new(grid: &Grid, words: usize) -> Result<Self> {
        let mut digits = Self(grid.marks.iter().map(|_| memory::zeroed_vec(words)).collect::<Result<_>>()?);
        digits.load(grid);
        Ok(digits)
    }

    pub(super) fn load(&mut self, grid: &Grid) {
        self.0.iter_mut().enumerate().for_each(|(digit, words)| write_digit(grid, digit, words));
    }

    /// As [`fade`].
    pub(super) fn fade(&mut self, level: Level, states: u32, lives: &mut [u64]) {
        let count = self.0.len();
        let mut planes: [&mut [u64]; MAX_DIGITS] = Default::default();
        zip(&mut planes, &mut self.0).for_each(|(plane, words)| *plane = words);
        fade(level, states, lives, &mut planes[..count]);
    }

    pub(super) fn export(&self, grid: &mut Grid) {
        store_digits(grid, |digit, words| words.copy_from_slice(&self.0[digit][..words.len()]));
    }
}

/// Writes the cells that are in state 1.
pub(super) fn write_living(grid: &Grid, words: &mut [u64]) {
    words[..grid.bits.words().len()].copy_from_slice(grid.bits.words());
    for marks in &grid.marks {
        zip(&mut *words, marks.words()).for_each(|(living, marks)| *living &= !marks);
    }
}

/// Writes one binary digit of the states of a grid that has more than two.
fn write_digit(grid: &Grid, digit: usize, words: &mut [u64]) {
    words[..grid.bits.words().len()].copy_from_slice(grid.marks[digit].words());
    if digit == 0 {
        zip(words, grid.bits.words()).for_each(|(even, live)| *even ^= live);
    }
}

/// Gives such a grid the states of which `write` gives each digit.
fn store_digits(grid: &mut Grid, write: impl Fn(usize, &mut [u64])) {
    let Grid { bits: live, marks, .. } = grid;
    live.words_mut().fill(0);
    for (digit, marks) in marks.iter_mut().enumerate() {
        write(digit, marks.words_mut());
        zip(live.words_mut(), marks.words()).for_each(|(live, marks)| *live |= marks);
    }
    zip(marks[0].words_mut(), live.words()).for_each(|(odd, live)| *odd ^= live);
}
