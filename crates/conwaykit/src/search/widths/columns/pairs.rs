//! Finding the pairs of columns that are worth a place in the graph.
//!
//! Nearly every pair that the rule allows leads to a dead end within a few columns. So each is *probed*, by adding
//! columns depth first, and only those that get far are stored. A probe that is in doubt keeps its pair: a useless
//! node costs only memory, but a missing one would cost the truth. Of the pairs that a symmetry maps onto each other,
//! only one is probed.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use hashbrown::HashSet;

use super::graph::{BYTES_A_NODE, check_memory};
use super::history::{History, Pair, Shape, Symmetries};
use super::neighbours::{Side, count_histories, each_history};
use crate::runtime::{Error, Limit, Result, threads};

/// A probe succeeds when it has added this many columns in a row,
const PROBE_DEPTH: usize = 12;
/// or has tried this many in all.
const PROBE_COLUMNS: usize = 2_000;
/// With more histories than this for one column, the pairs would take days.
const MOST_HISTORIES: f64 = 3e8;
/// Threads take items in about this many batches.
const BATCHES: usize = 1 << 16;
/// Fewer items than this are not worth a thread.
const ITEMS_A_THREAD: usize = 16;

pub(super) struct PairFinder<'a> {
    pub(super) shape: Shape,
    pub(super) wraps: bool,
    /// Whether the rule is the same from left to right as from right to left.
    pub(super) can_mirror: bool,
    pub(super) rightwards: &'a Side,
    pub(super) leftwards: &'a Side,
    pub(super) symmetries: &'a Symmetries,
    pub(super) limit: &'a Limit,
}

/// What one thread has found, and how many candidates it has looked at.
struct Finds<'a> {
    pairs: Vec<Pair>,
    tried: usize,
    /// The pairs that all threads have found, and those that were found before.
    total: &'a AtomicUsize,
}

impl PairFinder<'_> {
    /// Every pair that is part of a cycle at some width, and a few more, in ascending order.
    pub(super) fn find(&self) -> Result<Vec<Pair>> {
        let seeds = self.least_histories()?;
        let found = if self.wraps { self.on_torus(&seeds)? } else { self.in_box(&seeds)? };
        drop(seeds);
        self.check_room(found.len())?;
        let mut pairs: Vec<Pair> = found.into_iter().flat_map(|pair| self.symmetries.pair_images(pair)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
    }

    /// One of each class of the histories that any column of a torus, or the first of a box, can have. They are
    /// shuffled, so that the pace of the first few foretells that of the rest.
    fn least_histories(&self) -> Result<Vec<History>> {
        let steps = self.rightwards.steps(!self.wraps);
        let count = count_histories(self.shape, steps);
        if count > MOST_HISTORIES {
            return Err(Error::too_large(format!("one column has {count:.1e} possible histories, which is too many")));
        }
        check_memory(2 * size_of::<History>() * count as usize / self.symmetries.len(), self.limit)?;
        let (mut least, mut tried) = (Vec::new(), 0);
        let listed = each_history(self.shape, steps, |history| {
            if self.symmetries.is_least(history) {
                least.push(history);
            }
            tried += 1;
            stop_on_error(self.limit.check_at(tried))
        });
        listed.break_value().map_or(Ok(()), Err)?;
        least.sort_unstable_by_key(|history| (!history).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        Ok(least)
    }

    /// On a torus, the columns go on for ever in both directions.
    fn on_torus(&self, seeds: &[History]) -> Result<Vec<Pair>> {
        let mut found = self.gather(seeds, 0, |&left, finds| {
            self.rightwards.each_ahead_of_any(left, |right| {
                let is_left_to_mirror = self.can_mirror && left.count_ones() > right.count_ones();
                let is_wanted = !is_left_to_mirror
                    && self.probe(self.rightwards, left, right)
                    && self.probe(self.leftwards, right, left);
                self.consider([left, right], is_wanted, finds)
            })
        })?;
        if self.can_mirror {
            let mirrored: Vec<Pair> = found.iter().map(|&[left, right]| [right, left]).collect();
            found.extend(mirrored);
        }
        Ok(found)
    }

    /// In a box, only what can be reached from the left wall counts. A wall is written as a dead column.
    fn in_box(&self, seeds: &[History]) -> Result<Vec<Pair>> {
        let mut newest = self.gather(seeds, 0, |&first, finds| {
            self.consider([0, first], self.probe(self.rightwards, 0, first), finds)
        })?;
        let mut known: HashSet<Pair> = newest.iter().copied().collect();
        while !newest.is_empty() {
            // What may follow a dead column may follow the wall, and is known already.
            newest.retain(|&[_, right]| right != 0);
            newest = self.gather(&newest, known.len(), |&[left, right], finds| {
                self.rightwards.each_ahead(left, right, |further| {
                    let least = self.symmetries.pair_images([right, further]).fold([right, further], Pair::min);
                    let is_wanted = !known.contains(&least) && self.probe(self.rightwards, right, further);
                    self.consider(least, is_wanted, finds)
                })
            })?;
            newest.retain(|&pair| known.insert(pair));
        }
        Ok(known.into_iter().collect())
    }

    /// Runs `work` on every item, on all threads, and returns the pairs that it wanted.
    fn gather<T: Sync>(
        &self,
        items: &[T],
        found_before: usize,
        work: impl Fn(&T, &mut Finds) -> ControlFlow<Error> + Sync,
    ) -> Result<Vec<Pair>> {
        let (taken, total, has_failed) = (AtomicUsize::new(0), AtomicUsize::new(found_before), AtomicBool::new(false));
        let (since, batch) = (Instant::now(), items.len().div_ceil(BATCHES));
        let take_items = |finds: &mut Finds| -> Result<()> {
            while !has_failed.load(Relaxed) {
                let start = taken.fetch_add(batch, Relaxed);
                if start >= items.len() {
                    break;
                }
                let end = items.len().min(start + batch);
                let fraction = end as f64 / items.len() as f64;
                self.limit.options().progress().set_fraction(fraction);
                self.limit.check_pace(since, fraction)?;
                items[start..end].iter().try_for_each(|item| work(item, finds)).break_value().map_or(Ok(()), Err)?;
            }
            Ok(())
        };
        let threads = self.limit.options().threads().min(items.len().div_ceil(ITEMS_A_THREAD));
        let finds = threads::each(0..threads, |_| -> Result<Vec<Pair>> {
            let mut finds = Finds { pairs: Vec::new(), tried: 0, total: &total };
            take_items(&mut finds).inspect_err(|_| has_failed.store(true, Relaxed))?;
            Ok(finds.pairs)
        });
        Ok(finds.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn consider(&self, pair: Pair, is_wanted: bool, finds: &mut Finds) -> ControlFlow<Error> {
        if is_wanted {
            stop_on_error(self.check_room(finds.total.fetch_add(1, Relaxed) + 1))?;
            finds.pairs.push(pair);
        }
        finds.tried += 1;
        stop_on_error(self.limit.check_at(finds.tried))
    }

    /// Refuses so many pairs if they and their images would be too large a graph.
    fn check_room(&self, pairs: usize) -> Result<()> {
        check_memory(pairs.saturating_mul(self.symmetries.len() * BYTES_A_NODE), self.limit)
    }

    /// False only if every way of adding columns to these two comes to a dead end.
    fn probe(&self, side: &Side, behind: History, column: History) -> bool {
        self.probe_further(side, behind, column, PROBE_DEPTH, &mut { PROBE_COLUMNS })
    }

    fn probe_further(&self, side: &Side, behind: History, column: History, depth: usize, tries: &mut usize) -> bool {
        if depth == 0 || *tries == 0 || (!self.wraps && side.ends_at_wall(behind, column)) {
            return true;
        }
        *tries -= 1;
        let searched = side.each_ahead(behind, column, |ahead| {
            if self.probe_further(side, column, ahead, depth - 1, tries) { Break(()) } else { Continue(()) }
        });
        searched.is_break()
    }
}

fn stop_on_error(outcome: Result<()>) -> ControlFlow<Error> {
    outcome.map_or_else(Break, Continue)
}
