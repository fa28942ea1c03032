//! How cells look.

use super::colour::{BLACK, Colour, WHITE};
use crate::model::Rect;
use crate::runtime::Error;

/// The size, colours and window of a picture.
///
/// By default cells are black on white and up to 20 pixels wide, with faint lines between them
/// from 6 pixels up. Cells that would not fit in 1,024 pixels are shaded by density. A rule of many states
/// brings [its own colours](super::state_colours), but once either colour here is changed, they stand for states 0 and 1.
///
/// ```
/// use conwaykit::render::{self, ImageFormat, Style};
/// use conwaykit::{Options, patterns};
///
/// let names = ["block", "blinker", "glider"];
/// let universes = names.map(|name| patterns::get(name).unwrap().universe);
/// let style = Style { labels: names.map(String::from).into(), columns: Some(3), ..Style::new() };
/// let mut svg = Vec::new();
/// render::picture(&universes, ImageFormat::Svg, &style, &mut svg, &Options::new())?;
/// assert!(String::from_utf8(svg).unwrap().contains(">blinker</text>"));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Style {
    /// How large the picture is.
    pub sizing: Sizing,
    /// The colour of live cells.
    pub live: Colour,
    /// The colour of dead cells.
    pub dead: Colour,
    /// Whether large cells have lines between them.
    pub lines: bool,
    /// The cells to show.
    pub window: Window,
    /// Colours cells by their past. That needs a run: an [`Animation`](super::Animation) or
    /// [`picture_after`](super::picture_after). Where a pixel stands for many cells, it lives while any of them does.
    pub colour_by: Option<ColourBy>,
    /// Whether a grid with three axes is drawn as shaded cubes, with slice 0 in front, rather than as its slices.
    pub cubes: bool,
    /// Whether the cells of a hexagonal rule are drawn as squares. They are anyway if under 2 pixels wide, or if
    /// they share a sheet with others that are.
    pub squares: bool,
    /// What is written under each universe of a sheet, in order; there must be one for each, or none. A label
    /// may have several lines, or be empty. Text does not shrink, so the sheet grows to hold it.
    pub labels: Vec<String>,
    /// How many panels stand side by side on a sheet. By default the sheet is about square.
    pub columns: Option<usize>,
    /// What a web page says of the cells. Other formats have no place for it.
    pub caption: Caption,
}

/// The words that go with some cells.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    /// Their name.
    pub name: Option<String>,
    /// Who found them.
    pub author: Option<String>,
    /// Lines of comment.
    pub comments: Vec<String>,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_colouring)]
#[non_exhaustive]
pub enum ColourBy {
    /// How long each cell has lived: it is born orange, and takes 256 generations to reach the live colour.
    Age,
    /// Where cells have been: a cell that dies leaves an orange mark, which fades but never vanishes.
    Trail,
}

fn unknown_colouring(text: &str) -> Error {
    Error::invalid(format!("cells are coloured by age or by trail, not by '{text}'"))
}

/// How large a picture is.
#[derive(Clone, Copy, Debug)]
pub enum Sizing {
    /// To suit the cells.
    Automatic,
    /// Each cell is this many pixels wide, however large the picture becomes.
    CellSize(usize),
    /// As large as fits in a square of this many pixels.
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
            squares: false,
            labels: Vec::new(),
            columns: None,
            caption: Caption::default(),
        }
    }
}

impl Style {
    /// The default style.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn has_default_colours(&self) -> bool {
        (self.dead, self.live) == (WHITE, BLACK)
    }

    /// Makes each cell this many pixels wide, however large the picture becomes.
    #[must_use]
    pub fn with_cell_size(self, pixels: usize) -> Self {
        Self { sizing: Sizing::CellSize(pixels), ..self }
    }
}
