//! Looking for the end of a ship.
//!
//! Behind a ship's last rows there is room for as many sparks as ahead of its first, and a depth-first search can be lost
//! among those while the way to the end lies buried. Knowing where the ship must end prunes them all.

use super::Walker;
use crate::search::ships::lookahead::{Batch, MAX_BATCH};
use crate::search::ships::stack::{Label, Stack};

/// A scout lets a ship go on for so many rows of cells, keeps at most so many states at each depth, and has one step to so many
/// of the search's. It leaves alone the top of the stack, whose turn comes soon.
const SCOUTED_PERIODS: usize = 2;
const MOST_SCOUTED: usize = 1 << 14;
const STEPS_A_SCOUT: i64 = 24;
const BURIED: usize = 8 * MAX_BATCH;

impl Walker<'_> {
    /// Looks for ships that end soon after the next few states at the bottom of the stack, and puts them on top.
    pub(super) fn scout_if_due(&mut self) {
        if self.credit <= 0 || self.scouted + BURIED >= self.stacks[0].len() {
            return;
        }
        let (plans, size) = (&self.shared.plans, 64 * self.lookahead.lanes());
        let (words, rows, steps) =
            (plans.words(), SCOUTED_PERIODS * plans.strip.speed.period() as usize, self.steps.len());
        let empty = Stack(vec![Vec::new(); words + 1]);
        let mut level = empty.clone();
        for state in self.scouted..self.scouted + size {
            if Label(self.stacks[0].labels()[state]).depth() > self.shared.task_depth() {
                level.push(self.stacks[0].0.iter().map(|list| list[state]));
            }
        }
        self.scouted += size;
        let last = (rows + plans.length).next_multiple_of(plans.by_class.len());
        for row in 0..last {
            let (mut next, class, free) = (empty.clone(), row % plans.by_class.len(), rows.saturating_sub(row));
            for first in (0..level.len()).step_by(size) {
                if next.len() >= MOST_SCOUTED {
                    break;
                }
                let count = size.min(level.len() - first);
                level.copy_to(&mut self.batch, first..first + count);
                if let Some(kept) =
                    self.lookahead.look(&self.batch[..words], Batch { class, count, most: MOST_SCOUTED, free })
                {
                    self.push_children(&mut next, count, &kept);
                }
                self.credit -= STEPS_A_SCOUT;
            }
            level = next;
        }
        if level.len() == 0 {
            self.steps.truncate(steps);
        }
        self.stacks[0].0.iter_mut().zip(level.0).for_each(|(list, ended)| list.extend(ended));
    }
}
