//! Squares out of other squares, with no time passing. Each function does many at once.

use super::finder::Finder;
use super::leaves::Leaves;
use super::store::Stop;
use crate::model::pattern::tree::{Id, Quad, quad_at, sixteenths};

/// A finder with lists to work in.
pub(super) struct Shaper<'a> {
    pub(super) finder: Finder<'a>,
    pub(super) leaves: &'a dyn Leaves,
    quads: Vec<Quad>,
    found: Vec<Id>,
}

impl<'a> Shaper<'a> {
    pub(super) fn new(finder: Finder<'a>, leaves: &'a dyn Leaves) -> Self {
        Self { finder, leaves, quads: Vec::new(), found: Vec::new() }
    }

    /// The level of a square of four leaves.
    pub(super) fn lowest(&self) -> u32 {
        self.leaves.level() + 1
    }

    /// Lists the nine overlapping squares of half the side in each square, in reading order.
    pub(super) fn nines(&mut self, ids: &[Id], nines: &mut Vec<Id>) -> Result<(), Stop> {
        let Self { finder, quads, found, .. } = self;
        quads.clear();
        for &id in ids {
            let parts = parts(finder, id);
            let at = |x, y| quad_at(&parts, x, y);
            quads.extend([at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]);
        }
        finder.find_all(quads, found)?;
        nines.clear();
        for (&id, &[n, w, c, e, s]) in ids.iter().zip(found.as_chunks().0) {
            let [nw, ne, sw, se] = finder.quad(id);
            nines.extend([nw, n, ne, w, c, e, sw, s, se]);
        }
        Ok(())
    }

    /// Lists the middles of those nine, for squares of this level.
    pub(super) fn middles_of_nines(&mut self, ids: &[Id], level: u32, middles: &mut Vec<Id>) -> Result<(), Stop> {
        self.quads.clear();
        for &id in ids {
            let parts = parts(&self.finder, id);
            self.quads.extend((0..9).map(|place| quad_at(&parts, place % 3, place / 3)));
        }
        self.middles_of_quads(level - 1, middles)
    }

    /// The middle of a square of this level.
    pub(super) fn middle(&mut self, id: Id, level: u32) -> Result<Id, Stop> {
        let mut middle = Vec::new();
        self.quads.clear();
        self.quads.push(self.finder.quad(id));
        self.middles_of_quads(level, &mut middle).map(|()| middle[0])
    }

    /// Lists the middle of each square of four leaves, after some generations.
    pub(super) fn step(&mut self, ids: &[Id], generations: u32, middles: &mut Vec<Id>) -> Result<(), Stop> {
        self.quads.clear();
        self.quads.extend(ids.iter().map(|&id| self.finder.quad(id)));
        middles.clear();
        self.leaves.step(&mut self.finder, &self.quads, generations, middles)
    }

    /// Lists the square that each four in a row make.
    pub(super) fn join(&mut self, quarters: &[Id], wholes: &mut Vec<Id>) -> Result<(), Stop> {
        self.finder.find_all(quarters.as_chunks().0, wholes)
    }

    fn middles_of_quads(&mut self, level: u32, middles: &mut Vec<Id>) -> Result<(), Stop> {
        if level == self.lowest() {
            middles.clear();
            return self.leaves.step(&mut self.finder, &self.quads, 0, middles);
        }
        let finder = &mut self.finder;
        for quad in &mut self.quads {
            let [nw, ne, sw, se] = *quad;
            *quad = [finder.quad(nw)[3], finder.quad(ne)[2], finder.quad(sw)[1], finder.quad(se)[0]];
        }
        finder.find_all(&self.quads, middles)
    }
}

#[inline(always)]
pub(super) fn parts(finder: &Finder, id: Id) -> [[Id; 4]; 4] {
    let [nw, ne, sw, se] = finder.quad(id);
    sixteenths([finder.quad(nw), finder.quad(ne), finder.quad(sw), finder.quad(se)])
}
