//! What becomes of a pattern: its cycle, and the name of what it settles into.

mod fate;
mod finite;

pub use fate::{Fate, Kind};
