//! Any rule that only counts.
//!
//! The next state is a polynomial, in which `^` adds and `&` multiplies, in the cell and the bits of
//! a total that includes it. Where `a ^ (b & c)` is one instruction there are registers to spare,
//! and the coefficients are masks. Elsewhere the four functions of the cell are written to memory
//! and picked by address, which takes half the gates.

use super::{Logic, Row, Word, add3};
use crate::rule::Table;

/// A rule that counts the whole block, or else the hexagonal or the four orthogonal neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts<const WHOLE: bool> {
    /// For each product of the total's bits, its coefficient: bit 0 for a dead cell, bit 1 for a live one.
    coefficients: [u8; 10],
    /// All ones if the north-west and the south-east cells are counted.
    corners: u64,
}

const ORTHOGONAL: usize = 0b010_111_010;
const HEXAGON: usize = 0b110_111_011;

/// `a ^ (b & c)`.
#[inline(always)]
fn add_product<W: Word>(a: W, b: W, c: W) -> W {
    if W::HAS_TERNARY { W::ternary::<0x78>(a, b, c) } else { a ^ (b & c) }
}

impl<const WHOLE: bool> Counts<WHOLE> {
    /// Nothing, unless the table does no more than count.
    pub(super) fn of(table: &Table) -> Option<Self> {
        if WHOLE { Self::among(table, 511) } else { Self::among(table, ORTHOGONAL).or_else(|| Self::among(table, HEXAGON)) }
    }

    fn among(table: &Table, cells: usize) -> Option<Self> {
        let mut next = [[None; 2]; 10];
        for block in 0..512usize {
            let (total, alive) = ((block & cells).count_ones() as usize, block & Table::CENTRE != 0);
            if *next[total][usize::from(alive)].get_or_insert(table.get(block)) != table.get(block) {
                return None;
            }
        }
        let mut values = next.map(|[dead, alive]| u8::from(dead == Some(true)) | u8::from(alive == Some(true)) << 1);
        // A live cell never totals 0, nor a dead one 9. These values for them save two terms.
        let parity = |bits: u8| (bits ^ bits >> 1) & 1;
        values[0] ^= parity(values[0] ^ values[1]) << 1;
        values[9] ^= parity(values[8] ^ values[9]);
        let parts_of = |product: usize| (0..10).filter(move |total| total & !product == 0);
        let coefficients = std::array::from_fn(|product| parts_of(product).fold(0, |sum, total| sum ^ values[total]));
        Some(Self { coefficients, corners: if cells == ORTHOGONAL { 0 } else { !0 } })
    }

    /// The polynomial in the cell and the lowest bit that multiplies a product of the higher bits.
    #[inline(always)]
    fn factor<W: Word>(self, product: usize, cell: W, ones: W, functions: &[[W; 2]; 4], which: usize) -> W {
        let (even, odd) = (self.coefficients[2 * product], self.coefficients[2 * product + 1]);
        if !W::HAS_TERNARY {
            return functions[usize::from(even % 4)][which] ^ (ones & functions[usize::from(odd % 4)][which]);
        }
        let mask = |bit: u8| 0u64.wrapping_sub(u64::from(bit & 1));
        let sum = add_product(cell.filled(mask(even)), cell, cell.filled(mask(even ^ even >> 1)));
        let sum = add_product(sum, ones, cell.filled(mask(odd)));
        if product % 4 == 0 { sum } else { add_product(sum, cell & ones, cell.filled(mask(odd ^ odd >> 1))) }
    }

    #[inline(always)]
    fn polynomial<W: Word>(self, [ones, twos, fours, eights]: [W; 4], cell: W, functions: &[[W; 2]; 4], which: usize) -> W {
        let low = add_product(self.factor(0, cell, ones, functions, which), twos, self.factor(1, cell, ones, functions, which));
        let high = add_product(self.factor(2, cell, ones, functions, which), twos, self.factor(3, cell, ones, functions, which));
        let sum = add_product(low, fours, high);
        if WHOLE { add_product(sum, eights, self.factor(4, cell, ones, functions, which)) } else { sum }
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
        self.polynomial(total, middle.cell, &functions_of([middle.cell; 2]), 0)
    }

    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        let functions = functions_of([b.cell, c.cell]);
        [
            self.polynomial(self.total([a, b, c], [b, c], a), b.cell, &functions, 0),
            self.polynomial(self.total([b, c, d], [b, c], d), c.cell, &functions, 1),
        ]
    }
}
