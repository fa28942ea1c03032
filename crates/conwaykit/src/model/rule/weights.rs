//! What a rule counts round a cell.

use std::ops::RangeInclusive;

/// A kernel of whole numbers. A cell's count is the sum, over the places of the kernel, of each place's weight times
/// that of the state of the cell which lies there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights {
    /// How far the kernel reaches from its middle along its longest axis, which is at least 1.
    pub(crate) range: usize,
    /// Each extent is odd. On two axes it is a square.
    pub(crate) shape: Vec<usize>,
    /// In row-major order. The middle one is that of the cell itself.
    pub(crate) places: Vec<i32>,
    /// One for each state.
    pub(crate) states: Vec<u8>,
}

impl Weights {
    /// A kernel under which only state 1 counts. On two axes, zeros fill it out to a square.
    pub(super) fn new(shape: &[usize], places: Vec<i32>, states: u32) -> Self {
        let range = shape.iter().fold(1, |range, extent| range.max(extent / 2));
        let weights = Self { range, shape: shape.to_vec(), places, states: only_state_one(states) };
        if shape.len() == 2 { weights.resized(range) } else { weights }
    }

    /// A kernel on two axes, from the weight at each x and y, under which only state 1 counts.
    pub(super) fn from_fn(range: usize, states: u32, weight: impl Fn(i32, i32) -> i32) -> Self {
        let offsets = -(range as i32)..range as i32 + 1;
        let mut places = Vec::with_capacity(offsets.len().pow(2));
        for y in offsets.clone() {
            places.extend(offsets.clone().map(|x| weight(x, y)));
        }
        Self { range, shape: vec![offsets.len(); 2], places, states: only_state_one(states) }
    }

    /// A kernel on two axes, cut or filled out to a square of another range.
    pub(super) fn resized(&self, range: usize) -> Self {
        let [down, across] = [0, 1].map(|axis| self.shape[axis] as i32 / 2);
        let weight = |x: i32, y: i32| {
            let is_inside = x.abs() <= across && y.abs() <= down;
            if is_inside { self.places[((y + down) * (2 * across + 1) + x + across) as usize] } else { 0 }
        };
        Self { states: self.states.clone(), ..Self::from_fn(range, 2, weight) }
    }

    /// The same with its first axis reversed.
    pub(crate) fn flipped(&self) -> Self {
        let places = self.places.rchunks(self.places.len() / self.shape[0]).flatten().copied().collect();
        Self { places, ..self.clone() }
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
    pub(crate) fn possible_counts(&self) -> RangeInclusive<i32> {
        let least: i32 = self.places.iter().map(|&weight| weight.min(0)).sum();
        let most: i32 = self.places.iter().map(|&weight| weight.max(0)).sum();
        least * i32::from(self.heaviest_state())..=most * i32::from(self.heaviest_state())
    }
}

fn only_state_one(states: u32) -> Vec<u8> {
    (0..states).map(|state| u8::from(state == 1)).collect()
}
