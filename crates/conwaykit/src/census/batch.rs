//! Stepping hundreds of states at once.
//!
//! A batch is transposed so that each word holds one cell of every state. A cell's neighbours are
//! then other words, whatever the topology, and a generation needs no shifts at all.

use super::space::{DEAD, Space, low_bits, ones};
use super::symmetry::Symmetries;
use crate::kernel::{Code, Cpu, Level, Logic, Row, Word, dispatch, select, with_logic};

const MAX_LANES: usize = 8;
/// The most generations in one call of [`Batch::run`].
pub(super) const MAX_LEG: usize = 64;

/// A set of a batch's states. Bit `b` of lane `l` stands for state `b * lanes + l`.
#[derive(Clone, Copy, Default)]
pub(super) struct Mask([u64; MAX_LANES]);

impl Mask {
    pub(super) fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] & other.0[lane]))
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] & !other.0[lane]))
    }

    pub(super) fn count(self) -> u64 {
        self.0.iter().map(|lane| u64::from(lane.count_ones())).sum()
    }
}

/// States that run side by side, and what became of them.
#[repr(C, align(64))]
pub(super) struct Batch {
    pub(super) states: [u64; 64 * MAX_LANES],
    /// For each generation that was run, the states that were by then in a cycle of period 1 or 2.
    settled: [Mask; MAX_LEG],
    /// The states that ended in a still life.
    pub(super) still: Mask,
    /// The states that ended empty for good.
    pub(super) empty: Mask,
    /// The states that were loaded.
    pub(super) loaded: Mask,
    generations: usize,
    level: Level,
    lanes: usize,
}

impl Batch {
    pub(super) fn new(level: Level) -> Box<Self> {
        let none = Mask::default();
        let (states, settled, lanes) = ([0; 64 * MAX_LANES], [none; MAX_LEG], level.lanes());
        Box::new(Self { states, settled, still: none, empty: none, loaded: none, generations: 0, level, lanes })
    }

    pub(super) fn capacity(&self) -> usize {
        64 * self.lanes
    }

    /// Takes between one state and [`Batch::capacity`].
    pub(super) fn load(&mut self, states: &[u64]) {
        let (count, lanes) = (states.len(), self.lanes);
        self.states[..count].copy_from_slice(states);
        // Padding with a real state never delays the end of a run.
        self.states[count..64 * lanes].fill(states[0]);
        self.loaded = Mask::default();
        for lane in 0..lanes {
            self.loaded.0[lane] = low_bits((count + lanes - 1 - lane) >> lanes.ilog2());
        }
    }

    /// For each generation of the last run, the states that were by then in a cycle of period 1 or 2.
    pub(super) fn settled(&self) -> &[Mask] {
        &self.settled[..self.generations]
    }

    /// Where the states of `mask` are, a lane at a time.
    #[inline]
    pub(super) fn places_by_lane(
        &self,
        mask: Mask,
    ) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone + use<>> + use<> {
        let lanes = self.lanes;
        (0..lanes).map(move |lane| ones(mask.0[lane]).map(move |bit| bit * lanes + lane))
    }

    /// Where the states of `mask` are.
    #[inline]
    pub(super) fn places(&self, mask: Mask) -> impl Iterator<Item = usize> + use<> {
        self.places_by_lane(mask).flatten()
    }

    /// Advances every state by `generations`, at least 1, or until all have settled.
    pub(super) fn run(&mut self, space: &Space, generations: usize) {
        with_logic!(&space.circuit, logic => dispatch!(self.level, cpu => run(cpu, logic, space, self, generations)));
    }

    /// Replaces every state by the least of its class.
    pub(super) fn make_least(&mut self, symmetries: &Symmetries) {
        dispatch!(self.level, cpu => make_least(cpu, symmetries, &mut self.states));
    }
}

/// One word for each cell, and a dead one at [`DEAD`].
type Planes<W> = [W; DEAD as usize + 1];

#[inline(always)]
fn run<C: Cpu>(cpu: C, logic: impl Logic, space: &Space, batch: &mut Batch, generations: usize) {
    let (mut even, mut odd) = ([cpu.splat(0); _], [cpu.splat(0); _]);
    slice(cpu, &batch.states, &mut even);
    let (mut newer, mut older) = (&mut even, &mut odd);
    let code = space.circuit.code::<C::Word>(space.cells * generations);
    // The first step has no generation two before it to compare with.
    for generation in 0..=generations {
        let changed = match code {
            Some(code) => step_by_code(code, space, newer, older),
            None => step(logic, space, newer, older),
        };
        std::mem::swap(&mut newer, &mut older);
        if generation > 0 {
            (!changed).store(&mut batch.settled[generation - 1].0);
            batch.generations = generation;
            if !changed.any() {
                break;
            }
        }
    }
    let (mut moving, mut alive) = (cpu.splat(0), cpu.splat(0));
    for (&before, &after) in older.iter().zip(newer.iter()).take(space.cells) {
        (moving, alive) = (moving | (before ^ after), alive | before | after);
    }
    (!moving).store(&mut batch.still.0);
    (!alive).store(&mut batch.empty.0);
    unslice(older, &mut batch.states);
}

/// Overwrites `to` with the successors of `from`, and returns the states in which that changed `to`.
#[inline(always)]
fn step<W: Word>(logic: impl Logic, space: &Space, from: &Planes<W>, to: &mut Planes<W>) -> W {
    let [rows, columns] = space.size;
    let mut changed = from[0].filled(0);
    for (x, column) in space.triples.chunks_exact(rows + 2).enumerate() {
        let (mut above, mut middle, mut cell) = (row(from, column[0]), row(from, column[1]), x);
        for &triple in &column[2..] {
            let below = row(from, triple);
            let next = logic.next(above, middle, below);
            changed = changed | (next ^ to[cell]);
            (to[cell], above, middle, cell) = (next, middle, below, cell + columns);
        }
    }
    changed
}

/// [`step`] with the rule's machine code, which takes several rows of a column at once.
#[inline(always)]
fn step_by_code<W: Word>(code: &Code, space: &Space, from: &Planes<W>, to: &mut Planes<W>) -> W {
    const MOST_ROWS: usize = 8;
    let [rows, columns] = space.size;
    let mut changed = from[0].filled(0);
    let [mut west, mut centre, mut east] = [[changed; MOST_ROWS + 2]; 3];
    for (x, column) in space.triples.chunks_exact(rows + 2).enumerate() {
        for top in (0..rows).step_by(MOST_ROWS) {
            let height = MOST_ROWS.min(rows - top);
            for (index, triple) in column[top..top + height + 2].iter().enumerate() {
                west[index] = from[usize::from(triple[0])];
                centre[index] = from[usize::from(triple[1])];
                east[index] = from[usize::from(triple[2])];
            }
            code.step_words(&mut west[..height + 2], &centre, &east);
            for (y, &next) in (top..).zip(&west[1..=height]) {
                changed = changed | (next ^ to[y * columns + x]);
                to[y * columns + x] = next;
            }
        }
    }
    changed
}

#[inline(always)]
fn row<W: Word>(planes: &Planes<W>, [west, cell, east]: [u8; 3]) -> Row<W> {
    Row::new(planes[usize::from(west)], planes[usize::from(cell)], planes[usize::from(east)])
}

#[inline(always)]
fn make_least<C: Cpu>(cpu: C, symmetries: &Symmetries, states: &mut [u64]) {
    let mut planes = [cpu.splat(0); _];
    slice(cpu, states, &mut planes);
    let mut least = planes;
    for sources in &symmetries.sources[1..] {
        let mut smaller = cpu.splat(0);
        for (&source, &least) in sources.iter().zip(&least) {
            smaller = select(planes[usize::from(source)] ^ least, least, smaller);
        }
        for (&source, least) in sources.iter().zip(&mut least) {
            *least = select(smaller, planes[usize::from(source)], *least);
        }
    }
    unslice(&mut least, states);
}

#[inline(always)]
fn slice<C: Cpu>(cpu: C, states: &[u64], planes: &mut Planes<C::Word>) {
    for (plane, lanes) in planes.iter_mut().zip(states[..64 * C::LANES].chunks_exact(C::LANES)) {
        *plane = cpu.load(lanes);
    }
    transpose(planes);
}

#[inline(always)]
fn unslice<W: Word>(planes: &mut Planes<W>, states: &mut [u64]) {
    transpose(planes);
    for (plane, lanes) in planes.iter().zip(states[..64 * W::LANES].chunks_exact_mut(W::LANES)) {
        plane.store(lanes);
    }
}

/// Transposes the 64×64 bits in each lane, eight words at a time so that they stay in registers.
#[inline(always)]
fn transpose<W: Word>(planes: &mut Planes<W>) {
    for first in 0..8 {
        transpose_eight::<W, 8>(planes, first);
    }
    for first in 0..8 {
        transpose_eight::<W, 1>(planes, 8 * first);
    }
}

#[inline(always)]
fn transpose_eight<W: Word, const STRIDE: usize>(planes: &mut Planes<W>, first: usize) {
    let mut words = [planes[first]; 8];
    for (index, word) in words.iter_mut().enumerate() {
        *word = planes[first + STRIDE * index];
    }
    for (span, uppers) in [(4, [0, 1, 2, 3]), (2, [0, 1, 4, 5]), (1, [0, 2, 4, 6])] {
        let bits = (STRIDE * span) as u32;
        // The lower half of every run of `2 * bits` bits.
        let low = words[0].filled(u64::MAX / ((1 << bits) + 1));
        for upper in uppers {
            let (a, b) = (words[upper], words[upper + span]);
            (words[upper], words[upper + span]) = (select(low, a, b.shl(bits)), select(low, a.shr(bits), b));
        }
    }
    for (index, word) in words.into_iter().enumerate() {
        planes[first + STRIDE * index] = word;
    }
}
