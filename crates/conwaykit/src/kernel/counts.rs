//! Any totalistic rule.

use super::{Logic, Row, Word, add3, select};
use crate::rule::Table;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts {
    gates: [u8; 5],
    masks: [[u64; 4]; 5],
}

impl Counts {
    pub(super) fn of(table: &Table) -> Option<Self> {
        let mut next = [[None; 2]; 10];
        for block in 0..512usize {
            let (total, alive) = (block.count_ones() as usize, block & Table::CENTRE != 0);
            if *next[total][usize::from(alive)].get_or_insert(table.get(block)) != table.get(block) {
                return None;
            }
        }
        let gates: [u8; 5] = std::array::from_fn(|t| (0..4).map(|k| u8::from(next[2 * t + k / 2][k % 2] == Some(true)) << k).sum());
        Some(Self { gates, masks: gates.map(|g| std::array::from_fn(|k| if g >> k & 1 == 1 { !0 } else { 0 })) })
    }
}

#[inline(always)]
fn gate<W: Word>(code: u8, [o, p]: [W; 2], [c, d]: [W; 2]) -> [W; 2] {
    match code & 15 {
        0 => [o.filled(0); 2],
        1 => [!(o | c), !(p | d)],
        2 => [!o & c, !p & d],
        3 => [!o, !p],
        4 => [o & !c, p & !d],
        5 => [!c, !d],
        6 => [o ^ c, p ^ d],
        7 => [!(o & c), !(p & d)],
        8 => [o & c, p & d],
        9 => [!(o ^ c), !(p ^ d)],
        10 => [c, d],
        11 => [!o | c, !p | d],
        12 => [o, p],
        13 => [o | !c, p | !d],
        14 => [o | c, p | d],
        _ => [o.filled(!0); 2],
    }
}

#[inline(always)]
fn total<W: Word>([b, c]: [Row<W>; 2], outer: Row<W>) -> [W; 4] {
    if W::HAS_TERNARY {
        let (ones, carry) = add3(b.ones, c.ones, outer.ones);
        let (half, high) = add3(b.twos, c.twos, outer.twos);
        return [ones, half ^ carry, W::ternary::<0x78>(high, half, carry), high];
    }
    let (inner_twos, inner_fours) = add3(b.twos, c.twos, b.ones & c.ones);
    let inner_ones = b.ones ^ c.ones;
    let (twos, carry) = add3(inner_twos, outer.twos, inner_ones & outer.ones);
    [inner_ones ^ outer.ones, twos, inner_fours ^ carry, inner_fours]
}

impl Logic for &Counts {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        self.next_two([above, middle, below, below])[0]
    }

    #[cfg(feature = "jump")]
    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        let (u, l) = (total([b, c], a), total([b, c], d));
        let (ones, cells) = ([u[0], l[0]], [b.cell, c.cell]);
        let by = |i: usize, s: [W; 2], z: [W; 2]| [select(u[i], s[0], z[0]), select(l[i], s[1], z[1])];
        let g0 = gate(self.gates[0], ones, cells);
        let g4 = gate(self.gates[4], ones, cells);
        let x = by(3, g4, g0);
        let x = by(1, gate(self.gates[1], ones, cells), x);
        let y = by(1, gate(self.gates[3], ones, cells), gate(self.gates[2], ones, cells));
        by(2, y, x)
    }
    #[cfg(not(feature = "jump"))]
    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        [self.masked(total([b, c], a), b.cell), self.masked(total([b, c], d), c.cell)]
    }
}
impl Counts {
    #[inline(always)]
    fn at<W: Word>(&self, total: usize, cell: W) -> W {
        let m = &self.masks[total / 2][total % 2 * 2..];
        if total == 0 { return cell.filled(m[0]) }
        if total == 9 { return cell.filled(m[1]) }
        select(cell, cell.filled(m[1]), cell.filled(m[0]))
    }
    #[inline(always)]
    fn leaf<W: Word>(&self, t: usize, ones: W, cell: W) -> W {
        select(ones, self.at(2 * t + 1, cell), self.at(2 * t, cell))
    }
    #[inline(always)]
    fn masked<W: Word>(&self, [o, t, f, h]: [W; 4], c: W) -> W {
        select(f, select(t, self.leaf(3, o, c), self.leaf(2, o, c)), select(t, self.leaf(1, o, c), select(h, self.leaf(4, o, c), self.leaf(0, o, c))))
    }
}
