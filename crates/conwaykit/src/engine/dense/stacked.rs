//! Telling apart the separate grids of a stack, each of which has one bit of every vector.

use std::sync::Arc;
use std::{array, iter};

use super::sliced::{Plan, Sliced};
use super::{Dense, Fading, Form};
use crate::model::grid::bits::set_bits;
use crate::model::{Grid, Rule};
use crate::runtime::simd::transpose;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, add3, dispatch, select};
use crate::runtime::{Options, Result};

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
    /// Separate tori or boxes like `like`, at most as many as a vector has bits, from their cells end to end.
    /// If there are any `rules`, they are Life-like and one for each.
    pub(crate) fn stack(like: &Grid, cells: &Grid, rules: &[Rule], options: &Options) -> Result<Self> {
        let plan = Arc::new(Plan::stack(like, cells.bits().len() / like.bits().len(), rules, options)?);
        let form = match like.rule().states() {
            2 => Form::Sliced(Sliced::new(plan, cells.bits().words())?),
            _ => Form::Fading(Fading::with_plan(plan, cells)?),
        };
        Self::new(form).disturbed(like, cells, 1, options)
    }

    /// The planes of a stack that tell the states apart.
    fn planes(&self) -> &[Sliced] {
        match &self.form {
            Form::Sliced(sliced) => std::slice::from_ref(sliced),
            Form::Fading(fading) => &fading.digits,
            _ => unreachable!("a stack is always in vectors"),
        }
    }

    /// The population of each grid of a stack, which may be followed by numbers that mean nothing.
    pub(crate) fn populations(&self) -> Vec<u64> {
        match &self.form {
            Form::Shifted(shifted) => shifted.populations(),
            Form::Padded(padded) => padded.populations(),
            _ => {
                let (planes, mut counts) = (self.planes(), vec![0; 64 * MAX_LANES]);
                dispatch!(planes[0].layout().level, cpu => count_each(cpu, planes, &mut counts));
                counts
            }
        }
    }

    /// Takes out of `chosen` the grids that have the same cells here as in `other`, and gives those.
    pub(crate) fn take_equal(&self, other: &Self, chosen: &mut GridSet) -> GridSet {
        let mut differing = [0; MAX_LANES];
        for (ours, theirs) in self.planes().iter().zip(other.planes()) {
            dispatch!(ours.layout().level, cpu => find_differing(cpu, ours, theirs, &mut differing));
        }
        let equal = GridSet { words: array::from_fn(|lane| chosen.words[lane] & !differing[lane]), ..*chosen };
        chosen.words = array::from_fn(|lane| chosen.words[lane] & differing[lane]);
        equal
    }

    /// Gives the chosen grids the cells that they have in `other`.
    pub(crate) fn copy_chosen(&mut self, other: &Self, chosen: &GridSet) {
        let copy = |(ours, theirs): (&mut Sliced, &Sliced)| {
            dispatch!(theirs.layout().level, cpu => copy_grids(cpu, ours, theirs, chosen));
        };
        match (&mut self.form, &other.form) {
            (Form::Sliced(ours), Form::Sliced(theirs)) => copy((ours, theirs)),
            (Form::Fading(ours), Form::Fading(theirs)) => {
                iter::zip(&mut ours.digits, &theirs.digits).for_each(copy);
                copy((&mut ours.living, &theirs.living));
            }
            _ => unreachable!("a stack is always in vectors"),
        }
    }
}

/// Adds up the vectors, bit by bit. Vector i of `counts` holds digit i of every count, until they are transposed.
#[inline(always)]
fn count_each<C: Cpu>(cpu: C, planes: &[Sliced], counts: &mut [u64]) {
    let layout = planes[0].layout();
    let cells = layout.origin..planes[0].slab_and_mask(0).1.len();
    let digits = (layout.outer().len() * cells.len() / C::LANES).ilog2() as usize + 1;
    // Dead cells fill it up to a whole number of eights.
    let mut live = vec![0; cells.len().next_multiple_of(8 * C::LANES)];
    let [mut ones, mut twos, mut fours] = [cpu.splat(0); 3];
    for place in 0..layout.outer().len() {
        live[..cells.len()].copy_from_slice(&planes[0].slab_and_mask(place).0[cells.clone()]);
        for plane in &planes[1..] {
            for (live, word) in live.iter_mut().zip(&plane.slab_and_mask(place).0[cells.clone()]) {
                *live |= word;
            }
        }
        for eight in live.chunks_exact(8 * C::LANES) {
            let (mut pairs, mut quads) = ([ones; 4], [ones; 2]);
            let mut carry;
            for (pair, words) in pairs.iter_mut().zip(eight.chunks_exact(2 * C::LANES)) {
                (ones, *pair) = add3(ones, cpu.load(words), cpu.load(&words[C::LANES..]));
            }
            (twos, quads[0]) = add3(twos, pairs[0], pairs[1]);
            (twos, quads[1]) = add3(twos, pairs[2], pairs[3]);
            (fours, carry) = add3(fours, quads[0], quads[1]);
            for digit in counts[3 * C::LANES..digits.max(3) * C::LANES].chunks_exact_mut(C::LANES) {
                let before = cpu.load(digit);
                (before ^ carry).store(digit);
                carry = before & carry;
            }
        }
    }
    for (digit, word) in [ones, twos, fours].into_iter().enumerate() {
        word.store(&mut counts[digit * C::LANES..]);
    }
    transpose(cpu, counts);
}

#[inline(always)]
fn find_differing<C: Cpu>(cpu: C, ours: &Sliced, theirs: &Sliced, differing: &mut [u64]) {
    let mut any = cpu.load(differing);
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
