//! Putting the axes of some cells in another order.

use super::Grid;
use super::bits::{Bits, low_bits};
use crate::runtime::Result;
use crate::runtime::simd::{Cpu, Level, MAX_LANES, dispatch, transpose};

impl Grid {
    /// Takes the cells for an array of this `shape`, and puts its axes in another `order`. The size stays as it is.
    pub(crate) fn transpose_cells(&mut self, shape: &[usize], order: &[usize]) -> Result<()> {
        let (length, mut axes) = (self.bits.len(), Vec::from_iter(0..shape.len()));
        assert_eq!(shape.iter().product::<usize>(), length, "the shape must have as many cells");
        for (done, wanted) in order.iter().enumerate() {
            // Bringing an axis to the front of the rest, with those after it, is transposing matrices.
            let rest = &mut axes[done..];
            let place = rest.iter().position(|axis| axis == wanted).expect("the order names each axis once");
            let cells_along = |axes: &[usize]| axes.iter().map(|&axis| shape[axis]).product::<usize>();
            let (rows, columns) = (cells_along(&rest[..place]), cells_along(&rest[place..]));
            rest.rotate_left(place);
            for plane in self.planes_mut().filter(|_| rows > 1 && columns > 1) {
                let before = std::mem::replace(plane, Bits::zeroed(length)?);
                dispatch!(Level::best(), cpu => transpose_each(cpu, &before, plane.words_mut(), rows, columns));
            }
        }
        Ok(())
    }
}

/// Transposes each of the matrices of bits that lie end to end in `from`, into words that are all 0.
#[inline(always)]
fn transpose_each<C: Cpu>(cpu: C, from: &Bits, to: &mut [u64], rows: usize, columns: usize) {
    let matrices = (0..from.len()).step_by(rows * columns);
    let strips = matrices.flat_map(|matrix| (0..columns).step_by(64).map(move |left| (matrix, left)));
    let mut squares = strips.flat_map(|(matrix, left)| (0..rows).step_by(64).map(move |top| [matrix, left, top]));
    let (mut tile, mut places) = ([0; 64 * MAX_LANES], Vec::new());
    // A word that is past the end has no bit that counts, so the last can stand for it, and no loop needs a branch.
    let (from, last) = (from.words(), from.words().len().checked_sub(1).expect("a grid has a cell"));
    let to = &mut to[..from.len()];
    loop {
        places.clear();
        places.extend(squares.by_ref().take(C::LANES));
        if places.is_empty() {
            return;
        }
        for (lane, &[matrix, left, top]) in places.iter().enumerate() {
            let mut at = matrix + top * columns + left;
            for row in 0..(rows - top).min(64) {
                let (low, high) = (from[at / 64], from[(at / 64 + 1).min(last)]);
                tile[row * C::LANES + lane % C::LANES] = low >> (at % 64) | high << 1 << (!at % 64);
                at += columns;
            }
        }
        transpose(cpu, &mut tile);
        for (lane, &[matrix, left, top]) in places.iter().enumerate() {
            let (mut at, mask) = (matrix + left * rows + top, low_bits(rows - top));
            for column in 0..(columns - left).min(64) {
                let cells = tile[column * C::LANES + lane % C::LANES] & mask;
                to[at / 64] |= cells << (at % 64);
                to[(at / 64 + 1).min(last)] |= cells >> 1 >> (!at % 64);
                at += rows;
            }
        }
    }
}
