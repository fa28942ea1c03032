//! Counting the adjacent cells, on any number of axes.
//!
//! The sum of a 3×…×3 block is three values added along one axis, three such sums added along the next, and so on.
//! That is done for a band of the grid at a time, in the narrowest type that serves, so that it stays in cache.

use std::iter::zip;

use super::Grid;
use super::values::Count;
use crate::model::boundary::Boundary;
use crate::model::rule::Neighbourhood;
use crate::runtime::Result;
use crate::runtime::simd::{Level, dispatch};

/// About how many cells are counted at a time.
const BAND_CELLS: usize = 1 << 14;

/// What is counted round the cells of grids that are not twisted.
pub(super) struct Adjacent<'a> {
    pub(super) like: &'a Grid,
    pub(super) neighbourhood: Neighbourhood,
    /// What a cell in each state counts for, which is 0 or 1.
    pub(super) weights: &'a [u8],
}

impl Adjacent<'_> {
    /// Counts in grids that lie end to end in `cells`.
    pub(super) fn count<C: Count>(&self, cells: &Grid, counts: &mut [C]) -> Result<()> {
        if self.neighbourhood.size(self.like.size.len()) <= u8::MAX.into() {
            self.count_as::<u8, C>(cells, counts, C::from)
        } else {
            self.count_as::<C, C>(cells, counts, |count| count)
        }
    }

    fn boundary(&self, axis: usize) -> Boundary {
        self.like.topology.boundary(axis).expect("the grid is not twisted")
    }

    fn count_as<N: Count, C: Count>(&self, cells: &Grid, counts: &mut [C], widen: impl Fn(N) -> C) -> Result<()> {
        let (size, each) = (&self.like.size, self.like.bits.len());
        // A band is whole grids, or else some layers of one, with a layer more at either end.
        let (is_cut, layer) = (each > BAND_CELLS, each / size[0]);
        let (rim, band_cells) =
            if is_cut { (layer, BAND_CELLS.next_multiple_of(layer)) } else { (0, BAND_CELLS / each * each) };
        // Entry n sums the cells that differ along n of the axes so far. Moore's only one sums the whole block.
        let last = if let Neighbourhood::Shell(shell) = self.neighbourhood { shell } else { 0 };
        let stride = (band_cells.min(counts.len()) + 2 * rim).next_multiple_of(64);
        let mut room = self.like.room_for::<N>((last + 3) * stride)?;
        let (values, sums) = bytemuck::cast_slice_mut::<_, N>(&mut room).split_at_mut(stride);
        let spans = counts.chunks_mut(if is_cut { each } else { band_cells });
        let mut start = 0;
        for counts in spans.flat_map(|span| span.chunks_mut(band_cells)) {
            let (length, values) = (counts.len(), &mut values[..counts.len() + 2 * rim]);
            self.take(cells, start, rim, values);
            let own = &values[rim..][..length];
            let mut sums: Vec<_> = sums.chunks_mut(stride).map(|sums| &mut sums[..length]).collect();
            sums[1..=last].iter_mut().for_each(|sums| sums.fill(N::from(0)));
            // The same sums within a live wall.
            let (mut walls, mut inner) = (vec![N::from(0); last + 1], each);
            walls[0] = self.weights[1].into();
            for (axis, &extent) in size.iter().enumerate() {
                inner /= extent;
                for moved in (last.min(1)..=last.min(axis + 1)).rev() {
                    let (from, (known, spare)) = (moved.saturating_sub(1), sums.split_at_mut(last + 1));
                    let known = |moved: usize| if moved == 0 && (last > 0 || axis == 0) { own } else { &*known[moved] };
                    if axis == 0 && is_cut {
                        dispatch!(Level::best(), _cpu => add(spare[0], known(moved), values, &values[2 * rim..]));
                    } else {
                        let sides = Sides {
                            values: known(from),
                            extent,
                            inner,
                            boundary: self.boundary(axis),
                            wall: walls[from],
                        };
                        dispatch!(Level::best(), _cpu => sides.add(known(moved), spare[0]));
                    }
                    sums.swap(moved, last + 1);
                    walls[moved] = walls[moved].wrapping_add(&walls[from]).wrapping_add(&walls[from]);
                }
            }
            dispatch!(Level::best(), _cpu => for (count, (sum, own)) in zip(&mut *counts, zip(&*sums[last], own)) {
                *count = widen(if last > 0 { *sum } else { sum.wrapping_sub(own) });
            });
            start += length;
        }
        Ok(())
    }

    /// The weights of the cells from `start` on, with a `rim` of what is seen beyond either end of the first axis.
    fn take<N: Count>(&self, cells: &Grid, start: usize, rim: usize, values: &mut [N]) {
        let (length, each, boundary) = (values.len() - 2 * rim, self.like.bits.len(), self.boundary(0));
        cells.take_states(start, &mut values[rim..][..length]);
        if let Some(top) = (start % each).checked_div(rim) {
            let (first, top) = (start - start % each, top as i64);
            for (at, layer) in [(0, top - 1), (rim + length, top + (length / rim) as i64)] {
                match boundary.seen_at(each / rim, layer) {
                    Some(layer) => cells.take_states(first + layer * rim, &mut values[at..][..rim]),
                    None => values[at..][..rim].fill(u8::from(boundary == Boundary::Live).into()),
                }
            }
        }
        weigh(values, self.weights);
    }
}

/// Replaces states with their weights.
pub(super) fn weigh<N: Count>(values: &mut [N], weights: &[u8]) {
    match weights {
        [0, 1] => {}
        [0, 1, rest @ ..] if rest.iter().all(|&weight| weight == rest[0]) => {
            values.iter_mut().for_each(|value| *value = if value.state() > 1 { rest[0].into() } else { *value });
        }
        _ => values.iter_mut().for_each(|value| *value = weights[usize::from(value.state())].into()),
    }
}

#[inline(always)]
fn add<N: Count>(sums: &mut [N], base: &[N], before: &[N], after: &[N]) {
    for ((sum, base), (before, after)) in zip(zip(sums, base), zip(before, after)) {
        *sum = base.wrapping_add(before).wrapping_add(after);
    }
}

/// The values on either side of each cell along an axis, on which one place is `inner` cells from the next.
struct Sides<'a, N> {
    values: &'a [N],
    extent: usize,
    inner: usize,
    boundary: Boundary,
    /// The value in a live wall.
    wall: N,
}

impl<N: Count> Sides<'_, N> {
    /// Writes them, added to `base`. All cells are first taken to be inside, and those at the edges then done again.
    #[inline(always)]
    fn add(&self, base: &[N], sums: &mut [N]) {
        let Self { values, extent, inner, boundary, wall } = *self;
        add(&mut sums[inner..], &base[inner..], values, values.get(2 * inner..).unwrap_or_default());
        let wall = if boundary == Boundary::Live { wall } else { N::from(0) };
        for edge in [0, extent - 1] {
            let seen = [-1, 1].map(|step| boundary.seen_at(extent, edge as i64 + step));
            let [before, after] = seen.map(|place| place.unwrap_or(0) * inner);
            let sum = |base: N, before: N, after: N| {
                base.wrapping_add(&seen[0].map_or(wall, |_| before)).wrapping_add(&seen[1].map_or(wall, |_| after))
            };
            for run in (0..values.len()).step_by(extent * inner) {
                let at = run + edge * inner;
                // Setting up a loop over the one cell at the end of a row would take longer than the row did.
                if inner == 1 {
                    sums[at] = sum(base[at], values[run + before], values[run + after]);
                    continue;
                }
                let sides = zip(&values[run + before..], &values[run + after..]);
                for ((total, &base), (&before, &after)) in zip(zip(&mut sums[at..at + inner], &base[at..]), sides) {
                    *total = sum(base, before, after);
                }
            }
        }
    }
}
