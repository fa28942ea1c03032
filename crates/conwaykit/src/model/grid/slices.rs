//! The 2-D slices of a grid with any number of axes.

use super::{Grid, size_text};
use crate::model::rule::Rule;
use crate::runtime::{Error, Result};

/// The rows and columns of each slice of a grid of this size.
pub(crate) fn slice_size(size: &[usize]) -> [usize; 2] {
    match *size {
        [.., rows, columns] => [rows, columns],
        [columns] => [1, columns],
        [] => [1, 1],
    }
}

impl Grid {
    /// The cells along the last two axes at `place` on the others, as a torus under Life, or under
    /// Generations of Life if there are more states. A grid with one axis has one slice, of one row.
    ///
    /// ```
    /// use conwaykit::Grid;
    ///
    /// let mut cube = Grid::new(&[5, 2, 3])?;
    /// cube.set_slice(&[4], &Grid::from_rows(&["O..", ".OO"])?)?;
    /// assert_eq!(cube.get(&[4, 1, 2]), Some(true));
    /// assert_eq!(cube.slice(&[4])?.rows(), ["O..", ".OO"]);
    /// assert_eq!(cube.slice(&[3])?.population(), 0);
    /// assert!(cube.slice(&[5]).is_err());
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn slice(&self, place: &[usize]) -> Result<Self> {
        let (start, size) = self.locate_slice(place)?;
        let mut slice = Self::new(&size)?.with_rule(Rule::with_room_for(self.rule.states()))?;
        slice.copy_from(0, self, start, size[0] * size[1]);
        Ok(slice)
    }

    /// Replaces the cells of [`Grid::slice`] with those of a grid of the same size.
    pub fn set_slice(&mut self, place: &[usize], slice: &Self) -> Result<()> {
        let (start, size) = self.locate_slice(place)?;
        if slice.size() != size {
            return Err(Error::invalid(format!("the slice is {}, not {}", size_text(&size), size_text(slice.size()))));
        }
        slice.check_states_under(&self.rule)?;
        self.copy_from(start, slice, 0, size[0] * size[1]);
        if !slice.lazy_marks.is_none() {
            self.lazy_marks = slice.lazy_marks.clone();
        }
        Ok(())
    }

    /// The index of a slice's first cell, and its rows and columns.
    pub(crate) fn locate_slice(&self, place: &[usize]) -> Result<(usize, [usize; 2])> {
        let outer = &self.size()[..self.size().len().saturating_sub(2)];
        if place.len() != outer.len() || place.iter().zip(outer).any(|(at, extent)| at >= extent) {
            return Err(Error::invalid(format!("a {} grid has no slice at {place:?}", size_text(self.size()))));
        }
        let size = slice_size(self.size());
        let index = place.iter().zip(outer).fold(0, |index, (at, extent)| index * extent + at);
        Ok((index * size[0] * size[1], size))
    }
}
