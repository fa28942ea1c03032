//! What the rule forces, for every partly known step.
//!
//! A step has ten cells, each unknown, dead or alive, so what is known of it is a number of ten digits in base 3.
//! One look-up then says whether the step is impossible or names a cell that it forces, under any rule.

use crate::model::rule::Table;

/// The digit of a cell.
pub(super) const UNKNOWN: u8 = 0;
pub(super) const OFF: u8 = 1;
pub(super) const ON: u8 = 2;

/// What the digit of each slot of a step is worth.
pub(super) const WORTH: [u16; 10] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];

/// An entry is 0, or this, or four times a slot plus the digit that is forced there.
pub(super) const IMPOSSIBLE: u8 = 0x80;

/// It has an entry for every `u16`, which spares the bounds check.
pub(crate) struct Implications(pub(super) [u8; 1 << 16]);

impl Implications {
    pub(crate) fn of(rule: &Table) -> Self {
        // For each state, the slots that are dead in some completion, then those that are alive in some.
        let mut possible = vec![0u32; 3 * usize::from(WORTH[9])];
        let mut entries = [0; 1 << 16];
        let (mut unknown, mut alive) = (0u32, 0x3ff_u32);
        // Descending, since filling in an unknown cell raises the number.
        for state in (0..possible.len()).rev() {
            possible[state] = if unknown == 0 {
                let block = (alive.reverse_bits() >> 23) as usize;
                if rule.get(block) == (alive >> 9 == 1) { alive << 10 | !alive & 0x3ff } else { 0 }
            } else {
                let worth = usize::from(WORTH[unknown.trailing_zeros() as usize]);
                possible[state + worth] | possible[state + 2 * worth]
            };
            let (can_die, can_live) = (possible[state] & 0x3ff, possible[state] >> 10);
            let forced = unknown & (can_die ^ can_live);
            if possible[state] == 0 {
                entries[state] = IMPOSSIBLE;
            } else if forced != 0 {
                let slot = forced.trailing_zeros();
                entries[state] = 4 * slot as u8 + if can_live >> slot & 1 == 1 { ON } else { OFF };
            }
            // Count down in base 3: trailing unknowns become alive, and the next digit drops by one.
            let borrowed = unknown & !(unknown + 1);
            let dropped = borrowed + 1;
            (unknown, alive) = (unknown & !borrowed | dropped & !alive, alive & !dropped | borrowed);
        }
        Self(entries)
    }
}
