//! Runs as looping GIFs.

use std::io::Write;
use std::time::Duration;

use num_bigint::BigUint;

use super::encode::gif;
use super::raster::layout::Layout;
use super::raster::scene::{self, Scene};
use super::raster::subject::{Subject, ash_box};
use super::style::{Style, Window};
use crate::model::Universe;
use crate::runtime::{Error, Format, Options, Result};

/// A looping GIF of a run. It is written as it goes, so memory does not grow with the frames.
///
/// ```
/// use conwaykit::render::{Animation, Style};
/// use conwaykit::{Grid, Options, Universe};
///
/// let soup = Universe::Grid(Grid::random(&[30, 50], 1)?);
/// let mut gif = Vec::new();
/// Animation { hold: 0, ..Animation::new(100) }.write_gif(&[soup], &Style::new(), &mut gif, &Options::new())?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animation {
    /// How many generations are shown, the first being the present one.
    pub frames: u64,
    /// The extra copies of the first frame.
    pub hold: u64,
    /// How long each frame is shown, to the nearest 10 ms and for at least [`Self::SHORTEST_DELAY`].
    pub delay: Duration,
    /// The generations from each frame to the next.
    pub step: BigUint,
    /// Whether each frame has its generation written at the foot. If the universes start at different
    /// generations, it counts from the first frame.
    pub counter: bool,
}

impl Animation {
    /// The least time that a frame is shown. Browsers play anything faster ten times too slowly.
    pub const SHORTEST_DELAY: Duration = Duration::from_millis(20);

    /// This many generations for 100 ms each, after 5 extra copies of the first.
    pub fn new(frames: u64) -> Self {
        Self { frames, hold: 5, delay: Duration::from_millis(100), step: 1u8.into(), counter: false }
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
        let generations = &self.step * (self.frames - 1);
        scene::check_length(&generations, style)?;
        let subjects = universes.iter().map(|one| self.subject(one, style, options)).collect::<Result<Vec<_>>>()?;
        let longest_count = self.count(universes, self.frames - 1).unwrap_or_default();
        let layout = Layout::new(&subjects, style, &longest_count, Format::Gif, options)?;

        let mut scene = Scene::new(&layout, universes, &generations, style, options)?;
        let mut writer = gif::Writer::new(&layout.blank_canvas(), &layout.palette, delay, out, options)?;
        let progress = options.progress();
        progress.begin("animating");
        progress.set_total(&self.frames, "frames");
        for frame in 0..self.frames {
            let report = |fraction: f64| progress.set_fraction((frame as f64 + fraction) / self.frames as f64);
            report(0.0);
            if frame > 0 {
                scene.advance(&self.step, report)?;
            }
            let (canvas, redrawn) = scene.picture()?;
            canvas.counter = self.count(universes, frame).map(|line| layout.placed_counter(line));
            for _ in 0..=if frame == 0 { self.hold } else { 0 } {
                progress.check()?;
                writer.add(canvas, redrawn)?;
            }
        }
        writer.finish()
    }

    /// What the counter says in a frame, if there is one.
    fn count(&self, universes: &[Universe], frame: u64) -> Option<String> {
        let first = universes.first().filter(|_| self.counter)?.generation();
        let elapsed = &self.step * frame;
        if universes.iter().all(|universe| universe.generation() == first) {
            Some(format!("generation {}", first + elapsed))
        } else {
            Some(format!("generation +{elapsed}"))
        }
    }

    /// The delay in hundredths of a second, once the settings are known to make sense.
    fn checked_delay(&self) -> Result<u16> {
        if self.frames == 0 {
            return Err(Error::invalid("an animation needs at least 1 frame"));
        }
        scene::check_step(&self.step)?;
        let milliseconds = self.delay.max(Self::SHORTEST_DELAY).as_millis();
        let too_long = |_| Error::invalid(format!("a GIF shows a frame for at most 655350 ms, not {milliseconds}"));
        u16::try_from((milliseconds + 5) / 10).map_err(too_long)
    }

    /// On the plane, the window holds every frame, or else the start and what stays in the last.
    fn subject(&self, universe: &Universe, style: &Style, options: &Options) -> Result<Subject> {
        if !Subject::depends_on_run(universe, style) {
            return Ok(Subject::new(universe, None, style));
        }
        let (mut live, last) = scene::reach(universe, self.frames - 1, &self.step, options)?;
        if matches!(style.window, Window::Ash) {
            let ash = ash_box(&last.into_universe()?, options)?;
            live = ash.into_iter().chain(universe.bounding_box()).reduce(|a, b| a.union(&b));
        }
        Ok(Subject::new(universe, live, style))
    }
}
