//! A census in progress, and its checkpoint.

use std::path::Path;
use std::time::Duration;

use super::model::Model;
use super::part::{self, Part};
use super::report::Report;
use super::subject::Subject;
use crate::jobs::ledger;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// A census in progress: what is done, what is left, and the checkpoint that keeps both.
///
/// [`Ledger::run`] does what is left on this machine. To do it elsewhere, split it into parts:
///
/// ```
/// use conwaykit::Options;
/// use conwaykit::census::{Census, Part};
///
/// let census = Census::new(&[4, 4]);
/// let mut ledger = census.open()?;
/// for sent in ledger.split(8).iter().map(Part::to_string) {
///     let returned = sent.parse::<Part>()?.run(&Options::new())?.to_string(); // On any machine.
///     ledger.add(returned.parse()?)?;
/// }
/// assert_eq!(ledger.report()?, census.run(&Options::new())?);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Debug)]
pub struct Ledger(pub(super) ledger::Ledger<Subject>);

impl Ledger {
    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.0.part().fraction()
    }

    /// Roughly how long [`Ledger::run`] would take. Finding that out takes a few milliseconds.
    pub fn estimate(&self, options: &Options) -> Duration {
        let part = self.0.part();
        let share = part.tasks_left() as f64 / part.job().task_count() as f64;
        Model::new(part.job().clone()).estimate(share, options)
    }

    /// Does what is left. The checkpoint is saved every two seconds, at the end, and on interruption.
    /// A checkpoint that another run is using is refused.
    pub fn run(&mut self, options: &Options) -> Result<Report> {
        Report::new(self.0.run(|part, observer| part::work(part, options, observer))?)
    }

    /// Keeps other runs off the checkpoint until [`Ledger::save`] is called or the ledger is dropped, and
    /// fails if one is using it. Call it before [`Ledger::split`]; [`Ledger::run`] makes its own claim.
    pub fn claim(&mut self) -> Result<()> {
        self.0.claim()
    }

    /// What is left, as about `count` parts of similar cost. A small census may give fewer.
    pub fn split(&self, count: usize) -> Vec<Part> {
        self.0.split(count).into_iter().map(Part).collect()
    }

    /// Counts a part that has been run, and saves the checkpoint if that is due. A part that is
    /// foreign, unfinished or counted already is refused.
    pub fn add(&mut self, part: Part) -> Result<()> {
        self.0.add(part.0)
    }

    /// Saves the checkpoint now, if there is one, and gives up any claim on it.
    pub fn save(&mut self) -> Result<()> {
        self.0.save()
    }

    /// The result, once nothing is left to do.
    pub fn report(&self) -> Result<Report> {
        Report::new(self.0.finished()?)
    }
}

/// Joins the checkpoints of finished shards, in any order, into exactly the result of one whole run.
///
/// A file that is damaged, unfinished, repeated or from another census is refused by name, and so
/// is a set that lacks a shard. No file is changed.
pub fn merge(paths: &[impl AsRef<Path>]) -> Result<Report> {
    Report::new(&ledger::merge(paths)?)
}
