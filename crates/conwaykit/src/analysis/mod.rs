//! What becomes of a pattern: its cycle, and the name of what it settles into.

mod endless;
mod fate;
mod finite;
pub(crate) mod wechsler;

pub use fate::{Fate, Kind};
