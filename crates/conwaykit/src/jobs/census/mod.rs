//! Following every state of a small grid.
//!
//! The states form a graph in which each points to its successor. A [`Census`] counts its cycles,
//! its longest paths and its sources.
//!
//! States that a symmetry of the grid and the rule maps onto each other share one fate, so only the
//! least of each class is followed, and is weighted by the size of its class. Each is followed on
//! its own account, 512 to a vector. So there is no table of all states, and the work can be cut
//! anywhere: into threads, or by a [`ledger`](crate::ledger) into shards and parts.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::census::Census;
//!
//! let report = Census::new(&[4, 4]).run(&Options::new())?;
//! assert_eq!(report.periods.iter().map(|found| found.period).collect::<Vec<_>>(), [1, 2, 4, 8]);
//! assert_eq!(report.longest_run_to_still, 10);
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod basins;
mod batch;
mod counter;
pub(crate) mod cycles;
mod follow;
mod gardens;
mod halves;
mod job;
mod memo;
mod model;
mod report;
mod request;
mod sieve;
mod space;
mod stored;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;

pub use report::{Class, Cycle, Period, RecordStarts, Report};
pub use request::Census;
