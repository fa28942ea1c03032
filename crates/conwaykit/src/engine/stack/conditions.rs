//! A stack's frozen cells and chances, and the room that it takes along the axes that grow.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;

use super::Stack;
use crate::model::Grid;
use crate::model::grid::conditions::Conditions;
use crate::model::grid::growth::Frame;
use crate::model::grid::size_text;
use crate::runtime::{Error, Options, Result};

impl Stack {
    /// The same cells under these conditions. Each grid meets chances of its own. A mask either has the size of one
    /// grid and serves for all, or has one axis with the cells of all the grids end to end.
    pub fn with_conditions(mut self, mut conditions: Conditions) -> Result<Self> {
        if let Some(mask) = conditions.frozen().filter(|mask| mask.size() != self.cells.size()) {
            if mask.size() != self.like.size() {
                let (mask, grid) = (size_text(mask.size()), size_text(self.like.size()));
                return Err(Error::invalid(format!("the mask of frozen cells is {mask}, but each grid is {grid}")));
            }
            let (mut all, each) = (Grid::new(self.cells.size())?, self.cells_each());
            (0..self.count()).for_each(|grid| all.copy_from(grid * each, mask, 0, each));
            conditions = conditions.with_frozen(all);
        }
        self.cells.conditions = conditions.fitted_to(&self.like, self.count())?;
        Ok(self)
    }

    /// The same cells, counted as another generation, on which their chances depend.
    #[must_use]
    pub fn with_generation(self, generation: impl Into<BigUint>) -> Self {
        Self { like: self.like.with_generation(generation), ..self }
    }

    /// As [`Grid::size_after`], for each grid. A stack that would outgrow the memory budget is refused.
    pub fn size_after(&self, generations: &BigUint, options: &Options) -> Result<Vec<usize>> {
        Ok(self.frame_after(generations, options)?.iter().map(Range::len).collect())
    }

    pub(crate) fn check_repeats(&self) -> Result<()> {
        self.like.check_repeats(self.cells.conditions())
    }

    /// The conditions of some of the grids, which lie end to end in one of this size.
    pub(super) fn conditions_of(&self, parts: &[Range<usize>], size: &[usize]) -> Result<Option<Arc<Conditions>>> {
        self.cells.conditions().map(|conditions| conditions.of_grids(parts, self.cells_each(), size)).transpose()
    }

    pub(super) fn conditions_of_grid(&self, index: usize) -> Result<Option<Arc<Conditions>>> {
        self.conditions_of(std::slice::from_ref(&(index..index + 1)), self.like.size())
    }

    fn frame_after(&self, generations: &BigUint, options: &Options) -> Result<Frame> {
        let frame = self.like.frame_after(generations)?;
        if self.like.topology().grows() {
            for rule in &self.rules {
                if rule.range() != self.like.rule().range() {
                    return Err(Error::invalid("the grids of a stack must grow alike, so their rules need one range"));
                }
                Grid::new(self.like.size())?.with_topology(self.like.topology())?.with_rule(rule.clone())?;
            }
            self.like.check_frame(&frame, self.count(), options)?;
        }
        Ok(frame)
    }

    /// The grids at the size that they will have after so many generations, and keep until then.
    pub(super) fn with_room_for(&self, generations: &BigUint, options: &Options) -> Result<Self> {
        let frame = self.frame_after(generations, options)?;
        let like = self.like.framed(&frame)?;
        let cells = self.cells.framed_as(&self.like, &frame, &[self.count() * like.bits().len()])?;
        Ok(Self { cells, like, rules: self.rules.clone() })
    }

    /// As [`Stack::advance`], if an axis grows. If it fails, the stack stays as it was.
    pub(super) fn grow(&mut self, generations: BigUint, options: &Options) -> Result<()> {
        let mut later = self.with_room_for(&generations, options)?;
        if self.count() == 1 {
            // A grid alone is stepped only where it has live cells.
            let mut grid = self.grid(0)?;
            grid.advance(generations, options)?;
            later.cells.copy_from(0, &grid, 0, grid.bits().len());
            later.like.generation = grid.generation;
        } else {
            later.advance(generations, options)?;
        }
        later.like.topology = self.like.topology();
        *self = later;
        Ok(())
    }
}
