//! The cells that are seen beyond a grid's edges, in a window of numbers round it.

use bytemuck::Pod;

use crate::model::boundary::Boundary;
use crate::model::topology::Topology;

/// Fills the rim of a window round a grid, which is so many cells deep along each axis. A live wall is filled with
/// `live`, and a dead one with 0. The rim of a box must be dead already.
pub(crate) fn fill_rim<T: Pod>(window: &mut [T], size: &[usize], depth: &[usize], topology: Topology, live: T) {
    match (topology.boundary(0), size, depth) {
        _ if topology == Topology::Box => {}
        (None, &[rows, columns], &[above, beside]) => fill_twisted(window, [rows, columns], [above, beside], topology),
        _ => fill_axes(window, size, depth, topology, live),
    }
}

/// Each axis is padded in turn with all that the earlier ones have added, so in a corner the later one has its way.
fn fill_axes<T: Pod>(window: &mut [T], size: &[usize], depth: &[usize], topology: Topology, live: T) {
    let mut length = window.len();
    for (axis, (&extent, &depth)) in size.iter().zip(depth).enumerate() {
        let boundary = topology.boundary(axis).expect("only a grid of two axes is twisted");
        let (layer, wall) =
            (length / (extent + 2 * depth), if boundary == Boundary::Live { live } else { T::zeroed() });
        let is_one_copy = boundary == Boundary::Wrap && depth <= extent;
        let (rim, inside) = (depth * layer, extent * layer);
        for block in window.chunks_exact_mut(length).filter(|_| depth > 0) {
            if is_one_copy {
                copy(block, inside, 0, rim);
                copy(block, rim, rim + inside, rim);
                continue;
            }
            for place in (0..depth).chain(depth + extent..extent + 2 * depth) {
                match boundary.seen_at(extent, place as i64 - depth as i64) {
                    Some(seen) => copy(block, rim + seen * layer, place * layer, layer),
                    None => block[place * layer..][..layer].fill(wall),
                }
            }
        }
        length = layer;
    }
}

/// Most copies are of one cell at the end of a row, which is not worth a call.
#[inline(always)]
fn copy<T: Copy>(cells: &mut [T], from: usize, to: usize, count: usize) {
    if count == 1 { cells[to] = cells[from] } else { cells.copy_within(from..from + count, to) }
}

fn fill_twisted<T: Pod>(window: &mut [T], size: [usize; 2], [above, beside]: [usize; 2], topology: Topology) {
    let ([rows, columns], width) = (size, size[1] + 2 * beside);
    for y in 0..rows + 2 * above {
        let inside = if (above..above + rows).contains(&y) { columns } else { 0 };
        for x in (0..beside).chain(beside + inside..width) {
            let seen = topology.seen_at(size, y as i64 - above as i64, x as i64 - beside as i64);
            window[y * width + x] = seen.map_or(T::zeroed(), |[y, x]| window[(y + above) * width + x + beside]);
        }
    }
}
