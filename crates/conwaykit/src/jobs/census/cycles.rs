//! A census that is taken only for its cycles, and against the clock.
//!
//! A state is a `u64` whose bit `row * columns + column` is that cell.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::job::follow_states;
use super::model::Model;
use super::request::{Census, MAX_CELLS};
use super::tally::Cycles;
use crate::jobs::ledger::{Job, Part, Shard};
use crate::model::Grid;
use crate::runtime::{ErrorKind, Limit, Options, Result};

pub(crate) struct CycleCensus {
    model: Model,
    /// Roughly how long it takes.
    pub(crate) estimate: Duration,
}

impl CycleCensus {
    /// Prepares a census, unless it has too many cells or would take longer than `allowed`.
    pub(crate) fn within(allowed: Duration, census: Census, options: &Options) -> Result<Option<Self>> {
        if census.size.iter().fold(1, |cells, &extent| extent.saturating_mul(cells)) > MAX_CELLS {
            return Ok(None);
        }
        let model = Model::new(&census.checked()?)?;
        let seconds = model.core_seconds(options) / options.threads() as f64;
        let estimate = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        Ok((estimate <= allowed).then_some(Self { model, estimate }))
    }

    /// Follows states until all are done or the time is up. Gives the cycles by period, and whether all were done.
    pub(crate) fn run(&self, limit: &Limit) -> Result<(BTreeMap<u64, Cycles>, bool)> {
        let census = &self.model.census;
        let mut part = Part::new(census.clone(), Shard::WHOLE, 0..census.prefixes());
        match follow_states(&mut part, &self.model, limit.options(), &mut |_| limit.check()) {
            Err(error) if error.kind() != ErrorKind::TimedOut => Err(error),
            _ => Ok((part.tally.periods.clone(), part.tasks_left() == 0)),
        }
    }

    /// The states of the cycle through `start`.
    pub(crate) fn phases(&self, start: u64, period: u64) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(start), |&state| Some(self.model.space.step(state))).take(period as usize)
    }

    /// The least state of each cycle in the class of `example`.
    pub(crate) fn cycles_like(&self, example: u64, period: u64) -> BTreeSet<u64> {
        self.model.symmetries.images(example).filter_map(|image| self.phases(image, period).min()).collect()
    }

    pub(crate) fn grid(&self, state: u64) -> Result<Grid> {
        self.model.census.grid(state)
    }
}
