//! A small decision tree as tables of bytes, which a vector of cells goes down a level at a time.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::DecisionTree;

/// A table of at most 256 bytes, in the pieces that one shuffle looks up.
pub(crate) type Pieces = Vec<[u8; 16]>;

/// One level of a tree. A cell that is at `node` goes on to `branches[node + classes[state]]`, given the state that it
/// sees. The root is 0, and the last level leads to the next state.
#[derive(Clone)]
pub(crate) struct Stage {
    /// The place in the 3×3 block that it looks at.
    pub(crate) place: usize,
    pub(crate) classes: Pieces,
    pub(crate) branches: Pieces,
}

fn pieces(bytes: impl Iterator<Item = usize>) -> Pieces {
    let mut bytes: Vec<u8> = bytes.map(|byte| byte as u8).collect();
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    bytes.as_chunks().0.to_vec()
}

impl DecisionTree {
    /// The nodes of each level in ascending order, and then the states that it can give.
    fn levels(&self) -> Vec<Vec<u32>> {
        let below = |nodes: &Vec<u32>| {
            let branches = nodes.iter().flat_map(|&node| &self.branches[node as usize..][..self.states as usize]);
            Vec::from_iter(branches.copied().collect::<BTreeSet<_>>())
        };
        let mut levels = vec![vec![self.root]];
        (0..self.order.len()).for_each(|level| levels.push(below(&levels[level])));
        levels
    }

    /// The class of each state at each level. States share a class if no node of that level tells them apart.
    pub(crate) fn classes(&self) -> &[[u8; 9]] {
        self.classes.get_or_init(|| {
            let mut classes = vec![[0; 9]; self.states as usize];
            for (level, nodes) in self.levels()[..self.order.len()].iter().enumerate() {
                let mut known = HashMap::new();
                for (state, classes) in classes.iter_mut().enumerate() {
                    let branches: Vec<_> = nodes.iter().map(|&node| self.branches[node as usize + state]).collect();
                    let new = known.len() as u8;
                    classes[level] = *known.entry(branches).or_insert(new);
                }
            }
            classes
        })
    }

    /// Nothing, if some level has more branches than a byte can number.
    pub(crate) fn stages(&self) -> Option<&[Stage]> {
        self.stages.get_or_init(|| self.make_stages()).as_deref()
    }

    fn make_stages(&self) -> Option<Vec<Stage>> {
        let (levels, mut stages) = (self.levels(), Vec::new());
        // The byte for each node of the level below. Below the last level are the states.
        let mut bytes: HashMap<u32, usize> = (0..self.states).zip(0..).collect();
        for (level, &place) in self.order.iter().enumerate().rev() {
            let classes = || self.classes().iter().map(|classes| usize::from(classes[level]));
            let examples: Vec<_> = (0..).map_while(|class| classes().position(|own| own == class)).collect();
            if levels[level].len() * examples.len() > 256 {
                return None;
            }
            let cases = levels[level].iter().flat_map(|&node| examples.iter().map(move |state| node as usize + state));
            let branches = pieces(cases.map(|case| bytes[&self.branches[case]]));
            stages.insert(0, Stage { place, classes: pieces(classes()), branches });
            bytes = levels[level].iter().copied().zip((0..).step_by(examples.len())).collect();
        }
        Some(stages)
    }
}
