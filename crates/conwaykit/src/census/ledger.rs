//! A census in progress, and its checkpoint.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::checkpoint;
use super::model::Model;
use super::part::Part;
use super::report::Report;
use super::subject::{Shard, Subject};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;

const SAVE_EVERY: Duration = Duration::from_secs(2);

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
pub struct Ledger {
    part: Part,
    file: Checkpoint,
}

#[derive(Debug)]
struct Checkpoint {
    path: Option<PathBuf>,
    saved: Instant,
}

impl Checkpoint {
    fn save(&mut self, part: &Part) -> Result<()> {
        self.saved = Instant::now();
        self.path.iter().try_for_each(|path| checkpoint::write(path, part))
    }

    /// The last task can take long, so all before it are saved at once.
    fn save_if_due(&mut self, part: &Part) -> Result<()> {
        if self.saved.elapsed() >= SAVE_EVERY || part.tasks_left() <= 1 { self.save(part) } else { Ok(()) }
    }
}

impl Ledger {
    pub(super) fn open(subject: Subject, shard: Shard, path: Option<PathBuf>) -> Result<Self> {
        let stored = path.as_deref().map(|path| {
            let stored = checkpoint::read(path)?;
            check_belongs(&stored, &subject, shard).map_err(|error| error.in_file(path))?;
            Ok::<_, Error>(stored)
        });
        let mut file = Checkpoint { path, saved: Instant::now() };
        let part = match stored {
            Some(Ok(stored)) => stored,
            Some(Err(error)) if error.kind() != ErrorKind::Io(io::ErrorKind::NotFound) => return Err(error),
            _ => {
                let part = Part::new(subject.clone(), shard, subject.tasks_of(shard));
                // A path that cannot be written fails now, and not after the first work.
                file.save(&part)?;
                part
            }
        };
        Ok(Self { part, file })
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.part.fraction()
    }

    /// Roughly how long [`Ledger::run`] would take. Finding that out takes a few milliseconds.
    pub fn estimate(&self, options: &Options) -> Duration {
        let share = self.part.tasks_left() as f64 / self.part.subject.tasks() as f64;
        let seconds = share * Model::new(self.part.subject.clone()).core_seconds(options) / options.threads() as f64;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    /// Does what is left. The checkpoint is saved every two seconds, at the end, and on interruption.
    pub fn run(&mut self, options: &Options) -> Result<Report> {
        if self.part.tasks_left() > 0 {
            let worked = self.part.work(options, &mut |part| self.file.save_if_due(part));
            self.save().and(worked)?;
        }
        self.report()
    }

    /// What is left, as about `count` parts of similar cost. A small census may give fewer.
    pub fn split(&self, count: usize) -> Vec<Part> {
        let length = self.part.tasks_left().div_ceil(count.max(1) as u64).max(1);
        self.part.pieces(length).map(|tasks| Part::new(self.part.subject.clone(), self.part.shard, tasks)).collect()
    }

    /// Counts a part that has been run, and saves the checkpoint if that is due. A part that is
    /// foreign, unfinished or counted already is refused.
    pub fn add(&mut self, part: Part) -> Result<()> {
        check_belongs(&part, &self.part.subject, self.part.shard)?;
        if part.tasks_left() > 0 {
            return Err(Error::invalid("this part of the census has not been run"));
        }
        if !part.tasks.is_empty() && !self.part.complete(part.tasks, part.tally) {
            return Err(Error::invalid("this part of the census has been counted already"));
        }
        self.file.save_if_due(&self.part)
    }

    /// Saves the checkpoint now, if there is one.
    pub fn save(&mut self) -> Result<()> {
        self.file.save(&self.part)
    }

    /// The result, once nothing is left to do.
    pub fn report(&self) -> Result<Report> {
        check_finished(&self.part)?;
        Report::new(&self.part.subject, self.part.shard, &self.part.tally)
    }
}

pub(super) fn check_finished(part: &Part) -> Result<()> {
    if part.tasks_left() == 0 {
        return Ok(());
    }
    let percent = (100.0 * part.fraction()).floor();
    Err(Error::invalid(format!("shard {} is not finished: it is {percent}% done", part.shard)))
}

pub(super) fn check_subject(found: &Subject, wanted: &Subject) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    let detail = if found.to_string() == wanted.to_string() { ", with its edges joined another way" } else { "" };
    Err(Error::invalid(format!("this belongs to a census of the {found}{detail}, not of the {wanted}")))
}

fn check_belongs(part: &Part, subject: &Subject, shard: Shard) -> Result<()> {
    check_subject(&part.subject, subject)?;
    if part.shard != shard {
        return Err(Error::invalid(format!("this belongs to shard {}, not to shard {shard}", part.shard)));
    }
    Ok(())
}
