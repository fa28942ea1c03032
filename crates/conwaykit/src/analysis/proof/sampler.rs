//! Running a pattern, and choosing the moments at which to try to prove what it has become.
//!
//! A proof costs far more than a step, so one is tried only while the population keeps to a trend:
//! it repeats, or it repeats but for a steady rise. The trend is a hint and never a verdict.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::cycle::repeat::displacement;
use crate::analysis::objects::stepper::{Time, time_of};
use crate::engine::simulation::Simulation;
use crate::model::Pattern;
use crate::runtime::{Options, Progress, Result};

/// The generations between the first samples. Most ash then has a steady population.
const FIRST_STRIDE: u64 = 4;
/// A trend must hold for this many samples, and for an eighth of all that there are.
const FEWEST_SAMPLES: usize = 12;
/// A pattern is given up as an explosion when its population passes the first number plus the second times its first.
const EXPLOSION: (u64, u64) = (1 << 20, 16);
/// The stride doubles whenever the samples have counted so many cells beyond the first population. Engines skip ahead
/// best in long steps, and what has grown large without a trend seldom has a short one.
const CELLS_A_STRIDE: u64 = 1 << 26;
/// A pattern of so many cells is watched for coming back as a ship, which takes a third as long as a trend does to show.
const LARGE_SHIP: u64 = 1 << 10;
/// No pattern is followed further, so that generations and places fit 64 bits.
const MAX_LIMIT: u64 = 1 << 56;

/// How the population has behaved of late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trend {
    /// A number of generations after which it repeats, or repeats but for a rise.
    pub(crate) period: Time,
    pub(crate) grows: bool,
}

pub(crate) struct Sampler {
    pub(crate) start: Pattern,
    simulation: Simulation,
    progress: Progress,
    pub(crate) elapsed: u64,
    pub(super) limit: u64,
    /// The population every `stride` generations from the start. When there are `most_samples`, every other one is dropped.
    pub(crate) samples: Vec<u64>,
    pub(crate) stride: u64,
    most_samples: usize,
    /// A greater population counts as an explosion.
    pub(crate) most_cells: u64,
    pub(crate) has_exploded: bool,
    grown_cells: u64,
    /// The samples still to be taken before the next look for a trend.
    samples_due: usize,
    /// When a large pattern was first seen to be a copy of its start elsewhere, and how far that had moved.
    pub(crate) flight: Option<(u64, (i64, i64))>,
}

impl Sampler {
    /// More samples cost more time, and show longer periods.
    pub(crate) fn new(start: &Pattern, limit: u64, most_samples: usize, options: &Options) -> Result<Self> {
        let population = start.population().to_u64().unwrap_or(u64::MAX);
        Ok(Self {
            start: start.clone(),
            simulation: Simulation::new(start.clone(), &options.silent())?,
            progress: options.progress().clone(),
            elapsed: 0,
            limit: limit.min(MAX_LIMIT),
            samples: vec![population],
            stride: FIRST_STRIDE,
            most_samples,
            most_cells: population.saturating_mul(EXPLOSION.1).saturating_add(EXPLOSION.0),
            has_exploded: false,
            grown_cells: 0,
            samples_due: 0,
            flight: None,
        })
    }

    /// The time at which the pattern started: 0, or 1 if that was in an odd generation.
    pub(super) fn first_time(&self) -> Time {
        time_of(self.start.generation())
    }

    pub(crate) fn time(&self) -> Time {
        self.first_time() + self.elapsed as Time
    }

    pub(crate) fn pattern(&self) -> Result<Pattern> {
        self.simulation.pattern()
    }

    pub(crate) fn population(&self) -> Result<BigUint> {
        self.simulation.population()
    }

    /// Runs on, by an eighth of the time so far at least, until the population has a trend. There
    /// is none once the limit is reached or the pattern has exploded.
    pub(crate) fn run_to_trend(&mut self) -> Result<Option<Trend>> {
        self.run_until(self.limit)
    }

    /// The same, but it pauses once so many generations have elapsed.
    pub(crate) fn run_until(&mut self, pause: u64) -> Result<Option<Trend>> {
        while self.elapsed < pause && !self.is_over() {
            if self.samples_due == 0 {
                self.simulation.foresee(self.elapsed.min(self.limit - self.elapsed));
                self.samples_due = FEWEST_SAMPLES.max(self.samples.len() / 8);
            }
            let due = self.samples.len() as u64 * self.stride;
            let next = due.min(self.limit).min(pause);
            self.simulation.advance(next - self.elapsed)?;
            self.elapsed = next;
            if next < due {
                break;
            }
            self.take_sample()?;
            if self.has_just_flown()? {
                self.samples_due = 0;
                return Ok(Some(Trend { period: self.elapsed as Time, grows: false }));
            }
            if self.samples_due == 0 {
                self.progress.set_fraction(self.elapsed as f64 / self.limit as f64);
                if let Some(trend) = self.trend() {
                    return Ok(Some(trend));
                }
            }
        }
        Ok(None)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.elapsed == self.limit || self.has_exploded
    }

    fn has_just_flown(&mut self) -> Result<bool> {
        let (first, last) = (self.samples[0], self.samples[self.samples.len() - 1]);
        if self.flight.is_some() || first < LARGE_SHIP || last != first {
            return Ok(false);
        }
        if let (Some(then), Some(now)) = (self.start.bounding_box(), self.simulation.bounding_box()?)
            && (&then.width, &then.height) == (&now.width, &now.height)
            && then != now
        {
            self.flight = displacement(&self.start, &self.pattern()?).map(|moved| (self.elapsed, moved));
        }
        Ok(self.flight.is_some())
    }

    fn take_sample(&mut self) -> Result<()> {
        let population = self.simulation.population()?.to_u64().unwrap_or(u64::MAX);
        self.grown_cells = self.grown_cells.saturating_add(population.saturating_sub(self.samples[0]));
        self.samples.push(population);
        (self.has_exploded, self.samples_due) = (population > self.most_cells, self.samples_due - 1);
        if self.samples.len() > self.most_samples
            || (self.grown_cells > CELLS_A_STRIDE && self.samples.len() > 16 * FEWEST_SAMPLES)
        {
            self.grown_cells = 0;
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
        Ok(())
    }

    /// The shortest trend of the latest samples.
    pub(crate) fn trend(&self) -> Option<Trend> {
        let count = self.samples.len();
        let rise = |index: usize, lag: usize| i128::from(self.samples[index]) - i128::from(self.samples[index - lag]);
        for lag in 1..=count / 3 {
            let checked = lag.max(FEWEST_SAMPLES).max(count / 8);
            if checked + 2 * lag > count {
                break;
            }
            let mut latest = (count - checked..count).rev();
            if latest.clone().all(|index| rise(index, lag) >= 0 && rise(index, lag) == rise(index - lag, lag)) {
                let grows = latest.any(|index| rise(index, lag) > 0);
                return Some(Trend { period: (lag as u64 * self.stride) as Time, grows });
            }
        }
        None
    }
}
