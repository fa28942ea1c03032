//! Choosing few windows that between them get right every block that may change.
//!
//! A block is *active* if it or a neighbour has changed. A window always gets its core right. It
//! gets a block of its outer ring right too, unless that is next to a changed block outside the core:
//!
//! ```text
//!   . . . . . . . .
//!   . . # # . . . .        # has changed
//!   . . # # # . . x        x is wrong, and is left to another window
//!   . . . # # # # # #
//!   . . . . . . . x
//! ```

use super::blocks::{BLOCKS, BlockMap, BlockRow, Corner, Reach, Square, eights};
use crate::runtime::simd::{Cpu, Word};

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) corner: Corner,
    /// Whether it is four blocks high, and not eight.
    pub(super) is_short: bool,
    /// For each row, a bit for each block that it gets right.
    pub(super) exact: [u64; 8],
    /// After the leap, the blocks among those that differ from two generations before.
    pub(super) changed: Square,
}

/// The active blocks that no window covers yet. There are none between leaps.
pub(super) struct Active([BlockRow; BLOCKS + 16]);

#[inline(always)]
fn any(rows: &[BlockRow]) -> BlockRow {
    rows.iter().fold(0, |any, row| any | row)
}

/// So many bits from bit `first` on.
#[inline(always)]
fn run_of(count: usize, first: usize) -> BlockRow {
    ((1 << count) - 1) << first
}

impl Active {
    pub(super) fn new() -> Self {
        Self([0; BLOCKS + 16])
    }

    /// Lists windows for the next leap, and widens `reach` to hold the active blocks. No block within
    /// three of the arena's edge may have changed.
    #[inline(always)]
    pub(super) fn cover<C: Cpu>(&mut self, cpu: C, changed: &BlockMap, reach: &mut Reach, windows: &mut Vec<Window>) {
        let (mut rows, mut columns) = (0, cpu.splat(0));
        for top in eights(changed.used | changed.used << 1 | changed.used >> 1) {
            for part in 0..8 / C::LANES {
                let y = top + part * C::LANES;
                let near =
                    cpu.load(&changed.rows[y - 1..]) | cpu.load(&changed.rows[y..]) | cpu.load(&changed.rows[y + 1..]);
                let active = near | near.shl(1) | near.shr(1);
                active.store(&mut self.0[y..]);
                rows |= BlockRow::from(active.live_lanes()).wrapping_shl(y as u32);
                columns = columns | active;
            }
        }
        let mut lanes = [0; 8];
        columns.store(&mut lanes);
        reach.add(any(&lanes), rows);

        windows.clear();
        while rows != 0 {
            windows.push(self.take_window(cpu, changed, &mut rows));
        }
    }

    /// Covers the first active block, and as many more as it easily can. `rows` are those that have any.
    #[inline(always)]
    fn take_window<C: Cpu>(&mut self, cpu: C, changed: &BlockMap, rows: &mut BlockRow) -> Window {
        let y = rows.trailing_zeros() as usize;
        let first = self.0[y].trailing_zeros() as usize;
        // The window reaches left as far as the active blocks just below go on without a gap.
        let gaps_at_left = !any(&self.0[y..y + 5]) & run_of(first, 0);
        let x = (gaps_at_left.ilog2() as usize + 1).max(first.saturating_sub(5));

        // The top row and the left column go in the window's outer ring, if they will be right there.
        let has_change_above = any(&changed.rows[y - 1..y + 1]) & run_of(10, x - 1) != 0;
        let has_change_at_left = any(&changed.rows[y - 1..y + 8]) & run_of(2, x - 1) != 0;
        let mut corner = Corner { x: x - usize::from(has_change_at_left), y: y - usize::from(has_change_above) };
        let mut exact = exact_blocks(cpu, changed, corner);
        if exact[y - corner.y] >> (first - corner.x) & 1 == 0 {
            corner = Corner { x: x - 1, y: y - 1 };
            exact = exact_blocks(cpu, changed, corner);
        }

        let is_quiet_below = any(&changed.rows[corner.y + 3..corner.y + 8]) & run_of(10, corner.x - 1) == 0;
        let is_just_a_strip = || any(&self.0[corner.y + 2..corner.y + 8]) & run_of(8, corner.x) == 0;
        let is_short = C::LANES <= 4 && (is_quiet_below || is_just_a_strip());
        if is_short {
            exact[4..].fill(0);
            // Errors from a bottom edge that changes spoil the rows near it.
            if !is_quiet_below {
                exact[2..4].fill(0);
            }
        }

        let mut rows_left = 0;
        for part in 0..8 / C::LANES {
            let lane = part * C::LANES;
            let active = &mut self.0[corner.y + lane..];
            let left = cpu.load(active) & !cpu.load(&exact[lane..]).shl(corner.x as u32);
            left.store(active);
            rows_left |= BlockRow::from(left.live_lanes()) << lane;
        }
        *rows = *rows & !(0xff << corner.y) | rows_left << corner.y;
        Window { corner, is_short, exact, changed: Square(0) }
    }
}

/// For each row of a window and of the ring round it, the blocks that are outside the core.
static OUTSIDE_CORE: [u64; 10] = [0x3ff, 0x3ff, 0x303, 0x303, 0x303, 0x303, 0x303, 0x303, 0x3ff, 0x3ff];
/// For each row of a window, the blocks of its outer ring.
static RING: [u64; 8] = [0xff, 0x81, 0x81, 0x81, 0x81, 0x81, 0x81, 0xff];

/// For each row of a window of full height, the blocks that it gets right.
#[inline(always)]
fn exact_blocks<C: Cpu>(cpu: C, changed: &BlockMap, corner: Corner) -> [u64; 8] {
    let (rows, mut exact) = (&changed.rows[corner.y - 1..corner.y + 9], [0; 8]);
    for part in 0..8 / C::LANES {
        let (lane, mut disturbed) = (part * C::LANES, cpu.splat(0));
        for y in lane..lane + 3 {
            disturbed = disturbed | cpu.load(&rows[y..]).shr(corner.x as u32 - 1) & cpu.load(&OUTSIDE_CORE[y..]);
        }
        let wrong = (disturbed | disturbed.shr(1) | disturbed.shr(2)) & cpu.load(&RING[lane..]);
        (wrong ^ cpu.splat(0xff)).store(&mut exact[lane..]);
    }
    exact
}
