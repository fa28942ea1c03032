//! A tree with set operations that wait to be applied.
//!
//! Joining two trees builds a new one, so adding small parts to a large pattern one at a time would
//! take time in the square of their number. Instead the parts wait in layers, and two layers are joined
//! only when they are of like size, as the digits of a counter carry. Each part is then rebuilt a
//! logarithmic number of times. What is left is joined when the cells are first looked at.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;

use super::{MAX_LEVEL, Tree};
use crate::runtime::Result;

/// A set operation of which a series can be gathered: a - b - c is a - (b | c).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Union,
    SymmetricDifference,
    Difference,
}

impl Operation {
    fn apply(self, tree: &Tree, operand: &Tree) -> Result<Tree> {
        match self {
            Self::Union => tree.merged(operand, |ours, theirs| ours | theirs),
            Self::SymmetricDifference => tree.merged(operand, |ours, theirs| ours ^ theirs),
            Self::Difference => Ok(tree.masked(operand, |ours, theirs| ours & !theirs)),
        }
    }

    /// Joins the top two layers. The lowest is what the operation acts on, and the rest are its operands.
    fn join_top(self, layers: &mut Vec<Tree>) {
        let operation = if self == Self::Difference && layers.len() > 2 { Self::Union } else { self };
        if let [.., below, top] = &mut layers[..] {
            *below = operation.apply(below, top).expect("layers lie near the origin");
            layers.pop();
        }
    }
}

/// A set of cells, which reads as a [`Tree`].
#[derive(Clone, derive_more::From)]
pub(crate) enum LazyTree {
    #[from]
    Whole(Tree),
    Layered(Arc<Layers>),
}

pub(crate) struct Layers {
    operation: Operation,
    /// Each is over twice the size of the next.
    trees: Vec<Tree>,
    whole: OnceLock<Tree>,
}

/// Whether a tree lies so near the origin that joining it to others like it cannot fail.
fn is_near(tree: &Tree) -> bool {
    tree.level <= MAX_LEVEL / 2 && tree.corner.iter().all(|start| start.bits() <= u64::from(MAX_LEVEL / 2))
}

fn dwarfs(large: &Tree, small: &Tree) -> bool {
    large.squares.bytes() > 2 * small.squares.bytes()
}

impl LazyTree {
    /// The cells of `self` with the operation and `other` applied to them.
    pub(in crate::model::pattern) fn apply(&self, operation: Operation, other: &Self) -> Result<Self> {
        let is_swapped = operation != Operation::Difference && dwarfs(other.lowest(), self.lowest());
        let (base, operand): (&Self, &Tree) = if is_swapped { (other, self) } else { (self, other) };
        let mut trees = match base.waiting() {
            Some(layers) if layers.operation == operation => layers.trees.clone(),
            _ => vec![Tree::clone(base)],
        };
        trees.push(operand.clone());
        if !trees.iter().all(is_near) {
            return operation.apply(self, other).map(Self::Whole);
        }
        while let [.., below, top] = &trees[..]
            && !dwarfs(below, top)
        {
            operation.join_top(&mut trees);
        }
        Ok(Self::of(operation, trees))
    }

    /// As [`Tree::shifted`], leaving the layers as they are.
    pub(in crate::model::pattern) fn moved(&self, by: &[BigInt; 2]) -> Self {
        if let Some(layers) = self.waiting() {
            let trees: Vec<_> = layers.trees.iter().map(|tree| tree.shifted(by)).collect();
            if trees.iter().all(is_near) {
                return Self::of(layers.operation, trees);
            }
        }
        Self::Whole(self.shifted(by))
    }

    fn of(operation: Operation, mut trees: Vec<Tree>) -> Self {
        if trees.len() == 1 {
            return Self::Whole(trees.remove(0));
        }
        Self::Layered(Arc::new(Layers { operation, trees, whole: OnceLock::new() }))
    }

    /// The layers, unless they have been joined.
    fn waiting(&self) -> Option<&Layers> {
        match self {
            Self::Layered(layers) if layers.whole.get().is_none() => Some(layers),
            _ => None,
        }
    }

    fn lowest(&self) -> &Tree {
        match self.waiting() {
            Some(layers) => &layers.trees[0],
            None => self,
        }
    }
}

impl Deref for LazyTree {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        match self {
            Self::Whole(tree) => tree,
            Self::Layered(layers) => layers.whole.get_or_init(|| {
                let mut trees = layers.trees.clone();
                while trees.len() > 1 {
                    layers.operation.join_top(&mut trees);
                }
                trees.remove(0)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::model::pattern::Pattern;
    use crate::testing::Dice;

    fn scattered(dice: &mut Dice, count: usize) -> BTreeSet<(i64, i64)> {
        (0..count).map(|_| (dice.below(40) as i64 * 9 - 200, dice.below(40) as i64 * 9 - 150)).collect()
    }

    #[test]
    fn any_series_of_operations_gives_the_cells_that_sets_give() {
        let mut dice = Dice::new(1);
        for _ in 0..20 {
            let mut cells = scattered(&mut dice, 400);
            let (mut pattern, mut kind) = (Pattern::from_cells(cells.clone()).unwrap(), dice.below(5));
            let mut earlier = Vec::new();
            for _ in 0..60 {
                let count = dice.pick(&[0, 1, 1, 1, 2, 3, 9, 30]);
                let part = scattered(&mut dice, count);
                let other = Pattern::from_cells(part.clone()).unwrap();
                (pattern, cells) = match kind {
                    0 => (pattern.union(&other).unwrap(), &cells | &part),
                    1 => (other.union(&pattern).unwrap(), &cells | &part),
                    2 => (pattern.difference(&other), &cells - &part),
                    3 => (pattern.symmetric_difference(&other).unwrap(), &cells ^ &part),
                    _ => (other.symmetric_difference(&pattern).unwrap(), &cells ^ &part),
                };
                if dice.below(8) == 0 {
                    kind = dice.below(5);
                    (pattern, cells) = (pattern.shift(9, -9), cells.iter().map(|(x, y)| (x + 9, y - 9)).collect());
                }
                earlier.push((pattern.clone(), cells.clone()));
            }
            for (pattern, cells) in earlier {
                assert_eq!(pattern.coordinates().unwrap().collect::<BTreeSet<_>>(), cells);
            }
        }
    }

    #[test]
    fn a_small_part_leaves_a_large_pattern_unbuilt() {
        let large = Pattern::from_cells(scattered(&mut Dice::new(2), 1000)).unwrap();
        let part = Pattern::from_cells([(1, 1)]).unwrap();
        for grown in [large.union(&part).unwrap(), part.union(&large).unwrap(), large.difference(&part).shift(1, 1)] {
            assert!(std::sync::Arc::ptr_eq(&grown.tree.lowest().squares, &large.tree.squares));
        }
    }
}
