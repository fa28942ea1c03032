//! A grid's [`Conditions`], as they act on each generation.
//!
//! Any engine can step the cells as if there were none, and [`Disturbance::settle`] then corrects its planes of bits.

pub(crate) mod chance;
#[cfg(test)]
mod tests;

use std::iter::zip;
use std::sync::Arc;

use crate::model::grid::bits::Bits;
use crate::model::grid::conditions::{Conditions, Span};
use crate::model::{Family, Grid};
use crate::runtime::simd::{Level, MAX_LANES, dispatch};
use crate::runtime::{Options, Result, memory};
use chance::{Chance, RARE, Run};

/// The extent by which cells along an endless axis are numbered. It is odd, so that its powers stay apart as they wrap.
pub(crate) const ENDLESS: u64 = 0x1f3d_5b79_a4c6_e28b;
/// The kinds of [`Chance`].
pub(crate) const NOISE: u64 = 0;
pub(crate) const UPDATE: u64 = 1;

/// Whether the vectors of grids like `like` can take the conditions of `cells` within their passes. Under two states
/// that is a mask and rare noise, and under Generations a mask that has no dying cell.
pub(crate) fn suits_passes(like: &Grid, cells: &Grid) -> bool {
    let Some(conditions) = cells.conditions() else { return true };
    let frozen = conditions.frozen().map_or(&[][..], |mask| mask.bits().words());
    let is_spared = |marks: &Bits| zip(marks.words(), frozen).fold(0, |any, (marks, frozen)| any | marks & frozen) == 0;
    match like.rule().family() {
        Family::Binary(_) => conditions.update() == 1.0 && conditions.noise() < RARE,
        Family::Generations(_) => !conditions.is_random() && cells.marks.iter().all(is_spared),
        _ => false,
    }
}

pub(crate) struct Disturbance {
    frozen: Option<Arc<Grid>>,
    noise: Option<Chance>,
    update: Option<Chance>,
    runs: Vec<Run>,
    /// Whether a cell is dead in every even state, as under History.
    has_dead_marks: bool,
    level: Level,
    /// The generation of the cells that it was made for. Chance repeats after 2^64.
    pub(crate) generation: u64,
}

impl Disturbance {
    /// The words past the end of a plane that a vector may be read from.
    pub(crate) const SLACK: usize = MAX_LANES + 1;

    /// For grids like `like`, which lie end to end in `cells`, if those have any conditions.
    pub(crate) fn of(like: &Grid, cells: &Grid, options: &Options) -> Result<Option<Self>> {
        let Some(conditions) = cells.conditions() else { return Ok(None) };
        let chance =
            |probability, idle, kind| (probability != idle).then(|| Chance::new(probability, conditions.seed(), kind));
        let count = cells.bits().len() / like.bits().len();
        Ok(Some(Self {
            frozen: conditions.frozen.clone(),
            noise: chance(conditions.noise(), 0.0, NOISE),
            update: chance(conditions.update(), 1.0, UPDATE),
            runs: if conditions.is_random() { runs_of(conditions, like, count, options)? } else { Vec::new() },
            has_dead_marks: matches!(like.rule().family(), Family::History(_)),
            level: options.level(),
            generation: like.generation().iter_u64_digits().next().unwrap_or(0),
        }))
    }

    pub(crate) fn is_random(&self) -> bool {
        self.noise.is_some() || self.update.is_some()
    }

    pub(crate) fn frozen(&self) -> Option<&[u64]> {
        self.frozen.as_ref().map(|mask| mask.bits().words())
    }

    /// Calls `flip` with the index of each cell that rare noise flips after this generation's step.
    #[inline(always)]
    pub(crate) fn for_each_flip(&self, generation: u64, mut flip: impl FnMut(usize)) {
        let Some(noise) = &self.noise else { return };
        noise.for_each_hit(generation, &self.runs, |cell| {
            if !self.frozen.as_ref().is_some_and(|mask| mask.bits().get(cell)) {
                flip(cell);
            }
        });
    }

    /// Room for the cells that update and those that flip, in planes of so many words. One that is not needed is empty.
    pub(crate) fn room(&self, words: usize) -> Result<[Vec<u64>; 2]> {
        let room = |chance: &Option<Chance>| memory::zeroed_vec(if chance.is_some() { words + Self::SLACK } else { 0 });
        Ok([room(&self.update)?, room(&self.noise)?])
    }

    /// Fills that room for a generation.
    pub(crate) fn draw(&self, generation: u64, struck: &mut [Vec<u64>; 2]) {
        for (chance, struck) in zip([&self.update, &self.noise], struck) {
            chance.iter().for_each(|chance| chance.mark(generation, &self.runs, self.level, struck));
        }
    }

    /// Corrects `after`, which the rule alone made of `before`, for the chances that were drawn.
    pub(crate) fn settle(&self, before: &Grid, after: &mut Grid, [updated, flipped]: &[Vec<u64>; 2]) {
        self.restore(before, after, updated, !0);
        dispatch!(self.level, _cpu => self.flip(after, flipped));
        if let Some(frozen) = self.frozen() {
            self.restore(before, after, frozen, 0);
        }
    }

    /// Gives the cells whose bit of `mask` differs from that of `others` the state that they had.
    fn restore(&self, before: &Grid, after: &mut Grid, mask: &[u64], others: u64) {
        for (before, after) in zip(before.planes(), after.planes_mut()) {
            dispatch!(self.level, _cpu => {
                for (after, (before, mask)) in zip(after.words_mut(), zip(before.words(), mask)) {
                    *after ^= (*after ^ before) & (mask ^ others);
                }
            });
        }
    }

    #[inline(always)]
    fn flip(&self, cells: &mut Grid, struck: &[u64]) {
        let Grid { bits: live, marks, .. } = cells;
        if self.has_dead_marks {
            for (live, (even, struck)) in zip(live.words_mut(), zip(marks[0].words(), struck)) {
                *live &= !(even & struck);
            }
        }
        for (live, struck) in zip(live.words_mut(), struck) {
            *live ^= struck;
        }
        for marks in marks {
            for (mark, struck) in zip(marks.words_mut(), struck) {
                *mark &= !struck;
            }
        }
    }
}

/// The numbers of the cells of `count` grids: each one's index in the whole of which they are a part.
fn runs_of(conditions: &Conditions, like: &Grid, count: usize, options: &Options) -> Result<Vec<Run>> {
    let (mut spans, mut size) = (conditions.spans(like), like.size().to_vec());
    let mut inner = 1;
    while let (Some(&span), Some(&extent)) = (spans.last(), size.last())
        && span == (Span { start: 0, whole: Some(extent as u64) })
    {
        inner *= extent;
        spans.pop();
        size.pop();
    }
    let rows = count * size.iter().rev().skip(1).product::<usize>();
    options.check_memory((2 * rows * size_of::<Run>()) as u128, "numbering the cells for chance")?;
    let mut runs = Vec::new();
    for grid in 0..count {
        add_runs(conditions.numbers.get(grid).copied().unwrap_or(grid as u64), &spans, &size, inner, &mut runs);
    }
    Ok(runs)
}

/// Adds the cells of the block with this number, in which each place on the `spans` stands for `inner` cells.
fn add_runs(block: u64, spans: &[Span], size: &[usize], inner: usize, runs: &mut Vec<Run>) {
    let Some((span, spans)) = spans.split_first() else { return add_run(block, 1, inner, runs) };
    let (whole, middle) = span.whole.map_or((ENDLESS, ENDLESS / 2), |whole| (whole, 0));
    let mut done = 0;
    while done < size[0] {
        let place = (i128::from(span.start) + i128::from(middle) + done as i128).rem_euclid(whole.into()) as u64;
        let number = block.wrapping_mul(whole).wrapping_add(place);
        if spans.is_empty() {
            let places = (whole - place).min((size[0] - done) as u64) as usize;
            add_run(number, places, inner, runs);
            done += places;
        } else {
            add_runs(number, spans, &size[1..], inner, runs);
            done += 1;
        }
    }
}

fn add_run(number: u64, places: usize, inner: usize, runs: &mut Vec<Run>) {
    let (first, length) = (number.wrapping_mul(inner as u64), places * inner);
    match runs.last_mut() {
        Some(last) if last.first.wrapping_add(last.length as u64) == first => last.length += length,
        _ => runs.push(Run { first, length }),
    }
}
