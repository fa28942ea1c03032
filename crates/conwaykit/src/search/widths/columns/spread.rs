//! All the walks from some nodes at once, a step at a time.

use std::ops::ControlFlow;

use super::graph::{Graph, Marks, Node, check_memory};
use crate::runtime::{Limit, Result};

/// Where a walk ends and the marks that it has gathered, which is all that matters to its future.
type State = u32;

pub(super) struct Spread<'a> {
    graph: &'a Graph,
    limit: &'a Limit,
    mark_bits: u32,
    /// The states of the walks of each number of steps, in ascending order.
    layers: Vec<Vec<State>>,
    bytes: usize,
    /// Which states the layer that is being made has already. All false between steps.
    is_listed: Vec<bool>,
}

impl<'a> Spread<'a> {
    pub(super) fn new(graph: &'a Graph, limit: &'a Limit) -> Self {
        let mark_bits = graph.all_marks.count_ones();
        let is_listed = vec![false; graph.len() << mark_bits];
        Self { graph, limit, mark_bits, layers: Vec::new(), bytes: 0, is_listed }
    }

    fn state(&self, node: Node, marks: Marks) -> State {
        node << self.mark_bits | State::from(marks)
    }

    fn parts(&self, state: State) -> (Node, Marks) {
        (state >> self.mark_bits, state as Marks & self.graph.all_marks)
    }

    /// Starts again from these nodes, which must ascend.
    pub(super) fn start(&mut self, nodes: impl IntoIterator<Item = Node>) {
        let layer = nodes.into_iter().map(|node| self.state(node, self.graph.marks[node as usize])).collect();
        (self.layers, self.bytes) = (vec![layer], self.graph.bytes());
    }

    /// The number of steps taken.
    pub(super) fn steps(&self) -> usize {
        self.layers.len() - 1
    }

    /// The states after so many steps. If two layers are equal, so are all that follow them.
    pub(super) fn layer(&self, steps: usize) -> &[State] {
        &self.layers[steps]
    }

    pub(super) fn has_died_out(&self) -> bool {
        self.layer(self.steps()).is_empty()
    }

    /// Extends every walk by one step, onto the nodes that are open.
    pub(super) fn step(&mut self, is_open: &[bool]) -> Result<()> {
        let mut layer = Vec::new();
        for (index, &state) in self.layers[self.layers.len() - 1].iter().enumerate() {
            self.limit.check_at(index)?;
            let (node, marks) = self.parts(state);
            for &after in self.graph.successors.of(node).iter().filter(|&&after| is_open[after as usize]) {
                let state = self.state(after, marks | self.graph.marks[after as usize]);
                if !std::mem::replace(&mut self.is_listed[state as usize], true) {
                    layer.push(state);
                }
            }
        }
        layer.iter().for_each(|&state| self.is_listed[state as usize] = false);
        layer.sort_unstable();
        self.bytes += layer.capacity() * size_of::<State>() + 4 * size_of_val(&layer);
        self.layers.push(layer);
        check_memory(self.bytes, self.limit)
    }

    /// Whether a walk of so many steps ends at `node` with exactly these marks.
    pub(super) fn reaches(&self, steps: usize, node: Node, marks: Marks) -> bool {
        self.layer(steps).binary_search(&self.state(node, marks)).is_ok()
    }

    /// The nodes at which a walk of so many steps ends with every mark.
    pub(super) fn fully_marked(&self, steps: usize) -> impl Iterator<Item = Node> {
        let states = self.layer(steps).iter().map(|&state| self.parts(state));
        states.filter(|&(_, marks)| marks == self.graph.all_marks).map(|(node, _)| node)
    }

    /// The nodes, first and last included, of a walk that [`Spread::reaches`] has promised.
    pub(super) fn walk_to(&self, steps: usize, node: Node, marks: Marks) -> Vec<Node> {
        let first = self.each_walk_to(steps, node, marks, |walk| ControlFlow::Break(walk.to_vec()));
        first.break_value().expect("each state of a layer comes from one in the layer before")
    }

    /// Visits every such walk.
    pub(super) fn each_walk_to<B>(
        &self,
        steps: usize,
        node: Node,
        marks: Marks,
        mut visit: impl FnMut(&[Node]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut walk = vec![node; steps + 1];
        let mut pending = vec![(steps, node, marks)];
        while let Some((steps, node, marks)) = pending.pop() {
            walk[steps] = node;
            if steps == 0 {
                visit(&walk)?;
                continue;
            }
            let own = self.graph.marks[node as usize];
            // The least columns come off the stack first, which makes for a plain witness.
            for &before in self.graph.predecessors.of(node).iter().rev() {
                for earlier in (0..=marks).filter(|earlier| earlier | own == marks) {
                    if self.reaches(steps - 1, before, earlier) {
                        pending.push((steps - 1, before, earlier));
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
