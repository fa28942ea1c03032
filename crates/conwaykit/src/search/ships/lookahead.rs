//! The rows that may follow a state, found for as many states at once as a vector has bits.
//!
//! The states are turned on their side, so that each word is one cell and each of its bits belongs to one state. The
//! [links](super::links) then say which cells may stand side by side in the new row, and that is spelt out as whole rows,
//! each with the states that it may follow.

use super::kinds::Symmetry;
use super::links::Links;
use super::plan::{Plan, Plans};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, dispatch, transpose_fields};

/// The most states in a batch.
pub(super) const MAX_BATCH: usize = 64 * MAX_LANES;

/// A bit for each state of a batch.
pub(super) type Marks = [u64; MAX_LANES];

/// A row, and the place in the batch of the state that it follows.
#[derive(Clone, Copy, Default)]
pub(super) struct Child {
    pub(super) parent: u32,
    pub(super) row: u32,
}

/// What is asked about a batch of states.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub(super) class: usize,
    pub(super) count: usize,
    /// The look-ahead gives up if they have more children than this.
    pub(super) most: usize,
    /// The rows that may still have live cells.
    pub(super) free: usize,
}

/// A [`Lookahead`] for any instruction set.
pub(super) trait Successors: Send {
    /// The `u64`s in a word. State `i` of a batch has bit `i / lanes` of lane `i % lanes`.
    fn lanes(&self) -> usize;

    /// Finds the rows that may follow each state, and marks those that have any. `states` has a list for each word.
    fn look(&mut self, states: &[[u64; MAX_BATCH]], batch: Batch) -> Option<Marks>;

    /// The rows that have just been found for the states that are `kept`. They are in order of their cells, so an
    /// empty row comes last.
    fn children(&mut self, kept: &Marks) -> &[Child];
}

pub(super) fn successors(plans: &Plans, level: Level) -> Box<dyn Successors + '_> {
    dispatch!(level, cpu => Box::new(Lookahead::new(cpu, plans)))
}

/// The start of a row.
#[derive(Clone, Copy, Default)]
struct Prefix {
    row: u32,
    last_two: u32,
}

struct Lookahead<'a, C: Cpu> {
    cpu: C,
    plans: &'a Plans,
    /// The cells of the states, as the plans number them.
    cells: Vec<C::Word>,
    links: Links<'a, C>,
    /// The rows so far with the states that each may follow, and room for those that are a cell longer.
    spelt: [(Vec<Prefix>, Vec<C::Word>); 2],
    spelt_count: usize,
    child_count: usize,
    /// The lanes of those that are not empty, and the row and the number of each.
    lanes: (Vec<u64>, Vec<u64>),
    children: Vec<Child>,
}

impl<C: Cpu> Successors for Lookahead<'_, C> {
    fn lanes(&self) -> usize {
        C::LANES
    }

    fn look(&mut self, states: &[[u64; MAX_BATCH]], batch: Batch) -> Option<Marks> {
        let (plan, Batch { count, most, free, .. }) = (&self.plans.by_class[batch.class], batch);
        self.load(states);
        self.links.narrow_all(plan, &self.cells, free);
        self.cpu.run(
            #[inline(always)]
            || self.spell(plan, count, most),
        )
    }

    fn children(&mut self, kept: &Marks) -> &[Child] {
        let count = self.cpu.run(
            #[inline(always)]
            || self.list_children(kept),
        );
        &self.children[..count]
    }
}

impl<'a, C: Cpu> Lookahead<'a, C> {
    fn new(cpu: C, plans: &'a Plans) -> Self {
        Self {
            cpu,
            plans,
            cells: vec![cpu.splat(0); 1 + 64 * plans.words()],
            links: Links::new(cpu, plans),
            spelt: Default::default(),
            spelt_count: 0,
            child_count: 0,
            lanes: Default::default(),
            children: Vec::new(),
        }
    }

    /// Turns a word for each state into a word for each cell.
    fn load(&mut self, states: &[[u64; MAX_BATCH]]) {
        let cpu = self.cpu;
        cpu.run(
            #[inline(always)]
            || {
                for (words, cells) in states.iter().zip(self.cells[1..].as_chunks_mut::<64>().0) {
                    let mut group = [cpu.splat(0); 8];
                    for first in 0..8 {
                        for (index, word) in group.iter_mut().enumerate() {
                            *word = cpu.load(&words[(first + 8 * index) * C::LANES..]);
                        }
                        Word::transpose_bytes(&mut group);
                        for (index, word) in group.iter().enumerate() {
                            cells[first + 8 * index] = *word;
                        }
                    }
                    for group in cells.as_chunks_mut::<8>().0 {
                        transpose_fields(group, 1);
                    }
                }
            },
        );
    }

    /// Spells out the new rows a cell at a time, and drops each start that no state allows.
    #[inline(always)]
    fn spell(&mut self, plan: &Plan, count: usize, most: usize) -> Option<Marks> {
        let none = self.cpu.splat(0);
        let mut marks = [0; MAX_LANES];
        for (lane, mark) in marks[..C::LANES].iter_mut().enumerate() {
            *mark = ((1u128 << ((count + C::LANES - 1 - lane) / C::LANES)) - 1) as u64;
        }
        let [short, long] = &mut self.spelt;
        let mut length = 4;
        grow(short, length, none);
        for last_two in 0..4 {
            let row = ((last_two & 1) * plan.bits[0]) | ((last_two >> 1) * plan.bits[1]);
            (short.0[3 - last_two as usize], short.1[3 - last_two as usize]) =
                (Prefix { row, last_two }, self.cpu.load(&marks));
        }
        for (triples, &bit) in self.links.new_row().iter().zip(&plan.bits[2..]) {
            grow(long, 2 * length, none);
            let (prefixes, words, mut longer) = (&mut long.0[..2 * length], &mut long.1[..2 * length], 0);
            for (prefix, &states) in short.0[..length].iter().zip(&short.1[..length]) {
                let last_two = prefix.last_two & 3;
                let (live, dead) = (states & triples[4 + last_two as usize], states & triples[last_two as usize]);
                (prefixes[longer], words[longer]) =
                    (Prefix { row: prefix.row | bit, last_two: 2 + last_two / 2 }, live);
                longer += usize::from(live.any());
                (prefixes[longer], words[longer]) = (Prefix { row: prefix.row, last_two: last_two / 2 }, dead);
                longer += usize::from(dead.any());
            }
            std::mem::swap(short, long);
            length = longer;
            if length > most {
                return None;
            }
        }
        self.spelt_count = length;
        self.drop_reflections();

        let (mut fertile, mut children) = (none, 0);
        for &states in &self.spelt[0].1[..length] {
            fertile = fertile | states;
            states.store(&mut marks);
            children += marks[..C::LANES].iter().map(|lane| lane.count_ones() as usize).sum::<usize>();
        }
        self.child_count = children;
        fertile.store(&mut marks);
        (children <= most).then_some(marks)
    }

    /// After a state that is its own mirror image, a row and its reflection lead to the same ships, so only the lesser is kept.
    #[inline(always)]
    fn drop_reflections(&mut self) {
        let strip = &self.plans.strip;
        if strip.speed.is_diagonal() || !matches!(strip.symmetry, Symmetry::C1 | Symmetry::Glide) {
            return;
        }
        let (width, mut uneven) = (strip.width, self.cells[0]);
        for row in self.cells[1..].chunks_exact(width).take(self.plans.length) {
            for column in 0..width / 2 {
                uneven = uneven | (row[column] ^ row[width - 1 - column]);
            }
        }
        if (!uneven).any() {
            let (prefixes, words) = &mut self.spelt[0];
            for (prefix, states) in prefixes[..self.spelt_count].iter().zip(words) {
                if prefix.row > prefix.row.reverse_bits() >> (32 - width) {
                    *states = *states & uneven;
                }
            }
        }
    }

    /// Lists the set bits of the rows' words. Each round takes one from every lane, so no branch depends on them.
    #[inline(always)]
    fn list_children(&mut self, kept: &Marks) -> usize {
        let (cpu, (prefixes, words)) = (self.cpu, &self.spelt[0]);
        let (kept, numbers) = (cpu.load(kept), cpu.load(&[0, 1, 2, 3, 4, 5, 6, 7]));
        grow(&mut self.lanes, self.child_count + C::LANES, 0);
        let ((bits, labels), mut lanes) = (&mut self.lanes, 0);
        for (prefix, &states) in prefixes[..self.spelt_count].iter().zip(words) {
            let (states, label) = (states & kept, cpu.splat(u64::from(prefix.row) << 32) | numbers);
            let live = states.live_lanes();
            states.store_lanes(live, &mut bits[lanes..]);
            label.store_lanes(live, &mut labels[lanes..]);
            lanes += live.count_ones() as usize;
        }
        if self.children.len() < self.child_count {
            self.children.resize(self.child_count, Child::default());
        }
        // A label gets the place of its lane's next child, above the number of the lane.
        let mut count = 0;
        for (states, label) in bits[..lanes].iter().zip(labels.iter_mut()) {
            *label += (count * MAX_LANES) as u64;
            count += states.count_ones() as usize;
        }
        while lanes > 0 {
            let (bits, labels, mut left) = (&mut bits[..lanes], &mut labels[..lanes], 0);
            for index in 0..lanes {
                let (states, label) = (bits[index], labels[index]);
                let (place, lane) = (label as u32 as usize / MAX_LANES, label as u32 % MAX_LANES as u32);
                let parent = states.trailing_zeros() * C::LANES as u32 + lane;
                self.children[place] = Child { parent, row: (label >> 32) as u32 };
                let rest = states & states.wrapping_sub(1);
                (bits[left], labels[left]) = (rest, label + MAX_LANES as u64);
                left += usize::from(rest != 0);
            }
            lanes = left;
        }
        count
    }
}

/// Makes both lists at least so long.
#[inline(always)]
fn grow<A: Clone + Default, B: Clone>((first, second): &mut (Vec<A>, Vec<B>), length: usize, filler: B) {
    if first.len() < length {
        first.resize(length, A::default());
        second.resize(length, filler);
    }
}
