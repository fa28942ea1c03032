//! Pictures, animations and traces.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use conwaykit::BigUint;
use conwaykit::format::save_with;
use conwaykit::render::{self, Animation, Caption, ImageFormat, Movie, Sizing, Trace, Window};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::integer::Int;
use crate::topology::{RectParts, rect, rect_parts};
use crate::universe::{About, Universe};
use crate::work::Work;

#[pyclass(frozen)]
pub struct Style(pub render::Style);

#[derive(FromPyObject)]
enum WindowArgument {
    Named(String),
    Cells(RectParts),
}

#[pymethods]
impl Style {
    /// The sizes are those of a cell and of the picture, and the last of the colours is what to colour by.
    #[new]
    fn new(
        sizes: (Option<usize>, Option<usize>),
        window: Option<WindowArgument>,
        colours: (String, String, Option<String>),
        lines: bool,
        cubes: bool,
        squares: bool,
    ) -> PyResult<Self> {
        let (live, dead, colour_by) = colours;
        let (live, dead) = (live.parse().or_raise()?, dead.parse().or_raise()?);
        let colour_by = colour_by.as_deref().map(str::parse).transpose().or_raise()?;
        let sizing = sizes.0.map(Sizing::CellSize).or(sizes.1.map(Sizing::LongerSide)).unwrap_or(Sizing::Automatic);
        let window = match window {
            Some(WindowArgument::Named(name)) if name == "ash" => Window::Ash,
            Some(WindowArgument::Named(name)) => {
                return Err(PyValueError::new_err(format!(
                    "a window is x, y, width and height, or 'ash', not '{name}'"
                )));
            }
            Some(WindowArgument::Cells(cells)) => Window::Cells(rect(cells)),
            None => Window::All,
        };
        Ok(Self(render::Style { sizing, live, dead, lines, window, colour_by, cubes, squares, ..render::Style::new() }))
    }

    fn for_sheet(&self, labels: Vec<String>, columns: Option<usize>) -> Self {
        Self(render::Style { labels, columns, ..self.0.clone() })
    }

    fn with_caption(&self, about: About) -> Self {
        let (name, author, comments) = about;
        Self(render::Style { caption: Caption { name, author, comments }, ..self.0.clone() })
    }
}

/// A colour in the form `#1a2b3c`.
#[pyfunction]
pub fn colour(text: &str) -> PyResult<String> {
    Ok(text.parse::<render::Colour>().or_raise()?.to_string())
}

fn copies(universes: &[Py<Universe>]) -> Vec<conwaykit::Universe> {
    universes.iter().map(|universe| universe.get().0.clone()).collect()
}

/// Writes to the file if there is one, and otherwise gives the bytes.
fn deliver(
    path: Option<PathBuf>,
    write: impl FnOnce(&mut dyn Write) -> conwaykit::Result<()>,
) -> conwaykit::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match path {
        Some(path) => save_with(path, write)?,
        None => write(&mut bytes)?,
    }
    Ok(bytes)
}

/// A picture some generations on, and the name of its format.
#[pyfunction]
pub fn picture(
    py: Python<'_>,
    universes: Vec<Py<Universe>>,
    generations: BigUint,
    path: Option<PathBuf>,
    format: Option<&str>,
    style: &Style,
    work: &Work,
) -> PyResult<(Vec<u8>, String)> {
    let format = match (format, &path) {
        (Some(name), _) => name.parse().or_raise()?,
        (None, Some(path)) if ImageFormat::from_path(path).is_ok_and(|named| named == ImageFormat::Html) => {
            ImageFormat::Html
        }
        (None, Some(path)) => ImageFormat::of_picture(path).or_raise()?,
        (None, None) => ImageFormat::Png,
    };
    let bytes = work.run(py, |options| {
        deliver(path, |out| render::picture_after(&copies(&universes), generations, format, &style.0, out, options))
    })?;
    Ok((bytes, format.to_string()))
}

/// The name of the format that an animation is to have, once that is known to be possible.
#[pyfunction]
pub fn animation_format(py: Python<'_>, path: Option<PathBuf>, format: Option<&str>) -> PyResult<String> {
    let named = format.map(str::parse).transpose().or_raise()?;
    Ok(py.detach(|| Movie::format_for(named, path.as_deref())).or_raise()?.to_string())
}

/// With a `run` of so many frames and generations to a step, the universes are run. Without, they are the frames.
#[pyfunction]
pub fn animation(
    py: Python<'_>,
    universes: Vec<Py<Universe>>,
    file: (Option<PathBuf>, String),
    run: Option<(u64, BigUint)>,
    timing: (u64, u64, bool),
    style: &Style,
    work: &Work,
) -> PyResult<Vec<u8>> {
    let (path, format) = (file.0, file.1.parse().or_raise()?);
    let (hold, delay, counter) = (timing.0, Duration::from_millis(timing.1), timing.2);
    work.run(py, |options| {
        let (universes, style) = (copies(&universes), &style.0);
        deliver(path, |out| match run {
            Some((frames, step)) => {
                Animation { frames, hold, delay, step, counter }.write(&universes, format, style, out, options)
            }
            None => Movie { hold, delay, counter }.write(&universes, format, style, out, options),
        })
    })
}

/// A generation, with its population and bounding box.
type Sample = (Int<BigUint>, Int<BigUint>, Option<RectParts>);

#[pyfunction]
pub fn trace(
    py: Python<'_>,
    universe: &Universe,
    generations: BigUint,
    step: BigUint,
    work: &Work,
) -> PyResult<Vec<Sample>> {
    work.run(py, |options| {
        let mut samples = Vec::new();
        Trace::new(generations, step)?.run(&mut universe.0.clone(), options, &mut |sample| {
            samples.push((Int(sample.generation), Int(sample.population), sample.bounding_box.map(rect_parts)));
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
        let format = Trace::format_of(&path)?;
        save_with(&path, |out| trace.write(&mut later, format, out, options))?;
        Ok(Universe(later))
    })
}
