//! A census as its checkpoint stores it.
//!
//! These structs are apart from those that the work uses, so that those can change. The version covers
//! the numbering of states and tasks as well as the keys. Version 2 only adds keys to version 1, so
//! the same structs read both.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use super::tally::{Basin, Best, Cycles, Records, Tally};
use crate::jobs::ledger::Job;
use crate::model::topology::{Edges, Topology};
use crate::runtime::error::{Error, Result};

impl Job for Subject {
    const NOUN: &str = "census";
    const FORMAT: &str = "conwaykit census";
    const VERSION: u64 = 2;
    type Tally = Tally;
    type Stored = StoredSubject;
    type StoredTally = StoredTally;

    fn tasks(&self) -> u64 {
        self.task_count()
    }

    fn add(total: &mut Tally, more: Tally) {
        total.add(more);
    }

    fn store(&self, tally: &Tally) -> (StoredSubject, StoredTally) {
        let topology = StoredTopology::of(self.topology);
        let (size, rule, lists_cycles) = (self.size, self.rule.to_string(), self.lists_cycles);
        (StoredSubject { size, topology, rule, lists_cycles }, StoredTally::of(tally))
    }

    fn restore(stored: StoredSubject, tally: StoredTally) -> Result<(Self, Tally)> {
        let mut subject = Self::new(&stored.size, stored.topology.restore()?, stored.rule.parse()?)?;
        subject.lists_cycles = stored.lists_cycles;
        let tally = tally.restore();
        if !tally.is_possible(subject.states()) {
            return Err(Error::invalid("its numbers contradict one another"));
        }
        Ok((subject, tally))
    }

    fn hidden_difference() -> &'static str {
        "with its edges joined another way"
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSubject {
    size: [usize; 2],
    topology: StoredTopology,
    rule: String,
    /// Since version 2.
    #[serde(default)]
    lists_cycles: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredTopology {
    name: String,
    /// Whether a twist or shift is on the top and bottom edges, and not on the sides.
    top_bottom: bool,
    shift: i64,
}

impl StoredTopology {
    fn of(topology: Topology) -> Self {
        let (edges, shift) = match topology {
            Topology::ShiftedTorus { edges, shift } => (edges, shift),
            Topology::Klein { edges, shifted } => (edges, shifted.into()),
            _ => (Edges::LeftRight, 0),
        };
        Self { name: topology.to_string(), top_bottom: edges == Edges::TopBottom, shift }
    }

    fn restore(&self) -> Result<Topology> {
        let edges = if self.top_bottom { Edges::TopBottom } else { Edges::LeftRight };
        Ok(match self.name.parse()? {
            Topology::Torus => Topology::ShiftedTorus { edges, shift: self.shift },
            Topology::Klein { .. } => Topology::Klein { edges, shifted: self.shift != 0 },
            other => other,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTally {
    states: u128,
    die_out: u128,
    gardens_of_eden: Option<u64>,
    records: StoredRecords,
    periods: BTreeMap<u64, StoredCycles>,
    /// These three came with version 2. Each is null unless it was counted for every state.
    transients: Option<Vec<u128>>,
    endings: Option<BTreeMap<u64, u128>>,
    basins: Option<BTreeMap<u64, StoredBasin>>,
}

/// The period, the number of cycles and the number of states.
type StoredBasin = (u64, u64, u128);

#[derive(Serialize, Deserialize)]
struct StoredRecords {
    transient: StoredBest,
    run: StoredBest,
    run_to_still: StoredBest,
}

#[derive(Serialize, Deserialize)]
struct StoredBest {
    length: u64,
    start: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct StoredCycles {
    cycles: u128,
    classes: u128,
    examples: BTreeSet<u64>,
}

impl StoredTally {
    fn of(tally: &Tally) -> Self {
        let best = |Best { length, start }| StoredBest { length, start };
        let cycles = |Cycles { cycles, classes, examples }| StoredCycles { cycles, classes, examples };
        let basin = |(&least, &Basin { period, cycles, states })| (least, (period, cycles, states));
        let Records { transient, run, run_to_still } = tally.records;
        Self {
            states: tally.states,
            die_out: tally.die_out,
            gardens_of_eden: tally.gardens_of_eden,
            records: StoredRecords { transient: best(transient), run: best(run), run_to_still: best(run_to_still) },
            periods: tally.periods.iter().map(|(&period, found)| (period, cycles(found.clone()))).collect(),
            transients: tally.whole_transients().cloned(),
            endings: tally.whole_endings().cloned(),
            basins: tally.whole_basins().map(|basins| basins.iter().map(basin).collect()),
        }
    }

    fn restore(self) -> Tally {
        let best = |StoredBest { length, start }| Best { length, start };
        let cycles = |StoredCycles { cycles, classes, examples }| Cycles { cycles, classes, examples };
        let basin = |(least, (period, cycles, states))| (least, Basin { period, cycles, states });
        let StoredRecords { transient, run, run_to_still } = self.records;
        Tally {
            states: self.states,
            die_out: self.die_out,
            gardens_of_eden: self.gardens_of_eden,
            records: Records { transient: best(transient), run: best(run), run_to_still: best(run_to_still) },
            periods: self.periods.into_iter().map(|(period, found)| (period, cycles(found))).collect(),
            transients: self.transients.unwrap_or_default(),
            endings: self.endings.unwrap_or_default(),
            basins: self.basins.into_iter().flatten().map(basin).collect(),
        }
    }
}
