//! The dense engine: every cell of a finite grid, every generation. A two-state cell is one bit.

mod convert;
mod counting;
mod cycles;
mod disturbed;
mod fading;
mod layout;
mod lines;
mod loaded;
mod queries;
mod ring;
mod rows;
mod seam;
mod segment;
mod shifted;
mod sliced;
mod stacked;
#[cfg(test)]
mod tests;
mod tiny;
mod totals;
mod tuning;
mod twist;

use super::bytes::padded::Padded;
use super::line::Line;
use crate::model::Grid;
use crate::runtime::{Progress, Result};
use disturbed::Corrector;
pub(crate) use fading::Fading;
pub(crate) use loaded::LoadedGrid;
pub(crate) use rows::Rows;
pub(crate) use shifted::Shifted;
pub(crate) use sliced::Sliced;
pub(crate) use stacked::GridSet;
pub(crate) use tiny::Tiny;

/// A grid's cells in the form in which they are advanced.
pub(crate) struct Dense {
    form: Form,
    /// The generations computed since the cells were taken from their grid, or the count was restarted.
    elapsed: u64,
    /// Whether chance acts on the cells, so that coming back to a state is no cycle.
    is_random: bool,
    corrector: Option<Box<Corrector>>,
}

pub(crate) enum Form {
    Tiny(Tiny),
    Sliced(Sliced),
    Fading(Fading),
    Shifted(Shifted),
    Padded(Padded),
    Line(Line),
}

/// Where a run reports its progress, as a share of `total` generations.
#[derive(Clone, Copy)]
pub(crate) struct Meter<'a> {
    pub(crate) progress: &'a Progress,
    pub(crate) total: f64,
}

impl Form {
    fn advance(&mut self, generations: u64) {
        match self {
            Self::Tiny(tiny) => tiny.advance(generations),
            Self::Sliced(sliced) => sliced.advance(generations),
            Self::Fading(fading) => fading.advance(generations),
            Self::Shifted(shifted) => shifted.advance(generations),
            Self::Padded(padded) => padded.advance(generations),
            Self::Line(line) => line.advance(generations),
        }
    }

    fn export(&self, grid: &mut Grid) {
        match self {
            Self::Tiny(tiny) => grid.bits.words_mut()[0] = tiny.cells,
            Self::Sliced(sliced) => sliced.export(grid.bits.words_mut()),
            Self::Fading(fading) => fading.export(grid),
            Self::Shifted(shifted) => shifted.export(grid),
            Self::Padded(padded) => padded.export(grid),
            Self::Line(line) => line.export(grid),
        }
    }

    /// Replaces the cells.
    fn load(&mut self, grid: &Grid) {
        match self {
            Self::Tiny(tiny) => tiny.cells = grid.bits.words()[0],
            Self::Sliced(sliced) => sliced.load_words(grid.bits.words()),
            Self::Fading(fading) => fading.load(grid),
            Self::Shifted(shifted) => shifted.load(grid),
            Self::Padded(padded) => padded.load(grid),
            Self::Line(line) => line.load(grid),
        }
    }
}

impl Dense {
    pub(crate) fn new(form: Form) -> Self {
        Self { form, elapsed: 0, is_random: false, corrector: None }
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        let form = match &self.form {
            Form::Tiny(tiny) => Form::Tiny(tiny.clone()),
            Form::Sliced(sliced) => Form::Sliced(sliced.duplicate()?),
            Form::Fading(fading) => Form::Fading(fading.duplicate()?),
            Form::Shifted(shifted) => Form::Shifted(shifted.duplicate()?),
            Form::Padded(padded) => Form::Padded(padded.duplicate()?),
            Form::Line(line) => Form::Line(line.duplicate()?),
        };
        let corrector = self.corrector.as_ref().map(|corrector| corrector.duplicate().map(Box::new)).transpose()?;
        Ok(Self { form, corrector, ..*self })
    }

    pub(crate) fn elapsed(&self) -> u64 {
        self.elapsed
    }

    fn bytes_with_a_duplicate(&self) -> u128 {
        let bytes = match &self.form {
            Form::Tiny(_) => 0,
            Form::Sliced(sliced) => sliced.bytes_with_a_duplicate(),
            Form::Fading(fading) => fading.bytes_with_a_duplicate(),
            Form::Shifted(shifted) => shifted.bytes_with_a_duplicate(),
            Form::Padded(padded) => padded.bytes_with_a_duplicate(),
            Form::Line(line) => line.bytes_with_a_duplicate(),
        };
        bytes + self.corrector.as_ref().map_or(0, |corrector| 2 * corrector.bytes())
    }

    /// Advances so many generations, unless it is interrupted after fewer.
    pub(crate) fn run(&mut self, generations: u64, meter: Meter<'_>) -> Result<()> {
        let check_interval = match &self.form {
            Form::Tiny(_) => 1 << 18,
            Form::Sliced(sliced) => sliced.check_interval(),
            Form::Fading(fading) => fading.check_interval(),
            Form::Shifted(shifted) => shifted.check_interval(),
            Form::Padded(padded) => padded.check_interval(),
            Form::Line(line) => line.check_interval(),
        };
        let check_interval = match &self.corrector {
            Some(corrector) => check_interval.min(corrector.check_interval()),
            None if self.is_random => check_interval.div_ceil(4),
            None => check_interval,
        };
        let mut left = generations;
        while left > 0 {
            meter.progress.check()?;
            meter.progress.set_fraction(self.elapsed as f64 / meter.total);
            self.advance(left.min(check_interval));
            left -= left.min(check_interval);
        }
        Ok(())
    }

    /// Advances `stride` generations at a time, at most `strides` times, until the cells are as they
    /// were. If that happens, it gives the generations that it took.
    pub(crate) fn first_return(&mut self, stride: u64, strides: u64, meter: Meter<'_>) -> Result<Option<u64>> {
        let start = self.duplicate()?;
        for _ in 0..strides {
            self.run(stride, meter)?;
            if self.has_cells_of(&start) {
                return Ok(Some(self.elapsed - start.elapsed));
            }
        }
        Ok(None)
    }

    /// Brent's method: runs of doubling length, until one returns to its start or `until` generations have elapsed.
    pub(crate) fn find_cycle(&mut self, stride: u64, until: u64, meter: Meter<'_>) -> Result<Option<u64>> {
        loop {
            let strides = (self.elapsed / stride).max(4).min((until - self.elapsed) / stride);
            if strides == 0 {
                return Ok(None);
            }
            if let Some(period) = self.first_return(stride, strides, meter)? {
                return Ok(Some(period));
            }
        }
    }

    fn advance(&mut self, generations: u64) {
        match &mut self.corrector {
            Some(corrector) => corrector.advance(&mut self.form, generations),
            None => self.form.advance(generations),
        }
        self.elapsed += generations;
    }

    /// Whether `other`, which was made in the same way, has the same cells.
    pub(crate) fn has_cells_of(&mut self, other: &Self) -> bool {
        match (&mut self.form, &other.form) {
            (Form::Tiny(tiny), Form::Tiny(other)) => tiny.cells == other.cells,
            (Form::Sliced(sliced), Form::Sliced(other)) => sliced.has_cells_of(other),
            (Form::Fading(fading), Form::Fading(other)) => fading.has_cells_of(other),
            (Form::Shifted(shifted), Form::Shifted(other)) => shifted.has_cells_of(other),
            (Form::Padded(padded), Form::Padded(other)) => padded.has_cells_of(other),
            (Form::Line(line), Form::Line(other)) => line.has_cells_of(other),
            _ => false,
        }
    }

    pub(crate) fn population(&self) -> u64 {
        match &self.form {
            Form::Tiny(tiny) => tiny.cells.count_ones().into(),
            Form::Sliced(sliced) => sliced.population(),
            Form::Fading(fading) => fading.population(),
            Form::Shifted(shifted) => shifted.populations()[0],
            Form::Padded(padded) => padded.populations()[0],
            Form::Line(line) => line.population(),
        }
    }

    /// The vectors, from which some questions are answered faster than from a copy of the cells.
    fn as_sliced(&self) -> Option<&Sliced> {
        let Form::Sliced(sliced) = &self.form else { return None };
        Some(sliced)
    }

    /// The bytes, which give states sooner than a copy of the cells does.
    pub(crate) fn as_padded(&self) -> Option<&Padded> {
        let Form::Padded(padded) = &self.form else { return None };
        Some(padded)
    }

    /// Writes the cells to a grid like the one that they came from.
    pub(crate) fn export_to(&self, grid: &mut Grid) {
        self.form.export(grid);
    }
}
