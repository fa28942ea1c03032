//! A universe in motion.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::Zero;

use super::select::{self, Auto};
use super::stepper::Stepper;
use crate::model::pattern::MAX_LEVEL;
use crate::model::recipe::RunStart;
use crate::model::{Pattern, Rect, Universe, View};
use crate::runtime::{Engine, Error, Limit, Options, Progress, Result};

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
    /// Where the run began, if its cells have marks to keep.
    start: Option<RunStart>,
    /// The generation at which the caller's job ends, if it has said.
    end: Option<BigUint>,
    /// The seconds spent on queries since the last step, which are part of what an engine costs.
    querying: Cell<f64>,
}

enum State {
    /// A grid is loaded only once it has to move, so that drawing on one stays cheap.
    Waiting(Universe),
    /// An engine, and its cells if they have been asked for since it last moved.
    Loaded(Box<dyn Stepper>, OnceCell<Universe>),
}

impl Simulation {
    /// Loads the cells into an engine. A grid always runs on the dense engine, and a pattern never does.
    pub fn new(universe: impl Into<Universe>, options: &Options) -> Result<Self> {
        let universe = universe.into();
        let start = universe.run_start();
        let state = match &universe {
            Universe::Pattern(pattern) => State::Loaded(select::for_pattern(pattern, options)?, universe.into()),
            Universe::Grid(_) => State::Waiting(universe),
        };
        Ok(Self { options: options.clone(), state, start, end: None, querying: Cell::new(0.0) })
    }

    /// Says that steps like the next will go on for so many generations, so that the engine is chosen
    /// for the whole job.
    pub(crate) fn foresee(&mut self, generations: impl Into<BigUint>) {
        self.end = Some(self.generation() + generations.into());
    }

    /// Advances. If it is interrupted or runs out of memory, the cells are left at a whole generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<()> {
        self.advance_with(generations, &self.options.progress().clone())
    }

    /// As [`Simulation::advance`], but watched and stopped through another handle. A cancelled handle
    /// stays cancelled, so this is the way to carry on after an interruption.
    pub fn advance_with(&mut self, generations: impl Into<BigUint>, progress: &Progress) -> Result<()> {
        let (generations, options) = (generations.into(), self.options.clone().with_progress(progress.clone()));
        if generations.is_zero() {
            return Ok(());
        }
        if self.engine() != Engine::Dense && generations > BigUint::from(1u8) << MAX_STEP_LEVEL {
            return Err(Error::too_large(format!(
                "the plane is advanced at most 2^{MAX_STEP_LEVEL} generations at a time"
            )));
        }
        if let State::Waiting(Universe::Grid(grid)) = &self.state {
            self.state = State::Loaded(select::for_grid(grid, &options)?, OnceCell::new());
        }
        if let State::Loaded(stepper, snapshot) = &mut self.state {
            snapshot.take();
            progress.begin("advancing");
            progress.set_total(&generations, "generations");
            if let Some(auto) = stepper.downcast::<Auto>() {
                auto.inform(self.end.as_ref(), self.querying.take());
            }
            let target = stepper.generation() + generations;
            stepper.advance_to(&target, &Limit::new(&options))?;
        }
        Ok(())
    }

    /// The engine that is doing the work now.
    pub fn engine(&self) -> Engine {
        match &self.state {
            State::Waiting(_) => Engine::Dense,
            State::Loaded(stepper, _) => stepper.engine(),
        }
    }

    /// The generation reached.
    pub fn generation(&self) -> &BigUint {
        match &self.state {
            State::Waiting(grid) => grid.generation(),
            State::Loaded(stepper, _) => stepper.generation(),
        }
    }

    /// As [`Universe::population`].
    pub fn population(&self) -> Result<BigUint> {
        self.query(Universe::population, |stepper| stepper.population())
    }

    /// As [`Universe::bounding_box`].
    pub fn bounding_box(&self) -> Result<Option<Rect>> {
        self.query(Universe::bounding_box, |stepper| stepper.bounding_box())
    }

    /// As [`Universe::shades`].
    pub fn shades(&self, view: &View) -> Result<Vec<u8>> {
        self.query(|universe| universe.shades(view), |stepper| stepper.shades(view))
    }

    /// As [`Universe::states_in`].
    pub fn states_in(&self, view: &View) -> Result<Vec<u8>> {
        self.query(|universe| universe.states_in(view), |_| None)
    }

    /// A copy of the cells as they are now.
    pub fn universe(&self) -> Result<Universe> {
        let cells = match &self.state {
            // Keeping one copy of a grid and handing out another would take half as much memory again.
            State::Loaded(stepper, snapshot) if stepper.engine() == Engine::Dense && snapshot.get().is_none() => {
                stepper.snapshot()
            }
            _ => self.query(Universe::clone, |_| None),
        };
        Ok(cells?.after_run(self.start.as_ref()))
    }

    /// The cells of a simulation that was started from a pattern.
    pub(crate) fn pattern(&self) -> Result<Pattern> {
        self.universe()?.to_pattern()
    }

    /// The cells as they are now, with no more copying than the engine needs.
    pub fn into_universe(self) -> Result<Universe> {
        let cells = match self.state {
            State::Waiting(grid) => grid,
            State::Loaded(stepper, snapshot) => snapshot.into_inner().map_or_else(|| stepper.snapshot(), Ok)?,
        };
        Ok(cells.after_run(self.start.as_ref()))
    }

    /// Asks the engine if it knows a short cut, and otherwise a snapshot.
    fn query<T>(&self, ask: impl Fn(&Universe) -> T, short_cut: impl Fn(&dyn Stepper) -> Option<T>) -> Result<T> {
        let (stepper, snapshot) = match &self.state {
            State::Waiting(grid) => return Ok(ask(grid)),
            State::Loaded(stepper, snapshot) => (&**stepper, snapshot),
        };
        let clock = Instant::now();
        let answer = match (short_cut(stepper), snapshot.get()) {
            (Some(answer), _) => answer,
            (None, Some(universe)) => ask(universe),
            (None, None) => {
                let universe = stepper.snapshot()?;
                ask(snapshot.get_or_init(|| universe))
            }
        };
        self.querying.set(self.querying.get() + clock.elapsed().as_secs_f64());
        Ok(answer)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Simulation({}, generation {})", self.engine(), self.generation())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::topology::{Edges, Topology};
    use crate::runtime::simd::Level;
    use crate::testing::{Dice, reference};

    #[test]
    fn a_loaded_grid_looks_as_the_reference_s_does_at_every_level() {
        let mut dice = Dice::new(1);
        let klein = Topology::Klein { edges: Edges::TopBottom, shifted: false };
        let sizes: [&[usize]; 9] =
            [&[5, 7], &[1, 200], &[200, 1], &[3, 90], &[64, 64], &[131, 67], &[37, 150], &[300], &[7, 9, 11]];
        for case in 0..54 {
            let size = sizes[case % sizes.len()];
            let flat = [Topology::Torus, Topology::Box, klein, Topology::Cross];
            let topology = dice.pick(if size.len() == 2 { &flat } else { &flat[..2] });
            // A small soup somewhere, so that the bounding box is seldom the whole grid.
            let mut grid = dice.soup(size).with_topology(topology).unwrap();
            let (cells, columns) = (grid.bits().len(), size[size.len() - 1]);
            let (first, left) = (dice.below(cells), dice.below(columns));
            for cell in 0..cells {
                if !(first..first + cells / 4).contains(&cell) || !(left..left + 9).contains(&(cell % columns)) {
                    grid.bits_mut().set(cell, false);
                }
            }
            let start = |level| Simulation::new(grid.clone(), &Options::new().with_level(level)).unwrap();
            let mut simulations: Vec<_> = Level::supported().into_iter().map(start).collect();
            for step in [1, 2, 1] {
                grid = (0..step).fold(grid, |grid, _| reference::step(&grid));
                let expected = Universe::Grid(grid.clone());
                let [x, y] = expected.bounding_box().unwrap_or_default().start().map(|start| start - dice.below(3));
                let view = View { x, y, scale: dice.pick(&[0, 0, 1, 9, 70]), width: 5, height: 4 };
                for simulation in &mut simulations {
                    simulation.advance(step as u32).unwrap();
                    assert_eq!(simulation.population().unwrap(), expected.population(), "{grid:?}");
                    assert_eq!(simulation.bounding_box().unwrap(), expected.bounding_box(), "{grid:?}");
                    assert_eq!(simulation.shades(&view).unwrap(), expected.shades(&view), "{view:?} of {grid:?}");
                    assert_eq!(simulation.universe().unwrap(), expected);
                }
            }
        }
    }

    #[test]
    fn a_loaded_grid_still_jumps_ahead_once_it_repeats() {
        let mut grid = Dice::new(2).soup(&[30, 31]);
        let mut simulation = Simulation::new(grid.clone(), &Options::new()).unwrap();
        for step in [3, 10u64.pow(18) + 1, 5000, 10u64.pow(17)] {
            simulation.advance(step).unwrap();
            grid = grid.evolve(step);
            assert_eq!(
                (simulation.universe().unwrap(), simulation.generation()),
                (grid.clone().into(), grid.generation())
            );
        }
    }
}
