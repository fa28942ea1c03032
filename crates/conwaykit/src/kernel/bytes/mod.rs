//! Stepping cells that are one byte each, for the rules that no circuit of bits computes.
//!
//! The loops are plain, and the compiler turns those that it can into vector instructions of each level.

mod adjacent;
mod ranged;

use std::sync::Arc;

use crate::model::rule::{Family, Rule};
use crate::runtime::simd::Level;
pub(crate) use adjacent::Adjacent;
use ranged::Ranged;

/// A rule, with the room that it works in.
#[derive(Clone)]
pub(crate) enum ByteKernel {
    Adjacent(Adjacent, [Vec<u8>; 2]),
    /// Up to [`ranged::SHORT_RANGE`], and beyond.
    Short(Level, Ranged<i8, u16>),
    Long(Level, Ranged<i16, u32>),
}

impl ByteKernel {
    pub(crate) fn new(rule: &Rule, level: Level) -> Self {
        match rule.family() {
            Family::Weighted(rule) if rule.range <= ranged::SHORT_RANGE => {
                Self::Short(level, Ranged::new(Arc::clone(rule)))
            }
            Family::Weighted(rule) => Self::Long(level, Ranged::new(Arc::clone(rule))),
            Family::Binary(rule) => Self::Adjacent(Adjacent::Fading(*rule.table(), 1), Default::default()),
            Family::Generations(rule) => {
                Self::Adjacent(Adjacent::Fading(*rule.base.table(), (rule.states - 1) as u8), Default::default())
            }
            Family::History(rule) => Self::Adjacent(Adjacent::history(rule), Default::default()),
            Family::Table(rule) => Self::Adjacent(Adjacent::Table(Arc::clone(rule)), Default::default()),
        }
    }

    /// About the bytes that it works in, for a window of this width under a rule of this range.
    pub(crate) fn bytes_needed(width: usize, range: usize) -> u128 {
        4 * (width as u128 + 256) * (2 * range as u128 + 8)
    }

    /// Steps a window in place. Its rim, as wide as the rule's range, is only read.
    pub(crate) fn step(&mut self, window: &mut [u8], width: usize) {
        match self {
            Self::Short(level, kernel) => kernel.step(*level, window, width),
            Self::Long(level, kernel) => kernel.step(*level, window, width),
            Self::Adjacent(rule, [above, middle]) => {
                window[..width].clone_into(above);
                for start in (width..window.len() - width).step_by(width) {
                    let (row, below) = window[start..].split_at_mut(width);
                    row[..].clone_into(middle);
                    rule.step_row([above, middle, &below[..width]], &mut row[1..width - 1]);
                    std::mem::swap(above, middle);
                }
            }
        }
    }
}
