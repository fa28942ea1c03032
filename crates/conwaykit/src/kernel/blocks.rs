//! Any 2-D rule at all, as a function of the nine cells of a block.
//!
//! A processor that can look up 64 bytes at once does that: two rows of the block choose a byte of
//! the rule's table, and the third chooses a bit of the byte. Any other evaluates the rule as a
//! polynomial, in which `^` adds and `&` multiplies. Terms that are zero are left out, so a rule
//! that ignores corners (von Neumann's, a hexagonal one, Wolfram's) costs much less.

use std::sync::Arc;

use super::{Logic, Row, Word, select};
use crate::rule::Table;

/// The bit of a table's index for each cell.
const NW: usize = 256;
const N: usize = 128;
const NE: usize = 64;
const W: usize = 32;
const E: usize = 8;
const SW: usize = 4;
const S: usize = 2;
const SE: usize = 1;

#[derive(Clone, Debug)]
pub(crate) struct Blocks(Arc<Forms>);

#[derive(Debug)]
#[repr(align(64))]
struct Forms {
    /// By a [`pair`] of the top and middle rows, a bit for each state of the bottom row.
    by_top_pair: [u8; 64],
    /// By a [`pair`] of the middle and bottom rows, a bit for each state of the top row.
    by_bottom_pair: [u8; 64],
    terms: Vec<Term>,
}

/// The part of the polynomial that has one product of corners as a factor.
#[derive(Debug)]
struct Term {
    /// Which of NW and NE, and which of SW and SE, are in the product.
    corners: [u8; 2],
    /// For each product of W, E and S, the polynomial in N and the centre that multiplies it.
    factors: [u8; 8],
}

/// The cells that the bits of `choice` pick out, as a table's index.
fn block_of<const CELLS: usize>(choice: usize, cells: [usize; CELLS]) -> usize {
    (0..CELLS).map(|bit| (choice >> bit & 1) * cells[bit]).sum()
}

fn byte_of(bits: usize, bit: impl Fn(usize) -> bool) -> u8 {
    (0..bits).map(|place| u8::from(bit(place)) << place).sum()
}

impl Blocks {
    pub(super) fn of(table: &Table) -> Self {
        // The Möbius transform turns a function's values into its polynomial's coefficients.
        let mut coefficients: [bool; 512] = std::array::from_fn(|block| table.get(block));
        for cell in (0..9).map(|bit| 1 << bit) {
            (0..512).filter(|block| block & cell != 0).for_each(|block| coefficients[block] ^= coefficients[block ^ cell]);
        }
        let term = |corners: usize| Term {
            corners: [corners as u8 % 4, corners as u8 / 4],
            factors: std::array::from_fn(|sides| {
                let product = block_of(corners, [NW, NE, SW, SE]) + block_of(sides, [W, E, S]);
                byte_of(4, |inner| coefficients[product + block_of(inner, [N, Table::CENTRE])])
            }),
        };
        Self(Arc::new(Forms {
            by_top_pair: std::array::from_fn(|pair| byte_of(8, |bottom| table.get(pair * 8 + bottom))),
            by_bottom_pair: std::array::from_fn(|pair| byte_of(8, |top| table.get(top * 64 + pair))),
            terms: (0..16).map(term).filter(|term| term.factors != [0; 8]).collect(),
        }))
    }

    #[inline(always)]
    fn polynomial<V: Word, const COUNT: usize>(&self, blocks: [[Row<V>; 3]; COUNT]) -> [V; COUNT] {
        let zero = blocks[0][0].cell.filled(0);
        let (mut sums, mut inner, mut corners) = ([zero; COUNT], [[zero; 16]; COUNT], [[[zero; 4]; 2]; COUNT]);
        for (index, [above, middle, below]) in blocks.into_iter().enumerate() {
            let products = products_of(above.cell, middle.cell);
            for choice in 1..16usize {
                inner[index][choice] = inner[index][choice & (choice - 1)] ^ products[choice.trailing_zeros() as usize];
            }
            corners[index] = [products_of(above.west, above.east), products_of(below.west, below.east)];
        }
        for term in &self.0.terms {
            for (index, [_, middle, below]) in blocks.iter().enumerate() {
                let mut factors = [zero; 8];
                for (factor, choice) in factors.iter_mut().zip(term.factors) {
                    *factor = inner[index][usize::from(choice % 16)];
                }
                let [a, b, c, d, e, f, g, h] = factors;
                let without_south = a ^ (middle.west & b) ^ (middle.east & (c ^ (middle.west & d)));
                let with_south = e ^ (middle.west & f) ^ (middle.east & (g ^ (middle.west & h)));
                let [north, south] = &corners[index];
                let product = north[usize::from(term.corners[0] % 4)] & south[usize::from(term.corners[1] % 4)];
                sums[index] = sums[index] ^ (product & (without_south ^ (below.cell & with_south)));
            }
        }
        sums
    }
}

#[inline(always)]
fn products_of<V: Word>(a: V, b: V) -> [V; 4] {
    [a.filled(!0), a, b, a & b]
}

/// Deals the fields of `bits` bits in two words into two words of fields twice as wide: one from
/// the even fields and one from the odd. `low_fields` marks the even ones.
#[inline(always)]
fn zip<V: Word>(low: V, high: V, bits: u32, low_fields: u64) -> [V; 2] {
    let low_fields = low.filled(low_fields);
    [select(low_fields, low, high.shl(bits)), select(low_fields, low.shr(bits), high)]
}

/// Turns six words of one bit a cell into eight of one byte a cell. Word `k` has the cells at bit
/// `k` of each byte, with the upper row in bits 5 to 3 and the lower in bits 2 to 0.
#[inline(always)]
fn pair<V: Word>(upper: Row<V>, lower: Row<V>) -> [V; 8] {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let low = zip(lower.east, lower.cell, 1, 0x55 * EACH_BYTE);
    let middle = zip(lower.west, upper.east, 1, 0x55 * EACH_BYTE);
    let high = zip(upper.cell, upper.west, 1, 0x55 * EACH_BYTE);
    let (mut bytes, low_nibbles) = ([upper.cell; 8], upper.cell.filled(0x0f * EACH_BYTE));
    for odd in 0..2 {
        let [first, second] = zip(low[odd], middle[odd], 2, 0x33 * EACH_BYTE);
        bytes[odd] = select(low_nibbles, first, high[odd].shl(4));
        bytes[odd + 2] = select(low_nibbles, second, high[odd].shl(2));
        bytes[odd + 4] = select(low_nibbles, first.shr(4), high[odd]);
        bytes[odd + 6] = select(low_nibbles, second.shr(4), high[odd].shr(2));
    }
    bytes
}

/// By a [`pair`], the one bit that stands for the state of its upper or lower row.
const fn row_bits(upper: bool) -> [u8; 64] {
    let (mut table, mut pair) = ([0; 64], 0);
    while pair < 64 {
        table[pair] = 1 << if upper { pair / 8 } else { pair % 8 };
        pair += 1;
    }
    table
}

/// For each cell, whether its byte in `table` has the bit that `bits` gives for its third row.
#[inline(always)]
fn look_up<V: Word>(pairs: [V; 8], table: &[u8; 64], thirds: [V; 8], bits: &[u8; 64]) -> V {
    let mut next = pairs[0].filled(0);
    for bit in 0..8 {
        next = next.set_where_shared(1 << bit, pairs[bit].look_up(table), thirds[bit].look_up(bits));
    }
    next
}

impl Logic for &Blocks {
    #[inline(always)]
    fn next<V: Word>(self, above: Row<V>, middle: Row<V>, below: Row<V>) -> V {
        if V::HAS_LOOK_UP {
            return self.next_two([above, middle, below, below])[0];
        }
        self.polynomial([[above, middle, below]])[0]
    }

    #[inline(always)]
    fn next_two<V: Word>(self, [a, b, c, d]: [Row<V>; 4]) -> [V; 2] {
        if V::HAS_LOOK_UP {
            let (top, bottom) = (pair(a, b), pair(c, d));
            return [
                look_up(top, &self.0.by_top_pair, bottom, &const { row_bits(true) }),
                look_up(bottom, &self.0.by_bottom_pair, top, &const { row_bits(false) }),
            ];
        }
        self.polynomial([[a, b, c], [b, c, d]])
    }
}
