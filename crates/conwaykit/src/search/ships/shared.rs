//! What the walkers of a strip have in common.

use std::ops::Range;
use std::sync::Mutex;

use super::plan::Plans;
use super::seen::Seen;

/// The ships of a strip are dealt into so many tasks by their first rows.
pub(super) const TASKS: u64 = 1 << 20;

pub(super) struct Shared {
    pub(super) plans: Plans,
    pub(super) seen: Mutex<Seen>,
    pub(super) tasks: Range<u64>,
}

impl Shared {
    pub(super) fn new(plans: Plans, tasks: Range<u64>, bytes: u64) -> Self {
        Self { seen: Mutex::new(Seen::new(plans.words() + 1, bytes)), plans, tasks }
    }

    /// How many rows settle the task of a ship. With fewer, one task would have most of the work. With more, every shard
    /// would repeat much of it. Checkpoints depend on this and on [`Shared::is_ours`].
    pub(super) fn task_depth(&self) -> usize {
        (self.plans.strip.speed.period() as usize + 1).max(8)
    }

    pub(super) fn is_ours(&self, rows: &[u32]) -> bool {
        let mix = |hash: u64, &row: &u32| (hash ^ hash >> 32 ^ u64::from(row)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.tasks.contains(&(rows.iter().fold(1, mix) >> (64 - TASKS.ilog2())))
    }

    /// A bit for each subperiod that the last rows of a state do not have.
    pub(super) fn ruled_out(&self, word: impl Fn(usize) -> u64) -> u64 {
        let is_live =
            |cell: u16| usize::from(cell).checked_sub(1).is_some_and(|bit| word(bit / 64) >> (bit % 64) & 1 == 1);
        let differs = self.plans.subperiods.iter().map(|pairs| pairs.iter().any(|&[a, b]| is_live(a) != is_live(b)));
        differs.enumerate().map(|(bit, differs)| u64::from(differs) << bit).sum()
    }
}
