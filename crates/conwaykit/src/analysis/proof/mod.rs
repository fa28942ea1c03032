//! Running a pattern until it is proved to be ash, or a source of objects for ever.

pub(crate) mod ash;
pub(super) mod guess;
pub(super) mod lifespan;
pub(super) mod sampler;
mod series;
pub(super) mod source;
