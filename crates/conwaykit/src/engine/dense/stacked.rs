//! Telling apart the separate grids of a stack, each of which has one bit of every vector.

use super::sliced::Sliced;
use super::{Dense, Form};
use crate::model::Grid;
use crate::model::grid::bits;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, dispatch, select};
use crate::runtime::{Options, Result};

/// Some of the grids of a stack. In vectors of L lanes, grid i has bit i / L of lane i % L.
#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    words: [u64; MAX_LANES],
    lanes: usize,
}

impl Chosen {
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
        for (word, other) in self.words.iter_mut().zip(others.words) {
            *word |= other;
        }
    }

    /// Leaves only those that `others` has too, and gives the rest.
    fn keep(&mut self, others: [u64; MAX_LANES]) -> Self {
        let mut rest = *self;
        for ((kept, rest), other) in self.words.iter_mut().zip(&mut rest.words).zip(others) {
            *kept &= other;
            *rest &= !other;
        }
        rest
    }

    /// Calls `visit` with the index of each grid.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (lane, mut word) in self.words.into_iter().enumerate() {
            while word != 0 {
                visit(word.trailing_zeros() as usize * self.lanes + lane);
                word &= word - 1;
            }
        }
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
    pub(crate) fn take_equal(&self, other: &Self, chosen: &mut Chosen) -> Chosen {
        let (ours, theirs) = (self.as_stack(), other.as_stack());
        let mut differing = [0; MAX_LANES];
        dispatch!(ours.layout().level, cpu => find_differing(cpu, ours, theirs, &mut differing));
        chosen.keep(differing)
    }

    /// Gives the chosen grids the cells that they have in `other`.
    pub(crate) fn copy_chosen(&mut self, other: &Self, chosen: &Chosen) {
        let (Form::Sliced(ours), theirs) = (&mut self.form, other.as_stack()) else {
            unreachable!("a stack is always in vectors")
        };
        dispatch!(theirs.layout().level, cpu => copy_grids(cpu, ours, theirs, chosen));
    }

    /// As [`Dense::stack`], for the grids with these indices among those whose cells lie end to end in `cells`.
    pub(crate) fn stack_of(like: &Grid, cells: &[u64], indices: &[usize], options: &Options) -> Result<Self> {
        let each = like.bits().len();
        let mut gathered = vec![0; (indices.len() * each).div_ceil(64)];
        for (place, index) in indices.iter().enumerate() {
            bits::copy(cells, index * each, &mut gathered, place * each, each);
        }
        Self::stack(like, &gathered, options)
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
fn copy_grids<C: Cpu>(cpu: C, ours: &mut Sliced, theirs: &Sliced, chosen: &Chosen) {
    let chosen = cpu.load(&chosen.words);
    for place in 0..theirs.layout().outer().len() {
        let (from, to) = (theirs.slab_and_mask(place).0, ours.slab_mut(place));
        for (from, to) in from.chunks_exact(C::LANES).zip(to.chunks_exact_mut(C::LANES)) {
            select(chosen, cpu.load(from), cpu.load(to)).store(to);
        }
    }
}
