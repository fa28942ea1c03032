//! The choice of engine on the plane, made by watching the work.
//!
//! The choosing is all in [`policy`]. This file holds the engines and the clock: it measures, asks
//! what to do, and does it.

mod policy;
mod record;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::plane;
use crate::engine::hashlife::HashLife;
use crate::engine::stepper::Stepper;
use crate::engine::tiles::{BUDGETED_BYTES, Tiles};
use crate::model::{Pattern, Rect, Topology, Universe, View};
use crate::runtime::progress::fraction;
use crate::runtime::{Engine, Error, ErrorKind, Limit, Options, Result};
use policy::{Action, Costs, Job, Measurements, Sampled, Size, Stretch};
use record::{Record, Work};

/// Rough seconds to step a tile for one generation, under a two-state rule that counts, under any other,
/// and as bytes.
const TILE_SECONDS: (f64, f64, f64) = (2e-8, 4e-8, 4e-6);
/// A job with no known end is judged afresh after so many seconds, which keeps a rival's trials short.
const MEMORY_SECONDS: f64 = 4.0;
/// What a sample still counts for after each newer one, since the pattern changes as it runs.
const SAMPLE_KEPT: f64 = 0.99;

pub(crate) struct Auto {
    lead: Lead,
    /// It answers for the cells while it is ahead of the leader.
    rival: Option<Rival>,
    size: Size,
    sampled: Sampled,
    costs: Costs,
    end: Option<BigUint>,
}

enum Lead {
    Vacant(Pattern),
    Held(Leader),
}

struct Leader {
    stepper: Box<dyn Stepper>,
    tiles_at_first: f64,
    /// Why it could not go on, if it has run out of memory.
    refusal: Option<Error>,
    history: History,
    stretch: Stretch,
}

/// What is known of a leader in the present job.
#[derive(Default)]
struct History {
    record: Record,
    granted: f64,
    granted_at: f64,
    has_finished_a_step: bool,
}

struct Rival {
    stepper: Box<dyn Stepper>,
    record: Record,
    credit: f64,
    chased: f64,
}

/// The generations from one to the other, which are negative if `to` is earlier.
fn between(from: &BigUint, to: &BigUint) -> f64 {
    if to < from {
        return -between(to, from);
    }
    (to - from).to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}

fn within(limit: &Limit, seconds: f64) -> Limit {
    limit.within(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn is_out_of_memory(error: &Error) -> bool {
    error.kind() == ErrorKind::TooLarge
}

/// Advances an engine, and says what it took and gained.
fn timed(stepper: &mut dyn Stepper, target: &BigUint, limit: &Limit) -> (Work, Result<()>) {
    let (before, clock) = (stepper.generation().clone(), Instant::now());
    let outcome = stepper.advance_to(target, limit);
    (Work { seconds: clock.elapsed().as_secs_f64(), generations: between(&before, stepper.generation()) }, outcome)
}

impl Leader {
    fn new(mut stepper: Box<dyn Stepper>) -> Self {
        if let Some(hashlife) = stepper.downcast::<HashLife>() {
            hashlife.pause_beyond(None);
        }
        let tiles_at_first = plane::tiles_in(&*stepper).unwrap_or(0.0);
        Self { stepper, tiles_at_first, refusal: None, history: History::default(), stretch: Stretch::default() }
    }
}

impl Auto {
    pub(crate) fn new(pattern: Pattern, options: &Options) -> Self {
        let tile_seconds = match pattern.rule().as_binary() {
            Some(rule) if rule.totalistic().is_some() => TILE_SECONDS.0,
            Some(_) => TILE_SECONDS.1,
            None => TILE_SECONDS.2,
        };
        let is_on_band = pattern.topology() != Topology::Plane;
        let (tile_bytes, budget) = (BUDGETED_BYTES as f64, options.memory() as f64);
        let costs = Costs { tile_seconds, tile_bytes, budget, is_on_band, is_ant: false };
        let lead = Lead::Vacant(pattern);
        Self { lead, rival: None, size: Size::default(), sampled: Sampled::default(), costs, end: None }
    }

    /// Tells it the generation at which the caller's job ends, if that is known, and the seconds that have
    /// gone on queries about the cells since the last step.
    pub(crate) fn inform(&mut self, end: Option<&BigUint>, querying: f64) {
        let is_new_job = self.end.as_ref() != end;
        if is_new_job {
            self.end = end.cloned();
        }
        let is_rival_ahead = self.is_rival_ahead();
        let Lead::Held(leader) = &mut self.lead else { return };
        let queries = Work { seconds: querying, generations: 0.0 };
        if is_rival_ahead && let Some(rival) = &mut self.rival {
            rival.record.add(queries);
            rival.credit -= queries.seconds;
            return;
        }
        leader.history.record.add(queries);
        let is_stale = self.end.is_none() && leader.history.record.total.seconds > MEMORY_SECONDS;
        if is_new_job || is_stale {
            leader.history = History::default();
        }
    }

    fn is_rival_ahead(&self) -> bool {
        match (&self.lead, &self.rival) {
            (Lead::Held(leader), Some(rival)) => rival.stepper.generation() > leader.stepper.generation(),
            _ => false,
        }
    }

    /// The engine that has got furthest.
    fn front<'a>(&'a self, leader: &'a Leader) -> &'a dyn Stepper {
        match &self.rival {
            Some(rival) if self.is_rival_ahead() => &*rival.stepper,
            _ => &*leader.stepper,
        }
    }

    fn loaded(&self) -> Option<&dyn Stepper> {
        let Lead::Held(leader) = &self.lead else { return None };
        Some(self.front(leader))
    }

    fn measure(&self, target: &BigUint) -> Measurements {
        let now = self.generation();
        let left = self.end.as_ref().filter(|&end| end >= target).map(|end| between(now, end));
        let job = Job { step_left: between(now, target), left, is_stepped: false };
        let Self { size, sampled, costs, .. } = *self;
        let mut measurements = Measurements { job, size, sampled, costs, leader: None, rival: None };
        let Lead::Held(leader) = &self.lead else { return measurements };
        measurements.job.is_stepped = leader.history.has_finished_a_step;
        if let Some(tiles) = plane::tiles_in(&*leader.stepper) {
            measurements.size.tiles = tiles;
        }
        measurements.leader = Some(policy::Leader {
            engine: leader.stepper.engine(),
            seconds: leader.history.record.total.seconds,
            pace: leader.history.record.pace(),
            granted: leader.history.granted,
            granted_at: leader.history.granted_at,
            tiles_at_first: leader.tiles_at_first,
            is_full: leader.refusal.is_some(),
            stretch: leader.stretch,
        });
        measurements.rival = self.rival.as_ref().map(|rival| policy::Rival {
            engine: rival.stepper.engine(),
            credit: rival.credit,
            seconds: rival.record.total.seconds,
            generations: rival.record.total.generations,
            pace: rival.record.pace(),
            lead: between(leader.stepper.generation(), rival.stepper.generation()),
            chased: rival.chased,
        });
        measurements
    }

    fn act(&mut self, action: Action, target: &BigUint, limit: &Limit) -> Result<()> {
        match action {
            Action::Load(engine) => self.hand_over(engine, limit.options())?,
            Action::Lead(seconds) => self.let_lead(seconds, target, limit)?,
            Action::Count => {
                let pattern = self.pattern()?;
                self.size = Size { tiles: Tiles::estimate(&pattern) as f64, stored: Some(pattern.bytes() as f64) };
                if matches!(self.lead, Lead::Vacant(_)) && policy::is_small_and_long(&self.measure(target)) {
                    self.costs.is_ant = plane::is_ant(&pattern, limit.options());
                }
            }
            Action::Challenge(engine, seconds) => self.challenge(engine, seconds, limit.options())?,
            Action::Resume(seconds) | Action::Forgo(seconds) => self.grant(seconds),
            Action::Compete => self.let_compete(target, limit)?,
            Action::Promote => {
                if let Some(rival) = self.rival.take() {
                    self.lead = Lead::Held(Leader::new(rival.stepper));
                }
            }
            Action::Approve => {
                if let Lead::Held(Leader { stretch, .. }) = &mut self.lead {
                    *stretch =
                        Stretch { seconds_before: stretch.seconds_before + stretch.seconds, ..Stretch::default() };
                }
            }
            Action::GiveUp => {
                if let Lead::Held(leader) = &mut self.lead
                    && let Some(refusal) = leader.refusal.take()
                {
                    return Err(refusal);
                }
            }
        }
        Ok(())
    }

    fn gather_samples(&mut self) {
        let Lead::Held(leader) = &mut self.lead else { return };
        let steppers = self.rival.iter_mut().map(|rival| &mut rival.stepper).chain([&mut leader.stepper]);
        for hashlife in steppers.filter_map(|stepper| stepper.downcast::<HashLife>()) {
            let new = hashlife.take_samples();
            let kept = SAMPLE_KEPT.powf(new.taken.into());
            self.sampled.taken = kept * self.sampled.taken + f64::from(new.taken);
            self.sampled.passing = kept * self.sampled.passing + f64::from(new.passing);
        }
    }

    fn hand_over(&mut self, engine: Engine, options: &Options) -> Result<()> {
        let pattern = self.pattern()?;
        if matches!(&self.lead, Lead::Held(leader) if leader.refusal.is_some()) {
            self.note_that_tiles_overflow(&pattern);
        }
        // The old engines' memory is freed before the new one takes its own.
        (self.lead, self.rival) = (Lead::Vacant(pattern.clone()), None);
        let stepper = match plane::load(engine, &pattern, options) {
            Err(error) if engine == Engine::Tiles && is_out_of_memory(&error) => {
                self.note_that_tiles_overflow(&pattern);
                plane::load(Engine::HashLife, &pattern, options)?
            }
            loaded => loaded?,
        };
        self.lead = Lead::Held(Leader::new(stepper));
        Ok(())
    }

    /// A count leaves out the tiles that only see cells. Without this, HashLife would hand back to tiles that
    /// cannot fit, lose its work, and start again for ever.
    fn note_that_tiles_overflow(&mut self, pattern: &Pattern) {
        let bytes = self.costs.budget / Tiles::estimate(pattern).max(1) as f64;
        self.costs.tile_bytes = self.costs.tile_bytes.max(bytes);
    }

    fn let_lead(&mut self, seconds: f64, target: &BigUint, limit: &Limit) -> Result<()> {
        let is_behind = self.is_rival_ahead();
        let Lead::Held(leader) = &mut self.lead else { return Ok(()) };
        let limit = within(limit, seconds);
        self.size.stored = None;
        let outcome = if is_behind && let Some(rival) = &mut self.rival {
            // Catching up skips the caller's queries, so it says nothing of the leader's pace.
            let (work, outcome) = timed(&mut *leader.stepper, rival.stepper.generation(), &limit);
            rival.chased += work.seconds;
            outcome
        } else {
            let (work, outcome) = timed(&mut *leader.stepper, target, &limit);
            leader.history.record.add(work);
            leader.stretch.seconds += work.seconds;
            leader.stretch.generations += work.generations;
            if let Some(hashlife) = leader.stepper.downcast::<HashLife>() {
                leader.stretch.next_leap = between(&BigUint::ZERO, &hashlife.next_step());
            }
            if leader.stepper.generation() == target {
                leader.history.has_finished_a_step = true;
                self.rival = None;
            }
            outcome
        };
        match outcome {
            Err(error) if is_out_of_memory(&error) => leader.refusal = Some(error),
            outcome => outcome?,
        }
        Ok(())
    }

    fn challenge(&mut self, engine: Engine, mut seconds: f64, options: &Options) -> Result<()> {
        self.rival = None;
        let clock = Instant::now();
        match self.pattern().and_then(|pattern| plane::load(engine, &pattern, options)) {
            Ok(stepper) => {
                // Loading comes out of the trial, but would be wasted if it left no time to compete.
                let loading = clock.elapsed().as_secs_f64();
                seconds = seconds.max(1.5 * loading);
                self.rival = Some(Rival { stepper, record: Record::default(), credit: -loading, chased: 0.0 });
            }
            Err(error) if is_out_of_memory(&error) => {}
            Err(error) => return Err(error),
        }
        self.grant(seconds);
        Ok(())
    }

    fn grant(&mut self, seconds: f64) {
        if let Lead::Held(leader) = &mut self.lead {
            leader.history.granted += seconds;
            leader.history.granted_at = leader.history.record.total.seconds;
        }
        if let Some(rival) = &mut self.rival {
            rival.credit += seconds;
        }
    }

    fn let_compete(&mut self, target: &BigUint, limit: &Limit) -> Result<()> {
        let Some(rival) = &mut self.rival else { return Ok(()) };
        let limit = within(limit, rival.credit);
        if let Some(hashlife) = rival.stepper.downcast::<HashLife>() {
            hashlife.pause_beyond(Some(limit.options().memory() / 4));
        }
        let (work, outcome) = timed(&mut *rival.stepper, target, &limit);
        self.size.stored = None;
        rival.record.add(work);
        rival.credit -= work.seconds;
        match outcome {
            Err(error) if !is_out_of_memory(&error) => return Err(error),
            _ if rival.stepper.generation() == target => return Ok(()),
            _ => {}
        }
        // With time to spare, it was memory that stopped it.
        let is_cramped = rival.credit > 0.0 && !limit.is_due();
        rival.credit = 0.0;
        if is_cramped && !self.is_rival_ahead() {
            self.rival = None;
        }
        Ok(())
    }
}

impl Stepper for Auto {
    fn engine(&self) -> Engine {
        self.loaded().map_or(Engine::Tiles, Stepper::engine)
    }

    fn generation(&self) -> &BigUint {
        match &self.lead {
            Lead::Held(leader) => self.front(leader).generation(),
            Lead::Vacant(pattern) => pattern.generation(),
        }
    }

    fn advance_to(&mut self, target: &BigUint, limit: &Limit) -> Result<()> {
        let (start, options, quiet) = (self.generation().clone(), limit.options(), limit.silent());
        if let Lead::Held(leader) = &mut self.lead {
            leader.stretch = Stretch::default();
        }
        while self.generation() < target {
            if limit.is_due() {
                return options.progress().check();
            }
            let action = policy::decide(&self.measure(target));
            self.act(action, target, &quiet)?;
            self.gather_samples();
            options.progress().set_fraction(fraction(&start, self.generation(), target));
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<Universe> {
        match &self.lead {
            Lead::Held(leader) => self.front(leader).snapshot(),
            Lead::Vacant(pattern) => Ok(Universe::Pattern(pattern.clone())),
        }
    }

    fn population(&self) -> Option<BigUint> {
        self.loaded()?.population()
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        self.loaded()?.bounding_box()
    }

    fn shades(&self, view: &View) -> Option<Vec<u8>> {
        self.loaded()?.shades(view)
    }
}
