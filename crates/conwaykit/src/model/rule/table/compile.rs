//! From a list of transitions to a decision tree.
//!
//! A node stands for the transitions that match so far. All that matters of each is its tail: the inputs that
//! are still to be looked at, and its result. So a node is a list of tails, and equal lists share a node.

use hashbrown::{HashMap, HashSet};

use super::transitions::Transitions;
use super::tree::{DecisionTree, TreeBuilder};
use super::{Lookup, Matcher};
use crate::runtime::{Error, Result};

/// The tails and states that may be looked at for each transition, and the least and the most in all. The more
/// transitions there are, the slower a [`Matcher`] is, and so the more a tree is worth.
const WORK_A_TRANSITION: usize = 1 << 14;
const WORK: (usize, usize) = (1 << 22, 1 << 28);
/// A tail that is kept counts for more, since it takes memory.
const WORK_A_KEPT_TAIL: usize = 8;

#[derive(Clone, Copy)]
struct Tail {
    /// The number of the set of states that its first input allows.
    set: u32,
    /// The rest of it, as a tail of the next level, or on the last level as a state.
    rest: u32,
    /// Whether it matches whatever the cells are.
    is_sure: bool,
}

struct Compiler<'a> {
    table: &'a Transitions,
    /// The distinct tails of each level.
    tails: Vec<Vec<Tail>>,
    nodes: HashMap<(usize, Vec<u32>), u32>,
    builder: TreeBuilder,
    work_left: usize,
}

pub(super) fn compile(mut table: Transitions) -> Result<Lookup> {
    table.sets.push((0..table.states).map(|state| state as u8).collect());
    tree_of(&table).map(Lookup::DecisionTree).or_else(|_| Matcher::new(&table).map(Lookup::Matcher))
}

/// The table's last set has every state.
fn tree_of(table: &Transitions) -> Result<DecisionTree> {
    let (states, levels, any) = (table.states, table.order.len(), table.sets.len() as u32 - 1);
    // A cell that nothing matches stays as it is.
    let unchanged = (0..states).map(|state| (std::array::from_fn(|level| if level == 0 { state } else { any }), state));
    let transitions =
        table.list.iter().map(|transition| (transition.inputs, transition.output.into())).chain(unchanged);

    let (mut tails, mut numbers, mut whole) = (vec![Vec::new(); levels], HashMap::new(), Vec::new());
    for (inputs, mut rest) in transitions {
        let mut is_sure = true;
        for level in (0..levels).rev() {
            let set: u32 = inputs[level];
            is_sure &= table.sets[set as usize].len() == states as usize;
            rest = *numbers.entry((level, set, rest)).or_insert_with(|| {
                tails[level].push(Tail { set, rest, is_sure });
                tails[level].len() as u32 - 1
            });
        }
        whole.push(rest);
    }
    let work_left = (WORK_A_TRANSITION * table.list.len()).clamp(WORK.0, WORK.1);
    let mut compiler = Compiler { table, tails, nodes: HashMap::new(), builder: TreeBuilder::default(), work_left };
    let root = compiler.node(0, whole)?;
    Ok(compiler.builder.finish(states, table.order.clone(), root))
}

impl Compiler<'_> {
    /// The node for these tails, of which the first to match wins. After the last level it is a state.
    fn node(&mut self, level: usize, tails: Vec<u32>) -> Result<u32> {
        if level == self.tails.len() {
            return Ok(tails[0]);
        }
        let key = (level, tails);
        if let Some(&node) = self.nodes.get(&key) {
            return Ok(node);
        }
        let (classes, mut branches) = (self.classes(level, &key.1)?, Vec::new());
        for (state, &first) in classes.iter().enumerate() {
            if first < state {
                branches.push(branches[first]);
            } else {
                let rests = self.rests(level, &key.1, state as u8)?;
                branches.push(self.node(level + 1, rests)?);
            }
        }
        let node = self.builder.node(level, branches)?;
        self.spend(WORK_A_KEPT_TAIL * key.1.len())?;
        self.nodes.insert(key, node);
        Ok(node)
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or_else(|| Error::too_large("the tree takes too long"))?;
        Ok(())
    }

    /// For each state of this level's cell, the lowest state that just the same tails allow.
    fn classes(&mut self, level: usize, tails: &[u32]) -> Result<Vec<usize>> {
        let mut sets: Vec<u32> = tails.iter().map(|&tail| self.tails[level][tail as usize].set).collect();
        sets.sort_unstable();
        sets.dedup();
        let mut classes = vec![0; self.table.states as usize];
        self.spend(sets.len() * classes.len())?;
        // Each set cuts every class in two: the states that it has, and the others.
        for set in sets {
            let (mut has, mut firsts) = (vec![false; classes.len()], vec![[None; 2]; classes.len()]);
            self.table.sets[set as usize].iter().for_each(|&state| has[usize::from(state)] = true);
            for (state, class) in classes.iter_mut().enumerate() {
                *class = *firsts[*class][usize::from(has[state])].get_or_insert(state);
            }
        }
        Ok(classes)
    }

    /// What is left of the tails that allow a state, and could still win.
    fn rests(&mut self, level: usize, tails: &[u32], state: u8) -> Result<Vec<u32>> {
        self.spend(tails.len())?;
        let (mut rests, mut seen) = (Vec::new(), HashSet::new());
        for tail in tails.iter().map(|&tail| self.tails[level][tail as usize]) {
            if self.table.sets[tail.set as usize].binary_search(&state).is_ok() && seen.insert(tail.rest) {
                rests.push(tail.rest);
                if self.tails.get(level + 1).is_none_or(|below| below[tail.rest as usize].is_sure) {
                    break;
                }
            }
        }
        Ok(rests)
    }
}
