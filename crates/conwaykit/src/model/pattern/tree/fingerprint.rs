//! A hash of a tree's cells that does not depend on where they lie or how they are stored.
//!
//! It is the sum of a^x b^y over the cells, modulo a prime. A square's sum follows from those of its
//! quarters, and moving the cells only multiplies it.

use std::sync::LazyLock;

use num_bigint::BigInt;

use super::measure::Folded;
use super::{LEAF_LEVEL, LEAF_SIDE, Leaf, Tree};

const PRIME: u64 = (1 << 61) - 1;
/// Any a and b would do that have no small order.
const BASES: [u64; 2] = [0x0e37_79b9_7f4a_7c15, 0x16e8_feb8_6659_fd93];

/// The sum for each byte at each of its four places in a row.
static BYTES: LazyLock<[[u64; 256]; 4]> = LazyLock::new(|| {
    let powers: Vec<u64> =
        std::iter::successors(Some(1), |&power| Some(times(power, BASES[0]))).take(LEAF_SIDE).collect();
    let sum = |place: usize, byte: usize| {
        (0..8).filter(|bit| byte >> bit & 1 == 1).fold(0, |sum, bit| (sum + powers[8 * place + bit]) % PRIME)
    };
    std::array::from_fn(|place| std::array::from_fn(|byte| sum(place, byte)))
});

fn reduced(wide: u128) -> u64 {
    let folded = (wide & u128::from(PRIME)) + (wide >> 61);
    ((folded as u64 & PRIME) + (folded >> 61) as u64) % PRIME
}

fn times(a: u64, b: u64) -> u64 {
    reduced(u128::from(a) * u128::from(b))
}

fn power(base: u64, exponent: &BigInt) -> u64 {
    (0..exponent.bits())
        .rev()
        .fold(1, |power, bit| times(times(power, power), if exponent.bit(bit) { base } else { 1 }))
}

impl Tree {
    pub(in crate::model::pattern) fn fingerprint(&self) -> u64 {
        let Some(bounds) = self.bounding_box() else { return 0 };
        let rows: Vec<u64> =
            std::iter::successors(Some(1), |&power| Some(times(power, BASES[1]))).take(LEAF_SIDE).collect();
        let (bytes, first) = (&*BYTES, BASES.map(|base| power(base, &LEAF_SIDE.into())));
        // For each level from the leaves up, a and b to the power of the side.
        let sides = std::iter::successors(Some(first), |sides| Some(sides.map(|side| times(side, side))));
        let sides: Vec<[u64; 2]> = sides.take((self.level - LEAF_LEVEL) as usize).collect();
        let of_leaf = |leaf: &Leaf| {
            let of_row = |row: u32| {
                row.to_le_bytes().iter().zip(bytes).map(|(&byte, sums)| sums[usize::from(byte)]).sum::<u64>() % PRIME
            };
            let terms = leaf.iter().zip(&rows).filter(|(row, _)| **row != 0);
            (reduced(terms.map(|(&row, &power)| u128::from(of_row(row)) * u128::from(power)).sum()), 0)
        };
        let of_quarters = |quarters: [(u64, usize); 4]| {
            let height = quarters.iter().fold(0, |height, quarter| height.max(quarter.1));
            // A square above the root is no part of the tree.
            let ([nw, ne, sw, se], [a, b]) =
                (quarters.map(|quarter| quarter.0), sides.get(height).copied().unwrap_or_default());
            ((nw + times(ne, a) + times(sw + times(se, a), b)) % PRIME, height + 1)
        };
        let sum = Folded::new(&self.squares, of_leaf, of_quarters).get(self.root).0;
        // This moves the corner of the bounding box to (0, 0), as raising to `PRIME - 2` gives an inverse.
        let offset = self.offset_of(&bounds.start());
        let corner = times(power(BASES[0], &offset[0]), power(BASES[1], &offset[1]));
        times(sum, power(corner, &(PRIME - 2).into()))
    }
}
