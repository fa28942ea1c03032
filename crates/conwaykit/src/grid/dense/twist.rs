//! Edges that are joined other than straight across.
//!
//! Such a grid is stepped as a box, and before each generation every live cell on its edge is
//! copied to where it is seen from outside.

use super::layout::{Axis, Layout};
use super::ring::Ring;
use crate::grid::neighbours::border;
use crate::topology::Topology;

/// A bit of a ring.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    slot: isize,
    word: u32,
    bit: u8,
}

pub(super) struct Twist {
    /// Each word that holds cells of the edge, with a mask of them and the first of their targets.
    sources: Vec<(Spot, u64, usize)>,
    targets: Vec<Spot>,
}

impl Twist {
    /// An upper bound on the memory for a grid of this size.
    pub(super) fn bytes_needed([rows, columns]: [usize; 2]) -> u128 {
        (rows as u128 + columns as u128) * 512
    }

    pub(super) fn new(layout: &Layout, topology: Topology) -> Self {
        let size = [layout.axes[0].extent, layout.axes[1].extent];
        let mut links = Vec::new();
        for [y, x] in border(size) {
            let Some(seen) = topology.seen_at(size, y, x) else { continue };
            let [row, column] = [0, 1].map(|axis| home(&layout.axes[axis], seen[axis] as i64));
            for target_row in sightings(&layout.axes[0], y) {
                let targets = sightings(&layout.axes[1], x).map(|column| spot(layout, [target_row, column]));
                links.extend(targets.map(|target| (spot(layout, [row, column]), target)));
            }
        }
        links.sort_unstable();
        let mut sources: Vec<(Spot, u64, usize)> = Vec::new();
        for (index, &(source, _)) in links.iter().enumerate() {
            match sources.last_mut() {
                Some((same, mask, _))
                    if (same.slot, same.word) == (source.slot, source.word) && *mask >> source.bit == 0 =>
                {
                    *mask |= 1 << source.bit;
                }
                _ => sources.push((source, 1 << source.bit, index)),
            }
        }
        Self { sources, targets: links.into_iter().map(|(_, target)| target).collect() }
    }

    /// Copies the edges of a ring that holds the whole grid, with a dead slab on either side.
    #[inline(always)]
    pub(super) fn apply(&self, ring: &mut Ring) {
        for sources in self.sources.chunks(64) {
            // Listing the words with live cells first spares a branch that could not be predicted.
            let mut lively = 0u64;
            for (index, (source, mask, _)) in sources.iter().enumerate() {
                lively |= u64::from(word_at(ring, source) & mask != 0) << index;
            }
            for (source, mask, first) in set_bits(lively).map(|index| &sources[index as usize]) {
                for bit in set_bits(word_at(ring, source) & mask) {
                    let target = self.targets[first + (mask & ((1 << bit) - 1)).count_ones() as usize];
                    ring.slab_mut(target.slot)[target.word as usize] |= 1 << target.bit;
                }
            }
        }
    }
}

#[inline(always)]
fn word_at(ring: &Ring, spot: &Spot) -> u64 {
    ring.words()[ring.offset(spot.slot) + spot.word as usize]
}

#[inline(always)]
fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}

/// The band that holds a coordinate, or is nearest to it, and its place there.
fn home(axis: &Axis, coordinate: i64) -> (usize, isize) {
    let band = axis.band_of(coordinate.clamp(0, axis.extent as i64 - 1) as usize);
    (band, coordinate as isize - axis.band_start(band) as isize)
}

/// Every band and place at which a coordinate is held, including just beyond the ends of bands.
fn sightings(axis: &Axis, coordinate: i64) -> impl Iterator<Item = (usize, isize)> {
    let (own, _) = home(axis, coordinate);
    (own.saturating_sub(1)..axis.bands().min(own + 2))
        .map(move |band| (band, coordinate as isize - axis.band_start(band) as isize))
        .filter(|&(band, place)| (-1..=axis.band_len(band) as isize).contains(&place))
}

fn spot(layout: &Layout, places: [(usize, isize); 2]) -> Spot {
    let (mut word, mut bit) = (layout.origin as isize, 0);
    for (axis, (band, place)) in layout.axes.iter().zip(places) {
        let position = axis.position_of(band);
        word += position.0 as isize + place * axis.stride as isize;
        bit += position.1;
    }
    Spot { slot: places[layout.order[0]].1, word: word as u32, bit: bit as u8 }
}
