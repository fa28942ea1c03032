//! Between a grid's planes of bits and arrays of numbers, in one pass.

use std::iter::{once, zip};

use bytemuck::{cast_slice, cast_slice_mut};
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use super::bits::{self, low_bits};
use super::states::weight_of;
use super::{Grid, cell_count};
use crate::runtime::simd::{Cpu, Level, Word, dispatch};
use crate::runtime::{Error, Result};

/// A type of number in which an array holds the states of cells.
pub trait Value: bytemuck::Pod + PartialEq + From<u8> + Send + Sync {
    /// The state that this number is. If it is none, any will do.
    fn state(self) -> u8;

    /// Writes the state of each number, and says whether all are whole numbers from 0 to 255.
    fn narrow(values: &[Self], states: &mut [u8]) -> bool;
}

/// Each type has some `bits` whose lowest byte is the state, and a `flaw` that is 0 if the number is just that.
macro_rules! values {
    ($($type:ty),*: |$value:ident| $bits:expr, $flaw:expr) => {$(
        impl Value for $type {
            #[inline(always)]
            fn state(self) -> u8 {
                let $value = self;
                $bits as u8
            }

            #[inline(always)]
            fn narrow(values: &[Self], states: &mut [u8]) -> bool {
                let mut flaws = 0;
                for (state, &$value) in zip(states, values) {
                    *state = $value.state();
                    flaws |= $flaw;
                }
                flaws == 0
            }
        }
    )*};
}
values!(u8, u16, u32, u64: |whole| whole, whole.unbounded_shr(8));
// In the sum, the last bit of the mantissa is the units. Unlike a cast, which saturates, this is one instruction.
values!(f32, f64: |real| (real + 1.0 / Self::EPSILON).to_bits(), {
    let (offset, sum) = (1.0 / Self::EPSILON, real + 1.0 / Self::EPSILON);
    let (excess, fraction) = ((sum.to_bits() ^ offset.to_bits()) & !0xff, sum - offset - real);
    excess | fraction.abs().to_bits()
});

/// The cells that are converted at a time, which stay in the first cache.
pub(super) const CHUNK_CELLS: usize = 1 << 12;

/// Their bits in one plane, with room for a last part of a word.
pub(super) type ChunkWords = [u64; CHUNK_CELLS / 64 + 1];

/// Their states.
#[repr(C, align(64))]
struct Chunk([u8; CHUNK_CELLS]);

/// Chunks of numbers to write, each with its place. NumPy's arrays start within a line of the cache, and a store across
/// two lines is slow, so the first chunk ends where a line does.
#[inline(always)]
fn aligned_chunks<T>(values: &mut [T], start: usize) -> impl Iterator<Item = (usize, &mut [T])> {
    let head = if values.len() > CHUNK_CELLS { values.as_ptr().align_offset(64) % 64 } else { 0 };
    let (first, rest) = values.split_at_mut(head);
    let rest = zip((start + head..).step_by(CHUNK_CELLS), rest.chunks_mut(CHUNK_CELLS));
    once((start, first)).filter(move |_| head > 0).chain(rest)
}

/// A bit for each of 64 bytes that is not 0 after a `change`.
#[inline(always)]
pub(super) fn pack_changed<C: Cpu>(cpu: C, bytes: &[u8; 64], mut change: impl FnMut(C::Word) -> C::Word) -> u64 {
    let (lanes, mut word) = (bytemuck::cast::<_, [u64; 8]>(*bytes), 0);
    for lane in (0..8).step_by(C::LANES) {
        word |= change(cpu.load(&lanes[lane..])).live_bytes() << (8 * lane);
    }
    word
}

/// A bit for each of 64 bytes that is not 0. Their own bits are added to those that have been `seen`.
#[inline(always)]
fn pack_noting<C: Cpu>(cpu: C, bytes: &[u8; 64], seen: &mut C::Word) -> u64 {
    pack_changed(
        cpu,
        bytes,
        #[inline(always)]
        |bytes| {
            *seen = *seen | bytes;
            bytes
        },
    )
}

/// A word of which every byte is this.
#[inline(always)]
pub(super) fn repeated<C: Cpu>(cpu: C, byte: u8) -> C::Word {
    cpu.splat(u64::from_ne_bytes([byte; 8]))
}

/// Gives each of 64 states one more binary digit, which is its lowest.
#[inline(always)]
fn append_digit<C: Cpu>(cpu: C, digits: u64, states: &mut [u8; 64]) {
    let mut bytes = [0; 64];
    cpu.unpack(digits, &mut bytes);
    let [mut lanes, digits] = bytemuck::cast::<_, [[u64; 8]; 2]>([*states, bytes]);
    for lane in (0..8).step_by(C::LANES) {
        (cpu.load(&lanes[lane..]).shl(1) | cpu.load(&digits[lane..])).store(&mut lanes[lane..]);
    }
    *states = bytemuck::cast(lanes);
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

    /// Writes the states from cell `start` on.
    pub(crate) fn take_states<T: Value>(&self, start: usize, states: &mut [T]) {
        self.unpack(Level::best(), start, states);
    }

    /// Replaces the states from cell `start` on, and says whether the rule has them all.
    pub(crate) fn put_states<T: Value>(&mut self, start: usize, states: &[T]) -> bool {
        self.lazy_marks.is_edited = true;
        self.pack(Level::best(), start, states)
    }

    fn unpack<T: Value>(&self, level: Level, start: usize, values: &mut [T]) {
        if size_of::<T>() == 1 {
            return self.unpack_bytes(level, start, cast_slice_mut(values));
        }
        let Chunk(states) = &mut Chunk([0; _]);
        for (at, values) in aligned_chunks(values, start) {
            self.unpack_bytes(level, at, &mut states[..values.len()]);
            dispatch!(level, _cpu => for (value, &state) in zip(&mut *values, &*states) {
                *value = T::from(state);
            });
        }
    }

    fn pack<T: Value>(&mut self, level: Level, start: usize, values: &[T]) -> bool {
        if size_of::<T>() == 1 {
            return self.pack_bytes(level, start, cast_slice(values));
        }
        let Chunk(states) = &mut Chunk([0; _]);
        zip((start..).step_by(CHUNK_CELLS), values.chunks(CHUNK_CELLS)).all(|(at, values)| {
            dispatch!(level, _cpu => T::narrow(values, states)) && self.pack_bytes(level, at, &states[..values.len()])
        })
    }

    fn unpack_bytes(&self, level: Level, start: usize, states: &mut [u8]) {
        let (mut words, mut last): (ChunkWords, _) = ([0; _], [0; 64]);
        dispatch!(level, cpu => for (at, states) in aligned_chunks(states, start) {
            let (length, (whole, rest)) = (states.len(), states.as_chunks_mut());
            let highest = self.marks.last().unwrap_or(&self.bits);
            bits::copy_with(cpu, highest.words(), at, &mut words, 0, length);
            for (&word, states) in zip(&words, &mut *whole) {
                cpu.unpack(word, states);
            }
            cpu.unpack(words[whole.len()], &mut last);
            for (digit, marks) in self.marks.iter().enumerate().rev().skip(1) {
                bits::copy_with(cpu, marks.words(), at, &mut words, 0, length);
                if digit == 0 {
                    let mut live: ChunkWords = [0; _];
                    bits::copy_with(cpu, self.bits.words(), at, &mut live, 0, length);
                    zip(&mut words, &live).for_each(|(is_even, live)| *is_even ^= live);
                }
                for (&word, states) in zip(&words, &mut *whole) {
                    append_digit(cpu, word, states);
                }
                append_digit(cpu, words[whole.len()], &mut last);
            }
            copy_row(rest, &last[..rest.len()]);
        });
    }

    fn pack_bytes(&mut self, level: Level, start: usize, states: &[u8]) -> bool {
        let (mut live, mut last, mut is_valid): (ChunkWords, _, _) = ([0; _], [0; 64], true);
        let (count, rest) = (self.rule.states(), states.as_chunks::<64>().1);
        copy_row(&mut last[..rest.len()], rest);
        dispatch!(level, cpu => for (at, states) in zip((start..).step_by(CHUNK_CELLS), states.chunks(CHUNK_CELLS)) {
            let (whole, mut seen) = (states.as_chunks().0, cpu.splat(0));
            for (word, states) in zip(&mut live, whole) {
                *word = pack_noting(cpu, states, &mut seen);
            }
            live[whole.len()] = pack_noting(cpu, &last, &mut seen);
            // A byte with none of these bits is surely a state.
            if (seen & repeated(cpu, !low_bits(count.ilog2() as usize) as u8)).any() {
                is_valid &= u32::from(states.iter().copied().fold(0, u8::max)) < count;
            }
            bits::copy_with(cpu, &live, 0, self.bits.words_mut(), at, states.len());
            for (plane, marks) in (1..).zip(&mut self.marks) {
                let (mut words, weight): (ChunkWords, _) = ([0; _], repeated(cpu, weight_of(plane)));
                for (word, states) in zip(&mut words, whole) {
                    *word = pack_changed(cpu, states, #[inline(always)] |states| states & weight);
                }
                words[whole.len()] = pack_changed(cpu, &last, #[inline(always)] |states| states & weight);
                if plane == 1 {
                    zip(&mut words, &live).for_each(|(is_odd, live)| *is_odd ^= live);
                }
                bits::copy_with(cpu, &words, 0, marks.words_mut(), at, states.len());
            }
        });
        is_valid
    }
}

/// As `copy_from_slice`, whose call takes longer than a short row does to copy.
#[inline(always)]
pub(crate) fn copy_row(to: &mut [u8], from: &[u8]) {
    #[inline(always)]
    fn both_ends<const BYTES: usize>(to: &mut [u8], from: &[u8]) {
        for start in [0, from.len() - BYTES] {
            to[start..][..BYTES].copy_from_slice(&from[start..][..BYTES]);
        }
    }
    match from.len() {
        0 => {}
        4..8 => both_ends::<4>(to, from),
        8..16 => both_ends::<8>(to, from),
        16..32 => both_ends::<16>(to, from),
        32..=64 => both_ends::<32>(to, from),
        _ => to.copy_from_slice(from),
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
        for length in [1, 5, 12, 25, 63, 64, 65, 200, CHUNK_CELLS + 70] {
            let (count, start) = (dice.pick(&[2, 3, 5, 200]), dice.below(100));
            let mut grid = Grid::new(&[length + 200]).unwrap().with_rule(Rule::with_room_for(count as u32)).unwrap();
            let mut values: Vec<T> = (0..length).map(|_| T::from(dice.below(count) as u8)).collect();
            assert!(grid.pack(level, start, &values));
            for index in 0..length + 200 {
                let expected = index.checked_sub(start).and_then(|index| values.get(index));
                assert!(T::from(grid.state_at(index)) == expected.copied().unwrap_or(T::from(0)), "{level:?}");
            }
            let mut back = vec![wrong; length + 64];
            let back = &mut back[dice.below(64)..][..length];
            grid.unpack(level, start, back);
            assert!(*back == values, "{level:?}");
            values[dice.below(length)] = dice.pick(&[wrong, T::from(count as u8)]);
            assert!(!grid.pack(level, start, &values), "{level:?}");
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

    #[test]
    fn a_float_is_a_state_only_if_it_is_exactly_one() {
        let mut state = [9];
        for wrong in [-1.0, -0.25, 1e-40, 0.999_999_9, 255.4, 255.6, 256.0, 8_388_609.0, -16_777_216.0, f32::INFINITY] {
            assert!(!f32::narrow(&[wrong], &mut state) && !f64::narrow(&[wrong.into()], &mut state), "{wrong}");
        }
        assert!(
            f32::narrow(&[-0.0], &mut state) && state == [0] && f64::narrow(&[255.0], &mut state) && state == [255]
        );
    }
}
