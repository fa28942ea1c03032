//! Shards, checkpoints and merging, for any job.

use std::path::PathBuf;

use conwaykit::ErrorKind;
use conwaykit::ledger::{self, Job, Ledger, Shard};

use crate::text::output::{self, Status};
use crate::work::Work;

#[derive(clap::Args)]
pub struct LedgerArgs {
    /// Do only part I of N, counting from 1
    #[arg(long, value_name = "I/N", conflicts_with = "merge")]
    shard: Option<Shard>,
    /// Save progress in this file, and carry on from it if it exists
    #[arg(long, value_name = "FILE", conflicts_with = "merge")]
    pub checkpoint: Option<PathBuf>,
    /// Join the checkpoints of finished shards
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
}

impl LedgerArgs {
    /// The result of the merge, if one is asked for.
    pub fn merged<J: Job>(&self) -> conwaykit::Result<Option<J::Report>> {
        (!self.merge.is_empty()).then(|| ledger::merge::<J>(&self.merge)).transpose()
    }

    /// Whether the work is shared with another run, by a shard or a checkpoint.
    pub fn is_shared(&self) -> bool {
        self.shard.is_some() || self.checkpoint.is_some()
    }

    pub fn open<J: Job>(&self, job: J) -> conwaykit::Result<Ledger<J>> {
        Ledger::open(job, self.shard.unwrap_or(Shard::WHOLE), self.checkpoint.as_deref())
    }

    /// Does what is left, and shows the result. If the work fails, or is stopped with nowhere to save it, what was found is
    /// still shown.
    pub fn run<J: Job>(
        &self,
        mut ledger: Ledger<J>,
        work: &Work,
        show: impl FnOnce(J::Report) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        let before = ledger.fraction();
        let error = match work.watch(|options| ledger.run(options)) {
            Ok(report) => return show(report),
            Err(error) => error,
        };
        let (has_worked, percent) = (ledger.fraction() > before, 100.0 * ledger.fraction());
        if has_worked
            && (error.kind() != ErrorKind::Interrupted || self.checkpoint.is_none())
            && let Ok(report) = ledger.part().report()
        {
            show(report)?;
        }
        match (&self.checkpoint, error.kind()) {
            (Some(path), ErrorKind::Interrupted) => {
                output::tell(format_args!("saved {percent:.1}% in {}; the same command carries on", path.display()));
            }
            (Some(path), ErrorKind::TooLarge) if has_worked => {
                output::tell(format_args!("saved {percent:.1}% in {}", path.display()));
            }
            _ => {}
        }
        Err(error.into())
    }
}
