//! Any totalistic rule.
//!
//! The next state is a polynomial, in which `^` adds and `&` multiplies, in the bits of the block's
//! total. Each of its ten coefficients is one of the four functions of the cell itself. Those four
//! are written to memory and picked by address, which takes half the gates of picking them by masks.

use super::{Logic, Row, Word, add3};
use crate::rule::Table;

/// For each product of the total's bits, its coefficient: bit 0 for a dead cell, bit 1 for a live one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts([u8; 10]);

impl Counts {
    /// Nothing, unless the table does no more than count.
    pub(super) fn of(table: &Table) -> Option<Self> {
        let mut next = [[None; 2]; 10];
        for block in 0..512usize {
            let (total, alive) = (block.count_ones() as usize, block & Table::CENTRE != 0);
            if *next[total][usize::from(alive)].get_or_insert(table.get(block)) != table.get(block) {
                return None;
            }
        }
        let values = next.map(|[dead, alive]| u8::from(dead == Some(true)) | u8::from(alive == Some(true)) << 1);
        let parts_of = |product: usize| (0..10).filter(move |total| total & !product == 0);
        Some(Self(std::array::from_fn(|product| parts_of(product).fold(0, |sum, total| sum ^ values[total]))))
    }

    #[inline(always)]
    fn polynomial<W: Word>(self, [ones, twos, fours, eights]: [W; 4], functions: &[[W; 2]; 4], which: usize) -> W {
        let mut pairs = [ones; 5];
        for (pair, choices) in pairs.iter_mut().zip(self.0.as_chunks::<2>().0) {
            let (even, odd) = (usize::from(choices[0] % 4), usize::from(choices[1] % 4));
            *pair = functions[even][which] ^ (ones & functions[odd][which]);
        }
        pairs[0] ^ (twos & pairs[1]) ^ (eights & pairs[4]) ^ (fours & (pairs[2] ^ (twos & pairs[3])))
    }
}

/// The bits of the total of three rows. The gates for `inner` are shared with a neighbouring cell.
#[inline(always)]
fn total<W: Word>(inner: [Row<W>; 2], outer: Row<W>) -> [W; 4] {
    let [b, c] = inner;
    if W::HAS_TERNARY {
        let (ones, carry) = add3(b.ones, c.ones, outer.ones);
        let (half, high) = add3(b.twos, c.twos, outer.twos);
        return [ones, half ^ carry, high ^ (half & carry), high & half & carry];
    }
    let (inner_twos, inner_fours) = add3(b.twos, c.twos, b.ones & c.ones);
    let inner_ones = b.ones ^ c.ones;
    let (twos, carry) = add3(inner_twos, outer.twos, inner_ones & outer.ones);
    [inner_ones ^ outer.ones, twos, inner_fours ^ carry, inner_fours & carry]
}

#[inline(always)]
fn functions_of<W: Word>([upper, lower]: [W; 2]) -> [[W; 2]; 4] {
    [[upper.filled(0); 2], [!upper, !lower], [upper, lower], [upper.filled(!0); 2]]
}

impl Logic for Counts {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        self.polynomial(total([above, middle], below), &functions_of([middle.cell; 2]), 0)
    }

    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        let functions = functions_of([b.cell, c.cell]);
        [self.polynomial(total([b, c], a), &functions, 0), self.polynomial(total([b, c], d), &functions, 1)]
    }
}
