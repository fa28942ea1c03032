//! A search for ships as a job for a ledger.
//!
//! A ship's first rows give it a task, and a shard seeks only the ships of its own tasks. Nobody can tell beforehand where
//! the work lies, so a shard's tasks are all done together, and the tally says what is left. A part that is sent elsewhere
//! takes some of that, and after a while brings back what it has turned into.

use std::time::{Duration, Instant};

use super::plan::Plans;
use super::pool::WalkerPool;
use super::report::Report;
use super::request::Ships;
use super::shared::{Shared, TASKS};
use super::strip::Strip;
use super::tally::{Front, Loan, Scope, Tally};
use crate::jobs::ledger::{Job, Ledger, Observer, Part, Shard};
use crate::runtime::environment::check_environment;
use crate::runtime::{Error, Options, Result};

/// How often the tally learns what is left. A large front takes long to copy, and is copied less often.
const COPY_EVERY: Duration = Duration::from_secs(1);
const WORK_FOR_A_COPY: u32 = 100;
/// With so many ships in hand, a walker pauses for them to be run.
const SHIPS_AT_A_TIME: usize = 16;
/// About a second's work. Parts forget the states that they have seen, so later ones get longer, and end any circle in time.
const STATES_A_LOAN: u64 = 1 << 25;
const LOANS_TO_DOUBLE: u64 = 32;
/// A part brings its paths back in at most so many sets, so that they can be dealt out again.
const SETS_A_LOAN: usize = 64;

impl Ships {
    /// Searches on this machine until the answer is known or the time is up.
    pub fn run(&self, timeout: Option<Duration>, options: &Options) -> Result<Report> {
        Ledger::open(self.clone(), Shard::WHOLE, None)?.run_for(timeout, options)
    }
}

impl Job for Ships {
    const NOUN: &str = "spaceship search";
    const FORMAT: &str = "conwaykit ships";
    const VERSION: u64 = 1;
    type Tally = Tally;
    type Report = Report;

    fn checked(self) -> Result<Self> {
        self.check()?;
        let rule = self.rule.binary(Self::NOUN)?.clone();
        Ok(self.with_rule(rule.into()))
    }

    fn tasks(&self) -> u64 {
        TASKS
    }

    /// It cannot be foreseen.
    fn seconds_a_task(&self, _: &Options) -> Result<f64> {
        Ok(0.0)
    }

    fn work(part: &mut Part<Self>, options: &Options, observer: &mut Observer<Self>) -> Result<()> {
        check_environment()?;
        if part.tally.loan.is_some() {
            return work_off_loan(part, options);
        }
        while let Some(strip) = part.tally.advance(&part.job) {
            search(part, strip, u64::MAX, options, observer)?;
            if part.tally.advance(&part.job).is_some() {
                observer(part)?;
            }
        }
        part.to_do.clear();
        Ok(())
    }

    fn split(part: &Part<Self>, count: usize) -> Vec<Part<Self>> {
        let mut whole = part.tally.clone();
        if part.tasks_left() == 0 {
            return Vec::new();
        }
        whole.advance(&part.job);
        let Some(Front { scope, open }) = whole.front else { return vec![part.with_tally(Tally::default())] };
        let count = count.clamp(1, open.len());
        let states = STATES_A_LOAN.max(whole.states / (LOANS_TO_DOUBLE * count as u64));
        let lend = |first| {
            let front = Some(Front { scope, open: open[first..].iter().step_by(count).cloned().collect() });
            part.with_tally(Tally { front, loan: Some(Loan { states, searched: Vec::new() }), ..Tally::default() })
        };
        (0..count).map(lend).collect()
    }

    fn add(whole: &mut Part<Self>, mut part: Part<Self>) -> Result<()> {
        let Part { job, tally, to_do, .. } = whole;
        if !to_do.is_empty() && tally.advance(job).is_some() {
            let (Some(loan), Some(left)) = (part.tally.loan.take(), part.tally.front.take()) else {
                return Err(Error::invalid("this is no part of the spaceship search"));
            };
            if loan.searched.is_empty() {
                return Err(Error::invalid("this part of the spaceship search has not been run"));
            }
            let is_awaited = |front: &&mut Front| {
                front.scope == left.scope && loan.searched.iter().all(|paths| front.open.contains(paths))
            };
            let Some(front) = tally.front.as_mut().filter(is_awaited) else {
                return Err(Error::invalid("this part of the spaceship search has been counted already"));
            };
            for paths in &loan.searched {
                let place = front.open.iter().position(|open| open == paths);
                place.map(|place| front.open.remove(place));
            }
            front.open.extend(left.open);
            tally.add_findings(part.tally);
        }
        if tally.advance(job).is_none() {
            to_do.clear();
        }
        Ok(())
    }

    fn bytes(tally: &Tally) -> u64 {
        tally.bytes()
    }

    fn is_possible(&self, tally: &Tally) -> bool {
        tally.is_possible(self)
    }

    fn report(part: &Part<Self>) -> Result<Report> {
        Report::new(part)
    }
}

fn work_off_loan(part: &mut Part<Ships>, options: &Options) -> Result<()> {
    let (Some(Loan { states, .. }), Some(Front { open: searched, .. })) =
        (part.tally.loan.clone(), part.tally.front.clone())
    else {
        return Ok(());
    };
    if let Some(strip) = part.tally.advance(&part.job) {
        search(part, strip, states, options, &mut |_| Ok(()))?;
    }
    if let Some(Front { open, .. }) = &mut part.tally.front {
        *open = open.iter().flat_map(|paths| paths.cut(SETS_A_LOAN)).collect();
    }
    part.tally.loan = Some(Loan { states, searched });
    Ok(())
}

/// Searches from the tally's front until nothing is left, a ship is all that is wanted, or the tally has so many states.
/// However it ends, the front is then what is left.
fn search(
    part: &mut Part<Ships>,
    strip: Strip,
    states: u64,
    options: &Options,
    observer: &mut Observer<Ships>,
) -> Result<()> {
    let shared = Shared::new(Plans::new(strip, part.job.table()), part.tasks.clone(), options.memory() / 4);
    let open = part.tally.front.as_ref().map_or(&[][..], |front| &front.open);
    let mut pool = WalkerPool::new(&shared, open, options.memory() / 2, options);
    let outcome = watch(&mut pool, part, strip, states, options, observer);
    // A ship that could not be run is still in hand. The older front leads to it again.
    if pool.walkers.iter().all(|walker| walker.ships.is_empty()) {
        part.tally.front = Some(Front { scope: Scope::of(strip), open: pool.open() });
    }
    outcome
}

fn watch(
    pool: &mut WalkerPool,
    part: &mut Part<Ships>,
    strip: Strip,
    states: u64,
    options: &Options,
    observer: &mut Observer<Ships>,
) -> Result<()> {
    let mut next_copy = Instant::now() + COPY_EVERY;
    loop {
        let Part { job, tally, .. } = part;
        options.progress().begin(activity(job, tally, strip));
        let worked = pool.work(if job.all { SHIPS_AT_A_TIME } else { 1 });
        for walker in &mut pool.walkers {
            walker.ships.iter().try_for_each(|rows| tally.add_ship(job, strip, rows, options))?;
            walker.ships.clear();
            tally.add_partial(strip, &walker.longest);
            tally.states += std::mem::take(&mut walker.states);
        }
        if pool.is_done() || tally.states >= states || (!job.all && !tally.ships.is_empty()) {
            return options.progress().check();
        }
        worked?;
        options.progress().check()?;
        let now = Instant::now();
        if now >= next_copy {
            tally.front = Some(Front { scope: Scope::of(strip), open: pool.open() });
            next_copy = Instant::now() + COPY_EVERY.max(now.elapsed() * WORK_FOR_A_COPY);
        }
        part.check_memory(options)?;
        observer(part)?;
    }
}

fn activity(search: &Ships, tally: &Tally, strip: Strip) -> String {
    let Strip { speed, width, symmetry, .. } = strip;
    let (depth, millions) = (tally.longest.rows / speed.period() as usize, tally.states as f64 / 1e6);
    let found = if search.all { format!(", {} found", tally.ships.len()) } else { String::new() };
    format!("Seeking {speed} at width {width}, {symmetry}: depth {depth}, {millions:.0} million partial ships{found}")
}
