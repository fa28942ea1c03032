//! The request for a census.

use std::path::PathBuf;

use super::ledger::Ledger;
use super::report::Report;
use super::subject::Subject;
use crate::jobs::ledger;
use crate::jobs::ledger::Shard;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// Asks what becomes of every state of a 2-D grid of up to 64 cells.
#[derive(Clone, Debug)]
#[must_use]
pub struct Census {
    size: Vec<usize>,
    topology: Topology,
    rule: Rule,
    shard: Shard,
    checkpoint: Option<PathBuf>,
    lists_cycles: bool,
}

impl Census {
    /// Asks about a torus of so many rows and columns under Life.
    pub fn new(size: &[usize]) -> Self {
        Self {
            size: size.to_vec(),
            topology: Topology::Torus,
            rule: Rule::life(),
            shard: Shard::WHOLE,
            checkpoint: None,
            lists_cycles: false,
        }
    }

    /// Joins the edges in any other way that is finite.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Uses any other 2-D rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Does only one shard. Its checkpoint is what [`merge`](super::merge) joins to the others.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Saves progress in this file, and carries on from it if it exists. A file that is not a
    /// checkpoint of this very census and shard is refused and left alone, and so is one that
    /// another run is using.
    pub fn with_checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Also lists every class of cycle with its basin, as [`Report::cycles`]. That takes longer, and fails
    /// beyond 500,000 classes. A checkpoint that exists already carries on as it began, with or without the list.
    pub fn with_cycles(self) -> Self {
        Self { lists_cycles: true, ..self }
    }

    /// Checks the request and reads or creates its checkpoint, but does no work yet.
    pub fn open(&self) -> Result<Ledger> {
        let mut subject = Subject::new(&self.size, self.topology, self.rule.clone())?;
        subject.lists_cycles = self.lists_cycles;
        ledger::Ledger::open(subject, self.shard, self.checkpoint.clone()).map(Ledger)
    }

    /// Does the whole work on this machine.
    pub fn run(&self, options: &Options) -> Result<Report> {
        self.open()?.run(options)
    }
}
