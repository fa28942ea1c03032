//! Charts with axes.

pub(crate) mod marks;
pub(super) mod plot;
