//! The result of a census.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::subject::Subject;
use super::tally::{Basin, Best, Cycles};
use crate::jobs::ledger::{Part, Shard};
use crate::model::grid::{Grid, size_text};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::{Error, Result};

/// What becomes of every state of a grid. It serialises as the JSON that `conwaykit census --json` prints.
///
/// It does not depend on the machine, the threads, or how the work was split.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Rows and columns.
    pub size: [usize; 2],
    /// How the edges are joined.
    pub topology: Topology,
    /// The rule.
    pub rule: Rule,
    /// The shard whose states alone are counted here, or nothing for a whole census.
    pub shard: Option<Shard>,
    /// The states that are counted here.
    pub states: u128,
    /// The cycles of each period that occurs, shortest first.
    pub periods: Vec<Period>,
    /// The most steps before a cycle is entered.
    pub longest_transient: Record,
    /// The most distinct states in one run.
    pub longest_run: Record,
    /// The most distinct states in a run that ends in period 1.
    pub longest_run_to_still: Record,
    /// The states that end as the empty grid and stay so.
    pub die_out: u128,
    /// The states that have no parent. They are counted on grids of up to 32 cells, and not for a shard.
    pub gardens_of_eden: Option<u64>,
    /// For each period, the states that end in it.
    endings: Option<BTreeMap<u64, u128>>,
    /// Entry `t` is the number of states that enter their cycle after `t` steps. It is nothing if part
    /// of the work came from a checkpoint of version 1.
    pub transients: Option<Vec<u128>>,
    /// Every class of cycle in which a state ends, by period and then largest basin first. It is nothing unless
    /// all of the work was asked for it, by [`Census::with_cycles`](super::Census::with_cycles).
    pub cycles: Option<Vec<Class>>,
}

/// One row of a census's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The number of states in each cycle.
    pub period: u64,
    /// The distinct cycles.
    pub cycles: u128,
    /// The cycles up to symmetry.
    pub classes: u128,
    /// The states that end in this period, or nothing if part of the work came from a checkpoint of version 1.
    pub states: Option<u128>,
}

/// Cycles that are alike under the symmetries that the grid and the rule share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// A state of one of them.
    pub grid: Grid,
    /// The number of states in each.
    pub period: u64,
    /// How many cycles there are in the class.
    pub count: u64,
    /// Their basin: the states that end in any of them, their own included.
    pub states: u128,
}

/// The cycles of one period.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The number of states in each cycle.
    pub period: u64,
    /// The distinct cycles, the empty grid included.
    pub cycles: u128,
    /// The cycles up to the symmetries that the grid and the rule share.
    pub classes: u128,
    /// A state from each class: at least one, and at most 1,000.
    pub examples: Vec<Grid>,
}

/// The greatest length of some kind of run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The length, or 0 if there is no such run.
    pub length: u64,
    /// A state from which it is reached.
    pub start: Option<Grid>,
}

impl Report {
    pub(super) fn new(finished: &Part<Subject>) -> Result<Self> {
        let (subject, tally) = (finished.job(), finished.tally());
        let shard = (finished.shard() != Shard::WHOLE).then_some(finished.shard());
        if shard.is_none() && tally.states != subject.states() {
            let (found, all) = (tally.states, subject.states());
            return Err(Error::invalid(format!("the parts of this census hold {found} states, not all {all}")));
        }
        let record = |Best { length, start }| {
            Ok::<_, Error>(Record { length, start: start.map(|state| subject.grid(state)).transpose()? })
        };
        let period = |(&period, &Cycles { cycles, classes, ref examples }): (&u64, &Cycles)| {
            let examples = examples.iter().map(|&state| subject.grid(state)).collect::<Result<_>>()?;
            Ok(Period { period, cycles, classes, examples })
        };
        // An empty shard has a whole list whether or not it was asked for one.
        let basins = tally.whole_basins().filter(|basins| subject.lists_cycles || !basins.is_empty());
        Ok(Self {
            size: subject.size,
            topology: subject.topology,
            rule: subject.rule.clone().into(),
            shard,
            states: tally.states,
            periods: tally.periods.iter().map(period).collect::<Result<_>>()?,
            longest_transient: record(tally.records.transient)?,
            longest_run: record(tally.records.run)?,
            longest_run_to_still: record(tally.records.run_to_still)?,
            die_out: tally.die_out,
            gardens_of_eden: tally.gardens_of_eden.filter(|_| shard.is_none()),
            endings: tally.whole_endings().cloned(),
            transients: tally.whole_transients().cloned(),
            cycles: basins.map(|basins| classes(subject, basins)).transpose()?,
        })
    }

    /// The counts of each period, shortest first. Beyond `periods`, a shard has a row for each period in which
    /// its states end, though the cycles fall to other shards.
    pub fn counts(&self) -> Vec<Counts> {
        let ended_in = self.endings.iter().flat_map(BTreeMap::keys).copied();
        let all: BTreeSet<u64> = self.periods.iter().map(|found| found.period).chain(ended_in).collect();
        let row = |period| {
            let found = self.periods.binary_search_by_key(&period, |found| found.period).map(|at| &self.periods[at]);
            let (cycles, classes) = found.map_or((0, 0), |found| (found.cycles, found.classes));
            let states = self.endings.as_ref().map(|states| states.get(&period).copied().unwrap_or(0));
            Counts { period, cycles, classes, states }
        };
        all.into_iter().map(row).collect()
    }
}

fn classes(subject: &Subject, basins: &BTreeMap<u64, Basin>) -> Result<Vec<Class>> {
    let mut classes = Vec::new();
    for (&least, &Basin { period, cycles, states }) in basins {
        classes.push(Class { grid: subject.grid(least)?, period, count: cycles, states });
    }
    classes.sort_by_key(|class| (class.period, std::cmp::Reverse(class.states)));
    Ok(classes)
}

impl Period {
    /// The example to show if there is room for only one: the one with the fewest live cells, but
    /// the empty grid only if there is no other.
    pub fn example(&self) -> &Grid {
        let rank = |grid: &&Grid| (grid.population() == 0, grid.population());
        self.examples.iter().min_by_key(rank).expect("a period has an example")
    }
}

#[derive(Serialize)]
struct ReportJson<'a> {
    size: String,
    topology: String,
    rule: String,
    periods: Vec<Counts>,
    longest_transient: u64,
    longest_run: u64,
    longest_run_to_still: u64,
    die_out: u128,
    gardens_of_eden: Option<u64>,
    states: u128,
    shard: Option<String>,
    examples: Vec<ExampleJson>,
    record_starts: RecordStartsJson,
    transients: Option<&'a [u128]>,
    cycles: Option<Vec<ClassJson>>,
}

#[derive(Serialize)]
struct ClassJson {
    cells: Vec<String>,
    period: u64,
    count: u64,
    states: u128,
}

#[derive(Serialize)]
struct ExampleJson {
    period: u64,
    cells: Vec<String>,
}

#[derive(Serialize)]
struct RecordStartsJson {
    longest_transient: Option<Vec<String>>,
    longest_run: Option<Vec<String>>,
    longest_run_to_still: Option<Vec<String>>,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let class =
            |of: &Class| ClassJson { cells: of.grid.rows(), period: of.period, count: of.count, states: of.states };
        let example = |of: &Period| ExampleJson { period: of.period, cells: of.example().rows() };
        let start = |record: &Record| record.start.as_ref().map(Grid::rows);
        let json = ReportJson {
            size: size_text(&self.size),
            topology: self.topology.to_string(),
            rule: self.rule.to_string(),
            periods: self.counts(),
            longest_transient: self.longest_transient.length,
            longest_run: self.longest_run.length,
            longest_run_to_still: self.longest_run_to_still.length,
            die_out: self.die_out,
            gardens_of_eden: self.gardens_of_eden,
            states: self.states,
            shard: self.shard.map(|shard| shard.to_string()),
            examples: self.periods.iter().map(example).collect(),
            record_starts: RecordStartsJson {
                longest_transient: start(&self.longest_transient),
                longest_run: start(&self.longest_run),
                longest_run_to_still: start(&self.longest_run_to_still),
            },
            transients: self.transients.as_deref(),
            cycles: self.cycles.as_ref().map(|classes| classes.iter().map(class).collect()),
        };
        json.serialize(serializer)
    }
}
