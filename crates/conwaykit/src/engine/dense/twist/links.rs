//! Cells outside the grid that are filled one at a time, each from the cell that is seen there.

use super::positions::{Position, nearest_place, places_of, position};
use crate::engine::dense::layout::Layout;
use crate::engine::dense::ring::Ring;
use crate::model::Topology;
use crate::model::grid::bits::set_bits;

pub(super) struct Links {
    /// Each word that holds cells of the edge, with a mask of them and the first of their targets.
    sources: Vec<(Position, u64, usize)>,
    targets: Vec<Position>,
}

impl Links {
    /// Links to these rows and columns.
    pub(super) fn new(layout: &Layout, topology: Topology, outside: &[[i64; 2]]) -> Self {
        let size = [layout.axes[0].extent, layout.axes[1].extent];
        let mut links = Vec::new();
        for &[y, x] in outside {
            let Some(seen) = topology.seen_at(size, y, x) else { continue };
            let [row, column] = [0, 1].map(|axis| nearest_place(&layout.axes[axis], seen[axis] as i64));
            for target_row in places_of(&layout.axes[0], y) {
                let targets = places_of(&layout.axes[1], x).map(|column| position(layout, [target_row, column]));
                links.extend(targets.map(|target| (position(layout, [row, column]), target)));
            }
        }
        links.sort_unstable();
        let mut sources: Vec<(Position, u64, usize)> = Vec::new();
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

    #[inline(always)]
    pub(super) fn apply(&self, ring: &mut Ring) {
        for sources in self.sources.chunks(64) {
            // Listing the words with live cells first spares a branch that could not be predicted.
            let mut occupied = 0u64;
            for (index, (source, mask, _)) in sources.iter().enumerate() {
                occupied |= u64::from(word_at(ring, source) & mask != 0) << index;
            }
            for (source, mask, first) in set_bits(occupied).map(|index| &sources[index]) {
                for bit in set_bits(word_at(ring, source) & mask) {
                    let target = self.targets[first + (mask & ((1 << bit) - 1)).count_ones() as usize];
                    ring.slab_mut(target.slot)[target.word as usize] |= 1 << target.bit;
                }
            }
        }
    }
}

#[inline(always)]
fn word_at(ring: &Ring, position: &Position) -> u64 {
    ring.words()[ring.offset(position.slot) + position.word as usize]
}
