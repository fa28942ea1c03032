//! What a rule counts round a cell.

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
}
