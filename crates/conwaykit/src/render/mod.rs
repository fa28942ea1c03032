//! Pictures, animations and population plots.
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
mod canvas;
mod colour;
mod gif;
mod layout;
mod patch;
mod plot;
mod png;
mod style;
mod subject;
mod svg;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod trace;

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::file::format_extension;
use crate::base::options::Options;
use crate::universe::Universe;
use layout::Layout;
use patch::Patch;
use subject::Subject;

pub use animation::Animation;
pub use colour::Colour;
pub(crate) use png::CELL_SIZE_KEYWORD;
pub use style::Style;
pub use trace::{Sample, Trace, TraceFormat};

/// A file format for pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Portable Network Graphics.
    Png,
    /// Scalable Vector Graphics.
    Svg,
    /// A GIF of one frame. [`Animation`] writes one of many.
    Gif,
}

impl ImageFormat {
    /// The format that a file's extension names, before any `.gz`, if it names a picture format.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        format_extension(path.as_ref())?.parse().ok()
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
        })
    }
}

impl FromStr for ImageFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = [Self::Png, Self::Svg, Self::Gif].into_iter().find(|f| f.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Error::invalid(format!("unknown picture format '{text}': use png, svg or gif")))
    }
}

/// Draws one universe, or several side by side on a sheet.
///
/// A finite grid is drawn whole, and one with three or more axes as a sheet of its 2-D slices. On
/// the plane the picture holds the live cells and a margin. A picture that is too large for its
/// format is refused before anything is written.
pub fn picture(
    universes: &[Universe],
    format: ImageFormat,
    style: &Style,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    let subjects: Vec<_> = universes.iter().map(|one| Subject::new(one, one.bounding_box(), style)).collect();
    let layout = Layout::new(&subjects, style, format, options)?;
    let progress = options.progress();
    progress.begin("drawing");
    let mut canvas = layout.blank_canvas();
    for (index, universe) in universes.iter().enumerate() {
        progress.check()?;
        layout.draw(&mut canvas, index, universe);
    }
    let palette = layout.palette(style);
    match format {
        ImageFormat::Png => png::write(&canvas, &palette, out, progress),
        ImageFormat::Svg => svg::write(&canvas, &palette, out, progress),
        ImageFormat::Gif => {
            let mut writer = gif::Writer::new(&canvas, &palette, 0, out, options)?;
            writer.add(&canvas, &Patch::default())?;
            writer.finish()
        }
    }
}
