//! Leaves of 32×32 cells, and the step that takes four of them to the one in their middle.

use std::array;

use super::finder::Finder;
use super::leaves::Leaves;
use super::store::Stop;
use crate::kernel::Circuit;
use crate::kernel::window::{Lines, advance, next_generation_of};
use crate::model::pattern::tree::{self, Id, LEAF_LEVEL, Quad};
use crate::runtime::simd::{Cpu, Level, Portable, Word, dispatch, select};

pub(super) const WORDS: usize = 16;
/// The squares whose leaves are fetched, stepped and looked up together.
const BATCH: usize = 16;

/// A leaf laid out as the kernel wants it: word `4j + l` has row `8l + j` in its low half, and row `8l + j + 4` in its high.
pub(super) type Leaf = [u64; WORDS];

pub(super) fn interleaved(rows: &tree::Leaf) -> Leaf {
    array::from_fn(|word| {
        let row = word % 4 * 8 + word / 4;
        u64::from(rows[row]) | u64::from(rows[row + 4]) << 32
    })
}

pub(super) fn rows(leaf: &Leaf) -> tree::Leaf {
    array::from_fn(|row| (leaf[row % 4 * 4 + row / 8] >> ((row & 4) * 8)) as u32)
}

/// A rule of two states, ready to run.
pub(super) struct Bits {
    pub(super) level: Level,
    /// For the first generation of a step and the second, and so on in turn.
    pub(super) circuits: [Circuit; 2],
}

impl Leaves for Bits {
    fn level(&self) -> u32 {
        LEAF_LEVEL
    }

    fn step(&self, finder: &mut Finder, quads: &[Quad], generations: u32, middles: &mut Vec<Id>) -> Result<(), Stop> {
        if let &[quad] = quads {
            let middle = self.step_one(&fetch(finder, quad), generations);
            return finder.find_leaf(&middle).map(|id| middles.push(id));
        }
        let mut stepped = [[0; WORDS]; BATCH];
        for quads in quads.chunks(BATCH) {
            quads.as_flattened().iter().for_each(|&id| finder.prefetch_leaf(id, WORDS));
            for (middle, &quad) in stepped.iter_mut().zip(quads) {
                *middle = self.step_one(&fetch(finder, quad), generations);
            }
            finder.find_leaves::<WORDS, BATCH>(&stepped[..quads.len()], middles)?;
        }
        Ok(())
    }

    fn step_walled(&self, finder: &mut Finder, quad: Quad, walls: Quad, generations: u32) -> Result<Id, Stop> {
        let (mut lines, walls) = (joined(Portable, &fetch(finder, quad)), joined(Portable, &fetch(finder, walls)));
        for generation in 0..generations as usize {
            advance(self.level, &self.circuits, generation..generation + 1, &mut lines, 8);
            lines.as_flattened_mut().iter_mut().zip(walls.as_flattened()).for_each(|(row, wall)| *row &= !wall);
        }
        finder.find_leaf(&middle(Portable, &lines))
    }
}

impl Bits {
    #[inline(never)]
    fn step_one(&self, leaves: &[Leaf; 4], generations: u32) -> Leaf {
        if let [Circuit::Life(life), Circuit::Life(_)] = self.circuits {
            // With no choice of rule in the loop, the whole square stays in registers.
            return dispatch!(self.level, cpu => {
                let mut lines = joined(cpu, leaves);
                for _ in 0..generations {
                    next_generation_of(cpu, life, &mut lines, 8);
                }
                middle(cpu, &lines)
            });
        }
        dispatch!(self.level, cpu => {
            let mut lines = joined(cpu, leaves);
            advance(self.level, &self.circuits, 0..generations as usize, &mut lines, 8);
            middle(cpu, &lines)
        })
    }

    /// The rows of a square of four leaves, now and in each of the next four generations.
    pub(super) fn first_generations(&self, finder: &Finder, quad: Quad) -> [[u64; 64]; 5] {
        let mut lines = joined(Portable, &fetch(finder, quad));
        array::from_fn(|generation| {
            advance(self.level, &self.circuits, generation.saturating_sub(1)..generation, &mut lines, 8);
            array::from_fn(|row| lines[row % 8][row / 8])
        })
    }
}

#[inline(always)]
fn fetch(finder: &Finder, [nw, ne, sw, se]: Quad) -> [Leaf; 4] {
    let squares = finder.squares;
    [squares.leaf(nw), squares.leaf(ne), squares.leaf(sw), squares.leaf(se)]
}

const LOW_HALF: u64 = u32::MAX as u64;

#[inline(always)]
fn stacked(north: &Leaf, south: &Leaf, line: usize) -> [u64; 8] {
    let ([a, b, c, d], [e, f, g, h]) = (north.as_chunks().0[line], south.as_chunks().0[line]);
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
pub(super) fn joined<C: Cpu>(cpu: C, [nw, ne, sw, se]: &[Leaf; 4]) -> Lines {
    let (mut lines, low) = ([[0; 8]; 8], cpu.splat(LOW_HALF));
    for line in 0..4 {
        let (west, east) = (stacked(nw, sw, line), stacked(ne, se, line));
        for part in 0..8 / C::LANES {
            let lane = part * C::LANES;
            let (west, east) = (cpu.load(&west[lane..]), cpu.load(&east[lane..]));
            select(low, west, east.shl(32)).store(&mut lines[line][lane..]);
            select(low, west.shr(32), east).store(&mut lines[line + 4][lane..]);
        }
    }
    lines
}

#[inline(always)]
pub(super) fn middle<C: Cpu>(cpu: C, lines: &Lines) -> Leaf {
    let mut leaf = [0; WORDS];
    for (line, kept) in leaf.as_chunks_mut().0.iter_mut().enumerate() {
        let mut lanes = [0; 8];
        for part in 0..8 / C::LANES {
            let lane = part * C::LANES;
            let (upper, lower) = (cpu.load(&lines[line][lane..]), cpu.load(&lines[line + 4][lane..]));
            select(cpu.splat(LOW_HALF), upper.shr(16), lower.shl(16)).store(&mut lanes[lane..]);
        }
        *kept = [lanes[2], lanes[3], lanes[4], lanes[5]];
    }
    leaf
}
