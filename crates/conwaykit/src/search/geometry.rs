//! Rectangles of cells, and the ways to turn them.

use std::ops::Range;

pub(super) use crate::model::rule::Symmetry as Turn;

/// A cell's (x, y), counted from the top left cell of the box.
pub(super) type Point = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) width: i64,
    pub(super) height: i64,
}

impl Area {
    pub(super) fn of_size([rows, columns]: [usize; 2]) -> Self {
        Self { left: 0, top: 0, width: columns as i64, height: rows as i64 }
    }

    pub(super) fn size(self) -> [usize; 2] {
        [self.height as usize, self.width as usize]
    }

    pub(super) fn cells(self) -> usize {
        (self.width * self.height) as usize
    }

    fn xs(self) -> Range<i64> {
        self.left..self.left + self.width
    }

    fn ys(self) -> Range<i64> {
        self.top..self.top + self.height
    }

    /// Every cell, in reading order.
    pub(super) fn points(self) -> impl Iterator<Item = Point> + Clone {
        self.ys().flat_map(move |y| self.xs().map(move |x| (x, y)))
    }

    /// Where `point` comes in reading order, if it is inside.
    pub(super) fn index(self, (x, y): Point) -> Option<usize> {
        (self.xs().contains(&x) && self.ys().contains(&y))
            .then(|| ((y - self.top) * self.width + x - self.left) as usize)
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self.joined(other) == self
    }

    pub(super) fn joined(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        let (right, bottom) = (self.xs().end.max(other.xs().end), self.ys().end.max(other.ys().end));
        Self { left, top, width: right - left, height: bottom - top }
    }

    pub(super) fn moved(self, (dx, dy): Point) -> Self {
        Self { left: self.left + dx, top: self.top + dy, ..self }
    }

    pub(super) fn grown(self, margin: i64) -> Self {
        Self { width: self.width + 2 * margin, height: self.height + 2 * margin, ..self.moved((-margin, -margin)) }
    }

    /// An area of the given extents in the middle of this one, placed as Golly centres a pattern.
    pub(super) fn middle(self, width: i64, height: i64) -> Self {
        Self { width, height, ..self.moved((self.width / 2 - width / 2, self.height / 2 - height / 2)) }
    }

    /// Whether `turn`, about the centre, maps the area onto itself.
    pub(super) fn allows(self, turn: Turn) -> bool {
        !turn.transpose || self.width == self.height
    }

    /// Where a turn about the centre, which the area must allow, takes `point`.
    pub(super) fn turned(self, turn: Turn, (x, y): Point) -> Point {
        // In half cells, as the centre may lie between two.
        let (centre_x, centre_y) = (2 * self.left + self.width - 1, 2 * self.top + self.height - 1);
        let (x, y) = turn.apply((2 * x - centre_x, 2 * y - centre_y));
        ((x + centre_x) / 2, (y + centre_y) / 2)
    }

    /// The cell that `point` is if opposite edges are joined.
    pub(super) fn wrapped(self, (x, y): Point) -> Point {
        (self.left + (x - self.left).rem_euclid(self.width), self.top + (y - self.top).rem_euclid(self.height))
    }
}

/// The offsets of the 3×3 block, in reading order.
pub(super) fn block() -> [Point; 9] {
    std::array::from_fn(|slot| (slot as i64 % 3 - 1, slot as i64 / 3 - 1))
}

/// A group of turns: a bit for each of [`Turn::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Group(u8);

impl Group {
    pub(super) const NONE: Self = Self(0b0000_0001);
    pub(super) const HALF_TURN: Self = Self(0b0000_1001);
    pub(super) const QUARTER_TURN: Self = Self(0b0110_1001);
    pub(super) const LEFT_RIGHT: Self = Self(0b0000_0011);
    pub(super) const TOP_BOTTOM: Self = Self(0b0000_0101);
    pub(super) const FALLING_DIAGONAL: Self = Self(0b0001_0001);
    pub(super) const RISING_DIAGONAL: Self = Self(0b1000_0001);
    pub(super) const BOTH_AXES: Self = Self(0b0000_1111);
    pub(super) const BOTH_DIAGONALS: Self = Self(0b1001_1001);
    pub(super) const FULL: Self = Self(0b1111_1111);

    /// Every group, the larger first.
    pub(super) const ALL: [Self; 10] = [
        Self::FULL,
        Self::BOTH_AXES,
        Self::BOTH_DIAGONALS,
        Self::QUARTER_TURN,
        Self::LEFT_RIGHT,
        Self::TOP_BOTTOM,
        Self::HALF_TURN,
        Self::FALLING_DIAGONAL,
        Self::RISING_DIAGONAL,
        Self::NONE,
    ];

    pub(super) fn turns(self) -> impl Iterator<Item = Turn> {
        Turn::all().into_iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, turn)| turn)
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether every turn leaves `vector` as it is.
    pub(super) fn keeps(self, vector: Point) -> bool {
        self.turns().all(|turn| turn.apply(vector) == vector)
    }

    /// Whether a pattern with this symmetry still has it after `turn`.
    pub(super) fn survives(self, turn: Turn) -> bool {
        // No two turns take this point to the same place.
        const PROBE: Point = (1, 2);
        self.turns().all(|own| self.turns().any(|other| turn.apply(own.apply(PROBE)) == other.apply(turn.apply(PROBE))))
    }
}
