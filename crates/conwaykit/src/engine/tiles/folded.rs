//! Half of a tile's window, for words of eight lanes.
//!
//! Four lanes of eight lines would leave each word half empty. So they are folded into four lines:
//! line `j` has the lanes of lines `j` and `j + 4` by turns, which keeps the rows in the order of a window.

use bytemuck::Zeroable;

use super::window::Cells;
use crate::runtime::simd::{Cpu, Word};

/// For each first lane, the lanes to pick: to fold two lines, and to unfold into the upper and the lower of them.
const PICKS: [[[u64; 8]; 3]; 5] = {
    let mut picks = [[[0, 1, 2, 3, 4, 5, 6, 7]; 3]; 5];
    let mut index = 0;
    while index < 5 * 8 {
        let (first, place) = (index / 8, index % 8);
        let (lane, lower) = (first + place / 2, place % 2);
        picks[first][0][place] = (8 * lower + lane) as u64;
        // Errors have reached the first four rows and the last four, which therefore stay as they were.
        if place != 0 && place != 7 {
            picks[first][1 + lower][lane] = 8 + place as u64;
        }
        index += 1;
    }
    picks
};

/// The four lanes of a window from the `first`.
#[inline(always)]
pub(super) fn fold<C: Cpu>(cpu: C, first: usize, window: &Cells) -> Cells {
    let mut half = Cells::zeroed();
    for line in 0..4 {
        let (upper, lower) = (cpu.load(&window.0[line]), cpu.load(&window.0[line + 4]));
        upper.picked(lower, cpu.load(&PICKS[first][0])).store(&mut half.0[line]);
    }
    half
}

/// Puts back what is right of a half that has been stepped.
#[inline(always)]
pub(super) fn unfold<C: Cpu>(cpu: C, first: usize, half: &Cells, window: &mut Cells) {
    for line in 0..8 {
        let picks = cpu.load(&PICKS[first][1 + line / 4]);
        cpu.load(&window.0[line]).picked(cpu.load(&half.0[line % 4]), picks).store(&mut window.0[line]);
    }
}
