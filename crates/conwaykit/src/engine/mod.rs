//! The engines, and the choice among them.

pub(crate) mod arena;
pub(crate) mod batch;
pub(crate) mod bytes;
pub(crate) mod dense;
pub(crate) mod engines;
pub(crate) mod hashlife;
pub(crate) mod select;
pub(crate) mod simulation;
pub(crate) mod stack;
pub(crate) mod stepper;
#[cfg(test)]
mod tests;
pub(crate) mod tiles;
