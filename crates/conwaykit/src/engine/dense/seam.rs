//! Where one band of an axis meets the next: the only place where bits move within a vector.

use super::layout::Axis;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, select};

#[derive(Clone, Copy, Debug)]
pub(super) struct Seam {
    len: usize,
    pub(super) wraps: bool,
    pub(super) ragged: bool,
    across_lanes: bool,
    /// The bits from one band to the next, and from the first to the last.
    step: u32,
    span: u32,
    /// The bits of a lane that are in its first band and in its last.
    first: u64,
    last: u64,
    /// The bands that are one cell short.
    pub(super) short: [u64; MAX_LANES],
}

impl Seam {
    pub(super) fn new(axis: &Axis, lanes: usize) -> Self {
        let bit_bands = 1u32 << axis.bit_count;
        let step = if bit_bands == 1 { 0 } else { 1 << axis.bit_shift };
        let bits_where = |test: &dyn Fn(usize) -> bool| (0..64).map(|bit| u64::from(test(bit)) << bit).sum::<u64>();
        let first = bits_where(&|bit| axis.band_at(0, bit) == 0);
        let mut short = [0; MAX_LANES];
        if axis.is_ragged() {
            for (lane, short) in short[..lanes].iter_mut().enumerate() {
                *short = bits_where(&|bit| axis.band_len(axis.band_at(lane, bit)) < axis.len());
            }
        }
        let (span, ragged, across_lanes) = (step * (bit_bands - 1), axis.is_ragged(), axis.lanes > 1);
        Self { len: axis.len(), wraps: axis.wraps, ragged, across_lanes, step, span, first, last: first << span, short }
    }

    /// The cells that `cells` has in each band's predecessor.
    #[inline(always)]
    pub(super) fn previous<W: Word>(&self, cells: W) -> W {
        let wrapped = if self.wraps { cells.shr(self.span) } else { cells.filled(0) };
        let moved = select(cells.filled(self.first), wrapped, cells.shl(self.step));
        if self.across_lanes { cells.lanes_up(moved) } else { moved }
    }

    /// The cells that `cells` has in each band's successor.
    #[inline(always)]
    pub(super) fn next<W: Word>(&self, cells: W) -> W {
        let wrapped = if self.wraps { cells.shl(self.span) } else { cells.filled(0) };
        let moved = select(cells.filled(self.last), wrapped, cells.shr(self.step));
        if self.across_lanes { cells.lanes_down(moved) } else { moved }
    }

    /// `rows` has a row of `width` words for each place in a band, between two spare rows. This
    /// fills those, and the last place of short bands, with the cells that are seen there.
    #[inline(always)]
    pub(super) fn join<C: Cpu>(&self, cpu: C, rows: &mut [u64], width: usize) {
        let (before, rows) = rows.split_at_mut(width);
        let (rows, after) = rows.split_at_mut(self.len * width);
        let last_row = rows.len() - width;
        for column in 0..width / C::LANES {
            let at = column * C::LANES;
            let (next, mut last) = (self.next(cpu.load(&rows[at..])), cpu.load(&rows[last_row + at..]));
            if self.ragged {
                let short = cpu.load(&self.short);
                select(short, next, last).store(&mut rows[last_row + at..]);
                last = select(short, cpu.load(&rows[last_row - width + at..]), last);
            }
            self.previous(last).store(&mut before[at..]);
            next.store(&mut after[at..]);
        }
    }
}
