//! Guns, puffers and rakes: proving that a pattern makes the same objects for ever.
//!
//! A [`Source`] foretells the pattern after every period P: the *core*, shifted; a copy of the batch of output for each
//! period so far; and the other objects. In P generations a cell feels only what lies within P cells of it, so there are two
//! things to prove. Far from the core there are only objects, and those must never affect one another. Near the core the
//! foretold cells repeat once the first batch and the other objects have passed, so it is enough that an engine confirms
//! one round of them.

use super::series::{LastTime, Series};
use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::contact::{Encounters, FOR_EVER, first_contact, near_times};
use crate::analysis::objects::orbit::{self, Hull, Orbit, Velocity, common_period};
use crate::analysis::objects::parts::interacting;
use crate::analysis::objects::stepper::{ListStepper, Time};
use crate::engine::simulation::Simulation;
use crate::model::Pattern;
use crate::runtime::{Limit, Result};

/// An engine steps so many cells for the work of one in a list.
pub(super) const ENGINE_GAIN: u64 = 256;
/// The work of one question to a [`Series`].
const SERIES_WORK: usize = 32;
/// The engine looks ahead at most the first number of periods, plus the second times the generations so far.
const FURTHEST: (Time, Time) = (128, 32);

/// What a pattern is thought to be, from generation `time` on.
pub(crate) struct Source {
    pub(crate) time: Time,
    pub(crate) period: Time,
    pub(crate) displacement: Cell,
    /// The cells that are there again, displaced, a period later. Most of the output so far is among them.
    pub(crate) core: Vec<Cell>,
    /// The first batch, which is what is new a period after `time`.
    pub(crate) output: Vec<Orbit>,
    /// All the rest, such as debris from the start.
    pub(crate) others: Vec<Orbit>,
}

impl Source {
    /// Whether it is proved of `pattern`, which is generation `time`.
    pub(super) fn is_proved(&self, pattern: &Pattern, stepper: &ListStepper, limit: &mut Limit) -> Result<bool> {
        let Some((first, last)) = self.round_near_core() else { return Ok(false) };
        let steady = self.time + first * self.period;
        Ok(self.ships_miss(steady, limit)?
            && self.neighbours_keep_apart(stepper, limit)?
            && self.is_confirmed(pattern, first, last, limit)?)
    }

    /// All the cells after so many periods.
    pub(crate) fn foretold(&self, periods: Time) -> Vec<Cell> {
        let time = self.time + periods * self.period;
        let mut foretold = cells::shifted(&self.core, self.displacement * periods);
        foretold.extend(orbit::cells_at(&self.others, time));
        for batch in 0..periods {
            foretold.extend(self.output.iter().flat_map(|made| self.copy(made, batch).cells_at(time)));
        }
        foretold.sort();
        foretold
    }

    fn birth(&self) -> Time {
        self.time + self.period
    }

    fn series(&self, hull: Hull) -> Series {
        Series { hull, birth: self.birth(), period: self.period, displacement: self.displacement }
    }

    /// An object of the first batch as it is in a later one.
    fn copy(&self, made: &Orbit, batch: Time) -> Orbit {
        made.moved((self.displacement * batch).pair(), self.period * batch)
    }

    /// For each velocity in the first batch, the hull of all its objects that have it.
    fn streams(&self) -> Vec<Hull> {
        let mut streams: Vec<Hull> = Vec::new();
        for made in &self.output {
            match streams.iter_mut().find(|stream| stream.velocity == made.velocity()) {
                Some(stream) => stream.include(&made.hull()),
                None => streams.push(made.hull()),
            }
        }
        streams
    }

    /// Two numbers of periods, between which the cells near the core go once through all that they will ever be.
    fn round_near_core(&self) -> Option<(Time, Time)> {
        let velocity = Velocity::new(self.displacement, self.period);
        let mut near = Hull::around([&self.core].into_iter(), self.time, velocity);
        let batch = orbit::cells_at(&self.output, self.birth());
        near.include(&Hull::around([batch].into_iter(), self.birth(), velocity));
        // This holds all that is in sight of any cell that has the core in sight.
        for (direction, periods) in [2, 2, 4, 4].into_iter().enumerate() {
            near.least[direction] -= periods * self.period;
            near.most[direction] += periods * self.period;
        }

        let (mut latest, mut round) = (self.time, self.period);
        for made in &self.output {
            latest = latest.max(*near_times(&near, &made.hull(), self.birth())?.end());
        }
        for other in &self.others {
            match near_times(&near, &other.hull(), self.time) {
                Some(_) if other.velocity() == velocity => round = common_period(round, [other])?,
                Some(times) => latest = latest.max(*times.end()),
                None => {}
            }
        }
        let first = (latest - self.time) / self.period + 1;
        let last = first.checked_add(round / self.period)?;
        (last <= FURTHEST.0 + FURTHEST.1 * (self.time / self.period)).then_some((first, last))
    }

    /// Whether no objects of different velocities come into contact. The others need not miss before generation `steady`.
    /// Any two copies meet as one of the first batch meets a later one, but for a shift.
    fn ships_miss(&self, steady: Time, limit: &mut Limit) -> Result<bool> {
        if Encounters::new(&self.others).crossings(steady..=FOR_EVER, limit)?.is_none_or(|found| !found.is_empty()) {
            return Ok(false);
        }
        let streams = self.streams();
        let first_batch = self.output.iter().map(|made| (made, self.birth()));
        for (object, from) in first_batch.chain(self.others.iter().map(|other| (other, steady))) {
            for &stream in streams.iter().filter(|stream| stream.velocity != object.velocity()) {
                if self.series(stream).last_time(&object.hull(), from) == LastTime::Never {
                    continue;
                }
                for made in self.output.iter().filter(|made| made.velocity() == stream.velocity) {
                    if !self.misses_every_copy(object, from, made, limit)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    fn misses_every_copy(&self, object: &Orbit, from: Time, made: &Orbit, limit: &mut Limit) -> Result<bool> {
        let last = match self.series(made.hull()).last_time(&object.hull(), from) {
            LastTime::Never => return limit.pay(SERIES_WORK),
            LastTime::Until(last) => last,
            LastTime::Endless => return Ok(false),
        };
        for batch in 0..=(last - self.birth()) / self.period {
            let from = from.max(self.birth() + batch * self.period);
            if !limit.pay(SERIES_WORK)? || first_contact(object, &self.copy(made, batch), from).is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether no objects of one velocity affect one another. Batches that are too late to lie beside the first, or beside
    /// another object, only repeat what earlier ones do.
    fn neighbours_keep_apart(&self, stepper: &ListStepper, limit: &mut Limit) -> Result<bool> {
        let mut all = self.others.clone();
        for stream in self.streams() {
            let mut fleet = stream;
            for other in self.others.iter().filter(|other| other.velocity() == stream.velocity) {
                fleet.include(&other.hull());
            }
            let LastTime::Until(last) = self.series(stream).last_birth(&fleet, self.birth()) else { return Ok(false) };
            for batch in 0..=(last - self.birth()) / self.period {
                let made = self.output.iter().filter(|made| made.velocity() == stream.velocity);
                all.extend(made.map(|made| self.copy(made, batch)));
                if !limit.pay(SERIES_WORK * self.output.len())? {
                    return Ok(false);
                }
            }
        }
        Ok(interacting(stepper, &all, &Encounters::new(&all), self.birth(), limit)?.is_empty())
    }

    /// Whether the pattern is as foretold after each of these numbers of periods.
    fn is_confirmed(&self, pattern: &Pattern, first: Time, last: Time, limit: &mut Limit) -> Result<bool> {
        let updates = (self.core.len() as u64).saturating_mul((last * self.period) as u64);
        if !limit.pay((updates / ENGINE_GAIN) as usize)? {
            return Ok(false);
        }
        let options = limit.options().silent();
        let mut simulation = Simulation::new(pattern.clone(), &options)?;
        simulation.foresee((last * self.period) as u64);
        for periods in first..=last {
            simulation.advance((if periods == first { first } else { 1 } * self.period) as u64)?;
            let found = cells::of_pattern(&simulation.pattern()?, &options)?;
            if self.foretold(periods) != found || !limit.pay(found.len())? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
