//! The generation at which a pattern became its ash.
//!
//! The ash can be run backwards, since each of its objects repeats. The lifespan is the first
//! generation from which that gives the whole pattern, then and ever after. Once the two agree they
//! go on agreeing while no objects are in contact, so bisection finds where they begin to. Only the
//! generations in which a ship passes close to something must then be checked one by one.

use std::ops::RangeInclusive;

use super::sampler::Sampler;
use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::contact::Encounters;
use crate::analysis::objects::orbit::{self, Orbit};
use crate::analysis::objects::stepper::{ListStepper, Time};
use crate::engine::simulation::Simulation;
use crate::model::Pattern;
use crate::runtime::{Limit, Options, Result};

/// The pattern in one generation.
#[derive(Clone)]
struct Snapshot {
    pattern: Pattern,
    time: Time,
}

struct Comparison<'a> {
    ash: &'a [Orbit],
    /// A generation from which the pattern is known to be the ash.
    proved: Time,
    options: Options,
}

/// The lifespan of a watched pattern that is proved to be `ash` from now on.
pub(crate) fn lifespan(sampler: &Sampler, ash: &[Orbit], options: &Options) -> Result<u64> {
    let comparison = Comparison { ash, proved: sampler.time(), options: options.silent() };
    let start = Snapshot { pattern: sampler.start.clone(), time: sampler.first_time() };
    let mut snapshot = comparison.advanced(&start, start.time + last_wrong_population(sampler, ash))?;
    loop {
        if !comparison.agrees(&snapshot.pattern, snapshot.time)? {
            snapshot = comparison.next_agreement(snapshot, sampler.stride as Time)?;
        }
        match comparison.later_disagreement(&snapshot)? {
            Some(later) => snapshot = later,
            None => return Ok((snapshot.time - start.time) as u64),
        }
    }
}

/// The same for a few cells that are `ash` from the end of `times` on, and that are not at its start, unless that is 0.
pub(crate) fn lifespan_by_steps(
    stepper: &ListStepper,
    mut cells: Vec<Cell>,
    times: RangeInclusive<Time>,
    ash: &[Orbit],
    options: &Options,
) -> Result<u64> {
    let (mut lifespan, mut last_contact) = (*times.start(), None);
    for time in times.clone() {
        if !is_ash(&cells, ash, time) {
            lifespan = time + 1;
        } else {
            if last_contact.is_none() {
                let crossings = Encounters::new(ash).crossings(time..=*times.end(), &mut Limit::new(options))?;
                last_contact = crossings.iter().flatten().map(|crossing| *crossing.times.end()).max();
            }
            if last_contact.is_none_or(|last| last < time) {
                break;
            }
        }
        cells = stepper.step(&cells, time);
    }
    Ok(lifespan as u64)
}

/// The cells of all the objects, counting twice any that overlap.
pub(crate) fn population_at(ash: &[Orbit], time: Time) -> usize {
    ash.iter().map(|orbit| orbit.phase_at(time).0.len()).sum()
}

fn is_ash(cells: &[Cell], ash: &[Orbit], time: Time) -> bool {
    cells.len() == population_at(ash, time) && cells == orbit::cells_at(ash, time)
}

/// The generations from the start to the last sample whose population is not that of the ash, or 0.
fn last_wrong_population(sampler: &Sampler, ash: &[Orbit]) -> Time {
    for (index, &population) in sampler.samples.iter().enumerate().rev() {
        let elapsed = (index as u64 * sampler.stride) as Time;
        // Objects that are run backwards may overlap, but then they are in contact, and not yet ash.
        if population_at(ash, sampler.first_time() + elapsed) as u64 != population {
            return elapsed;
        }
    }
    0
}

impl Comparison<'_> {
    fn advanced(&self, snapshot: &Snapshot, time: Time) -> Result<Snapshot> {
        let mut pattern = snapshot.pattern.clone();
        pattern.advance((time - snapshot.time) as u64, &self.options)?;
        Ok(Snapshot { pattern, time })
    }

    fn agrees(&self, pattern: &Pattern, time: Time) -> Result<bool> {
        let has_population = pattern.population() == population_at(self.ash, time).into();
        Ok(has_population && is_ash(&cells::of_pattern(pattern, &self.options)?, self.ash, time))
    }

    /// A later generation that agrees with the ash, though the one before it does not. It is likely within `step`.
    fn next_agreement(&self, mut wrong: Snapshot, mut step: Time) -> Result<Snapshot> {
        let mut right = loop {
            let later = self.advanced(&wrong, self.proved.min(wrong.time + step))?;
            if later.time == self.proved || self.agrees(&later.pattern, later.time)? {
                break later;
            }
            wrong = later;
            step *= 2;
        };
        while right.time - wrong.time > 1 {
            let middle = self.advanced(&wrong, wrong.time.midpoint(right.time))?;
            if self.agrees(&middle.pattern, middle.time)? {
                right = middle;
            } else {
                wrong = middle;
            }
        }
        Ok(right)
    }

    /// The first generation after one that agrees with the ash in which the pattern does not.
    fn later_disagreement(&self, right: &Snapshot) -> Result<Option<Snapshot>> {
        let mut limit = Limit::new(&self.options);
        let mut crossings =
            Encounters::new(self.ash).crossings(right.time..=self.proved, &mut limit)?.unwrap_or_default();
        if crossings.is_empty() {
            return Ok(None);
        }
        crossings.sort_unstable_by_key(|crossing| *crossing.times.start());
        let mut simulation = Simulation::new(right.pattern.clone(), &self.options)?;
        let mut now = right.time;
        for crossing in crossings {
            // A contact in one generation shows in the next.
            let last = self.proved.min(crossing.times.end().saturating_add(1));
            for time in now.max(*crossing.times.start()) + 1..=last {
                simulation.advance((time - now) as u64)?;
                now = time;
                let pattern = simulation.pattern()?;
                if !self.agrees(&pattern, time)? {
                    return Ok(Some(Snapshot { pattern, time }));
                }
            }
        }
        Ok(None)
    }
}
