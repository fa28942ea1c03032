//! The patterns that commands read, and the files and pictures that they write.

pub mod conditions;
pub mod input;
mod kernel;
pub mod picture;
pub mod rescue;
pub mod save;
pub mod sheet;
pub mod sink;
pub mod transform;
