//! A 2-D rule as boolean algebra.
//!
//! Each row of three cells is added once, and serves the three cells that see it. What follows
//! depends on the rule: Life has a circuit of its own, another totalistic rule finishes the sum and
//! looks at its bits ([`counts`](super::counts)), and any other rule looks at all nine cells ([`blocks`](super::blocks)).

use crate::runtime::simd::{Word, add3};

/// Three cells side by side and their total. What a [`Logic`] does not read is optimised away.
#[derive(Clone, Copy)]
pub(crate) struct Row<W> {
    pub(super) west: W,
    pub(crate) cell: W,
    pub(super) east: W,
    pub(super) ones: W,
    pub(super) twos: W,
    /// Whether the total is 1 or 2.
    mixed: W,
}

impl<W: Word> Row<W> {
    #[inline(always)]
    pub(crate) fn new(west: W, cell: W, east: W) -> Self {
        Self::differing(west, cell, east, cell ^ east)
    }

    /// The row in each lane, whose highest cell may be wrong. That saves a gate.
    #[inline(always)]
    pub(super) fn in_lanes(cells: W) -> Self {
        let west = cells.shl(1);
        Self::differing(west, cells, cells.shr(1), (west ^ cells).shr(1))
    }

    #[inline(always)]
    fn differing(west: W, cell: W, east: W, east_differs: W) -> Self {
        let mixed = (west ^ cell) | east_differs;
        let (ones, twos) = if W::HAS_TERNARY {
            add3(west, east, cell)
        } else {
            let ones = west ^ east_differs;
            (ones, ones ^ mixed)
        };
        Self { west, cell, east, ones, twos, mixed }
    }

    /// The row with its lanes moved as `moved` moves them, which takes less than adding the moved cells afresh.
    #[inline(always)]
    pub(super) fn moved(self, moved: impl Fn(W) -> W) -> Self {
        let Self { west, cell, east, ones, twos, mixed } = self;
        let (west, cell, east) = (moved(west), moved(cell), moved(east));
        Self { west, cell, east, ones: moved(ones), twos: moved(twos), mixed: moved(mixed) }
    }
}

/// The next state of every cell in a word.
pub(crate) trait Logic: Copy + Send + Sync {
    /// The next state of `middle.cell`.
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W;

    /// The next states of the two inner cells of four rows, for less than the cost of two.
    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        [self.next(a, b, c), self.next(b, c, d)]
    }
}

/// B3/S23: alive next if the nine cells total 3, or total 4 and include this one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life;

impl Life {
    /// A search found both circuits, in which few gates have a meaning that can be named.
    /// `inner` are the two rows that a neighbouring cell shares, so their gates are shared too.
    #[inline(always)]
    fn decide<W: Word>([b, c]: [Row<W>; 2], outer: Row<W>, cell: W) -> W {
        let (inner_ones, inner_twos, inner_fours) = (b.ones ^ c.ones, b.twos ^ c.twos, b.twos & c.twos);
        let twos = inner_twos ^ outer.twos;
        let others = (outer.ones ^ c.ones) | inner_ones;
        let in_range = ((twos | outer.mixed) ^ inner_fours) & !(others ^ twos);
        in_range & ((inner_ones ^ outer.ones) | cell)
    }

    #[inline(always)]
    fn decide_by_threes<W: Word>(above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        let (ones, twos) = add3(middle.west, middle.east, above.ones);
        let first = W::ternary::<0x5e>(ones, middle.cell, below.ones);
        let second = W::ternary::<0x04>(above.twos, middle.cell, twos);
        let just_one = W::ternary::<0x16>(above.twos, below.twos, twos);
        W::ternary::<0x98>(second, first, just_one)
    }
}

impl Logic for Life {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        if W::HAS_TERNARY {
            return Self::decide_by_threes(above, middle, below);
        }
        Self::decide([above, middle], below, middle.cell)
    }

    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        if W::HAS_TERNARY {
            return [Self::decide_by_threes(a, b, c), Self::decide_by_threes(b, c, d)];
        }
        [Self::decide([b, c], a, b.cell), Self::decide([b, c], d, c.cell)]
    }
}
