//! Where each cell of a grid lives among vectors.
//!
//! Every axis is cut into equal bands, which cuts the grid into as many small blocks as a vector
//! has bits. Each block takes one bit position, and each cell of a block one vector. A cell's
//! neighbours are then the same bit of other vectors, so the inner loops need no shifts.
//!
//! The vectors are stored as slabs, one for each place along the outer axis. In 2-D a slab is a line.

use std::cmp::Reverse;

use crate::model::{Boundary, Topology};
use crate::runtime::simd::Level;

/// One axis and its bands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub(super) extent: usize,
    pub(super) boundary: Boundary,
    /// Which bits of a bit's place in its lane tell its band: `bit_count` of them from `bit_shift`.
    pub(super) bit_shift: u32,
    pub(super) bit_count: u32,
    /// On one axis of the grid, neighbouring bands lie in neighbouring lanes. Elsewhere this is 1.
    pub(super) lanes: usize,
    /// The words from one place in a band to the next within a slab; 0 on the outer axis.
    pub(super) stride: usize,
}

impl Axis {
    fn uncut(extent: usize, boundary: Boundary) -> Self {
        Self { extent, boundary, bit_shift: 0, bit_count: 0, lanes: 1, stride: 0 }
    }

    /// The axes of a grid. One that is twisted is laid out as a box.
    fn each(size: &[usize], topology: Topology) -> impl Iterator<Item = Self> {
        size.iter()
            .enumerate()
            .map(move |(axis, &extent)| Self::uncut(extent, topology.boundary(axis).unwrap_or(Boundary::Dead)))
    }

    /// An innermost axis along which a cell has no neighbours.
    pub(super) fn flat(lanes: usize) -> Self {
        Self { stride: lanes, ..Self::uncut(1, Boundary::Dead) }
    }

    /// A power of two, and no more than the extent.
    pub(super) fn bands(&self) -> usize {
        self.lanes << self.bit_count
    }

    /// The length of the longest band. The later bands may be one shorter.
    pub(super) fn len(&self) -> usize {
        ((self.extent - 1) >> self.bands().ilog2()) + 1
    }

    pub(super) fn is_ragged(&self) -> bool {
        self.long_bands() < self.bands()
    }

    fn long_bands(&self) -> usize {
        self.extent - self.bands() * (self.len() - 1)
    }

    pub(super) fn band_start(&self, band: usize) -> usize {
        band * (self.len() - 1) + band.min(self.long_bands())
    }

    pub(super) fn band_len(&self, band: usize) -> usize {
        self.len() - usize::from(band >= self.long_bands())
    }

    #[inline(always)]
    pub(super) fn band_of(&self, coordinate: usize) -> usize {
        let is_short = usize::from(coordinate >= self.long_bands() * self.len());
        (coordinate - is_short * self.long_bands()) / (self.len() - is_short)
    }

    pub(super) fn band_at(&self, lane: usize, bit: usize) -> usize {
        (bit >> self.bit_shift & ((1 << self.bit_count) - 1)) * self.lanes + (lane & (self.lanes - 1))
    }

    /// This axis's share of the lane and of the bit at which a band lies.
    pub(super) fn position_of(&self, band: usize) -> (usize, usize) {
        (band & (self.lanes - 1), (band >> self.lanes.trailing_zeros()) << self.bit_shift)
    }
}

/// Whether a slab has room for the cells seen beyond both ends of its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slabs {
    Lines,
    Compact,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) level: Level,
    /// In the grid's order.
    pub(super) axes: Vec<Axis>,
    /// The axes along which cells have neighbours, outermost first.
    pub(super) order: Vec<usize>,
    pub(super) slab_words: usize,
    /// The word of a slab at which its first cell lies.
    pub(super) origin: usize,
    /// How many blocks hold cells. A stack may have fewer grids than room for them.
    pub(super) blocks: usize,
}

impl Layout {
    /// The layout that should be quickest for so many generations.
    pub(super) fn choose(size: &[usize], topology: Topology, slabs: Slabs, level: Level, generations: u64) -> Self {
        let level = level.at_most(size.iter().copied().max().unwrap_or(1));
        let mut axes: Vec<_> = Axis::each(size, topology).collect();
        cut_best_axis(&mut axes, generations, |axis| Axis { lanes: level.lanes(), ..axis });
        for _ in 0..u64::BITS.ilog2() {
            cut_best_axis(&mut axes, generations, |axis| Axis { bit_count: axis.bit_count + 1, ..axis });
        }
        Self::arrange(level, axes, 0, slabs)
    }

    /// A layout for a stack of separate grids, each at a bit position of its own.
    pub(super) fn stack(count: usize, size: &[usize], topology: Topology, slabs: Slabs, level: Level) -> Self {
        let lanes = level.lanes();
        let grids = Axis { lanes, bit_count: u64::BITS.ilog2(), ..Axis::uncut(64 * lanes, Boundary::Dead) };
        let axes = [grids].into_iter().chain(Axis::each(size, topology)).collect();
        Self { blocks: count, ..Self::arrange(level, axes, 1, slabs) }
    }

    fn arrange(level: Level, mut axes: Vec<Axis>, first: usize, slabs: Slabs) -> Self {
        let mut bit_shift = 0;
        for axis in axes.iter_mut().rev() {
            axis.bit_shift = bit_shift;
            bit_shift += axis.bit_count;
        }
        // The longest axis goes outermost, which keeps slabs small, and the next longest innermost.
        let mut order: Vec<_> = (first..axes.len()).collect();
        let has = |boundary| axes[first..].iter().any(|axis| axis.boundary == boundary);
        // But where a live wall meets a dead one, the inner axis takes the corner, so it must be the later.
        if !(has(Boundary::Live) && has(Boundary::Dead)) {
            order.sort_by_key(|&axis| Reverse(axes[axis].len()));
            order[1..].reverse();
        }
        let lanes = level.lanes();
        let mut slab_words = lanes;
        for &axis in order[1..].iter().rev() {
            axes[axis].stride = slab_words;
            slab_words *= axes[axis].len();
        }
        let blocks = lanes << bit_shift;
        match slabs {
            // A line is stepped two cells at a time.
            Slabs::Lines => {
                let slab_words = slab_words.next_multiple_of(2 * lanes) + 2 * lanes;
                Self { level, axes, order, slab_words, origin: lanes, blocks }
            }
            Slabs::Compact => Self { level, axes, order, slab_words, origin: 0, blocks },
        }
    }

    pub(super) fn outer(&self) -> &Axis {
        &self.axes[self.order[0]]
    }

    /// The other axes along which cells have neighbours, outermost first.
    pub(super) fn inner(&self) -> impl DoubleEndedIterator<Item = &Axis> {
        self.order[1..].iter().map(|&axis| &self.axes[axis])
    }

    /// A rough time for each of so many generations, where a full vector takes at least 1.
    pub(super) fn cost(&self, generations: u64) -> f64 {
        cost(&self.axes, generations)
    }

    /// Where the cell with this index in row-major order lies: its band of the outer axis, its place in that, and
    /// the other axes' share of its word in the slab and of its bit.
    #[inline(always)]
    pub(super) fn locate(&self, mut index: usize) -> (usize, usize, usize, usize) {
        let (mut outer, mut word, mut bit) = ((0, 0), self.origin, 0);
        for (number, axis) in self.axes.iter().enumerate().rev() {
            let coordinate;
            (index, coordinate) = if number == 0 { (0, index) } else { (index / axis.extent, index % axis.extent) };
            let band = axis.band_of(coordinate);
            let (place, (lane, shift)) = (coordinate - axis.band_start(band), axis.position_of(band));
            if number == self.order[0] {
                outer = (band, place);
            } else {
                (word, bit) = (word + place * axis.stride + lane, bit + shift);
            }
        }
        (outer.0, outer.1, word, bit)
    }

    /// How many of a lane's bits, from the lowest, hold blocks.
    pub(super) fn used_bits(&self) -> usize {
        self.axes.iter().map(|axis| 1 << axis.bit_count).product()
    }
}

/// The last axis that is cut. From there on, a block's cells are consecutive in the grid.
pub(super) fn last_cut(axes: &[Axis]) -> usize {
    axes.iter().rposition(|axis| axis.bands() > 1).unwrap_or(0)
}

/// Applies `cut` to the axis where it costs least, if any is long enough.
fn cut_best_axis(axes: &mut [Axis], generations: u64, cut: impl Fn(Axis) -> Axis) {
    let mut best = None;
    for index in 0..axes.len() {
        let uncut = axes[index];
        axes[index] = cut(uncut);
        if axes[index].bands() <= uncut.extent {
            let cost = cost(axes, generations);
            best = best.filter(|&(least, _)| least <= cost).or(Some((cost, index)));
        }
        axes[index] = uncut;
    }
    if let Some((_, index)) = best {
        axes[index] = cut(axes[index]);
    }
}

/// A rough time for a generation. The ends of bands cost extra, large slabs miss the first cache,
/// and converting is slow if few cells of a block are consecutive in the grid.
fn cost(axes: &[Axis], generations: u64) -> f64 {
    let (mut vectors, mut outer, mut inner, mut ends) = (1.0, 1.0f64, 1.0f64, 0.0);
    for len in axes.iter().map(|axis| axis.len() as f64) {
        (outer, inner) = (outer.max(len), inner.max(outer.min(len)));
        vectors *= len;
        ends += 0.35 / len;
    }
    let cache = 0.1 * (vectors / outer / 32.0).max(1.0).log2();
    let run: usize = axes[last_cut(axes)..].iter().map(Axis::len).product();
    let converting = 4.0 / axes.len() as f64 * (run.next_multiple_of(64) / run) as f64 / generations.max(1) as f64;
    vectors * (1.0 + ends + 2.0 / outer + 2.5 / inner + cache + converting)
}
