//! Counting the states that have a parent, without going through all the parents.
//!
//! Cut the grid in two. The next states of the halves depend on each other only through the cells that both see, which
//! are the seam. So a top and a bottom make a child exactly when some setting of the seam allows both. Each setting has
//! a bitmap of the bottoms that it allows, and the children with one top are a union of those bitmaps.

use std::iter::{successors, zip};

use super::model::Model;
use super::space::{Copies, DEAD, Space, ones};
use crate::model::grid::bits::low_bits;
use crate::runtime::simd::{count_ones, dispatch};
use crate::runtime::{Options, Result, memory};

/// The nanoseconds to step one state, to add a word to a union, and for one class in a sweep of them all.
const STEP_COST: f64 = 25.0;
const WORD_COST: f64 = 0.05;
const SWEEP_COST: f64 = 4.0;

/// The cells of each half, and those that each sees.
pub(super) struct Halves {
    own: [u64; 2],
    seen: [u64; 2],
}

/// Every setting of some cells, in ascending order.
fn settings_of(cells: u64) -> impl Iterator<Item = u64> {
    successors(Some(0u64), move |&setting| Some(setting.wrapping_sub(cells) & cells).filter(|&next| next != 0))
}

fn count_of_settings(cells: u64) -> usize {
    1 << cells.count_ones()
}

impl Halves {
    /// The cut across an axis.
    pub(super) fn new(space: &Space, axis: usize) -> Self {
        let is_first = |&cell: &usize| [cell / space.size[1], cell % space.size[1]][axis] < space.size[axis] / 2;
        let first: u64 = (0..space.cells).filter(is_first).map(|cell| 1 << cell).sum();
        let own = [first, low_bits(space.cells) ^ first];
        let seen_by = |cells| ones(cells).flat_map(|cell| space.block(cell)).filter(|&&seen| seen != DEAD);
        Self { own, seen: own.map(|cells| seen_by(cells).fold(0, |all, seen| all | 1 << seen)) }
    }

    /// The better cut, if it fits the budget and is quicker than a sweep. That takes a narrow seam, as a box has.
    pub(super) fn if_quicker(model: &Model, options: &Options) -> Option<Self> {
        let sweep = SWEEP_COST * model.census.states() as f64 / model.symmetries.len() as f64;
        let fits = |halves: &Self| options.check_memory(8 * halves.words().iter().sum::<usize>() as u128, "").is_ok();
        let cuts = [0, 1].map(|axis| Self::new(&model.space, axis));
        cuts.into_iter().filter(|cut| cut.cost() < sweep && fits(cut)).min_by(|a, b| a.cost().total_cmp(&b.cost()))
    }

    fn seam(&self) -> u64 {
        self.seen[0] & self.seen[1]
    }

    /// The words of a top's bitmap of settings of the seam, and of a setting's bitmap of bottoms.
    fn widths(&self) -> [usize; 2] {
        [self.seam(), self.own[1]].map(|cells| count_of_settings(cells).div_ceil(64))
    }

    /// The words of all the bitmaps of each kind.
    fn words(&self) -> [usize; 2] {
        [count_of_settings(self.own[0]) * self.widths()[0], count_of_settings(self.seam()) * self.widths()[1]]
    }

    fn cost(&self) -> f64 {
        let [tops, bottoms] = self.seen.map(|cells| count_of_settings(cells) as f64);
        (tops + bottoms) * STEP_COST + tops * self.widths()[1] as f64 * WORD_COST
    }

    pub(super) fn count_children(&self, space: &Space, options: &Options) -> Result<u64> {
        let (seam, [seam_words, bottom_words]) = (self.seam(), self.widths());
        let (mut seams_of, mut bottoms_of) =
            (memory::zeroed_vec::<u64>(self.words()[0])?, memory::zeroed_vec::<u64>(self.words()[1])?);
        // The first two copies are the halves, each closed up.
        let source = |copy: usize, cell| self.own.get(copy).and_then(|&cells| ones(cells).nth(cell));
        let halves = Copies::new(space.cells, |copy, cell| source(copy, cell).map_or(DEAD, |cell| cell as u8));
        for (number, setting) in settings_of(seam).enumerate() {
            options.progress().check()?;
            let children = |half: usize| {
                let halves = &halves;
                settings_of(self.seen[half] ^ seam)
                    .map(move |rest| halves.of(space.step(setting | rest))[half] as usize)
            };
            children(0).for_each(|top| seams_of[top * seam_words + number / 64] |= 1 << (number % 64));
            children(1).for_each(|bottom| bottoms_of[number * bottom_words + bottom / 64] |= 1 << (bottom % 64));
        }
        let (mut children, mut union) = (0, vec![0; bottom_words]);
        for seams in seams_of.chunks(seam_words) {
            options.progress().check()?;
            union.fill(0);
            dispatch!(options.level(), _cpu => {
                for (word, &settings) in seams.iter().enumerate() {
                    for bit in ones(settings) {
                        let bottoms = &bottoms_of[(64 * word + bit) * bottom_words..];
                        zip(&mut union, bottoms).for_each(|(union, bottoms)| *union |= bottoms);
                    }
                }
            });
            children += count_ones(options.level(), &union);
        }
        Ok(children)
    }
}
