//! Leaves for rules of many states, and copying a pattern's planes to and from squares of them.

mod bytes;
mod digits;

use hashbrown::HashMap;

use super::finder::Finder;
use super::leaves::Leaves;
use super::root::Root;
use super::store::{Squares, Stop};
use crate::kernel::Adjacent;
use crate::model::grid::states::{MAX_PLANES, marks_for};
use crate::model::pattern::tree::{Builder, EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Tree, descend};
use crate::model::{Family, Rule};
use crate::runtime::simd::Level;
use bytes::Bytes;
use digits::Digits;

/// The same square of each of a pattern's planes.
type Planes<T> = [T; MAX_PLANES];

/// Leaves that are no larger than a tree's.
pub(super) trait StateLeaves: Leaves {
    /// The words of a leaf.
    fn words(&self) -> usize;

    /// The square, of a tree's leaf's size, that has these cells.
    fn store(&self, finder: &mut Finder, planes: &Planes<Leaf>) -> Result<Id, Stop>;

    /// The cells of such a square.
    fn fetch(&self, squares: Squares, id: Id) -> Planes<Leaf>;
}

/// The leaves for a rule, unless it is two-state or its range is too long for HashLife.
pub(super) fn leaves_for(rule: &Rule, level: Level) -> Option<Box<dyn StateLeaves>> {
    match rule.family() {
        Family::Binary(_) => None,
        Family::Generations(rule) => Some(Box::new(Digits::new(rule, level))),
        _ => Some(Box::new(Bytes { rule: Adjacent::new(rule)?, planes: 1 + marks_for(rule) })),
    }
}

/// The planes of a pattern, on one square that is larger than a leaf.
pub(super) fn aligned<'a>(mut planes: impl Iterator<Item = &'a Tree>) -> Vec<Tree> {
    let Some(live) = planes.next() else { return Vec::new() };
    let window = |plane: &Tree| plane.window(live.corner.clone(), live.level.max(LEAF_LEVEL + 1));
    std::iter::once(live).chain(planes).map(window).collect()
}

struct Loader<'a, 'b> {
    finder: &'a mut Finder<'b>,
    leaves: &'a dyn StateLeaves,
    trees: &'a [Tree],
    loaded: HashMap<Planes<Id>, Id>,
}

impl Loader<'_, '_> {
    fn square(&mut self, ids: Planes<Id>, level: u32) -> Result<Id, Stop> {
        if let Some(&id) = self.loaded.get(&ids) {
            return Ok(id);
        }
        let id = if level == LEAF_LEVEL { self.leaf(ids) } else { descend(level, || self.quad(ids, level)) }?;
        self.loaded.insert(ids, id);
        Ok(id)
    }

    /// Not inlined, to keep the cells out of every frame of the recursion.
    #[inline(never)]
    fn leaf(&mut self, ids: Planes<Id>) -> Result<Id, Stop> {
        let mut planes = [[0; LEAF_SIDE]; MAX_PLANES];
        for ((leaf, tree), id) in planes.iter_mut().zip(self.trees).zip(ids) {
            *leaf = *tree.squares.leaf(id);
        }
        self.leaves.store(self.finder, &planes)
    }

    fn quad(&mut self, ids: Planes<Id>, level: u32) -> Result<Id, Stop> {
        let mut quad = [EMPTY; 4];
        for (quarter, id) in quad.iter_mut().enumerate() {
            let mut parts = ids;
            parts.iter_mut().zip(self.trees).for_each(|(id, tree)| *id = tree.squares.quad(*id)[quarter]);
            *id = self.square(parts, level - 1)?;
        }
        self.finder.find(quad)
    }
}

struct Unloader<'a> {
    squares: Squares<'a>,
    leaves: &'a dyn StateLeaves,
    builders: Vec<Builder>,
    unloaded: HashMap<Id, Planes<Id>>,
}

impl Unloader<'_> {
    fn square(&mut self, id: Id, level: u32) -> Planes<Id> {
        if let Some(&ids) = self.unloaded.get(&id) {
            return ids;
        }
        let ids = if level == LEAF_LEVEL { self.leaf(id) } else { descend(level, || self.quad(id, level)) };
        self.unloaded.insert(id, ids);
        ids
    }

    #[inline(never)]
    fn leaf(&mut self, id: Id) -> Planes<Id> {
        let (planes, mut ids) = (self.leaves.fetch(self.squares, id), [EMPTY; MAX_PLANES]);
        for ((id, builder), leaf) in ids.iter_mut().zip(&mut self.builders).zip(&planes) {
            *id = builder.leaf(leaf);
        }
        ids
    }

    fn quad(&mut self, id: Id, level: u32) -> Planes<Id> {
        let quarters = self.squares.node(id).quad().map(|id| self.square(id, level - 1));
        let mut ids = [EMPTY; MAX_PLANES];
        for (plane, builder) in self.builders.iter_mut().enumerate() {
            ids[plane] = builder.quad(quarters.map(|ids| ids[plane]));
        }
        ids
    }
}

impl Root {
    /// The trees must be [`aligned`].
    pub(super) fn load_planes(finder: &mut Finder, leaves: &dyn StateLeaves, trees: &[Tree]) -> Result<Self, Stop> {
        let roots = std::array::from_fn(|plane| trees.get(plane).map_or(EMPTY, |tree| tree.root));
        let (level, corner) = (trees[0].level, trees[0].corner.clone());
        let mut loader = Loader { finder, leaves, trees, loaded: HashMap::from([([EMPTY; MAX_PLANES], EMPTY)]) };
        Ok(Self { layers: [loader.square(roots, level)?, EMPTY], level, corner })
    }

    /// A copy of the first so many planes.
    pub(super) fn planes(&self, squares: Squares, leaves: &dyn StateLeaves, count: usize) -> Vec<Tree> {
        let (builders, unloaded) =
            ((0..count).map(|_| Builder::new()).collect(), [(EMPTY, [EMPTY; MAX_PLANES])].into());
        let mut unloader = Unloader { squares, leaves, builders, unloaded };
        let roots = unloader.square(self.layers[0], self.level);
        let finish = |(builder, root): (Builder, Id)| builder.finish(root, self.level, self.corner.clone());
        unloader.builders.into_iter().zip(roots).map(finish).collect()
    }
}

/// Makes a pattern's planes out of the binary digits of its states, which are in the planes after the first.
fn mark_digits(planes: &mut Planes<Leaf>) {
    for y in 0..LEAF_SIDE {
        let live = planes.iter().fold(0, |live, plane| live | plane[y]);
        planes[0][y] = live;
        planes[1][y] ^= live;
    }
}
