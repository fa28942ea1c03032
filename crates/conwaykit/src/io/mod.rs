//! Reading and writing pattern files. Users know it as [`crate::format`].

pub(crate) mod built_in;
mod capacity;
mod container;
mod document;
mod draft;
mod formats;
mod guess;
mod kinds;
mod loading;
mod reading;
mod rules;
#[cfg(test)]
mod tests;
mod writing;

pub use document::{Document, Overrides};
pub use kinds::{Format, InputFormat};
pub use loading::load;
pub(crate) use reading::for_each_line;
pub use reading::read;
pub use writing::{save, save_with, write, write_resumable};
