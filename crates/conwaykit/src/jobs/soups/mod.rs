//! Running many random starts, and counting what they leave.
//!
//! A *soup* is a random start, and what is left when it settles is its *ash*. The soups are Catagolue's
//! own, and their ash is split into objects as Catagolue splits it, so a result can be checked against
//! apgsearch. It does not depend on the threads, or on how the work is cut into [`Shard`]s or [`Part`]s.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::soups::Soups;
//!
//! let report = Soups::new(2, "k_test").run(&Options::new())?;
//! assert_eq!((report.finds[0].name, report.finds[0].count), (Some("blinker"), 32));
//! assert_eq!((report.longest_lived[0].soup.as_str(), report.longest_lived[0].lifespan), ("soup:k_test1", 1947));
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod catalogue;
mod hunter;
mod ledger;
mod report;
mod request;
mod subject;
mod tally;
#[cfg(test)]
mod tests;

pub use ledger::{Ledger, Part, merge};
pub use report::{Find, Methuselah, Report};
pub use request::Soups;

pub use crate::jobs::ledger::Shard;
