//! A rule as a decision tree, in which equal branches are stored once.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::stages::Stage;
use crate::runtime::{Error, Result};

/// The most branches in a tree.
const MAX_BRANCHES: usize = 1 << 24;
/// The most bits in the index of a [`Flat`] table.
const FLAT_BITS: u32 = 20;

/// The places of the 3×3 block, in reading order.
pub(super) mod place {
    pub(crate) const NW: usize = 0;
    pub(crate) const N: usize = 1;
    pub(crate) const NE: usize = 2;
    pub(crate) const W: usize = 3;
    pub(crate) const C: usize = 4;
    pub(crate) const E: usize = 5;
    pub(crate) const SW: usize = 6;
    pub(crate) const S: usize = 7;
    pub(crate) const SE: usize = 8;
}

#[derive(Clone, derive_more::PartialEq, derive_more::Eq)]
pub(crate) struct DecisionTree {
    pub(crate) states: u32,
    /// The place in the 3×3 block that each level looks at, from the root down.
    pub(crate) order: Vec<usize>,
    /// A node is a branch for each state. A branch is where the next node starts, or on the last level a state.
    pub(crate) branches: Vec<u32>,
    #[eq(skip)]
    pub(crate) root: u32,
    /// Other forms of it, which are made when an engine first asks.
    #[eq(skip)]
    flat: OnceLock<Option<Flat>>,
    #[eq(skip)]
    pub(super) classes: OnceLock<Vec<[u8; 9]>>,
    #[eq(skip)]
    pub(super) stages: OnceLock<Option<Vec<Stage>>>,
}

/// The next state for every neighbourhood, for a rule that has few enough.
#[derive(Clone)]
pub(crate) struct Flat {
    /// The bits of the index that each cell takes.
    pub(crate) bits: u32,
    pub(crate) has_corners: bool,
    pub(crate) next: Vec<u8>,
}

impl Flat {
    /// The places of the cells in an index, the highest first.
    pub(crate) fn places(has_corners: bool) -> &'static [usize] {
        use place::{C, E, N, NE, NW, S, SE, SW, W};
        if has_corners { &[NW, W, SW, N, C, S, NE, E, SE] } else { &[W, C, E, N, S] }
    }
}

impl DecisionTree {
    /// The next state of the middle cell of a block.
    pub(crate) fn next(&self, block: &[u8; 9]) -> u8 {
        let follow = |node: u32, &place: &usize| self.branches[node as usize + usize::from(block[place])];
        self.order.iter().fold(self.root, follow) as u8
    }

    pub(crate) fn flat(&self) -> Option<&Flat> {
        self.flat.get_or_init(|| self.flattened()).as_ref()
    }

    fn flattened(&self) -> Option<Flat> {
        use place::{NE, NW, SE, SW};
        let has_corners = self.order.iter().any(|place| [NW, NE, SW, SE].contains(place));
        let places = Flat::places(has_corners);
        let bits = (self.states - 1).ilog2() + 1;
        let index_bits = Some(bits * places.len() as u32).filter(|&index_bits| index_bits <= FLAT_BITS)?;
        // The tree's own places come first. It gives the same answer whatever is in the others.
        let mut shifts: Vec<(usize, u32)> = places.iter().rev().copied().zip((0..).step_by(bits as usize)).collect();
        shifts.sort_by_key(|(place, _)| self.order.iter().position(|asked| asked == place).unwrap_or(usize::MAX));
        let mut next = vec![0; 1 << index_bits];
        self.fill(&mut next, &shifts, 0, self.root, 0);
        Some(Flat { bits, has_corners, next })
    }

    fn fill(&self, next: &mut [u8], shifts: &[(usize, u32)], level: usize, node: u32, index: usize) {
        for state in 0..self.states as usize {
            let branch = if level < self.order.len() { self.branches[node as usize + state] } else { node };
            let index = index | state << shifts[level].1;
            if level + 1 == shifts.len() {
                next[index] = branch as u8;
            } else {
                self.fill(next, shifts, level + 1, branch, index);
            }
        }
    }
}

/// Makes a tree from the leaves up.
#[derive(Default)]
pub(super) struct TreeBuilder {
    branches: Vec<u32>,
    known: HashMap<(usize, Vec<u32>), u32>,
    /// How many levels each node is from the root.
    pub(super) levels: Vec<usize>,
}

impl TreeBuilder {
    /// Where the node with these branches starts.
    pub(super) fn node(&mut self, level: usize, branches: Vec<u32>) -> Result<u32> {
        if self.branches.len() + branches.len() > MAX_BRANCHES {
            return Err(Error::too_large(format!("the rule needs a tree of more than {MAX_BRANCHES} branches")));
        }
        Ok(*self.known.entry((level, branches)).or_insert_with_key(|(_, branches)| {
            self.levels.push(level);
            self.branches.extend(branches);
            (self.branches.len() - branches.len()) as u32
        }))
    }

    pub(super) fn finish(self, states: u32, order: Vec<usize>, root: u32) -> DecisionTree {
        let (flat, classes, stages) = Default::default();
        DecisionTree { states, order, branches: self.branches, root, flat, classes, stages }
    }
}
