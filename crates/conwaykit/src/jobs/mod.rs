//! Work on many starts at once, which is cut into numbered tasks.

pub mod census;
pub mod ledger;
pub mod soups;
