//! Everything that the explorer remembers. The page holds only its view, so a reload loses nothing.
//!
//! A command that fails changes nothing: each does all that can fail first.

mod cells;
mod clock;
mod editing;
mod history;
mod running;
mod selection;
#[cfg(test)]
mod tests;
mod timeline;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{io, mem};

use conwaykit::format::Document;
use conwaykit::{BigUint, Grid, Options, Pattern, Rect, Rule, Simulation, Topology, Universe};
use tokio::sync::watch;

use crate::protocol::{About, Big, Command, Extent, RectText, Reply, Status};
use crate::refusal::{Result, messages};
use crate::{gallery, objects};
use clock::Clock;
use history::{Direction, History, Moment, Scene};
use running::{Goal, Pacing};
use selection::Lifted;
use timeline::Timeline;

/// Checkpoints may take this share of the memory budget, and so may undo.
const PAST_SHARE: u64 = 8;

/// Each session counts its revisions from higher up than the last, so that a page which outlives one follows the next.
static FIRST_REVISION: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Session {
    options: Options,
    past_budget: u64,
    pub(crate) simulation: Simulation,
    /// A copy of the simulation's cells, if one has been made since it last moved.
    copy: Option<Arc<Universe>>,
    population: BigUint,
    pub(crate) scene: Scene,
    history: History,
    /// Whether the last change was in time. All such changes in a row are undone together.
    running: bool,
    clock: Clock,
    goal: Option<Goal>,
    pacing: Pacing,
    pub(crate) revision: u64,
    /// The revision at which the cells last changed other than by evolving.
    pub(crate) edition: watch::Sender<u64>,
    failure: Option<String>,
    notes: Vec<String>,
    remark: Option<&'static str>,
}

/// Which cells a [`Snapshot`] takes. With no selection, each takes them all.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Whole,
    /// The selection on the plane.
    Clipboard,
    /// The selection by itself, in a space with the same number of axes.
    Alone,
}

/// A copy of the cells, for work beside the engine.
pub(crate) struct Snapshot {
    pub(crate) document: Document,
    pub(crate) edition: u64,
    pub(crate) is_selection: bool,
}

/// Cells that an engine has accepted.
struct Loaded {
    cells: Arc<Universe>,
    simulation: Simulation,
}

impl Loaded {
    fn new(cells: impl Into<Arc<Universe>>, options: &Options) -> conwaykit::Result<Self> {
        let cells: Arc<Universe> = cells.into();
        cells.refuse_conditions("the explorer")?;
        if cells.topology().grows() {
            return Err(
                io::Error::other("the explorer cannot take edges that grow: use the plane, or fixed edges").into()
            );
        }
        Ok(Self { simulation: Simulation::new(Universe::clone(&cells), options)?, cells })
    }

    /// A scene whose time starts with these cells.
    fn scene(&self, document: u64, about: Arc<About>) -> Scene {
        let outer = self.cells.size().map_or(&[][..], |size| &size[..size.len().saturating_sub(2)]);
        let slice = outer.iter().map(|extent| extent / 2).collect();
        let timeline = Timeline::new(Arc::clone(&self.cells));
        Scene { document, about, described: document, timeline, selection: None, lifted: None, slice }
    }
}

impl Session {
    pub(crate) fn new(document: Document, options: Options) -> conwaykit::Result<Self> {
        let about = Arc::new(About::of(&document));
        let loaded = Loaded::new(document.universe, &options)?;
        let revision = FIRST_REVISION.fetch_add(1 << 32, Relaxed);
        let (mut scene, population) = (loaded.scene(revision, about), loaded.cells.population());
        scene.timeline.sample(loaded.cells.generation(), &population);
        let mut clock = Clock::default();
        clock.suit(&loaded.cells);
        Ok(Self {
            past_budget: options.memory() / PAST_SHARE,
            options,
            simulation: loaded.simulation,
            copy: Some(loaded.cells),
            population,
            scene,
            history: History::default(),
            running: false,
            clock,
            goal: None,
            pacing: Pacing::default(),
            revision,
            edition: watch::Sender::new(revision),
            failure: None,
            notes: Vec::new(),
            remark: None,
        })
    }

    pub(crate) fn apply(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Play => self.play(),
            Command::Pause => {
                self.pause();
                Ok(())
            }
            Command::Speed { speed } => self.choose_speed(speed),
            Command::Step { frame } => self.step_on(frame),
            Command::Back { frame } => self.step_back(frame),
            Command::Reach { generation } => self.reach(generation.0),
            Command::Reset => self.reset(),
            Command::Undo => self.travel(Direction::Undo),
            Command::Redo => self.travel(Direction::Redo),
            Command::Clear => self.clear(),
            Command::Paint { cells, alive, state, continues } => {
                self.paint(&cells, if alive { state.unwrap_or(1) } else { 0 }, continues)
            }
            Command::Select { area } => {
                self.select(area.map(Rect::from));
                Ok(())
            }
            Command::SelectAll => {
                let area = self.bounds()?;
                self.select(area);
                Ok(())
            }
            Command::Move { x, y, continues } => self.move_selection(&x.0, &y.0, continues),
            Command::Rotate => self.change_selection(Lifted::rotated),
            Command::FlipAcross => self.change_selection(Lifted::flipped_across),
            Command::FlipDown => self.change_selection(Lifted::flipped_down),
            Command::Delete => self.delete_selection(),
            Command::Slice { slice } => self.show_slice(slice),
            Command::Configure { world } => self.configure(&world),
            Command::BuiltIn { name } => self.open(gallery::document(&name)?),
            Command::Oscillator { rows, period, rule } => {
                let rule = rule.map_or_else(|| Ok(Rule::life()), |rule| rule.parse())?;
                self.open_named(format!("Oscillator of period {period}"), Grid::from_rows(&rows)?, rule)
            }
            Command::Soup { name, rule } => self.open_named(name.clone(), Pattern::soup(&name)?, rule.parse()?),
            Command::Object { apgcode, rule } => self.open(objects::document(&apgcode, rule.parse()?, &self.options)?),
        }
    }

    pub(crate) fn open(&mut self, document: Document) -> Result<()> {
        let about = Arc::new(About::of(&document));
        let loaded = Loaded::new(document.universe, &self.options)?;
        self.remember()?;
        self.clock.pause();
        self.clock.suit(&loaded.cells);
        self.scene = loaded.scene(self.revision + 1, about);
        self.install(loaded);
        self.notes = messages(&document.notes);
        Ok(())
    }

    /// Announces a change that has succeeded.
    pub(crate) fn reply(&mut self) -> Reply {
        self.revision += 1;
        self.failure = None;
        Reply { status: self.status(), notes: mem::take(&mut self.notes), remark: self.remark.take() }
    }

    pub(crate) fn status(&self) -> Status {
        let (world, generation) = (self.world(), self.simulation.generation());
        Status {
            revision: self.revision,
            edition: *self.edition.borrow(),
            document: self.scene.document,
            described: self.scene.described,
            generation: Big(generation.clone()),
            population: Big(self.population.clone()),
            rule: world.rule().with_marks().to_string(),
            colours: conwaykit::render::state_colours(world.rule()).iter().map(ToString::to_string).collect(),
            topology: world.topology().to_string(),
            size: world.size().map(Vec::from),
            extent: Extent::of(world),
            tiles: world.topology() == Topology::Torus,
            slice: self.scene.slice.clone(),
            engine: self.simulation.engine().to_string(),
            playing: self.clock.is_playing(),
            speed: self.clock.speed,
            can_undo: self.history.nearest(Direction::Undo).is_some(),
            can_redo: self.history.nearest(Direction::Redo).is_some(),
            can_go_back: generation > self.scene.timeline.earliest(),
            can_reset: generation > world.generation(),
            selection: self.scene.selection.clone().map(RectText::from),
            plot: self.scene.timeline.populations(),
            failure: self.failure.clone(),
        }
    }

    pub(crate) fn setting(&self) -> (Topology, Rule) {
        (self.world().topology(), self.world().rule().clone())
    }

    /// The slice on show, if the simulation cannot draw it or the caller `insists`.
    pub(crate) fn slice_on_show(&mut self, insists: bool) -> Result<Option<Grid>> {
        if self.scene.slice.is_empty() && !insists {
            return Ok(None);
        }
        match &*self.cells()? {
            Universe::Grid(grid) => Ok(Some(grid.slice(&self.scene.slice)?)),
            Universe::Pattern(_) => Ok(None),
        }
    }

    /// The box round the live cells on show.
    pub(crate) fn bounds(&mut self) -> Result<Option<Rect>> {
        let is_flat = self.world().size().is_none_or(|size| size.len() == 2);
        match self.slice_on_show(!is_flat)? {
            Some(slice) => Ok(Universe::Grid(slice).bounding_box()),
            None => Ok(self.simulation.bounding_box()?),
        }
    }

    /// A copy of the cells with their rule and generation. Their name and comments go with them if no cell is left out.
    pub(crate) fn snapshot(&mut self, scope: Scope) -> Result<Snapshot> {
        let (cells, edition) = (self.cells()?, *self.edition.borrow());
        if scope == Scope::Whole || self.scene.selection.is_none() {
            let document = self.scene.about.describing(Universe::clone(&cells));
            return Ok(Snapshot { document, edition, is_selection: false });
        }
        let selected = self.lift()?.cells;
        let is_everything = selected.population() == self.population;
        let part = if scope == Scope::Alone && cells.size().is_some_and(|size| size.len() != 2) {
            cells::showing(&cells::emptied(&cells)?, &self.scene.slice, selected, &self.options)?
        } else if cells.rule().check_axes(2).is_ok() {
            selected.with_rule(cells.rule().clone())?.into()
        } else {
            selected.into()
        };
        let part = part.with_generation(cells.generation().clone());
        let document = if is_everything { self.scene.about.describing(part) } else { part.into() };
        Ok(Snapshot { document, edition, is_selection: true })
    }

    /// Cells with the present rule, topology and size, which are the same all along a timeline.
    fn world(&self) -> &Universe {
        &self.scene.timeline.start
    }

    pub(crate) fn cells(&mut self) -> Result<Arc<Universe>> {
        match &self.copy {
            Some(copy) => Ok(Arc::clone(copy)),
            None => Ok(Arc::clone(self.copy.insert(Arc::new(self.simulation.universe()?)))),
        }
    }

    fn moment(&mut self) -> Result<Moment> {
        Ok(Moment { cells: self.cells()?, scene: self.scene.clone() })
    }

    /// Makes the change that follows one that can be undone.
    fn remember(&mut self) -> Result<()> {
        let moment = self.moment()?;
        self.history.record(moment, self.past_budget);
        self.running = false;
        Ok(())
    }

    fn travel(&mut self, direction: Direction) -> Result<()> {
        let Some(Moment { cells, scene }) = self.history.nearest(direction).cloned() else { return Ok(()) };
        let (loaded, left) = (Loaded::new(cells, &self.options)?, self.moment()?);
        self.history.travel(direction, left);
        self.clock.pause();
        self.scene = scene;
        self.running = false;
        self.install(loaded);
        Ok(())
    }

    /// Puts other cells in the place of the present ones.
    fn install(&mut self, Loaded { cells, simulation }: Loaded) {
        self.population = cells.population();
        self.scene.timeline.sample(cells.generation(), &self.population);
        self.simulation = simulation;
        self.copy = Some(cells);
        self.goal = None;
        self.edition.send_replace(self.revision + 1);
    }
}
