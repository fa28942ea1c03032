//! The dense engine: every cell of a finite grid, every generation, one bit a cell.

mod convert;
mod counting;
mod layout;
mod lines;
mod ring;
mod seam;
mod segment;
mod sliced;
#[cfg(test)]
mod tests;
mod tiny;
mod totals;
mod twist;

use std::sync::Arc;

use crate::{Engine, Error, Grid, Options, Result};
use sliced::{Plan, Sliced};
use tiny::Tiny;

/// The sizes at which the engine changes its ways. Tests lower them, to reach every way on small grids.
#[derive(Clone, Copy, Debug)]
struct Tuning {
    /// The fewest 2-D cells that repay a thread.
    cells_a_thread: usize,
    /// The slabs that a segment needs for each generation of a pass, since its ends are computed twice.
    slabs_a_generation: usize,
    /// The most cells that a pass may compute, as it cannot be interrupted.
    pass_cells: usize,
    /// The fewest cells at which a thin grid is stored compactly rather than for speed.
    thin_cells: usize,
}

impl Tuning {
    const MEASURED: Self =
        Self { cells_a_thread: 1 << 22, slabs_a_generation: 32, pass_cells: 1 << 36, thin_cells: 1 << 26 };
    const MAX_DEPTH: usize = 64;
}

/// A grid's cells in the form in which they are advanced.
pub(crate) struct Dense(Form);

enum Form {
    Tiny(Tiny),
    Sliced(Sliced),
}

impl Dense {
    /// Gets ready for about so many generations, in as many as `copies` duplicates at once.
    pub(crate) fn new(grid: &Grid, generations: u64, copies: usize, options: &Options) -> Result<Self> {
        check_engine(grid, options)?;
        match Tiny::new(grid) {
            Some(tiny) => Ok(Self(Form::Tiny(tiny))),
            None => Self::sliced(Plan::new(grid, generations, copies, Tuning::MEASURED, options)?, grid.bits().words()),
        }
    }

    /// As many separate tori or boxes like `grid` as a vector has bits, from their cells end to end.
    pub(super) fn stack(grid: &Grid, cells: &[u64], options: &Options) -> Result<Self> {
        check_engine(grid, options)?;
        Self::sliced(Plan::stack(grid, options)?, cells)
    }

    fn sliced(plan: Plan, cells: &[u64]) -> Result<Self> {
        Ok(Self(Form::Sliced(Sliced::new(Arc::new(plan), cells)?)))
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        Ok(Self(match &self.0 {
            Form::Tiny(tiny) => Form::Tiny(tiny.clone()),
            Form::Sliced(sliced) => Form::Sliced(sliced.duplicate()?),
        }))
    }

    /// How many generations to advance between looks at the progress handle.
    pub(crate) fn stint(&self) -> u64 {
        match &self.0 {
            Form::Tiny(_) => 1 << 18,
            Form::Sliced(sliced) => sliced.stint(),
        }
    }

    pub(crate) fn advance(&mut self, generations: u64) {
        match &mut self.0 {
            Form::Tiny(tiny) => tiny.advance(generations),
            Form::Sliced(sliced) => sliced.advance(generations),
        }
    }

    /// Whether `other`, which descends from the same [`Dense::new`], has the same cells.
    pub(crate) fn has_cells_of(&mut self, other: &Self) -> bool {
        match (&mut self.0, &other.0) {
            (Form::Tiny(tiny), Form::Tiny(other)) => tiny.cells == other.cells,
            (Form::Sliced(sliced), Form::Sliced(other)) => sliced.has_cells_of(other),
            _ => false,
        }
    }

    /// Writes the cells in row-major order.
    pub(super) fn export(&self, cells: &mut [u64]) {
        match &self.0 {
            Form::Tiny(tiny) => cells[0] = tiny.cells,
            Form::Sliced(sliced) => sliced.export(cells),
        }
    }
}

fn check_engine(grid: &Grid, options: &Options) -> Result<()> {
    match options.engine() {
        Engine::Auto | Engine::Dense => Ok(()),
        engine => Err(Error::unsupported(format!(
            "the {engine} engine is for endless spaces; a finite {} takes dense or auto",
            grid.topology()
        ))),
    }
}
