//! The widths of a box: the lengths of the walks from wall to wall that gather every mark.
//!
//! The walks from the left wall are spread out together. Each layer follows from the one before, and there are only
//! so many, so in the end one repeats. From there on the widths repeat too.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use hashbrown::{DefaultHashBuilder, HashMap};

use super::graph::{Graph, Node};
use super::neighbours::Side;
use super::spread::Spread;
use crate::runtime::{Error, Limit, Result};
use crate::search::widths::progression::{Progression, simplest};

/// The walks from the left wall. One of n steps has n + 1 columns.
pub(super) struct Crossing<'a> {
    graph: &'a Graph,
    spread: Spread<'a>,
    is_last: Vec<bool>,
    /// The nodes from which the right wall can be reached.
    is_open: Vec<bool>,
}

impl<'a> Crossing<'a> {
    pub(super) fn new(graph: &'a Graph, rightwards: &Side, limit: &'a Limit) -> Self {
        let is_last: Vec<bool> =
            graph.pairs.iter().map(|&[left, right]| rightwards.ends_at_wall(left, right)).collect();
        let mut is_open = is_last.clone();
        let mut pending: Vec<Node> = graph.nodes().filter(|&node| is_last[node as usize]).collect();
        while let Some(node) = pending.pop() {
            for &before in graph.predecessors.of(node) {
                if !std::mem::replace(&mut is_open[before as usize], true) {
                    pending.push(before);
                }
            }
        }
        let mut spread = Spread::new(graph, limit);
        let by_left_wall = graph.nodes().take_while(|&node| graph.pairs[node as usize][0] == 0);
        spread.start(by_left_wall.filter(|&node| is_open[node as usize]));
        Self { graph, spread, is_last, is_open }
    }

    /// The nodes at which a box of this width can end, having every mark.
    fn ends(&self, width: usize) -> impl Iterator<Item = Node> {
        self.spread.fully_marked(width - 1).filter(|&node| self.is_last[node as usize])
    }

    /// The families of widths, each with a walk of its first width.
    pub(super) fn families(mut self) -> Result<Vec<(Progression, Vec<Node>)>> {
        let repeat = self.spread_until_repeat()?;
        let bound = self.spread.steps() + 1;
        let held: Vec<bool> = (0..bound).map(|width| width > 0 && self.ends(width).next().is_some()).collect();

        // The last widths repeat for ever, and some of them more often than that.
        let mut tails = Vec::new();
        for step in (1..=repeat).filter(|&step| repeat.is_multiple_of(step)) {
            let candidates = (bound - repeat..).take(step).map(|first| Progression { first, step });
            tails.extend(candidates.filter(|tail| tail.below(bound).all(|width| held[width])));
        }
        let witnessed = |family: Progression| {
            let end = self.ends(family.first).next().expect("a family starts at a width that is held");
            (family, self.spread.walk_to(family.first - 1, end, self.graph.all_marks))
        };
        Ok(simplest(&held, tails).into_iter().map(witnessed).collect())
    }

    /// Returns how many steps lie between the last layer and its earlier copy.
    fn spread_until_repeat(&mut self) -> Result<usize> {
        let (hasher, mut steps_by_hash) = (DefaultHashBuilder::default(), HashMap::new());
        loop {
            let steps = self.spread.steps();
            let layer = self.spread.layer(steps);
            if let Some(earlier) = steps_by_hash.insert(hasher.hash_one(layer), steps)
                && self.spread.layer(earlier) == layer
            {
                return Ok(steps - earlier);
            }
            self.spread.step(&self.is_open)?;
        }
    }

    /// Visits the walks of one width.
    pub(super) fn each_walk(
        mut self,
        width: usize,
        mut visit: impl FnMut(&[Node]) -> ControlFlow<Error>,
    ) -> Result<()> {
        for _ in 1..width {
            self.spread.step(&self.is_open)?;
        }
        let all_marks = self.graph.all_marks;
        let visited =
            self.ends(width).try_for_each(|end| self.spread.each_walk_to(width - 1, end, all_marks, &mut visit));
        visited.break_value().map_or(Ok(()), Err)
    }
}
