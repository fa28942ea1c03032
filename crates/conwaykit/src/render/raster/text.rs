//! Lines of text in a picture.
//!
//! The font is Noto Sans Mono, already turned into pixels. It has the Latin letters; any other
//! character is drawn as �, except in an SVG, where text stays text.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::palette;

/// The least width in pixels of a panel whose text is large.
const WIDE_PANEL: usize = 800;

#[derive(Clone, Copy)]
pub(crate) struct Font(RasterHeight);

impl Font {
    /// The size that suits panels this many pixels wide.
    pub(crate) fn for_panels(width: usize) -> Self {
        Self(if width < WIDE_PANEL { RasterHeight::Size20 } else { RasterHeight::Size32 })
    }

    /// The pixels from one line to the next.
    pub(crate) fn height(self) -> usize {
        self.0.val()
    }

    /// The pixels from one character to the next.
    pub(crate) fn advance(self) -> usize {
        get_raster_width(FontWeight::Regular, self.0)
    }

    /// The width of the longest line of a text.
    pub(crate) fn width_of(self, text: &str) -> usize {
        let characters = text.lines().map(|line| line.chars().count()).max();
        characters.unwrap_or(0) * self.advance()
    }
}

/// One line of text, placed by the pixel at its top left.
#[derive(Clone)]
pub(crate) struct Text {
    pub(crate) left: usize,
    pub(crate) top: usize,
    pub(crate) font: Font,
    pub(crate) line: String,
}

impl Text {
    pub(crate) fn width(&self) -> usize {
        self.font.width_of(&self.line)
    }

    /// Whether the text has a part in the picture's row of pixels `y`.
    pub(crate) fn crosses(&self, y: usize) -> bool {
        (self.top..self.top + self.font.height()).contains(&y)
    }

    /// Paints its part of row `y`, gap and all, of which `pixels` holds the stretch from column `first` on.
    pub(crate) fn stamp(&self, y: usize, first: usize, pixels: &mut [u8]) {
        let raster = |character| get_raster(character, FontWeight::Regular, self.font.0);
        for (index, character) in self.line.chars().enumerate() {
            let Some(glyph) = raster(character).or_else(|| raster(char::REPLACEMENT_CHARACTER)) else { continue };
            let covers = &glyph.pixels()[(y - self.top) * glyph.width()..][..glyph.width()];
            let left = self.left + index * self.font.advance();
            for (x, &cover) in (left..).zip(covers) {
                if (first..first + pixels.len()).contains(&x) {
                    pixels[x - first] = if cover == 0 { palette::LINE } else { palette::text_index(cover) };
                }
            }
        }
    }
}
