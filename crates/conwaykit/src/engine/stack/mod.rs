//! Many separate grids of one size: each some generations on, every generation of each, or what becomes of each.
//!
//! Small tori and boxes run side by side, one to each bit of a vector. Other grids run one at a time.

mod evolve;
mod group;
mod history;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::engine::dense::Dense;
use crate::engine::select;
use crate::model::grid::cells::{check_cells, check_length};
use crate::model::grid::states::check_states;
use crate::model::grid::{bits, cell_count};
use crate::model::{Grid, Rule, Topology};
use crate::runtime::{Options, Result};
pub use evolve::evolve_batch;
pub use history::Chunk;

/// Separate grids that share a size, a rule and a topology.
///
/// ```
/// use conwaykit::{Kind, Options, Stack, Topology};
///
/// let blinker_and_dot = [0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0];
/// let stack = Stack::from_cells(&[2, 3, 3], &blinker_and_dot)?.with_topology(Topology::Box)?;
///
/// let endings = stack.fates(100, &Options::new())?;
/// let [blinker, dot] = [0, 1].map(|index| endings[index].fate.clone().unwrap());
/// assert_eq!((blinker.transient, blinker.period, endings[0].population), (0, 2, 3));
/// assert_eq!((dot.transient, dot.kind), (1, Kind::Empty));
///
/// // Generations 0 and 1 of the blinker come first, and then those of the dot.
/// let history = stack.history(1, 1, &Options::new())?;
/// assert_eq!(history[9..18], [0, 1, 0, 0, 1, 0, 0, 1, 0]);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stack {
    /// The cells of all the grids, end to end.
    cells: Grid,
    /// An empty grid with their size, rule and topology.
    like: Grid,
}

impl Stack {
    /// Tori under Life, from cells that are 0 or 1, in row-major order. The first axis of `size` lists the grids.
    pub fn from_cells(size: &[usize], cells: &[u8]) -> Result<Self> {
        Self::from_states(size, cells, Rule::life())
    }

    /// Tori under a rule, from the states of their cells, which are laid out as for [`Stack::from_cells`].
    pub fn from_states(size: &[usize], states: &[u8], rule: Rule) -> Result<Self> {
        let holder = Rule::with_room_for(rule.states());
        let like = Grid::new(size.get(1..).unwrap_or_default())?.with_rule(rule)?;
        check_length(size, cell_count(&[size[0], like.bits().len()])?, states)?;
        let cells = Grid::from_states(&[states.len()], states, holder);
        if cells.is_err() {
            // A bad cell is named by its place in the stack, or in the only grid.
            let size = size.strip_prefix(&[1]).unwrap_or(size);
            match like.rule().states() {
                2 => check_cells(size, states)?,
                _ => check_states(size, states, like.rule())?,
            }
        }
        Ok(Self { cells: cells?, like })
    }

    /// The same cells under another rule, which must have their states.
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        self.cells.check_states_under(&rule)?;
        Ok(Self { cells: self.cells.with_rule(Rule::with_room_for(rule.states()))?, like: self.like.with_rule(rule)? })
    }

    /// The same cells with the edges of each grid joined another way.
    pub fn with_topology(self, topology: Topology) -> Result<Self> {
        Ok(Self { like: self.like.with_topology(topology)?, ..self })
    }

    pub(crate) fn count(&self) -> usize {
        self.cells.bits().len() / self.cells_each()
    }

    pub(crate) fn cells_each(&self) -> usize {
        self.like.bits().len()
    }

    /// How many of `count` grids to run at once.
    pub(crate) fn group_size(&self, count: usize, options: &Options) -> usize {
        select::group_for_steps(&self.like, count, 1, options)
    }

    fn part(&self, grids: Range<usize>) -> Result<Self> {
        let (start, count) = (grids.start * self.cells_each(), grids.len() * self.cells_each());
        let mut cells = Grid::new(&[count])?.with_rule(self.cells.rule().clone())?;
        cells.copy_from(0, &self.cells, start, count);
        Ok(Self { cells, like: self.like.clone() })
    }

    pub(crate) fn alone(&self, index: usize) -> Grid {
        let (mut grid, each) = (self.like.clone(), self.cells_each());
        grid.copy_from(0, &self.cells, index * each, each);
        grid
    }

    /// The grids with these indices, in vectors.
    pub(crate) fn side_by_side(&self, indices: &[usize], options: &Options) -> Result<Dense> {
        let each = self.cells_each();
        let mut gathered = vec![0; (indices.len() * each).div_ceil(64)];
        for (place, index) in indices.iter().enumerate() {
            bits::copy(self.cells.bits().words(), index * each, &mut gathered, place * each, each);
        }
        Dense::stack(&self.like, &gathered, options)
    }
}
