//! Edges that are joined other than straight across.
//!
//! Such a grid is stepped as a box, and before each generation every live cell on its edge is
//! copied to where it is seen from outside. A short edge is copied cell by cell, through a table of
//! links. A long one is copied as a line of bits, since its table would dwarf a thin grid.

mod border;
mod links;
mod positions;

use super::layout::Layout;
use super::ring::Ring;
use crate::model::Topology;
use border::Border;
use links::Links;

pub(super) struct Twist {
    links: Links,
    borders: Vec<Border>,
}

/// Whether the edges along an axis are at least `ratio` times as long as the others. Those count as 64
/// cells longer, since a line of bits has a cost of its own, and it takes three cells to show a direction.
fn is_long(size: [usize; 2], along: usize, ratio: usize) -> bool {
    size[along] >= (size[1 - along] + 64).saturating_mul(ratio).max(3)
}

impl Twist {
    /// An upper bound on the memory for a grid of this size.
    pub(super) fn bytes_needed(size: [usize; 2], long_edge: usize) -> u128 {
        let for_edges = |along: usize| {
            let length = size[along] as u128;
            if is_long(size, along, long_edge) { length / 4 } else { 512 * length }
        };
        for_edges(0) + for_edges(1)
    }

    pub(super) fn new(layout: &Layout, topology: Topology, long_edge: usize) -> Self {
        let size = [layout.axes[0].extent, layout.axes[1].extent];
        let [rows, columns] = size.map(|extent| extent as i64);
        let mut linked = vec![[-1, -1], [-1, columns], [rows, -1], [rows, columns]];
        let mut borders = Vec::new();
        for (along, across) in [(1, -1), (1, rows), (0, -1), (0, columns)] {
            let line = border::Line { along, across };
            if is_long(size, along, long_edge) {
                borders.extend(Border::new(line, size, topology));
            } else {
                linked.extend((0..size[along]).map(|step| line.cell(step)));
            }
        }
        Self { links: Links::new(layout, topology, &linked), borders }
    }

    /// Copies the edges of a ring that holds the whole grid, with a dead slab on either side.
    #[inline(always)]
    pub(super) fn apply(&self, layout: &Layout, ring: &mut Ring) {
        self.links.apply(ring);
        for border in &self.borders {
            border.fill(layout, ring);
        }
    }
}
