//! Any rule that only counts.
//!
//! The next state is a polynomial, in which `^` adds and `&` multiplies, in the cell and the bits of
//! a total that includes it. Where any function of three words is one instruction, three such
//! functions make it. Elsewhere each of its ten coefficients is one of the four functions of the
//! cell, which are written to memory and picked by address: half the gates of picking them by masks.

use super::logic::{Logic, Row};
use crate::model::rule::Table;
use crate::runtime::simd::{Word, add_product, add3, ternary_of_two};

/// A rule that counts the whole block, or else the hexagonal or the four orthogonal neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts<const WHOLE: bool> {
    /// For each product of the total's bits, its coefficient: bit 0 for a dead cell, bit 1 for a live one.
    coefficients: [u8; 10],
    /// The factors of 1, of the fours and of the eights, as tables over the twos, the ones and the cell.
    tables: [u8; 3],
    /// All ones if the north-west and the south-east cells are counted.
    corners: u64,
}

const ORTHOGONAL: usize = 0b010_111_010;
const HEXAGON: usize = 0b110_111_011;

impl<const WHOLE: bool> Counts<WHOLE> {
    /// Nothing, unless the table does no more than count.
    pub(super) fn of(table: &Table) -> Option<Self> {
        if WHOLE {
            Self::among(table, 511)
        } else {
            Self::among(table, ORTHOGONAL).or_else(|| Self::among(table, HEXAGON))
        }
    }

    fn among(table: &Table, cells: usize) -> Option<Self> {
        let mut next = [[None; 2]; 10];
        for block in 0..512usize {
            let (total, alive) = ((block & cells).count_ones() as usize, block & Table::CENTRE != 0);
            if *next[total][usize::from(alive)].get_or_insert(table.get(block)) != table.get(block) {
                return None;
            }
        }
        let values = next.map(|[dead, alive]| u8::from(dead == Some(true)) | u8::from(alive == Some(true)) << 1);
        let table =
            |first: usize| (0..4).map(|total| values.get(first + total).unwrap_or(&0) << (2 * total)).sum::<u8>();
        let tables = [table(0), table(0) ^ table(4), (table(0) ^ table(8)) & 15];
        let parts_of = |product: usize| (0..10).filter(move |total| total & !product == 0);
        let coefficients = std::array::from_fn(|product| parts_of(product).fold(0, |sum, total| sum ^ values[total]));
        Some(Self { coefficients, tables, corners: if cells == ORTHOGONAL { 0 } else { !0 } })
    }

    #[inline(always)]
    fn polynomial<W: Word>(self, [ones, twos, fours, eights]: [W; 4], functions: &[[W; 2]; 4], which: usize) -> W {
        let mut pairs = [ones; 5];
        for (pair, choices) in pairs.iter_mut().zip(self.coefficients.as_chunks::<2>().0) {
            let (even, odd) = (usize::from(choices[0] % 4), usize::from(choices[1] % 4));
            *pair = functions[even][which] ^ (ones & functions[odd][which]);
        }
        pairs[0] ^ (twos & pairs[1]) ^ (eights & pairs[4]) ^ (fours & (pairs[2] ^ (twos & pairs[3])))
    }

    /// The next states of two cells.
    #[inline(always)]
    fn decide<W: Word>(self, cells: [W; 2], [upper, lower]: [[W; 4]; 2]) -> [W; 2] {
        if !W::HAS_TERNARY {
            let functions = functions_of(cells);
            return [self.polynomial(upper, &functions, 0), self.polynomial(lower, &functions, 1)];
        }
        let (first, second) = ([upper[1], upper[0], cells[0]], [lower[1], lower[0], cells[1]]);
        let (low, high) =
            (ternary_of_two(self.tables[0], first, second), ternary_of_two(self.tables[1], first, second));
        let sums = [add_product(low[0], upper[2], high[0]), add_product(low[1], lower[2], high[1])];
        if !WHOLE {
            return sums;
        }
        let top = ternary_of_two(self.tables[2] & 15, first, second);
        [add_product(sums[0], upper[3], top[0]), add_product(sums[1], lower[3], top[1])]
    }

    /// The bits of the total. `inner` are the two rows whose gates a neighbouring cell shares.
    #[inline(always)]
    fn total<W: Word>(self, [above, middle, below]: [Row<W>; 3], inner: [Row<W>; 2], outer: Row<W>) -> [W; 4] {
        if !WHOLE {
            let corners = middle.cell.filled(self.corners);
            let (partial, first) = add3(middle.ones, above.west & corners, above.cell);
            let (ones, second) = add3(partial, below.east & corners, below.cell);
            let (twos, fours) = add3(middle.twos, first, second);
            return [ones, twos, fours, ones.filled(0)];
        }
        let [b, c] = inner;
        if W::HAS_TERNARY {
            let (ones, carry) = add3(b.ones, c.ones, outer.ones);
            let (half, high) = add3(b.twos, c.twos, outer.twos);
            return [ones, half ^ carry, add_product(high, half, carry), W::ternary::<0x80>(high, half, carry)];
        }
        let (inner_twos, inner_fours) = add3(b.twos, c.twos, b.ones & c.ones);
        let inner_ones = b.ones ^ c.ones;
        let (twos, carry) = add3(inner_twos, outer.twos, inner_ones & outer.ones);
        [inner_ones ^ outer.ones, twos, inner_fours ^ carry, inner_fours & carry]
    }
}

#[inline(always)]
fn functions_of<W: Word>([upper, lower]: [W; 2]) -> [[W; 2]; 4] {
    [[upper.filled(0); 2], [!upper, !lower], [upper, lower], [upper.filled(!0); 2]]
}

impl<const WHOLE: bool> Logic for Counts<WHOLE> {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        let total = self.total([above, middle, below], [above, middle], below);
        self.decide([middle.cell; 2], [total; 2])[0]
    }

    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        self.decide([b.cell, c.cell], [self.total([a, b, c], [b, c], a), self.total([b, c, d], [b, c], d)])
    }
}
