//! Where one band of an axis meets the next: the only place where bits move within a vector.

use super::layout::Axis;
use crate::model::Boundary;
use crate::runtime::simd::{Cpu, MAX_LANES, Word, select};

#[derive(Clone, Copy, Debug)]
pub(super) struct Seam {
    pub(super) len: usize,
    pub(super) wraps: bool,
    /// Whether anything but dead cells is seen beyond an end that does not wrap.
    pub(super) has_walls: bool,
    reflects: bool,
    /// What a live wall holds at each place: a number of so many binary digits, each of which has a vector.
    live: u32,
    digits: usize,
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
    /// The first band and the last.
    ends: [[u64; MAX_LANES]; 2],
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
        let last = first << span;
        let in_lane =
            |bits: u64, own: usize| std::array::from_fn(|lane| if lane & (axis.lanes - 1) == own { bits } else { 0 });
        let ends = [in_lane(first, 0), in_lane(last, axis.lanes - 1)];
        let [wraps, reflects, is_live] =
            [Boundary::Wrap, Boundary::Reflect, Boundary::Live].map(|kind| kind == axis.boundary);
        let (len, has_walls, live) = (axis.len(), reflects || is_live, is_live.into());
        Self {
            len,
            wraps,
            has_walls,
            reflects,
            live,
            digits: 1,
            ragged,
            across_lanes,
            step,
            span,
            first,
            last,
            short,
            ends,
        }
    }

    /// For rows that hold totals of so many digits, which are `full` where every cell is alive.
    pub(super) fn of_totals(self, digits: usize, full: u32) -> Self {
        Self { live: self.live * full, digits, ..self }
    }

    /// `beyond` with the wall in it that is seen from `inside`, which is at the start (0) or the end (1) of its bands.
    #[inline(always)]
    pub(super) fn walled<W: Word>(&self, end: usize, digit: usize, inside: W, beyond: W) -> W {
        let wall = if self.reflects { inside } else { inside.filled(u64::from(self.live >> digit & 1).wrapping_neg()) };
        select(inside.loaded(&self.ends[end]), wall, beyond)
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
        if self.has_walls {
            self.join_with::<C, true>(cpu, rows, width)
        } else {
            self.join_with::<C, false>(cpu, rows, width)
        }
    }

    #[inline(always)]
    fn join_with<C: Cpu, const WALLS: bool>(&self, cpu: C, rows: &mut [u64], width: usize) {
        let (before, rows) = rows.split_at_mut(width);
        let (rows, after) = rows.split_at_mut(self.len * width);
        let last_row = rows.len() - width;
        let mut digit = 0;
        for column in 0..width / C::LANES {
            let at = column * C::LANES;
            let (first, long_last, short) =
                (cpu.load(&rows[at..]), cpu.load(&rows[last_row + at..]), cpu.load(&self.short));
            let last = if self.ragged {
                select(short, cpu.load(&rows[last_row - width + at..]), long_last)
            } else {
                long_last
            };
            let (mut previous, mut next) = (self.previous(last), self.next(first));
            if WALLS {
                (previous, next) = (self.walled(0, digit, first, previous), self.walled(1, digit, last, next));
                digit = if digit + 1 == self.digits { 0 } else { digit + 1 };
            }
            if self.ragged {
                select(short, next, long_last).store(&mut rows[last_row + at..]);
            }
            previous.store(&mut before[at..]);
            next.store(&mut after[at..]);
        }
    }
}
