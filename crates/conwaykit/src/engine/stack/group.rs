//! The grids of a stack that are advanced together, and how groups are shared among threads.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Stack;
use crate::engine::dense::{Dense, Meter};
use crate::engine::select;
use crate::model::Grid;
use crate::runtime::simd::packing;
use crate::runtime::{Options, Result, threads};

pub(super) enum Group {
    Alone(Grid),
    /// The engine, and room to export its cells.
    SideBySide(Dense, Vec<u64>),
}

impl Group {
    /// Several grids must start at a multiple of the number that a vector holds.
    pub(super) fn new(stack: &Stack, grids: Range<usize>, options: &Options) -> Result<Self> {
        let each = stack.cells_each();
        match select::stack_capacity(&stack.like, options) {
            Some(capacity) if grids.len() > 1 => {
                let words = &stack.cells.bits().words()[grids.start * each / 64..];
                Ok(Self::SideBySide(Dense::stack(&stack.like, words, options)?, vec![0; capacity * each / 64]))
            }
            _ => Ok(Self::Alone(stack.alone(grids.start))),
        }
    }

    pub(super) fn advance(&mut self, generations: &BigUint, options: &Options) -> Result<()> {
        options.progress().check()?;
        match self {
            Self::Alone(grid) => grid.advance(generations.clone(), options),
            Self::SideBySide(dense, _) => {
                let generations = generations.to_u64().expect("only short steps are taken side by side");
                dense.run(generations, Meter { progress: options.progress(), total: 1.0 })
            }
        }
    }

    /// The cells of the grids that are not in state 0, end to end.
    pub(super) fn cells(&mut self) -> &[u64] {
        match self {
            Self::Alone(grid) => grid.bits().words(),
            Self::SideBySide(dense, cells) => {
                dense.export(cells);
                cells
            }
        }
    }

    /// Writes the states of the grids, end to end.
    pub(super) fn write_states(&mut self, out: &mut [u8], options: &Options) {
        match self {
            Self::Alone(grid) => grid.take_states(0, out),
            Self::SideBySide(..) => packing::unpack(options.level(), self.cells(), out),
        }
    }
}

/// The work on one group.
pub(super) struct Task<'a> {
    pub(super) grids: Range<usize>,
    /// Their part of the result.
    pub(super) out: &'a mut [u8],
    /// Room for bits, which a thread keeps from one group to the next.
    pub(super) held: &'a mut Vec<u64>,
    /// Takes the fraction of this task that is done.
    pub(super) report: &'a dyn Fn(f64),
    pub(super) options: &'a Options,
}

impl Stack {
    /// Has `fill` write each group's part of `out`, in which every grid has an equal share, on up to so many threads.
    pub(super) fn fill_by_groups(
        &self,
        out: &mut [u8],
        group_size: usize,
        threads: usize,
        options: &Options,
        fill: impl Fn(Task<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (groups, bytes_each) = (self.count().div_ceil(group_size), out.len() / self.count());
        let threads = threads.clamp(1, options.threads()).min(groups);
        let groups_a_thread = groups.div_ceil(threads);
        let inner = options.silent().with_threads(options.threads() / threads);

        let shares = out.chunks_mut(groups_a_thread * group_size * bytes_each).enumerate();
        let outcomes = threads::each(shares, |(thread, out)| {
            let mut held = Vec::new();
            for (index, out) in out.chunks_mut(group_size * bytes_each).enumerate() {
                let report = |fraction: f64| {
                    if thread == 0 {
                        options.progress().set_fraction((index as f64 + fraction) / groups_a_thread as f64);
                    }
                };
                let first = (thread * groups_a_thread + index) * group_size;
                report(0.0);
                let grids = first..first + out.len() / bytes_each;
                fill(Task { grids, out, held: &mut held, report: &report, options: &inner })?;
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }
}
