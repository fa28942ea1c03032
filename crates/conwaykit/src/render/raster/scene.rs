//! Universes in motion, and the canvas that shows them.

use std::borrow::Cow;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::canvas::Canvas;
use super::layout::Layout;
use super::tints::{LONGEST_MEMORY, Tints};
use crate::engine::simulation::Simulation;
use crate::model::{Area, Rect, Universe};
use crate::render::style::{ColourBy, Style};
use crate::runtime::{Error, Options, Progress, Result};

/// A trail is drawn from every generation, so a longer one would never be finished.
const LONGEST_TRAIL: u32 = 1_000_000_000;

pub(crate) struct Scene<'a> {
    layout: &'a Layout,
    simulations: Vec<Simulation>,
    /// For each universe, where its live cells were last drawn.
    lit: Vec<Option<Area>>,
    plain: Canvas,
    tints: Option<Tints>,
    progress: &'a Progress,
}

/// Refuses a run of so many generations if the style could not follow it.
pub(crate) fn check_length(generations: &BigUint, style: &Style) -> Result<()> {
    if style.colour_by == Some(ColourBy::Trail) && *generations > LONGEST_TRAIL.into() {
        return Err(Error::too_large(format!(
            "a trail takes in every generation, so it may have at most {LONGEST_TRAIL}"
        )));
    }
    Ok(())
}

pub(crate) fn check_step(step: &BigUint) -> Result<()> {
    if *step == BigUint::ZERO { Err(Error::invalid("the step must be at least 1 generation")) } else { Ok(()) }
}

/// The universes in spaces that keep their size for so many generations.
pub(crate) fn with_room<'a>(
    universes: &'a [Universe],
    generations: &BigUint,
    options: &Options,
) -> Result<Cow<'a, [Universe]>> {
    if !universes.iter().any(|one| one.topology().grows()) {
        return Ok(universes.into());
    }
    universes.iter().map(|one| one.with_room_for(generations, options).map(Cow::into_owned)).collect()
}

pub(crate) fn start(universe: &Universe, generations: &BigUint, options: &Options) -> Result<Simulation> {
    let mut simulation = Simulation::new(universe.clone(), options)?;
    simulation.foresee(generations.clone());
    Ok(simulation)
}

/// The box that holds the live cells now and after each of so many steps, and the cells after the last.
pub(crate) fn reach(
    universe: &Universe,
    steps: u64,
    step: &BigUint,
    options: &Options,
) -> Result<(Option<Rect>, Simulation)> {
    let progress = options.progress();
    progress.begin("finding a window for the whole run");
    let mut simulation = start(universe, &(step * steps), &options.silent())?;
    let mut reach = universe.bounding_box();
    for done in 0..steps {
        progress.check()?;
        progress.set_fraction(done as f64 / steps as f64);
        simulation.advance(step.clone())?;
        reach = reach.into_iter().chain(simulation.bounding_box()?).reduce(|a, b| a.union(&b));
    }
    Ok((reach, simulation))
}

impl<'a> Scene<'a> {
    /// Gets ready to run the universes for so many generations in all.
    pub(crate) fn new(
        layout: &'a Layout,
        universes: &[Universe],
        generations: &BigUint,
        style: &Style,
        options: &'a Options,
    ) -> Result<Self> {
        let each = options.silent().with_memory(options.memory() / universes.len() as u64);
        let simulations =
            universes.iter().map(|universe| start(universe, generations, &each)).collect::<Result<_>>()?;
        let plain = layout.blank_canvas();
        let tints = style.colour_by.map(|by| Tints::new(by, &plain, options)).transpose()?;
        let lit = vec![None; universes.len()];
        let mut scene = Self { layout, simulations, lit, plain, tints, progress: options.progress() };
        scene.record()?;
        Ok(scene)
    }

    /// Advances, and tells `report` now and then what fraction of that is done.
    pub(crate) fn advance(&mut self, generations: &BigUint, report: impl Fn(f64)) -> Result<()> {
        let all = generations.to_u32().unwrap_or(u32::MAX);
        let watched = match &self.tints {
            None => 0,
            // An age depends only on the last few generations.
            Some(tints) if tints.by == ColourBy::Age => all.min(LONGEST_MEMORY + 1),
            Some(_) => all,
        };
        for simulation in &mut self.simulations {
            simulation.advance(generations - watched)?;
        }
        for done in 0..watched {
            self.progress.check()?;
            report(f64::from(done) / f64::from(watched));
            for simulation in &mut self.simulations {
                simulation.advance(1u8)?;
            }
            self.record()?;
        }
        Ok(())
    }

    /// The picture of the present generation, and where it may differ from the last that was asked for.
    pub(crate) fn picture(&mut self) -> Result<(&mut Canvas, Area)> {
        let redrawn = match &mut self.tints {
            Some(tints) => tints.paint(&self.plain),
            None => self.draw()?,
        };
        Ok((self.tints.as_mut().map_or(&mut self.plain, |tints| &mut tints.canvas), redrawn))
    }

    /// Shows the present generation to the tints, if there are any.
    fn record(&mut self) -> Result<()> {
        if let Some(mut tints) = self.tints.take() {
            let redrawn = self.draw()?;
            tints.record(&self.plain, redrawn);
            self.tints = Some(tints);
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<Area> {
        let mut redrawn = Area::default();
        for (index, (simulation, lit)) in self.simulations.iter().zip(&mut self.lit).enumerate() {
            redrawn = redrawn.union(self.layout.draw_running(&mut self.plain, index, simulation, lit)?);
        }
        Ok(redrawn)
    }
}
