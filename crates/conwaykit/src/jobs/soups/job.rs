//! A soup search as a job for a ledger. Each soup is one task.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::given::Given;
use super::memory::SharedMemory;
use super::report::Report;
use super::request::Soups;
use super::tally::Tally;
use super::worker::{Outcome, SoupWorker};
use crate::analysis::ending::Evidence;
use crate::jobs::ledger::{Job, Ledger, Observer, Part, Shard};
use crate::model::Universe;
use crate::model::pattern::Recipe;
use crate::runtime::{Argument, Error, Note, NoteKind, Options, Result};

const LONGEST_SEED: usize = 200;
/// The most soups that a thread takes at a time.
const LONGEST_CHUNK: u64 = 1 << 13;
/// A thread costs more to start and to warm up than so few soups do.
const SOUPS_A_THREAD: u64 = 64;
/// The soups by which a rule is judged.
const TRIAL_SOUPS: u64 = 11;
/// A search of no more soups than this runs even if they explode.
const FEW_SOUPS: u64 = 100;
/// The time for which soups are run to estimate their cost.
const ESTIMATING: Duration = Duration::from_millis(20);
/// What a kind of object takes in the tally, in the report and as text, and the same for a listed soup.
const BYTES_A_KIND: usize = 1 << 10;
const BYTES_A_SOUP: usize = 128;

impl Soups {
    /// Runs the search on this machine, if [`Soups::check_rule`] allows. A [`Ledger`] runs it whatever the rule.
    pub fn run(&self, options: &Options) -> Result<Report> {
        self.check_rule(options)?;
        Ledger::open(self.clone(), Shard::WHOLE, None)?.run(options)
    }

    /// Tries the seed's first few soups. If most of them explode or never settle, a search of over 100 soups is
    /// refused as [`Unsupported`](crate::ErrorKind::Unsupported), and a smaller one gets the note that is returned.
    /// Given starts are not tried, as the first few say nothing of the rest.
    pub fn check_rule(&self, options: &Options) -> Result<Option<Note>> {
        if self.given.is_some() {
            return Ok(None);
        }
        let search = self.clone().checked()?;
        options.progress().begin("trying the rule");
        let memory = SharedMemory::new(1, options);
        let mut worker = SoupWorker::new(&search, &memory);
        let (mut settled, mut unsettled) = (0, 0);
        while settled.max(unsettled) <= TRIAL_SOUPS / 2 {
            match worker.run(settled + unsettled)? {
                Outcome::Unsettled | Outcome::Grows(Evidence::Population) => unsettled += 1,
                _ => settled += 1,
            }
        }
        if settled > unsettled {
            return Ok(None);
        }
        let (rule, tried) = (&search.rule, settled + unsettled);
        let finding = format!("most soups explode under {rule}: {unsettled} of the first {tried} did not settle");
        if self.count > FEW_SOUPS {
            let refusal = Error::unsupported(format!("{finding}, so a search would be slow and find little"));
            return Err(refusal.settled_by(Argument::Switch("keep_going")));
        }
        Ok(Some(Note::new(NoteKind::Advice, finding)))
    }
}

impl Ledger<Soups> {
    /// Adds a start to a search [of starts](Soups::of_starts) that has no shard or checkpoint, and forgets those that have
    /// been run. It says whether so many are waiting that it is time to [run](Ledger::run) them.
    pub fn queue(&mut self, start: impl Into<Universe>) -> Result<bool> {
        let refusal =
            || Error::invalid("only a search of given starts, with no shard or checkpoint, can be given more");
        let part = self.open_ended().ok_or_else(refusal)?;
        let (number, given) = (part.job.count, part.job.given.as_mut().ok_or_else(refusal)?);
        if part.to_do.is_empty() {
            given.forget();
        }
        given.push(start.into(), &part.job.rule)?;
        let is_time = given.is_full();
        (part.job.count, part.tasks.end) = (number + 1, number + 1);
        part.reopen([number]);
        Ok(is_time)
    }
}

impl Job for Soups {
    const NOUN: &str = "soup search";
    const FORMAT: &str = "conwaykit soups";
    const VERSION: u64 = 2;
    type Tally = Tally;
    type Report = Report;

    fn checked(self) -> Result<Self> {
        if self.count == 0 {
            return Err(Error::invalid("a soup search needs at least 1 soup"));
        }
        if self.seed.len() > LONGEST_SEED || self.seed.contains(char::is_control) {
            return Err(Error::invalid(format!("a seed is one line of text, of at most {LONGEST_SEED} bytes")));
        }
        if self.given.is_some() && self.recipe != Recipe::default() {
            return Err(Error::invalid(
                "a symmetry, a size and a density are for random soups, and not for given starts",
            ));
        }
        self.splitter()?;
        // This drops the marks of a History rule.
        let rule = self.rule.as_binary().map_or_else(|| self.rule.clone(), |rule| rule.clone().into());
        rule.check_axes(2)?;
        let given = self.given.map(|given| given.under(&rule)).transpose()?;
        Ok(Self { recipe: self.recipe.checked()?, rule, given, ..self })
    }

    fn for_tasks(&self, tasks: &Range<u64>) -> Self {
        Self { given: self.given.as_ref().map(|given| given.to_send(tasks.clone())), ..self.clone() }
    }

    fn resume(&self, stored: &mut Part<Self>) {
        stored.job = self.clone();
        // Version 1 counted nothing of a soup that grows.
        if stored.version == 1 {
            let again = std::mem::take(&mut stored.tally.unsettled.soups);
            stored.tally.unsettled.count -= again.len() as u64;
            stored.reopen(again);
        }
    }

    fn tasks(&self) -> u64 {
        self.count
    }

    fn seconds_a_task(&self, options: &Options) -> Result<f64> {
        let (clock, memory) = (Instant::now(), SharedMemory::new(1, options));
        let (mut worker, mut tried) = (SoupWorker::new(self, &memory), 0);
        for soup in self.given.as_ref().map_or(0..u64::MAX, Given::at_hand) {
            worker.run(soup)?;
            tried += 1;
            if clock.elapsed() >= ESTIMATING {
                break;
            }
        }
        Ok(clock.elapsed().as_secs_f64() / f64::from(tried.max(1)))
    }

    fn work(part: &mut Part<Self>, options: &Options, observer: &mut Observer<Self>) -> Result<()> {
        let search = part.job.clone();
        options.progress().begin(match search.given {
            Some(_) => format!("Searching the starts given so far under {}", search.rule),
            None => format!("Searching {} soups under {}", search.recipe, search.rule),
        });
        options.progress().set_total(&part.task_count(), "soups");
        let memory = SharedMemory::new(part.tasks_left().div_ceil(SOUPS_A_THREAD), options);
        let new_worker = || SoupWorker::new(&search, &memory);
        part.run_workers(u64::MAX, memory.threads, LONGEST_CHUNK, options, observer, new_worker)
    }

    fn bytes(tally: &Tally) -> u64 {
        let listed = tally.unsettled.soups.len() + tally.growing.soups.len();
        let cells: usize = tally.starts.values().map(String::len).sum();
        (tally.objects.len() * BYTES_A_KIND + listed * BYTES_A_SOUP + 4 * cells) as u64
    }

    fn is_possible(&self, tally: &Tally) -> bool {
        tally.is_possible(self.count)
    }

    fn report(part: &Part<Self>) -> Result<Report> {
        Ok(Report::new(part))
    }
}
