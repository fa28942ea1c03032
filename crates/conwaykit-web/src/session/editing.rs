//! Changing the cells by hand.

use std::sync::Arc;

use conwaykit::format::Document;
use conwaykit::{BigInt, BigUint, Pattern, Rect, Rule, Topology, Universe};

use super::cells;
use super::history::Scene;
use super::selection::Lifted;
use super::timeline::Timeline;
use super::{Loaded, Session};
use crate::protocol::{About, Point};
use crate::refusal::{Refusal, Result, messages};
use crate::world::World;

impl Session {
    /// Inserts a pattern and selects it. An empty page takes its name too, and an empty plane all of it.
    pub(crate) fn paste(&mut self, document: Document, middle: &Point) -> Result<()> {
        let (pasted, present) = (&document.universe, self.cells()?);
        let was_empty = self.population == BigUint::ZERO;
        // Cells that were cut from a run go back into it, so that Reset still leads to its start.
        let continues_run = present.generation() > self.world().generation()
            && (pasted.rule(), pasted.generation()) == (present.rule(), present.generation())
            && pasted.topology() == Topology::Plane;
        if was_empty && present.topology() == Topology::Plane && !continues_run {
            return self.open_at(document, middle);
        }
        if pasted.size().is_some_and(|size| size.len() > 2) {
            return Err(Refusal::new("a grid with over two axes cannot be inserted: let it replace everything"));
        }
        let rest = cells::shown(&present, &self.scene.slice)?;
        let lifted = lift_pasted(rest, cells::shown(pasted, &[])?, middle)?.kept_inside(self.world())?;
        self.put_down(lifted.settled(), false)?;
        if was_empty {
            self.describe(About::of(&document));
        }
        self.notes = messages(&document.notes);
        if pasted.rule() != present.rule() {
            self.notes.push(format!("The pattern is for {}, but the rule here is {}.", pasted.rule(), present.rule()));
        }
        Ok(())
    }

    /// Opens a document. If it is for the plane, it is placed and selected as any paste is.
    fn open_at(&mut self, mut document: Document, middle: &Point) -> Result<()> {
        let pasted = &document.universe;
        if pasted.topology() != Topology::Plane || pasted.population() == BigUint::ZERO {
            return self.open(document);
        }
        let lifted = lift_pasted(Pattern::new().with_rule(pasted.rule().clone())?, pasted.to_pattern()?, middle)?;
        document.universe = lifted.cells.clone().into();
        self.open(document)?;
        self.scene.selection = Some(lifted.area.clone());
        self.scene.lifted = Some(Arc::new(lifted));
        Ok(())
    }

    pub(super) fn paint(&mut self, stroke: &[Point], state: u8, continues: bool) -> Result<()> {
        let stroke: Vec<_> = stroke.iter().map(|cell| (cell.x.0.clone(), cell.y.0.clone())).collect();
        let mut painted = Universe::clone(&*self.cells()?);
        painted.paint(&self.scene.slice, &stroke, state)?;
        self.edit(painted, continues && !self.running)
    }

    pub(super) fn select(&mut self, area: Option<Rect>) {
        let clipped = area.map(|area| area.intersection(&self.world().room_for(&area)));
        self.scene.selection = clipped.filter(|area| !area.is_empty());
        self.scene.lifted = None;
    }

    pub(super) fn change_selection(&mut self, change: impl FnOnce(Lifted) -> Lifted) -> Result<()> {
        let lifted = self.lift()?;
        let changed = change(lifted.unpushed()).kept_inside(self.world())?;
        self.put_down(changed, false)
    }

    pub(super) fn delete_selection(&mut self) -> Result<()> {
        let lifted = self.lift()?;
        self.put_down(lifted.settled().emptied(), false)
    }

    pub(super) fn move_selection(&mut self, x: &BigInt, y: &BigInt, continues: bool) -> Result<()> {
        let continues = continues && self.scene.lifted.is_some() && !self.running;
        let lifted = self.lift()?;
        self.put_down(lifted.shifted(x, y).kept_inside(self.world())?.settled(), continues)
    }

    pub(super) fn lift(&mut self) -> Result<Lifted> {
        if let Some(lifted) = &self.scene.lifted {
            return Ok(Lifted::clone(lifted));
        }
        let area = self.scene.selection.clone();
        let area = area.ok_or_else(|| Refusal::new("select some cells first: drag over them with Shift held"))?;
        Ok(Lifted::out_of(&cells::shown(&*self.cells()?, &self.scene.slice)?, area))
    }

    pub(super) fn show_slice(&mut self, slice: Vec<usize>) -> Result<()> {
        let size = self.world().size().unwrap_or_default();
        if slice.len() != self.scene.slice.len() || slice.iter().zip(size).any(|(at, extent)| at >= extent) {
            return Err(Refusal::new("the grid has no such slice"));
        }
        self.scene.slice = slice;
        self.scene.land();
        Ok(())
    }

    /// Opens cells that come from no file, under this name.
    pub(super) fn open_named(&mut self, name: String, cells: impl Into<Universe>, rule: Rule) -> Result<()> {
        let mut document = Document::from(cells.into().with_rule(rule)?);
        document.name = Some(name);
        self.open(document)
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        self.open(cells::emptied(self.world())?.into())
    }

    /// Moves the cells to another world, where time starts afresh: a reset comes back to here.
    pub(super) fn configure(&mut self, world: &World) -> Result<()> {
        let present = self.cells()?;
        let moved = world.holding(Universe::clone(&present), self.setting())?;
        if moved != *present || moved.rule().with_marks() != present.rule().with_marks() {
            let loaded = Loaded::new(moved, &self.options)?;
            self.remember()?;
            let scene = loaded.scene(self.scene.document, Arc::clone(&self.scene.about));
            self.scene = Scene { described: self.scene.described, ..scene };
            self.install(loaded);
        }
        Ok(())
    }

    fn put_down(&mut self, lifted: Lifted, continues: bool) -> Result<()> {
        let shown = lifted.rest.union(&lifted.cells)?;
        let edited = cells::showing(&*self.cells()?, &self.scene.slice, shown, &self.options)?;
        self.edit(edited, continues)?;
        self.scene.selection = Some(lifted.area.clone());
        self.scene.lifted = Some(Arc::new(lifted));
        Ok(())
    }

    /// Replaces the cells of this generation. If the edit `continues` the last, they are undone together.
    fn edit(&mut self, edited: Universe, continues: bool) -> Result<()> {
        let loaded = Loaded::new(edited, &self.options)?;
        if !continues {
            self.remember()?;
        }
        if self.population == BigUint::ZERO && self.world().population() == BigUint::ZERO {
            // Nothing has happened yet, however long the clock has run, so these cells are the start.
            self.scene.timeline = Timeline::new(Arc::clone(&loaded.cells));
        } else {
            self.scene.timeline.add(Arc::clone(&loaded.cells), true, self.past_budget);
        }
        self.scene.land();
        self.install(loaded);
        if self.population == BigUint::ZERO {
            // Whatever is drawn next is another pattern.
            self.describe(About::default());
        }
        Ok(())
    }

    fn describe(&mut self, about: About) {
        self.scene.about = Arc::new(about);
        self.scene.described = self.revision + 1;
    }
}

fn lift_pasted(rest: Pattern, cells: Pattern, middle: &Point) -> Result<Lifted> {
    Lifted::above(rest, cells, &middle.x.0, &middle.y.0).ok_or_else(|| Refusal::new("there is no live cell to paste"))
}
