//! Following every state of a small grid.
//!
//! The states form a graph in which each points to its successor. A [`Census`] counts its cycles,
//! its longest paths and its sources, and [`Smallest`] asks how wide a grid must be to have a cycle
//! of more than one state.
//!
//! States that a symmetry of the grid and the rule maps onto each other share one fate, so only the
//! least of each class is followed, and is weighted by the size of its class. Each is followed on
//! its own account, 512 to a vector. So there is no table of all states, and the work can be cut
//! anywhere: into threads, [`Shard`]s or [`Part`]s.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::census::Census;
//!
//! let report = Census::new(&[4, 4]).run(&Options::new())?;
//! assert_eq!(report.periods.iter().map(|found| found.period).collect::<Vec<_>>(), [1, 2, 4, 8]);
//! assert_eq!(report.longest_run_to_still.length, 10);
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod batch;
mod checkpoint;
mod follow;
mod gardens;
mod ledger;
mod memo;
mod merge;
mod model;
mod part;
mod report;
mod sieve;
mod smallest;
mod space;
mod subject;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use ledger::Ledger;
pub use merge::merge;
pub use part::Part;
pub use report::{Period, Record, Report};
pub use smallest::{Answer, Oscillator, Smallest};
pub use subject::Shard;

use crate::base::error::Result;
use crate::base::options::Options;
use crate::rule::Rule;
use crate::topology::Topology;
use subject::Subject;

/// Asks what becomes of every state of a 2-D grid of up to 64 cells.
#[derive(Clone, Debug)]
#[must_use]
pub struct Census {
    size: Vec<usize>,
    topology: Topology,
    rule: Rule,
    shard: Shard,
    checkpoint: Option<PathBuf>,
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

    /// Does only one shard. Its checkpoint is what [`merge`] joins to the others.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Saves progress in this file, and carries on from it if it exists. A file that is not a
    /// checkpoint of this very census and shard is refused and left alone.
    pub fn with_checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Checks the request and reads or creates its checkpoint, but does no work yet.
    pub fn open(&self) -> Result<Ledger> {
        let subject = Subject::new(&self.size, self.topology, self.rule.clone())?;
        Ledger::open(subject, self.shard, self.checkpoint.clone())
    }

    /// Does the whole work on this machine.
    pub fn run(&self, options: &Options) -> Result<Report> {
        self.open()?.run(options)
    }
}
