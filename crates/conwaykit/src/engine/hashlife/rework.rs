//! How much of what a collection throws away would be needed again.
//!
//! Some patterns seldom meet an old square. Theirs is best kept a small store, which stays in the cache and takes no
//! fresh memory. Others live on old squares, and would take many times as long. To tell them apart, a few of the
//! squares that a collection would drop are kept as *probes*, and their futures are forgotten. If a probe gets a future
//! again, then so would about as many others as it stands for. Probes can be set without dropping anything.

use super::collect::Marks;
use super::store::{NODES, Squares, Store};
use crate::model::pattern::tree::Id;

/// The nodes that are sampled each time.
const SAMPLES: usize = 256;
/// A store with fewer nodes takes little time to fill, and one of more bytes is past the cache anyway.
const FEWEST_NODES: usize = if cfg!(test) { 1 << 11 } else { 1 << 17 };
const MOST_BYTES: u64 = 32 << 20;
/// What a pattern goes on using is tens of times the nodes that hold it, and must be made again after each collection.
const NODES_A_KEPT_NODE: usize = if cfg!(test) { 16 } else { 256 };
/// Collecting pays while no more than this share of the work is rework.
const MOST_REWORK: f64 = 0.4;

struct Probe {
    id: Id,
    /// How many nodes it stands for.
    weight: usize,
}

#[derive(Default)]
pub(super) struct Probes {
    /// The oldest first.
    probes: Vec<Probe>,
    /// The first node that has been made since probes were set, or since the last collection.
    fresh: usize,
}

/// Whether the store's nodes have filled their index, at a size at which to collect may be better than to grow.
pub(super) fn is_worth_probing(store: &Store) -> bool {
    store.must_grow(NODES) && store.counts()[NODES] >= FEWEST_NODES && store.bytes() <= MOST_BYTES
}

impl Probes {
    /// Reads the probes and sets more. If a collection would pay, it gives what to keep: the probes and what is `needed`.
    pub(super) fn judge(&mut self, store: &Store, needed: Marks) -> Option<Marks> {
        let (squares, count, has_probed) = (store.squares(), store.counts()[NODES], self.fresh > 0);
        let revived = self.probes.extract_if(.., |probe| squares.node(probe.id).has_future());
        let rework: usize = revived.map(|probe| probe.weight).sum();
        let pays = has_probed
            && rework as f64 <= MOST_REWORK * (count - self.fresh) as f64
            && NODES_A_KEPT_NODE * needed.counts[NODES] <= count;
        self.set(squares, count, &needed);
        pays.then(|| needed.with(store, self.probes.iter().map(|probe| probe.id)))
    }

    /// Sets probes among the fresh nodes that are not `needed`.
    fn set(&mut self, squares: Squares, count: usize, needed: &Marks) {
        // An odd stride does not fall in with the runs in which nodes are made.
        let weight = ((count - self.fresh) / SAMPLES) | 1;
        for id in (self.fresh..count).step_by(weight).map(|id| id as Id) {
            let node = squares.node(id);
            if needed.renamed(id).is_none() && node.has_future() {
                node.reset(node.quad());
                self.probes.push(Probe { id, weight });
            }
        }
        self.fresh = count;
        self.thin();
    }

    /// Fewer probes stand for the same, and the older they are, the fewer.
    fn thin(&mut self) {
        let mut seen = [0; usize::BITS as usize];
        self.probes.reverse();
        self.probes.retain_mut(|probe| {
            let seen = &mut seen[probe.weight.ilog2() as usize];
            *seen += 1;
            if *seen > SAMPLES {
                probe.weight *= 2;
            }
            *seen <= SAMPLES || *seen % 2 == 0
        });
        self.probes.reverse();
    }

    /// Follows a collection, which may have dropped them.
    pub(super) fn rename(&mut self, marks: &Marks) {
        self.fresh = marks.counts[NODES];
        self.probes.retain_mut(|probe| marks.renamed(probe.id).map(|id| probe.id = id).is_some());
    }
}
