//! The engines for cells of one byte each.

pub(crate) mod padded;
pub(crate) mod patches;
