//! Running many random starts, and counting what they leave.
//!
//! A *soup* is a random start, and what is left when it settles is its *ash*. The soups are Catagolue's
//! own, or any that you [give](Soups::of_starts), and their ash is split into objects as Catagolue splits it, so a result can be checked against
//! apgsearch. It does not depend on the threads, the memory, or how a [`ledger`](crate::ledger) cuts the work.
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

mod given;
mod job;
mod memory;
mod report;
mod request;
mod tally;
#[cfg(test)]
mod tests;
mod worker;

pub use report::{Find, Methuselah, Report};
pub use request::Soups;
