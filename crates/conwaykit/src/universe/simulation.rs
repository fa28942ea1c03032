//! A universe in motion.

use std::cell::OnceCell;
use std::fmt;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::base::error::{Error, Result};
use crate::base::options::{Engine, Options};
use crate::base::progress::Progress;
use crate::plane::{MAX_LEVEL, Pattern, Rect, Stepper, View, auto};
use crate::universe::Universe;

/// One call advances at most 2^this generations, so that even light stays within the deepest tree.
const MAX_STEP_LEVEL: u32 = MAX_LEVEL - 96;

/// A universe whose engine stays loaded between calls, and so keeps what it has learnt. Use it to
/// advance in many steps and look at the cells on the way.
///
/// Looking can fail only if a copy of the cells does not fit the memory budget.
///
/// ```
/// use conwaykit::{Options, Pattern, Simulation};
///
/// let r_pentomino = Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
/// let mut simulation = Simulation::new(r_pentomino, &Options::new())?;
/// simulation.advance(1000u32)?;
/// simulation.advance(103u32)?;
/// assert_eq!(simulation.population()?, 116u32.into());
/// # Ok::<(), conwaykit::Error>(())
/// ```
pub struct Simulation {
    options: Options,
    state: State,
}

enum State {
    /// A grid, which is advanced in place.
    Finite(Universe),
    /// An engine of the plane, and its cells if they have been asked for since it last moved.
    Endless(Box<dyn Stepper>, OnceCell<Pattern>),
}

impl Simulation {
    /// Loads the cells into an engine. A grid always runs on the dense engine, and a pattern never does.
    pub fn new(universe: impl Into<Universe>, options: &Options) -> Result<Self> {
        let state = match universe.into() {
            Universe::Pattern(pattern) => State::Endless(auto::start(&pattern, options)?, pattern.into()),
            grid => State::Finite(grid),
        };
        Ok(Self { options: options.clone(), state })
    }

    /// Advances. If it is interrupted or runs out of memory, the cells are left at a whole generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<()> {
        self.advance_with(generations, &self.options.progress().clone())
    }

    /// As [`Simulation::advance`], but watched and stopped through another handle. A cancelled handle
    /// stays cancelled, so this is the way to carry on after an interruption.
    pub fn advance_with(&mut self, generations: impl Into<BigUint>, progress: &Progress) -> Result<()> {
        let (generations, options) = (generations.into(), self.options.clone().with_progress(progress.clone()));
        match &mut self.state {
            State::Finite(grid) => grid.advance(generations, &options).map(drop),
            State::Endless(..) if generations.is_zero() => Ok(()),
            State::Endless(..) if generations > BigUint::from(1u8) << MAX_STEP_LEVEL => {
                Err(Error::too_large(format!("the plane is advanced at most 2^{MAX_STEP_LEVEL} generations at a time")))
            }
            State::Endless(stepper, snapshot) => {
                snapshot.take();
                progress.begin("advancing");
                let target = stepper.generation() + generations;
                stepper.advance_to(&target, &options)
            }
        }
    }

    /// The engine that is doing the work now.
    pub fn engine(&self) -> Engine {
        match &self.state {
            State::Finite(_) => Engine::Dense,
            State::Endless(stepper, _) => stepper.engine(),
        }
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        match &self.state {
            State::Finite(grid) => grid.generation(),
            State::Endless(stepper, _) => stepper.generation(),
        }
    }

    /// As [`Universe::population`].
    pub fn population(&self) -> Result<BigUint> {
        self.look(Universe::population, |stepper| stepper.population())
    }

    /// As [`Universe::bounding_box`].
    pub fn bounding_box(&self) -> Result<Option<Rect>> {
        self.look(Universe::bounding_box, |stepper| stepper.bounding_box())
    }

    /// As [`Universe::shades`].
    pub fn shades(&self, view: &View) -> Result<Vec<u8>> {
        self.look(|universe| universe.shades(view), |stepper| stepper.shades(view))
    }

    /// A copy of the cells as they are now.
    pub fn universe(&self) -> Result<Universe> {
        self.look(Universe::clone, |_| None)
    }

    /// The cells as they are now, without copying a grid.
    pub fn into_universe(self) -> Result<Universe> {
        match self.state {
            State::Finite(grid) => Ok(grid),
            State::Endless(..) => self.universe(),
        }
    }

    /// Asks the engine if it knows a short cut, and otherwise a snapshot.
    fn look<T>(&self, ask: impl Fn(&Universe) -> T, short_cut: impl Fn(&dyn Stepper) -> Option<T>) -> Result<T> {
        let (stepper, snapshot) = match &self.state {
            State::Finite(grid) => return Ok(ask(grid)),
            State::Endless(stepper, snapshot) => (stepper.as_ref(), snapshot),
        };
        if let Some(answer) = short_cut(stepper) {
            return Ok(answer);
        }
        let pattern = snapshot.get().cloned().map_or_else(|| stepper.pattern(), Ok)?;
        Ok(ask(&snapshot.get_or_init(|| pattern).clone().into()))
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Simulation({}, generation {})", self.engine(), self.generation())
    }
}
