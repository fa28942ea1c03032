//! Rectangles of any size, anywhere on the plane.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// A rectangle of cells. It prints as `36 wide and 9 high at (0, 0)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width} wide and {height} high at ({x}, {y})")]
pub struct Rect {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Rect {
    /// The rectangle whose top left cell is (`x`, `y`).
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    /// The cells of a finite 2-D grid, whose middle is at the origin.
    pub(crate) fn of_grid([rows, columns]: [usize; 2]) -> Self {
        Self::new(-BigInt::from(columns / 2), -BigInt::from(rows / 2), columns, rows)
    }

    /// The rectangle from the (x, y) of `start` up to, but without, that of `end`.
    pub(crate) fn between(start: [BigInt; 2], end: [BigInt; 2]) -> Self {
        let [width, height] = [0, 1].map(|axis| (&end[axis] - &start[axis]).to_biguint().unwrap_or_default());
        let [x, y] = start;
        Self { x, y, width, height }
    }

    pub(crate) fn start(&self) -> [BigInt; 2] {
        [self.x.clone(), self.y.clone()]
    }

    pub(crate) fn end(&self) -> [BigInt; 2] {
        [&self.x + BigInt::from(self.width.clone()), &self.y + BigInt::from(self.height.clone())]
    }

    /// The (x, y) of its middle cell. As in Golly, that is the later of two where a side is even.
    pub fn middle(&self) -> [BigInt; 2] {
        [&self.x + BigInt::from(&self.width / 2u8), &self.y + BigInt::from(&self.height / 2u8)]
    }

    /// Whether it holds no cell.
    pub fn is_empty(&self) -> bool {
        self.width.is_zero() || self.height.is_zero()
    }

    /// Whether every cell of `other` is in this rectangle.
    pub fn contains(&self, other: &Self) -> bool {
        other.is_empty() || self.intersection(other) == *other
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self }.clone();
        }
        Self::between(pick(self.start(), other.start(), Ord::min), pick(self.end(), other.end(), Ord::max))
    }

    /// The cells that are in both, which may be none.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        Self::between(pick(self.start(), other.start(), Ord::max), pick(self.end(), other.end(), Ord::min))
    }
}

fn pick([a, b]: [BigInt; 2], [c, d]: [BigInt; 2], choose: fn(BigInt, BigInt) -> BigInt) -> [BigInt; 2] {
    [choose(a, c), choose(b, d)]
}
