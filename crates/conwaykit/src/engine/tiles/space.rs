//! Where tiles lie on the plane, a tube or a strip.
//!
//! A tube or strip always runs west to east here: one that runs north to south is flipped over the
//! diagonal on its way in and out. Its top edge is row 0, and its last tiles are cut short to fit.

use super::window::{DIRECTIONS, HALO, SIDE, Shape};

/// The column and row of a tile, counted in tiles.
pub(super) type Place = (i64, i64);

const STRIDE: i64 = SIDE as i64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Space {
    Plane,
    Band { height: i64, wrapped: bool },
}

impl Space {
    /// The x and y of the tile's top left cell.
    pub(super) fn corner(self, (column, row): Place) -> (i64, i64) {
        (column * STRIDE, self.top(row))
    }

    fn top(self, row: i64) -> i64 {
        match self {
            Self::Band { height, .. } if row * STRIDE >= height => height,
            // A halo comes from one neighbour, so the last tile borrows rows to be at least that deep.
            Self::Band { height, .. } if row > 0 => (row * STRIDE).min(height - HALO as i64),
            _ => row * STRIDE,
        }
    }

    /// The tile that holds a cell of the space.
    pub(super) fn place_of(self, x: i64, y: i64) -> Place {
        let row = y.div_euclid(STRIDE);
        (x.div_euclid(STRIDE), row + i64::from(y >= self.top(row + 1)))
    }

    pub(super) fn shape(self, (_, row): Place) -> Shape {
        let Self::Band { height, wrapped } = self else { return Shape::WHOLE };
        let (top, bottom) = (self.top(row), self.top(row + 1));
        Shape {
            height: (bottom - top) as u8,
            wall_above: !wrapped && top == 0,
            wall_below: !wrapped && bottom == height,
        }
    }

    /// The tile in one of the [`DIRECTIONS`], unless a wall is in the way.
    pub(super) fn neighbour(self, (column, row): Place, direction: usize) -> Option<Place> {
        let (column, row) = (column + DIRECTIONS[direction].0, row + DIRECTIONS[direction].1);
        let Self::Band { height, wrapped } = self else { return Some((column, row)) };
        let rows = (height - 1) / STRIDE + 1;
        (wrapped || (0..rows).contains(&row)).then(|| (column, row.rem_euclid(rows)))
    }
}
