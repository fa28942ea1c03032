//! Guns, puffers and rakes: proving that a pattern makes the same objects for ever.
//!
//! The *core* is whatever does not repeat. If the core, run alone, turns into a copy of itself and
//! some objects, it will do so again and again, unless something gets in the way. So the proof is
//! that the core, every batch of its output and all the other objects never influence one another.
//! Each of them glides in a straight line, so there is a generation by which every way in which they
//! ever come into contact has been seen, but for a shift. They are traced up to that generation.

use std::iter::successors;

use super::series::{LastTime, Series};
use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::contact::{Encounters, FOR_EVER, near_times};
use crate::analysis::objects::influence::Trace;
use crate::analysis::objects::orbit::{Hull, Orbit, Velocity, common_period};
use crate::analysis::objects::parts::{Parts, interacting};
use crate::analysis::objects::split::Splitter;
use crate::analysis::objects::stepper::{ListStepper, Time};
use crate::runtime::{Limit, Result};

/// Objects this near to unsettled cells are always traced with them, in case they belong to the core.
const LEAST_REACH: i64 = 32;
/// The work that may go into showing that a group repeats, and so is no part of the core.
const BYSTANDER_WORK: u64 = 1 << 19;

pub(crate) struct Source {
    /// The core in generation `time`.
    core: Vec<Cell>,
    time: Time,
    /// Holds the core in every generation, and its output until the end of the period that makes it.
    hull: Hull,
    pub(crate) period: Time,
    pub(crate) displacement: Cell,
    /// The first batch of output, which is apart from the core one period after `time`.
    pub(crate) output: Vec<Orbit>,
}

/// What must be traced to see every contact.
struct Trial {
    /// For each of the other objects, whether it comes into contact with anything that matters.
    is_involved: Vec<bool>,
    /// The last generation in which a contact ends, or in which one that never ends begins.
    latest: Time,
    /// A common period of the core and of all that stays in contact.
    period: Time,
}

impl Source {
    /// The source that some cells are proved to be, looking `horizon` generations ahead for its period and its core.
    pub(crate) fn prove(
        splitter: &mut Splitter,
        cells: &[Cell],
        time: Time,
        horizon: Time,
        limit: &mut Limit,
    ) -> Result<Option<Self>> {
        let mut rest = Parts::of_short_periods(splitter, cells, time, limit)?;
        let unproved = rest.unproved(&splitter.stepper, horizon, limit)?;
        let near = rest.take_near(&unproved, LEAST_REACH.max(horizon / 8));
        let Some(traced) = Parts::trace(splitter, &near.cells(), time, horizon, BYSTANDER_WORK, limit)? else {
            return Ok(None);
        };
        let (core, mut others) = (traced.unsettled, rest.orbits);
        others.extend(traced.orbits);

        let (mut later, mut failed_periods) = (core.clone(), Vec::new());
        for period in 1..=horizon {
            if later.is_empty() || !limit.pay(2 * later.len())? {
                break;
            }
            later = splitter.stepper.step(&later, time + period - 1);
            if period % splitter.stepper.background_period != 0
                || failed_periods.iter().any(|failed| period % failed == 0)
            {
                continue;
            }
            for displacement in copies(&core, &later, period) {
                let mut extra = later.clone();
                extra.retain(|&cell| !cells::contains(&core, cell - displacement));
                let output = Parts::find(splitter, &extra, time + period, horizon, limit)?;
                if output.unsettled.is_empty() {
                    let hull = hull_of(&splitter.stepper, &core, time, period, displacement);
                    let source = Self { core: core.clone(), time, hull, period, displacement, output: output.orbits };
                    if source.goes_on_for_ever(&splitter.stepper, &others, limit)? {
                        return Ok(Some(source));
                    }
                }
                failed_periods.push(period);
            }
        }
        Ok(None)
    }

    fn series(&self, hull: Hull) -> Series {
        Series { hull, birth: self.time + self.period, period: self.period, displacement: self.displacement }
    }

    fn goes_on_for_ever(&self, stepper: &ListStepper, others: &[Orbit], limit: &mut Limit) -> Result<bool> {
        let encounters = Encounters::new(others);
        if !interacting(stepper, others, &encounters, self.time, limit)?.is_empty() {
            return Ok(false);
        }
        let Some(crossings) = encounters.crossings(self.time..=FOR_EVER, limit)? else { return Ok(false) };
        if !limit.pay(8 * self.output.len() * self.output.len())? {
            return Ok(false);
        }
        let Some(mut trial) = self.plan(others) else { return Ok(false) };
        for crossing in crossings {
            trial.latest = trial.latest.max(*crossing.times.end());
            for index in crossing.pair {
                trial.is_involved[index] = true;
            }
        }
        self.passes(&trial, stepper, others, limit)
    }

    /// The trial for every contact of the core or its output, or nothing if no finite one would do.
    fn plan(&self, others: &[Orbit]) -> Option<Trial> {
        let birth = self.time + self.period;
        let mut trial = Trial { is_involved: vec![false; others.len()], latest: birth, period: self.period };
        let mut streams: Vec<Hull> = Vec::new();
        for made in &self.output {
            trial.add_passing(&self.hull, &made.hull(), birth)?;
            for partner in &self.output {
                trial.add_series(made, birth, partner, &self.series(partner.hull()))?;
            }
            match streams.iter_mut().find(|stream| stream.velocity == made.velocity()) {
                Some(stream) => stream.include(&made.hull()),
                None => streams.push(made.hull()),
            }
        }
        for (index, other) in others.iter().enumerate() {
            let (hull, mut is_involved) = (other.hull(), false);
            if hull.velocity == self.hull.velocity {
                // It keeps its place beside the core, so each batch passes it as the first does.
                is_involved = near_times(&hull, &self.hull, self.time).is_some();
                for made in &self.output {
                    is_involved |= trial.add_passing(&hull, &made.hull(), birth)?;
                }
                if is_involved {
                    trial.period = common_period(trial.period, [other])?;
                }
            } else {
                is_involved |= trial.add_passing(&hull, &self.hull, self.time)?;
                if streams.iter().any(|&stream| self.series(stream).last_time(&hull, self.time) != LastTime::Never) {
                    for made in &self.output {
                        is_involved |= trial.add_series(other, self.time, made, &self.series(made.hull()))?;
                    }
                }
            }
            trial.is_involved[index] = is_involved;
        }
        Some(trial)
    }

    /// Whether the core, each object of each batch and each other object keep to themselves through the trial.
    fn passes(&self, trial: &Trial, stepper: &ListStepper, others: &[Orbit], limit: &mut Limit) -> Result<bool> {
        let mut groups = vec![self.core.clone()];
        for (other, _) in others.iter().zip(&trial.is_involved).filter(|&(_, &is_involved)| is_involved) {
            groups.push(other.cells_at(self.time));
        }
        let mut trace = Trace::of_groups(stepper, groups, self.time);
        let length = (trial.latest - self.time).saturating_add(trial.period).saturating_add(1);
        if (trace.cells.len() as u64).saturating_mul(length as u64) > limit.work_left() {
            return Ok(false);
        }
        for elapsed in 1..=length {
            trace.step_joining();
            if trace.labels.joins > 0 || !limit.pay(trace.cells.len())? {
                return Ok(false);
            }
            if elapsed % self.period == 0 {
                let batch = elapsed / self.period - 1;
                for made in &self.output {
                    let copy = made.moved((self.displacement * batch).pair(), self.period * batch);
                    if !trace.set_apart(&copy.cells_at(trace.time)) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}

/// Each of these says whether there is a contact, and gives nothing if no finite trial would cover it.
impl Trial {
    /// Two things that should only pass each other.
    fn add_passing(&mut self, a: &Hull, b: &Hull, from: Time) -> Option<bool> {
        let Some(times) = near_times(a, b, from) else { return Some(false) };
        self.latest = self.latest.max(*times.end());
        (self.latest != FOR_EVER).then_some(true)
    }

    /// An object from generation `from` on, and the series of all the copies of `made`.
    fn add_series(&mut self, object: &Orbit, from: Time, made: &Orbit, series: &Series) -> Option<bool> {
        let stays = object.velocity() == made.velocity();
        let hull = object.hull();
        match if stays { series.last_birth(&hull, from) } else { series.last_time(&hull, from) } {
            LastTime::Never => return Some(false),
            LastTime::Until(time) => self.latest = self.latest.max(time),
            LastTime::Endless => return None,
        }
        if stays {
            self.period = common_period(self.period, [object, made])?;
        }
        Some(true)
    }
}

fn hull_of(stepper: &ListStepper, core: &[Cell], time: Time, period: Time, displacement: Cell) -> Hull {
    let phases = successors(Some((time, core.to_vec())), |(now, cells)| Some((now + 1, stepper.step(cells, *now))));
    Hull::around(phases.take(period as usize).map(|(_, cells)| cells), time, Velocity::new(displacement, period))
}

/// Each shift of at most `reach` cells that makes `core` a part, but not the whole, of `later`.
fn copies(core: &[Cell], later: &[Cell], reach: i64) -> Vec<Cell> {
    if later.len() <= core.len() {
        return Vec::new();
    }
    let last = core[core.len() - 1];
    let mut shifts: Vec<Cell> = later[..=later.len() - core.len()].iter().map(|&cell| cell - core[0]).collect();
    shifts.retain(|&by| {
        by.x.abs().max(by.y.abs()) <= reach
            && cells::contains(later, last + by)
            && core.iter().all(|&cell| cells::contains(later, cell + by))
    });
    shifts
}
