//! The square that holds the whole pattern, and its copying to and from a [`Tree`].

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::bits::{interleaved, rows};
use super::collect::Marks;
use super::finder::Finder;
use super::layers::Layers;
use super::shapes::{Shaper, parts};
use super::store::{Stop, Store};
use crate::model::pattern::tree::{EMPTY, Id, LEAF_FLAG, LEAF_LEVEL, Squares, Tree, side};

#[derive(Clone)]
pub(super) struct Root {
    pub(super) layers: Layers,
    pub(super) level: u32,
    pub(super) corner: [BigInt; 2],
}

impl Root {
    pub(super) fn load(finder: &mut Finder, tree: &Tree) -> Result<Self, Stop> {
        let [leaf_count, quad_count] = tree.squares.counts().map(|count| count as Id);
        let leaves = (0..leaf_count).map(|number| finder.find_leaf(&interleaved(tree.squares.leaf(number))));
        let (leaves, mut nodes) = (leaves.collect::<Result<Vec<_>, _>>()?, vec![EMPTY]);
        let loaded =
            |nodes: &[Id], id: Id| if id & LEAF_FLAG == 0 { nodes } else { &leaves }[(id & !LEAF_FLAG) as usize];
        for id in 1..quad_count {
            nodes.push(finder.find(tree.squares.quad(id).map(|id| loaded(&nodes, id)))?);
        }
        let id = loaded(&nodes, tree.root);
        let id = if tree.level == LEAF_LEVEL { finder.find([id, EMPTY, EMPTY, EMPTY])? } else { id };
        Ok(Self { layers: [id, EMPTY], level: tree.level.max(LEAF_LEVEL + 1), corner: tree.corner.clone() })
    }

    /// A copy of one layer.
    pub(super) fn tree(&self, store: &Store, layer: usize) -> Tree {
        let root = self.layers[layer];
        if root == EMPTY {
            return Tree::empty();
        }
        let (marks, stored) = (Marks::new(store, [root], false), store.squares());
        let rank = |id| marks.renamed(id).unwrap_or(EMPTY);
        let mut squares = Squares::with_capacity(marks.counts[1], marks.counts[0]);
        for id in marks.members(true) {
            squares.push_leaf(rows(&stored.leaf(id)));
        }
        // A tree lists a square after its quarters, which the numbers of several threads do not.
        let (mut copies, mut path) = (vec![EMPTY; marks.counts[0]], vec![root]);
        while let Some(&id) = path.last() {
            let quad = stored.node(id).quad();
            let copy = quad.map(|id| if id & LEAF_FLAG == 0 { copies[rank(id) as usize] } else { rank(id) });
            match (0..4).find(|&quarter| quad[quarter] != EMPTY && copy[quarter] == EMPTY) {
                Some(missing) => path.push(quad[missing]),
                None => {
                    copies[rank(id) as usize] = squares.push_quad(copy);
                    path.pop();
                }
            }
        }
        let (root, corner) = (copies[rank(root) as usize], self.corner.clone());
        Tree { squares: Arc::new(squares), root, level: self.level, corner }
    }

    /// Widens it until the cells lie in the middle quarter of the side, and cannot outrun the middle half.
    pub(super) fn make_room(&mut self, finder: &mut Finder, generations: &BigUint) -> Result<(), Stop> {
        let level = u64::from(self.level).max((generations - 1u32).bits() + 1) + 2;
        while u64::from(self.level) < level {
            for layer in &mut self.layers {
                let mut quad = finder.quad(*layer);
                for quarter in 0..4 {
                    let mut parts = [EMPTY; 4];
                    parts[3 - quarter] = quad[quarter];
                    quad[quarter] = finder.find(parts)?;
                }
                *layer = finder.find(quad)?;
            }
            self.corner.iter_mut().for_each(|start| *start -= side(self.level - 1));
            self.level += 1;
        }
        Ok(())
    }

    pub(super) fn narrow_to(&mut self, middle: Layers) {
        self.corner.iter_mut().for_each(|start| *start += side(self.level - 2));
        (self.layers, self.level) = (middle, self.level - 1);
    }

    /// Drops empty rims.
    pub(super) fn trim(&mut self, shaper: &mut Shaper) -> Result<(), Stop> {
        while self.level > LEAF_LEVEL + 1 && self.layers.iter().all(|&layer| has_empty_rim(&shaper.finder, layer)) {
            let middle = [shaper.middle(self.layers[0], self.level)?, shaper.middle(self.layers[1], self.level)?];
            self.narrow_to(middle);
        }
        Ok(())
    }
}

fn has_empty_rim(finder: &Finder, id: Id) -> bool {
    let [top, upper, lower, bottom] = parts(finder, id);
    [top, bottom, [upper[0], upper[3], lower[0], lower[3]]] == [[EMPTY; 4]; 3]
}
