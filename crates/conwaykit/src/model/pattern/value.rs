//! Cells on the endless plane, as a value.

use std::fmt;
use std::hash::{Hash, Hasher};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::band::Band;
use super::tree::{LazyTree, Operation, Tree};
use crate::model::geometry::{Orientation, Rect, View};
use crate::model::grid::states::marks_for;
use crate::model::lazy_marks::LazyMarks;
use crate::model::rule::Rule;
use crate::model::topology::{Edges, Topology};
use crate::runtime::{Error, Options, Result};

/// The widest tube or strip, which keeps the coordinates across one well within 64 bits.
const MAX_ACROSS: u64 = 1 << 60;

/// Cells on the endless plane, or on an endless tube or strip, under a rule.
///
/// As in Golly, x grows to the right and y downwards. A clone shares its storage, and repeated
/// parts are stored once, so a pattern can have far more cells than memory has bits. Two patterns
/// are equal if they have the same cells in the same places, rule and topology.
///
/// Under a rule with birth on 0 neighbours the [background](Pattern::background) comes alive, and
/// the pattern's cells are then those that differ from it.
///
/// ```
/// use conwaykit::{BigInt, BigUint, Pattern};
///
/// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// assert_eq!(glider.evolve(4u32)?, glider.shift(1, 1));
///
/// let far = BigInt::from(1) << 198u32;
/// assert_eq!(glider.evolve(BigUint::from(1u32) << 200u32)?, glider.shift(far.clone(), far));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone)]
pub struct Pattern {
    /// The cells that are not in state 0, and as many further [planes](super::planes) as the rule needs.
    pub(crate) tree: LazyTree,
    pub(super) marks: Vec<LazyTree>,
    pub(in crate::model) lazy_marks: LazyMarks,
    rule: Rule,
    topology: Topology,
    generation: BigUint,
}

fn empty_marks(rule: &Rule) -> Vec<LazyTree> {
    (0..marks_for(rule)).map(|_| Tree::empty().into()).collect()
}

impl Pattern {
    /// The empty plane under Life.
    pub fn new() -> Self {
        Self::of_tree(Tree::empty())
    }

    pub(super) fn of_tree(tree: Tree) -> Self {
        let (tree, marks, lazy_marks) = (tree.into(), Vec::new(), LazyMarks::default());
        Self { tree, marks, lazy_marks, rule: Rule::life(), topology: Topology::Plane, generation: BigUint::ZERO }
    }

    /// Other cells, all in state 1.
    pub(crate) fn with_tree(&self, tree: impl Into<LazyTree>) -> Self {
        Self {
            tree: tree.into(),
            marks: empty_marks(&self.rule),
            lazy_marks: LazyMarks::default(),
            rule: self.rule.clone(),
            topology: self.topology,
            generation: self.generation.clone(),
        }
    }

    /// The cells of `other` with this pattern's rule, which must have their states, and its topology and generation.
    pub(crate) fn with_cells_of(&self, other: &Self) -> Self {
        self.with_trees(other.trees().cloned())
    }

    /// The same cells under another rule, which must have a meaning on two axes, and the state of every cell.
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        rule.check_axes(2)?;
        self.check_states_under(&rule)?;
        Ok(self.under(rule))
    }

    /// As [`Pattern::with_rule`], for a rule that is known to suit.
    pub(super) fn under(self, rule: Rule) -> Self {
        let mut marks = empty_marks(&rule);
        marks.iter_mut().zip(self.marks).for_each(|(marks, own)| *marks = own);
        Self { rule, marks, ..self }
    }

    /// The same cells on the plane, or on a tube or strip that holds them all. One that is `across`
    /// cells wide starts at `-(across / 2)`.
    pub fn with_topology(self, topology: Topology) -> Result<Self> {
        if topology.is_finite() {
            return Err(Error::invalid(format!("the topology '{topology}' is finite, so it needs a size")));
        }
        if let Some(band) = Band::of(topology) {
            let across = band.across;
            if !(1..=MAX_ACROSS).contains(&(across as u64)) {
                return Err(Error::invalid(format!("a {topology} is from 1 to 2^60 cells across, not {across}")));
            }
            if let Some(bounds) = self.bounding_box().filter(|bounds| !band.beside(bounds).contains(bounds)) {
                let (axis, first, last) = (["x", "y"][band.axis], band.start, band.start + across as i64 - 1);
                return Err(Error::invalid(format!(
                    "the pattern is {bounds}, so it has cells outside the {topology}, where {axis} is {first} to {last}"
                )));
            }
        }
        Ok(Self { topology, ..self })
    }

    /// The same cells, counted as another generation.
    #[must_use]
    pub fn with_generation(self, generation: impl Into<BigUint>) -> Self {
        Self { generation: generation.into(), ..self }
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The plane, a tube or a strip.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// How many generations the pattern has been advanced.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Whether the endless background is alive now. Under a rule with birth on 0 it is alive at odd
    /// generations, and at all of them if a cell with every neighbour alive survives.
    pub fn background(&self) -> bool {
        self.rule.backgrounds()[usize::from(self.generation.is_odd())]
    }

    /// Whether it has no cells.
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Whether it has a cell at (`x`, `y`), in any state but 0.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        self.tree.get(&[x.into(), y.into()])
    }

    /// The number of cells.
    pub fn population(&self) -> BigUint {
        self.tree.population()
    }

    /// The smallest rectangle that holds every cell, or nothing if there is none.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.tree.bounding_box()
    }

    /// A shade for each pixel of a view, in row order: 0 only if it is empty, up to 255 if it is full.
    pub fn shades(&self, view: &View) -> Vec<u8> {
        self.tree.shades(view)
    }

    /// The bytes in which the cells are stored.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        self.trees().map(|tree| tree.squares.bytes()).sum()
    }

    /// A hash of the cells that is the same wherever they lie.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.trees().fold(0, |hash: u64, tree| hash.rotate_left(7) ^ tree.fingerprint())
    }

    /// The pattern moved `x` cells right and `y` cells down. On the plane this takes no time. Cells
    /// go round a tube, and those that leave a strip are lost.
    #[must_use]
    pub fn shift(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        self.changed(&[x.into(), y.into()], Self::shifted)
    }

    /// Makes a change to the cells, and puts it off for their lazy marks.
    fn changed<T: Clone + Send + Sync + 'static>(&self, how: &T, change: fn(&Self, &T) -> Self) -> Self {
        Self { lazy_marks: self.lazy_marks.changed(self.topology, how, change), ..change(self, how) }
    }

    pub(in crate::model) fn shifted(&self, by: &[BigInt; 2]) -> Self {
        let Some(band) = Band::of(self.topology).filter(|band| band.wraps) else {
            return self.with_each(|tree| tree.moved(by)).confined();
        };
        let mut by = by.clone();
        by[band.axis] = by[band.axis].mod_floor(&band.across.into());
        self.with_each(|tree| {
            let moved = tree.shifted(&by);
            let wrapped = moved.shifted(&band.crossing(-BigInt::from(band.across)));
            moved.overlaid(&wrapped, &band.beside(&moved.extent()))
        })
    }

    /// The pattern turned clockwise about the cell (0, 0) by this many right angles. A tube or
    /// strip turns with it, about its own middle. The rule stays as it is.
    #[must_use]
    pub fn rotate(&self, quarter_turns: i32) -> Self {
        self.orient(Orientation::rotation(quarter_turns))
    }

    /// The pattern turned or mirrored. A tube or strip goes with it, about its own middle. The rule stays as it is.
    #[must_use]
    pub fn orient(&self, orientation: Orientation) -> Self {
        self.changed(&orientation, Self::oriented)
    }

    fn oriented(&self, &orientation: &Orientation) -> Self {
        if orientation == Orientation::Identity {
            return self.clone();
        }
        let mut image = self.with_each(|tree| tree.oriented(orientation));
        let (Topology::Tube { edges, .. } | Topology::Strip { edges, .. }) = &mut image.topology else { return image };
        if orientation.transposes() {
            *edges = if *edges == Edges::LeftRight { Edges::TopBottom } else { Edges::LeftRight };
        }
        // The middle of an even band lies between two cells.
        let is_flipped_across = orientation.flips()[usize::from(*edges == Edges::TopBottom)];
        match Band::of(image.topology) {
            Some(band) if is_flipped_across && band.across.is_even() => {
                image.with_each(|tree| tree.moved(&band.crossing(-1)))
            }
            _ => image,
        }
    }

    /// The cells within a rectangle.
    #[must_use]
    pub fn crop(&self, area: &Rect) -> Self {
        self.changed(area, |cells, area| cells.with_each(|tree| tree.cropped(area)))
    }

    /// The cells that are in either pattern. Here and in the other set operations, the rule,
    /// topology and generation are those of `self`. A cell that is in both takes its state from `other`.
    /// It fails if the rule lacks such a state, or if they lie over 2^4096 cells apart.
    pub fn union(&self, other: &Self) -> Result<Self> {
        let mut union = self.joined(Operation::Union, other, Self::union)?;
        // Marks that are brought in need a rule that keeps them.
        if !other.lazy_marks.is_none() && other.rule == self.rule && !self.rule.hides_marks() {
            union.rule = other.rule.clone();
        }
        Ok(union)
    }

    /// The cells that are in just one of the two patterns. It fails where [`Pattern::union`] does.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.joined(Operation::SymmetricDifference, other, Self::symmetric_difference)
    }

    /// The cells that are in both patterns, in the states that they have here.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        let lazy_marks = LazyMarks::joined([self, other], |ours, theirs| Ok(ours.intersection(theirs)));
        Self { lazy_marks, ..self.with_each(|tree| tree.masked(&other.tree, |ours, theirs| ours & theirs)) }
    }

    /// The cells that are not in `other`.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        self.joined(Operation::Difference, other, |ours, theirs| Ok(ours.difference(theirs)))
            .expect("a difference spans no more than the pattern does")
    }

    /// `join` is the same operation, for the lazy marks.
    fn joined(&self, operation: Operation, other: &Self, join: fn(&Self, &Self) -> Result<Self>) -> Result<Self> {
        let lazy_marks = LazyMarks::joined([self, other], join);
        if operation != Operation::Difference {
            other.check_states_under(&self.rule)?;
        }
        let other = self.with_cells_of(other).confined();
        let tree = self.tree.apply(operation, &other.tree)?;
        Ok(Self { marks: self.joined_marks(operation, &other, &tree)?, lazy_marks, ..self.with_tree(tree) })
    }

    /// Those cells that exist on an endless topology, on that.
    pub(in crate::model) fn confined_to(self, topology: Topology) -> Self {
        Self { topology, ..self }.confined()
    }

    /// Those cells that exist on its topology.
    pub(crate) fn confined(self) -> Self {
        match Band::of(self.topology) {
            Some(band) => self.with_each(|tree| tree.cropped(&band.beside(&tree.extent()))),
            None => self,
        }
    }
}

impl Default for Pattern {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(ours, theirs): (&LazyTree, &LazyTree)| {
            ours.bounding_box() == theirs.bounding_box()
                && ours.population() == theirs.population()
                && ours.masked(theirs, |ours, theirs| ours & !theirs).is_empty()
        };
        (&self.rule, self.topology, self.background()) == (&other.rule, other.topology, other.background())
            && self.trees().zip(other.trees()).all(is_same)
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.rule, self.topology, self.bounding_box(), self.fingerprint()).hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { topology, rule, generation, .. }, population) = (self, self.population());
        write!(f, "Pattern({topology}, {rule}, generation {generation}, population {population}")?;
        let Some(bounds) = self.bounding_box() else { return f.write_str(")") };
        write!(f, ", {bounds})")?;
        if (&bounds.width).max(&bounds.height) <= &BigUint::from(64u32)
            && let Ok(grid) = self.to_grid(&bounds, &Options::new())
        {
            write!(f, "\n{}", if rule.states() == 2 { grid.rows().join("\n") } else { grid.to_string() })?;
        }
        Ok(())
    }
}
