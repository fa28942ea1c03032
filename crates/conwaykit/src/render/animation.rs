//! Runs as looping GIFs.

use std::io::Write;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::Zero;

use super::layout::Layout;
use super::patch::Patch;
use super::subject::Subject;
use super::{ImageFormat, Style, gif};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::plane::Rect;
use crate::universe::{Simulation, Universe};

/// A looping GIF of a run. It is written as it goes, so memory does not grow with the frames.
///
/// ```
/// use conwaykit::render::{Animation, Style};
/// use conwaykit::{Grid, Options, Universe};
///
/// let soup = Universe::Grid(Grid::random(&[30, 50], 1)?);
/// let mut gif = Vec::new();
/// Animation::new(100).with_hold(0).write_gif(&[soup], &Style::new(), &mut gif, &Options::new())?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animation {
    frames: u64,
    hold: u64,
    delay: Duration,
    step: BigUint,
}

impl Animation {
    /// The least time that a frame is shown. Browsers play anything faster ten times too slowly.
    pub const SHORTEST_DELAY: Duration = Duration::from_millis(20);

    /// This many generations, the first being the present one, for 100 ms each, after 5 extra
    /// copies of the first.
    pub fn new(frames: u64) -> Self {
        Self { frames, hold: 5, delay: Duration::from_millis(100), step: 1u8.into() }
    }

    /// Starts with this many extra copies of the first frame.
    #[must_use]
    pub fn with_hold(self, hold: u64) -> Self {
        Self { hold, ..self }
    }

    /// Shows each frame for this long, to the nearest 10 ms and for at least [`Self::SHORTEST_DELAY`].
    #[must_use]
    pub fn with_delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Advances this many generations from each frame to the next.
    #[must_use]
    pub fn with_step(self, step: impl Into<BigUint>) -> Self {
        Self { step: step.into(), ..self }
    }

    /// Animates one universe, or several side by side.
    ///
    /// Unless the style has a window, a pattern on the plane is run twice: first to find a window
    /// that holds every frame.
    pub fn write_gif(
        &self,
        universes: &[Universe],
        style: &Style,
        out: &mut dyn Write,
        options: &Options,
    ) -> Result<()> {
        let delay = self.checked_delay()?;
        let subject = |universe| Ok(Subject::new(universe, self.reach(universe, style, options)?, style));
        let subjects = universes.iter().map(subject).collect::<Result<Vec<_>>>()?;
        let layout = Layout::new(&subjects, style, ImageFormat::Gif, options)?;

        let each = options.silent().with_memory(options.memory() / universes.len() as u64);
        let start = |universe: &Universe| self.start(universe, &each);
        let mut simulations = universes.iter().map(start).collect::<Result<Vec<_>>>()?;
        let mut canvas = layout.blank_canvas();
        let mut writer = gif::Writer::new(&canvas, &layout.palette(style), delay, out, options)?;
        let progress = options.progress();
        progress.begin("animating");
        let mut lit = vec![None; simulations.len()];
        for frame in 0..self.frames {
            progress.set_fraction(frame as f64 / self.frames as f64);
            let mut redrawn = Patch::default();
            for (index, simulation) in simulations.iter_mut().enumerate() {
                if frame > 0 {
                    simulation.advance(self.step.clone())?;
                }
                redrawn = redrawn.hull(&layout.draw_running(&mut canvas, index, simulation, &mut lit[index])?);
            }
            for _ in 0..=if frame == 0 { self.hold } else { 0 } {
                progress.check()?;
                writer.add(&canvas, &redrawn)?;
            }
        }
        writer.finish()
    }

    fn start(&self, universe: &Universe, options: &Options) -> Result<Simulation> {
        let mut simulation = Simulation::new(universe.clone(), options)?;
        simulation.foresee(&self.step * self.frames);
        Ok(simulation)
    }

    /// The delay in hundredths of a second, once the settings are known to make sense.
    fn checked_delay(&self) -> Result<u16> {
        if self.frames == 0 {
            return Err(Error::invalid("an animation needs at least 1 frame"));
        }
        if self.step.is_zero() {
            return Err(Error::invalid("the step must be at least 1 generation"));
        }
        let milliseconds = self.delay.max(Self::SHORTEST_DELAY).as_millis();
        let too_long = |_| Error::invalid(format!("a GIF shows a frame for at most 655350 ms, not {milliseconds}"));
        u16::try_from((milliseconds + 5) / 10).map_err(too_long)
    }

    /// The box that holds the live cells of every frame, if the window depends on it.
    fn reach(&self, universe: &Universe, style: &Style, options: &Options) -> Result<Option<Rect>> {
        if universe.size().is_some() || style.window.is_some() {
            return Ok(None);
        }
        let progress = options.progress();
        progress.begin("finding a window for the whole run");
        let mut simulation = self.start(universe, &options.silent())?;
        let mut reach = universe.bounding_box();
        for frame in 1..self.frames {
            progress.check()?;
            progress.set_fraction(frame as f64 / self.frames as f64);
            simulation.advance(self.step.clone())?;
            reach = reach.into_iter().chain(simulation.bounding_box()?).reduce(|a, b| a.union(&b));
        }
        Ok(reach)
    }
}
