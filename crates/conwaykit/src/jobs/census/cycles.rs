//! A census that is taken only for its cycles, and against the clock.
//!
//! A state is a `u64` whose bit `row * columns + column` is that cell.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::model::Model;
use super::part::follow_states;
use super::subject::{MAX_CELLS, Subject};
use crate::jobs::ledger::{Part, Shard};
use crate::model::grid::Grid;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::options::Options;

pub(crate) struct CycleCensus {
    model: Model,
    estimate: Duration,
}

pub(crate) struct Found {
    /// Shortest period first.
    pub(crate) periods: Vec<Classes>,
    /// Whether every state was followed before the time ran out.
    pub(crate) is_finished: bool,
}

/// The cycles of one period, up to the symmetries that the grid and the rule share.
pub(crate) struct Classes {
    pub(crate) period: u64,
    /// A state from each class.
    pub(crate) examples: BTreeSet<u64>,
    /// False if there were too many classes to keep an example of each.
    pub(crate) is_whole: bool,
}

impl CycleCensus {
    /// The census of a grid, unless it has too many cells or would take longer than `allowed`.
    pub(crate) fn within(
        allowed: Duration,
        size: [usize; 2],
        topology: Topology,
        rule: &Rule,
        options: &Options,
    ) -> Result<Option<Self>> {
        if size[0].saturating_mul(size[1]) > MAX_CELLS {
            return Ok(None);
        }
        let model = Model::new(Subject::new(&size, topology, rule.clone())?);
        let estimate = model.estimate(1.0, options);
        Ok((estimate <= allowed).then_some(Self { model, estimate }))
    }

    /// Roughly how long it takes.
    pub(crate) fn estimate(&self) -> Duration {
        self.estimate
    }

    /// Follows states until all are done or the time is up.
    pub(crate) fn run(&self, allowed: Duration, options: &Options) -> Result<Found> {
        let subject = &self.model.subject;
        let mut part = Part::new(subject.clone(), Shard::WHOLE, 0..subject.prefixes());
        let clock = Instant::now();
        let mut watch = |_: &Part<Subject>| if clock.elapsed() > allowed { Err(Error::interrupted()) } else { Ok(()) };
        if let Err(error) = follow_states(&mut part, &self.model, options, &mut watch) {
            let is_time_up = error.kind() == ErrorKind::Interrupted && !options.progress().is_cancelled();
            if !is_time_up {
                return Err(error);
            }
        }
        let mut periods = Vec::new();
        for (&period, found) in &part.tally().periods {
            let is_whole = found.examples.len() as u128 == found.classes;
            periods.push(Classes { period, examples: found.examples.clone(), is_whole });
        }
        Ok(Found { periods, is_finished: part.tasks_left() == 0 })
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
        self.model.subject.grid(state)
    }
}
