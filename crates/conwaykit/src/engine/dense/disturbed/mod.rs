//! Frozen cells and chance in the dense engine.
//!
//! Vectors take a mask and rare noise within their passes, and [`strided`] rows take any chance on two axes. In every
//! other case the cells are exported after each generation, corrected, and loaded again, which asks nothing more of a form.

pub(super) mod flips;
pub(super) mod frozen;
mod padded_rows;
mod strided;

use std::sync::Arc;

use super::{Dense, Form};
use crate::engine::disturbance::{Disturbance, suits_passes};
use crate::model::Grid;
use crate::model::grid::size_text;
use crate::runtime::{Options, Result};
use padded_rows::PaddedRows;
use strided::Strided;

/// Corrects a form after each generation.
pub(super) struct Corrector {
    disturbance: Arc<Disturbance>,
    generation: u64,
    /// The cells before a generation and after it.
    grids: [Grid; 2],
    struck: [Vec<u64>; 2],
    /// Steps the cells in place of the form, which then only keeps them between runs.
    strided: Option<Strided>,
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
                let fits = |rows: &PaddedRows| {
                    options.check_memory(bytes + 16 * Strided::words_needed(rows) as u128, "").is_ok()
                };
                let rows =
                    PaddedRows::suiting(cells.size(), like.topology()).filter(|rows| self.is_random && fits(rows));
                let strided = rows.zip(like.rule().as_binary());
                let strided = strided
                    .map(|(rows, rule)| Strided::new(rows, rule.table(), &disturbance, options.level()))
                    .transpose()?;
                self.corrector = Some(Box::new(Corrector::new(disturbance.generation, disturbance, cells, strided)?));
            }
        }
        Ok(self)
    }
}

impl Corrector {
    fn new(generation: u64, disturbance: Arc<Disturbance>, cells: &Grid, strided: Option<Strided>) -> Result<Self> {
        let (grids, struck) = ([cells.try_clone()?, cells.try_clone()?], disturbance.room(cells.bits().words().len())?);
        Ok(Self { disturbance, generation, grids, struck, strided })
    }

    pub(super) fn duplicate(&self) -> Result<Self> {
        Self::new(self.generation, Arc::clone(&self.disturbance), &self.grids[0], self.strided.clone())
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
        if let Some(strided) = &mut self.strided {
            strided.advance(before.bits.words_mut(), [first, generations], &self.disturbance, &mut self.struck);
            return form.load(before);
        }
        for done in 0..generations {
            form.advance(1);
            form.export(after);
            self.disturbance.draw(first.wrapping_add(done), &mut self.struck);
            self.disturbance.settle(before, after, &self.struck);
            form.load(after);
            std::mem::swap(before, after);
        }
    }
}
