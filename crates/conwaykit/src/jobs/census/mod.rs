//! Following every state of a small grid.
//!
//! The states form a graph in which each points to its successor. A [`Census`] counts its cycles,
//! its longest paths and its sources, and [`Smallest`] asks how wide a grid must be to have a cycle
//! of more than one state.
//!
//! States that a symmetry of the grid and the rule maps onto each other share one fate, so only the
//! least of each class is followed, and is weighted by the size of its class. Each is followed on
//! its own account, 512 to a vector. So there is no table of all states, and the work can be cut
//! anywhere: into threads, [`Shard`]s or [`Part`]s.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::census::Census;
//!
//! let report = Census::new(&[4, 4]).run(&Options::new())?;
//! assert_eq!(report.periods.iter().map(|found| found.period).collect::<Vec<_>>(), [1, 2, 4, 8]);
//! assert_eq!(report.longest_run_to_still.length, 10);
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod basins;
mod batch;
pub(crate) mod cycles;
mod follow;
mod gardens;
mod judge;
mod ledger;
mod mask;
mod memo;
mod model;
mod part;
mod planes;
mod queue;
mod report;
mod request;
mod sieve;
mod space;
mod stepping;
mod stored;
mod subject;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;

pub use ledger::{Ledger, merge};
pub use part::Part;
pub use report::{Class, Counts, Period, Record, Report};
pub use request::Census;

pub use crate::jobs::ledger::Shard;
// Only a public path: nothing in the census uses these.
pub use crate::search::riddle::smallest::{Answer, Oscillator, Smallest};
