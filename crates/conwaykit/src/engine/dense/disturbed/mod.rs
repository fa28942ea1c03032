//! Frozen cells and chance in the dense engine.
//!
//! Two states in vectors take a mask and rare noise within their passes. In every other case the cells are exported
//! after each generation, corrected, and loaded again, which asks nothing more of a form.

pub(super) mod flips;

use std::iter::zip;
use std::sync::Arc;

use super::ring::Ring;
use super::{Dense, Form};
use crate::engine::disturbance::{Disturbance, is_sparse};
use crate::model::Grid;
use crate::model::grid::size_text;
use crate::runtime::simd::{Cpu, Word, select};
use crate::runtime::{Options, Result, memory};

/// Corrects a form after each generation.
pub(super) struct Corrector {
    disturbance: Arc<Disturbance>,
    generation: u64,
    /// The cells before a generation and after it.
    grids: [Grid; 2],
    struck: Vec<u64>,
}

impl Dense {
    /// The same under the conditions of `cells`, from which it has just been made. They are grids like `like`.
    pub(crate) fn disturbed(mut self, like: &Grid, cells: &Grid, copies: usize, options: &Options) -> Result<Self> {
        let Some(disturbance) = Disturbance::of(like, cells, options)?.map(Arc::new) else { return Ok(self) };
        let planes = copies * (2 * cells.planes().count() + 1) + 1;
        let bytes = self.bytes_with_a_duplicate() / 2 + (planes * size_of_val(cells.bits().words())) as u128;
        options.check_memory(bytes, format_args!("a {} grid with frozen cells or chance", size_text(like.size())))?;
        self.is_random = disturbance.is_random();
        match &mut self.form {
            Form::Sliced(sliced) if cells.conditions().is_some_and(is_sparse) => sliced.disturb(&disturbance)?,
            _ => self.corrector = Some(Box::new(Corrector::new(disturbance.generation, disturbance, cells)?)),
        }
        Ok(self)
    }
}

impl Corrector {
    fn new(generation: u64, disturbance: Arc<Disturbance>, cells: &Grid) -> Result<Self> {
        let (grids, struck) =
            ([cells.try_clone()?, cells.try_clone()?], memory::zeroed_vec(cells.bits().words().len())?);
        Ok(Self { disturbance, generation, grids, struck })
    }

    pub(super) fn duplicate(&self) -> Result<Self> {
        Self::new(self.generation, Arc::clone(&self.disturbance), &self.grids[0])
    }

    pub(super) fn bytes(&self) -> u128 {
        ((2 * self.grids[0].planes().count() + 1) * size_of_val(&self.struck[..])) as u128
    }

    /// The generations that should take some milliseconds to correct.
    pub(super) fn check_interval(&self) -> u64 {
        ((1 << 20) / (self.struck.len() as u64 + 64)).max(1)
    }

    pub(super) fn advance(&mut self, form: &mut Form, generations: u64) {
        let [before, after] = &mut self.grids;
        for _ in 0..generations {
            form.advance(1);
            form.export(after);
            self.disturbance.settle(self.generation, before, after, &mut self.struck);
            form.load(after);
            std::mem::swap(before, after);
            self.generation = self.generation.wrapping_add(1);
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
