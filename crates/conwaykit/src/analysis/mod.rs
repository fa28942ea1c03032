//! What becomes of a pattern: its cycle, its objects, and their names.
//!
//! `finite` and `endless` find the cycle of a whole universe on the engines. The rest works on lists
//! of cells, from the bottom up:
//!
//! | Modules | Job |
//! |---|---|
//! | `cells`, `stepper`, `influence` | stepping small groups, and tracing which cells affect which |
//! | `orbit`, `contact` | things that repeat, and when they come near one another |
//! | `split`, `parts` | from a group that repeats, or from any pattern, to objects |
//! | `watch`, `ash`, `lifespan` | running a pattern until it is proved to have settled |
#![allow(dead_code)]

mod apgcode;
pub(crate) mod ash;
pub(crate) mod cells;
pub(crate) mod contact;
mod endless;
mod fate;
mod finite;
mod influence;
mod lifespan;
pub(crate) mod names;
pub(crate) mod orbit;
mod parts;
pub(crate) mod split;
pub(crate) mod stepper;
#[cfg(test)]
mod tests;
mod watch;
pub(crate) mod wechsler;

pub use fate::{Fate, Kind};
