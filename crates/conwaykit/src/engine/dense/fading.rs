//! A grid under Generations: the two-state engine, with the digits of the states laid out beside it.
//!
//! A cell's decay needs nothing from its neighbours, so it is the same on every topology and number of axes.

use std::sync::Arc;

use super::sliced::{Plan, Sliced};
use super::tuning::Tuning;
use crate::kernel::{MAX_DIGITS, fade};
use crate::model::Grid;
use crate::model::grid::states::digits_for;
use crate::model::rule::Generations;
use crate::runtime::simd::dispatch;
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
        // Threads would have to meet after every generation.
        let (alone, planes) = (options.clone().with_threads(1), 2 * digits_for(rule.states) + 1);
        let plan = Arc::new(Plan::new(grid, &rule.base, generations, copies * planes, Tuning::MEASURED, &alone)?);
        Self::with_plan(plan, grid)
    }

    pub(super) fn with_plan(plan: Arc<Plan>, grid: &Grid) -> Result<Self> {
        let mut words: Vec<u64> = memory::zeroed_vec(grid.bits.words().len())?;
        words.copy_from_slice(grid.bits.words());
        words.iter_mut().zip(grid.marks[0].words()).for_each(|(live, even)| *live ^= even);
        let mut digits = vec![Sliced::new(Arc::clone(&plan), &words)?];
        for marks in &grid.marks[1..] {
            digits.push(Sliced::new(Arc::clone(&plan), marks.words())?);
            words.iter_mut().zip(marks.words()).for_each(|(odd, marks)| *odd &= !marks);
        }
        Ok(Self { living: Sliced::new(plan, &words)?, digits, states: grid.rule().states() })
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
        let (level, places) = (self.living.layout().level, self.living.layout().outer().len());
        let count = self.digits.len();
        for _ in 0..generations {
            self.living.advance(1);
            for place in 0..places {
                let mut digits: [&mut [u64]; MAX_DIGITS] = Default::default();
                digits.iter_mut().zip(&mut self.digits).for_each(|(slab, plane)| *slab = plane.slab_mut(place));
                fade(level, self.states, self.living.slab_mut(place), &mut digits[..count]);
            }
        }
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
        let Grid { bits: live, marks, .. } = grid;
        live.words_mut().fill(0);
        for (digit, marks) in self.digits.iter().zip(marks.iter_mut()) {
            digit.export(marks.words_mut());
            live.words_mut().iter_mut().zip(marks.words()).for_each(|(live, marks)| *live |= marks);
        }
        marks[0].words_mut().iter_mut().zip(live.words()).for_each(|(odd, live)| *odd ^= live);
    }
}
