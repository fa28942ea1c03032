//! Leaves for Generations: a two-state leaf of 32×32 cells for each binary digit of the states.

use std::array;
use std::sync::atomic::Ordering::Relaxed;

use super::{Planes, StateLeaves};
use crate::engine::hashlife::bits::{self, WORDS};
use crate::engine::hashlife::finder::Finder;
use crate::engine::hashlife::leaves::Leaves;
use crate::engine::hashlife::store::{Squares, Stop};
use crate::kernel::window::{Lines, advance};
use crate::kernel::{Circuit, MAX_DIGITS, fade};
use crate::model::grid::states::{MAX_PLANES, digits_for};
use crate::model::pattern::tree::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad};
use crate::model::rule::Generations;
use crate::runtime::simd::{Level, dispatch};

pub(super) struct Digits {
    level: Level,
    circuits: [Circuit; 2],
    states: u32,
    count: usize,
}

/// A square of four leaves. Its lines start at lines of the cache.
#[derive(Default)]
#[repr(C, align(64))]
struct FourLeaves {
    digits: [Lines; MAX_DIGITS],
    /// The cells in state 1.
    living: Lines,
}

impl Digits {
    pub(super) fn new(rule: &Generations, level: Level) -> Self {
        let circuit = Circuit::new(rule.base.table());
        Self { level, circuits: [circuit.clone(), circuit], states: rule.states, count: digits_for(rule.states) }
    }

    #[inline(always)]
    fn digit_of(&self, squares: Squares, id: Id, digit: usize) -> bits::Leaf {
        let words = &squares.words(id, self.words())[digit * WORDS..][..WORDS];
        array::from_fn(|index| words[index].load(Relaxed))
    }

    fn join(&self, squares: Squares, quad: Quad, window: &mut FourLeaves) {
        dispatch!(self.level, cpu => {
            for (digit, lines) in window.digits[..self.count].iter_mut().enumerate() {
                *lines = bits::joined(cpu, &quad.map(|id| self.digit_of(squares, id, digit)));
            }
            window.living = window.digits[0];
            self.clear(window.living.as_flattened_mut(), &window.digits[1..self.count]);
        });
    }

    #[inline(always)]
    fn clear(&self, cells: &mut [u64], masks: &[Lines]) {
        for mask in masks {
            cells.iter_mut().zip(mask.as_flattened()).for_each(|(cells, mask)| *cells &= !mask);
        }
    }

    /// Advances a window, in which no cell is born within `walls`, and finds its middle.
    fn middle_after(
        &self,
        finder: &mut Finder,
        window: &mut FourLeaves,
        generations: u32,
        walls: &[Lines],
    ) -> Result<Id, Stop> {
        let mut digits = window.digits.each_mut().map(|lines| lines.as_flattened_mut());
        for generation in 0..generations as usize {
            advance(self.level, &self.circuits, generation..generation + 1, &mut window.living, 8);
            self.clear(window.living.as_flattened_mut(), walls);
            fade(self.level, self.states, window.living.as_flattened_mut(), &mut digits[..self.count]);
        }
        let mut leaf = [[0; WORDS]; MAX_DIGITS];
        dispatch!(self.level, cpu => {
            for (words, lines) in leaf.iter_mut().zip(&window.digits[..self.count]) {
                *words = bits::middle(cpu, lines);
            }
        });
        finder.find_long_leaf(leaf[..self.count].as_flattened())
    }
}

impl Leaves for Digits {
    fn level(&self) -> u32 {
        LEAF_LEVEL
    }

    fn step(&self, finder: &mut Finder, quads: &[Quad], generations: u32, middles: &mut Vec<Id>) -> Result<(), Stop> {
        let mut window = FourLeaves::default();
        for (index, &quad) in quads.iter().enumerate() {
            quads.get(index + 1).into_iter().flatten().for_each(|&id| finder.prefetch_leaf(id, self.words()));
            self.join(finder.squares, quad, &mut window);
            middles.push(self.middle_after(finder, &mut window, generations, &[])?);
        }
        Ok(())
    }

    fn step_walled(&self, finder: &mut Finder, quad: Quad, walls: Quad, generations: u32) -> Result<Id, Stop> {
        let mut window = FourLeaves::default();
        self.join(finder.squares, walls, &mut window);
        let walls = [window.living];
        self.join(finder.squares, quad, &mut window);
        self.middle_after(finder, &mut window, generations, &walls)
    }
}

impl StateLeaves for Digits {
    fn words(&self) -> usize {
        self.count * WORDS
    }

    fn store(&self, finder: &mut Finder, planes: &Planes<Leaf>) -> Result<Id, Stop> {
        let odd = array::from_fn(|y| planes[0][y] ^ planes[1][y]);
        let leaf: [bits::Leaf; MAX_DIGITS] =
            array::from_fn(|digit| bits::interleaved(if digit == 0 { &odd } else { &planes[digit + 1] }));
        finder.find_long_leaf(leaf[..self.count].as_flattened())
    }

    fn fetch(&self, squares: Squares, id: Id) -> Planes<Leaf> {
        let mut planes = [[0; LEAF_SIDE]; MAX_PLANES];
        for (digit, plane) in planes[1..=self.count].iter_mut().enumerate() {
            *plane = bits::rows(&self.digit_of(squares, id, digit));
        }
        super::mark_digits(&mut planes);
        planes
    }
}
