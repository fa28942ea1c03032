//! Every grid some generations on.

use std::mem::swap;
use std::sync::Mutex;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::group::{Group, Task};
use super::{Stack, end_to_end};
use crate::engine::select;
use crate::model::{Grid, Rule, Topology};
use crate::runtime::{Options, Result, memory};

/// Loading a cell and reading it back take as long as so many generations.
const LOADING_EFFORT: f64 = 10.0;
const POISONED: &str = "another thread has panicked";

/// [`Stack::evolve`] in one call. The first axis of `size` lists the grids.
/// The cells, given and returned, are states in row-major order: 0 or 1 under a two-state rule.
///
/// ```
/// use conwaykit::{Options, Rule, Topology, evolve_batch};
///
/// let blinker_and_dot = [0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0];
/// let next = evolve_batch(&[2, 3, 3], &blinker_and_dot, &Rule::life(), Topology::Box, 1u8, &Options::new())?;
/// assert_eq!(next, [0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
/// # Ok::<(), conwaykit::Error>(())
/// ```
pub fn evolve_batch(
    size: &[usize],
    cells: &[u8],
    rule: &Rule,
    topology: Topology,
    generations: impl Into<BigUint>,
    options: &Options,
) -> Result<Vec<u8>> {
    Stack::from_states(size, cells, rule.clone())?.with_topology(topology)?.evolve(generations, options)
}

impl Stack {
    /// The states of the cells `generations` later, laid out as they were given.
    pub fn evolve(&self, generations: impl Into<BigUint>, options: &Options) -> Result<Vec<u8>> {
        let mut later = self.clone();
        later.advance(generations, options)?;
        let mut states = memory::zeroed_vec(later.cells.bits().len())?;
        later.copy_states_to(&mut states);
        Ok(states)
    }

    /// Advances every grid in place.
    pub fn advance(&mut self, generations: impl Into<BigUint>, options: &Options) -> Result<()> {
        let (generations, count, each) = (generations.into(), self.count(), self.cells_each());
        if self.like.topology().grows() {
            return self.grow(generations, options);
        }
        if count == 1 {
            self.like.conditions = self.conditions_of_grid(0)?;
            // The only grid may be vast, so it borrows the cells and they are not copied.
            self.swap_planes();
            let outcome = self.like.advance(generations, options);
            self.swap_planes();
            self.like.conditions = None;
            return outcome;
        }
        let length = generations.to_u64().unwrap_or(u64::MAX);
        if let Some(rows) = select::in_place(&self.like, &self.cells, length).filter(|_| self.rules.is_empty()) {
            rows.advance(&mut self.cells, length, options)?;
            self.like.generation += generations;
            return Ok(());
        }
        let (group_size, effort) = (self.grids_a_group(1, length, options), LOADING_EFFORT + length as f64);
        let later = Mutex::new(end_to_end(count * each, self.like.rule())?);
        options.progress().begin("advancing");
        options.progress().set_total(&count, "grids");
        self.fill_by_groups(&mut vec![(); count], group_size, effort, options, |Task { grids, options, .. }| {
            let keep =
                |cells: &_| later.lock().expect(POISONED).copy_from(grids.start * each, cells, 0, grids.len() * each);
            if grids.len() == 1 {
                let mut grid = self.grid(grids.start)?;
                return grid.advance(generations.clone(), options).map(|()| keep(&grid));
            }
            let mut group = Group::new(self, grids.clone(), length, options)?;
            group.advance(&generations, options).map(|()| keep(group.cells()))
        })?;
        self.cells = Grid { conditions: self.cells.conditions.take(), ..later.into_inner().expect(POISONED) };
        self.like.generation += generations;
        Ok(())
    }

    fn swap_planes(&mut self) {
        self.like.planes_mut().zip(self.cells.planes_mut()).for_each(|(ours, theirs)| swap(ours, theirs));
    }
}
