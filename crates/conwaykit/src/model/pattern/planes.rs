//! A pattern of many states, as the same [planes](crate::model::grid::states) of bits that a grid has.

use num_bigint::BigInt;

use super::canvas::Canvas;
use super::tree::{LazyTree, Operation, Run, Tree};
use super::value::Pattern;
use crate::model::grid::states::{MAX_PLANES, is_in_plane, weight_of};
use crate::model::rule::{MAX_STATES, Rule};
use crate::runtime::{Options, Result};

impl Pattern {
    /// The state of the cell at (`x`, `y`). Under a rule of two states it is [`Pattern::get`] as a number.
    pub fn state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        let cell = [x.into(), y.into()];
        self.trees().enumerate().fold(0, |state, (plane, tree)| state ^ (u8::from(tree.get(&cell)) * weight_of(plane)))
    }

    /// A list with an item for each cell, in row order, made from its (x, y) and its state. It fails as [`Pattern::runs`] does.
    pub(crate) fn map_cells<T>(&self, item: impl Fn((i64, i64), u8) -> T) -> Result<Vec<T>> {
        if self.marks.is_empty() {
            return Ok(self.coordinates()?.map(|place| item(place, 1)).collect());
        }
        let mut items = Vec::new();
        for (run, state) in state_runs(self.trees().map(|tree| tree.runs()).collect::<Result<_>>()?) {
            items.extend((0..run.length).map(|along| item((run.x.wrapping_add_unsigned(along), run.y), state)));
        }
        Ok(items)
    }

    pub(crate) fn trees(&self) -> impl Iterator<Item = &LazyTree> {
        std::iter::once(&self.tree).chain(&self.marks)
    }

    /// Each plane, as a pattern under Life.
    pub(crate) fn planes(&self) -> impl Iterator<Item = Self> {
        self.trees().map(|tree| Self::new().with_tree(tree.clone()))
    }

    /// The plane under a rule that has room for any state, from at least one plane.
    pub(crate) fn of_planes(planes: impl IntoIterator<Item = Self>) -> Self {
        Self::new().under(Rule::with_room_for(MAX_STATES)).with_trees(planes.into_iter().map(|plane| plane.tree))
    }

    /// Other cells, which the rule must have the states of. Planes that are left out are empty.
    pub(crate) fn with_trees(&self, trees: impl IntoIterator<Item = LazyTree>) -> Self {
        let mut trees = trees.into_iter();
        let mut pattern = self.with_tree(trees.next().unwrap_or_else(|| Tree::empty().into()));
        pattern.marks.iter_mut().zip(trees).for_each(|(marks, tree)| *marks = tree);
        pattern
    }

    /// Its live cells, all in one state of a rule.
    pub(crate) fn in_state(&self, state: u8, rule: &Rule) -> Self {
        let tree_of = |plane| if is_in_plane(state, plane) { self.tree.clone() } else { Tree::empty().into() };
        Self::new().under(rule.clone()).with_trees((0..MAX_PLANES).map(tree_of))
    }

    /// The same change to every plane.
    pub(crate) fn with_each<T: Into<LazyTree>>(&self, change: impl Fn(&LazyTree) -> T) -> Self {
        self.with_trees(self.trees().map(|tree| change(tree).into()))
    }

    /// The cells in odd states, under Life.
    pub(crate) fn odd_cells(&self) -> Self {
        let mut planes = self.planes();
        let live = planes.next().unwrap_or_default();
        planes.next().map_or(live.clone(), |even| live.difference(&even))
    }

    /// Refuses a rule that lacks the state of some cell.
    pub(crate) fn check_states_under(&self, rule: &Rule) -> Result<()> {
        if rule.states() >= self.rule().states() || self.is_empty() {
            return Ok(());
        }
        // The highest state is found a digit at a time, among the cells that have all its higher digits.
        let (mut cells, mut highest) = (Tree::clone(&self.tree), 0);
        for (digit, marks) in self.marks.iter().enumerate().rev() {
            if marks.is_empty() {
                highest |= u32::from(digit == 0);
                continue;
            }
            let having = cells.masked(marks, if digit == 0 { |all, even| all & !even } else { |all, set| all & set });
            if !having.is_empty() {
                (cells, highest) = (having, highest | 1 << digit);
            }
        }
        rule.check_state(highest)
    }

    /// The marks that go with the live cells `joined` of a set operation. A cell that is in both patterns
    /// has the state that it has in `other`, whose states this pattern's rule must have.
    pub(super) fn joined_marks(&self, operation: Operation, other: &Self, joined: &LazyTree) -> Result<Vec<LazyTree>> {
        let join = |(plane, ours): (usize, &LazyTree)| {
            let ours = ours.apply(Operation::Difference, &other.tree)?;
            match (operation, other.marks.get(plane)) {
                (Operation::Union, Some(theirs)) => ours.apply(operation, theirs),
                (Operation::SymmetricDifference, Some(theirs)) => {
                    ours.apply(Operation::Union, &theirs.masked(joined, |theirs, kept| theirs & kept).into())
                }
                _ => Ok(ours),
            }
        };
        self.marks.iter().enumerate().map(join).collect()
    }
}

/// Cuts the runs of the first plane wherever one of another starts or ends, and gives each piece its state.
pub(crate) fn state_runs(mut planes: Vec<impl Iterator<Item = Run>>) -> impl Iterator<Item = (Run, u8)> {
    let mut heads: Vec<Option<Run>> = planes.iter_mut().map(Iterator::next).collect();
    std::iter::from_fn(move || {
        let (mut piece, mut state) = (heads[0]?, 0);
        let in_row = |head: &Option<Run>, piece: Run| head.filter(|run| run.y == piece.y);
        for head in &heads {
            if let Some(run) = in_row(head, piece) {
                piece.length = piece.length.min(if run.x == piece.x { run.length } else { run.x.abs_diff(piece.x) });
            }
        }
        for (plane, (head, runs)) in heads.iter_mut().zip(&mut planes).enumerate() {
            if let Some(run) = in_row(head, piece).filter(|run| run.x == piece.x) {
                let (x, length) = (run.x.wrapping_add_unsigned(piece.length), run.length - piece.length);
                *head = if length == 0 { runs.next() } else { Some(Run { x, length, ..run }) };
                state ^= weight_of(plane);
            }
        }
        Some((piece, state))
    })
}

/// A [`Canvas`] for each plane.
pub(crate) struct StateCanvas(Vec<Canvas>);

impl StateCanvas {
    pub(crate) fn new(options: &Options) -> Self {
        Self((0..MAX_PLANES).map(|_| Canvas::new(options)).collect())
    }

    /// Where cells in state 1 may be drawn.
    pub(crate) fn live(&mut self) -> &mut Canvas {
        &mut self.0[0]
    }

    /// No cell may be drawn twice.
    pub(crate) fn add_run(&mut self, x: i64, y: i64, length: u64, state: u8) -> Result<()> {
        let mut planes = self.0.iter_mut().enumerate().filter(|(plane, _)| is_in_plane(state, *plane));
        planes.try_for_each(|(_, canvas)| canvas.add_run(x, y, length))
    }

    /// Draws cells in these states, from (`x`, `y`) rightwards.
    pub(crate) fn add_row(&mut self, x: i64, y: i64, states: &[u8]) -> Result<()> {
        for (x, states) in (x..).step_by(64).zip(states.chunks(64)) {
            let planes = 1 + states.iter().fold(0, |any, state| any | state).checked_ilog2().map_or(0, |top| top + 1);
            for (plane, canvas) in self.0.iter_mut().enumerate().take(planes as usize) {
                let bits = states.iter().rfold(0, |bits, &state| bits << 1 | u64::from(is_in_plane(state, plane)));
                canvas.add_bits(x, y, bits)?;
            }
        }
        Ok(())
    }

    /// As [`Pattern::of_planes`].
    pub(crate) fn finish(self) -> Result<Pattern> {
        Ok(Pattern::of_planes(self.0.into_iter().map(Canvas::finish).collect::<Result<Vec<_>>>()?))
    }
}
