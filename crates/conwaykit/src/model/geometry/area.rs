//! Rectangles in machine words, for work that cannot afford a [`Rect`]'s big numbers.

use std::ops::Range;

use super::orientation::Orientation;
use super::{Point, Rect};

/// A rectangle of cells or pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) left: i64,
    pub(crate) top: i64,
    pub(crate) width: i64,
    pub(crate) height: i64,
}

impl Area {
    pub(crate) fn of_size([rows, columns]: [usize; 2]) -> Self {
        Self { left: 0, top: 0, width: columns as i64, height: rows as i64 }
    }

    /// From `start` up to, but without, `end`.
    pub(crate) fn between((left, top): Point, (right, bottom): Point) -> Self {
        Self { left, top, width: (right - left).max(0), height: (bottom - top).max(0) }
    }

    /// The rows and the columns.
    pub(crate) fn size(self) -> [usize; 2] {
        [self.height as usize, self.width as usize]
    }

    pub(crate) fn cells(self) -> usize {
        (self.width * self.height) as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub(crate) fn xs(self) -> Range<i64> {
        self.left..self.left + self.width
    }

    pub(crate) fn ys(self) -> Range<i64> {
        self.top..self.top + self.height
    }

    /// Every cell, in reading order.
    pub(crate) fn points(self) -> impl Iterator<Item = Point> + Clone {
        self.ys().flat_map(move |y| self.xs().map(move |x| (x, y)))
    }

    pub(crate) fn has(self, (x, y): Point) -> bool {
        self.xs().contains(&x) && self.ys().contains(&y)
    }

    /// Where a point comes in reading order, if it is inside.
    pub(crate) fn index(self, (x, y): Point) -> Option<usize> {
        self.has((x, y)).then(|| ((y - self.top) * self.width + x - self.left) as usize)
    }

    /// Where each row of `part`, which must be inside, comes in reading order.
    pub(crate) fn rows_of(self, part: Self) -> impl Iterator<Item = Range<usize>> {
        part.ys().filter(move |_| part.width > 0).map(move |y| {
            let start = ((y - self.top) * self.width + part.left - self.left) as usize;
            start..start + part.width as usize
        })
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The smallest area that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if other.is_empty() { self } else { other };
        }
        let end = (self.xs().end.max(other.xs().end), self.ys().end.max(other.ys().end));
        Self::between((self.left.min(other.left), self.top.min(other.top)), end)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let end = (self.xs().end.min(other.xs().end), self.ys().end.min(other.ys().end));
        Self::between((self.left.max(other.left), self.top.max(other.top)), end)
    }

    pub(crate) fn moved(self, (dx, dy): Point) -> Self {
        Self { left: self.left + dx, top: self.top + dy, ..self }
    }

    pub(crate) fn grown(self, margin: i64) -> Self {
        Self { width: self.width + 2 * margin, height: self.height + 2 * margin, ..self.moved((-margin, -margin)) }
    }

    /// An area of the given extents in the middle of this one, placed as Golly centres a pattern.
    pub(crate) fn middle(self, width: i64, height: i64) -> Self {
        Self { width, height, ..self.moved((self.width / 2 - width / 2, self.height / 2 - height / 2)) }
    }

    /// Whether `orientation`, about the centre, maps the area onto itself.
    pub(crate) fn allows(self, orientation: Orientation) -> bool {
        !orientation.transposes() || self.width == self.height
    }

    /// Where a turn about the centre, which the area must allow, takes `point`.
    pub(crate) fn oriented(self, orientation: Orientation, (x, y): Point) -> Point {
        // In half cells, as the centre may lie between two.
        let (centre_x, centre_y) = (2 * self.left + self.width - 1, 2 * self.top + self.height - 1);
        let (x, y) = orientation.apply((2 * x - centre_x, 2 * y - centre_y));
        ((x + centre_x) / 2, (y + centre_y) / 2)
    }

    /// The cell that `point` is if opposite edges are joined.
    pub(crate) fn wrapped(self, (x, y): Point) -> Point {
        (self.left + (x - self.left).rem_euclid(self.width), self.top + (y - self.top).rem_euclid(self.height))
    }
}

impl From<Area> for Rect {
    fn from(area: Area) -> Self {
        Self::new(area.left, area.top, area.width as u64, area.height as u64)
    }
}
