//! Telling apart the separate grids of a stack, each of which has one bit of every vector.

use std::array;

use super::sliced::Sliced;
use super::{Dense, Form};
use crate::model::grid::bits::set_bits;
use crate::runtime::Options;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, dispatch, select};

/// Some of the grids of a stack. In vectors of L lanes, grid i has bit i / L of lane i % L.
#[derive(Clone, Copy)]
pub(crate) struct GridSet {
    words: [u64; MAX_LANES],
    lanes: usize,
}

impl GridSet {
    pub(crate) fn first(count: usize, options: &Options) -> Self {
        let (mut words, lanes) = ([0; MAX_LANES], options.level().lanes());
        for index in 0..count {
            words[index % lanes] |= 1 << (index / lanes);
        }
        Self { words, lanes }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words == [0; MAX_LANES]
    }

    pub(crate) fn add(&mut self, others: &Self) {
        self.words = array::from_fn(|lane| self.words[lane] | others.words[lane]);
    }

    /// The index of each grid.
    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        (0..self.lanes).flat_map(move |lane| set_bits(self.words[lane]).map(move |bit| bit * self.lanes + lane))
    }
}

impl Dense {
    fn as_stack(&self) -> &Sliced {
        self.as_sliced().expect("a stack is always in vectors")
    }

    /// Writes the cells of all the grids, end to end.
    pub(crate) fn export(&self, cells: &mut [u64]) {
        self.as_stack().export(cells);
    }

    /// Takes out of `chosen` the grids that have the same cells here as in `other`, and gives those.
    pub(crate) fn take_equal(&self, other: &Self, chosen: &mut GridSet) -> GridSet {
        let (ours, theirs) = (self.as_stack(), other.as_stack());
        let mut differing = [0; MAX_LANES];
        dispatch!(ours.layout().level, cpu => find_differing(cpu, ours, theirs, &mut differing));
        let equal = GridSet { words: array::from_fn(|lane| chosen.words[lane] & !differing[lane]), ..*chosen };
        chosen.words = array::from_fn(|lane| chosen.words[lane] & differing[lane]);
        equal
    }

    /// Gives the chosen grids the cells that they have in `other`.
    pub(crate) fn copy_chosen(&mut self, other: &Self, chosen: &GridSet) {
        let (Form::Sliced(ours), theirs) = (&mut self.form, other.as_stack()) else {
            unreachable!("a stack is always in vectors")
        };
        dispatch!(theirs.layout().level, cpu => copy_grids(cpu, ours, theirs, chosen));
    }
}

#[inline(always)]
fn find_differing<C: Cpu>(cpu: C, ours: &Sliced, theirs: &Sliced, differing: &mut [u64]) {
    let mut any = cpu.splat(0);
    for place in 0..ours.layout().outer().len() {
        let ((slab, mask), (other, _)) = (ours.slab_and_mask(place), theirs.slab_and_mask(place));
        let cells = ours.layout().origin..mask.len();
        for (a, b) in slab[cells.clone()].chunks_exact(C::LANES).zip(other[cells].chunks_exact(C::LANES)) {
            any = any | (cpu.load(a) ^ cpu.load(b));
        }
    }
    any.store(differing);
}

#[inline(always)]
fn copy_grids<C: Cpu>(cpu: C, ours: &mut Sliced, theirs: &Sliced, chosen: &GridSet) {
    let chosen = cpu.load(&chosen.words);
    for place in 0..theirs.layout().outer().len() {
        let (from, to) = (theirs.slab_and_mask(place).0, ours.slab_mut(place));
        for (from, to) in from.chunks_exact(C::LANES).zip(to.chunks_exact_mut(C::LANES)) {
            select(chosen, cpu.load(from), cpu.load(to)).store(to);
        }
    }
}
