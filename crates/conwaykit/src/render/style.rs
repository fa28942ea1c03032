//! How cells look.

use super::Colour;
use crate::plane::Rect;

/// The size, colours and window of a picture.
///
/// By default cells are black on white and up to 20 pixels wide, with faint lines between them
/// from 6 pixels up. Cells that would not fit in 1,024 pixels are shaded by density.
#[derive(Clone, Debug)]
pub struct Style {
    pub(super) sizing: Sizing,
    pub(super) live: Colour,
    pub(super) dead: Colour,
    pub(super) lines: bool,
    pub(super) window: Option<Rect>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Sizing {
    Automatic,
    CellSize(usize),
    LongerSide(usize),
}

impl Default for Style {
    fn default() -> Self {
        Self {
            sizing: Sizing::Automatic,
            live: Colour(0, 0, 0),
            dead: Colour(255, 255, 255),
            lines: true,
            window: None,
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

    /// Shows only these cells. A finite grid, or each slice of one, has (0, 0) in its middle.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }
}
