//! The grids of a stack that are advanced together, and how groups are shared among threads.

use std::ops::Range;

use num_bigint::BigUint;

use super::Stack;
use crate::engine::dense::Dense;
use crate::engine::select;
use crate::model::Grid;
use crate::runtime::{Options, Result, threads};

/// The fewest cell updates that repay a thread.
const UPDATES_A_THREAD: f64 = 1e8;
/// A cell that is a byte takes at least as long as so many that are bits.
const BYTE_EFFORT: f64 = 20.0;

/// One grid, or several side by side, which stay in the engine between steps.
pub(super) struct Group {
    pub(super) dense: Dense,
    /// Room to export the cells, end to end.
    cells: Grid,
}

impl Group {
    /// Ready for about so many generations in all.
    pub(super) fn new(stack: &Stack, grids: Range<usize>, generations: u64, options: &Options) -> Result<Self> {
        if grids.len() == 1 {
            let cells = stack.grid(grids.start)?;
            return Ok(Self { dense: select::dense(&cells, generations, 1, options)?, cells });
        }
        let Stack { cells, like, rules } = stack.part(grids)?;
        Ok(Self { dense: select::together(&like, &cells, &rules, generations, options)?, cells })
    }

    pub(super) fn advance(&mut self, generations: &BigUint, options: &Options) -> Result<()> {
        self.dense.advance_by(self.cells.bits().len(), generations, &mut BigUint::default(), options)
    }

    /// The cells of the grids, end to end.
    pub(super) fn cells(&mut self) -> &Grid {
        self.dense.export_to(&mut self.cells);
        &self.cells
    }
}

/// The work on one group.
pub(super) struct Task<'a, T> {
    pub(super) grids: Range<usize>,
    /// Their part of the result.
    pub(super) out: &'a mut [T],
    /// Takes the fraction of this task that is done.
    pub(super) report: &'a dyn Fn(f64),
    pub(super) options: &'a Options,
}

impl Stack {
    /// How many grids make a [`Group`], if they will take so many `steps` of a `length`.
    pub(super) fn grids_a_group(&self, steps: u64, length: u64, options: &Options) -> usize {
        let boards = select::row_of_boards(&self.like, length).filter(|_| self.rules.is_empty());
        boards.unwrap_or_else(|| self.group_size(self.count(), steps, length, options))
    }

    /// Has `fill` write each group's part of `out`, in which every grid has an equal share. The work on a cell
    /// takes as long as `effort` generations do.
    pub(super) fn fill_by_groups<T: Send>(
        &self,
        out: &mut [T],
        group_size: usize,
        effort: f64,
        options: &Options,
        fill: impl Fn(Task<'_, T>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (groups, share) = (self.count().div_ceil(group_size), out.len() / self.count());
        let slowness = if self.like.rule().base().is_some() { 1.0 } else { BYTE_EFFORT };
        let threads = (self.cells.bits().len() as f64 * effort * slowness / UPDATES_A_THREAD) as usize;
        let threads = threads.clamp(1, options.threads()).min(groups);
        let groups_a_thread = groups.div_ceil(threads);
        let inner = options.silent().with_threads(options.threads() / threads);

        let shares = out.chunks_mut(groups_a_thread * group_size * share).enumerate();
        let outcomes = threads::each(shares, |(thread, out)| {
            for (index, out) in out.chunks_mut(group_size * share).enumerate() {
                let report = |fraction: f64| {
                    if thread == 0 {
                        options.progress().set_fraction((index as f64 + fraction) / groups_a_thread as f64);
                    }
                };
                let first = (thread * groups_a_thread + index) * group_size;
                report(0.0);
                options.progress().check()?;
                fill(Task { grids: first..first + out.len() / share, out, report: &report, options: &inner })?;
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }
}
