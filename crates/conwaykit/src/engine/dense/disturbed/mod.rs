//! Frozen cells and chance in the dense engine.
//!
//! Vectors take a mask and rare noise within their passes, and [`Rows`] take any chance on two axes. In every
//! other case the cells are exported after each generation, corrected, and loaded again, which asks nothing more of a form.

pub(super) mod flips;

use std::iter::zip;
use std::sync::Arc;

use super::ring::Ring;
use super::rows::Room;
use super::{Dense, Form, Rows};
use crate::engine::disturbance::{Disturbance, suits_passes};
use crate::model::Grid;
use crate::model::grid::size_text;
use crate::runtime::simd::{Cpu, Level, Word, select};
use crate::runtime::{Options, Result};

/// Corrects a form after each generation.
pub(super) struct Corrector {
    disturbance: Arc<Disturbance>,
    generation: u64,
    /// The cells before a generation and after it.
    grids: [Grid; 2],
    struck: [Vec<u64>; 2],
    /// Steps the cells in place of the form, which then only keeps them between runs.
    rows: Option<(Rows, Level, Room)>,
}

impl Dense {
    /// The same under the conditions of `cells`, from which it has just been made. They are grids like `like`.
    pub(crate) fn disturbed(mut self, like: &Grid, cells: &Grid, copies: usize, options: &Options) -> Result<Self> {
        let Some(disturbance) = Disturbance::of(like, cells, options)?.map(Arc::new) else { return Ok(self) };
        let planes = copies * (2 * cells.planes().count() + 2) + 2;
        let bytes = self.bytes_with_a_duplicate() / 2 + (planes * size_of_val(cells.bits().words())) as u128;
        options.check_memory(bytes, format_args!("a {} grid with frozen cells or chance", size_text(like.size())))?;
        self.is_random = disturbance.is_random();
        match &mut self.form {
            Form::Sliced(sliced) if suits_passes(like, cells) => sliced.disturb(&disturbance)?,
            Form::Fading(fading) if suits_passes(like, cells) => fading.living.disturb(&disturbance)?,
            _ => {
                let count = cells.bits().len();
                let fits =
                    |rows: &Rows| options.check_memory(bytes + (copies * rows.room_bytes(count)) as u128, "").is_ok();
                let rule = like.rule().as_binary().filter(|_| self.is_random);
                let rows =
                    rule.and_then(|rule| Rows::suiting(cells.size(), like.topology(), rule, count, 1)).filter(fits);
                let rows = rows.map(|rows| (rows, options.level()));
                self.corrector = Some(Box::new(Corrector::new(disturbance.generation, disturbance, cells, rows)?));
            }
        }
        Ok(self)
    }
}

impl Corrector {
    fn new(generation: u64, disturbance: Arc<Disturbance>, cells: &Grid, rows: Option<(Rows, Level)>) -> Result<Self> {
        let (grids, struck) = ([cells.try_clone()?, cells.try_clone()?], disturbance.room(cells.bits().words().len())?);
        let rows =
            rows.map(|(rows, level)| rows.room(cells.bits().len()).map(|room| (rows, level, room))).transpose()?;
        Ok(Self { disturbance, generation, grids, struck, rows })
    }

    pub(super) fn duplicate(&self) -> Result<Self> {
        let rows = self.rows.as_ref().map(|(rows, level, _)| (rows.clone(), *level));
        Self::new(self.generation, Arc::clone(&self.disturbance), &self.grids[0], rows)
    }

    pub(super) fn bytes(&self) -> u128 {
        (2 * self.grids[0].planes().count() * size_of_val(self.grids[0].bits().words())) as u128
    }

    /// The generations that should take some milliseconds to correct.
    pub(super) fn check_interval(&self) -> u64 {
        ((1 << 28) / (self.grids[0].bits().len() as u64 + 4096)).max(1)
    }

    pub(super) fn advance(&mut self, form: &mut Form, generations: u64) {
        let [before, after] = &mut self.grids;
        let first = self.generation;
        self.generation = first.wrapping_add(generations);
        for done in 0..generations {
            match &mut self.rows {
                Some((rows, level, room)) => rows.step(*level, &before.bits, &mut after.bits, room),
                None => {
                    form.advance(1);
                    form.export(after);
                }
            }
            self.disturbance.draw(first.wrapping_add(done), &mut self.struck);
            self.disturbance.settle(before, after, &self.struck);
            if self.rows.is_none() || done + 1 == generations {
                form.load(after);
            }
            std::mem::swap(before, after);
        }
    }
}

/// The frozen cells of one slab after another.
pub(super) struct Frozen<'a> {
    pub(super) masks: &'a Ring,
    pub(super) slot: isize,
}

impl Frozen<'_> {
    #[inline(always)]
    pub(super) fn take(&mut self) -> &[u64] {
        self.slot += 1;
        self.masks.slab(self.slot - 1)
    }
}

/// Gives any frozen cells of the next slab the state that they had.
#[inline(always)]
pub(super) fn keep_frozen<C: Cpu>(cpu: C, frozen: &mut Option<Frozen<'_>>, old: &[u64], new: &mut [u64]) {
    let Some(frozen) = frozen else { return };
    let kept = zip(frozen.take().chunks_exact(C::LANES), old.chunks_exact(C::LANES));
    for (new, (mask, old)) in zip(new.chunks_exact_mut(C::LANES), kept) {
        select(cpu.load(mask), cpu.load(old), cpu.load(new)).store(new);
    }
}
