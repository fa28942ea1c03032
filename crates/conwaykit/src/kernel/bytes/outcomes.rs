//! From a row of counts to the next states of its cells.
//!
//! Small changes to the loops here can stop the compiler from making vectors of them, so time any that you make.

use std::iter::zip;
use std::ops::{Range, RangeInclusive};

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use crate::kernel::fading::faded;
use crate::model::grid::bits;
use crate::model::rule::{Intervals, Tables, Weighted};

/// Rows are worked on in whole numbers of so many cells, and a loop over so many becomes a few vector instructions.
pub(super) const STRIDE: usize = 64;
/// With more intervals than this, each count is looked up alone.
const MOST_INTERVALS: usize = 24;

pub(crate) trait Count:
    PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<bool> + Default + 'static
{
}

impl<T: PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<bool> + Default + 'static> Count for T {}

/// The totals from `first` to `first + span`.
#[derive(Clone, Copy)]
struct Interval<Total> {
    first: Total,
    span: Total,
}

#[derive(Clone, Default)]
pub(super) struct Outcomes<Total> {
    /// An interval for birth and one for survival.
    intervals: Vec<[Interval<Total>; 2]>,
    /// In their place, for birth and for survival, the least total and a bit for each from that on.
    sets: Option<[(Total, Vec<u64>); 2]>,
    pub(super) last_state: u8,
}

/// Where some counts come among all those that are possible.
pub(super) fn places_among(some: &RangeInclusive<i32>, all: &RangeInclusive<i32>) -> Range<usize> {
    let place = |count: i32| (count.clamp(*all.start(), all.end() + 1) - all.start()) as usize;
    place(*some.start())..place(some.end().saturating_add(1))
}

/// A bit for each of `all`, which is set if some interval has it.
fn bit_set(intervals: &Intervals, all: &RangeInclusive<i32>) -> Vec<u64> {
    let mut words = vec![0; places_among(all, all).end.div_ceil(64)];
    intervals.iter().for_each(|some| bits::fill(&mut words, places_among(some, all), true));
    words
}

impl<Total: Count> Outcomes<Total>
where
    i32: AsPrimitive<Total>,
{
    /// The total of a dead cell, and of a live one, is its count and so much more. It may wrap round.
    pub(super) fn new(rule: &Weighted, tables: &Tables, excess: [i32; 2]) -> Self {
        let (least, most) = (rule.counts.start(), rule.counts.end());
        let (count, last_state) = (tables[0].len().max(tables[1].len()), (rule.weights.states.len() - 1) as u8);
        if count > MOST_INTERVALS {
            let sets = [0, 1].map(|state| ((least + excess[state]).as_(), bit_set(&tables[state], &rule.counts)));
            return Self { intervals: Vec::new(), sets: Some(sets), last_state };
        }
        let interval = |index: usize, state: usize| {
            let possible = |counts: &RangeInclusive<i32>| *counts.start().max(least)..=*counts.end().min(most);
            let counts = tables[state].get(index).map(possible).filter(|counts| !counts.is_empty());
            let counts = counts.unwrap_or(most + 1..=most + 1);
            Interval { first: (counts.start() + excess[state]).as_(), span: (counts.end() - counts.start()).as_() }
        };
        let intervals = (0..count.max(1)).map(|index| [interval(index, 0), interval(index, 1)]).collect();
        Self { intervals, sets: None, last_state }
    }

    /// About how many cycles 64 cells take.
    pub(super) fn cycles(&self) -> usize {
        if self.sets.is_some() { 200 } else { 2 * size_of::<Total>() * self.intervals.len() }
    }

    /// There must be totals for a whole number of strides.
    #[inline(always)]
    pub(super) fn decide(&self, cells: &mut [u8], totals: &[Total]) {
        let (intervals, last) = (&self.intervals[..], self.last_state);
        if let Some(sets) = &self.sets {
            return decide_singly(cells, totals, sets, last);
        }
        let ((strides, rest), totals) = (cells.as_chunks_mut::<STRIDE>(), totals.as_chunks().0);
        if !rest.is_empty() {
            let mut padded = [0; STRIDE];
            padded[..rest.len()].copy_from_slice(rest);
            let next = next_states(padded, &totals[strides.len()], intervals, last);
            rest.copy_from_slice(&next[..rest.len()]);
        }
        let rows = strides.iter_mut().zip(totals);
        // The usual rules have two states and one interval of each kind, which leaves little to do.
        if let [only] = *intervals
            && last == 1
        {
            for (cells, totals) in rows {
                *cells = held(*cells, totals, only);
            }
            return;
        }
        for (cells, totals) in rows {
            *cells = next_states(*cells, totals, intervals, last);
        }
    }
}

#[inline(never)]
fn decide_singly<Total: Count>(cells: &mut [u8], totals: &[Total], sets: &[(Total, Vec<u64>); 2], last: u8) {
    for (cells, totals) in zip(cells.chunks_mut(STRIDE), totals.as_chunks::<STRIDE>().0) {
        let mut lives = [0u8; STRIDE];
        for ((lives, cell), total) in zip(zip(&mut lives, &*cells), totals) {
            let (least, set) = &sets[usize::from(cell & 1)];
            let place = total.wrapping_sub(least).to_usize().unwrap_or(0);
            *lives = set.get(place / 64).map_or(0, |word| (word >> (place % 64)) as u8);
        }
        zip(cells, lives).for_each(|(cell, lives)| *cell = faded(*cell, lives & 1 == 1, last));
    }
}

/// 1 for each dead cell whose total is in the first interval, and for each other whose total is in the second.
#[inline(always)]
fn held<Total: Count>(
    cells: [u8; STRIDE],
    totals: &[Total; STRIDE],
    [birth, survival]: [Interval<Total>; 2],
) -> [u8; STRIDE] {
    let mut held = [0; STRIDE];
    for x in 0..STRIDE {
        // Choosing with a mask keeps every step in the vector registers.
        let is_live = if cells[x] == 0 { Total::zero() } else { Total::max_value() };
        let first = birth.first ^ (is_live & (birth.first ^ survival.first));
        let span = birth.span ^ (is_live & (birth.span ^ survival.span));
        held[x] = u8::from(totals[x].wrapping_sub(&first) <= span);
    }
    held
}

#[inline(always)]
fn next_states<Total: Count>(
    mut cells: [u8; STRIDE],
    totals: &[Total; STRIDE],
    intervals: &[[Interval<Total>; 2]],
    last: u8,
) -> [u8; STRIDE] {
    let mut lives = [0; STRIDE];
    for &pair in intervals {
        let held = held(cells, totals, pair);
        for x in 0..STRIDE {
            lives[x] |= held[x];
        }
    }
    for x in 0..STRIDE {
        cells[x] = faded(cells[x], lives[x] != 0, last);
    }
    cells
}
