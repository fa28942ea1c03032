//! Every distinct square, stored once.
//!
//! Nodes fill one stretch of memory from its start and leaves from its end, so that either may take
//! what the other leaves of the budget. A square is always newer than its quarters.

use std::time::Instant;

use bytemuck::{Pod, Zeroable};

use super::index::{Index, mix};
use super::leaf::Dealt;
use crate::base::error::{Error, Result};
use crate::base::memory::Reserve;
use crate::base::progress::Progress;
use crate::plane::tree::{EMPTY, Id, LEAF_FLAG, Quad};

/// Stands for a future that has not been worked out.
pub(super) const UNKNOWN: Id = Id::MAX;
/// The nodes whose room a leaf takes.
const LEAF_UNITS: usize = size_of::<Dealt>() / size_of::<Node>();
/// How many squares of a kind are made between looks at the clock and the progress handle.
const BETWEEN_CHECKS: usize = 1 << 10;
/// Enough for the squares that the deepest tree needs around a small pattern.
const LEAST_BYTES: u64 = 1 << 17;

/// A square of four quarters, and what is known of its middle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Node {
    pub(super) quad: Quad,
    /// The middle after as many generations as the square can tell.
    pub(super) full: Id,
    /// The middle after the fewer generations that `stamp` stands for. No step has the stamp 0.
    pub(super) partial: Id,
    pub(super) stamp: u64,
}

/// Why no new square could be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Full,
    /// The work has been cancelled, or has reached one of its [`Limits`].
    Paused,
}

/// When to pause.
#[derive(Clone, Default)]
pub(crate) struct Limits {
    pub(crate) progress: Progress,
    pub(crate) deadline: Option<Instant>,
    pub(crate) bytes: Option<u64>,
}

pub(super) struct Store {
    units: Reserve<Node>,
    /// How many nodes and leaves there are, with the empty one of each, and how many there may be
    /// before the next check.
    pub(super) counts: [usize; 2],
    allowed: [usize; 2],
    indexes: [Index; 2],
    pub(super) limits: Limits,
}

const NODES: usize = 0;
const LEAVES: usize = 1;

#[inline(always)]
fn hash_of_quad(quad: Quad) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(quad);
    mix(north ^ 0x9e37_79b9_7f4a_7c15, south ^ 0xd6e8_feb8_6659_fd93).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

#[inline(always)]
fn hash_of_leaf(leaf: &Dealt) -> u64 {
    let key = |index: usize| (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23);
    let pairs = leaf.as_flattened().as_chunks().0.iter().enumerate();
    let sum = pairs.fold(0, |sum, (index, &[a, b])| sum ^ mix(a ^ key(2 * index), b ^ key(2 * index + 1)));
    mix(sum, 0xbf58_476d_1ce4_e5b9)
}

#[inline(always)]
fn leaf_in(units: &[Node], number: u32) -> &Dealt {
    let leaves: &[Dealt] = bytemuck::cast_slice(units);
    &leaves[leaves.len() - 1 - number as usize]
}

#[inline(always)]
fn same(a: Quad, b: Quad) -> bool {
    bytemuck::cast::<_, u128>(a) == bytemuck::cast::<_, u128>(b)
}

impl Store {
    /// A store that never takes more than about so many bytes, a collection included.
    pub(super) fn new(budget: u64) -> Result<Self> {
        let mut bytes = budget.clamp(LEAST_BYTES, 1 << 36);
        let units = loop {
            // The system may have less address space to give than the budget allows.
            match Reserve::new((bytes / 3 * 2) as usize / size_of::<Dealt>() * LEAF_UNITS) {
                Err(_) if bytes > LEAST_BYTES => bytes /= 2,
                units => break units?,
            }
        };
        let indexes = [Index::new(bytes / 5)?, Index::new(bytes / 16)?];
        Ok(Self { units, counts: [1; 2], allowed: [0; 2], indexes, limits: Limits::default() })
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.units_for(self.counts) * size_of::<Node>()) as u64 + self.indexes.iter().map(Index::bytes).sum::<u64>()
    }

    /// How many nodes there is room for.
    pub(super) fn capacity(&self) -> usize {
        self.units.len()
    }

    fn units_for(&self, [nodes, leaves]: [usize; 2]) -> usize {
        nodes + LEAF_UNITS * leaves
    }

    /// The share of the store that so many nodes and leaves would fill.
    pub(super) fn share_of(&self, counts: [usize; 2]) -> f64 {
        let of_index = |kind: usize| counts[kind] as f64 / self.indexes[kind].most() as f64;
        (self.units_for(counts) as f64 / self.units.len() as f64).max(of_index(NODES)).max(of_index(LEAVES))
    }

    #[inline(always)]
    pub(super) fn node(&self, id: Id) -> &Node {
        &self.units[id as usize]
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.units[id as usize]
    }

    #[inline(always)]
    pub(super) fn leaf(&self, id: Id) -> &Dealt {
        leaf_in(&self.units, id & !LEAF_FLAG)
    }

    pub(super) fn leaf_mut(&mut self, id: Id) -> &mut Dealt {
        let leaves: &mut [Dealt] = bytemuck::cast_slice_mut(&mut self.units);
        &mut leaves[leaves.len() - 1 - (id & !LEAF_FLAG) as usize]
    }

    /// Lists the nodes with these quarters. Each loop is short and has no branch to mispredict, so
    /// that many of its cache misses overlap. If it stops, the list holds squares, but not the right ones.
    #[inline]
    pub(super) fn find_all(&mut self, quads: &[Quad], ids: &mut Vec<Id>) -> Result<(), Stop> {
        ids.clear();
        ids.extend(quads.iter().map(|&quad| self.indexes[NODES].guess(hash_of_quad(quad))));
        for (quads, ids) in quads.chunks(64).zip(ids.chunks_mut(64)) {
            let is_wrong = |(&quad, &id): (&Quad, &Id)| u64::from(!same(self.node(id).quad, quad));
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
        if same(quad, [EMPTY; 4]) {
            return Ok(EMPTY);
        }
        if self.counts[NODES] >= self.allowed[NODES] {
            self.make_room(NODES)?;
        }
        let hash = hash_of_quad(quad);
        Ok(self.indexes[NODES].find(hash, |id| same(self.node(id).quad, quad)).unwrap_or_else(|place| {
            let id = self.counts[NODES] as Id;
            self.counts[NODES] += 1;
            self.indexes[NODES].put(place, hash, id);
            *self.node_mut(id) = Node { quad, full: UNKNOWN, partial: EMPTY, stamp: 0 };
            id
        }))
    }

    /// The leaf with these cells.
    #[inline]
    pub(super) fn find_leaf(&mut self, leaf: &Dealt) -> Result<Id, Stop> {
        let differs = |other: &Dealt| {
            leaf.as_flattened().iter().zip(other.as_flattened()).fold(0, |any, (a, b)| any | (a ^ b)) != 0
        };
        if !differs(&[[0; 4]; 4]) {
            return Ok(EMPTY);
        }
        if self.counts[LEAVES] >= self.allowed[LEAVES] {
            self.make_room(LEAVES)?;
        }
        let hash = hash_of_leaf(leaf);
        let number = self.indexes[LEAVES].find(hash, |number| !differs(self.leaf(number))).unwrap_or_else(|place| {
            let number = self.counts[LEAVES] as Id;
            self.counts[LEAVES] += 1;
            self.indexes[LEAVES].put(place, hash, number);
            *self.leaf_mut(number) = *leaf;
            number
        });
        Ok(number | LEAF_FLAG)
    }

    /// Allows some more squares of a kind, unless it is time to stop.
    #[cold]
    fn make_room(&mut self, kind: usize) -> Result<(), Stop> {
        let Limits { progress, deadline, bytes } = &self.limits;
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        // Only a pause that follows some work is sure not to stall the caller.
        let has_worked = self.allowed[kind] > 0;
        if has_worked && (progress.is_cancelled() || is_late || bytes.is_some_and(|most| self.bytes() > most)) {
            self.allowed[kind] = 0;
            return Err(Stop::Paused);
        }
        if self.counts[kind] >= self.indexes[kind].room() && self.indexes[kind].can_grow() {
            self.indexes[kind].grow().map_err(|_| Stop::Full)?;
            self.fill_index(kind);
        }
        let promised = [NODES, LEAVES].map(|kind| self.allowed[kind].max(self.counts[kind]));
        let free = (self.units.len() - self.units_for(promised)) / [1, LEAF_UNITS][kind];
        self.allowed[kind] = (self.counts[kind] + BETWEEN_CHECKS.min(free / 2)).min(self.indexes[kind].room());
        if self.allowed[kind] > self.counts[kind] { Ok(()) } else { Err(Stop::Full) }
    }

    fn fill_index(&mut self, kind: usize) {
        let units = &*self.units;
        match kind {
            NODES => self.indexes[kind].fill(self.counts[kind], |id| hash_of_quad(units[id as usize].quad)),
            _ => self.indexes[kind].fill(self.counts[kind], |number| hash_of_leaf(leaf_in(units, number))),
        }
    }

    /// Keeps only the first so many nodes and leaves, which have been moved there.
    pub(super) fn truncate(&mut self, counts: [usize; 2]) {
        (self.counts, self.allowed) = (counts, [0; 2]);
        for kind in [NODES, LEAVES] {
            self.indexes[kind].clear();
            self.fill_index(kind);
        }
    }
}

pub(super) fn too_large(budget: u64) -> Error {
    let budget = crate::base::memory::readable(budget.into());
    Error::too_large(format!("the pattern itself needs more than the {budget} of memory that may be used"))
}
