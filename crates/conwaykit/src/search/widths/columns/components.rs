//! The strongly connected components of the graph, within one of which every closed walk stays.

use num_integer::gcd;

use super::graph::{Graph, Node};
use crate::runtime::{Limit, Result};

pub(super) struct Component {
    /// The busiest first.
    pub(super) nodes: Vec<Node>,
    /// The greatest common divisor of the lengths of its closed walks.
    pub(super) stride: usize,
}

/// The components that have a closed walk with every mark, least stride first. This is Kosaraju's algorithm.
pub(super) fn with_all_marks(graph: &Graph, limit: &Limit) -> Result<Vec<Component>> {
    const UNSEEN: Node = Node::MAX;
    let mut components = Vec::new();
    let (mut roots, mut depths) = (vec![UNSEEN; graph.len()], vec![0u32; graph.len()]);
    let (mut nodes, mut steps) = (Vec::new(), 0);
    for root in finishing_order(graph, limit)?.into_iter().rev() {
        if roots[root as usize] != UNSEEN {
            continue;
        }
        roots[root as usize] = root;
        nodes.clear();
        nodes.push(root);
        let (mut stride, mut marks, mut done) = (0, 0, 0);
        while let Some(&node) = nodes.get(done) {
            (done, steps) = (done + 1, steps + 1);
            limit.check_at(steps)?;
            marks |= graph.marks[node as usize];
            let depth = depths[node as usize] + 1;
            for &before in graph.predecessors.of(node) {
                if roots[before as usize] == UNSEEN {
                    (roots[before as usize], depths[before as usize]) = (root, depth);
                    nodes.push(before);
                } else if roots[before as usize] == root && stride != 1 {
                    // Any two ways from a node to the root differ by a multiple of the stride.
                    stride = gcd(stride, depth.abs_diff(depths[before as usize]));
                }
            }
        }
        if stride > 0 && marks == graph.all_marks {
            let traffic = |node| graph.successors.of(node).len() * graph.predecessors.of(node).len();
            nodes.sort_by_cached_key(|&node| (usize::MAX - traffic(node), node));
            components.push(Component { nodes: nodes.clone(), stride: stride as usize });
        }
    }
    components.sort_by_key(|component| (component.stride, component.nodes.len()));
    Ok(components)
}

/// The nodes in the order in which a depth-first search is done with them.
fn finishing_order(graph: &Graph, limit: &Limit) -> Result<Vec<Node>> {
    let (mut order, mut is_seen) = (Vec::with_capacity(graph.len()), vec![false; graph.len()]);
    let mut path: Vec<(Node, u32)> = Vec::new();
    for root in graph.nodes() {
        if !std::mem::replace(&mut is_seen[root as usize], true) {
            path.push((root, 0));
        }
        while let Some((node, tried)) = path.last_mut() {
            let Some(&after) = graph.successors.of(*node).get(*tried as usize) else {
                order.push(*node);
                path.pop();
                limit.check_at(order.len())?;
                continue;
            };
            *tried += 1;
            if !std::mem::replace(&mut is_seen[after as usize], true) {
                path.push((after, 0));
            }
        }
    }
    Ok(order)
}
