//! What a picture shows of the plane.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::area::Area;
use super::rect::Rect;

/// A window of pixels onto cells, each pixel being 2^`scale` cells square.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct View {
    /// The leftmost column of cells.
    pub x: BigInt,
    /// The top row of cells.
    pub y: BigInt,
    /// How many times the window is zoomed out by a factor of two.
    pub scale: u32,
    /// The number of pixels in a row.
    pub width: usize,
    /// The number of rows of pixels.
    pub height: usize,
}

impl View {
    /// All its pixels.
    pub(crate) fn area(&self) -> Area {
        Area::of_size([self.height, self.width])
    }

    /// The pixels that show any of these cells.
    pub(crate) fn showing(&self, cells: &Rect) -> Area {
        let pixel = |cell: BigInt, pixels: usize| {
            let pixel: BigInt = cell >> self.scale;
            pixel.clamp((-1).into(), pixels.into()).to_i64().unwrap_or_default()
        };
        let ([left, top], [right, bottom]) = (cells.start(), cells.end());
        let first = (pixel(left - &self.x, self.width), pixel(top - &self.y, self.height));
        let last = (pixel(right - 1 - &self.x, self.width), pixel(bottom - 1 - &self.y, self.height));
        Area::between(first, (last.0 + 1, last.1 + 1)).intersection(self.area())
    }

    /// Some of its pixels, as a view of their own.
    pub(crate) fn part(&self, pixels: Area) -> Self {
        let [height, width] = pixels.size();
        let x = &self.x + (BigInt::from(pixels.left) << self.scale);
        let y = &self.y + (BigInt::from(pixels.top) << self.scale);
        Self { x, y, scale: self.scale, width, height }
    }
}

/// The shade of a pixel in which this fraction of the cells is alive: 0 only if none is.
#[inline]
pub(crate) fn shade(fraction: f32) -> u8 {
    u8::from(fraction > 0.0).max((fraction * 255.0 + 0.5) as u8)
}
