//! Naming growth at a steady rate as Catagolue does, by its population alone.
//!
//! In `yl144_1_16_afb5…` the rise over 144 generations repeats, and no shorter one does. That rise has period 1, and the
//! rises over 1 generation add up to 16 in the 144. The rest is the MD5 of the sums of their squares and their cubes.

use md5::{Digest, Md5};
use num_traits::ToPrimitive;

use super::Counts;
use crate::analysis::cycle::repeat::evolved;
use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::orbit::{self, Orbit, Velocity};
use crate::analysis::objects::parts::Parts;
use crate::analysis::objects::split::Splitter;
use crate::analysis::proof::source::Source;
use crate::engine::simulation::Simulation;
use crate::model::Pattern;
use crate::runtime::{Limit, Options, Result};

/// Growth of a longer period is only called linear.
const LONGEST_PERIOD: u64 = 1 << 14;
/// The longest period of an object that is looked for beside a source, and the work for that.
const HORIZON: i64 = 64;
const WORK: u64 = 1 << 18;

/// The name of a pattern whose rise in population repeats after `period`, if it does and is not nothing.
pub(super) fn name(pattern: &Pattern, period: u64, options: &Options) -> Result<Option<String>> {
    if period > LONGEST_PERIOD {
        return Ok(None);
    }
    let (mut simulation, mut populations) = (Simulation::new(pattern.clone(), &options.silent())?, Vec::new());
    for _ in 0..3 * period {
        populations.push(simulation.population()?.to_i128().unwrap_or(0));
        simulation.advance(1u8)?;
    }
    let period = period as usize;
    let rise = |from: usize, lag: usize| populations[from + lag] - populations[from];
    let repeats = |lag: usize, after: usize| (0..period).all(|from| rise(from, lag) == rise(from + after, lag));
    let Some(lag) = (1..=period).find(|&lag| period.is_multiple_of(lag) && repeats(lag, lag)) else { return Ok(None) };
    let step = (1..lag).find(|&after| lag.is_multiple_of(after) && repeats(lag, after)).unwrap_or(lag);
    let [sum, squares, cubes] = [1, 2, 3].map(|power| (0..lag).map(|from| rise(from, step).pow(power)).sum::<i128>());
    Ok((sum > 0).then(|| format!("yl{lag}_{step}_{sum}_{:x}", Md5::digest(format!("{squares}#{cubes}")))))
}

/// The name of the source that a pattern is proved to be, and the objects that are neither part of it nor its output.
pub(super) fn of_source(
    pattern: &Pattern,
    source: &Source,
    splitter: &mut Splitter,
    options: &Options,
) -> Result<(String, Counts)> {
    let parts = Parts::find(splitter, &source.core, source.time, HORIZON, &mut Limit::new(options).with_work(WORK))?;
    let velocity = Velocity::new(source.displacement, source.period);
    let companions: Vec<Orbit> = parts.orbits.into_iter().filter(|orbit| orbit.velocity() == velocity).collect();
    let mut sifter = Sifter { pattern, source, options, idle: source.others.clone() };
    sifter.sift(&companions)?;

    let period = orbit::common_period(source.period, &source.output).map_or(u64::MAX, |period| period as u64);
    let name = name(&sifter.without(&sifter.idle)?, period, options)?.unwrap_or_else(|| "zz_LINEAR".to_owned());
    let objects = splitter.objects(&sifter.idle, options)?;
    Ok((name, splitter.count(&objects)))
}

/// Tells the objects that only stand beside a source from those that it needs.
struct Sifter<'a> {
    pattern: &'a Pattern,
    source: &'a Source,
    options: &'a Options,
    idle: Vec<Orbit>,
}

impl Sifter<'_> {
    fn without(&self, objects: &[Orbit]) -> Result<Pattern> {
        Ok(self
            .pattern
            .difference(&cells::to_pattern(&orbit::cells_at(objects, self.source.time), self.pattern.rule())?))
    }

    /// Few are needed, so they are tried many at a time.
    fn sift(&mut self, objects: &[Orbit]) -> Result<()> {
        let (time, period, options) = (self.source.time, self.source.period, &self.options.silent());
        let later = |objects: &[Orbit]| -> Result<Vec<Cell>> {
            let mut cells = cells::of_pattern(&evolved(&self.without(objects)?, period as u64, options)?, options)?;
            cells.extend(objects.iter().flat_map(|object| object.cells_at(time + period)));
            cells.sort_unstable();
            Ok(cells)
        };
        if later(&[&self.idle, objects].concat())? == self.source.foretold(1) {
            self.idle.extend_from_slice(objects);
        } else if objects.len() > 1 {
            let (some, others) = objects.split_at(objects.len() / 2);
            self.sift(some)?;
            self.sift(others)?;
        }
        Ok(())
    }
}
