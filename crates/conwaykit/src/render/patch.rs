//! A rectangle of squares, so that a frame costs what moves in it and not what the picture holds.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::model::geometry::{Rect, View};

/// Some rows and columns of a canvas or of a view.
#[derive(Clone, Debug, Default)]
pub(super) struct Patch {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

impl Patch {
    pub(super) fn whole(view: &View) -> Self {
        Self { rows: 0..view.height, columns: 0..view.width }
    }

    /// The squares of the view that show any of these cells.
    pub(super) fn showing(cells: &Rect, view: &View) -> Self {
        let clamp = |square: BigInt, squares: usize| match square.to_usize() {
            Some(square) => square.min(squares),
            None if square.is_negative() => 0,
            None => squares,
        };
        let span = |start: BigInt, end: BigInt, squares: usize| {
            clamp(start >> view.scale, squares)..clamp(((end - 1u8) >> view.scale) + 1u8, squares)
        };
        let ([left, top], [right, bottom]) = (cells.start(), cells.end());
        Self {
            rows: span(top - &view.y, bottom - &view.y, view.height),
            columns: span(left - &view.x, right - &view.x, view.width),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty() || self.columns.is_empty()
    }

    /// The smallest patch that holds both.
    pub(super) fn hull(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self }.clone();
        }
        let hull = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self { rows: hull(&self.rows, &other.rows), columns: hull(&self.columns, &other.columns) }
    }

    /// The indices of each of its rows, on a canvas this wide.
    pub(super) fn spans(&self, width: usize) -> impl Iterator<Item = Range<usize>> {
        self.rows.clone().map(move |row| row * width + self.columns.start..row * width + self.columns.end)
    }

    pub(super) fn moved(&self, right: usize, down: usize) -> Self {
        let Self { rows, columns } = self;
        Self { rows: rows.start + down..rows.end + down, columns: columns.start + right..columns.end + right }
    }

    /// This part of a view as a view of its own.
    pub(super) fn of(&self, view: &View) -> View {
        View {
            x: &view.x + (BigInt::from(self.columns.start) << view.scale),
            y: &view.y + (BigInt::from(self.rows.start) << view.scale),
            scale: view.scale,
            width: self.columns.len(),
            height: self.rows.len(),
        }
    }
}
