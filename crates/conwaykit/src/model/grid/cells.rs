//! Reading and setting a grid's cells, one at a time or as arrays.

use super::{Grid, size_text};
use crate::model::rule::Rule;
use crate::runtime::{Error, Result};

pub(crate) fn place_of(size: &[usize], mut index: usize) -> Vec<usize> {
    let mut place = size.to_vec();
    for coordinate in place.iter_mut().rev() {
        (index, *coordinate) = (index / *coordinate, index % *coordinate);
    }
    place
}

pub(crate) fn check_length(size: &[usize], count: usize, cells: &[u8]) -> Result<()> {
    if cells.len() == count {
        return Ok(());
    }
    Err(Error::invalid(format!("the size {} has {count} cells, not {}", size_text(size), cells.len())))
}

impl Grid {
    /// A torus under Life, from cells that are 0 or 1, in row-major order.
    pub fn from_cells(size: &[usize], cells: &[u8]) -> Result<Self> {
        Self::from_states(size, cells, Rule::life())
    }

    /// The cells as 0 and 1, in row-major order. Any state but 0 gives 1: [`Grid::states`] tells them apart.
    pub fn cells(&self) -> Vec<u8> {
        let mut cells = vec![0; self.bits.len()];
        self.copy_cells_to(&mut cells);
        cells
    }

    /// Writes [`Grid::cells`] into a buffer.
    ///
    /// # Panics
    /// If the buffer's length is not the number of cells.
    pub fn copy_cells_to(&self, cells: &mut [u8]) {
        assert_eq!(cells.len(), self.bits.len(), "the buffer must have one byte a cell");
        self.take_states(0, cells);
        self.drop_marks_from(cells);
    }

    /// Makes 1 of any state but 0.
    pub(super) fn drop_marks_from(&self, states: &mut [u8]) {
        if !self.marks.is_empty() {
            states.iter_mut().for_each(|state| *state = (*state).min(1));
        }
    }

    /// Whether the cell at `place` is alive, or nothing if there is no such cell.
    pub fn get(&self, place: &[usize]) -> Option<bool> {
        self.index_of(place).map(|index| self.bits.get(index))
    }

    /// Makes the cell at `place` alive, in state 1, or dead.
    pub fn set(&mut self, place: &[usize], alive: bool) -> Result<()> {
        let outside = || Error::invalid(format!("a {} grid has no cell at {place:?}", size_text(&self.size)));
        let index = self.index_of(place).ok_or_else(outside)?;
        self.set_state_at(index, alive.into());
        Ok(())
    }

    fn index_of(&self, place: &[usize]) -> Option<usize> {
        let start = (place.len() == self.size.len()).then_some(0)?;
        place.iter().zip(&self.size).try_fold(start, |index, (&at, &extent)| (at < extent).then(|| index * extent + at))
    }
}
