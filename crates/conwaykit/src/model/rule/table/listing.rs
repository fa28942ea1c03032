//! The `@TREE` section, which lists the nodes of a tree.

use super::section::{Line, leading_number, number_of_states, read_lines};
use super::tree::place::{C, E, N, NE, NW, S, SE, SW, W};
use super::tree::{DecisionTree, TreeBuilder};
use crate::runtime::{Error, Result, expected};

/// The places at which the levels look, for a cell with so many neighbours.
pub(super) fn order_for(neighbours: u32) -> Option<Vec<usize>> {
    match neighbours {
        4 => Some(vec![N, W, E, S, C]),
        8 => Some(vec![NW, NE, SW, SE, N, W, E, S, C]),
        _ => None,
    }
}

#[derive(Default)]
struct Reader {
    states: Option<u32>,
    order: Option<Vec<usize>>,
    count: Option<u32>,
    builder: TreeBuilder,
    /// The depth of each node of the file, and where it starts in the tree.
    nodes: Vec<(u32, u32)>,
}

impl Reader {
    fn read_setting(&mut self, key: &str, value: &str) -> Result<()> {
        match key.to_ascii_lowercase().as_str() {
            _ if !self.nodes.is_empty() => return Err(Error::invalid("the settings must come before the nodes")),
            "num_states" => self.states = Some(number_of_states(value)?),
            "num_neighbors" => {
                let order = leading_number(value).and_then(order_for);
                self.order = Some(order.ok_or_else(|| expected("4 or 8 neighbours", value))?);
            }
            "num_nodes" => {
                self.count = Some(leading_number(value).ok_or_else(|| expected("a number of nodes", value))?)
            }
            _ => return Err(expected("num_states, num_neighbors or num_nodes", key)),
        }
        Ok(())
    }

    fn read_node(&mut self, line: &str) -> Result<()> {
        let (Some(states), Some(order)) = (self.states, &self.order) else {
            return Err(Error::invalid("num_states and num_neighbors must come before the nodes"));
        };
        let numbers: Vec<u32> = line.split_whitespace().map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
        if numbers.len() != 1 + states as usize || !(1..=order.len()).contains(&(numbers[0] as usize)) {
            return Err(expected(&format!("a depth from 1 to {} and {states} numbers", order.len()), line));
        }
        let depth = numbers[0];
        let branch = |&number: &u32| match self.nodes.get(number as usize) {
            _ if depth == 1 && number < states => Ok(number),
            _ if depth == 1 => Err(Error::invalid(format!("there is no state {number} in a rule of {states}"))),
            Some(&(below, start)) if below + 1 == depth => Ok(start),
            _ => Err(Error::invalid(format!("node {number} is no earlier node of depth {}", depth - 1))),
        };
        let branches = numbers[1..].iter().map(branch).collect::<Result<_>>()?;
        self.nodes.push((depth, self.builder.node(order.len() - depth as usize, branches)?));
        Ok(())
    }
}

pub(super) fn read(section: &mut &[Line]) -> Result<DecisionTree> {
    let mut reader = Reader::default();
    read_lines(section, |line| match line.split_once('=') {
        Some((key, value)) => reader.read_setting(key.trim(), value.trim()),
        None => reader.read_node(line),
    })?;
    let (found, last) = (reader.nodes.len() as u32, section[section.len() - 1].0);
    match (reader.states, reader.order, reader.nodes.last(), reader.count) {
        (.., Some(count)) if count != found => {
            Err(Error::invalid(format!("the tree has {found} nodes, but num_nodes is {count}")).at_line(last))
        }
        (Some(states), Some(order), Some(&(depth, root)), _) if depth as usize == order.len() => {
            Ok(reader.builder.finish(states, order, root))
        }
        _ => Err(Error::invalid("the tree must end with its root, the deepest node").at_line(last)),
    }
}

/// The section for a tree in the order of [`order_for`], whose nodes are on these levels.
pub(super) fn write(tree: &DecisionTree, levels: &[usize]) -> String {
    let (states, neighbours) = (tree.states, tree.order.len() - 1);
    let mut text = format!("@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={}\n", levels.len());
    for (branches, level) in tree.branches.chunks(states as usize).zip(levels) {
        let depth = tree.order.len() - level;
        text += &depth.to_string();
        for branch in branches {
            text += &format!(" {}", if depth == 1 { *branch } else { branch / states });
        }
        text.push('\n');
    }
    text
}
