//! Spaceships of any length, or a proof that a strip of some width holds none.
//!
//! The rows of all a ship's phases fall into one sequence, in which each row is tied only to the few before it. Those
//! few are a *state*, and a ship is a path from the empty state back to it. There are finitely many states, so a search
//! that runs out of them has ruled out every length at once.
//!
//! | Module | Job |
//! |---|---|
//! | `strip` | The sequence of rows, for each direction and symmetry |
//! | `plan`, `links`, `lookahead` | The rows that may follow a state, for hundreds of states at once |
//! | `walker`, `stack`, `seen` | One thread's search, the states that wait, and those that it has met |
//! | `pool`, `shared` | Its threads |
//! | `job`, `tally`, `paths` | Checkpoints, shards and parts |
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::search::Verdict;
//! use conwaykit::ships::{Ships, Symmetry};
//!
//! let glider = Ships::new("c/4d".parse()?).run(None, &Options::new())?;
//! assert_eq!(glider.apgcode.as_deref(), Some("xq4_153"));
//!
//! let narrow = Ships::new("c/3".parse()?).with_widths(11..=11).with_symmetry(Symmetry::Mirror);
//! assert_eq!(narrow.run(None, &Options::new())?.result, Verdict::None);
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod job;
mod kinds;
mod links;
mod lookahead;
mod paths;
mod plan;
mod pool;
mod report;
mod request;
mod seen;
mod shared;
mod stack;
mod strip;
mod tally;
#[cfg(test)]
mod tests;
mod walker;

pub use kinds::{Speed, Symmetry};
pub use report::{Report, Ship};
pub use request::Ships;
pub use tally::Scope;
