//! Any 2-D rule at all, as a polynomial in the nine cells of a block.
//!
//! Here `^` adds and `&` multiplies. The 16 polynomials in two of the cells are written to memory,
//! and picked by address as the coefficients of three more. That makes one term for each product of
//! the other four, and terms that are zero are left out: a rule that ignores corners has just one.
//!
//! Under an isotropic rule each block is first reflected to a standard position. Only six arrangements
//! of its sides are then left, so six terms do the work of sixteen.

use std::array;

use super::jit::{Code, Compiler};
use super::logic::{Logic, Row};
use crate::model::rule::Table;
use crate::runtime::simd::{Word, add_product};

/// What machine code saves on a word, in the [`Compiler`]'s units of work.
const WORK_A_WORD: usize = 16;

#[derive(Debug)]
pub(crate) struct Blocks {
    pub(super) compiler: Compiler,
    /// Whether the variables are those of [`oriented`], and not of [`unoriented`].
    is_oriented: bool,
    terms: Vec<Term>,
    #[cfg(target_arch = "x86_64")]
    pub(super) lookup: super::lookup::Lookup,
}

/// The part of the polynomial that has one product of the last four variables as a factor.
#[derive(Clone, Debug)]
struct Term {
    /// Which of variables 5 and 6, and which of 7 and 8, are in the product.
    product: [Choice; 2],
    /// For each product of variables 2 to 4, the polynomial in 0 and 1 that multiplies it.
    factors: [Choice; 8],
}

/// One of 16 words. It is kept in the high bits, where one instruction makes an address of it.
#[derive(Clone, Copy, Debug)]
struct Choice(u8);

impl Choice {
    fn new(index: u32) -> Self {
        Self((index << 4) as u8)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) >> 4
    }
}

#[inline(always)]
fn unoriented<W: Word>([above, middle, below]: [Row<W>; 3]) -> [W; 9] {
    [above.cell, middle.cell, middle.west, middle.east, below.cell, above.west, above.east, below.west, below.east]
}

/// The block after it is reflected so that W ≥ E, N ≥ S and N + S ≥ W + E. Its corners are given as
/// differences, in which a reflection takes fewer gates, and its sides as counts.
#[inline(always)]
fn oriented<W: Word>([above, middle, below]: [Row<W>; 3]) -> [W; 9] {
    let (along_top, along_bottom) = (above.west ^ above.east, below.west ^ below.east);
    let left_right = !middle.west & middle.east;
    let (top_left, bottom_left) = (above.west ^ (along_top & left_right), below.west ^ (along_bottom & left_right));

    let (along_left, parity) = (top_left ^ bottom_left, along_top ^ along_bottom);
    let top_bottom = !above.cell & below.cell;
    let (top_left, along_top) = (top_left ^ (along_left & top_bottom), along_top ^ (parity & top_bottom));

    let across = [middle.west | middle.east, middle.west & middle.east];
    let down = [above.cell | below.cell, above.cell & below.cell];
    let (diagonal, other_corners) = ((across[0] & !down[0]) | (across[1] & !down[1]), along_top ^ along_left);
    let along_top = along_top ^ (other_corners & diagonal);

    let (more, fewer) = ([across[0] | down[0], across[1] | down[1]], [across[0] & down[0], across[1] & down[1]]);
    [middle.cell, parity, top_left, along_top, other_corners, more[0], more[1], fewer[0], fewer[1]]
}

/// The terms of a table in these variables, unless they leave out something that matters to it.
fn terms_of(table: &Table, variables: fn([Row<u64>; 3]) -> [u64; 9]) -> Option<Vec<Term>> {
    // For each setting of the last four variables, a bit for each setting of the first five.
    let (mut dead, mut alive) = ([0u32; 16], [0u32; 16]);
    for block in 0..512 {
        let cell = |place: usize| block as u64 >> place & 1;
        let rows = [6, 3, 0].map(|east| Row::new(cell(east + 2), cell(east + 1), cell(east)));
        let setting = variables(rows).iter().rfold(0, |setting, &bit| 2 * setting + bit as usize);
        (if table.get(block) { &mut alive } else { &mut dead })[setting / 32] |= 1 << (setting % 32);
    }
    if dead.iter().zip(alive).any(|(dead, alive)| dead & alive != 0) {
        return None;
    }
    let mut coefficients = [0; 16];
    // A setting that never occurs needs no term.
    for product in (0..16).filter(|&product| dead[product] | alive[product] != 0) {
        let parts = (0..product).filter(|part| part & !product == 0);
        coefficients[product] = parts.fold(polynomial_of(alive[product]), |rest, part| rest ^ coefficients[part]);
    }
    let term = |(product, bits): (u32, u32)| Term {
        product: [product % 4, product / 4].map(Choice::new),
        factors: array::from_fn(|factor| Choice::new(bits >> (4 * factor) & 15)),
    };
    Some((0..).zip(coefficients).filter(|&(_, bits)| bits != 0).map(term).collect())
}

/// The Möbius transform, from the values of a function of five bits to its coefficients.
fn polynomial_of(values: u32) -> u32 {
    let without = |variable: u32| u32::MAX / ((1 << (1 << variable)) + 1);
    (0..5).fold(values, |bits, variable| bits ^ (bits & without(variable)) << (1 << variable))
}

impl Blocks {
    pub(super) fn of(table: &Table, compiler: Compiler) -> Self {
        let terms = terms_of(table, unoriented).expect("the nine cells decide any table");
        // Orienting costs about as much as two terms.
        let fewer = terms_of(table, oriented).filter(|fewer| fewer.len() + 2 < terms.len());
        Self {
            compiler,
            is_oriented: fewer.is_some(),
            terms: fewer.unwrap_or(terms),
            #[cfg(target_arch = "x86_64")]
            lookup: super::lookup::Lookup::of(table),
        }
    }

    #[inline(always)]
    pub(super) fn code<W: Word>(&self, words: usize) -> Option<&Code> {
        self.compiler.code::<W>(WORK_A_WORD * words)
    }

    #[inline(always)]
    fn variables<W: Word>(&self, block: [Row<W>; 3]) -> [W; 9] {
        if self.is_oriented { oriented(block) } else { unoriented(block) }
    }
}

/// The 16 polynomials in two variables, then the products of each of two more pairs. It is one
/// literal, so that it is written once and in place.
#[inline(always)]
fn choices<W: Word>([a, b, _, _, _, f, g, h, i]: [W; 9]) -> [W; 24] {
    let (zero, one, sum, both) = (a.filled(0), a.filled(!0), a ^ b, a & b);
    #[rustfmt::skip]
    let choices = [
        zero, one, a, !a, b, !b, sum, !sum, both, !both, a ^ both, !(a ^ both), b ^ both, !(b ^ both), a | b, !(a | b),
        one, f, g, f & g, one, h, i, h & i,
    ];
    choices
}

impl Term {
    #[inline(always)]
    fn added_to<W: Word>(&self, sum: W, choices: &[W; 24], [_, _, x, y, z, ..]: [W; 9]) -> W {
        let mut pairs = [x; 4];
        for (pair, [even, odd]) in pairs.iter_mut().zip(self.factors.as_chunks().0) {
            *pair = add_product(choices[even.index()], x, choices[odd.index()]);
        }
        let product = choices[16 + self.product[0].index() % 4] & choices[20 + self.product[1].index() % 4];
        add_product(
            sum,
            product,
            add_product(add_product(pairs[0], y, pairs[1]), z, add_product(pairs[2], y, pairs[3])),
        )
    }
}

/// The next states of the second and the third of these rows, of which the last is not stepped.
#[inline(always)]
fn by_code<W: Word, const ROWS: usize>(code: &Code, rows: [Row<W>; ROWS]) -> [W; 2] {
    let [mut west, mut centre, mut east] = [[rows[0].cell; ROWS]; 3];
    for (index, row) in rows.iter().enumerate() {
        (west[index], centre[index], east[index]) = (row.west, row.cell, row.east);
    }
    code.step_words(&mut west, &centre, &east);
    [west[1], west[2]]
}

impl Logic for &Blocks {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        if let Some(code) = self.code::<W>(1) {
            return by_code(code, [above, middle, below])[0];
        }
        let variables = self.variables([above, middle, below]);
        let (choices, mut sum) = (&choices(variables), middle.cell.filled(0));
        for term in &self.terms {
            sum = term.added_to(sum, choices, variables);
        }
        sum
    }

    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        if let Some(code) = self.code::<W>(2) {
            return by_code(code, [a, b, c, d]);
        }
        let (upper, lower) = (self.variables([a, b, c]), self.variables([b, c, d]));
        let (upper_choices, lower_choices, mut sums) = (&choices(upper), &choices(lower), [b.cell.filled(0); 2]);
        for term in &self.terms {
            sums = [term.added_to(sums[0], upper_choices, upper), term.added_to(sums[1], lower_choices, lower)];
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn symmetry_and_unheeded_cells_save_terms() {
        let mut dice = Dice::new(2);
        let size = |table: &Table| Blocks::of(table, Compiler::new(table)).terms.len();
        assert_eq!(size(dice.any_rule().table()), 16);
        assert_eq!(size(dice.isotropic_rule().table()), 6);
        assert_eq!(size("B13/S012V".parse::<crate::model::rule::Rule>().unwrap().table()), 1);
    }
}
