//! Questions that a census or a search can settle, put to whichever is sooner.

mod find;
pub(crate) mod smallest;
