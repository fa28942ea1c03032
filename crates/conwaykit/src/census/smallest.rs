//! The riddle: the fewest columns that hold an oscillator.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};
use serde_json::json;

use super::model::Model;
use super::part::Part;
use super::subject::{MAX_CELLS, Shard, Subject};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::grid::Grid;
use crate::rule::Rule;
use crate::search::{self, Goal, Search, Verdict};
use crate::topology::Topology;

const DEFAULT_MAX_COLUMNS: usize = 30;
/// Unless there is a timeout, this is the most time for one width.
const TIME_A_WIDTH: Duration = Duration::from_secs(120);
/// A census that is quicker than this is not worth trying to beat by a search.
const QUICK: Duration = Duration::from_millis(50);
/// How long a search goes on listing oscillators once it knows that there is one.
const LISTING: Duration = Duration::from_secs(3);
const MAX_LISTED: usize = 10_000;

/// Asks for the fewest columns at which a grid with so many rows holds an oscillator.
///
/// ```
/// use conwaykit::Options;
/// use conwaykit::census::Smallest;
///
/// let answer = Smallest::new(3).run(&Options::new())?;
/// assert_eq!(answer.columns, Some(4));
/// assert_eq!(answer.oscillators.iter().map(|found| found.period).collect::<Vec<_>>(), [2, 2]);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Smallest {
    rows: usize,
    topology: Topology,
    rule: Rule,
    period: Option<u64>,
    max_columns: usize,
    timeout: Option<Duration>,
}

/// The answer to [`Smallest`]. It serialises as the JSON that `conwaykit smallest --json` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The rows of every grid that was tried.
    pub rows: usize,
    /// How the edges are joined.
    pub topology: Topology,
    /// The rule.
    pub rule: Rule,
    /// The period that was asked for, if any.
    pub period: Option<u64>,
    /// The fewest columns that hold an oscillator, if they were found.
    pub columns: Option<usize>,
    /// Every width from 1 to this is proved to hold none.
    pub ruled_out: usize,
    /// Why the next width was not settled, if the work stopped short with no answer.
    pub stopped: Option<String>,
    /// One entry for each cycle at that width, shortest period first; at most 10,000.
    pub oscillators: Vec<Oscillator>,
    /// Whether `oscillators` is proved to list every cycle.
    pub complete: bool,
}

/// A cycle of more than one state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Oscillator {
    /// The number of states.
    pub period: u64,
    /// One of them.
    pub grid: Grid,
}

/// What one width holds.
enum Finding {
    Nothing,
    Oscillators { oscillators: Vec<Oscillator>, complete: bool },
    Unknown(String),
}

impl Smallest {
    /// Asks about a torus under Life, for any period and up to 30 columns.
    pub fn new(rows: usize) -> Self {
        let (topology, rule) = (Topology::Torus, Rule::life());
        Self { rows, topology, rule, period: None, max_columns: DEFAULT_MAX_COLUMNS, timeout: None }
    }

    /// Joins the edges another way.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Uses another rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Accepts only oscillators of exactly this period.
    pub fn with_period(self, period: u64) -> Self {
        Self { period: Some(period), ..self }
    }

    /// Tries no grid wider than this.
    pub fn with_max_columns(self, max_columns: usize) -> Self {
        Self { max_columns, ..self }
    }

    /// Stops after about this long in all, and not at the first width that needs over two minutes.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Tries each width in turn.
    pub fn run(&self, options: &Options) -> Result<Answer> {
        self.check()?;
        let mut answer = Answer {
            rows: self.rows,
            topology: self.topology,
            rule: self.rule.clone(),
            period: self.period,
            columns: None,
            ruled_out: 0,
            stopped: None,
            oscillators: Vec::new(),
            complete: true,
        };
        let clock = Instant::now();
        for columns in 1..=self.max_columns {
            let allowed = self.timeout.map_or(TIME_A_WIDTH, |timeout| timeout.saturating_sub(clock.elapsed()));
            match self.examine([self.rows, columns], allowed, options)? {
                Finding::Nothing => answer.ruled_out = columns,
                Finding::Oscillators { oscillators, complete } => {
                    return Ok(Answer { columns: Some(columns), oscillators, complete, ..answer });
                }
                Finding::Unknown(why) => return Ok(Answer { stopped: Some(why), complete: false, ..answer }),
            }
        }
        Ok(answer)
    }

    fn check(&self) -> Result<()> {
        let fault = match (self.period, self.topology) {
            _ if self.rows == 0 => "a grid needs at least 1 row".to_owned(),
            _ if self.max_columns == 0 => "a grid needs at least 1 column".to_owned(),
            (Some(period @ 0..=1), _) => format!("an oscillator has a period of at least 2, not {period}"),
            (_, Topology::Sphere) => "a sphere is square, so it has no columns to choose".to_owned(),
            (_, endless) if !endless.is_finite() => format!("a {endless} is endless, so it has no columns to count"),
            _ => return self.rule.check_axes(2),
        };
        Err(Error::invalid(fault))
    }

    /// Settles one width by a census or by a search, whichever is sooner.
    fn examine(&self, size: [usize; 2], allowed: Duration, options: &Options) -> Result<Finding> {
        let clock = Instant::now();
        let has_census = size[0].saturating_mul(size[1]) <= MAX_CELLS;
        let model =
            has_census.then(|| Subject::new(&size, self.topology, self.rule.clone()).map(Model::new)).transpose()?;
        let census = model.and_then(|model| {
            let seconds = model.core_seconds(options) / options.threads() as f64;
            Some((Duration::try_from_secs_f64(seconds).ok().filter(|&time| time <= allowed.max(QUICK))?, model))
        });
        let period = self.period.filter(|_| !self.rule.table().get(0));
        let searched = match (period, &census) {
            (Some(period), None) => self.search(size, period, allowed, options)?,
            (Some(period), Some((time, _))) if *time > QUICK => {
                self.search(size, period, (*time * 2).min(allowed / 2), options)?
            }
            (None, None) => {
                Finding::Unknown("its census would take too long; a search needs a period, and no B0".into())
            }
            _ => Finding::Unknown(String::new()),
        };
        let Some((_, model)) =
            census.filter(|_| !matches!(searched, Finding::Nothing | Finding::Oscillators { complete: true, .. }))
        else {
            return Ok(searched);
        };
        // A census settles what a search could not, and gives the whole list.
        Ok(match self.take_census(&model, allowed.saturating_sub(clock.elapsed()).max(QUICK), options)? {
            Finding::Unknown(_) if matches!(searched, Finding::Oscillators { .. }) => searched,
            finding => finding,
        })
    }

    fn search(&self, size: [usize; 2], period: u64, allowed: Duration, options: &Options) -> Result<Finding> {
        options.progress().begin(format!("searching {} columns", size[1]));
        let request = Search::oscillator(&size, period).with_topology(self.topology).with_rule(self.rule.clone());
        let first = match request.clone().with_timeout(allowed).run(&options.silent()) {
            Err(error) if error.kind() == crate::base::error::ErrorKind::TooLarge => {
                return Ok(Finding::Unknown(error.to_string()));
            }
            first => first?,
        };
        match first.result {
            Verdict::None => return Ok(Finding::Nothing),
            Verdict::Unknown => return Ok(Finding::Unknown("the search ran out of time".into())),
            Verdict::Found => {}
        }
        let all = request.with_goal(Goal::All).with_timeout(LISTING.min(allowed)).run(&options.silent())?;
        let (mut grids, is_plain) = (Vec::new(), matches!(self.topology, Topology::Torus | Topology::Box));
        for solution in if all.solutions.is_empty() { first.solutions } else { all.solutions } {
            match MAX_LISTED - grids.len() {
                0 => break,
                room if is_plain => grids.extend(search::cycles_like(&solution.cells, period, room)?),
                _ => grids.push(solution.cells),
            }
        }
        let complete = all.complete && is_plain && grids.len() < MAX_LISTED;
        Ok(Finding::Oscillators {
            oscillators: grids.into_iter().map(|grid| Oscillator { period, grid }).collect(),
            complete,
        })
    }

    fn take_census(&self, model: &Model, allowed: Duration, options: &Options) -> Result<Finding> {
        let mut part = Part::new(model.subject.clone(), Shard::WHOLE, 0..model.subject.prefixes());
        let clock = Instant::now();
        let mut watch = |part: &Part| {
            if clock.elapsed() > allowed && part.tasks_left() > 0 { Err(Error::interrupted()) } else { Ok(()) }
        };
        match part.follow_states(model, options, &mut watch) {
            Err(error)
                if error.kind() == crate::base::error::ErrorKind::Interrupted && !options.progress().is_cancelled() =>
            {
                return Ok(Finding::Unknown("the census ran out of time".into()));
            }
            followed => followed?,
        }
        let (mut oscillators, mut complete) = (Vec::new(), true);
        for (&period, found) in part.tally.periods.range(self.period.map_or(2..=u64::MAX, |only| only..=only)) {
            let mut cycles = BTreeSet::new();
            for &example in &found.examples {
                let least_phase =
                    |start| (0..period).fold((start, start), |(s, l): (u64, u64), _| (model.space.step(s), l.min(s))).1;
                cycles.extend(model.symmetries.images(example).map(least_phase));
            }
            complete &= cycles.len() as u128 == found.cycles && cycles.len() <= MAX_LISTED;
            for state in cycles.into_iter().take(MAX_LISTED) {
                oscillators.push(Oscillator { period, grid: model.subject.grid(state)? });
            }
        }
        Ok(if oscillators.is_empty() { Finding::Nothing } else { Finding::Oscillators { oscillators, complete } })
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let result = match (self.columns, &self.stopped) {
            (Some(_), _) => "found",
            (None, None) => "none",
            (None, Some(_)) => "unknown",
        };
        let entry = |found: &Oscillator| json!({"period": found.period, "cells": found.grid.rows()});
        let object = json!({
            "result": result,
            "rows": self.rows,
            "columns": self.columns,
            "topology": self.topology.to_string(),
            "rule": self.rule.to_string(),
            "period": self.period,
            "ruled_out": (1..=self.ruled_out).collect::<Vec<_>>(),
            "stopped": self.stopped,
            "complete": self.complete,
            "oscillators": self.oscillators.iter().map(entry).collect::<Vec<_>>(),
        });
        object.serialize(serializer)
    }
}
