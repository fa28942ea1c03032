//! HashLife: never work out the same future twice.
//!
//! Influence travels at most one cell a generation, so a square of side 4n fixes its middle square
//! of side 2n for the next n generations, whatever lies outside. Each distinct square is stored
//! once, with that answer. Repetitive patterns become lookups; chaotic ones run faster as tiles.
//!
//! A run is cut into steps that double in length, so that an interruption loses at most half of it.
//! When the store is full, the recursion unwinds, the store is collected, and the step starts again.

mod collect;
mod future;
mod index;
mod leaf;
mod store;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::background::tables;
use super::tree::{EMPTY, Id, LEAF_FLAG, LEAF_LEVEL, Squares, Tree, check_level, side, sixteenths};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::progress::fraction;
use crate::kernel::Circuit;
use crate::plane::Pattern;
use collect::Marks;
use future::{LOWEST, Pass};
use leaf::Kernel;
use store::{Stop, Store};

pub(crate) use store::Limits;

/// The length of the first step.
const FIRST_STEP: u32 = 1 << 8;

#[derive(Clone)]
struct Root {
    id: Id,
    level: u32,
    corner: [BigInt; 2],
}

pub(crate) struct HashLife {
    store: Store,
    /// For steps that start at an even generation, and at an odd one.
    kernels: [Kernel; 2],
    root: Root,
    /// The rule and topology, with no cells.
    setting: Pattern,
    generation: BigUint,
    /// The generations since the steps last began to double.
    run_up: BigUint,
    /// The step and the starting parity that each recent stamp stands for, the latest last.
    stamps: Vec<((BigUint, bool), u64)>,
    budget: u64,
    /// The longest step that the memory has been found to allow, if any has been too long.
    longest: Option<BigUint>,
    /// How many nodes and leaves were kept by the last collection during this step.
    kept: Option<[usize; 2]>,
}

impl HashLife {
    /// Loads a pattern on the plane.
    pub(crate) fn new(pattern: &Pattern, options: &Options) -> Result<Self> {
        let [even, odd] = tables(pattern.rule());
        let kernel = |tables: [_; 2]| Kernel {
            level: options.level(),
            circuits: tables.map(Circuit::new),
            alternates: even != odd,
        };
        let mut store = Store::new(options.memory().saturating_sub(pattern.bytes() as u64))?;
        store.limits.progress = options.progress().clone();
        let root = load(&mut store, &pattern.tree).map_err(|stop| match stop {
            Stop::Full => store::too_large(options.memory()),
            Stop::Paused => Error::interrupted(),
        })?;
        Ok(Self {
            store,
            kernels: [kernel([&even, &odd]), kernel([&odd, &even])],
            root,
            setting: pattern.with_cells_of(&Pattern::new()),
            generation: pattern.generation().clone(),
            run_up: BigUint::ZERO,
            stamps: Vec::new(),
            budget: options.memory(),
            longest: None,
            kept: None,
        })
    }

    pub(crate) fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The generations that the next step will take, if it has that far to go.
    pub(crate) fn next_step(&self) -> BigUint {
        let wanted = self.run_up.clone().max(FIRST_STEP.into());
        match &self.longest {
            Some(longest) => wanted.min(longest.clone()),
            None => wanted,
        }
    }

    /// Advances to generation `target`, or stops with no error soon after reaching a limit. It is always
    /// left at a whole generation, and the work on an unfinished step is remembered.
    pub(crate) fn advance_until(&mut self, target: &BigUint, limits: Limits) -> Result<()> {
        if *target <= self.generation {
            return Ok(());
        }
        self.store.limits = limits;
        let (start, progress) = (self.generation.clone(), self.store.limits.progress.clone());
        while self.generation < *target {
            progress.check()?;
            progress.set_fraction(fraction(&start, &self.generation, target));
            // Full futures are known only from even generations.
            let is_odd = self.kernels[0].alternates && self.generation.is_odd();
            let step = if is_odd { 1u8.into() } else { self.next_step().min(target - &self.generation) };
            match self.step(&step, is_odd) {
                Ok(root) => self.finish_step(root, step, is_odd)?,
                Err((Stop::Paused, _)) => return progress.check(),
                Err((Stop::Full, held)) => self.make_room(&held, &step)?,
            }
        }
        Ok(())
    }

    fn finish_step(&mut self, root: Root, step: BigUint, is_odd: bool) -> Result<()> {
        check_level(root.level.into())?;
        self.root = root;
        self.generation += &step;
        let was_collected = self.kept.take().is_some();
        if !was_collected && let Some(longest) = &mut self.longest {
            *longest <<= 1;
        }
        if !is_odd {
            self.run_up += step;
        }
        Ok(())
    }

    /// Collects, so that the step can go on. If that does not help, it drops the work in hand and
    /// shortens the step.
    fn make_room(&mut self, held: &[Id], step: &BigUint) -> Result<()> {
        if self.collect(held) {
            // If two collections keep the same, the work between them has come to nothing.
            let is_stuck = self.kept == Some(self.store.counts);
            self.kept = Some(self.store.counts);
            if !is_stuck {
                return Ok(());
            }
        }
        let can_shorten = step.bits() > 1;
        if !can_shorten {
            return Err(store::too_large(self.budget));
        }
        let has_room = self.collect(&[]);
        if !has_room {
            return Err(store::too_large(self.budget));
        }
        self.longest = Some(BigUint::from(1u8) << (step.bits() - 2));
        Ok(())
    }

    /// The root after a step, or else why it stopped and the squares that it was working on.
    fn step(&mut self, generations: &BigUint, is_odd: bool) -> Result<Root, (Stop, Vec<Id>)> {
        let stamp = self.stamp_for((generations.clone(), is_odd));
        let mut pass = Pass::new(&mut self.store, &self.kernels[usize::from(is_odd)], generations, stamp);
        let mut root = self.root.clone();
        match root.step(&mut pass, generations) {
            Ok(()) => Ok(root),
            Err(stop) => {
                pass.held.push(root.id);
                Err((stop, pass.held))
            }
        }
    }

    /// Steps of one length share a stamp, and so share what is known of their futures.
    fn stamp_for(&mut self, step: (BigUint, bool)) -> u64 {
        if let Some((_, stamp)) = self.stamps.iter().find(|(known, _)| *known == step) {
            return *stamp;
        }
        let stamp = self.stamps.last().map_or(0, |latest| latest.1) + 1;
        self.stamps.drain(..self.stamps.len().saturating_sub(3));
        self.stamps.push((step, stamp));
        stamp
    }

    /// Frees what it can, keeping the pattern and the work in hand, and says whether that leaves room to go on.
    fn collect(&mut self, held: &[Id]) -> bool {
        let futures = |&id: &Id| [id, self.store.node(id).full, self.store.node(id).partial];
        let roots = || held.iter().flat_map(futures).chain([self.root.id]);
        // Every future that can be reached is kept if there is room for that.
        let mut marks = Marks::new(&self.store, roots(), true);
        if self.store.share_of(marks.counts) > 0.5 {
            marks = Marks::new(&self.store, roots(), false);
        }
        if self.store.share_of(marks.counts) > 0.75 {
            return false;
        }
        marks.compact(&mut self.store);
        self.root.id = marks.renamed(self.root.id).unwrap_or(EMPTY);
        true
    }
}

impl Root {
    fn step(&mut self, pass: &mut Pass<'_>, generations: &BigUint) -> Result<(), Stop> {
        // The cells then lie in the middle quarter of the side, and cannot outrun the middle half.
        while u64::from(self.level) < (generations - 1u32).bits() + 1 {
            self.widen(pass.store)?;
        }
        self.widen(pass.store)?;
        self.widen(pass.store)?;
        let future = pass.after_step(self.id, self.level)?;
        self.narrow_to(future);
        while self.level > LOWEST && self.has_empty_rim(pass.store) {
            let middle = pass.middle(pass.store.node(self.id).quad, self.level)?;
            self.narrow_to(middle);
        }
        Ok(())
    }

    /// Doubles the side, about the same middle.
    fn widen(&mut self, store: &mut Store) -> Result<(), Stop> {
        let (old, mut quad) = (store.node(self.id).quad, [EMPTY; 4]);
        for quarter in 0..4 {
            let mut parts = [EMPTY; 4];
            parts[3 - quarter] = old[quarter];
            quad[quarter] = store.find(parts)?;
        }
        self.id = store.find(quad)?;
        self.corner.iter_mut().for_each(|start| *start -= side(self.level - 1));
        self.level += 1;
        Ok(())
    }

    fn narrow_to(&mut self, middle: Id) {
        self.corner.iter_mut().for_each(|start| *start += side(self.level - 2));
        (self.id, self.level) = (middle, self.level - 1);
    }

    fn has_empty_rim(&self, store: &Store) -> bool {
        let [top, upper, lower, bottom] = sixteenths(store.node(self.id).quad.map(|id| store.node(id).quad));
        [top, bottom, [upper[0], upper[3], lower[0], lower[3]]] == [[EMPTY; 4]; 3]
    }
}

fn load(store: &mut Store, tree: &Tree) -> Result<Root, Stop> {
    let [leaf_count, quad_count] = tree.squares.counts().map(|count| count as Id);
    let leaves = (0..leaf_count).map(|number| store.find_leaf(&leaf::dealt(tree.squares.leaf(number))));
    let (leaves, mut nodes) = (leaves.collect::<Result<Vec<_>, _>>()?, Vec::new());
    let loaded = |nodes: &[Id], id: Id| if id & LEAF_FLAG == 0 { nodes } else { &leaves }[(id & !LEAF_FLAG) as usize];
    for id in 0..quad_count {
        nodes.push(store.find(if id == EMPTY {
            [EMPTY; 4]
        } else {
            tree.squares.quad(id).map(|id| loaded(&nodes, id))
        })?);
    }
    let id = loaded(&nodes, tree.root);
    let id = if tree.level == LEAF_LEVEL { store.find([id, EMPTY, EMPTY, EMPTY])? } else { id };
    Ok(Root { id, level: tree.level.max(LOWEST), corner: tree.corner.clone() })
}

impl HashLife {
    /// A copy of the cells.
    pub(crate) fn pattern(&self) -> Pattern {
        let marks = Marks::new(&self.store, [self.root.id], false);
        let renamed = |id| marks.renamed(id).unwrap_or(EMPTY);
        let mut squares = Squares::with_capacity(marks.counts[1], marks.counts[0]);
        for id in marks.members(true) {
            squares.push_leaf(leaf::rows(self.store.leaf(id)));
        }
        for id in marks.members(false) {
            squares.push_quad(self.store.node(id).quad.map(renamed));
        }
        let Root { id, level, corner } = self.root.clone();
        let tree = if id == EMPTY {
            Tree::empty()
        } else {
            Tree { squares: Arc::new(squares), root: renamed(id), level, corner }
        };
        self.setting.with_tree(tree).with_generation(self.generation.clone())
    }
}
