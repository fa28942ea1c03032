//! What to search.

use std::path::PathBuf;

use super::ledger::Ledger;
use super::report::Report;
use super::subject::{Subject, two_state};
use crate::jobs::ledger::Shard;
use crate::model::geometry::Symmetry;
use crate::model::rule::Rule;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// A soup search, ready to run.
#[derive(Clone, Debug)]
pub struct Soups {
    count: u64,
    seed: String,
    symmetry: Symmetry,
    rule: Rule,
    shard: Shard,
    checkpoint: Option<PathBuf>,
    keeps_going: bool,
}

impl Soups {
    /// The seed that front ends use unless they are given one.
    pub const DEFAULT_SEED: &str = "conwaykit";

    /// Soups 0 to `count - 1` of a seed, with no symmetry, under Life. Soup 7 of the seed `k_test` is
    /// [`Pattern::soup`](crate::Pattern::soup) of `k_test7`.
    pub fn new(count: u64, seed: impl Into<String>) -> Self {
        let (seed, symmetry, rule) = (seed.into(), Symmetry::default(), Rule::life());
        Self { count, seed, symmetry, rule, shard: Shard::WHOLE, checkpoint: None, keeps_going: false }
    }

    /// Gives the soups a symmetry.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Runs them under another two-state rule of the plane.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Runs only one share of them. [`merge`](super::merge) joins the shares' checkpoints.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Keeps the progress in a file, and carries on from it if it exists.
    #[must_use]
    pub fn with_checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Says whether to run the search even if most soups explode; see [`Ledger::check_rule`].
    #[must_use]
    pub fn with_keep_going(self, keeps_going: bool) -> Self {
        Self { keeps_going, ..self }
    }

    /// Runs the search on this machine.
    pub fn run(&self, options: &Options) -> Result<Report> {
        self.open()?.run(options)
    }

    /// Reads or creates the checkpoint, if there is one, and runs nothing yet.
    pub fn open(&self) -> Result<Ledger> {
        let (seed, rule) = (self.seed.clone(), two_state(&self.rule)?);
        let subject = Subject { count: self.count, seed, symmetry: self.symmetry, rule };
        subject.check()?;
        Ledger::open(subject, self.shard, self.checkpoint.clone(), self.keeps_going)
    }
}
