//! Running a pattern until it is proved to be ash: objects that never affect one another again.

use std::collections::BTreeMap;

use super::lifespan::lifespan;
use super::sampler::Sampler;
use crate::analysis::objects::cells;
use crate::analysis::objects::orbit::Orbit;
use crate::analysis::objects::parts::Parts;
use crate::analysis::objects::split::{MAX_CYCLE_CELLS, Splitter};
use crate::analysis::objects::stepper::Time;
use crate::model::fate::Fate;
use crate::runtime::{Limit, Options, Result};

/// The longest period that the first attempt at a proof allows for. Each failure doubles it.
const FIRST_HORIZON: Time = 64;
/// It stops at the first number, or at the limit over the second, unless the population suggests a longer period.
const LAST_HORIZON: (u64, u64) = (1 << 10, 1 << 6);
/// The period of the cells is seldom more than so many times that of their number.
pub(super) const MOST_MULTIPLES: Time = 4;
/// Every attempt may do the first amount of work, and the second for each live cell.
const BASIC_WORK: (u64, u64) = (1 << 18, 64);

/// What a pattern has settled into.
pub(crate) struct Ash {
    /// The first generation, counted from the start, from which the objects are the whole pattern.
    pub(crate) lifespan: u64,
    /// How many objects have each apgcode.
    pub(crate) counts: BTreeMap<String, u64>,
    pub(crate) objects: Vec<Orbit>,
}

/// The ash of a pattern that has reached the cycle of this fate, unless it is too large to split with so much work.
pub(crate) fn split_cycle(
    sampler: &Sampler,
    fate: &Fate,
    work: u64,
    splitter: &mut Splitter,
    options: &Options,
) -> Result<Option<Ash>> {
    let (cells, period) = (cells::of_pattern(&sampler.pattern()?, options)?, fate.period as Time);
    let mut whole = None;
    if (1..=MAX_CYCLE_CELLS).contains(&cells.len().saturating_mul(period as usize)) {
        whole = splitter.orbit(&cells, sampler.time(), period, &mut Limit::new(options))?;
    }
    // Where all its phases are too many to hold, those of its objects may not be, as their periods are shorter.
    let Some(whole) = whole else { return Attempts::new(work, options).prove_ash(sampler, period, splitter) };
    let objects = splitter.objects(&[whole], options)?;
    Ok(Some(Ash { lifespan: fate.transient, counts: splitter.count(&objects), objects }))
}

fn last_horizon(sampler: &Sampler) -> Time {
    LAST_HORIZON.0.max(sampler.limit / LAST_HORIZON.1) as Time
}

/// Attempts at a proof, each more thorough than the last, which share a store of work.
pub(crate) struct Attempts<'a> {
    options: &'a Options,
    horizon: Time,
    store: u64,
    /// Whether the last attempt took much work, or was cut short for want of it.
    pub(crate) was_costly: bool,
}

impl<'a> Attempts<'a> {
    pub(crate) fn new(work: u64, options: &'a Options) -> Self {
        Self { options, horizon: FIRST_HORIZON, store: work, was_costly: false }
    }

    /// Makes an attempt, which is given the cells as they are now, a horizon of at least `period`, and a limit.
    pub(crate) fn make<T>(
        &mut self,
        sampler: &Sampler,
        period: Time,
        attempt: impl FnOnce(&[cells::Cell], Time, &mut Limit) -> Result<T>,
    ) -> Result<T> {
        let cells = cells::of_pattern(&sampler.pattern()?, self.options)?;
        let longest = last_horizon(sampler).max(period.saturating_mul(MOST_MULTIPLES));
        let horizon = self.horizon.min(longest).min(FIRST_HORIZON.max(sampler.time())).max(period);
        let basic = BASIC_WORK.0 + BASIC_WORK.1 * cells.len() as u64;
        let allowed = basic.saturating_add(self.store / 2);
        let mut limit = Limit::new(self.options).with_work(allowed);
        let outcome = attempt(&cells, horizon, &mut limit)?;
        let spent = allowed - limit.work_left();
        self.store -= spent.saturating_sub(basic);
        self.horizon = 2 * horizon;
        self.was_costly = spent > BASIC_WORK.0 || (cells.len() as u64).saturating_mul(horizon as u64) > allowed / 8;
        Ok(outcome)
    }

    /// The last attempt, unless the pattern has exploded or grows. It allows for long periods, since several
    /// together may be too long a period for the sampler to see.
    pub(crate) fn prove_ash_at_limit(&mut self, sampler: &Sampler, splitter: &mut Splitter) -> Result<Option<Ash>> {
        if sampler.has_exploded || sampler.trend().is_some_and(|trend| trend.grows) {
            return Ok(None);
        }
        self.prove_ash(sampler, last_horizon(sampler).min(sampler.elapsed as Time), splitter)
    }

    /// Tries to prove that the pattern is ash now, allowing for objects of this period or more.
    pub(crate) fn prove_ash(
        &mut self,
        sampler: &Sampler,
        period: Time,
        splitter: &mut Splitter,
    ) -> Result<Option<Ash>> {
        let options = self.options;
        self.make(sampler, period, |cells, horizon, limit| {
            let parts = Parts::find(splitter, cells, sampler.time(), horizon, limit)?;
            let mut limit = limit.with_work(BASIC_WORK.0 + BASIC_WORK.1 * cells.len() as u64 + limit.work_left());
            if !parts.is_ash(&splitter.stepper, &mut limit)? {
                return Ok(None);
            }
            let objects = splitter.objects(&parts.orbits, options)?;
            let lifespan = lifespan(sampler, &parts.orbits, options)?;
            Ok(Some(Ash { lifespan, counts: splitter.count(&objects), objects }))
        })
    }
}
