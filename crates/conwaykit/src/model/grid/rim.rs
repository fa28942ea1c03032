//! The cells that are seen beyond a grid's edges, in a window of numbers round it.

use bytemuck::Pod;

use crate::model::boundary::Boundary;
use crate::model::topology::Topology;

/// Fills the rim of a window round a grid, which is so many cells deep along each axis. A live wall is filled with
/// `live`, and a dead one with 0. The window may have several grids along its last axis, each in a rim of its own.
pub(crate) fn fill_rim<T: Pod>(window: &mut [T], size: &[usize], depth: &[usize], topology: Topology, live: T) {
    match (topology.boundary(0), size, depth) {
        (None, &[rows, columns], &[above, beside]) => fill_twisted(window, [rows, columns], [above, beside], topology),
        _ => fill_axes(window, size, depth, topology, live),
    }
}

/// Each axis is padded in turn with all that the earlier ones have added, so in a corner the later one has its way.
fn fill_axes<T: Pod>(window: &mut [T], size: &[usize], depth: &[usize], topology: Topology, live: T) {
    let mut layer = window.len();
    for (axis, (&extent, &depth)) in size.iter().zip(depth).enumerate() {
        layer = if axis + 1 == size.len() { 1 } else { layer / (extent + 2 * depth) };
        let (rim, inside) = (depth * layer, extent * layer);
        let (end, length) = (rim + inside, 2 * rim + inside);
        match topology.boundary(axis).expect("only a grid of two axes is twisted") {
            Boundary::Wrap => {
                // A rim that is deeper than the grid is copied from the part of it that is done.
                let mut done = 0;
                while done < rim {
                    let count = (inside + done).min(rim - done);
                    copy_in_each(window, length, [[rim, end + done], [end - count, rim - done - count]], count);
                    done += count;
                }
            }
            Boundary::Reflect => {
                for out in 0..depth {
                    let inwards = layer * Boundary::Reflect.seen_at(extent, out as i64).expect("a mirror is no wall");
                    let before = [rim + inwards, rim - (out + 1) * layer];
                    copy_in_each(window, length, [before, [end - layer - inwards, end + out * layer]], layer);
                }
            }
            boundary => {
                let wall = if boundary == Boundary::Live { live } else { T::zeroed() };
                for block in window.chunks_exact_mut(length) {
                    if rim == 1 {
                        (block[0], block[end]) = (wall, wall);
                    } else {
                        block[..rim].fill(wall);
                        block[end..].fill(wall);
                    }
                }
            }
        }
    }
}

/// Makes two copies of `count` cells, from one place to another, in each block of this length.
fn copy_in_each<T: Copy>(window: &mut [T], length: usize, copies: [[usize; 2]; 2], count: usize) {
    for block in window.chunks_exact_mut(length) {
        for [from, to] in copies {
            // Most copies are of one cell at the end of a row, which is not worth a call.
            if count == 1 { block[to] = block[from] } else { block.copy_within(from..from + count, to) }
        }
    }
}

fn fill_twisted<T: Pod>(window: &mut [T], size: [usize; 2], [above, beside]: [usize; 2], topology: Topology) {
    let ([rows, columns], pitch) = (size, size[1] + 2 * beside);
    let width = window.len() / (rows + 2 * above);
    for y in 0..rows + 2 * above {
        let inside = if (above..above + rows).contains(&y) { columns } else { 0 };
        for x in (0..beside).chain(beside + inside..pitch) {
            let seen = topology.seen_at(size, y as i64 - above as i64, x as i64 - beside as i64);
            let (mut left, seen) = (0, seen.map(|[y, x]| (y + above) * width + x + beside));
            while left < width {
                window[left + y * width + x] = seen.map_or(T::zeroed(), |seen| window[left + seen]);
                left += pitch;
            }
        }
    }
}
