//! Finding the squares that are still needed, and closing up the store around them.

use std::sync::atomic::Ordering::Relaxed;

use super::node::{Span, UNKNOWN};
use super::store::Store;
use crate::model::grid::bits::set_bits;
use crate::model::pattern::tree::{Id, LEAF_FLAG};

/// A set of nodes and leaves, which can number its members.
pub(super) struct Marks {
    bits: [Vec<u64>; 2],
    /// The members before each word of `bits`.
    before: [Vec<u32>; 2],
    pub(super) counts: [usize; 2],
}

/// Whether a square is a leaf, as an index, and its number.
fn split(id: Id) -> (usize, usize) {
    (usize::from(id & LEAF_FLAG != 0), (id & !LEAF_FLAG) as usize)
}

impl Marks {
    /// The empty squares, the roots, and every part of those; and all their known futures if `with_futures`.
    pub(super) fn new(store: &Store, roots: impl IntoIterator<Item = Id>, with_futures: bool) -> Self {
        let mut bits = store.counts().map(|count| vec![0u64; count.div_ceil(64)]);
        bits.iter_mut().for_each(|bits| bits[0] = 1);
        Self::marked(store, bits, roots, with_futures)
    }

    /// The same with more roots, and every part of those.
    pub(super) fn with(self, store: &Store, roots: impl IntoIterator<Item = Id>) -> Self {
        Self::marked(store, self.bits, roots, false)
    }

    fn marked(store: &Store, mut bits: [Vec<u64>; 2], roots: impl IntoIterator<Item = Id>, with_futures: bool) -> Self {
        let mut stack: Vec<_> = roots.into_iter().collect();
        while let Some(id) = stack.pop() {
            let (kind, number) = split(id);
            if id == UNKNOWN || bits[kind][number / 64] >> (number % 64) & 1 == 1 {
                continue;
            }
            bits[kind][number / 64] |= 1 << (number % 64);
            if kind == 0 {
                let node = store.squares().node(id);
                stack.extend(with_futures.then(|| node.future(Span::Full)).into_iter().chain(node.quad()));
            }
        }
        let mut counts = [0; 2];
        let before = [0, 1].map(|kind| {
            let count_from = |word: &u64| {
                counts[kind] += word.count_ones() as usize;
                counts[kind] as u32 - word.count_ones()
            };
            bits[kind].iter().map(count_from).collect()
        });
        Self { bits, before, counts }
    }

    /// What a member is called once the others have gone.
    pub(super) fn renamed(&self, id: Id) -> Option<Id> {
        let (kind, number) = split(id);
        let (word, bit) = (*self.bits[kind].get(number / 64)?, 1 << (number % 64));
        (word & bit != 0).then(|| (self.before[kind][number / 64] + (word & (bit - 1)).count_ones()) | id & LEAF_FLAG)
    }

    /// The nodes, or the leaves, in order and without the empty one.
    pub(super) fn members(&self, of_leaves: bool) -> impl Iterator<Item = Id> {
        let words = (0..).step_by(64).zip(&self.bits[usize::from(of_leaves)]);
        let numbers = words.flat_map(|(first, &word)| set_bits(word).map(move |bit| first + bit as Id));
        numbers.skip(1).map(move |number: Id| if of_leaves { number | LEAF_FLAG } else { number })
    }

    /// Throws away every other square. A future that goes is forgotten.
    pub(super) fn compact(&self, store: &mut Store, threads: usize) {
        let (squares, words) = (store.squares(), store.leaf_words);
        for (new, old) in (1..).zip(self.members(true)) {
            for (to, from) in squares.words(new, words).iter().zip(squares.words(old, words)) {
                to.store(from.load(Relaxed), Relaxed);
            }
        }
        let renamed = |id| self.renamed(id).unwrap_or(UNKNOWN);
        for (new, old) in (1..).zip(self.members(false)) {
            let (new, old) = (squares.node(new), squares.node(old));
            let (full, (stamp, partial)) = (old.future(Span::Full), old.partial());
            new.reset(old.quad().map(renamed));
            new.remember(Span::Full, renamed(full));
            new.remember(Span::Partial(stamp), renamed(partial));
        }
        store.truncate(self.counts, threads);
    }
}
