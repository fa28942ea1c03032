//! Between a grid's planes of bits and arrays of numbers, in one pass.

use std::iter::{once, zip};
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use super::bits::{self, Bits};
use super::states::{is_in_plane, weight_of};
use super::{Grid, cell_count};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, dispatch, transpose};
use crate::runtime::{Error, Result};

/// A type of number in which an array holds the states of cells.
pub trait Value: bytemuck::Pod + PartialEq + From<u8> + Send + Sync {
    /// The state that this number is. If it is none, any will do.
    fn state(self) -> u8;
}

macro_rules! values {
    ($($type:ty: $value:ident => $bits:expr),*) => {$(
        impl Value for $type {
            #[inline(always)]
            fn state(self) -> u8 {
                let $value = self;
                $bits as u8
            }
        }
    )*};
}
values!(u8: byte => byte, u16: word => word, u32: word => word, u64: word => word);
// In the sum, the last bit of the mantissa is the units. Unlike a cast, which saturates, this is one instruction.
values!(f32: real => (real + 1.0 / f32::EPSILON).to_bits(), f64: real => (real + 1.0 / f64::EPSILON).to_bits());

/// The cells that are converted at a time, which stay in the first cache.
const CHUNK_CELLS: usize = 1 << 12;

/// Their states, and their bits in one plane.
#[repr(C, align(64))]
struct Chunk {
    states: [[u8; 64]; CHUNK_CELLS / 64],
    words: [u64; CHUNK_CELLS / 64],
}

impl Chunk {
    const EMPTY: Self = Self { states: [[0; 64]; _], words: [0; _] };
}

/// Whether so many values are whole words of states as they lie, and need no converting.
fn is_direct<T>(length: usize) -> bool {
    size_of::<T>() == 1 && length.is_multiple_of(64)
}

/// The chunks of so many values. The first `head` and any last part of a word go alone, so the rest are whole words.
#[inline(always)]
fn chunks(length: usize, head: usize) -> impl Iterator<Item = Range<usize>> {
    let (head, end) = if length > CHUNK_CELLS { (head, length - (length - head) % 64) } else { (0, length) };
    let body = (head..end).step_by(CHUNK_CELLS).map(move |start| start..end.min(start + CHUNK_CELLS));
    once(0..head).chain(body).chain(once(end..length)).filter(|chunk| !chunk.is_empty())
}

impl Grid {
    /// Replaces the states of the cells from `start` on, in row-major order. It says whether every number is a state of
    /// the rule; if not, the grid is of no further use.
    ///
    /// # Panics
    /// If there are not so many cells.
    #[must_use]
    pub fn set_states<T: Value>(&mut self, start: usize, states: &[T]) -> bool {
        assert!(start + states.len() <= self.bits.len(), "there are too few cells");
        self.put_states(start, states)
    }

    /// Writes the state of every cell, in row-major order.
    ///
    /// # Panics
    /// If the buffer's length is not the number of cells.
    pub fn copy_states_to<T: Value>(&self, states: &mut [T]) {
        assert_eq!(states.len(), self.bits.len(), "the buffer must have one number a cell");
        self.take_states(0, states);
    }

    /// [`Grid::cells`] with eight to a byte and the first in its highest bit, as `numpy.packbits` has them.
    pub fn packed_cells(&self) -> Vec<u8> {
        let mut bytes = cast_slice(self.bits.words()).to_vec();
        dispatch!(Level::best(), _cpu => for bytes in bytes.as_chunks_mut().0 {
            *bytes = u64::from_ne_bytes(*bytes).reverse_bits().to_be_bytes();
        });
        bytes.truncate(self.bits.len().div_ceil(8));
        bytes
    }

    /// A torus under Life, from [`Grid::packed_cells`].
    ///
    /// ```
    /// let grid = conwaykit::Grid::from_packed_cells(&[3, 3], &[0b0100_0111, 0b1000_0000])?;
    /// assert_eq!(grid.rows(), [".O.", "..O", "OOO"]);
    /// assert_eq!(grid.packed_cells(), [0b0100_0111, 0b1000_0000]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn from_packed_cells(size: &[usize], bytes: &[u8]) -> Result<Self> {
        let cells = cell_count(size)?;
        if bytes.len() != cells.div_ceil(8) {
            return Err(Error::invalid(format!("{cells} cells take {} bytes, not {}", cells.div_ceil(8), bytes.len())));
        }
        let mut grid = Self::new(size)?;
        let words = grid.bits.words_mut();
        cast_slice_mut(words)[..bytes.len()].copy_from_slice(bytes);
        dispatch!(Level::best(), _cpu => for word in &mut *words {
            *word = u64::from_be(*word).reverse_bits();
        });
        bits::fill(words, cells..cells.next_multiple_of(64), false);
        Ok(grid)
    }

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

    /// Writes the states from cell `start` on.
    pub(crate) fn take_states<T: Value>(&self, start: usize, states: &mut [T]) {
        dispatch!(Level::best(), cpu => self.unpack(cpu, start, states));
    }

    /// Replaces the states from cell `start` on, and says whether the rule has them all.
    pub(crate) fn put_states<T: Value>(&mut self, start: usize, states: &[T]) -> bool {
        self.lazy_marks.is_edited = true;
        dispatch!(Level::best(), cpu => self.pack(cpu, start, states))
    }

    #[inline(always)]
    fn unpack<T: Value>(&self, cpu: impl Cpu, start: usize, values: &mut [T]) {
        let (mut chunk, mut is_in) = (Chunk::EMPTY, [0u8; 64]);
        // NumPy's arrays start within a line of the cache, and a store across two lines is slow.
        for cells in chunks(values.len(), values.as_ptr().align_offset(64) % 64) {
            let (at, length, values) = (start + cells.start, cells.len(), &mut values[cells]);
            let is_direct = is_direct::<T>(length);
            let states = if is_direct { cast_slice_mut(values) } else { &mut chunk.states[..length.div_ceil(64)] };
            bits::copy_with(cpu, self.bits.words(), at, &mut chunk.words, 0, length);
            for (&word, states) in zip(&chunk.words, &mut *states) {
                cpu.unpack(word, states);
            }
            for (plane, marks) in (1..).zip(&self.marks) {
                bits::copy_with(cpu, marks.words(), at, &mut chunk.words, 0, length);
                for (&word, states) in zip(&chunk.words, &mut *states) {
                    cpu.unpack(word, &mut is_in);
                    for cell in 0..64 {
                        states[cell] ^= is_in[cell].wrapping_neg() & weight_of(plane);
                    }
                }
            }
            if !is_direct {
                zip(values, chunk.states.as_flattened()).for_each(|(value, state)| *value = T::from(*state));
            }
        }
    }

    #[inline(always)]
    fn pack<T: Value, C: Cpu>(&mut self, cpu: C, start: usize, values: &[T]) -> bool {
        let (mut chunk, mut is_in, mut is_valid) = (Chunk::EMPTY, [0; 64], true);
        let last = (self.rule.states() - 1) as u8;
        // A byte with none of these bits is surely a state, and that can be seen as it is packed.
        let high_bits = cpu.splat(u64::from_ne_bytes([!((1u16 << self.rule.states().ilog2()) - 1) as u8; 8]));
        for cells in chunks(values.len(), 0) {
            let (at, values) = (start + cells.start, &values[cells]);
            let states: &[[u8; 64]] = if is_direct::<T>(values.len()) {
                cast_slice(values)
            } else {
                for (state, value) in zip(chunk.states.as_flattened_mut(), values) {
                    *state = value.state().min(last);
                    is_valid &= T::from(*state) == *value;
                }
                &chunk.states[..values.len().div_ceil(64)]
            };
            let mut seen = cpu.splat(0);
            for (word, states) in zip(&mut chunk.words, states) {
                *word = cpu.pack(states);
                let lanes: [u64; 8] = bytemuck::cast(*states);
                for lanes in lanes.chunks_exact(C::LANES) {
                    seen = seen | cpu.load(lanes);
                }
            }
            if (seen & high_bits).any() {
                is_valid &= states.as_flattened().iter().copied().fold(0, u8::max) <= last;
            }
            bits::copy_with(cpu, &chunk.words, 0, self.bits.words_mut(), at, values.len());
            for (plane, marks) in (1..).zip(&mut self.marks) {
                for (word, states) in zip(&mut chunk.words, states) {
                    for cell in 0..64 {
                        is_in[cell] = is_in_plane(states[cell], plane).into();
                    }
                    *word = cpu.pack(&is_in);
                }
                bits::copy_with(cpu, &chunk.words, 0, marks.words_mut(), at, values.len());
            }
        }
        is_valid
    }
}

/// Transposes each of the matrices of bits that lie end to end in `from`.
#[inline(always)]
fn transpose_each<C: Cpu>(cpu: C, from: &Bits, to: &mut [u64], rows: usize, columns: usize) {
    let matrices = (0..from.len()).step_by(rows * columns);
    let strips = matrices.flat_map(|matrix| (0..columns).step_by(64).map(move |left| (matrix, left)));
    let mut squares = strips.flat_map(|(matrix, left)| (0..rows).step_by(64).map(move |top| [matrix, left, top]));
    let (mut tile, mut places) = ([0; 64 * MAX_LANES], Vec::new());
    loop {
        places.clear();
        places.extend(squares.by_ref().take(C::LANES));
        if places.is_empty() {
            return;
        }
        for (lane, &[matrix, left, top]) in places.iter().enumerate() {
            let start = matrix + top * columns + left;
            for row in 0..(rows - top).min(64) {
                tile[row * C::LANES + lane % C::LANES] = bits::read(from.words(), start + row * columns, 64);
            }
        }
        transpose(cpu, &mut tile);
        for (lane, &[matrix, left, top]) in places.iter().enumerate() {
            let (start, height) = (matrix + left * rows + top, (rows - top).min(64));
            for column in 0..(columns - left).min(64) {
                bits::write(to, start + column * rows, height, tile[column * C::LANES + lane % C::LANES]);
            }
        }
    }
}

/// A type for counts of neighbours. They wrap round, so a negative one is in two's complement.
pub trait Count: Value + WrappingAdd + WrappingSub + WrappingMul {
    /// The low bits of a weight.
    fn wrapping_from(weight: i32) -> Self;
}

impl<C: Value + WrappingAdd + WrappingSub + WrappingMul> Count for C
where
    i32: AsPrimitive<C>,
{
    fn wrapping_from(weight: i32) -> Self {
        weight.as_()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rule;
    use crate::testing::Dice;

    fn check<T: Value>(dice: &mut Dice, level: Level, wrong: T) {
        for length in [1, 63, 64, 65, 200, CHUNK_CELLS + 70] {
            let (count, start) = (dice.pick(&[2, 3, 5, 200]), dice.below(100));
            let mut grid = Grid::new(&[length + 200]).unwrap().with_rule(Rule::with_room_for(count as u32)).unwrap();
            let mut values: Vec<T> = (0..length).map(|_| T::from(dice.below(count) as u8)).collect();
            assert!(dispatch!(level, cpu => grid.pack(cpu, start, &values)));
            for index in 0..length + 200 {
                let expected = index.checked_sub(start).and_then(|index| values.get(index));
                assert!(T::from(grid.state_at(index)) == expected.copied().unwrap_or(T::from(0)), "{level:?}");
            }
            let mut back = vec![wrong; length + 64];
            let back = &mut back[dice.below(64)..][..length];
            dispatch!(level, cpu => grid.unpack(cpu, start, back));
            assert!(*back == values, "{level:?}");
            values[dice.below(length)] = dice.pick(&[wrong, T::from(count as u8)]);
            assert!(!dispatch!(level, cpu => grid.pack(cpu, start, &values)), "{level:?}");
        }
    }

    #[test]
    fn numbers_and_planes_correspond_at_every_level() {
        let mut dice = Dice::new(1);
        for level in Level::supported() {
            check(&mut dice, level, u8::MAX);
            check(&mut dice, level, 1u64 << 40);
            check(&mut dice, level, 0.5f32);
            check(&mut dice, level, f64::NAN);
        }
    }
}
