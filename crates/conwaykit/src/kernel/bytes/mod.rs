//! Stepping cells that are one byte each, for the rules that no circuit of bits computes.
//!
//! The loops are plain, and the compiler turns those that it can into vector instructions of each level.

mod adjacent;
mod band;
mod block;
pub(crate) mod changes;
mod chunks;
mod frame;
mod looked_up;
mod outcomes;
mod plan;
mod weighted;

use std::iter::zip;
use std::sync::Arc;

use crate::model::rule::{Family, Rule, Tables, Weighted};
use crate::runtime::simd::Level;
pub(crate) use adjacent::Adjacent;
use band::Bands;
use block::Blocks;
pub(crate) use frame::Frame;
use looked_up::LookedUp;
use weighted::RunningSums;

/// About the cycles that 64 cells take under a simple rule.
const SIMPLE_COST: usize = 64;

/// A rule, with the room that it works in.
#[derive(Clone)]
pub(crate) enum ByteKernel {
    Adjacent(Level, Bands),
    /// Running sums that fit small numbers, and any others.
    Narrow(Level, RunningSums<i8, u16>),
    Wide(Level, RunningSums<i16, u32>),
    LookedUp(LookedUp),
    Blocks(Blocks),
    /// The kernels for cells whose x + y is even and odd, and a copy of the window for the second.
    Triangles(Box<[Self; 2]>, Vec<u8>),
}

impl ByteKernel {
    pub(crate) fn new(rule: &Rule, axes: usize, level: Level) -> Self {
        match (rule.weighted_on(axes).as_ref(), rule.family()) {
            (Some(even), _) if rule.is_triangular() => {
                Self::Triangles(Box::new([even, &even.flipped()].map(|rule| Self::weighted(rule, level))), Vec::new())
            }
            (Some(rule), _) => Self::weighted(rule, level),
            (_, Family::Block(rule)) => Self::Blocks(Blocks::new(rule, level)),
            _ => Self::Adjacent(level, Bands::new(Adjacent::new(rule).expect("the rule sees only its block"))),
        }
    }

    /// Running sums suit a kernel whose outline has few runs, and look-ups any other.
    fn weighted(rule: &Arc<Weighted>, level: Level) -> Self {
        if rule.weights.shape.len() != 2 {
            return Self::LookedUp(LookedUp::new(rule, level));
        }
        let sums = match RunningSums::<i8, u16>::has_room_for(rule) {
            true => Self::Narrow(level, RunningSums::new(rule)),
            false => Self::Wide(level, RunningSums::new(rule)),
        };
        // Every row of the kernel takes a look-up, which spares counting them in a vast one.
        let may_gain = rule.weights.counts_only_state_one() && sums.cycles() > rule.weights.shape[0];
        if may_gain && LookedUp::cycles_for(&rule.weights, level) < sums.cycles() {
            return Self::LookedUp(LookedUp::new(rule, level));
        }
        sums
    }

    /// The bytes that it works in, for a window of this shape and length.
    pub(crate) fn bytes_needed(&self, frame: &Frame, length: usize) -> u128 {
        match self {
            Self::Adjacent(..) => Bands::bytes_needed(frame.layer()),
            Self::Narrow(_, kernel) => kernel.bytes_needed(frame.layer()),
            Self::Wide(_, kernel) => kernel.bytes_needed(frame.layer()),
            Self::LookedUp(_) | Self::Blocks(_) => chunks::stream_length(frame, length) as u128,
            Self::Triangles(kernels, _) => length as u128 + 2 * kernels[0].bytes_needed(frame, length),
        }
    }

    /// About how many cycles 64 cells take.
    fn cycles(&self) -> usize {
        match self {
            Self::Adjacent(..) => 0,
            Self::Narrow(level, kernel) => kernel.cycles() * (8 / level.lanes()).min(4),
            Self::Wide(level, kernel) => kernel.cycles() * (8 / level.lanes()).min(4),
            Self::LookedUp(kernel) => kernel.cycles(),
            Self::Blocks(_) => SIMPLE_COST,
            Self::Triangles(kernels, _) => 2 * kernels[0].cycles(),
        }
    }

    /// About how long a cell takes, where that is 1 under a simple rule.
    pub(crate) fn cost(&self) -> usize {
        1 + self.cycles() / SIMPLE_COST
    }

    /// Replaces the tables of a kernel of weights.
    pub(crate) fn set_tables(&mut self, tables: &Tables) {
        match self {
            Self::Adjacent(..) | Self::Blocks(_) => unreachable!("the rule has no weights"),
            Self::Narrow(_, kernel) => kernel.set_tables(tables),
            Self::Wide(_, kernel) => kernel.set_tables(tables),
            Self::LookedUp(kernel) => kernel.set_tables(tables),
            Self::Triangles(kernels, _) => kernels.iter_mut().for_each(|kernel| kernel.set_tables(tables)),
        }
    }

    /// Steps a window in place. Its rim, as deep as the rule [reaches](Rule::reach), is only read. Among triangles its
    /// first cell must be an even one.
    pub(crate) fn step(&mut self, window: &mut [u8], frame: &Frame) {
        match self {
            Self::Adjacent(level, kernel) => kernel.step(*level, window, frame.layer()),
            Self::Narrow(level, kernel) => kernel.step(*level, window, frame.layer()),
            Self::Wide(level, kernel) => kernel.step(*level, window, frame.layer()),
            Self::LookedUp(kernel) => kernel.step(window, frame),
            Self::Blocks(kernel) => kernel.step(window, frame),
            Self::Triangles(kernels, copy) => {
                window[..].clone_into(copy);
                kernels[0].step(window, frame);
                kernels[1].step(copy, frame);
                for (y, (row, odd)) in zip(window.chunks_mut(frame.layer()), copy.chunks(frame.layer())).enumerate() {
                    for (x, (cell, &odd)) in zip(row, odd).enumerate() {
                        *cell = if (x as u8 ^ y as u8) & 1 == 1 { odd } else { *cell };
                    }
                }
            }
        }
    }
}
