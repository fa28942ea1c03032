//! Generations, as one more step after any two-state kernel.
//!
//! A state is a binary number with one plane of cells for each digit. Some engine steps the cells in state 1
//! under the two-state rule, and [`fade`] then settles what becomes of the others.

use crate::runtime::simd::{Cpu, Level, Word, dispatch};

pub(crate) const MAX_DIGITS: usize = 8;

/// Advances the `digits` of the states, lowest first, given the cells that `lives` says are alive next by the
/// two-state rule. `lives` is left with those that are in state 1. Every plane is a whole number of vectors.
#[inline(never)]
pub(crate) fn fade(level: Level, states: u32, lives: &mut [u64], digits: &mut [&mut [u64]]) {
    seq_macro::seq!(DIGITS in 2..=8 {
        match digits.len() {
            #(DIGITS => dispatch!(level, cpu => fade_with::<_, DIGITS>(cpu, states - 1, lives, digits)),)*
            _ => unreachable!("3 to 256 states have 2 to 8 digits"),
        }
    })
}

#[inline(always)]
fn fade_with<C: Cpu, const DIGITS: usize>(cpu: C, last: u32, lives: &mut [u64], digits: &mut [&mut [u64]]) {
    let mut planes = digits.iter_mut();
    let digits: [&mut [u64]; DIGITS] =
        std::array::from_fn(|_| &mut planes.next().expect("there are so many digits")[..lives.len()]);
    // No state is past the last, so a cell has reached it once it has all its ones.
    let mut is_spare = [cpu.splat(0); DIGITS];
    for (digit, word) in is_spare.iter_mut().enumerate() {
        *word = cpu.splat(if last >> digit & 1 == 1 { 0 } else { !0 });
    }
    for (at, lives) in (0..).step_by(C::LANES).zip(lives.chunks_exact_mut(C::LANES)) {
        let (mut state, mut is_dying, mut is_last) = ([cpu.splat(0); DIGITS], cpu.splat(0), cpu.splat(!0));
        for digit in 0..DIGITS {
            state[digit] = cpu.load(&digits[digit][at..at + C::LANES]);
            is_last = is_last & (state[digit] | is_spare[digit]);
            if digit > 0 {
                is_dying = is_dying | state[digit];
            }
        }
        let is_one = cpu.load(lives) & !is_dying;
        is_one.store(lives);
        let mut carry = (is_dying | state[0]) & !is_one;
        for digit in 0..DIGITS {
            let next = (state[digit] ^ carry) & !is_last;
            (if digit == 0 { next | is_one } else { next }).store(&mut digits[digit][at..at + C::LANES]);
            carry = carry & state[digit];
        }
    }
}

/// The same for one cell.
#[inline(always)]
pub(super) fn faded(cell: u8, lives: bool, last: u8) -> u8 {
    let older = if (cell == last) | (cell == 0) { 0 } else { cell.wrapping_add(1) };
    if lives & (cell <= 1) { 1 } else { older }
}
