//! Every distinct square, stored once.
//!
//! Nodes fill one stretch of memory from its start and leaves from its end, so that either may take
//! what the other leaves of the budget. Each thread reserves a run of numbers at a time, and fills it alone.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::index::{Index, Slots, mix};
use super::node::{NODE_WORDS, Node, Span};
use crate::model::pattern::tree::{Id, LEAF_FLAG};
use crate::runtime::memory::{HUGE_PAGE_WORDS, Shared};
use crate::runtime::{Error, Result, memory, threads};

/// The two kinds of square, as indices.
pub(super) const NODES: usize = 0;
pub(super) const LEAVES: usize = 1;

/// The longest run of numbers. The clock and the progress handle are looked at between runs.
const LONGEST_RUN: usize = 1 << 10;
/// Enough for the squares that the deepest tree needs around a small pattern.
const LEAST_BYTES: u64 = 1 << 17;
/// The fewest squares that repay a thread when an index is filled.
const SQUARES_A_THREAD: usize = 1 << 15;

/// Why work on the store stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stop {
    /// Another thread has stopped.
    OtherStopped,
    /// The work has proved long enough for more threads.
    NeedsThreads,
    /// An index must grow.
    IndexFull,
    Full,
    /// The work has been cancelled, or has reached one of its limits.
    Paused,
}

pub(super) struct Store {
    memory: Shared<AtomicU64>,
    pub(super) leaf_words: usize,
    /// How many numbers of nodes and of leaves have been reserved, with the empty one of each.
    reserved: AtomicU64,
    indexes: [Index; 2],
}

/// The squares of a store, to be read.
#[derive(Clone, Copy)]
pub(super) struct Squares<'a> {
    nodes: &'a [[AtomicU64; NODE_WORDS]],
    words: &'a [AtomicU64],
}

#[inline(always)]
pub(super) fn hash_of_quad([north, south]: [u64; 2]) -> u64 {
    mix(north ^ 0x9e37_79b9_7f4a_7c15, south ^ 0xd6e8_feb8_6659_fd93).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

#[inline(always)]
pub(super) fn hash_of_leaf(words: usize, word: impl Fn(usize) -> u64) -> u64 {
    let keyed = |index: usize| word(index) ^ (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23);
    let sum = (0..words / 2).fold(0, |sum, pair| sum ^ mix(keyed(2 * pair), keyed(2 * pair + 1)));
    mix(sum, 0xbf58_476d_1ce4_e5b9)
}

impl<'a> Squares<'a> {
    #[inline(always)]
    pub(super) fn node(self, id: Id) -> Node<'a> {
        Node(&self.nodes[id as usize])
    }

    /// The words of a leaf that has so many.
    #[inline(always)]
    pub(super) fn words(self, id: Id, count: usize) -> &'a [AtomicU64] {
        &self.words[self.words.len() - ((id & !LEAF_FLAG) as usize + 1) * count..][..count]
    }

    #[inline(always)]
    pub(super) fn leaf<const WORDS: usize>(self, id: Id) -> [u64; WORDS] {
        let words = self.words(id, WORDS);
        std::array::from_fn(|index| words[index].load(Relaxed))
    }
}

fn packed([nodes, leaves]: [usize; 2]) -> u64 {
    (leaves as u64) << 32 | nodes as u64
}

fn unpacked(counts: u64) -> [usize; 2] {
    [counts as u32 as usize, (counts >> 32) as usize]
}

impl Store {
    /// A store that never takes more than about so many bytes, a collection included. A leaf is an even number of words.
    pub(super) fn new(budget: u64, leaf_words: usize) -> Result<Self> {
        let mut bytes = budget.clamp(LEAST_BYTES, 1 << 36);
        let memory = loop {
            // The system may have less address space to give than the budget allows.
            match Shared::filled_from_ends((bytes / 3 * 2) as usize / 128 * 16) {
                Err(_) if bytes > LEAST_BYTES => bytes /= 2,
                memory => break memory?,
            }
        };
        let indexes = [Index::new(bytes / 5)?, Index::new(bytes / 16)?];
        Ok(Self { memory, leaf_words, reserved: packed([1, 1]).into(), indexes })
    }

    #[inline(always)]
    pub(super) fn squares(&self) -> Squares<'_> {
        Squares { nodes: self.memory.as_chunks().0, words: &self.memory }
    }

    pub(super) fn slots(&self, is_shared: bool) -> [Slots<'_>; 2] {
        self.indexes.each_ref().map(|index| index.slots(is_shared))
    }

    pub(super) fn counts(&self) -> [usize; 2] {
        unpacked(self.reserved.load(Relaxed))
    }

    pub(super) fn bytes(&self) -> u64 {
        8 * self.words_for(self.counts()) as u64 + self.indexes.iter().map(Index::bytes).sum::<u64>()
    }

    /// How many nodes there is room for.
    pub(super) fn capacity(&self) -> usize {
        self.squares().nodes.len()
    }

    fn words_for(&self, [nodes, leaves]: [usize; 2]) -> usize {
        NODE_WORDS * nodes + self.leaf_words * leaves
    }

    /// The share of the store that so many nodes and leaves would fill.
    pub(super) fn share_of(&self, counts: [usize; 2]) -> f64 {
        let of_index = |kind: usize| counts[kind] as f64 / self.indexes[kind].most() as f64;
        (self.words_for(counts) as f64 / self.squares().words.len() as f64).max(of_index(NODES)).max(of_index(LEAVES))
    }

    /// A run of unused numbers for one of so many threads.
    pub(super) fn reserve(&self, kind: usize, threads: usize) -> Result<Range<u32>, Stop> {
        let (index, squares) = (&self.indexes[kind], self.squares());
        let mut run = 0..0;
        let reserve = |counts: u64| {
            let mut counts = unpacked(counts);
            let free = (squares.words.len() - self.words_for(counts)) / [NODE_WORDS, self.leaf_words][kind];
            let length = LONGEST_RUN.min(free / 2 / threads).min((index.room() - counts[kind]).div_ceil(threads));
            run = counts[kind] as u32..(counts[kind] + length) as u32;
            counts[kind] += length;
            (length > 0).then(|| packed(counts))
        };
        match self.reserved.fetch_update(Relaxed, Relaxed, reserve) {
            Ok(_) if threads > 1 => Ok(self.touch_ahead_of(kind, run)),
            Ok(_) => Ok(run),
            Err(counts) if index.can_grow() && unpacked(counts)[kind] == index.room() => Err(Stop::IndexFull),
            Err(_) => Err(Stop::Full),
        }
    }

    /// Threads that reach a fresh huge page together would each have the system clear one. So the run that passes the
    /// start of a page asks for a later one.
    fn touch_ahead_of(&self, kind: usize, run: Range<u32>) -> Range<u32> {
        let words = self.squares().words;
        let [first, last] = [run.start, run.end].map(|number| number as usize * [NODE_WORDS, self.leaf_words][kind]);
        let ahead = last + 2 * HUGE_PAGE_WORDS;
        if first / HUGE_PAGE_WORDS < last / HUGE_PAGE_WORDS && ahead < words.len() {
            // A write that changes nothing.
            let _ =
                words[if kind == NODES { ahead } else { words.len() - ahead }].compare_exchange(0, 0, Relaxed, Relaxed);
        }
        run
    }

    /// Empties the squares of numbers that were reserved and will not be used.
    pub(super) fn abandon(&mut self, [nodes, leaves]: [Range<u32>; 2]) {
        let squares = self.squares();
        nodes.for_each(|id| squares.node(id).reset([0; 4]));
        leaves.flat_map(|id| squares.words(id, self.leaf_words)).for_each(|word| word.store(0, Relaxed));
    }

    pub(super) fn forget_partial_futures(&mut self) {
        (0..self.counts()[NODES]).for_each(|id| self.squares().node(id as Id).remember(Span::Partial(0), 0));
    }

    /// Whether an index is full, and can grow.
    pub(super) fn must_grow(&self, kind: usize) -> bool {
        self.counts()[kind] == self.indexes[kind].room() && self.indexes[kind].can_grow()
    }

    /// Grows each index that is full. Every unused number must have been abandoned.
    pub(super) fn grow(&mut self, threads: usize) -> Result<()> {
        for kind in [NODES, LEAVES] {
            if self.must_grow(kind) {
                self.indexes[kind].grow()?;
                self.fill_index(kind, threads, true);
            }
        }
        Ok(())
    }

    /// Keeps only the first so many nodes and leaves, which have been moved there.
    pub(super) fn truncate(&mut self, counts: [usize; 2], threads: usize) {
        self.reserved = packed(counts).into();
        for kind in [NODES, LEAVES] {
            self.fill_index(kind, threads, false);
        }
    }

    fn fill_index(&self, kind: usize, threads: usize, is_fresh: bool) {
        let (count, squares) = (self.counts()[kind], self.squares());
        let threads = threads.min(count / SQUARES_A_THREAD).max(1);
        // Each page of a fresh table is first touched by one thread alone.
        if threads > 1 || !is_fresh {
            threads::each(0..threads, |part| {
                self.indexes[kind].clear(part, threads, if is_fresh { 1 << 10 } else { 1 })
            });
        }
        let slots = self.indexes[kind].slots(threads > 1);
        let boundary = |part: usize| (1 + (count - 1) * part / threads) as u32;
        threads::each((0..threads).map(|part| boundary(part)..boundary(part + 1)), |numbers| {
            if kind == NODES {
                return slots.fill(numbers, |id| {
                    Some(squares.node(id).halves()).filter(|&quad| quad != [0; 2]).map(hash_of_quad)
                });
            }
            slots.fill(numbers, |id| {
                let words = squares.words(id, self.leaf_words);
                let is_used = words.iter().any(|word| word.load(Relaxed) != 0);
                is_used.then(|| hash_of_leaf(words.len(), |index| words[index].load(Relaxed)))
            });
        });
    }
}

pub(super) fn too_large(budget: u64) -> Error {
    let budget = memory::readable(budget.into());
    Error::too_large(format!("the pattern itself needs more than the {budget} of memory that may be used"))
}
