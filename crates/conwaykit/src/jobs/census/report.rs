//! The result of a census.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;

use super::request::Census;
use super::tally::{Basin, Best, Cycles, Records, Tally};
use crate::jobs::ledger::{Part, Shard};
use crate::model::grid::json::size;
use crate::model::{Grid, Rule, Topology};
use crate::runtime::json::text;
use crate::runtime::{Error, Result};

/// What becomes of every state of a grid. It serialises as the JSON that `conwaykit census --json` prints.
///
/// It does not depend on the machine, the threads, the memory or how the work was split.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Rows and columns.
    #[serde(serialize_with = "size")]
    pub size: Vec<usize>,
    /// How the edges are joined.
    #[serde(serialize_with = "text")]
    pub topology: Topology,
    /// The rule.
    #[serde(serialize_with = "text")]
    pub rule: Rule,
    /// Each period in which a state ends, shortest first.
    pub periods: Vec<Period>,
    /// The most steps before a cycle is entered.
    pub longest_transient: u64,
    /// The most distinct states in one run.
    pub longest_run: u64,
    /// The most distinct states in a run that ends in period 1, or 0 if none does.
    pub longest_run_to_still: u64,
    /// The states that end as the empty grid and stay so.
    pub die_out: u128,
    /// The states that have no parent. They are counted on grids of up to 32 cells, and not for a shard.
    pub gardens_of_eden: Option<u64>,
    /// The states that are counted here.
    pub states: u128,
    /// The shard whose states alone are counted here, or nothing for a whole census.
    pub shard: Option<Shard>,
    /// For each period that has a cycle, the example with the fewest live cells, but the empty grid only
    /// if there is no other.
    pub examples: Vec<Cycle>,
    /// A state that sets each of the three records.
    pub record_starts: RecordStarts,
    /// Entry `t` is the number of states that enter their cycle after `t` steps. It is nothing if part
    /// of the work came from a checkpoint of version 1.
    pub transients: Option<Vec<u128>>,
    /// Every class of cycle in which a state ends, by period and then largest basin first. It is nothing unless
    /// all of the work was asked for it, by [`Census::with_cycles`].
    pub cycles: Option<Vec<Class>>,
}

/// The cycles of one period. A shard may have none, if its states end in cycles that fall to other shards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// The number of states in each cycle.
    pub period: u64,
    /// The distinct cycles, the empty grid included.
    pub cycles: u128,
    /// The cycles up to the symmetries that the grid and the rule share.
    pub classes: u128,
    /// The states that end in this period, or nothing if part of the work came from a checkpoint of version 1.
    pub states: Option<u128>,
    /// A state from each class, for at most 1,000 of them.
    #[serde(skip)]
    pub examples: Vec<Grid>,
}

/// A cycle, by one of its states.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cycle {
    /// The number of states.
    pub period: u64,
    /// One of them.
    #[serde(rename = "cells")]
    pub grid: Grid,
}

/// Cycles that are alike under the symmetries that the grid and the rule share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Class {
    /// A state of one of them.
    #[serde(rename = "cells")]
    pub grid: Grid,
    /// The number of states in each.
    pub period: u64,
    /// How many cycles there are in the class.
    pub count: u64,
    /// Their basin: the states that end in any of them, their own included.
    pub states: u128,
}

/// The states from which a [`Report`]'s records are reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RecordStarts {
    /// For [`Report::longest_transient`].
    pub longest_transient: Option<Grid>,
    /// For [`Report::longest_run`].
    pub longest_run: Option<Grid>,
    /// For [`Report::longest_run_to_still`].
    pub longest_run_to_still: Option<Grid>,
}

impl Report {
    pub(super) fn new(part: &Part<Census>) -> Result<Self> {
        part.check_finished()?;
        let (census, tally, shard) = (&part.job, &part.tally, part.shard());
        if shard.is_none() && tally.states != census.states() {
            let (found, all) = (tally.states, census.states());
            return Err(Error::invalid(format!("the parts of this census hold {found} states, not all {all}")));
        }
        let Records { transient, run, run_to_still } = tally.records;
        let start = |best: Best| best.start.map(|state| census.grid(state)).transpose();
        let periods = periods(census, tally)?;
        // An empty shard has a whole list whether or not it was asked for one.
        let has_classes = !tally.basins.is_empty() || (census.lists_cycles && tally.states == 0);
        Ok(Self {
            size: census.size.clone(),
            topology: census.topology,
            rule: census.rule.clone(),
            examples: periods.iter().filter_map(plainest_example).collect(),
            periods,
            longest_transient: transient.length,
            longest_run: run.length,
            longest_run_to_still: run_to_still.length,
            die_out: tally.die_out,
            gardens_of_eden: tally.gardens_of_eden.filter(|_| shard.is_none()),
            states: tally.states,
            shard,
            record_starts: RecordStarts {
                longest_transient: start(transient)?,
                longest_run: start(run)?,
                longest_run_to_still: start(run_to_still)?,
            },
            transients: tally.has_endings().then(|| tally.transients.clone()),
            cycles: has_classes.then(|| classes(census, tally)).transpose()?,
        })
    }
}

fn periods(census: &Census, tally: &Tally) -> Result<Vec<Period>> {
    let mut periods = Vec::new();
    for &period in tally.periods.keys().chain(tally.endings.keys()).collect::<BTreeSet<_>>() {
        let Cycles { cycles, classes, examples } = tally.periods.get(&period).cloned().unwrap_or_default();
        let examples = examples.into_iter().map(|state| census.grid(state)).collect::<Result<_>>()?;
        let states = tally.has_endings().then(|| tally.endings.get(&period).copied().unwrap_or(0));
        periods.push(Period { period, cycles, classes, states, examples });
    }
    Ok(periods)
}

fn plainest_example(of: &Period) -> Option<Cycle> {
    let grid = of.examples.iter().min_by_key(|grid| (grid.population() == 0, grid.population()))?;
    Some(Cycle { period: of.period, grid: grid.clone() })
}

fn classes(census: &Census, tally: &Tally) -> Result<Vec<Class>> {
    let mut classes = Vec::with_capacity(tally.basins.len());
    for (&least, &Basin { period, cycles, states }) in &tally.basins {
        classes.push(Class { grid: census.grid(least)?, period, count: cycles, states });
    }
    classes.sort_by_key(|class| (class.period, Reverse(class.states)));
    Ok(classes)
}
