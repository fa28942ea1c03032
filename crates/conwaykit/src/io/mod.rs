//! Reading and writing pattern files. Users know it as [`crate::format`].

pub(crate) mod built_in;
mod capacity;
mod container;
mod document;
mod draft;
pub(crate) mod formats;
mod guess;
mod loading;
pub(crate) mod named_objects;
mod reading;
mod rules;
#[cfg(test)]
mod tests;
mod writing;

pub use crate::runtime::format::Format;
pub use document::{Document, Overrides};
pub use loading::load;
pub(crate) use reading::for_each_line;
pub use reading::read;
pub use writing::{save, save_with, write, write_resumable, write_with_style};
