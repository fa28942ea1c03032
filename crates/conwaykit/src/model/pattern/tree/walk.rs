//! Listing a tree's cells, as runs in row order or as blocks.

use std::iter;

use num_bigint::BigInt;

use super::{BLOCK_LEVEL, EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Tree};
use crate::model::grid::bits::set_bits;
use crate::runtime::{Error, Result, memory};

/// Live cells side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) length: u64,
}

/// The squares of one level that share a top row, from left to right, each with its x.
struct Stripe {
    level: u32,
    y: i64,
    squares: Vec<(i64, Id)>,
}

/// Squares may hang far over the range of `i64`, but their cells do not, so places wrap harmlessly.
fn half_past(start: i64, level: u32, half: usize) -> i64 {
    start.wrapping_add((half as i64).unbounded_shl(level - 1))
}

impl Tree {
    /// The corner modulo 2^64, if every cell's coordinates fit an `i64`.
    fn small_corner(&self) -> Result<[i64; 2]> {
        if let [Ok(x), Ok(y)] = self.corner.each_ref().map(i64::try_from)
            && self.level < 63
            && x.max(y).checked_add(1 << self.level).is_some()
        {
            return Ok([x, y]);
        }
        if let Some(bounds) = self.bounding_box()
            && bounds.start().into_iter().chain(bounds.end().map(|end| end - 1u32)).any(|at| i64::try_from(at).is_err())
        {
            return Err(Error::too_large(format!("the pattern is {bounds}, which is beyond 64-bit coordinates")));
        }
        let low = |start: &BigInt| (start & BigInt::from(u64::MAX)).iter_u64_digits().next();
        Ok(self.corner.each_ref().map(|start| low(start).unwrap_or(0) as i64))
    }

    /// The stripes of leaves, from the top.
    fn stripes(&self) -> Result<impl Iterator<Item = Stripe>> {
        let [x, y] = self.small_corner()?;
        let widest = self.occupied_leaves().min(1u64.unbounded_shl(self.level - LEAF_LEVEL).wrapping_sub(1));
        memory::check_available(u128::from(widest) * 64, "listing the pattern's cells")?;
        let mut stack = vec![Stripe { level: self.level, y, squares: vec![(x, self.root)] }];
        Ok(iter::from_fn(move || {
            loop {
                let stripe = stack.pop()?;
                if stripe.level == LEAF_LEVEL {
                    return Some(stripe);
                }
                for half in [1, 0] {
                    let pair = |&(x, id): &(i64, Id)| {
                        [0, 1].map(|east| (half_past(x, stripe.level, east), self.squares.quad(id)[2 * half + east]))
                    };
                    let squares: Vec<_> = stripe.squares.iter().flat_map(pair).filter(|&(_, id)| id != EMPTY).collect();
                    if !squares.is_empty() {
                        stack.push(Stripe {
                            level: stripe.level - 1,
                            y: half_past(stripe.y, stripe.level, half),
                            squares,
                        });
                    }
                }
            }
        }))
    }

    /// The (x, y) of each cell, in row order.
    pub(crate) fn cells(&self) -> Result<impl Iterator<Item = (i64, i64)>> {
        Ok(self.stripes()?.flat_map(move |Stripe { y, squares, .. }| {
            let count = squares.len();
            let places = (0..LEAF_SIDE).flat_map(move |row| (0..count).map(move |index| (row, index)));
            places.flat_map(move |(row, index)| {
                let ((x, id), y) = (squares[index], y.wrapping_add(row as i64));
                set_bits(self.squares.leaf(id)[row].into()).map(move |column| (x.wrapping_add(column as i64), y))
            })
        }))
    }

    /// The longest runs, in row order.
    pub(crate) fn runs(&self) -> Result<impl Iterator<Item = Run>> {
        let mut stripes = self.stripes()?;
        let mut stripe = Stripe { level: LEAF_LEVEL, y: 0, squares: Vec::new() };
        // The cells not yet listed are `rest`, the leaves from `next` on in this row, and the rows below.
        let (mut row, mut next, mut rest) = (LEAF_SIDE - 1, 0, 0u32);
        Ok(iter::from_fn(move || {
            let cells_at = |stripe: &Stripe, index: usize, row: usize| self.squares.leaf(stripe.squares[index].1)[row];
            while rest == 0 {
                if next == stripe.squares.len() {
                    if row == LEAF_SIDE - 1 {
                        stripe = stripes.next()?;
                    }
                    (row, next) = ((row + 1) % LEAF_SIDE, 0);
                }
                (rest, next) = (cells_at(&stripe, next, row), next + 1);
            }
            let (x, mut length) = (stripe.squares[next - 1].0.wrapping_add(rest.trailing_zeros().into()), 0);
            loop {
                length += u64::from((rest >> rest.trailing_zeros()).trailing_ones());
                rest &= rest.wrapping_add(rest & rest.wrapping_neg());
                let touches = |&(start, _): &(i64, Id)| start == x.wrapping_add_unsigned(length);
                if !stripe.squares.get(next).is_some_and(touches) || cells_at(&stripe, next, row) & 1 == 0 {
                    return Some(Run { x, y: stripe.y.wrapping_add(row as i64), length });
                }
                (rest, next) = (cells_at(&stripe, next, row), next + 1);
            }
        }))
    }

    /// The 64×64 blocks with cells, each with the x and y of its top left cell divided by 64.
    pub(crate) fn blocks(&self) -> Result<impl Iterator<Item = (i64, i64, [u64; 64])> + use<>> {
        let tree = self.aligned_to(BLOCK_LEVEL);
        let mut stack: Vec<(Id, u32, [i64; 2])> = vec![(tree.root, tree.level, tree.small_corner()?)];
        Ok(iter::from_fn(move || {
            loop {
                let (id, level, [x, y]) = stack.pop().filter(|&(id, ..)| id != EMPTY)?;
                if level == BLOCK_LEVEL {
                    return Some((x >> 6, y >> 6, tree.block(id)));
                }
                let quarters = tree.squares.quad(id);
                for (quarter, id) in quarters.into_iter().enumerate().rev().filter(|&(_, id)| id != EMPTY) {
                    stack.push((id, level - 1, [half_past(x, level, quarter % 2), half_past(y, level, quarter / 2)]));
                }
            }
        }))
    }
}
