//! What can be read off a grid's vectors without converting them.

use std::ops::Range;

use super::layout::Axis;
use super::sliced::Sliced;
use crate::model::grid::bits;
use crate::runtime::simd::{MAX_LANES, dispatch};

/// One bit for each block of the grid.
type Blocks = [u64; MAX_LANES];

impl Sliced {
    pub(super) fn population(&self) -> u64 {
        let mut population = 0;
        for place in 0..self.layout().outer().len() {
            let (slab, mask) = self.slab_and_mask(place);
            population += dispatch!(self.layout().level, _cpu => count_within(slab, mask));
        }
        population
    }

    /// The rows and the columns of a 2-D grid from the first live cell to the last, if there is one.
    pub(super) fn occupied(&self) -> Option<[Range<usize>; 2]> {
        let layout = self.layout();
        let (outer, inner, lanes) = (layout.outer(), &layout.axes[layout.order[1]], layout.level.lanes());
        let mut any_line = vec![0; layout.slab_words];
        dispatch!(layout.level, _cpu => {
            for place in 0..outer.len() {
                let (slab, mask) = self.slab_and_mask(place);
                for (any, (cells, mask)) in any_line.iter_mut().zip(slab.iter().zip(mask)) {
                    *any |= cells & mask;
                }
            }
        });
        let at_outer_place = |place| {
            let (slab, mask) = self.slab_and_mask(place);
            merged(slab.iter().zip(mask).map(|(cells, mask)| cells & mask), lanes)
        };
        let at_inner_place = |place| merged(any_line[layout.origin + place * lanes..][..lanes].iter().copied(), lanes);
        let live = merged(any_line.iter().copied(), lanes);
        let mut spans = [span(outer, &live, lanes, at_outer_place)?, span(inner, &live, lanes, at_inner_place)?];
        spans.rotate_left(layout.order[0]);
        Some(spans)
    }

    /// Writes some rows and columns of a 2-D grid to `cells`, in row-major order.
    pub(super) fn export_part(&self, part: &[Range<usize>; 2], cells: &mut [u64]) {
        let layout = self.layout();
        let (outer, inner, strides) = (layout.order[0], layout.order[1], [part[1].len(), 1]);
        let along_line: Vec<_> = part[inner].clone().map(|at| locate(&layout.axes[inner], at)).collect();
        for (line, at) in part[outer].clone().enumerate() {
            let (place, first_lane, first_bit) = locate(layout.outer(), at);
            let slab = &self.slab_and_mask(place).0[layout.origin + first_lane..];
            for (step, &(place, lane, bit)) in along_line.iter().enumerate() {
                if slab[place * layout.axes[inner].stride + lane] >> (first_bit + bit) & 1 == 1 {
                    bits::write(cells, line * strides[outer] + step * strides[inner], 1, 1);
                }
            }
        }
    }
}

#[inline(always)]
fn count_within(cells: &[u64], mask: &[u64]) -> u64 {
    let mut count = 0;
    for (cells, mask) in cells.iter().zip(mask) {
        count += u64::from((cells & mask).count_ones());
    }
    count
}

/// A coordinate's place in its band, and this axis's share of its lane and its bit.
fn locate(axis: &Axis, coordinate: usize) -> (usize, usize, usize) {
    let band = axis.band_of(coordinate);
    let (lane, bit) = axis.position_of(band);
    (coordinate - axis.band_start(band), lane, bit)
}

/// The blocks that have a live cell in any of some vectors.
fn merged(words: impl Iterator<Item = u64>, lanes: usize) -> Blocks {
    let mut blocks = [0; MAX_LANES];
    for (index, word) in words.enumerate() {
        blocks[index & (lanes - 1)] |= word;
    }
    blocks
}

/// The coordinates along an axis from the first live cell to the last. `live` are the blocks that
/// have one, and `at_place` gives those that have one at a place in their band.
fn span(axis: &Axis, live: &Blocks, lanes: usize, at_place: impl Fn(usize) -> Blocks) -> Option<Range<usize>> {
    let in_first_band: u64 = (0..64).map(|bit| u64::from(axis.band_at(0, bit) == 0) << bit).sum();
    let band_has = |band: usize, blocks: &Blocks| {
        let (lane, bit) = axis.position_of(band);
        blocks[lane..lanes].iter().step_by(axis.lanes).any(|word| word & in_first_band << bit != 0)
    };
    let first_band = (0..axis.bands()).find(|&band| band_has(band, live))?;
    let last_band = (0..axis.bands()).rfind(|&band| band_has(band, live))?;
    let first = (0..axis.len()).find(|&place| band_has(first_band, &at_place(place)))?;
    let last = (0..axis.len()).rfind(|&place| band_has(last_band, &at_place(place)))?;
    Some(axis.band_start(first_band) + first..axis.band_start(last_band) + last + 1)
}
