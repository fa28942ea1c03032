//! From a list of transitions to a decision tree.
//!
//! A node stands for the transitions that match so far. All that matters of each is its tail: the inputs that
//! are still to be looked at, and its result. So a node is a list of tails, and equal lists share a node.

use hashbrown::HashMap;

use super::transitions::Transitions;
use super::tree::{Nursery, Tree};
use crate::base::error::{Error, Result};

/// The most tails that may be handed from a node to its branches in all, which bounds the time and the memory.
const MAX_WORK: usize = 1 << 26;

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
    nursery: Nursery,
    work: usize,
}

pub(super) fn compile(mut table: Transitions) -> Result<Tree> {
    let (states, levels) = (table.states, table.order.len());
    let any = table.sets.len() as u32;
    table.sets.push((0..states).map(|state| state as u8).collect());
    // A cell that nothing matches stays as it is.
    let staying = (0..states).map(|state| (std::array::from_fn(|level| if level == 0 { state } else { any }), state));
    let transitions = table.list.iter().map(|transition| (transition.inputs, transition.output.into())).chain(staying);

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
    let mut compiler = Compiler { table: &table, tails, nodes: HashMap::new(), nursery: Nursery::default(), work: 0 };
    let root = compiler.node(0, whole)?;
    Ok(compiler.nursery.finish(states, table.order.clone(), root))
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
        let mut branches = Vec::new();
        for rests in self.rests_by_state(level, &key.1)? {
            branches.push(self.node(level + 1, rests)?);
        }
        let node = self.nursery.node(level, branches)?;
        self.nodes.insert(key, node);
        Ok(node)
    }

    /// For each state of this level's cell, what is left of the tails that allow it and could still win.
    fn rests_by_state(&mut self, level: usize, tails: &[u32]) -> Result<Vec<Vec<u32>>> {
        /// About what a list costs before anything is in it.
        const WORK_A_LIST: usize = 8;
        let mut lists = vec![Vec::new(); self.table.states as usize];
        self.work += WORK_A_LIST * lists.len();
        for &tail in tails {
            let Tail { set, rest, .. } = self.tails[level][tail as usize];
            let states = &self.table.sets[set as usize];
            states.iter().for_each(|&state| lists[usize::from(state)].push(rest));
            self.work += states.len();
            if self.work > MAX_WORK {
                return Err(Error::too_large(format!(
                    "the table takes more than {MAX_WORK} steps to make into a tree"
                )));
            }
        }
        if let Some(below) = self.tails.get(level + 1) {
            for list in &mut lists {
                let sure = list.iter().position(|&rest| below[rest as usize].is_sure);
                list.truncate(sure.map_or(list.len(), |sure| sure + 1));
                let mut seen = hashbrown::HashSet::with_capacity(list.len());
                list.retain(|&rest| seen.insert(rest));
            }
        }
        Ok(lists)
    }
}
