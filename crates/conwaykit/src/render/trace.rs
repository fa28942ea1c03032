//! A record of a run: its population and bounding box at each step.

use std::io::Write;
use std::path::Path;

use num_bigint::BigUint;

use super::chart::plot::{Plot, ratio};
use super::raster::scene;
use crate::engine::simulation::Simulation;
use crate::model::{Rect, Universe};
use crate::runtime::file::format_extension;
use crate::runtime::{Engine, Error, Format, Options, Result};

/// What a [`Trace`] records at one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    pub generation: BigUint,
    /// The number of live cells.
    pub population: BigUint,
    /// The box round the live cells, unless there are none or the grid is not 2-D.
    pub bounding_box: Option<Rect>,
}

/// A run that is sampled at its start, after every step, and at its end.
///
/// ```
/// use conwaykit::format::Format;
/// use conwaykit::render::Trace;
/// use conwaykit::{Options, Pattern, Universe};
///
/// let mut blinker = Universe::Pattern(Pattern::from_cells([(0, 1), (1, 1), (2, 1)])?);
/// let mut csv = Vec::new();
/// Trace::new(1u8, 1u8)?.write(&mut blinker, Format::Csv, &mut csv, &Options::new())?;
/// assert_eq!(csv, b"generation,population,x,y,width,height\n0,3,0,1,3,1\n1,3,1,0,1,3\n");
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    pub(super) generations: BigUint,
    pub(super) step: BigUint,
}

impl Trace {
    /// A run of this many generations. The last step is shorter if `step` does not divide them.
    pub fn new(generations: impl Into<BigUint>, step: impl Into<BigUint>) -> Result<Self> {
        let (generations, step) = (generations.into(), step.into());
        scene::check_step(&step)?;
        Ok(Self { generations, step })
    }

    /// A plot for `.svg`, and CSV for any other extension but one that promises another format, such as `.png`.
    pub fn format_of(path: impl AsRef<Path>) -> Result<Format> {
        const OTHERS: [&str; 13] =
            ["png", "gif", "jpg", "jpeg", "webp", "bmp", "tif", "tiff", "pdf", "json", "npy", "xlsx", "zip"];
        let extension = format_extension(path.as_ref()).unwrap_or_default().to_ascii_lowercase();
        if OTHERS.contains(&extension.as_str()) {
            let cause = format!("a trace cannot be written as {extension}: use .csv for a table or .svg for a plot");
            return Err(Error::invalid(cause).in_file(path));
        }
        Ok(if extension == "svg" { Format::Svg } else { Format::Csv })
    }

    /// Advances `universe`, passing each sample to `record`, and returns the engine that ran last.
    /// If the run fails or is interrupted, the universe is left at the last whole generation.
    pub fn run(
        &self,
        universe: &mut Universe,
        options: &Options,
        record: &mut dyn FnMut(Sample) -> Result<()>,
    ) -> Result<Engine> {
        self.simulate(universe, options, |simulation| {
            let progress = options.progress();
            progress.begin("tracing");
            progress.set_total(&self.generations, "generations");
            let mut done = BigUint::ZERO;
            loop {
                let (generation, population) = (simulation.generation().clone(), simulation.population()?);
                record(Sample { generation, population, bounding_box: simulation.bounding_box()? })?;
                if done == self.generations {
                    return Ok(());
                }
                progress.check()?;
                progress.set_fraction(ratio(&done, &self.generations));
                let step = (&self.generations - &done).min(self.step.clone());
                done += &step;
                simulation.advance(step)?;
            }
        })
    }

    /// As [`Trace::run`], writing the samples to `out` as CSV or as an SVG plot of the population. Memory does not
    /// grow with their number.
    pub fn write(
        &self,
        universe: &mut Universe,
        format: Format,
        out: &mut dyn Write,
        options: &Options,
    ) -> Result<Engine> {
        match format {
            Format::Csv => {
                writeln!(out, "generation,population,x,y,width,height")?;
                self.run(universe, options, &mut |Sample { generation, population, bounding_box }| {
                    write!(out, "{generation},{population},")?;
                    Ok(match bounding_box {
                        Some(Rect { x, y, width, height }) => writeln!(out, "{x},{y},{width},{height}"),
                        None => writeln!(out, ",,,"),
                    }?)
                })
            }
            Format::Svg => {
                let mut plot = Plot::new(universe.generation().clone(), self.generations.clone());
                let engine = self.run(universe, options, &mut |sample| {
                    plot.add(&sample.generation, sample.population);
                    Ok(())
                })?;
                plot.write(out)?;
                Ok(engine)
            }
            _ => Err(Error::invalid(format!("a trace is csv or svg, not {format}"))),
        }
    }

    /// Lets `follow` advance the universe, which is left where it has got to even if that fails.
    pub(super) fn simulate(
        &self,
        universe: &mut Universe,
        options: &Options,
        follow: impl FnOnce(&mut Simulation) -> Result<()>,
    ) -> Result<Engine> {
        let mut simulation = scene::start(universe, &self.generations, &options.silent())?;
        let outcome = follow(&mut simulation);
        let engine = simulation.engine();
        *universe = simulation.into_universe()?;
        outcome.map(|()| engine)
    }
}
