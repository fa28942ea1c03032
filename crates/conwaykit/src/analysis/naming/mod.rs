//! What objects are called.

pub(super) mod apgcode;
pub(crate) mod names;
