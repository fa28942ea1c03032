//! Stepping cells that are one byte each, for the rules that no circuit of bits computes.
//!
//! The loops are plain, and the compiler turns those that it can into vector instructions of each level.

mod adjacent;
mod band;
pub(crate) mod changes;
mod plan;
mod weighted;

use crate::model::rule::{Family, Rule};
use crate::runtime::simd::Level;
pub(crate) use adjacent::Adjacent;
use band::Bands;
use weighted::RunningSums;

/// A rule, with the room that it works in.
#[derive(Clone)]
pub(crate) enum ByteKernel {
    Adjacent(Level, Bands),
    /// A kernel of weights whose sums fit small numbers, and any other.
    Narrow(Level, RunningSums<i8, u16>),
    Wide(Level, RunningSums<i16, u32>),
}

impl ByteKernel {
    pub(crate) fn new(rule: &Rule, level: Level) -> Self {
        match rule.family() {
            Family::Weighted(rule) if RunningSums::<i8, u16>::has_room_for(rule) => {
                Self::Narrow(level, RunningSums::new(rule))
            }
            Family::Weighted(rule) => Self::Wide(level, RunningSums::new(rule)),
            _ => Self::Adjacent(level, Bands::new(Adjacent::new(rule).expect("the rule sees only its block"))),
        }
    }

    /// The bytes that it works in, for a window of this width.
    pub(crate) fn bytes_needed(&self, width: usize) -> u128 {
        match self {
            Self::Adjacent(..) => Bands::bytes_needed(width),
            Self::Narrow(_, kernel) => kernel.bytes_needed(width),
            Self::Wide(_, kernel) => kernel.bytes_needed(width),
        }
    }

    /// About how long a cell takes, where that is 1 under a simple rule.
    pub(crate) fn cost(&self) -> usize {
        let passes = match self {
            Self::Adjacent(..) => 0,
            Self::Narrow(_, kernel) => kernel.passes(),
            Self::Wide(_, kernel) => kernel.passes(),
        };
        1 + passes / 32
    }

    /// From now on the cells are those that differ from the background, which may be alive now and after the step.
    pub(crate) fn set_background(&mut self, is_alive: bool, is_alive_next: bool) {
        match self {
            Self::Adjacent(..) => unreachable!("no such rule runs on bytes with a live background"),
            Self::Narrow(_, kernel) => kernel.set_background(is_alive, is_alive_next),
            Self::Wide(_, kernel) => kernel.set_background(is_alive, is_alive_next),
        }
    }

    /// Steps a window in place. Its rim, as wide as the rule's range, is only read.
    pub(crate) fn step(&mut self, window: &mut [u8], width: usize) {
        match self {
            Self::Narrow(level, kernel) => kernel.step(*level, window, width),
            Self::Wide(level, kernel) => kernel.step(*level, window, width),
            Self::Adjacent(level, kernel) => kernel.step(*level, window, width),
        }
    }
}
