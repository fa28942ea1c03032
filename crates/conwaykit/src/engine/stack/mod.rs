//! Many separate grids of one size: each some generations on, every generation of each, or what becomes of each.
//!
//! Small tori and boxes run side by side, one to each bit of a vector. Small grids of bytes lie in a row in one window.
//! Other grids run one at a time.

mod conditions;
mod evolve;
mod group;
mod history;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::engine::dense::Dense;
use crate::engine::select;
use crate::kernel::Sweep;
use crate::model::grid::cell_count;
use crate::model::grid::cells::check_length;
use crate::model::grid::states::bad_state;
use crate::model::grid::values::Count;
use crate::model::grid::values::Value;
use crate::model::{Grid, Rule, Topology};
use crate::runtime::{Error, Options, Result};
pub use evolve::evolve_batch;
pub use history::Chunk;

/// Separate grids that share a size and a topology, under one rule or one each.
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
    /// The cells of all the grids, end to end, with their conditions.
    cells: Grid,
    /// An empty grid with their size, rule, topology and generation.
    like: Grid,
    /// The rule of each, if they have their own.
    rules: Vec<Rule>,
}

impl Stack {
    /// Empty tori under a rule. The first axis of `size` lists the grids.
    pub fn new(size: &[usize], rule: Rule) -> Result<Self> {
        let like = Grid::new(size.get(1..).unwrap_or_default())?.with_rule(rule)?;
        let cells = end_to_end(cell_count(&[size[0], like.bits().len()])?, like.rule())?;
        Ok(Self { cells, like, rules: Vec::new() })
    }

    /// Tori under Life, from cells that are 0 or 1, in row-major order. The first axis of `size` lists the grids.
    pub fn from_cells(size: &[usize], cells: &[u8]) -> Result<Self> {
        Self::from_states(size, cells, Rule::life())
    }

    /// Tori under a rule, from the states of their cells, which are laid out as for [`Stack::from_cells`].
    pub fn from_states(size: &[usize], states: &[u8], rule: Rule) -> Result<Self> {
        let mut stack = Self::new(size, rule)?;
        check_length(size, stack.cells.bits().len(), states)?;
        if stack.set_states(0, states) {
            return Ok(stack);
        }
        // A bad cell is named by its place in the stack, or in the only grid.
        Err(bad_state(size.strip_prefix(&[1]).unwrap_or(size), states, stack.like.rule()))
    }

    /// The same cells under another rule, which must have their states.
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        self.cells.check_states_under(&rule)?;
        let cells = self.cells.with_rule(Rule::with_room_for(rule.states()))?;
        Ok(Self { cells, like: self.like.with_rule(rule)?, rules: Vec::new() })
    }

    /// The same cells with a rule for each grid. Grids under Life-like rules still run side by side.
    pub fn with_rules(self, rules: Vec<Rule>) -> Result<Self> {
        if rules.len() != self.count() {
            return Err(Error::invalid(format!("there are {} grids, but {} rules", self.count(), rules.len())));
        }
        let widest = rules.iter().max_by_key(|rule| rule.states()).expect("a stack has a grid").clone();
        let stack = Self { rules, ..self.with_rule(widest)? };
        for (index, rule) in stack.rules.iter().enumerate() {
            rule.check_axes(stack.like.size().len())?;
            if rule.states() < stack.like.rule().states() {
                stack.grid(index)?;
            }
        }
        Ok(stack)
    }

    /// The same cells with the edges of each grid joined another way.
    pub fn with_topology(self, topology: Topology) -> Result<Self> {
        let like = self.like.with_topology(topology)?;
        like.check_growth(self.cells.conditions())?;
        Ok(Self { like, ..self })
    }

    /// Replaces the states of the cells from `start` on, counting through all the grids in row-major order.
    /// It says whether every number is a state of the rule; if not, the stack is of no further use.
    ///
    /// # Panics
    /// If there are not so many cells.
    #[must_use]
    pub fn set_states<T: Value>(&mut self, start: usize, states: &[T]) -> bool {
        self.cells.set_states(start, states)
    }

    /// Writes the state of every cell, in row-major order.
    ///
    /// # Panics
    /// If the buffer's length is not the number of cells.
    pub fn copy_states_to<T: Value>(&self, states: &mut [T]) {
        self.cells.copy_states_to(states);
    }

    /// Takes all the cells for one array of this `shape`, and puts its axes in another `order`, as NumPy's `transpose`
    /// does. Bits move far faster than numbers, so an array is best read and written in the order in which it lies.
    ///
    /// # Panics
    /// If the shape has another number of cells, or the order does not name each of its axes once.
    pub fn transpose(&mut self, shape: &[usize], order: &[usize]) -> Result<()> {
        self.cells.transpose_cells(shape, order)
    }

    /// As [`Grid::write_neighbour_counts`], for each grid in turn. They are counted as under one rule.
    pub fn write_neighbour_counts<C: Count>(&self, counts: &mut [C]) -> Result<()> {
        self.like.count_neighbours_of(&self.cells, counts)
    }

    /// The number of grids.
    pub fn count(&self) -> usize {
        self.cells.bits().len() / self.cells_each()
    }

    /// A copy of one of the grids.
    pub fn grid(&self, index: usize) -> Result<Grid> {
        if index >= self.count() {
            return Err(Error::invalid(format!("a stack of {} grids has no grid {index}", self.count())));
        }
        let (mut grid, each) = (self.like.try_clone()?, self.cells_each());
        grid.copy_from(0, &self.cells, index * each, each);
        grid.conditions = self.conditions_of_grid(index)?;
        match self.rules.get(index) {
            Some(rule) => grid.with_rule(rule.clone()),
            None => Ok(grid),
        }
    }

    pub(crate) fn cells_each(&self) -> usize {
        self.like.bits().len()
    }

    /// How many of `count` grids to run at once, if they will take so many `steps` of a `length`.
    pub(crate) fn group_size(&self, count: usize, steps: u64, length: u64, options: &Options) -> usize {
        let can_sweep = |rule| self.like.size().len() == 2 && Sweep::counts_of(rule).is_some();
        if self.rules.iter().all(can_sweep) { select::group_size(&self.like, count, steps, length, options) } else { 1 }
    }

    fn part(&self, grids: Range<usize>) -> Result<Self> {
        self.gathered(std::slice::from_ref(&grids))
    }

    fn gathered(&self, parts: &[Range<usize>]) -> Result<Self> {
        let (each, count) = (self.cells_each(), parts.iter().map(Range::len).sum::<usize>());
        let (mut cells, mut rules, mut at) = (end_to_end(count * each, self.like.rule())?, Vec::new(), 0);
        for grids in parts {
            cells.copy_from(at, &self.cells, grids.start * each, grids.len() * each);
            rules.extend_from_slice(self.rules.get(grids.clone()).unwrap_or_default());
            at += grids.len() * each;
        }
        cells.conditions = self.conditions_of(parts, cells.size())?;
        Ok(Self { cells, like: self.like.try_clone()?, rules })
    }

    /// The grids with these indices, in vectors.
    pub(crate) fn side_by_side(&self, indices: &[usize], options: &Options) -> Result<Dense> {
        let parts: Vec<_> = indices.iter().map(|&index| index..index + 1).collect();
        let Self { cells, like, rules } = self.gathered(&parts)?;
        Dense::stack(&like, &cells, &rules, options)
    }
}

/// Room for so many cells in the states of a rule.
fn end_to_end(cells: usize, rule: &Rule) -> Result<Grid> {
    Grid::new(&[cells])?.with_rule(Rule::with_room_for(rule.states()))
}
