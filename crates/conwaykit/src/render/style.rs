//! How cells look.

use std::str::FromStr;

use super::colour::{BLACK, Colour, WHITE};
use crate::model::Rect;
use crate::runtime::{Error, Result};

/// The size, colours and window of a picture.
///
/// By default cells are black on white and up to 20 pixels wide, with faint lines between them
/// from 6 pixels up. Cells that would not fit in 1,024 pixels are shaded by density. A rule of many states
/// brings [its own colours](super::state_colours), but once either colour here is changed, they stand for states 0 and 1.
#[derive(Clone, Debug)]
pub struct Style {
    pub(super) sizing: Sizing,
    pub(super) live: Colour,
    pub(super) dead: Colour,
    pub(super) lines: bool,
    pub(super) window: Window,
    pub(super) colour_by: Option<ColourBy>,
    pub(super) cubes: bool,
    pub(super) labels: Vec<String>,
    pub(super) columns: Option<usize>,
}

/// The cells that a picture shows.
#[derive(Clone, Debug)]
pub enum Window {
    /// A whole grid, or the live cells of a pattern with a margin.
    All,
    /// What stays on the plane, so that spaceships which have escaped do not shrink it to a speck. An
    /// animation frames its start and what stays in its last frame.
    Ash,
    /// These cells. A finite grid, or each slice of one, has (0, 0) in its middle.
    Cells(Rect),
}

/// What the colours of a run's pictures tell. It prints as, and parses from, `age` or `trail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ColourBy {
    /// How long each cell has lived: it is born orange, and takes 256 generations to reach the live colour.
    Age,
    /// Where cells have been: a cell that dies leaves an orange mark, which fades but never vanishes.
    Trail,
}

impl FromStr for ColourBy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = [Self::Age, Self::Trail].into_iter().find(|way| way.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Error::invalid(format!("cells are coloured by age or by trail, not by '{text}'")))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Sizing {
    Automatic,
    CellSize(usize),
    LongerSide(usize),
}

/// Left to itself, a picture shades its cells rather than grow longer than this.
const LONGEST_AUTOMATIC_SIDE: usize = 1024;

impl Sizing {
    /// The most pixels that cells may take along either side of the picture.
    pub(super) fn longest_side(self) -> usize {
        match self {
            Self::Automatic => LONGEST_AUTOMATIC_SIDE,
            Self::LongerSide(pixels) => pixels,
            Self::CellSize(_) => usize::MAX,
        }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self {
            sizing: Sizing::Automatic,
            live: BLACK,
            dead: WHITE,
            lines: true,
            window: Window::All,
            colour_by: None,
            cubes: false,
            labels: Vec::new(),
            columns: None,
        }
    }
}

impl Style {
    /// The default style.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each cell this many pixels wide, however large the picture becomes.
    #[must_use]
    pub fn with_cell_size(self, pixels: usize) -> Self {
        Self { sizing: Sizing::CellSize(pixels), ..self }
    }

    /// Makes the picture as large as fits in a square of this many pixels, in place of a cell size.
    #[must_use]
    pub fn with_pixels(self, pixels: usize) -> Self {
        Self { sizing: Sizing::LongerSide(pixels), ..self }
    }

    /// Draws live cells in this colour.
    #[must_use]
    pub fn with_live_colour(self, live: Colour) -> Self {
        Self { live, ..self }
    }

    /// Draws dead cells in this colour.
    #[must_use]
    pub fn with_dead_colour(self, dead: Colour) -> Self {
        Self { dead, ..self }
    }

    /// Whether large cells have lines between them.
    #[must_use]
    pub fn with_lines(self, lines: bool) -> Self {
        Self { lines, ..self }
    }

    /// Shows only these cells.
    #[must_use]
    pub fn with_window(self, window: Window) -> Self {
        Self { window, ..self }
    }

    /// Colours cells by their past. That needs a run: an [`Animation`](super::Animation) or
    /// [`picture_after`](super::picture_after). Where a pixel stands for many cells, it lives while any of them does.
    #[must_use]
    pub fn with_colour_by(self, by: ColourBy) -> Self {
        Self { colour_by: Some(by), ..self }
    }

    /// Whether a grid with three axes is drawn as shaded cubes, with slice 0 in front, rather than as its slices.
    #[must_use]
    pub fn with_cubes(self, cubes: bool) -> Self {
        Self { cubes, ..self }
    }

    /// Writes a label under each universe of a sheet, in order; there must be one for each. A label
    /// may have several lines, or be empty. Text does not shrink, so the sheet grows to hold it.
    ///
    /// ```
    /// use conwaykit::render::{self, ImageFormat, Style};
    /// use conwaykit::{Options, patterns};
    ///
    /// let names = ["block", "blinker", "glider"];
    /// let universes = names.map(|name| patterns::get(name).unwrap().universe);
    /// let style = Style::new().with_labels(names).with_columns(3);
    /// let mut svg = Vec::new();
    /// render::picture(&universes, ImageFormat::Svg, &style, &mut svg, &Options::new())?;
    /// assert!(String::from_utf8(svg).unwrap().contains(">blinker</text>"));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    #[must_use]
    pub fn with_labels(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { labels: labels.into_iter().map(Into::into).collect(), ..self }
    }

    /// Puts this many panels side by side on a sheet. By default the sheet is about square.
    #[must_use]
    pub fn with_columns(self, columns: usize) -> Self {
        Self { columns: Some(columns), ..self }
    }
}
