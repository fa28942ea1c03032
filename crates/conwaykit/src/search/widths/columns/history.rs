//! What one column holds in each generation of a period.

use crate::model::{Binary, Orientation};

/// A column's *value* in each generation, the first in the lowest bits. Bit `row` of a value is that row's cell.
pub(super) type History = u64;

/// Two neighbouring columns, left then right.
pub(super) type Pair = [History; 2];

/// The rows and the period, which say how a history is laid out.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) period: usize,
}

impl Shape {
    /// The number of values that a column can have.
    pub(super) fn values(self) -> usize {
        1 << self.rows
    }

    #[inline]
    pub(super) fn value(self, history: History, generation: usize) -> usize {
        (history >> (generation * self.rows)) as usize & (self.values() - 1)
    }

    /// The history that starts so many generations later, which is less than the period.
    #[inline]
    pub(super) fn later(self, history: History, generations: usize) -> History {
        let (bits, moved) = (self.rows * self.period, self.rows * generations);
        (history >> moved | history.unbounded_shl((bits - moved) as u32)) & (History::MAX >> (64 - bits))
    }

    /// The longest periods that divide this one. Whatever repeats too soon repeats after one of them.
    pub(super) fn shorter_periods(self) -> Vec<usize> {
        let is_prime = |number: &usize| (2..*number).all(|divisor| !number.is_multiple_of(divisor));
        let primes = (2..=self.period).filter(is_prime).filter(|&prime| self.period.is_multiple_of(prime));
        primes.map(|prime| self.period / prime).collect()
    }
}

/// A way to change every column alike that turns cycles into cycles.
#[derive(Clone, Copy)]
struct Move {
    flips: bool,
    rows_down: usize,
    generations: usize,
}

/// Starting later, rolling a torus downwards, and turning upside down where the rule allows.
pub(super) struct Symmetries {
    shape: Shape,
    /// The top cell in every generation.
    top_row: History,
    moves: Vec<Move>,
}

impl Symmetries {
    pub(super) fn new(shape: Shape, wraps: bool, rule: &Binary) -> Self {
        let can_flip = rule.symmetries().contains(&Orientation::FlipTopBottom);
        let mut moves = Vec::new();
        for flips in [false, true].into_iter().filter(|&flips| can_flip || !flips) {
            for rows_down in 0..if wraps { shape.rows } else { 1 } {
                moves.extend((0..shape.period).map(|generations| Move { flips, rows_down, generations }));
            }
        }
        let top_row = (0..shape.period).map(|generation| 1 << (generation * shape.rows)).sum();
        Self { shape, top_row, moves }
    }

    pub(super) fn len(&self) -> usize {
        self.moves.len()
    }

    /// The images of a history, in an order that is the same for all.
    pub(super) fn images(&self, history: History) -> impl Iterator<Item = History> {
        let (rows, mut moved) = (self.shape.rows, history);
        self.moves.iter().map(move |&Move { flips, rows_down, generations }| {
            if generations == 0 {
                let target = |row: usize| (if flips { rows - 1 - row } else { row } + rows_down) % rows;
                moved = (0..rows).map(|row| (history >> row & self.top_row) << target(row)).sum();
            }
            self.shape.later(moved, generations)
        })
    }

    pub(super) fn pair_images(&self, [left, right]: Pair) -> impl Iterator<Item = Pair> {
        self.images(left).zip(self.images(right)).map(Pair::from)
    }

    pub(super) fn is_least(&self, history: History) -> bool {
        self.images(history).all(|image| image >= history)
    }
}
