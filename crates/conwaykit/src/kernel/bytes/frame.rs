//! The shape of a window of bytes.

use std::ops::Range;

/// A window is some cells inside a rim, in row-major order. Its length gives the extent of its first axis.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Frame {
    /// The extents of the axes after the first.
    pub(crate) extents: Vec<usize>,
    /// How deep the rim is along each axis.
    pub(crate) rim: Vec<usize>,
}

impl Frame {
    /// The cells at one place on the first axis.
    pub(crate) fn layer(&self) -> usize {
        self.extents.iter().product()
    }

    /// From one row to the next, in a window of this length.
    #[inline]
    pub(crate) fn width(&self, length: usize) -> usize {
        self.extents.last().copied().unwrap_or(length)
    }

    /// How far in memory the cell at this place is from the first.
    fn offset(&self, place: &[usize]) -> usize {
        place[1..].iter().zip(&self.extents).fold(place[0], |offset, (at, extent)| offset * extent + at)
    }

    /// The same for the first cell inside the rim.
    pub(super) fn reach(&self) -> usize {
        self.offset(&self.rim)
    }

    /// The same for a place in a block of this shape round that cell.
    pub(super) fn offset_within(&self, shape: &[usize], place: &[usize]) -> usize {
        let corner: Vec<_> = self.rim.iter().zip(shape).map(|(depth, extent)| depth - extent / 2).collect();
        self.offset(&corner) + self.offset(place)
    }

    /// Each row of the cells inside the rim, in a window of this length.
    #[inline]
    pub(crate) fn rows(&self, length: usize) -> Rows<'_> {
        let (width, last) = (self.width(length), self.rim.len() - 1);
        let rows = match last {
            0 => 1,
            1 => length / width - 2 * self.rim[0],
            _ => self.extents[last - 2] - 2 * self.rim[last - 1],
        };
        let (start, columns) = (self.reach(), width - 2 * self.rim[last]);
        Rows { frame: self, start, end: length - start, width, columns, rows, left: rows }
    }
}

pub(crate) struct Rows<'a> {
    frame: &'a Frame,
    /// Where the next row starts, and where the last ends.
    start: usize,
    end: usize,
    width: usize,
    columns: usize,
    /// The rows of a 2-D slice, and those that are left of this one.
    rows: usize,
    left: usize,
}

impl Rows<'_> {
    /// Takes up to `most` rows of one 2-D slice. It gives the first, and their number.
    #[inline]
    pub(crate) fn next_few(&mut self, most: usize) -> Option<(Range<usize>, usize)> {
        if self.left == 0 {
            self.start_slice();
        }
        let (row, count) = (self.start..self.start + self.columns, most.min(self.left));
        (self.start, self.left) = (self.start + count * self.width, self.left - count);
        (row.end <= self.end).then_some((row, count))
    }

    /// Steps over the rim of each axis whose end has been reached.
    #[cold]
    fn start_slice(&mut self) {
        let mut stride = self.width;
        for (extent, depth) in self.frame.extents.iter().rev().zip(self.frame.rim.iter().rev()).skip(1) {
            if self.start / stride % extent != (extent - depth) % extent {
                break;
            }
            self.start += 2 * depth * stride;
            stride *= extent;
        }
        self.left = self.rows;
    }
}

impl Iterator for Rows<'_> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        self.next_few(1).map(|(row, _)| row)
    }
}
