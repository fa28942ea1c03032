//! A thread's part in sharing out the squares of one level.

use super::Pass;
use crate::plane::hashlife::node::{CLAIMED, UNKNOWN};
use crate::plane::hashlife::store::Stop;
use crate::plane::hashlife::team::Task;
use crate::plane::tree::Id;

/// So few squares mostly overlap round one active spot, and two threads would only get in each other's way.
const FEWEST_SHARED: usize = 16;
/// A thread with nothing to do gives up its core after looking so many times.
const LOOKS_BEFORE_YIELDING: u32 = 1 << 15;

impl Pass<'_> {
    /// Works out those squares that no other thread starts on first, and meanwhile offers the later half.
    pub(super) fn share(&mut self, mut ids: &[Id], task: Task) -> Result<(), Stop> {
        let mut claimed = self.list();
        while !ids.is_empty()
            && let Some(member) = &self.member
        {
            if member.is_dismissed() {
                return Err(Stop::Recalled);
            }
            let half = ids.len().div_ceil(2);
            let is_offered = ids.len() >= FEWEST_SHARED && member.offer(task, &ids[half..]);
            let (batch, rest) = ids.split_at(if is_offered { half } else { ids.len().min(self.plan.abreast) });
            let squares = self.shaper.finder.squares;
            let outcome = if is_offered {
                self.share(batch, task)
            } else {
                claimed.clear();
                claimed.extend(batch.iter().filter(|&&id| squares.node(id).claim(task.span)));
                self.work_out(&claimed, task)
            };
            if is_offered && let Some(member) = &self.member {
                member.withdraw();
            }
            if outcome.is_err() {
                let unfinished = claimed.iter().filter(|&&id| squares.node(id).future(task.span) == CLAIMED);
                unfinished.for_each(|&id| squares.node(id).remember(task.span, UNKNOWN));
                return outcome;
            }
            ids = rest;
        }
        self.spare_lists.push(claimed);
        Ok(())
    }

    /// Takes up offers of at most this level while it waits.
    #[inline]
    pub(super) fn help_until(&mut self, highest: u32, is_done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        let (mut ids, mut looks) = (Vec::new(), 0);
        while !is_done(self) {
            let Some(member) = self.member.as_mut().filter(|member| !member.is_dismissed()) else {
                return Err(Stop::Recalled);
            };
            if let Some(task) = member.take(highest, &mut ids) {
                self.share(&ids, task)?;
                looks = 0;
            } else if looks < LOOKS_BEFORE_YIELDING {
                looks += 1;
                std::hint::spin_loop();
            } else {
                std::thread::yield_now();
            }
        }
        Ok(())
    }
}
