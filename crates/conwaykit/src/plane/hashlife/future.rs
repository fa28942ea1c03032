//! The recursion: the middle of a square, some generations on.
//!
//! A square of level k can tell 2^(k-2) generations. Nine overlapping squares of half its side take
//! the first half of those, and four made from their middles take the second. For a step of any
//! other length, each level takes the first half or skips it, by one binary digit, and leaves the
//! rest to the level below. So a step needs only one future beside the full one at each level.
//!
//! Nearly all the time goes in waiting for memory. So many squares of a level go through each stage
//! together, and their cache misses overlap.

use num_bigint::BigUint;

use super::leaf::{Kernel, LEAF_STEP};
use super::store::{Node, Stop, Store, UNKNOWN};
use crate::plane::tree::{EMPTY, Id, LEAF_LEVEL, Quad, descend, quad_at, sixteenths};

/// The level of a square of four leaves.
pub(super) const LOWEST: u32 = LEAF_LEVEL + 1;
/// The most squares that go through a stage together.
const MOST_ABREAST: usize = 256;

/// How far on a future lies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Span {
    Full,
    Partial,
}

/// The lists that one level of the recursion works in.
#[derive(Default)]
struct Desk {
    unknown: Vec<Id>,
    quads: Vec<Quad>,
    found: Vec<Id>,
    /// For each square, its nine overlapping ones and then the four made from their middles.
    nines: Vec<Id>,
    fours: Vec<Id>,
}

pub(super) struct Pass<'a> {
    pub(super) store: &'a mut Store,
    kernel: &'a Kernel,
    /// One less than the generations of the step.
    digits: BigUint,
    stamp: u64,
    /// Up to this level, a square's share of the step is all that it can tell.
    full_level: u32,
    abreast: usize,
    spare_desks: Vec<Desk>,
    /// The squares that the recursion was working on when it stopped. With those and their futures,
    /// starting again soon reaches the same place.
    pub(super) held: Vec<Id>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(store: &'a mut Store, kernel: &'a Kernel, generations: &BigUint, stamp: u64) -> Self {
        let digits = generations - 1u32;
        let full_level = digits.trailing_ones() as u32 + 2;
        // The work in hand must be a small part of the store.
        let abreast = (store.capacity() >> 13).clamp(1, MOST_ABREAST);
        Self { store, kernel, digits, stamp, full_level, abreast, spare_desks: Vec::new(), held: Vec::new() }
    }

    /// The middle of a square after its share of the step.
    pub(super) fn after_step(&mut self, id: Id, level: u32) -> Result<Id, Stop> {
        let span = self.span_at(level, Span::Partial);
        self.learn(&[id], level, span).map(|()| self.future(id, span))
    }

    /// The middle of a square of this level, as it is now.
    pub(super) fn middle(&mut self, quad: Quad, level: u32) -> Result<Id, Stop> {
        if level == LOWEST { self.step_leaves(quad, 0) } else { self.store.find(self.inner(quad)) }
    }

    #[inline(always)]
    fn inner(&self, [nw, ne, sw, se]: Quad) -> Quad {
        let quad = |id| self.store.node(id).quad;
        [quad(nw)[3], quad(ne)[2], quad(sw)[1], quad(se)[0]]
    }

    fn span_at(&self, level: u32, above: Span) -> Span {
        if level <= self.full_level { Span::Full } else { above }
    }

    #[inline(always)]
    fn future(&self, id: Id, span: Span) -> Id {
        match (span, self.store.node(id)) {
            (Span::Full, node) => node.full,
            (Span::Partial, &Node { partial, stamp, .. }) if stamp == self.stamp || id == EMPTY => partial,
            (Span::Partial, _) => UNKNOWN,
        }
    }

    #[inline(always)]
    fn remember(&mut self, id: Id, span: Span, future: Id) {
        match (span, self.store.node_mut(id)) {
            (Span::Full, node) => node.full = future,
            (Span::Partial, node) => (node.partial, node.stamp) = (future, self.stamp),
        }
    }

    /// Works out the futures that are not known yet.
    fn learn(&mut self, ids: &[Id], level: u32, span: Span) -> Result<(), Stop> {
        let mut desk = self.spare_desks.pop().unwrap_or_default();
        let (mut unknown, mut count) = (std::mem::take(&mut desk.unknown), 0);
        unknown.resize(ids.len(), EMPTY);
        for &id in ids {
            // No branch here, as it could not be predicted.
            unknown[count] = id;
            count += usize::from(self.future(id, span) == UNKNOWN);
        }
        unknown.truncate(count);
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(self.abreast) {
            if level == LOWEST {
                self.work_out_lowest(batch, span)?;
            } else if let Err(stop) = descend(level, || self.work_out(batch, level, span, &mut desk)) {
                self.held.extend(desk.nines.into_iter().chain(desk.fours));
                return Err(stop);
            }
        }
        self.spare_desks.push(Desk { unknown, ..desk });
        Ok(())
    }

    fn work_out_lowest(&mut self, batch: &[Id], span: Span) -> Result<(), Stop> {
        let low_digits = self.digits.iter_u32_digits().next().unwrap_or(0);
        let generations = if span == Span::Full { LEAF_STEP } else { low_digits % LEAF_STEP + 1 };
        let touch = |id| self.store.leaf(id)[0][0] | self.store.leaf(id)[3][3];
        std::hint::black_box(
            batch.iter().flat_map(|&id| self.store.node(id).quad).fold(0, |seen, id| seen | touch(id)),
        );
        for &id in batch {
            let future = self.step_leaves(self.store.node(id).quad, generations)?;
            self.remember(id, span, future);
        }
        Ok(())
    }

    fn work_out(&mut self, batch: &[Id], level: u32, span: Span, desk: &mut Desk) -> Result<(), Stop> {
        desk.nines.clear();
        desk.fours.clear();
        if span == Span::Full || self.digits.bit((level - 3).into()) {
            self.first_half(batch, level, desk)?;
        } else {
            self.skip_first_half(batch, level, desk)?;
        }
        desk.quads.clear();
        for nine in desk.found.as_chunks::<9>().0 {
            let middles: &[[Id; 3]; 3] = bytemuck::cast_ref(nine);
            desk.quads.extend([
                quad_at(middles, 0, 0),
                quad_at(middles, 1, 0),
                quad_at(middles, 0, 1),
                quad_at(middles, 1, 1),
            ]);
        }
        self.store.find_all(&desk.quads, &mut desk.fours)?;

        let below = self.span_at(level - 1, span);
        self.learn(&desk.fours, level - 1, below)?;
        desk.quads.clear();
        desk.quads.extend(desk.fours.as_chunks().0.iter().map(|&[nw, ne, sw, se]| {
            [self.future(nw, below), self.future(ne, below), self.future(sw, below), self.future(se, below)]
        }));
        self.store.find_all(&desk.quads, &mut desk.found)?;
        batch.iter().zip(&desk.found).for_each(|(&id, &future)| self.remember(id, span, future));
        Ok(())
    }

    #[inline(always)]
    fn parts(&self, id: Id) -> [[Id; 4]; 4] {
        let quad = |id| self.store.node(id).quad;
        let [nw, ne, sw, se] = quad(id);
        sixteenths([quad(nw), quad(ne), quad(sw), quad(se)])
    }

    /// Lists the full futures of the nine overlapping squares of each square in `desk.found`.
    fn first_half(&mut self, batch: &[Id], level: u32, desk: &mut Desk) -> Result<(), Stop> {
        desk.quads.clear();
        for &id in batch {
            let parts = self.parts(id);
            let at = |x, y| quad_at(&parts, x, y);
            desk.quads.extend([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        }
        self.store.find_all(&desk.quads, &mut desk.found)?;
        for (&id, &[n, w, c, e, s]) in batch.iter().zip(desk.found.as_chunks().0) {
            let [nw, ne, sw, se] = self.store.node(id).quad;
            desk.nines.extend([nw, n, ne, w, c, e, sw, s, se]);
        }
        self.learn(&desk.nines, level - 1, Span::Full)?;
        desk.found.clear();
        desk.found.extend(desk.nines.iter().map(|&id| self.future(id, Span::Full)));
        Ok(())
    }

    /// Lists the middles of the nine overlapping squares as they are now.
    fn skip_first_half(&mut self, batch: &[Id], level: u32, desk: &mut Desk) -> Result<(), Stop> {
        desk.quads.clear();
        for &id in batch {
            let parts = self.parts(id);
            desk.quads.extend((0..9).map(|place| quad_at(&parts, place % 3, place / 3)));
        }
        if level - 1 == LOWEST {
            desk.found.clear();
            return desk.quads.iter().try_for_each(|&quad| self.step_leaves(quad, 0).map(|leaf| desk.found.push(leaf)));
        }
        desk.quads.iter_mut().for_each(|quad| *quad = self.inner(*quad));
        self.store.find_all(&desk.quads, &mut desk.found)
    }

    #[inline(always)]
    fn step_leaves(&mut self, [nw, ne, sw, se]: Quad, generations: u32) -> Result<Id, Stop> {
        let leaf = |id| self.store.leaf(id);
        let middle = self.kernel.step([leaf(nw), leaf(ne), leaf(sw), leaf(se)], generations);
        self.store.find_leaf(&middle)
    }
}
