//! The engines, and the choice among them.
//!
//! | Folder | Steps | Suits |
//! |---|---|---|
//! | [`dense`] | a finite grid, as bits | every cell in every generation |
//! | [`line`](mod@line) | a grid of one axis, as bits | Wolfram's 256 rules |
//! | [`stack`] | many grids side by side | small grids of one size |
//! | [`bytes`] | a grid or the plane, as bytes | rule tables and long ranges |
//! | [`tiles`] | the plane, where it is active | chaos |
//! | [`hashlife`] | the plane, as a tree | repetition |
//! | [`arena`] | one small soup at a time | censuses of ash |
//!
//! A grid's frozen cells and chances are a [`disturbance`] of any of its forms, and [`growing`] runs one whose edges grow.
//!
//! Only [`select`] chooses among them. A [`Simulation`](simulation::Simulation) drives its choice through
//! [`Stepper`](stepper::Stepper).

pub(crate) mod arena;
pub(crate) mod bytes;
pub(crate) mod dense;
pub(crate) mod disturbance;
mod growing;
pub(crate) mod hashlife;
pub(crate) mod line;
pub(crate) mod select;
pub(crate) mod simulation;
pub(crate) mod stack;
pub(crate) mod stepper;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;
