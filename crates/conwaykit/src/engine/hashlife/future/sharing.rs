//! A thread's part in sharing out the squares of one level.

use super::Pass;
use crate::engine::hashlife::node::{CLAIMED, UNKNOWN};
use crate::engine::hashlife::offers::Task;
use crate::engine::hashlife::store::Stop;
use crate::model::pattern::tree::Id;

/// So few squares mostly overlap round one active spot, and two threads would only get in each other's way.
const FEWEST_SHARED: usize = 16;

impl Pass<'_> {
    /// Works out those squares that no other thread starts on first, and meanwhile offers the later half.
    pub(super) fn share(&mut self, mut ids: &[Id], task: Task) -> Result<(), Stop> {
        while !ids.is_empty()
            && let Some(worker) = &self.worker
        {
            if worker.is_dismissed() {
                return Err(Stop::OtherStopped);
            }
            let half = ids.len().div_ceil(2);
            let is_offered = ids.len() >= FEWEST_SHARED && worker.offer(task, &ids[half..]);
            let (batch, rest) = ids.split_at(if is_offered { half } else { ids.len().min(self.plan.batch_size) });
            let outcome = if is_offered { self.share(batch, task) } else { self.claim_and_work_out(batch, task) };
            if is_offered && let Some(worker) = &self.worker {
                worker.withdraw();
            }
            outcome?;
            ids = rest;
        }
        Ok(())
    }

    /// If it stops, it gives up its unfinished claims. Only a claim's owner may, or a finished future could be lost.
    fn claim_and_work_out(&mut self, batch: &[Id], task: Task) -> Result<(), Stop> {
        let (squares, mut claimed) = (self.shaper.finder.squares, self.list());
        claimed.clear();
        claimed.extend(batch.iter().filter(|&&id| squares.node(id).claim(task.span)));
        let outcome = self.work_out(&claimed, task);
        if outcome.is_err() {
            let unfinished = claimed.iter().filter(|&&id| squares.node(id).future(task.span) == CLAIMED);
            unfinished.for_each(|&id| squares.node(id).remember(task.span, UNKNOWN));
        }
        if let Some(worker) = &self.worker {
            worker.finish(task.level);
        }
        self.spare_lists.push(claimed);
        outcome
    }

    /// Takes up offers of at most this level while it waits.
    #[inline]
    pub(crate) fn help_until(&mut self, highest: u32, is_done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        let mut ids = Vec::new();
        while !is_done(self) {
            let Some(worker) = self.worker.as_mut().filter(|worker| !worker.is_dismissed()) else {
                return Err(Stop::OtherStopped);
            };
            if let Some(task) = worker.take(highest, &mut ids) {
                self.share(&ids, task)?;
            } else if let Some(worker) = &self.worker {
                worker.wait(highest, || is_done(self));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::hashlife::HashLife;
    use crate::engine::hashlife::finder::{Finder, Runs};
    use crate::engine::hashlife::future::Plan;
    use crate::engine::hashlife::node::Span;
    use crate::engine::hashlife::offers::Offers;
    use crate::engine::hashlife::shapes::Shaper;
    use crate::engine::hashlife::store::NODES;
    use crate::runtime::limit::Limit;
    use crate::runtime::options::Options;
    use crate::testing::Dice;
    use crate::testing::plane::soup;

    #[test]
    fn a_thread_that_stops_gives_up_its_own_claims_and_no_others() {
        let engine = HashLife::new(&soup(&mut Dice::new(13), [1024, 1024]), &Options::new()).unwrap();
        let (store, offers) = (&engine.workers.store, Offers::new(2));
        let limit = Limit::default().within(Duration::ZERO);
        let finder = Finder::new(store, Runs::default(), &limit, 2);
        let plan = Plan { digits: 31u8.into(), stamp: 1, batch_size: 4, layering: None, bits: None };
        let mut pass = Pass::new(Shaper::new(finder, engine.kernel.leaves(false)), &plan, Some(offers.worker(0)));
        let task = Task { level: pass.lowest + 1, span: Span::Full, is_layered: false };
        let (squares, root) = (store.squares(), &engine.root);
        let quarters = |ids: Vec<Id>, _| ids.into_iter().flat_map(|id| squares.node(id).quad()).collect();
        let ids = (task.level..root.level).fold(vec![root.layers[0]], quarters);
        assert!(ids.len() >= FEWEST_SHARED);

        // A spare list still holds what it was last used for, such as a square that another thread has claimed.
        let others = root.layers[0];
        assert!(squares.node(others).claim(task.span));
        pass.spare_lists.push(vec![others]);
        assert_eq!(pass.share(&ids, task), Err(Stop::Paused));
        let is_claimed = |&id: &Id| squares.node(id).future(task.span) == CLAIMED;
        assert_eq!((0..store.counts()[NODES] as Id).filter(is_claimed).collect::<Vec<_>>(), [others]);
    }
}
