//! Fast, exact Conway's Game of Life.
//!
//! | For | See |
//! |---|---|
//! | Finite grids with any number of axes | [`Grid`] |
//! | Other edges, frozen cells and noise | [`Topology`], [`Conditions`] |
//! | Many grids at once | [`Stack`], [`evolve_batch`] |
//! | The endless plane | [`Pattern`] |
//! | Either, and running in many steps | [`Universe`], [`Simulation`] |
//! | What a pattern is, and its objects | [`Universe::identify`], [`Universe::objects`], [`Universe::matches`] |
//! | Files and built-in patterns | [`mod@format`], [`patterns`] |
//! | Every state of a small grid | [`census`] |
//! | Every width that holds a period | [`riddle`] |
//! | Many random starts, and what they leave | [`soups`] |
//! | Spaceships of any length | [`ships`] |
//! | Checkpoints and shards of long work | [`ledger`] |
//! | Patterns to order, and rules under which one works | [`search`], [`Pattern::rule_range`] |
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
mod api;
mod engine;
mod io;
mod jobs;
mod kernel;
mod model;
pub mod render;
mod runtime;
pub mod search;
#[cfg(test)]
mod testing;

/// Pattern files. A file is recognised by its content, and is either read right or refused with the reason.
///
/// ```
/// use conwaykit::Options;
/// use conwaykit::format::{self, Format, Overrides};
///
/// let pasted = "A glider:\r\n  X = 3, Y = 3\r\n  bo$2bo$3o!";
/// let document = format::read(pasted.as_bytes(), &Overrides::default(), &Options::new())?;
/// let mut cells = Vec::new();
/// format::write(&document, Format::Cells, &mut cells, &Options::new())?;
/// assert_eq!(cells, b".O.\n..O\nOOO\n");
/// # Ok::<(), conwaykit::Error>(())
/// ```
pub mod format {
    pub use crate::io::*;
}

/// Which grids hold an oscillator.
///
/// [`Widths`](riddle::Widths) finds every number of columns, without bound, at which a grid of so many rows has a cycle
/// of some period. [`Smallest`](riddle::Smallest) finds the fewest. Each question is put to whichever is soonest of a
/// census, a search, and a graph of the columns that may stand side by side.
pub mod riddle {
    pub use crate::search::widths::*;
}

/// Spaceships of any length.
///
/// [`Ships`](ships::Ships) finds one of a [`Speed`](ships::Speed), or proves that a strip of some width holds none.
pub mod ships {
    pub use crate::search::ships::*;
}

pub use num_bigint::{BigInt, BigUint};

pub use analysis::cycle::stack::Ending;
pub use analysis::cycle::statistics::Statistics;
pub use analysis::growth::Growth;
pub use analysis::identity::{Identity, Seen};
pub use analysis::objects::list::{Object, Objects};
pub use analysis::objects::matching::{Match, Matching};
pub use api::patterns;
pub use engine::simulation::Simulation;
pub use engine::stack::{Chunk, Stack, evolve_batch};
pub use jobs::{census, ledger, soups};
pub use model::boundary::{Boundaries, Boundary};
pub use model::fate::{Fate, Kind};
pub use model::geometry::{Orientation, Rect, Symmetry, View};
pub use model::grid::conditions::{Conditions, Span};
pub use model::grid::values::{Count, Value};
pub use model::grid::{Grid, size_text};
pub use model::pattern::Pattern;
pub use model::rule::{Kernel, Rule, RuleRange};
pub use model::topology::{Edges, Topology};
pub use model::universe::Universe;
pub use runtime::argument::Argument;
pub use runtime::environment::check_environment;
pub use runtime::error::{Error, ErrorKind, Result};
pub use runtime::file::{check_writable, write_whole};
pub use runtime::meter::{Meter, duration_text, grouped};
pub use runtime::note::{Note, NoteKind};
pub use runtime::options::{Engine, Options};
pub use runtime::progress::{Progress, Total};

/// Makes the manual's Rust examples run with the tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
