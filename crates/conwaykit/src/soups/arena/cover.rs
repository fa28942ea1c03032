//! Choosing few windows that between them get right every block that may change.
//!
//! A block is *restless* if it or a neighbour has changed. A window always gets its core right. It
//! gets a block of its outer ring right too, unless that is next to a changed block outside the core:
//!
//! ```text
//!   . . . . . . . .
//!   . . # # . . . .        # has changed
//!   . . # # # . . x        x is wrong, and is left to another window
//!   . . . # # # # # #
//!   . . . . . . . x
//! ```

use super::blocks::{BLOCKS, BlockMap, BlockRow, Corner, Reach, Square, span};

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) corner: Corner,
    /// Whether it is four blocks high, and not eight.
    pub(super) is_short: bool,
    /// For each row of blocks, the cells that it gets right.
    pub(super) exact: [u64; 8],
    /// After the leap, the blocks among those that differ from two generations before.
    pub(super) changed: Square,
}

/// The restless blocks that no window covers yet. There are none between leaps.
pub(super) struct Restless([BlockRow; BLOCKS + 16]);

#[inline(always)]
fn any(rows: &[BlockRow]) -> BlockRow {
    rows.iter().fold(0, |any, row| any | row)
}

/// So many bits from bit `first` on.
#[inline(always)]
fn run_of(count: usize, first: usize) -> BlockRow {
    ((1 << count) - 1) << first
}

impl Restless {
    pub(super) fn new() -> Self {
        Self([0; BLOCKS + 16])
    }

    /// Lists windows for the next leap, and widens `reach` to hold the restless blocks. Some block
    /// must have changed, and none within three of the arena's edge.
    #[inline(always)]
    pub(super) fn cover(
        &mut self,
        changed: &BlockMap,
        may_be_short: bool,
        reach: &mut Reach,
        windows: &mut Vec<Window>,
    ) {
        // The rows that are said to be in use may have been emptied.
        let rows = changed.used.start.max(3) - 1..changed.used.end.min(BLOCKS - 3) + 1;
        let mut columns = 0;
        for y in rows.clone() {
            let near = any(&changed.rows[y - 1..y + 2]);
            self.0[y] = near | near << 1 | near >> 1;
            columns |= self.0[y];
        }
        windows.clear();
        if columns == 0 {
            return;
        }
        reach.add(columns, span(rows.start, rows.end - 1));
        for y in rows {
            while self.0[y] != 0 {
                windows.push(self.take_window(changed, y, may_be_short));
            }
        }
    }

    /// Covers the first restless block, which is in row `y`, and as many more as it easily can.
    #[inline(always)]
    fn take_window(&mut self, changed: &BlockMap, y: usize, may_be_short: bool) -> Window {
        let first = self.0[y].trailing_zeros() as usize;
        // The window reaches left as far as the restless blocks just below go on without a gap.
        let gaps_at_left = !any(&self.0[y..y + 5]) & run_of(first, 0);
        let x = (gaps_at_left.ilog2() as usize + 1).max(first.saturating_sub(5));

        // The top row and the left column go in the window's outer ring, if they will be right there.
        let is_stirred_above = any(&changed.rows[y - 1..y + 1]) & run_of(10, x - 1) != 0;
        let is_stirred_at_left = any(&changed.rows[y - 1..y + 8]) & run_of(2, x - 1) != 0;
        let mut corner = Corner { x: x - usize::from(is_stirred_at_left), y: y - usize::from(is_stirred_above) };
        let mut exact = exact_blocks(changed, corner);
        if !Square::single(first - corner.x, y - corner.y).is_within(exact) {
            corner = Corner { x: x - 1, y: y - 1 };
            exact = exact_blocks(changed, corner);
        }

        let is_quiet_below = any(&changed.rows[corner.y + 3..corner.y + 8]) & run_of(10, corner.x - 1) == 0;
        let is_just_a_strip = || any(&self.0[corner.y + 2..corner.y + 8]) & run_of(8, corner.x) == 0;
        let is_short = may_be_short && (is_quiet_below || is_just_a_strip());
        if is_short {
            // Errors from a bottom edge that stirs spoil the rows near it.
            exact.0 &= if is_quiet_below { u32::MAX.into() } else { u64::from(u16::MAX) };
        }
        for (index, row) in self.0[corner.y..corner.y + 8].iter_mut().enumerate() {
            *row &= !(BlockRow::from(exact.row(index)) << corner.x);
        }
        Window { corner, is_short, exact: exact.cells(), changed: Square(0) }
    }
}

/// The blocks that a window of full height gets right.
#[inline(always)]
fn exact_blocks(changed: &BlockMap, corner: Corner) -> Square {
    // The changed blocks outside the core, in the window and the ring round it.
    let mut stirred = [0; 10];
    for (index, (stirred, row)) in stirred.iter_mut().zip(&changed.rows[corner.y - 1..corner.y + 9]).enumerate() {
        let outside_core = if (2..8).contains(&index) { 0b11_0000_0011 } else { 0b11_1111_1111 };
        *stirred = row >> (corner.x - 1) & outside_core;
    }
    if any(&stirred) == 0 {
        return Square::ALL;
    }
    let mut wrong = 0;
    for y in 0..8 {
        let near = any(&stirred[y..y + 3]);
        wrong |= u64::from((near | near >> 1 | near >> 2) as u8) << (8 * y);
    }
    Square(!wrong | Square::CORE.0)
}
