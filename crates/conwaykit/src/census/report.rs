//! The result of a census.

use serde::{Serialize, Serializer};

use super::subject::Subject;
use super::tally::{Best, Cycles};
use crate::base::error::{Error, Result};
use crate::grid::{Grid, size_text};
use crate::ledger::{Part, Shard};
use crate::rule::Rule;
use crate::topology::Topology;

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
        Ok(Self {
            size: subject.size,
            topology: subject.topology,
            rule: subject.rule.clone(),
            shard,
            states: tally.states,
            periods: tally.periods.iter().map(period).collect::<Result<_>>()?,
            longest_transient: record(tally.records.transient)?,
            longest_run: record(tally.records.run)?,
            longest_run_to_still: record(tally.records.run_to_still)?,
            die_out: tally.die_out,
            gardens_of_eden: tally.gardens_of_eden.filter(|_| shard.is_none()),
        })
    }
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
struct ReportJson {
    size: String,
    topology: String,
    rule: String,
    periods: Vec<PeriodJson>,
    longest_transient: u64,
    longest_run: u64,
    longest_run_to_still: u64,
    die_out: u128,
    gardens_of_eden: Option<u64>,
    states: u128,
    shard: Option<String>,
    examples: Vec<ExampleJson>,
    record_starts: RecordStartsJson,
}

#[derive(Serialize)]
struct PeriodJson {
    period: u64,
    cycles: u128,
    classes: u128,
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
        let counts = |of: &Period| PeriodJson { period: of.period, cycles: of.cycles, classes: of.classes };
        let example = |of: &Period| ExampleJson { period: of.period, cells: of.example().rows() };
        let start = |record: &Record| record.start.as_ref().map(Grid::rows);
        let json = ReportJson {
            size: size_text(&self.size),
            topology: self.topology.to_string(),
            rule: self.rule.to_string(),
            periods: self.periods.iter().map(counts).collect(),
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
        };
        json.serialize(serializer)
    }
}
