//! Changing the cells by hand.

use std::sync::Arc;

use conwaykit::format::Document;
use conwaykit::{Grid, Pattern, Rect, Topology, Universe};

use super::{Loaded, Session};
use crate::cells;
use crate::protocol::Point;
use crate::refusal::{Refusal, Result};
use crate::selection::Lifted;
use crate::world::World;

impl Session {
    /// Inserts a pattern and selects it. An empty plane takes its rule and topology too.
    pub(crate) fn paste(&mut self, document: Document, middle: &Point) -> Result<()> {
        let (pasted, present) = (&document.universe, self.cells()?);
        let is_foreign = pasted.rule() != present.rule() || pasted.topology() != Topology::Plane;
        if is_foreign && present.topology() == Topology::Plane && self.population == 0u8.into() {
            return self.open(document);
        }
        if pasted.size().is_some_and(|size| size.len() > 2) {
            return Err(Refusal::new("a grid with over two axes cannot be inserted: let it replace everything"));
        }
        let rest = cells::shown(&present, &self.scene.slice)?;
        let lifted = Lifted::above(rest, cells::shown(pasted, &[])?, &middle.x.0, &middle.y.0);
        self.put_down(lifted.ok_or_else(|| Refusal::new("there is no live cell to paste"))?)?;
        self.notes = document.notes;
        if pasted.rule() != present.rule() {
            self.notes.push(format!("The pattern is for {}, but the rule here is {}.", pasted.rule(), present.rule()));
        }
        Ok(())
    }

    pub(super) fn paint(&mut self, stroke: &[Point], alive: bool, continues: bool) -> Result<()> {
        let stroke: Vec<_> = stroke.iter().map(|cell| (cell.x.0.clone(), cell.y.0.clone())).collect();
        let mut painted = Universe::clone(&*self.cells()?);
        painted.paint(&self.scene.slice, &stroke, alive)?;
        self.edit(painted, continues && !self.running)
    }

    pub(super) fn select(&mut self, area: Option<Rect>) {
        let clipped = area.map(|area| area.intersection(&self.world().room_for(&area)));
        self.scene.selection = clipped.filter(|area| !area.is_empty());
        self.lifted = None;
    }

    pub(super) fn change_selection(&mut self, change: impl FnOnce(Lifted) -> Lifted) -> Result<()> {
        let area = self.scene.selection.clone().ok_or_else(|| Refusal::new("select some cells first"))?;
        let lifted = match self.lifted.clone() {
            Some(lifted) => lifted,
            None => Lifted::out_of(&cells::shown(&*self.cells()?, &self.scene.slice)?, area),
        };
        self.put_down(change(lifted))
    }

    pub(super) fn show_slice(&mut self, slice: Vec<usize>) -> Result<()> {
        let size = self.world().size().unwrap_or_default();
        if slice.len() != self.scene.slice.len() || slice.iter().zip(size).any(|(at, extent)| at >= extent) {
            return Err(Refusal::new("the grid has no such slice"));
        }
        self.scene.slice = slice;
        self.lifted = None;
        Ok(())
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        let world = self.world();
        let empty: Universe = match world.size() {
            Some(size) => Grid::new(size)?.with_topology(world.topology())?.into(),
            None => Pattern::new().with_topology(world.topology())?.into(),
        };
        self.open(empty.with_rule(world.rule().clone())?.into())
    }

    /// Moves the cells to another world, where time starts afresh: a reset comes back to here.
    pub(super) fn configure(&mut self, world: &World) -> Result<()> {
        let present = self.cells()?;
        let moved = world.holding(Universe::clone(&present), self.setting())?;
        if moved != *present {
            let loaded = Loaded::new(moved, &self.options)?;
            self.remember()?;
            self.scene = loaded.scene(self.scene.document, Arc::clone(&self.scene.about));
            self.install(loaded);
        }
        Ok(())
    }

    fn put_down(&mut self, lifted: Lifted) -> Result<()> {
        let lifted = lifted.kept_inside(self.world())?;
        let shown = lifted.rest.union(&lifted.cells)?;
        let edited = cells::showing(&*self.cells()?, &self.scene.slice, shown, &self.options)?;
        self.edit(edited, false)?;
        self.scene.selection = Some(lifted.area.clone());
        self.lifted = Some(lifted);
        Ok(())
    }

    /// Replaces the cells of this generation. If the edit `continues` the last, they are undone together.
    fn edit(&mut self, edited: Universe, continues: bool) -> Result<()> {
        let loaded = Loaded::new(edited, &self.options)?;
        if !continues {
            self.remember()?;
        }
        self.scene.timeline.add(Arc::clone(&loaded.cells), true, self.past_budget);
        self.install(loaded);
        Ok(())
    }
}
