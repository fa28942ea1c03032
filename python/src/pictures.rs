//! Pictures, animations and traces.

use std::path::{Path, PathBuf};
use std::time::Duration;

use conwaykit::BigUint;
use conwaykit::format::save_with;
use conwaykit::render::{self, Animation, ImageFormat, Trace, TraceFormat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::space::{RectParts, rect, rect_parts};
use crate::universe::Universe;
use crate::work::Work;

#[pyclass(frozen)]
pub struct Style(pub render::Style);

#[pymethods]
impl Style {
    #[new]
    fn new(
        cell_size: Option<usize>,
        pixels: Option<usize>,
        window: Option<RectParts>,
        colours: (String, String),
        lines: bool,
    ) -> PyResult<Self> {
        let (live, dead) = colours;
        let style = render::Style::new().with_lines(lines);
        let style = style.with_live_colour(live.parse().or_raise()?).with_dead_colour(dead.parse().or_raise()?);
        let style = cell_size.into_iter().fold(style, render::Style::with_cell_size);
        let style = pixels.into_iter().fold(style, render::Style::with_pixels);
        Ok(Self(window.map(rect).into_iter().fold(style, render::Style::with_window)))
    }
}

fn copies(universes: &[Py<Universe>]) -> Vec<conwaykit::Universe> {
    universes.iter().map(|universe| universe.get().0.clone()).collect()
}

fn wrong_extension(path: &Path, wanted: &str) -> PyErr {
    PyValueError::new_err(format!("{}: the extension must be {wanted}", path.display()))
}

#[pyfunction]
pub fn save_picture(
    py: Python<'_>,
    universes: Vec<Py<Universe>>,
    path: PathBuf,
    style: &Style,
    work: &Work,
) -> PyResult<()> {
    let format = ImageFormat::from_path(&path).ok_or_else(|| wrong_extension(&path, ".png, .svg or .gif"))?;
    work.run(py, |options| save_with(path, |out| render::picture(&copies(&universes), format, &style.0, out, options)))
}

#[pyfunction]
pub fn save_animation(
    py: Python<'_>,
    universes: Vec<Py<Universe>>,
    path: PathBuf,
    timing: (u64, u64, u64, BigUint),
    style: &Style,
    work: &Work,
) -> PyResult<()> {
    let (frames, hold, milliseconds, step) = timing;
    if ImageFormat::from_path(&path) != Some(ImageFormat::Gif) {
        return Err(wrong_extension(&path, ".gif"));
    }
    let delay = Duration::from_millis(milliseconds);
    let animation = Animation::new(frames).with_hold(hold).with_delay(delay).with_step(step);
    work.run(py, |options| save_with(path, |out| animation.write_gif(&copies(&universes), &style.0, out, options)))
}

/// The generation, population and bounding box at each step.
#[pyfunction]
pub fn trace(
    py: Python<'_>,
    universe: &Universe,
    generations: BigUint,
    step: BigUint,
    work: &Work,
) -> PyResult<Vec<(BigUint, BigUint, Option<RectParts>)>> {
    work.run(py, |options| {
        let mut samples = Vec::new();
        Trace::new(generations, step)?.run(&mut universe.0.clone(), options, &mut |sample| {
            samples.push((sample.generation, sample.population, sample.bounding_box.map(rect_parts)));
            Ok(())
        })?;
        Ok(samples)
    })
}

/// Writes a trace, and returns its last generation.
#[pyfunction]
pub fn save_trace(
    py: Python<'_>,
    universe: &Universe,
    path: PathBuf,
    generations: BigUint,
    step: BigUint,
    work: &Work,
) -> PyResult<Universe> {
    work.run(py, |options| {
        let (trace, mut later) = (Trace::new(generations, step)?, universe.0.clone());
        let format = TraceFormat::for_file(&path)?;
        save_with(&path, |out| trace.write(&mut later, format, out, options))?;
        Ok(Universe(later))
    })
}
