//! What a rule counts round a cell.

use std::ops::RangeInclusive;

/// A kernel of whole numbers. A cell's count is the sum, over the places of the kernel, of each place's weight times
/// that of the state of the cell which lies there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights {
    /// How far the kernel reaches from its middle along each axis.
    pub(crate) range: usize,
    /// In row-major order. The middle one is that of the cell itself.
    pub(crate) places: Vec<i32>,
    /// One for each state.
    pub(crate) states: Vec<u8>,
}

impl Weights {
    /// A kernel on two axes, from the weight at each x and y, under which only state 1 counts.
    pub(super) fn from_fn(range: usize, states: u32, weight: impl Fn(i32, i32) -> i32) -> Self {
        let offsets = -(range as i32)..range as i32 + 1;
        let mut places = Vec::with_capacity(offsets.len().pow(2));
        for y in offsets.clone() {
            places.extend(offsets.clone().map(|x| weight(x, y)));
        }
        Self { range, places, states: (0..states).map(|state| u8::from(state == 1)).collect() }
    }

    /// The weight of the cell itself.
    pub(crate) fn middle(&self) -> i32 {
        self.places[self.places.len() / 2]
    }

    pub(super) fn middle_mut(&mut self) -> &mut i32 {
        let middle = self.places.len() / 2;
        &mut self.places[middle]
    }

    pub(crate) fn heaviest_state(&self) -> u8 {
        self.states.iter().copied().max().unwrap_or(0)
    }

    pub(crate) fn counts_only_state_one(&self) -> bool {
        self.states.iter().enumerate().all(|(state, &weight)| weight == u8::from(state == 1))
    }

    /// No count lies outside these.
    pub(super) fn possible_counts(&self) -> RangeInclusive<i32> {
        let least: i32 = self.places.iter().map(|&weight| weight.min(0)).sum();
        let most: i32 = self.places.iter().map(|&weight| weight.max(0)).sum();
        least * i32::from(self.heaviest_state())..=most * i32::from(self.heaviest_state())
    }
}
