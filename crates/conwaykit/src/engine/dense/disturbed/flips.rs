//! Rare noise, as single bits that are flipped among a segment's vectors.
//!
//! Before a pass, the flips of all its generations are sorted by the wave that computes their slab. Each is then made
//! while that slab is in cache. A cell near the end of a band is also flipped in the copies that a neighbour works on.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::dense::layout::Layout;
use crate::engine::disturbance::Disturbance;

/// A bit of a slab.
#[derive(Clone, Copy)]
pub(in crate::engine::dense) struct Flip {
    pub(in crate::engine::dense) slot: isize,
    pub(in crate::engine::dense) word: usize,
    pub(in crate::engine::dense) bit: usize,
}

#[derive(Clone)]
pub(in crate::engine::dense) struct Flips {
    disturbance: Arc<Disturbance>,
    layout: Layout,
    /// The generation at which the next pass starts.
    generation: u64,
    /// For each wave, a list for each generation of the pass.
    lists: Vec<Vec<Flip>>,
}

impl Flips {
    pub(in crate::engine::dense) fn new(disturbance: Arc<Disturbance>, layout: Layout) -> Self {
        Self { generation: disturbance.generation, disturbance, layout, lists: Vec::new() }
    }

    /// Draws the flips for a pass of `depth` generations over these places, in waves of so many slots.
    pub(in crate::engine::dense) fn draw(&mut self, places: &Range<usize>, depth: usize, wave: usize) {
        let Self { disturbance, layout, lists, .. } = self;
        lists.resize_with(lists.len().max((places.len() + 2 * depth).div_ceil(wave) * depth), Vec::new);
        lists.iter_mut().for_each(Vec::clear);
        let (outer, bands) = (layout.outer(), layout.outer().bands());
        for done in 0..depth {
            // Each generation is computed for fewer places than the last.
            let spare = (depth - 1 - done) as isize;
            let computed = places.start as isize - spare..places.end as isize + spare;
            let is_near_a_seam =
                |place: usize| place as isize <= spare || (place + 2) as isize + spare > outer.len() as isize;
            disturbance.for_each_flip(self.generation.wrapping_add(done as u64), |cell| {
                let (band, place, word, bit) = layout.locate(cell);
                let mut add = |band: usize, place: isize| {
                    if computed.contains(&place) {
                        let (slot, (lane, shift)) =
                            (place - (places.start + done + 1) as isize, outer.position_of(band));
                        let front = if depth == 1 { 0 } else { (slot + (2 * done + depth) as isize) as usize / wave };
                        lists[front * depth + done].push(Flip { slot, word: word + lane, bit: bit + shift });
                    }
                };
                add(band, place as isize);
                if spare > 0 && is_near_a_seam(place) {
                    let (next, previous) = ((band + 1) % bands, (band + bands - 1) % bands);
                    add(next, place as isize - outer.band_len(band) as isize);
                    add(previous, (place + outer.band_len(previous)) as isize);
                }
            });
        }
        self.generation = self.generation.wrapping_add(depth as u64);
    }

    /// The flips that follow a step of the pass, counting through the generations of each wave in turn.
    pub(in crate::engine::dense) fn after(&self, step: usize) -> &[Flip] {
        &self.lists[step]
    }
}
