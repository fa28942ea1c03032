//! Between a grid's planes of bits and arrays of numbers, in one pass.

use std::iter::{once, zip};
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::states::{is_in_plane, weight_of};
use super::{Grid, bits};
use crate::runtime::simd::{Cpu, Level, dispatch};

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

/// The chunks of so many values. Of bytes, the first `head` and any last part of a word go alone, and the rest are direct.
#[inline(always)]
fn chunks<T>(length: usize, head: usize) -> impl Iterator<Item = Range<usize>> {
    let (head, end) =
        if size_of::<T>() == 1 && length > head { (head, length - (length - head) % 64) } else { (0, length) };
    let body = (head..end).step_by(CHUNK_CELLS).map(move |start| start..end.min(start + CHUNK_CELLS));
    once(0..head).chain(body).chain(once(end..length)).filter(|chunk| !chunk.is_empty())
}

impl Grid {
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
        for cells in chunks::<T>(values.len(), values.as_ptr().align_offset(64) % 64) {
            let (at, length, values) = (start + cells.start, cells.len(), &mut values[cells]);
            let is_direct = is_direct::<T>(length);
            let states = if is_direct { cast_slice_mut(values) } else { &mut chunk.states[..length.div_ceil(64)] };
            for (start, states) in zip((at..).step_by(64), &mut *states) {
                cpu.unpack(bits::read(self.bits.words(), start, 64), states);
            }
            for (plane, marks) in (1..).zip(&self.marks) {
                for (start, states) in zip((at..).step_by(64), &mut *states) {
                    cpu.unpack(bits::read(marks.words(), start, 64), &mut is_in);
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
    fn pack<T: Value>(&mut self, cpu: impl Cpu, start: usize, values: &[T]) -> bool {
        let (mut chunk, mut is_in, mut is_valid) = (Chunk::EMPTY, [0; 64], true);
        let last = (self.rule.states() - 1) as u8;
        for cells in chunks::<T>(values.len(), 0) {
            let (at, values) = (start + cells.start, &values[cells]);
            let states: &[[u8; 64]] = if is_direct::<T>(values.len()) {
                is_valid &= values.iter().map(|value| value.state()).fold(0, u8::max) <= last;
                cast_slice(values)
            } else {
                for (state, value) in zip(chunk.states.as_flattened_mut(), values) {
                    *state = value.state().min(last);
                    is_valid &= T::from(*state) == *value;
                }
                &chunk.states[..values.len().div_ceil(64)]
            };
            for (word, states) in zip(&mut chunk.words, states) {
                *word = cpu.pack(states);
            }
            bits::copy(&chunk.words, 0, self.bits.words_mut(), at, values.len());
            for (plane, marks) in (1..).zip(&mut self.marks) {
                for (word, states) in zip(&mut chunk.words, states) {
                    for cell in 0..64 {
                        is_in[cell] = is_in_plane(states[cell], plane).into();
                    }
                    *word = cpu.pack(&is_in);
                }
                bits::copy(&chunk.words, 0, marks.words_mut(), at, values.len());
            }
        }
        is_valid
    }
}

/// Transposes each of the matrices of bits that lie end to end in the first `length` bits of `from`.
pub(crate) fn transpose_each(from: &[u64], to: &mut [u64], length: usize, rows: usize, columns: usize) {
    let side = rows.max(columns).next_power_of_two().min(64);
    for matrix in (0..length).step_by(rows * columns) {
        for left in (0..columns).step_by(side) {
            for top in (0..rows).step_by(side) {
                let (mut square, height, width) = ([0; 64], side.min(rows - top), side.min(columns - left));
                for (row, word) in (top..).zip(&mut square[..height]) {
                    *word = bits::read(from, matrix + row * columns + left, width);
                }
                transpose_square(&mut square[..side]);
                for (column, &word) in (left..).zip(&square[..width]) {
                    bits::write(to, matrix + column * rows + top, height, word);
                }
            }
        }
    }
}

/// Swaps bit `i` of word `j` with bit `j` of word `i`. The number of words is a power of two.
fn transpose_square(square: &mut [u64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let low = u64::MAX / ((1 << half) + 1);
        for words in square.chunks_exact_mut(2 * half) {
            let (upper, lower) = words.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> half ^ *lower) & low;
                (*upper, *lower) = (*upper ^ difference << half, *lower ^ difference);
            }
        }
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
