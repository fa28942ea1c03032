//! Which columns the rule lets stand side by side.
//!
//! A column and one of its neighbours, with the column's next value, leave few values for the other neighbour. That
//! neighbour in turn can step only to some values, whatever is beyond it. So its histories are the closed walks
//! through a few values in each generation, and they can be listed without trying the rest.

use std::ops::ControlFlow;

use super::history::{History, Shape};
use crate::model::grid::bits::set_bits;
use crate::model::rule::Table;

/// A set of a column's values, one bit for each.
pub(super) type Values = u64;

/// A set of values must fit a word.
pub(super) const MAX_ROWS: usize = Values::BITS.ilog2() as usize;
/// So must a history.
pub(super) const MAX_CELLS: usize = History::BITS as usize;

/// The values that a column may have in each generation.
pub(super) type Choices = [Values; MAX_CELLS];

/// The rule as it is seen when columns are added in one direction.
pub(super) struct Side {
    shape: Shape,
    /// By the value behind a column, its own, and its next: the values that may be ahead of it.
    ahead: Vec<Values>,
    /// The same, whatever is behind.
    ahead_of_any: Vec<Values>,
    /// By the value behind a column and its own: the values that it may have next.
    next: Vec<Values>,
    /// The same, whatever is behind.
    next_of_any: Vec<Values>,
}

impl Side {
    /// The sides that face right and left.
    pub(super) fn both(shape: Shape, wraps: bool, table: &Table) -> [Self; 2] {
        let step = |columns| step(columns, shape.rows, wraps, table);
        [Self::new(shape, step), Self::new(shape, |[behind, own, ahead]| step([ahead, own, behind]))]
    }

    fn new(shape: Shape, step: impl Fn([usize; 3]) -> usize) -> Self {
        let values = shape.values();
        let (mut ahead, mut ahead_of_any) = (vec![0; values.pow(3)], vec![0; values.pow(2)]);
        let (mut next, mut next_of_any) = (vec![0; values.pow(2)], vec![0; values]);
        for both in 0..values * values {
            let (behind, own) = (both / values, both % values);
            for beyond in 0..values {
                let after = step([behind, own, beyond]);
                ahead[both * values + after] |= 1 << beyond;
                ahead_of_any[own * values + after] |= 1 << beyond;
                next[both] |= 1 << after;
                next_of_any[own] |= 1 << after;
            }
        }

        // A step is of no use unless the rest of the period can undo it.
        let spread = |set: Values| set_bits(set).fold(0, |reached, value| reached | next_of_any[value]);
        let returns: Vec<Values> =
            (0..values).map(|value| (1..shape.period).fold(1 << value, |set, _| spread(set))).collect();
        for (own, steps) in next_of_any.iter_mut().enumerate() {
            *steps = set_bits(*steps).filter(|&after| returns[after] >> own & 1 == 1).map(|after| 1 << after).sum();
        }
        for (both, steps) in next.iter_mut().enumerate() {
            *steps &= next_of_any[both % values];
        }
        Self { shape, ahead, ahead_of_any, next, next_of_any }
    }

    /// The values that may be ahead of `column` in one generation.
    #[inline]
    pub(super) fn values_ahead(&self, behind: History, column: History, generation: usize) -> Values {
        let (shape, rows) = (self.shape, self.shape.rows);
        let following = if generation + 1 == shape.period { 0 } else { generation + 1 };
        let both = shape.value(behind, generation) << rows | shape.value(column, generation);
        self.ahead[both << rows | shape.value(column, following)]
    }

    /// Whether a wall may be ahead of `column`.
    pub(super) fn ends_at_wall(&self, behind: History, column: History) -> bool {
        (0..self.shape.period).all(|generation| self.values_ahead(behind, column, generation) & 1 == 1)
    }

    /// Visits each column that may be ahead of these two.
    pub(super) fn each_ahead<B>(
        &self,
        behind: History,
        column: History,
        visit: impl FnMut(History) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut choices: Choices = [0; MAX_CELLS];
        for (generation, values) in choices[..self.shape.period].iter_mut().enumerate() {
            *values = self.values_ahead(behind, column, generation);
            if *values == 0 {
                return ControlFlow::Continue(());
            }
        }
        self.each_beside(column, &choices, visit)
    }

    /// Visits each column that may be ahead of this one, whatever is behind it.
    pub(super) fn each_ahead_of_any<B>(
        &self,
        column: History,
        visit: impl FnMut(History) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let shape = self.shape;
        let mut choices: Choices = [0; MAX_CELLS];
        for (generation, values) in choices[..shape.period].iter_mut().enumerate() {
            let [now, after] = [generation, (generation + 1) % shape.period].map(|at| shape.value(column, at));
            *values = self.ahead_of_any[now << shape.rows | after];
        }
        self.each_beside(column, &choices, visit)
    }

    fn each_beside<B>(
        &self,
        column: History,
        choices: &Choices,
        visit: impl FnMut(History) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let shape = self.shape;
        let next = |generation, value| self.next[shape.value(column, generation) << shape.rows | value];
        each_closed_walk(shape, choices, next, visit)
    }

    /// For each value, those that may follow it in a column with a wall behind it, or else with anything.
    pub(super) fn steps(&self, is_by_wall: bool) -> &[Values] {
        if is_by_wall { &self.next[..self.shape.values()] } else { &self.next_of_any }
    }
}

/// The next value of the middle one of three columns.
fn step(columns: [usize; 3], rows: usize, wraps: bool, table: &Table) -> usize {
    // Each column gains the cells that are seen above its top and below its bottom.
    let framed = columns.map(|value| match wraps {
        true => value >> (rows - 1) | value << 1 | (value & 1) << (rows + 1),
        false => value << 1,
    });
    let line = |row: usize| framed.iter().fold(0, |line, column| line << 1 | column >> row & 1);
    (0..rows).map(|row| usize::from(table.get(line(row) << 6 | line(row + 1) << 3 | line(row + 2))) << row).sum()
}

/// Roughly how many histories take only these steps.
pub(super) fn count_histories(shape: Shape, steps: &[Values]) -> f64 {
    let returning = |start: usize| {
        let mut ways = vec![0.0; steps.len()];
        ways[start] = 1.0;
        for _ in 0..shape.period {
            let before = std::mem::replace(&mut ways, vec![0.0; steps.len()]);
            for (value, count) in before.into_iter().enumerate() {
                set_bits(steps[value]).for_each(|after| ways[after] += count);
            }
        }
        ways[start]
    };
    (0..steps.len()).map(returning).sum()
}

/// Visits each history that takes only these steps.
pub(super) fn each_history<B>(
    shape: Shape,
    steps: &[Values],
    visit: impl FnMut(History) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let any = Values::MAX >> (Values::BITS as usize - shape.values());
    each_closed_walk(shape, &[any; MAX_CELLS], |_, value| steps[value], visit)
}

/// Visits each history that keeps to the choices, and in which each value is among the `next` of the one before.
fn each_closed_walk<B>(
    shape: Shape,
    choices: &Choices,
    next: impl Fn(usize, usize) -> Values,
    mut visit: impl FnMut(History) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut reached: Choices = [0; MAX_CELLS];
    'starts: for start in set_bits(choices[0]) {
        reached[0] = 1 << start;
        for generation in 1..shape.period {
            let after = set_bits(reached[generation - 1]).fold(0, |after, value| after | next(generation - 1, value));
            reached[generation] = after & choices[generation];
            if reached[generation] == 0 {
                continue 'starts;
            }
        }
        // Going back through values that were reached, no choice is a dead end.
        walk_back(shape.rows, &reached[..shape.period], start, 0, &next, &mut visit)?;
    }
    ControlFlow::Continue(())
}

/// Fills in the generations of `history` that `reached` covers, given the value that follows them.
fn walk_back<B>(
    rows: usize,
    reached: &[Values],
    following: usize,
    history: History,
    next: &impl Fn(usize, usize) -> Values,
    visit: &mut impl FnMut(History) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let Some((&last, earlier)) = reached.split_last() else { return visit(history) };
    for value in set_bits(last) {
        if next(earlier.len(), value) >> following & 1 == 1 {
            walk_back(rows, earlier, value, history << rows | value as History, next, visit)?;
        }
    }
    ControlFlow::Continue(())
}
