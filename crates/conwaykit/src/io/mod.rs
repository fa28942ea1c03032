//! Reading and writing pattern files. Users know it as [`crate::format`].

pub(crate) mod built_in;
mod capacity;
mod container;
mod document;
mod draft;
pub(crate) mod formats;
mod guess;
mod kernel;
mod loading;
mod members;
pub(crate) mod named_objects;
mod overrides;
mod reading;
mod rules;
mod several;
pub(crate) mod soup_name;
mod suffix;
#[cfg(test)]
mod tests;
mod writing;

pub use crate::runtime::format::Format;
pub use document::Document;
pub use formats::symbols::write_symbols;
pub(crate) use loading::for_each_line_of;
pub use loading::load;
pub use overrides::Overrides;
pub(crate) use reading::for_each_line;
pub use reading::read;
pub use several::{Visit, load_each, read_each, write_stack};
pub use writing::{save, save_with, write, write_with_style};

// The names that most readers need.
use container::text::{Head, Text, hash_line};
use draft::Draft;
