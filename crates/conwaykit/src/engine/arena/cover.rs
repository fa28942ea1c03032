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

use super::blocks::{BlockMap, BlockRow, Corner, RIM, Reach, sixteens};
use crate::runtime::simd::{Cpu, Word};

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) corner: Corner,
    /// Whether it is four blocks high, and not eight.
    pub(super) is_short: bool,
    /// For each row, a bit for each block that it gets right.
    pub(super) exact: [u64; 8],
}

/// Lists windows for the next leap, widens `reach` to hold the active blocks, and says whether one window has all the
/// changes in its core. No block within three of the arena's edge may have changed. With care, only cores are trusted.
#[inline(always)]
pub(super) fn cover<C: Cpu>(
    cpu: C,
    changed: &BlockMap,
    is_careful: bool,
    active: &mut BlockMap,
    reach: &mut Reach,
    windows: &mut Vec<Window>,
) -> bool {
    windows.clear();
    if changed.used == 0 {
        return false;
    }
    let [columns, rows] = [changed.columns, changed.used].map(|bits| bits | bits << 1 | bits >> 1);
    reach.add(columns, rows);
    let [(x, width), (y, height)] = [columns, rows]
        .map(|bits| (bits.trailing_zeros() as usize, (bits.ilog2() + 1 - bits.trailing_zeros()) as usize));
    if width.max(height) <= 8 && !is_careful {
        let is_short = C::LANES <= 4 && height <= 4;
        // With room on all sides it serves for longer, but it must leave the rim to be watched leap by leap.
        let is_inside = !reach.is_near_edge(RIM + 2);
        let [left, above] =
            [8 - width, if is_short { 4 } else { 8 } - height].map(|spare| spare / 2 * usize::from(is_inside));
        let exact = if is_short { [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0] } else { [0xff; 8] };
        windows.push(Window { corner: Corner { x: x - left, y: y - above }, is_short, exact });
        return is_inside;
    }
    spread(cpu, changed, rows, active);
    while active.used != 0 {
        windows.push(take_window(cpu, changed, is_careful, active));
    }
    false
}

#[inline(always)]
fn any(rows: &[BlockRow]) -> BlockRow {
    rows.iter().fold(0, |any, row| any | row)
}

/// So many bits from bit `first` on.
#[inline(always)]
fn run_of(count: usize, first: usize) -> BlockRow {
    ((1 << count) - 1) << first
}

/// Makes the changed blocks and their neighbours active, given the rows that they are in.
#[inline(always)]
fn spread<C: Cpu>(cpu: C, changed: &BlockMap, rows: BlockRow, active: &mut BlockMap) {
    for top in sixteens(rows) {
        for y in (0..16 / C::LANES).map(|part| top + part * C::LANES) {
            let near =
                cpu.load(&changed.rows[y - 1..]) | cpu.load(&changed.rows[y..]) | cpu.load(&changed.rows[y + 1..]);
            (near | near.shl(1) | near.shr(1)).store(&mut active.rows[y..]);
        }
    }
    active.used = rows;
}

/// Covers the first active block, and as many more as it easily can.
#[inline(always)]
fn take_window<C: Cpu>(cpu: C, changed: &BlockMap, is_careful: bool, active: &mut BlockMap) -> Window {
    let BlockMap { rows: active, used: rows, .. } = active;
    let y = rows.trailing_zeros() as usize;
    let first = active[y].trailing_zeros() as usize;
    // The window reaches left as far as the active blocks just below go on without a gap.
    let gaps_at_left = !any(&active[y..y + 5]) & run_of(first, 0);
    let x = (gaps_at_left.ilog2() as usize + 1).max(first.saturating_sub(5));

    // The top row and the left column go in the window's outer ring, if they will be right there.
    let has_change_above = any(&changed.rows[y - 1..y + 1]) & run_of(10, x - 1) != 0;
    let has_change_at_left = any(&changed.rows[y - 1..y + 8]) & run_of(2, x - 1) != 0;
    let mut corner = Corner { x: x - usize::from(has_change_at_left), y: y - usize::from(has_change_above) };
    let mut exact = exact_blocks(cpu, changed, corner);
    if is_careful || exact[y - corner.y] >> (first - corner.x) & 1 == 0 {
        corner = Corner { x: x - 1, y: y - 1 };
        exact = if is_careful { RING.map(|ring| ring ^ 0xff) } else { exact_blocks(cpu, changed, corner) };
    }

    let is_quiet_below = any(&changed.rows[corner.y + 3..corner.y + 8]) & run_of(10, corner.x - 1) == 0;
    let is_just_a_strip = || any(&active[corner.y + 2..corner.y + 8]) & run_of(8, corner.x) == 0;
    let is_short = C::LANES <= 4 && !is_careful && (is_quiet_below || is_just_a_strip());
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
        let active = &mut active[corner.y + lane..];
        let left = cpu.load(active) & !cpu.load(&exact[lane..]).shl(corner.x as u32);
        left.store(active);
        rows_left |= BlockRow::from(left.live_lanes()) << lane;
    }
    *rows = *rows & !(0xff << corner.y) | rows_left << corner.y;
    Window { corner, is_short, exact }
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
