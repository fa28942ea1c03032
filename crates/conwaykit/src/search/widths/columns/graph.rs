//! The graph whose nodes are pairs of columns, and whose edges add a column on the right.

use std::ops::Range;

use super::history::{History, Pair, Shape, Symmetries};
use super::neighbours::{Choices, MAX_CELLS, Side};
use crate::runtime::{Error, Limit, Result, memory};

/// The place of a pair among all of them.
pub(super) type Node = u32;

/// A bit for each of the shorter periods, which is set if some column does not repeat after it.
pub(super) type Marks = u8;

/// What a node takes here and in the walks over the graph, with room for vectors to grow.
pub(super) const BYTES_A_NODE: usize = 80;
const BYTES_AN_EDGE: usize = 3 * size_of::<Node>();
/// A node and its marks must share 32 bits, and a period up to 64 has at most three prime factors.
const MOST_NODES: usize = 1 << 29;

pub(super) struct Graph {
    /// In ascending order.
    pub(super) pairs: Vec<Pair>,
    pub(super) successors: Lists,
    pub(super) predecessors: Lists,
    pub(super) marks: Vec<Marks>,
    /// A walk has exactly the period if its nodes have all these marks between them.
    pub(super) all_marks: Marks,
}

/// A list of nodes for each node.
pub(super) struct Lists {
    starts: Vec<usize>,
    nodes: Vec<Node>,
}

impl Lists {
    #[inline]
    pub(super) fn of(&self, node: Node) -> &[Node] {
        &self.nodes[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    fn reversed(&self, limit: &Limit) -> Result<Self> {
        let mut starts = vec![0; self.starts.len()];
        self.nodes.iter().for_each(|&target| starts[target as usize] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        // Each entry is now the end of its list, and becomes the start as the list is filled backwards.
        let mut nodes = vec![0; self.nodes.len()];
        for source in (0..starts.len() - 1).rev() {
            limit.check_at(source)?;
            for &target in self.of(source as Node) {
                starts[target as usize] -= 1;
                nodes[starts[target as usize]] = source as Node;
            }
        }
        Ok(Self { starts, nodes })
    }
}

impl Graph {
    /// Joins pairs that are in ascending order.
    pub(super) fn new(shape: Shape, pairs: Vec<Pair>, rightwards: &Side, limit: &Limit) -> Result<Self> {
        if pairs.len() >= MOST_NODES {
            return Err(Error::too_large("the graph of columns has more than 2^29 nodes"));
        }
        let mut successors = Lists { starts: vec![0], nodes: Vec::new() };
        let mut choices: Choices = [0; MAX_CELLS];
        for (index, &[left, right]) in pairs.iter().enumerate() {
            limit.check_at(index)?;
            limit.options().progress().set_fraction(index as f64 / pairs.len() as f64);
            check_memory(bytes(pairs.len(), successors.nodes.len()), limit)?;
            for (generation, values) in choices[..shape.period].iter_mut().enumerate() {
                *values = rightwards.values_ahead(left, right, generation);
            }
            let start = pairs.partition_point(|pair| pair[0] < right);
            let end = start + run_length(&pairs[start..], |pair| pair[0] == right);
            add_matching(shape, &pairs, start..end, &choices[..shape.period], &mut successors.nodes);
            successors.starts.push(successors.nodes.len());
        }

        let shorter = shape.shorter_periods();
        let marks_of = |column: History| -> Marks {
            (0..shorter.len()).map(|bit| Marks::from(shape.later(column, shorter[bit]) != column) << bit).sum()
        };
        let marks = pairs.iter().map(|&[left, right]| marks_of(left) | marks_of(right)).collect();
        let predecessors = successors.reversed(limit)?;
        Ok(Self { pairs, successors, predecessors, marks, all_marks: (1 << shorter.len()) - 1 })
    }

    pub(super) fn len(&self) -> usize {
        self.pairs.len()
    }

    pub(super) fn nodes(&self) -> Range<Node> {
        0..self.len() as Node
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(self.len(), self.successors.nodes.len())
    }

    /// The nodes that the symmetries make of this one, itself included.
    pub(super) fn images(&self, node: Node, symmetries: &Symmetries) -> impl Iterator<Item = Node> {
        let images = symmetries.pair_images(self.pairs[node as usize]);
        images.filter_map(|image| self.pairs.binary_search(&image).ok().map(|index| index as Node))
    }

    /// The column that each node of a walk adds.
    pub(super) fn columns(&self, walk: &[Node]) -> Vec<History> {
        walk.iter().map(|&node| self.pairs[node as usize][1]).collect()
    }
}

/// Refuses a graph, or the walks over it, once they have grown past the budget.
pub(super) fn check_memory(bytes: usize, limit: &Limit) -> Result<()> {
    // Only the size so far is known, so the message does not say what would have been enough.
    limit.options().check_memory(bytes as u128, "the graph of columns").map_err(|error| {
        let budget = memory::readable(limit.options().memory().into());
        error.because(format_args!("the graph of columns needs more than the {budget} of memory that may be used"))
    })
}

fn bytes(nodes: usize, edges: usize) -> usize {
    nodes * BYTES_A_NODE + edges * BYTES_AN_EDGE
}

/// How many pairs at the start are alike. Most runs are short, so the search widens from there.
fn run_length(pairs: &[Pair], is_alike: impl Fn(&Pair) -> bool) -> usize {
    let mut bound = 1;
    while pairs.get(bound).is_some_and(&is_alike) {
        bound *= 2;
    }
    pairs[..bound.min(pairs.len())].partition_point(is_alike)
}

/// Adds the nodes of `range` whose right column keeps to the choices. They agree in all later generations, so they
/// are sorted by the last one that `choices` covers, and values that are not allowed are skipped as one run.
fn add_matching(shape: Shape, pairs: &[Pair], mut range: Range<usize>, choices: &[u64], found: &mut Vec<Node>) {
    let Some((allowed, earlier)) = choices.split_last() else {
        return found.extend(range.map(|index| index as Node));
    };
    while !range.is_empty() {
        let value_of = |pair: &Pair| shape.value(pair[1], earlier.len());
        let value = value_of(&pairs[range.start]);
        let forbidden = (allowed >> value).trailing_zeros() as usize;
        let end = range.start + run_length(&pairs[range.clone()], |pair| value_of(pair) < value + forbidden.max(1));
        if forbidden == 0 {
            add_matching(shape, pairs, range.start..end, earlier, found);
        }
        range.start = end;
    }
}
