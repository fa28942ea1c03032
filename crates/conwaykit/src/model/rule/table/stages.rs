//! A small decision tree as tables of bytes, which a vector of cells goes down a level at a time.

use super::DecisionTree;

/// A table of at most 256 bytes, in the pieces that one shuffle looks up.
pub(crate) type Pieces = Vec<[u8; 16]>;

/// One level of a tree. A cell that is at `node` goes on to `branches[node + classes[state]]`, given the state that it
/// sees. The root is 0, and the last level leads to the next state.
#[derive(Clone)]
pub(crate) struct Stage {
    /// The place in the 3×3 block that it looks at.
    pub(crate) place: usize,
    /// States share a class if no node of this level tells them apart.
    pub(crate) classes: Pieces,
    pub(crate) branches: Pieces,
}

fn pieces(bytes: impl Iterator<Item = usize>) -> Pieces {
    let mut bytes: Vec<u8> = bytes.map(|byte| byte as u8).collect();
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    bytes.as_chunks().0.to_vec()
}

/// Where an item is in a list, to which it is added if it is new.
fn number_of<T: PartialEq>(item: T, known: &mut Vec<T>) -> usize {
    known.iter().position(|other| *other == item).unwrap_or_else(|| {
        known.push(item);
        known.len() - 1
    })
}

/// Nothing, if some level has more branches than a byte can number.
pub(super) fn stages_of(tree: &DecisionTree) -> Option<Vec<Stage>> {
    let (mut nodes, mut levels) = (vec![tree.root as usize], Vec::new());
    for &place in &tree.order {
        let branches_on = |state| nodes.iter().map(|node| tree.branches[node + state] as usize).collect::<Vec<_>>();
        let mut by_class = Vec::new();
        let classes = pieces((0..tree.states as usize).map(|state| number_of(branches_on(state), &mut by_class)));
        if nodes.len() * by_class.len() > 256 {
            return None;
        }
        let by_node = (0..nodes.len()).flat_map(|node| by_class.iter().map(move |branches| branches[node]));
        let mut below = Vec::new();
        let branches: Vec<usize> = by_node.map(|branch| number_of(branch, &mut below)).collect();
        levels.push((place, classes, by_class.len(), branches));
        nodes = below;
    }
    // What a byte holds for each node of the level below. Below the last level are the states.
    let (mut bytes, mut stages) = (nodes, Vec::new());
    for (place, classes, class_count, branches) in levels.into_iter().rev() {
        stages.insert(0, Stage { place, classes, branches: pieces(branches.iter().map(|&node| bytes[node])) });
        bytes = (0..branches.len()).step_by(class_count).collect();
    }
    Some(stages)
}
