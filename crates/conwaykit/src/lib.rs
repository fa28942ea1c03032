//! Fast, exact Conway's Game of Life.

mod analysis;
pub mod census;
mod error;
mod file;
pub mod format;
mod grid;
mod kernel;
mod memory;
mod options;
pub mod patterns;
mod plane;
mod progress;
#[doc(hidden)]
pub mod reference;
pub mod render;
mod rule;
pub mod search;
#[cfg(test)]
mod testing;
mod threads;
mod topology;
mod universe;

pub use num_bigint::{BigInt, BigUint};

pub use analysis::*;
pub use error::{Error, ErrorKind, Result};
pub use file::{check_writable, write_whole};
pub use grid::{Grid, evolve_batch};
pub use options::{Engine, Options};
pub use plane::*;
pub use progress::Progress;
pub use rule::Rule;
pub use topology::{Edges, Topology};
pub use universe::*;
