//! Fast, exact Conway's Game of Life.
//!
//! | For | See |
//! |---|---|
//! | Finite grids with any number of axes | [`Grid`] |
//! | Many grids at once | [`Stack`], [`evolve_batch`] |
//! | The endless plane | [`Pattern`] |
//! | Either, and running in many steps | [`Universe`], [`Simulation`] |
//! | What a pattern is, and its objects | [`Universe::identify`], [`Universe::objects`], [`Universe::matches`] |
//! | Files and built-in patterns | [`mod@format`], [`patterns`] |
//! | Every state of a small grid | [`census`] |
//! | Every width that holds a period | [`riddle`] |
//! | Many random starts, and what they leave | [`soups`] |
//! | Patterns to order | [`search`] |
//! | Pictures | [`render`] |
//! | Threads, memory, progress and cancelling | [`Options`], [`Progress`] |
//!
//! ```
//! use conwaykit::{Grid, Options, patterns};
//!
//! let soup = Grid::random(&[1024, 1024], 1)?;
//! assert_eq!(soup.evolve(1000).population(), 44_680);
//!
//! let mut acorn = patterns::get("acorn").unwrap().universe;
//! acorn.advance(5206u32, &Options::new())?;
//! assert_eq!(acorn.population(), 633u32.into());
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod analysis;
mod base;
pub mod census;
pub mod format;
mod grid;
mod kernel;
mod ledger;
pub mod patterns;
mod plane;
pub mod render;
pub mod riddle;
mod rule;
pub mod search;
pub mod soups;
mod stack;
#[cfg(test)]
mod testing;
mod topology;
mod universe;

pub use num_bigint::{BigInt, BigUint};

pub use analysis::{Fate, Identity, Kind, Match, Matching, Object, Objects, Seen, Statistics};
pub use base::error::{Error, ErrorKind, Result};
pub use base::file::{check_writable, write_whole};
pub use base::options::{Engine, Options};
pub use base::progress::Progress;
pub use grid::{Grid, evolve_batch, size_text};
pub use plane::{Mirror, Pattern, Rect, View};
pub use rule::Rule;
pub use stack::{Ending, Stack};
pub use topology::{Edges, Topology};
pub use universe::{Simulation, Universe};

/// Makes the manual's Rust examples run with the tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
