//! Animations of a run.

use std::io::Write;
use std::time::Duration;

use num_bigint::BigUint;

use super::movie::{Movie, Plan};
use super::raster::scene::{self, Scene};
use super::raster::subject::{Subject, ash_box};
use super::style::{Style, Window};
use crate::model::Universe;
use crate::runtime::{Format, Options, Result};

/// A run as a looping GIF, APNG or WebP, as a video, or as a web page with a slider. The frames are compressed as
/// they are made. WebP and video need the program `ffmpeg`.
///
/// ```
/// use conwaykit::render::{Animation, ImageFormat, Style};
/// use conwaykit::{Grid, Options, Universe};
///
/// let soup = Universe::Grid(Grid::random(&[30, 50], 1)?);
/// let (animation, mut gif) = (Animation { hold: 0, ..Animation::new(100) }, Vec::new());
/// animation.write(&[soup], ImageFormat::Gif, &Style::new(), &mut gif, &Options::new())?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animation {
    /// How many generations are shown, the first being the present one.
    pub frames: u64,
    /// The extra copies of the first frame.
    pub hold: u64,
    /// How long each frame is shown, as in a [`Movie`].
    pub delay: Duration,
    /// The generations from each frame to the next.
    pub step: BigUint,
    /// Whether each frame has its generation written at the foot. If the universes start at different
    /// generations, it counts from the first frame.
    pub counter: bool,
}

impl Animation {
    /// This many generations for 100 ms each, after 5 extra copies of the first.
    pub fn new(frames: u64) -> Self {
        Self { frames, hold: 5, delay: Duration::from_millis(100), step: 1u8.into(), counter: false }
    }

    /// Animates one universe, or several side by side.
    ///
    /// Unless the style has a window, a pattern on the plane is run twice: first to find a window
    /// that holds every frame.
    pub fn write(
        &self,
        universes: &[Universe],
        format: Format,
        style: &Style,
        out: &mut dyn Write,
        options: &Options,
    ) -> Result<()> {
        let movie = Movie { hold: self.hold, delay: self.delay, counter: self.counter };
        movie.check(self.frames, format)?;
        scene::check_step(&self.step)?;
        let generations = &self.step * (self.frames - 1);
        scene::check_length(&generations, style)?;
        let universes = &scene::with_room(universes, &generations, options)?;
        let subjects = universes.iter().map(|one| self.subject(one, style, options)).collect::<Result<Vec<_>>>()?;
        let count = &|frame| self.count(universes, frame);
        let plan =
            Plan { subjects: &subjects, first: universes, is_run: true, frames: self.frames, count, format, style };
        let layout = movie.layout(&plan, options)?;

        let mut scene = Scene::new(&layout, universes, &generations, style, options)?;
        let mut recorder = movie.recorder(&plan, &layout, out, options)?;
        for frame in 0..self.frames {
            let report = |fraction| options.progress().set_fraction((frame as f64 + fraction) / self.frames as f64);
            report(0.0);
            if frame > 0 {
                scene.advance(&self.step, report)?;
            }
            let (canvas, redrawn) = scene.picture()?;
            recorder.add(canvas, redrawn)?;
        }
        recorder.finish()
    }

    /// As [`Animation::write`], as a GIF.
    pub fn write_gif(
        &self,
        universes: &[Universe],
        style: &Style,
        out: &mut dyn Write,
        options: &Options,
    ) -> Result<()> {
        self.write(universes, Format::Gif, style, out, options)
    }

    /// What the counter says in a frame.
    fn count(&self, universes: &[Universe], frame: u64) -> String {
        let elapsed = &self.step * frame;
        match universes.first().map(Universe::generation) {
            Some(first) if universes.iter().all(|one| one.generation() == first) => {
                format!("generation {}", first + elapsed)
            }
            _ => format!("generation +{elapsed}"),
        }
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
