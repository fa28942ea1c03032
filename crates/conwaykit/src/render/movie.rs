//! Animations of frames that are already there, and the writing of any animation's frames.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::encode::{self, FrameWriter, Header, video};
use super::page;
use super::raster::canvas::Canvas;
use super::raster::layout::Layout;
use super::raster::subject::{Subject, ash_box};
use super::raster::tints::Tints;
use super::style::{Sizing, Style, Window};
use crate::model::grid::size_text;
use crate::model::{Area, Grid, Universe};
use crate::runtime::{Error, Format, Options, Result};

/// A GIF counts hundredths of a second in 16 bits.
const LONGEST_DELAY: Duration = Duration::from_millis(655_350);
/// An APNG numbers two chunks for each frame, in 31 bits.
const MOST_FRAMES: u64 = 1 << 30;

/// An animation of frames from any source. [`Animation`](super::Animation) makes its own, by running the cells.
///
/// ```
/// use conwaykit::render::{ImageFormat, Movie, Style};
/// use conwaykit::{Grid, Options, Universe};
///
/// let frames = (0..10).map(|seed| Grid::random(&[30, 50], seed).map(Universe::Grid));
/// let frames = frames.collect::<Result<Vec<_>, _>>()?;
/// let mut apng = Vec::new();
/// Movie::default().write(&frames, ImageFormat::Apng, &Style::new(), &mut apng, &Options::new())?;
/// assert!(apng.starts_with(b"\x89PNG"));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Movie {
    /// The extra copies of the first frame.
    pub hold: u64,
    /// How long each frame is shown, for at least [`Movie::shortest_delay`]. A GIF rounds it to 10 ms.
    pub delay: Duration,
    /// Whether each frame has its number written at the foot, or its generation if those rise from frame to frame.
    pub counter: bool,
}

impl Default for Movie {
    /// Each frame once, for 100 ms.
    fn default() -> Self {
        Self { hold: 0, delay: Duration::from_millis(100), counter: false }
    }
}

impl Movie {
    /// The least time that a frame is shown. Browsers play anything faster ten times too slowly.
    pub fn shortest_delay(format: Format) -> Duration {
        Duration::from_millis(if format == Format::Gif { 20 } else { 11 })
    }

    /// The format that is `named`, or else that of a file, or else GIF. It is refused if it is not for animations,
    /// or if it needs `ffmpeg` and that is missing, so ask this before any long work.
    pub fn format_for(named: Option<Format>, file: Option<&Path>) -> Result<Format> {
        let format = match (named, file) {
            (Some(format), _) => format,
            (None, Some(file)) => Format::of_animation(file)?,
            (None, None) => Format::Gif,
        };
        check_format(format).map(|()| format)
    }

    /// The frames of a grid whose first axis is time, as in a [`History`](super::History).
    pub fn frames_of(universe: &Universe) -> Result<Vec<Universe>> {
        let (Universe::Grid(grid), Some([frames, size @ ..])) = (universe, universe.size()) else {
            return Err(Error::invalid("frames are the first axis of an array, which a pattern on the plane has not"));
        };
        if size.is_empty() {
            return Err(Error::invalid("frames need 2 or more axes, of which the first is time"));
        }
        let blank = Grid::new(size)?.with_rule(grid.rule().clone())?;
        let frame = |index: usize| {
            let mut frame = blank.try_clone()?;
            frame.copy_from(0, grid, index * blank.bits().len(), blank.bits().len());
            Ok(frame.into())
        };
        (0..*frames).map(frame).collect()
    }

    /// Writes the frames, which are grids of one size or else patterns. A pattern's window holds every frame.
    pub fn write(
        &self,
        frames: &[Universe],
        format: Format,
        style: &Style,
        out: &mut dyn Write,
        options: &Options,
    ) -> Result<()> {
        let length = frames.len() as u64;
        self.check(length, format)?;
        let subjects = [subject_of(frames, style, options)?];
        let has_generations = frames.is_sorted_by(|earlier, later| earlier.generation() < later.generation());
        let count = |frame: u64| match has_generations {
            true => format!("generation {}", frames[frame as usize].generation()),
            false => format!("frame {frame}"),
        };
        let plan = Plan {
            subjects: &subjects,
            first: &frames[..1],
            is_run: false,
            frames: length,
            count: &count,
            format,
            style,
        };
        let layout = self.layout(&plan, options)?;
        let mut plain = layout.blank_canvas();
        let mut tints = style.colour_by.map(|by| Tints::new(by, &plain, options)).transpose()?;
        let mut recorder = self.recorder(&plan, &layout, out, options)?;
        for (index, frame) in frames.iter().enumerate() {
            options.progress().set_fraction(index as f64 / length as f64);
            layout.draw(&mut plain, 0, frame);
            let whole = plain.area();
            if let Some(tints) = &mut tints {
                tints.record(&plain, whole);
                tints.paint(&plain);
            }
            recorder.add(tints.as_mut().map_or(&mut plain, |tints| &mut tints.canvas), whole)?;
        }
        recorder.finish()
    }

    /// Refuses what could not be written, whatever the cells.
    pub(super) fn check(&self, frames: u64, format: Format) -> Result<()> {
        if frames == 0 {
            return Err(Error::invalid("an animation needs at least 1 frame"));
        }
        if frames.saturating_add(self.hold) > MOST_FRAMES {
            return Err(Error::too_large(format!("an animation has at most {MOST_FRAMES} frames, copies and all")));
        }
        if self.delay > LONGEST_DELAY {
            let (longest, delay) = (LONGEST_DELAY.as_millis(), self.delay.as_millis());
            return Err(Error::invalid(format!("a frame is shown for at most {longest} ms, not {delay}")));
        }
        check_format(format)
    }

    pub(super) fn layout(&self, plan: &Plan, options: &Options) -> Result<Layout> {
        // A page has the counter among its controls.
        let is_drawn = self.counter && plan.format != Format::Html;
        let longest_count = if is_drawn { (plan.count)(plan.frames - 1) } else { String::new() };
        Layout::new(plan.subjects, plan.style, &longest_count, plan.format, options)
    }

    pub(super) fn recorder<'a>(
        &self,
        plan: &'a Plan,
        layout: &'a Layout,
        out: &'a mut dyn Write,
        options: &'a Options,
    ) -> Result<Recorder<'a>> {
        let movie = Self { delay: self.delay.max(Self::shortest_delay(plan.format)), ..*self };
        options.progress().begin("animating");
        options.progress().set_total(&plan.frames, "frames");
        if plan.format == Format::Html {
            // A page holds its first frame by itself.
            let writer = page::recording(plan, layout, &movie, out, options)?;
            return Ok(Recorder { movie: Self::default(), plan, layout, writer, frame: 0, options });
        }
        let header = Header {
            canvas: &layout.blank_canvas(),
            palette: &layout.palette,
            legend: &layout.legend(plan.first, plan.style),
            frames: plan.frames + self.hold,
            delay: movie.delay,
            is_size_free: matches!(plan.style.sizing, Sizing::Automatic),
        };
        let writer = encode::frame_writer(&header, plan.format, out, options)?;
        Ok(Recorder { movie, plan, layout, writer, frame: 0, options })
    }
}

fn check_format(format: Format) -> Result<()> {
    if !format.is_animation() {
        return Err(Error::invalid(format!("an animation is gif, apng, webp, mp4, webm or html, not {format}")));
    }
    video::check_encoder(format)
}

/// What the frames show together.
fn subject_of(frames: &[Universe], style: &Style, options: &Options) -> Result<Subject> {
    let (first, last) = (&frames[0], &frames[frames.len() - 1]);
    if let Some(index) = frames.iter().position(|frame| frame.size() != first.size()) {
        let [first, other] = [first, &frames[index]].map(|frame| match frame.size() {
            Some(size) => format!("a grid of {}", size_text(size)),
            None => "a pattern with no edges".to_owned(),
        });
        return Err(Error::invalid(format!(
            "frames must be of one size, but frame 0 is {first} and {index} is {other}"
        )));
    }
    let boxes = match style.window {
        _ if !Subject::depends_on_run(first, style) => Vec::new(),
        Window::Ash => vec![first.bounding_box(), ash_box(last, options)?],
        _ => frames.iter().map(Universe::bounding_box).collect(),
    };
    // Its colours serve for them all.
    let richest = frames.iter().rev().max_by_key(|frame| frame.rule().states()).unwrap_or(first);
    Ok(Subject::new(richest, boxes.into_iter().flatten().reduce(|a, b| a.union(&b)), style))
}

/// What an animation is to be.
pub(super) struct Plan<'a> {
    pub(super) subjects: &'a [Subject],
    /// The universes of the first frame, and whether the others follow from them by their rules.
    pub(super) first: &'a [Universe],
    pub(super) is_run: bool,
    pub(super) frames: u64,
    /// What the counter says in each frame. It never gets shorter.
    pub(super) count: &'a dyn Fn(u64) -> String,
    pub(super) format: Format,
    pub(super) style: &'a Style,
}

/// Takes the frames in turn, and adds the counter and the copies of the first.
pub(super) struct Recorder<'a> {
    movie: Movie,
    plan: &'a Plan<'a>,
    layout: &'a Layout,
    writer: Box<dyn FrameWriter + 'a>,
    frame: u64,
    options: &'a Options,
}

impl Recorder<'_> {
    /// Unless it is the first, the canvas has changed only within `redrawn`.
    pub(super) fn add(&mut self, canvas: &mut Canvas, redrawn: Area) -> Result<()> {
        canvas.counter = self.movie.counter.then(|| self.layout.placed_counter((self.plan.count)(self.frame)));
        let copies = if self.frame == 0 { self.movie.hold } else { 0 };
        for copy in 0..=copies {
            self.options.progress().check()?;
            self.writer.add(canvas, if copy == 0 { redrawn } else { Area::default() })?;
        }
        self.frame += 1;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}
