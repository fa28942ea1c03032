//! One thread's way to the squares of a store, which makes those that are missing.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::index::Slots;
use super::node::Node;
use super::store::{LEAVES, NODES, Squares, Stop, Store, hash_of_leaf, hash_of_quad};
use crate::model::pattern::tree::{EMPTY, Id, LEAF_FLAG, Quad};
use crate::runtime::Limit;
use crate::runtime::simd::prefetch;

/// The numbers of nodes and of leaves that a thread has reserved, and not used yet.
pub(super) type Runs = [Range<u32>; 2];

pub(super) struct Finder<'a> {
    pub(super) squares: Squares<'a>,
    pub(super) runs: Runs,
    /// When to stop for more threads.
    pub(super) alone_until: Option<Instant>,
    /// How much the store may hold before it pauses.
    pub(super) most_bytes: Option<u64>,
    store: &'a Store,
    slots: [Slots<'a>; 2],
    limit: &'a Limit,
    threads: usize,
    /// Only a pause that follows some work is sure not to stall the caller.
    has_worked: bool,
}

impl<'a> Finder<'a> {
    /// A finder for one of so many threads.
    pub(super) fn new(store: &'a Store, runs: Runs, limit: &'a Limit, threads: usize) -> Self {
        let (squares, slots) = (store.squares(), store.slots(threads > 1));
        Self { squares, runs, alone_until: None, most_bytes: None, store, slots, limit, threads, has_worked: false }
    }

    #[inline(always)]
    pub(super) fn node(&self, id: Id) -> Node<'a> {
        self.squares.node(id)
    }

    #[inline(always)]
    pub(super) fn quad(&self, id: Id) -> Quad {
        self.node(id).quad()
    }

    /// Lists the nodes with these quarters. Each loop is short and has no branch to mispredict, so
    /// that many of its cache misses overlap. If it stops, the list holds squares, but not the right ones.
    pub(super) fn find_all(&mut self, quads: &[Quad], ids: &mut Vec<Id>) -> Result<(), Stop> {
        let (squares, slots) = (self.squares, self.slots[NODES]);
        ids.clear();
        ids.resize(quads.len(), EMPTY);
        let hash = |quad: Quad| hash_of_quad(bytemuck::cast(quad));
        quads.iter().for_each(|&quad| slots.prefetch(hash(quad)));
        for (id, &quad) in ids.iter_mut().zip(quads) {
            *id = slots.guess(hash(quad));
            prefetch(squares.node(*id).0);
        }
        for (quads, ids) in quads.chunks(64).zip(ids.chunks_mut(64)) {
            let is_wrong =
                |(&quad, &id): (&Quad, &Id)| u64::from(differ(squares.node(id).halves(), bytemuck::cast(quad)));
            let mut wrong = quads.iter().zip(&*ids).rfold(0, |wrong, pair| wrong << 1 | is_wrong(pair));
            while wrong != 0 {
                let index = wrong.trailing_zeros() as usize;
                ids[index] = self.find(quads[index])?;
                wrong &= wrong - 1;
            }
        }
        Ok(())
    }

    /// The node with these quarters.
    #[inline(always)]
    pub(super) fn find(&mut self, quad: Quad) -> Result<Id, Stop> {
        let halves: [u64; 2] = bytemuck::cast(quad);
        if !differ(halves, [0; 2]) {
            return Ok(EMPTY);
        }
        let (new, squares) = (self.next_number(NODES)?, self.squares);
        let is_it = |id| !differ(squares.node(id).halves(), halves);
        let id = self.slots[NODES].find_or_add(hash_of_quad(halves), is_it, new, || squares.node(new).reset(quad));
        self.runs[NODES].start += u32::from(id == new);
        Ok(id)
    }

    /// Adds the leaves with these cells to a list, overlapping their cache misses.
    #[inline(always)]
    pub(super) fn find_leaves<const WORDS: usize, const MOST: usize>(
        &mut self,
        leaves: &[[u64; WORDS]],
        ids: &mut Vec<Id>,
    ) -> Result<(), Stop> {
        let mut hashes = [0; MOST];
        for (leaf, hash) in leaves.iter().zip(&mut hashes) {
            *hash = hash_of_leaf(WORDS, |index| leaf[index]);
            self.slots[LEAVES].prefetch(*hash);
        }
        hashes[..leaves.len()].iter().for_each(|&hash| self.prefetch_leaf(self.slots[LEAVES].guess(hash), WORDS));
        for (leaf, hash) in leaves.iter().zip(hashes) {
            ids.push(self.find_hashed_leaf(leaf, hash)?);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn prefetch_leaf(&self, id: Id, words: usize) {
        self.squares.words(id, words).iter().step_by(8).for_each(prefetch);
    }

    /// The leaf with these cells.
    pub(super) fn find_leaf<const WORDS: usize>(&mut self, leaf: &[u64; WORDS]) -> Result<Id, Stop> {
        self.find_hashed_leaf(leaf, hash_of_leaf(WORDS, |index| leaf[index]))
    }

    /// As [`Finder::find_leaf`], for leaves whose length is known only at run time.
    pub(super) fn find_long_leaf(&mut self, leaf: &[u64]) -> Result<Id, Stop> {
        if leaf.iter().fold(0, |any, word| any | word) == 0 {
            return Ok(EMPTY);
        }
        let (new, squares) = (self.next_number(LEAVES)?, self.squares);
        let beside = |number| squares.words(number, leaf.len()).iter().zip(leaf);
        let is_it = |number| beside(number).all(|(word, &cells)| word.load(Relaxed) == cells);
        let write = || beside(new).for_each(|(word, &cells)| word.store(cells, Relaxed));
        let number = self.slots[LEAVES].find_or_add(hash_of_leaf(leaf.len(), |index| leaf[index]), is_it, new, write);
        self.runs[LEAVES].start += u32::from(number == new);
        Ok(number | LEAF_FLAG)
    }

    #[inline(always)]
    fn find_hashed_leaf<const WORDS: usize>(&mut self, leaf: &[u64; WORDS], hash: u64) -> Result<Id, Stop> {
        if !differ(*leaf, [0; WORDS]) {
            return Ok(EMPTY);
        }
        let (new, squares) = (self.next_number(LEAVES)?, self.squares);
        let write = || squares.words(new, WORDS).iter().zip(leaf).for_each(|(word, &cells)| word.store(cells, Relaxed));
        let number = self.slots[LEAVES].find_or_add(hash, |number| !differ(squares.leaf(number), *leaf), new, write);
        self.runs[LEAVES].start += u32::from(number == new);
        Ok(number | LEAF_FLAG)
    }

    #[inline(always)]
    fn next_number(&mut self, kind: usize) -> Result<u32, Stop> {
        if self.runs[kind].is_empty() {
            self.reserve(kind)?;
        }
        Ok(self.runs[kind].start)
    }

    /// Reserves more numbers, unless it is time to stop.
    #[cold]
    fn reserve(&mut self, kind: usize) -> Result<(), Stop> {
        if std::mem::replace(&mut self.has_worked, true) {
            if self.limit.is_due() || self.most_bytes.is_some_and(|most| self.store.bytes() > most) {
                return Err(Stop::Paused);
            }
            if self.alone_until.is_some_and(|until| Instant::now() >= until) {
                return Err(Stop::NeedsThreads);
            }
        }
        self.runs[kind] = self.store.reserve(kind, self.threads)?;
        Ok(())
    }
}

#[inline(always)]
fn differ<const WORDS: usize>(a: [u64; WORDS], b: [u64; WORDS]) -> bool {
    a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b)) != 0
}
