//! Pattern files. A file is recognised by its content, and is either read right or refused with the reason.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::format::{self, Format, Overrides};
//!
//! let pasted = "A glider:\r\n  X = 3, Y = 3\r\n  bo$2bo$3o!";
//! let document = format::read(pasted.as_bytes(), &Overrides::default(), &Options::new())?;
//! let mut cells = Vec::new();
//! format::write(&document, Format::Cells, &mut cells, &Options::new())?;
//! assert_eq!(cells, b".O.\n..O\nOOO\n");
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod apgcode;
mod archive;
mod attached;
pub(crate) mod built_in;
mod capacity;
mod coordinates;
mod document;
mod draft;
mod drawing;
mod emoji;
mod fields;
mod gzip;
mod kinds;
mod life105;
mod lists;
mod loading;
mod macrocell;
mod mcell;
mod npy;
mod picture;
mod prose;
mod reading;
mod recognise;
mod rle;
mod rle3;
mod rows;
mod rules;
mod runs;
mod sequel;
mod sizes;
mod source;
mod suffix;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod unicode;
mod writing;
mod xlife;

pub use document::{Document, Overrides};
pub use kinds::{Format, InputFormat};
pub use loading::load;
pub(crate) use reading::for_each_line;
pub use reading::read;
pub use writing::{save, save_with, write, write_resumable};
