//! A small pattern as a word for each row, and the signs that it will never again be what it was.

use num_traits::{AsPrimitive, PrimInt};

/// A row of cells, with the leftmost in the lowest bit.
pub(super) trait Row: PrimInt + AsPrimitive<usize> + From<u8> + Default {
    const BITS: usize = 8 * size_of::<Self>();

    fn of_byte(cells: u8) -> Self {
        cells.into()
    }
}

impl Row for u64 {}
impl Row for u128 {}

/// The box and the number of some cells.
#[derive(Clone, Copy)]
pub(super) struct Extent<R> {
    /// A bit for each column that has one.
    columns: R,
    top: u16,
    bottom: u16,
    pub(super) population: u32,
}

impl<R: Row> Extent<R> {
    pub(super) fn empty() -> Self {
        Self { columns: R::zero(), top: u16::MAX, bottom: 0, population: 0 }
    }

    /// That of so many cells in row `y`.
    pub(super) fn of_row(row: R, y: usize, population: u32) -> Self {
        let (top, bottom) = std::hint::select_unpredictable(population > 0, (y as u16, y as u16), (u16::MAX, 0));
        Self { columns: row, top, bottom, population }
    }

    /// The two sets must have no cell in common.
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            columns: self.columns | other.columns,
            top: self.top.min(other.top),
            bottom: self.bottom.max(other.bottom),
            population: self.population + other.population,
        }
    }

    fn width(&self) -> usize {
        R::BITS.saturating_sub((self.columns.leading_zeros() + self.columns.trailing_zeros()) as usize)
    }

    pub(super) fn fits(&self, ([rows, columns], population): ([usize; 2], u32)) -> bool {
        usize::from(self.bottom.saturating_sub(self.top)) < rows
            && self.width() <= columns
            && self.population <= population
    }
}

/// Some live cells, cropped to their box.
#[derive(Default)]
pub(super) struct Shape<R> {
    pub(super) rows: Vec<R>,
    pub(super) width: usize,
    /// How far right and down the corner of the box is from that of generation 0.
    pub(super) corner: (i64, i64),
}

impl<R: Row> Shape<R> {
    /// The cells must touch the axes.
    pub(super) fn new(cells: &[(i64, i64)]) -> Self {
        let mut shape = Self::default();
        for &(x, y) in cells {
            let (x, y) = (x as usize, y as usize);
            shape.rows.resize(shape.rows.len().max(y + 1), R::zero());
            shape.rows[y] = shape.rows[y] | R::one() << x;
            shape.width = shape.width.max(x + 1);
        }
        shape
    }

    /// Becomes the live cells of `rows`, which begin a cell above and to the left of `corner`.
    pub(super) fn crop_from(&mut self, rows: &[R], extent: Extent<R>, corner: (i64, i64)) {
        let left = extent.columns.trailing_zeros() as usize;
        self.rows.clear();
        self.rows.extend(rows[extent.top.into()..=extent.bottom.into()].iter().map(|&row| row >> left));
        self.width = extent.width();
        self.corner = (corner.0 + left as i64 - 1, corner.1 + i64::from(extent.top) - 1);
    }

    /// Whether its rows are these. Most differ in the first word, which a call to compare memory would not exploit.
    pub(super) fn is(&self, rows: &[R]) -> bool {
        self.rows.len() == rows.len() && self.rows.iter().zip(rows).all(|(ours, theirs)| ours == theirs)
    }

    fn column(&self, x: usize) -> R {
        self.rows.iter().rev().fold(R::zero(), |column, &row| column << 1 | (row >> x & R::one()))
    }

    /// A bit for each of the four mirrors and the half turn that leave it as it is, but for those that are `known`. No
    /// isotropic rule takes one away. The lowest is for the mirror between top and bottom.
    pub(super) fn symmetries_beside(&self, known: u8) -> u8 {
        let (rows, width) = (&self.rows, self.width);
        let mirrored = |row: R| row.reverse_bits() >> (R::BITS - width);
        let opposite_rows = || rows.iter().zip(rows.iter().rev());
        let (is_square, is_new) = (rows.len() == width, |bit: u8| known >> bit & 1 == 0);
        let all = [
            is_new(0) && opposite_rows().all(|(row, opposite)| row == opposite),
            is_new(1) && rows.iter().all(|&row| mirrored(row) == row),
            is_new(2) && opposite_rows().all(|(&row, &opposite)| mirrored(row) == opposite),
            is_new(3) && is_square && (0..width).all(|y| self.column(y) == rows[y]),
            is_new(4) && is_square && (0..width).all(|y| mirrored(self.column(width - 1 - y)) == rows[y]),
        ];
        all.into_iter().rev().fold(0, |bits, holds| bits << 1 | u8::from(holds))
    }

    /// For the top, bottom, left and right edges, whether that has a run of just `length` cells with two dead ones at each end.
    pub(super) fn lone_runs(&self, length: usize) -> [bool; 4] {
        let edges = [self.rows[0], self.rows[self.rows.len() - 1], self.column(0), self.column(self.width - 1)];
        edges.map(|edge| {
            let beside = edge << 1 | edge << 2 | edge >> length | edge >> (length + 1);
            edge & edge >> (length - 1) & !beside != R::zero()
        })
    }
}
