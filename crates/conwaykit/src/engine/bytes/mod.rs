//! The engines for cells of one byte each.

pub(crate) mod patches;
