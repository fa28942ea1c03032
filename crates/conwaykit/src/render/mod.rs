//! Pictures, animations, web pages and population plots.
//!
//! Every picture is made in three steps. A layout chooses what each universe shows and where it
//! goes on the sheet. A canvas then takes one square for each cell, or for each block of cells if
//! they are too many, so the cost follows the pixels and not the population. Last, a file format
//! enlarges the squares.
//!
//! ```
//! use conwaykit::render::{self, ImageFormat, Style};
//! use conwaykit::{Grid, Options, Universe};
//!
//! let soup = Universe::Grid(Grid::random(&[30, 50], 1)?);
//! let mut png = Vec::new();
//! render::picture(&[soup], ImageFormat::Png, &Style::new().with_cell_size(8), &mut png, &Options::new())?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod animation;
pub(crate) mod chart;
mod colour;
pub(crate) mod encode;
mod history;
mod movie;
pub(crate) mod page;
mod picture;
mod raster;
mod states;
mod style;
#[cfg(test)]
mod tests;
mod trace;

pub use crate::runtime::format::Format as ImageFormat;
pub use animation::Animation;
pub use colour::Colour;
pub use history::History;
pub use movie::Movie;
pub use picture::{picture, picture_after};
pub use states::{drawing_state, state_colours, state_names};
pub use style::{Caption, ColourBy, Sizing, Style, Window};
pub use trace::{Sample, Trace};
