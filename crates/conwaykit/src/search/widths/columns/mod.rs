//! The graph of columns, which decides every width at once.
//!
//! Write down what one column of a cycle holds in each generation, and call that its *history*. The rule ties together
//! only three columns at a time. So take as nodes the pairs of neighbouring histories, and let an edge lead from
//! (a, b) to (b, c) if the rule gives b its history between a and c. A torus of n columns is then a closed walk of n
//! steps, and a box is a walk from wall to wall. The graph is finite, so the lengths of its walks fall into a few
//! arithmetic progressions.
//!
//! Such a walk repeats after the period, but might repeat sooner too. For each longest shorter period, a node is
//! *marked* if one of its columns does not repeat after it. The period is exact if the walk gathers every mark.

mod components;
mod graph;
mod history;
mod neighbours;
mod pairs;
mod spread;
mod torus;
mod walls;

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use super::progression::Progression;
use crate::model::{Grid, Orientation};
use crate::runtime::{Error, ErrorKind, Limit, Result};
use crate::search::widths::request::Widths;
use graph::{Graph, Node, check_memory};
use history::{History, Shape, Symmetries};
use neighbours::{MAX_CELLS, MAX_ROWS, Side};
use pairs::PairFinder;
use walls::Crossing;

pub(super) struct ColumnGraph<'a> {
    request: &'a Widths,
    shape: Shape,
    symmetries: Symmetries,
    rightwards: Side,
    graph: Graph,
}

impl<'a> ColumnGraph<'a> {
    /// Whether there can be a graph for so many rows and generations, given the time and the memory.
    pub(super) fn takes(rows: usize, period: u64) -> bool {
        rows <= MAX_ROWS && period <= (MAX_CELLS / rows) as u64
    }

    /// The graph for a torus or a box.
    pub(super) fn new(request: &'a Widths, period: u64, limit: &Limit) -> Result<Self> {
        let (rows, wraps, rule) = (request.rows, request.wraps(), request.binary()?);
        if !Self::takes(rows, period) {
            return Err(Error::too_large(format!(
                "the graph of columns takes at most {MAX_ROWS} rows, and at most {MAX_CELLS} rows times generations"
            )));
        }
        let shape = Shape { rows, period: period as usize };
        check_memory(2 * size_of::<u64>() * shape.values().pow(3), limit)?;
        let symmetries = Symmetries::new(shape, wraps, rule);
        let [rightwards, leftwards] = Side::both(shape, wraps, rule.table());

        let progress = limit.options().progress();
        progress.begin(format!("period {period}: pairing columns"));
        let can_mirror = rule.symmetries().contains(&Orientation::FlipLeftRight);
        let finder = PairFinder {
            shape,
            wraps,
            can_mirror,
            rightwards: &rightwards,
            leftwards: &leftwards,
            symmetries: &symmetries,
            limit,
        };
        let pairs = finder.find()?;
        progress.begin(format!("period {period}: joining pairs"));
        let graph = Graph::new(shape, pairs, &rightwards, limit)?;
        Ok(Self { request, shape, symmetries, rightwards, graph })
    }

    /// Every width that holds the period, as families in ascending order, each with a grid of its first width.
    pub(super) fn families(&self, limit: &Limit) -> Result<Vec<(Progression, Grid)>> {
        limit.options().progress().begin(format!("period {}: measuring walks", self.shape.period));
        let families = if self.request.wraps() {
            torus::families(&self.graph, &self.symmetries, limit)?
        } else {
            Crossing::new(&self.graph, &self.rightwards, limit).families()?
        };
        families.into_iter().map(|(family, walk)| Ok((family, self.grid(&self.graph.columns(&walk))?))).collect()
    }

    /// A state from each cycle at one width, as far as `most` and the time allow, and whether that is all of them.
    pub(super) fn cycles(&self, width: usize, most: usize, limit: &Limit) -> Result<(Vec<Grid>, bool)> {
        let mut cycles = BTreeSet::new();
        let mut add = |columns: &[History]| {
            let phase = |later| columns.iter().map(|&column| self.shape.later(column, later)).collect::<Vec<_>>();
            cycles.extend((0..self.shape.period).map(phase).min());
            if cycles.len() > most {
                return Err(Error::too_large("there are too many cycles to list"));
            }
            check_memory(self.graph.bytes() + cycles.len() * size_of_val(columns), limit)?;
            limit.check()
        };
        let add_each_turn = |walk: &[Node]| {
            let mut columns = self.graph.columns(walk);
            for _ in 0..if self.request.wraps() { width } else { 1 } {
                add(&columns).map_or_else(Break, Continue)?;
                columns.rotate_right(1);
            }
            Continue(())
        };
        let listed = if self.request.wraps() {
            torus::each_walk(&self.graph, width, limit, add_each_turn)
        } else {
            Crossing::new(&self.graph, &self.rightwards, limit).each_walk(width, add_each_turn)
        };
        let is_whole = match listed {
            Ok(()) => true,
            Err(error) if error.kind() == ErrorKind::TimedOut || cycles.len() > most => false,
            Err(error) => return Err(error),
        };
        Ok((cycles.iter().take(most).map(|columns| self.grid(columns)).collect::<Result<_>>()?, is_whole))
    }

    /// Generation 0 of these columns.
    fn grid(&self, columns: &[History]) -> Result<Grid> {
        self.request.grid(columns.len(), |row, column| columns[column] >> row & 1 == 1)
    }
}
