//! NumPy's `float16` as a number that holds a state.
//!
//! NumPy's own casts take over twenty times as long as a generation. States need no rounding, so a few shifts serve,
//! and those run a vector at a time.

use std::iter::zip;

use conwaykit::Value;

#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Half(u16);

/// The further bits in the fraction of an `f32`.
const SHIFT: u32 = 13;
/// How much more the exponent of an `f32` is biased by.
const BIAS: u32 = 112;

impl From<u8> for Half {
    #[inline(always)]
    fn from(state: u8) -> Self {
        Self((f32::from(state).to_bits() >> SHIFT).saturating_sub(BIAS << 10) as u16)
    }
}

impl Half {
    /// The number, if it is a state. Any other gives some number that is none.
    #[inline(always)]
    fn widened(self) -> f32 {
        let is_zero = self.0 << 1 == 0;
        f32::from_bits(if is_zero { 0 } else { (u32::from(self.0) + (BIAS << 10)) << SHIFT })
    }
}

impl Value for Half {
    #[inline(always)]
    fn state(self) -> u8 {
        self.widened().state()
    }

    #[inline(always)]
    fn narrow(values: &[Self], states: &mut [u8]) -> bool {
        let mut flaws = 0;
        for (state, value) in zip(states, values) {
            *state = value.state();
            flaws |= Self::from(*state).widened().to_bits() ^ value.widened().to_bits();
        }
        flaws == 0
    }
}
