//! Keeping count of long work that is cut into numbered tasks.
//!
//! A kind of work implements [`Job`]: it says how many tasks it has, how their counts add up to a
//! tally, and how it is stored. The rest is the same for every kind:
//!
//! - A [`Shard`] is a share of the tasks that the user names, such as `2/8`.
//! - A [`Part`] is a range of tasks with what is left of it and its tally so far. It travels as text.
//! - A [`Ledger`] is the part for a whole shard, with the checkpoint file that keeps it.
//! - [`merge`] joins the checkpoints of finished shards.
//!
//! Tallies add up to the same total in any order, so the result never depends on how the work was cut.

mod book;
mod file;
mod job;
mod lock;
mod merge;
mod part;
mod shard;
#[cfg(test)]
mod tests;
mod text;
mod turns;

pub(crate) use book::Ledger;
pub(crate) use job::Job;
pub(crate) use merge::merge;
pub(crate) use part::Part;
pub use shard::Shard;
pub(crate) use turns::{Observer, Worker};
