//! The marks of a History or Super rule, carried beside cells that are run with two states.
//!
//! Marks change no live cell, and the engines for two states are far faster, so only a file needs them. Until then they
//! are a recipe: the states that were read, and what has been done to the cells since. Each step of it is worked out at
//! most once. Its states always lie on the plane, in the same places as the cells, whatever space those are in.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use super::geometry::Rect;
use super::grid::conditions::Conditions;
use super::lazy_marks::LazyMarks;
use super::pattern::Pattern;
use super::rule::Rule;
use super::topology::Topology;
use super::universe::Universe;
use crate::runtime::sync::lock;
use crate::runtime::{ErrorKind, Options, Result};

/// Advances cells with all their states, which takes an engine.
pub(crate) type Advance = fn(&mut Universe, BigUint, &Options) -> Result<()>;
type Shared = Arc<Mutex<Recipe>>;
type Change = dyn Fn(&[Pattern]) -> Result<Pattern> + Send + Sync;

/// The rule with all its states, and where it is run.
#[derive(Clone, PartialEq)]
struct Setting {
    rule: Rule,
    topology: Topology,
    size: Option<[usize; 2]>,
    conditions: Option<Conditions>,
}

impl Setting {
    /// The states in this space, which must have room for them.
    fn holding(&self, states: &Pattern, options: &Options) -> Result<Universe> {
        let states = states.clone().with_rule(self.rule.clone())?;
        let cells = states.in_space(self.topology, self.size, options);
        cells.map(|cells| cells.under(self.conditions.as_ref())).map_err(|error| match error.kind() {
            ErrorKind::Invalid => error.because(format!(
                "some marks of {} lie beyond the edges: make more room, or drop them by naming the rule {}",
                self.rule,
                self.rule.hiding_marks()
            )),
            _ => error,
        })
    }
}

enum Step {
    Known(Pattern),
    Advance(Setting, Range<BigUint>),
    Change(Box<Change>),
}

struct Recipe {
    step: Step,
    inputs: Vec<Shared>,
}

/// A recipe may be a chain of any length.
fn deeply<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

impl Drop for Recipe {
    fn drop(&mut self) {
        deeply(|| self.inputs.clear());
    }
}

fn recipe(step: Step, inputs: Vec<Shared>) -> Shared {
    Arc::new(Mutex::new(Recipe { step, inputs }))
}

/// The cells on the plane, under a rule with room for every state and with no recipe of their own.
fn plain(cells: &Universe) -> Result<Pattern> {
    Ok(Pattern::of_planes(cells.to_pattern()?.planes()))
}

fn work_out(recipe: &Mutex<Recipe>, advance: Advance, options: &Options) -> Result<Pattern> {
    options.progress().check()?;
    let mut recipe = lock(recipe);
    let inputs = recipe.inputs.iter().map(|input| deeply(|| work_out(input, advance, options)));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let states = match &recipe.step {
        Step::Known(states) => return Ok(states.clone()),
        Step::Change(change) => change(&inputs)?,
        Step::Advance(setting, generations) => {
            let mut cells = setting.holding(&inputs[0], options)?.with_generation(generations.start.clone());
            advance(&mut cells, &generations.end - &generations.start, options)?;
            plain(&cells)?
        }
    };
    *recipe = Recipe { step: Step::Known(states.clone()), inputs: Vec::new() };
    Ok(states)
}

impl LazyMarks {
    fn of(step: Step, inputs: Vec<Shared>) -> Self {
        Self { recipe: Some(recipe(step, inputs)), is_edited: false }
    }

    fn recipe(&self) -> Option<Shared> {
        let recipe: Arc<dyn Any + Send + Sync> = self.recipe.clone()?;
        recipe.downcast().ok()
    }

    /// The marks after a change that moves or cuts them as it does the live cells, which are on this topology.
    pub(super) fn changed<T>(&self, topology: Topology, how: &T, change: fn(&Pattern, &T) -> Pattern) -> Self
    where
        T: Clone + Send + Sync + 'static,
    {
        let Some(input) = self.recipe() else { return Self::default() };
        let how = how.clone();
        let change = move |inputs: &[Pattern]| {
            Ok(change(&inputs[0].clone().confined_to(topology), &how).confined_to(Topology::Plane))
        };
        Self { is_edited: self.is_edited, ..Self::of(Step::Change(Box::new(change)), vec![input]) }
    }

    /// The marks of the cells in a rectangle, once that has become a grid.
    pub(super) fn cut_to(&self, area: &Rect) -> Self {
        self.changed(Topology::Plane, area, |states, area| {
            let [x, y] = area.middle();
            states.crop(area).shift(-x, -y)
        })
    }

    /// The marks after the live cells have been moved from one bounding box to another.
    pub(super) fn following(&self, from: Option<Rect>, to: Option<Rect>) -> Self {
        let by = from.zip(to).map(|(from, to)| [to.x - from.x, to.y - from.y]).unwrap_or_default();
        self.changed(Topology::Plane, &by, Pattern::shifted)
    }

    /// The marks after a set operation on two patterns. It leaves out no mark of a cell that lives on.
    pub(super) fn joined(both: [&Pattern; 2], join: fn(&Pattern, &Pattern) -> Result<Pattern>) -> Self {
        if both.iter().all(|cells| cells.lazy_marks.is_none()) {
            return Self::default();
        }
        let change = move |inputs: &[Pattern]| {
            let joined = join(&inputs[0], &inputs[1])?;
            // A dead cell's mark in one hides no live cell of the other.
            let hidden = inputs[0].odd_cells().difference(&inputs[1].odd_cells());
            joined.union(&inputs[0].intersection(&hidden))
        };
        let inputs = both.map(|cells| Universe::from(cells.clone()).recipe());
        Self { is_edited: true, ..Self::of(Step::Change(Box::new(change)), inputs.into()) }
    }
}

/// Where a run with two states began.
pub(crate) struct RunStart {
    marks: LazyMarks,
    recipe: Shared,
    setting: Setting,
    generation: BigUint,
}

impl RunStart {
    /// The marks of the cells once they have reached this generation.
    pub(crate) fn marks_at(&self, generation: &BigUint) -> LazyMarks {
        if *generation == self.generation {
            return self.marks.clone();
        }
        let (mut input, mut generations) = (self.recipe.clone(), self.generation.clone()..generation.clone());
        // One run after another is one long run.
        if let Ok(earlier) = self.recipe.try_lock()
            && let Step::Advance(setting, before) = &earlier.step
            && (setting, &before.end) == (&self.setting, &self.generation)
        {
            (input, generations.start) = (earlier.inputs[0].clone(), before.start.clone());
        }
        LazyMarks::of(Step::Advance(self.setting.clone(), generations), vec![input])
    }
}

impl Universe {
    /// Whether the rule is a History or Super rule that is being run with two states. See [`Universe::with_marks`].
    pub fn hides_marks(&self) -> bool {
        self.rule().hides_marks() && self.size().is_none_or(|size| size.len() == 2)
    }

    /// The reverse of [`Universe::with_marks`], for cells under a History or Super rule that has no wall among them.
    pub(crate) fn hiding_marks(&self, options: &Options) -> Result<Self> {
        let live = self.without_marks(options)?.into_owned().with_rule(self.rule().hiding_marks())?;
        Ok(live.with_lazy_marks(LazyMarks::of(Step::Known(plain(self)?), Vec::new())))
    }

    /// A recipe whose odd states are just the live cells.
    fn recipe(&self) -> Shared {
        let marks = self.lazy_marks().recipe();
        if let (Some(marks), false) = (&marks, self.lazy_marks().is_edited) {
            return marks.clone();
        }
        let live = self.clone().with_lazy_marks(LazyMarks::default());
        let change = move |inputs: &[Pattern]| {
            let live = plain(&live)?;
            let Some(states) = inputs.first() else { return Ok(live) };
            let edited = states.odd_cells().symmetric_difference(&live)?;
            states.difference(&edited).union(&live.intersection(&edited))
        };
        recipe(Step::Change(Box::new(change)), marks.into_iter().collect())
    }

    fn setting(&self) -> Setting {
        let size = self.size().and_then(|size| size.try_into().ok());
        Setting {
            rule: self.rule().with_marks(),
            topology: self.topology(),
            size,
            conditions: self.conditions().cloned(),
        }
    }

    /// What a run from here needs to keep its marks, if it has any. An endless live background has none.
    pub(crate) fn run_start(&self) -> Option<RunStart> {
        let has_marks = self.hides_marks() && (self.size().is_some() || !self.rule().has_b0());
        has_marks.then(|| RunStart {
            marks: self.lazy_marks().clone(),
            recipe: self.recipe(),
            setting: self.setting(),
            generation: self.generation().clone(),
        })
    }

    /// The cells that a run has reached, with its marks. A run with no start keeps none.
    pub(crate) fn after_run(self, start: Option<&RunStart>) -> Self {
        let marks = start.map(|start| start.marks_at(self.generation())).unwrap_or_default();
        self.with_lazy_marks(marks)
    }

    /// The cells with all their states, for a universe that [hides](Universe::hides_marks) them.
    pub(crate) fn work_out_marks(&self, advance: Advance, options: &Options) -> Result<Self> {
        let states = work_out(&self.recipe(), advance, options)?;
        Ok(self.setting().holding(&states, options)?.with_generation(self.generation().clone()))
    }
}
