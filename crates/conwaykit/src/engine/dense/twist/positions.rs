//! Where a cell of a 2-D grid, or one just outside it, is held in a ring.

use crate::engine::dense::layout::{Axis, Layout};

/// A bit of a ring.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub(super) slot: isize,
    pub(super) word: u32,
    pub(super) bit: u8,
}

/// The band that holds a coordinate, or is nearest to it, and its place there.
pub(super) fn nearest_place(axis: &Axis, coordinate: i64) -> (usize, isize) {
    let band = axis.band_of(coordinate.clamp(0, axis.extent as i64 - 1) as usize);
    (band, coordinate as isize - axis.band_start(band) as isize)
}

/// Every band and place at which a coordinate is held, including just beyond the ends of bands.
pub(super) fn places_of(axis: &Axis, coordinate: i64) -> impl Iterator<Item = (usize, isize)> {
    let (own, _) = nearest_place(axis, coordinate);
    (own.saturating_sub(1)..axis.bands().min(own + 2))
        .map(move |band| (band, coordinate as isize - axis.band_start(band) as isize))
        .filter(|&(band, place)| (-1..=axis.band_len(band) as isize).contains(&place))
}

#[inline(always)]
pub(super) fn position(layout: &Layout, places: [(usize, isize); 2]) -> Position {
    let (mut word, mut bit) = (layout.origin as isize, 0);
    for (axis, (band, place)) in layout.axes.iter().zip(places) {
        let position = axis.position_of(band);
        word += position.0 as isize + place * axis.stride as isize;
        bit += position.1;
    }
    Position { slot: places[layout.order[0]].1, word: word as u32, bit: bit as u8 }
}
