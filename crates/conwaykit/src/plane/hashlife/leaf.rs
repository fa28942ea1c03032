//! Leaves of 32×32 cells, and the step that takes four of them to the one in their middle.

use std::array;

use crate::kernel::window::{Lines, advance, next_generation};
use crate::kernel::{Circuit, Cpu, Level, Word, dispatch, select};
use crate::plane::tree::Leaf;

/// The most generations for which the middle of four leaves is known.
pub(super) const LEAF_STEP: u32 = 16;

/// A leaf laid out as the kernel wants it: `[j][l]` has row `8l + j` in its low half, and row `8l + j + 4` in its high.
pub(super) type Dealt = [[u64; 4]; 4];

pub(super) fn dealt(rows: &Leaf) -> Dealt {
    array::from_fn(|j| array::from_fn(|l| u64::from(rows[8 * l + j]) | u64::from(rows[8 * l + j + 4]) << 32))
}

pub(super) fn rows(leaf: &Dealt) -> Leaf {
    array::from_fn(|row| (leaf[row % 4][row / 8] >> ((row & 4) * 8)) as u32)
}

/// The rule, ready to run.
pub(super) struct Kernel {
    pub(super) level: Level,
    /// For the first generation of a step and the second, and so on in turn.
    pub(super) circuits: [Circuit; 2],
    pub(super) alternates: bool,
}

impl Kernel {
    /// The middle of four leaves after at most [`LEAF_STEP`] generations.
    #[inline(never)]
    pub(super) fn step(&self, leaves: [&Dealt; 4], generations: u32) -> Dealt {
        if let [Circuit::Life(life), _] = self.circuits
            && !self.alternates
        {
            // With no choice of rule in the loop, the whole square stays in registers.
            return dispatch!(self.level, cpu => {
                let mut lines = joined(cpu, leaves);
                for _ in 0..generations {
                    next_generation(cpu, life, &mut lines);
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
}

const LOW_HALF: u64 = u32::MAX as u64;

#[inline(always)]
fn stacked([a, b, c, d]: [u64; 4], [e, f, g, h]: [u64; 4]) -> [u64; 8] {
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
fn joined<C: Cpu>(cpu: C, [nw, ne, sw, se]: [&Dealt; 4]) -> Lines {
    let (mut lines, low) = ([[0; 8]; 8], cpu.splat(LOW_HALF));
    for line in 0..4 {
        let (west, east) = (stacked(nw[line], sw[line]), stacked(ne[line], se[line]));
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
fn middle<C: Cpu>(cpu: C, lines: &Lines) -> Dealt {
    let mut leaf = [[0; 4]; 4];
    for (line, kept) in leaf.iter_mut().enumerate() {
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
