//! Setting cells by their places on the plane.

use num_bigint::BigInt;

use super::{Universe, grid_view};
use crate::model::pattern::Pattern;
use crate::runtime::{Error, Result};

impl Universe {
    /// Puts the cell at each (x, y) in a state that the rule has, and ignores those beyond the edges.
    ///
    /// A grid lies as [`Universe::walls`] says. If it has over two axes, `slice` is the place on each of the
    /// others, as for [`Grid::slice`](crate::Grid::slice); otherwise `slice` is empty.
    ///
    /// ```
    /// use conwaykit::{Grid, Universe};
    ///
    /// let mut universe = Universe::from(Grid::new(&[3, 3])?);
    /// universe.paint(&[], &[-1, 0, 1, 2].map(|x| (x.into(), 0.into())), 1)?;
    /// assert_eq!(universe, Grid::from_rows(&["...", "OOO", "..."])?.into());
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn paint(&mut self, slice: &[usize], cells: &[(BigInt, BigInt)], state: u8) -> Result<()> {
        self.rule().check_state(state.into())?;
        match self {
            Self::Grid(grid) => {
                let (start, size) = grid.locate_slice(slice)?;
                for index in cells.iter().filter_map(|(x, y)| grid_view::index_of(size, x, y)) {
                    grid.set_state_at(start + index, state);
                }
            }
            Self::Pattern(_) if !slice.is_empty() => return Err(Error::invalid("an endless space has no slices")),
            Self::Pattern(pattern) if state == 0 => *pattern = pattern.difference(&stroke(cells)?),
            Self::Pattern(pattern) => *pattern = pattern.union(&stroke(cells)?.in_state(state, pattern.rule()))?,
        }
        Ok(())
    }

    /// Makes the cell at (`x`, `y`) alive if it is dead, and dead if it is alive. A grid must have at
    /// most two axes, and lies as [`Universe::bounding_box`] says.
    pub fn toggle(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Result<()> {
        let (x, y) = (x.into(), y.into());
        match self {
            Self::Pattern(pattern) => *pattern = pattern.symmetric_difference(&stroke(&[(x, y)])?)?,
            Self::Grid(grid) => {
                let no_cell = || Error::invalid(format!("the grid has no single cell at ({x}, {y})"));
                let (_, size) = grid.locate_slice(&[]).map_err(|_| no_cell())?;
                let index = grid_view::index_of(size, &x, &y).ok_or_else(no_cell)?;
                let is_alive = grid.bits().get(index);
                grid.set_state_at(index, (!is_alive).into());
            }
        }
        Ok(())
    }
}

/// Cells that may be anywhere, but are near one another.
fn stroke(cells: &[(BigInt, BigInt)]) -> Result<Pattern> {
    let Some((first_x, first_y)) = cells.first() else { return Ok(Pattern::new()) };
    let mut offsets = Vec::with_capacity(cells.len());
    for (x, y) in cells {
        let (Ok(right), Ok(down)) = (i64::try_from(x - first_x), i64::try_from(y - first_y)) else {
            return Err(Error::invalid("the cells of a stroke are too far apart"));
        };
        offsets.push((right, down));
    }
    Ok(Pattern::from_cells(offsets)?.shift(first_x.clone(), first_y.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::geometry::View;
    use crate::model::grid::Grid;
    use crate::testing::Dice;

    #[test]
    fn each_cell_keeps_the_state_that_it_was_last_painted_in() {
        let mut dice = Dice::new(1);
        for (states, is_grid) in [(2, false), (3, false), (3, true), (11, false), (255, false), (255, true)] {
            let empty: Universe = if is_grid { Grid::new(&[4, 4]).unwrap().into() } else { Pattern::new().into() };
            let mut universe = empty.with_rule(format!("B2/S/C{states}").parse().unwrap()).unwrap();
            let mut expected = [0; 16];
            for _ in 0..100 {
                let (index, state) = (dice.below(16) as i64, dice.below(states) as u8);
                universe.paint(&[], &[((index % 4 - 2).into(), (index / 4 - 2).into())], state).unwrap();
                expected[index as usize] = state;
                let view = View { x: (-2).into(), y: (-2).into(), scale: 0, width: 4, height: 4 };
                assert_eq!(universe.states_in(&view), expected, "{states} states");
            }
            assert!(universe.paint(&[], &[], states as u8).is_err());
        }
    }
}
