//! The recursion: the middle of a square, some generations on.
//!
//! A square of level k can tell 2^(k-2) generations. Nine overlapping squares of half its side take
//! the first half of those, and four made from their middles take the second. For a step of any
//! other length, each level takes the first half or skips it, by one binary digit, and leaves the
//! rest to the level below. So a step needs only one future beside the full one at each level.

use super::leaf::{Kernel, LEAF_STEP};
use super::store::{Stop, Store, UNKNOWN};
use crate::BigUint;
use crate::plane::tree::{EMPTY, Id, LEAF_LEVEL, Quad, descend, quad_at, sixteenths};

/// The level of a square of four leaves.
pub(super) const LOWEST: u32 = LEAF_LEVEL + 1;

pub(super) struct Pass<'a> {
    pub(super) store: &'a mut Store,
    kernel: &'a Kernel,
    /// One less than the generations of the step.
    digits: BigUint,
    stamp: u64,
    /// Up to this level, a square's share of the step is all that it can tell.
    full_level: u32,
    /// The squares that the recursion was working on when it stopped. With those and their futures,
    /// starting again soon reaches the same place.
    pub(super) held: Vec<Id>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(store: &'a mut Store, kernel: &'a Kernel, generations: &BigUint, stamp: u64) -> Self {
        let digits = generations - 1u32;
        Self { store, kernel, full_level: digits.trailing_ones() as u32 + 2, digits, stamp, held: Vec::new() }
    }

    /// The middle of a square after its share of the step.
    pub(super) fn after_step(&mut self, id: Id, level: u32) -> Result<Id, Stop> {
        if level <= self.full_level {
            return self.full(id, level);
        }
        let node = *self.store.node(id);
        if id == EMPTY || node.stamp == self.stamp {
            return Ok(node.partial);
        }
        let future = if level == LOWEST {
            self.step_leaves(node.quad, self.digits.iter_u32_digits().next().unwrap_or(0) % LEAF_STEP + 1)?
        } else {
            let mut held = [EMPTY; 13];
            descend(level, || self.partial_in_halves(node.quad, level, &mut held)).inspect_err(|_| self.held.extend(held))?
        };
        let node = self.store.node_mut(id);
        (node.partial, node.stamp) = (future, self.stamp);
        Ok(future)
    }

    fn partial_in_halves(&mut self, quad: Quad, level: u32, held: &mut [Id; 13]) -> Result<Id, Stop> {
        let middles = if self.digits.bit((level - 3).into()) {
            self.first_half(quad, level, held)?
        } else {
            let (parts, mut middles) = (sixteenths(quad.map(|id| self.store.node(id).quad)), [[EMPTY; 3]; 3]);
            for place in 0..9 {
                middles[place / 3][place % 3] = self.middle(quad_at(&parts, place % 3, place / 3), level - 1)?;
            }
            middles
        };
        let mut quarters = self.quarters_of(&middles, held)?;
        for quarter in &mut quarters {
            *quarter = self.after_step(*quarter, level - 1)?;
        }
        self.store.find(quarters)
    }

    /// The middle of a square of this level, as it is now.
    pub(super) fn middle(&mut self, quad: Quad, level: u32) -> Result<Id, Stop> {
        match level {
            _ if quad == [EMPTY; 4] => Ok(EMPTY),
            LOWEST => self.step_leaves(quad, 0),
            _ => self.store.find([0, 1, 2, 3].map(|quarter| self.store.node(quad[quarter]).quad[3 - quarter])),
        }
    }

    #[inline(always)]
    fn full(&mut self, id: Id, level: u32) -> Result<Id, Stop> {
        match self.store.node(id).full {
            UNKNOWN if level == LOWEST => self.work_out_lowest(id),
            UNKNOWN => descend(level, || self.work_out(id, level)),
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn work_out_lowest(&mut self, id: Id) -> Result<Id, Stop> {
        let future = self.step_leaves(self.store.node(id).quad, LEAF_STEP)?;
        self.store.node_mut(id).full = future;
        Ok(future)
    }

    #[inline(never)]
    fn work_out(&mut self, id: Id, level: u32) -> Result<Id, Stop> {
        let mut held = [EMPTY; 13];
        let future = self.full_in_halves(id, level, &mut held).inspect_err(|_| self.held.extend(held))?;
        self.store.node_mut(id).full = future;
        Ok(future)
    }

    #[inline(always)]
    fn full_in_halves(&mut self, id: Id, level: u32, held: &mut [Id; 13]) -> Result<Id, Stop> {
        let middles = self.first_half(self.store.node(id).quad, level, held)?;
        let quarters = self.quarters_of(&middles, held)?;
        let futures = self.full_of_all(quarters, level - 1)?;
        self.store.find(futures)
    }

    /// The full futures of several squares. Most are known, so the unknown ones are listed first,
    /// which saves a branch for each that could not be predicted.
    #[inline(always)]
    fn full_of_all<const COUNT: usize>(&mut self, ids: [Id; COUNT], level: u32) -> Result<[Id; COUNT], Stop> {
        let (mut futures, mut unknown) = ([EMPTY; COUNT], 0u32);
        for (index, id) in ids.into_iter().enumerate() {
            futures[index] = self.store.node(id).full;
            unknown |= u32::from(futures[index] == UNKNOWN) << index;
        }
        while unknown != 0 {
            let index = unknown.trailing_zeros() as usize;
            futures[index] = self.full(ids[index], level)?;
            unknown &= unknown - 1;
        }
        Ok(futures)
    }

    /// The full futures of the nine overlapping squares.
    #[inline(always)]
    fn first_half(&mut self, quad: Quad, level: u32, held: &mut [Id; 13]) -> Result<[[Id; 3]; 3], Stop> {
        let [nw, ne, sw, se] = quad;
        let quad_of = |id| self.store.node(id).quad;
        let parts = sixteenths([quad_of(nw), quad_of(ne), quad_of(sw), quad_of(se)]);
        let at = |x, y| quad_at(&parts, x, y);
        let [n, w, c, e, s] = self.store.find_all([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)])?;
        let nine = [nw, n, ne, w, c, e, sw, s, se];
        held[..9].copy_from_slice(&nine);
        self.full_of_all(nine, level - 1).map(bytemuck::cast)
    }

    #[inline(always)]
    fn quarters_of(&mut self, middles: &[[Id; 3]; 3], held: &mut [Id; 13]) -> Result<Quad, Stop> {
        let at = |x, y| quad_at(middles, x, y);
        let quarters = self.store.find_all([at(0, 0), at(1, 0), at(0, 1), at(1, 1)])?;
        held[9..].copy_from_slice(&quarters);
        Ok(quarters)
    }

    #[inline(always)]
    fn step_leaves(&mut self, [nw, ne, sw, se]: Quad, generations: u32) -> Result<Id, Stop> {
        let leaf = |id| self.store.leaf(id);
        let middle = self.kernel.step([leaf(nw), leaf(ne), leaf(sw), leaf(se)], generations);
        self.store.find_leaf(&middle)
    }
}
