//! Every grid some generations on.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Stack;
use super::group::{Group, Task};
use crate::engine::select;
use crate::model::{Rule, Topology};
use crate::runtime::{Options, Result, memory};

/// The fewest cell updates that repay a thread.
const WORK_A_THREAD: f64 = 1e8;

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
        let (generations, each) = (generations.into(), self.cells_each());
        let group_size = select::group_for_one_step(&self.like, self.count(), &generations, options);
        let mut evolved = memory::zeroed_vec(self.count() * each)?;
        let work = evolved.len() as f64 * (10.0 + generations.to_f64().unwrap_or(f64::MAX));
        let threads = (work / WORK_A_THREAD) as usize;

        options.progress().begin("advancing");
        self.fill_by_groups(&mut evolved, group_size, threads, options, |Task { grids, out, options, .. }| {
            let mut group = Group::new(self, grids, options)?;
            group.advance(&generations, options)?;
            group.write_states(out, options);
            Ok(())
        })?;
        Ok(evolved)
    }
}
