//! Between a grid's planes of bits and arrays of numbers, in one pass.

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
    fn unpack<T: Value>(&self, cpu: impl Cpu, start: usize, states: &mut [T]) {
        let Some(last) = states.len().checked_sub(64) else {
            let length = states.len();
            return states.copy_from_slice(&self.unpack_word(cpu, start)[..length]);
        };
        // NumPy's arrays start within a line of the cache, and a store across two lines is slow.
        let skew = states.as_ptr().align_offset(64) % 64;
        states[..64].copy_from_slice(&self.unpack_word(cpu, start));
        states[last..].copy_from_slice(&self.unpack_word(cpu, start + last));
        for (index, states) in states[skew..].as_chunks_mut().0.iter_mut().enumerate() {
            *states = self.unpack_word(cpu, start + skew + 64 * index);
        }
    }

    #[inline(always)]
    fn unpack_word<T: Value>(&self, cpu: impl Cpu, start: usize) -> [T; 64] {
        let (mut states, mut is_in, mut values) = ([0; 64], [0; 64], [T::from(0); 64]);
        cpu.unpack(bits::read(self.bits.words(), start, 64), &mut states);
        for (index, marks) in self.marks.iter().enumerate() {
            cpu.unpack(bits::read(marks.words(), start, 64), &mut is_in);
            for cell in 0..64 {
                states[cell] ^= is_in[cell].wrapping_neg() & weight_of(index + 1);
            }
        }
        for cell in 0..64 {
            values[cell] = T::from(states[cell]);
        }
        values
    }

    #[inline(always)]
    fn pack<T: Value>(&mut self, cpu: impl Cpu, start: usize, values: &[T]) -> bool {
        let ((whole, rest), mut last) = (values.as_chunks(), [T::from(0); 64]);
        last[..rest.len()].copy_from_slice(rest);
        let (mut highest, mut is_exact) = ([0; 64], true);
        for index in 0..values.len().div_ceil(64) {
            let (values, count) = whole.get(index).map_or((&last, rest.len()), |values| (values, 64));
            let (mut states, at) = ([0; 64], start + 64 * index);
            for cell in 0..64 {
                states[cell] = values[cell].state();
                highest[cell] = states[cell].max(highest[cell]);
                is_exact &= T::from(states[cell]) == values[cell];
            }
            bits::write(self.bits.words_mut(), at, count, cpu.pack(&states));
            for (index, marks) in self.marks.iter_mut().enumerate() {
                bits::write(marks.words_mut(), at, count, word_of(cpu, &states, index + 1));
            }
        }
        is_exact && u32::from(highest.into_iter().fold(0, u8::max)) < self.rule.states()
    }
}

/// A bit for each state that is in a plane.
#[inline(always)]
fn word_of(cpu: impl Cpu, states: &[u8; 64], plane: usize) -> u64 {
    let mut is_in = [0; 64];
    for cell in 0..64 {
        is_in[cell] = is_in_plane(states[cell], plane).into();
    }
    cpu.pack(&is_in)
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
        for length in [1, 63, 64, 65, 200, 256] {
            let (count, start) = (dice.pick(&[2, 3, 5, 200]), dice.below(100));
            let mut grid = Grid::new(&[400]).unwrap().with_rule(Rule::with_room_for(count as u32)).unwrap();
            let mut values: Vec<T> = (0..length).map(|_| T::from(dice.below(count) as u8)).collect();
            assert!(dispatch!(level, cpu => grid.pack(cpu, start, &values)));
            for index in 0..400usize {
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
