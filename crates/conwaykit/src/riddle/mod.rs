//! Questions that a census or a search can settle, put to whichever is sooner.

pub(crate) mod smallest;
