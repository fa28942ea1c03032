//! A run as one NumPy array.

use std::io::Write;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::encode::npy;
use super::raster::scene;
use super::trace::Trace;
use crate::model::{Rect, Universe};
use crate::runtime::{Engine, Error, Options, Result};

/// The most cells that are written, one byte each.
const MOST_CELLS: u64 = 1 << 40;

/// A run that is written as a `.npy` file as it goes, so that memory does not grow with its length.
///
/// The first axis is time: the start, and then every whole step. The others are those of the grid. On
/// the plane they are the rows and columns of a window, by default one that holds every frame.
///
/// ```
/// use conwaykit::render::{History, Trace};
/// use conwaykit::{Options, Pattern, Universe};
///
/// let mut blinker = Universe::Pattern(Pattern::from_cells([(0, 1), (1, 1), (2, 1)])?);
/// let mut npy = Vec::new();
/// History { run: Trace::new(1u8, 1u8)?, window: None }.write(&mut blinker, &mut npy, &Options::new())?;
/// assert!(npy.ends_with(&[0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0]));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    /// Its generations and its step.
    pub run: Trace,
    /// The cells of a pattern that are recorded. A finite grid is always recorded whole, at its last size if it grows.
    pub window: Option<Rect>,
}

impl History {
    /// Advances `universe` by all the generations, writing the array to `out`, and returns the engine
    /// that ran last. If the run is interrupted, the universe is left at the last whole generation.
    pub fn write(&self, universe: &mut Universe, out: &mut dyn Write, options: &Options) -> Result<Engine> {
        let Trace { generations, step } = &self.run;
        let steps = (generations / step).to_u64().filter(|&steps| steps < MOST_CELLS);
        let steps = steps.ok_or_else(too_large)?;
        let window = self.window_for(universe, steps, options)?;
        let mut shape = vec![BigUint::from(steps + 1)];
        match &*universe {
            Universe::Grid(grid) => shape.extend(grid.size_after(&(step * steps))?.into_iter().map(BigUint::from)),
            Universe::Pattern(_) => shape.extend([window.height.clone(), window.width.clone()]),
        }
        if shape.iter().product::<BigUint>() > MOST_CELLS.into() {
            return Err(too_large());
        }
        let shape: Vec<u64> = shape.iter().filter_map(BigUint::to_u64).collect();
        npy::write_header(&shape, out)?;

        self.run.simulate(universe, options, |simulation| {
            options.progress().begin("recording");
            options.progress().set_total(&(steps + 1), "frames");
            let silent = options.silent();
            for frame in 0..=steps {
                options.progress().set_fraction(frame as f64 / (steps + 1) as f64);
                if frame > 0 {
                    simulation.advance(step.clone())?;
                }
                let grid = match simulation.universe()? {
                    Universe::Grid(grid) if grid.topology().grows() => {
                        grid.with_room_for(&(step * (steps - frame)), &silent)?
                    }
                    Universe::Grid(grid) => grid,
                    Universe::Pattern(pattern) => pattern.to_grid(&window, &silent)?,
                };
                npy::write_states(&grid, out, &silent)?;
            }
            simulation.advance(generations % step)
        })
    }

    fn window_for(&self, universe: &Universe, steps: u64, options: &Options) -> Result<Rect> {
        let window = match &self.window {
            _ if universe.size().is_some() => None,
            Some(window) if window.is_empty() => {
                return Err(Error::invalid("the window must be at least 1 cell wide and high"));
            }
            Some(window) => Some(window.clone()),
            None => scene::reach(universe, steps, &self.run.step, options)?.0,
        };
        Ok(window.unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8)))
    }
}

fn too_large() -> Error {
    Error::too_large("the history would take more than 1 TiB: record fewer generations, or take longer steps")
}
