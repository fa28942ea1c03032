//! A soup search in progress, and its parts.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, Instant};

use super::hunter::Hunter;
use super::report::Report;
use super::subject::Subject;
use crate::jobs::ledger;
use crate::jobs::ledger::{Observer, Shard};
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// The most soups that a thread takes at a time.
const LONGEST_TURN: u64 = 1 << 13;
/// A thread costs more to start and to warm up than so few soups do.
const SOUPS_A_THREAD: u64 = 64;
/// The soups by which a rule is judged.
const TRIAL_SOUPS: u64 = 11;
/// A search of no more soups than this runs even if they explode.
const FEW_SOUPS: u64 = 100;
/// The time for which soups are run to estimate their cost.
const ESTIMATING: Duration = Duration::from_millis(20);

/// A soup search in progress: what is done, what is left, and the checkpoint that keeps both.
///
/// [`Ledger::run`] does what is left on this machine. To do it elsewhere, [split](Ledger::split) it
/// into [`Part`]s, and [add](Ledger::add) each once it has been run.
#[derive(Debug)]
pub struct Ledger {
    book: ledger::Ledger<Subject>,
    /// Whether the search may run with no further check of its rule.
    is_cleared: bool,
}

/// Some soups of a search. It prints as, and parses from, one line of JSON, so that it can travel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part(ledger::Part<Subject>);

impl Ledger {
    pub(super) fn open(subject: Subject, shard: Shard, path: Option<PathBuf>, keeps_going: bool) -> Result<Self> {
        Ok(Self { book: ledger::Ledger::open(subject, shard, path)?, is_cleared: keeps_going })
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.book.part().fraction()
    }

    /// Tries the seed's first few soups. If most of them explode or never settle, a search of over 100
    /// soups is refused as [`Unsupported`](crate::ErrorKind::Unsupported), and a smaller one gets the
    /// warning that is returned. [`Ledger::run`] does this itself if it has not been done.
    pub fn check_rule(&mut self, options: &Options) -> Result<Option<String>> {
        let subject = self.book.part().job();
        if self.is_cleared || self.book.part().tasks_left() == 0 {
            return Ok(None);
        }
        options.progress().begin("trying the rule");
        let quiet = options.silent();
        let mut hunter = Hunter::new(subject, &quiet);
        let (mut settled, mut unsettled) = (0, 0);
        while settled.max(unsettled) <= TRIAL_SOUPS / 2 {
            match hunter.run(settled + unsettled)? {
                Some(_) => settled += 1,
                None => unsettled += 1,
            }
        }
        let warning = (unsettled > settled).then(|| {
            let (rule, tried) = (&subject.rule, settled + unsettled);
            format!("most soups explode under {rule}: {unsettled} of the first {tried} did not settle")
        });
        if let Some(warning) = warning.as_ref().filter(|_| subject.count > FEW_SOUPS) {
            return Err(Error::unsupported(format!("{warning}, so a search would be slow and find little")));
        }
        self.is_cleared = true;
        Ok(warning)
    }

    /// Roughly how long [`Ledger::run`] would take. Finding that out takes a few hundredths of a second.
    pub fn estimate(&self, options: &Options) -> Duration {
        let (part, quiet, clock) = (self.book.part(), options.silent(), Instant::now());
        let mut hunter = Hunter::new(part.job(), &quiet);
        let mut tried = 1;
        while hunter.run(tried).is_ok() && clock.elapsed() < ESTIMATING {
            tried += 1;
        }
        let seconds = clock.elapsed().as_secs_f64() / tried as f64 * part.tasks_left() as f64;
        Duration::try_from_secs_f64(seconds / options.threads() as f64).unwrap_or(Duration::MAX)
    }

    /// Does what is left. The checkpoint is saved every two seconds, at the end, and on interruption.
    pub fn run(&mut self, options: &Options) -> Result<Report> {
        self.check_rule(options)?;
        self.book.run(|part, observer| work(part, options, observer)).map(Report::new)
    }

    /// As [`Ledger::run`], and shows `watch` the report of the soups so far, a few times a second.
    pub fn run_watched(&mut self, options: &Options, mut watch: impl FnMut(Report) + Send) -> Result<Report> {
        self.check_rule(options)?;
        let watched_work = |part: &mut _, observer: &mut Observer<Subject>| {
            work(part, options, &mut |part| {
                watch(Report::new(part));
                observer(part)
            })
        };
        self.book.run(watched_work).map(Report::new)
    }

    /// Keeps other runs off the checkpoint until the next [`Ledger::save`], while parts are run elsewhere.
    pub fn claim(&mut self) -> Result<()> {
        self.book.claim()
    }

    /// What is left, as about `count` parts of equal size.
    pub fn split(&self, count: usize) -> Vec<Part> {
        self.book.split(count).into_iter().map(Part).collect()
    }

    /// Counts a part that has been run, and saves the checkpoint if that is due. A part that is
    /// foreign, unfinished or counted already is refused.
    pub fn add(&mut self, part: Part) -> Result<()> {
        self.book.add(part.0)
    }

    /// Saves the checkpoint now, if there is one.
    pub fn save(&mut self) -> Result<()> {
        self.book.save()
    }

    /// The result, once nothing is left to do.
    pub fn report(&self) -> Result<Report> {
        self.book.finished().map(Report::new)
    }
}

impl Part {
    /// Runs its soups, and returns it with their counts.
    pub fn run(mut self, options: &Options) -> Result<Self> {
        work(&mut self.0, options, &mut |_| Ok(()))?;
        Ok(self)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self)
    }
}

/// Joins the checkpoints of finished shards, in any order, into exactly the result of one whole run.
pub fn merge(paths: &[impl AsRef<Path>]) -> Result<Report> {
    Ok(Report::new(&ledger::merge(paths)?))
}

fn work(part: &mut ledger::Part<Subject>, options: &Options, observer: &mut Observer<Subject>) -> Result<()> {
    let (subject, progress) = (part.job().clone(), options.progress());
    progress.begin(format!("Searching {} soups under {}", subject.symmetry, subject.rule));
    let threads = part.tasks_left().div_ceil(SOUPS_A_THREAD).clamp(1, options.threads() as u64);
    let each = options.silent().with_threads(1).with_memory(options.memory() / threads);
    part.work_in_turns(u64::MAX, threads, LONGEST_TURN, progress, observer, || Hunter::new(&subject, &each))
}
