//! The riddle: the fewest columns that hold an oscillator.
//!
//! Widths are tried in turn. For a given period the graph of columns may settle them all at once, so it gets a try at
//! the start, and a longer one whenever the widths have taken longer than its last.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use super::columns::ColumnGraph;
use super::limits::{Limits, within_limits};
use super::one_width::{Examiner, Finding, LISTING, MAX_LISTED};
use super::setting::Setting;
use super::witness::confirm_period;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;
use crate::search::Verdict;

pub use super::one_width::Oscillator;

const DEFAULT_MAX_COLUMNS: usize = 30;
/// Unless there is a timeout, this is the most time for one width.
const TIME_A_WIDTH: Duration = Duration::from_secs(120);
/// The time for the first try at the graph of columns. It gives up much sooner if it cannot finish.
const FIRST_TRY: Duration = Duration::from_millis(500);
/// The JSON lists the widths that are ruled out, so a proof for all of them counts as one for so many.
const MOST_RULED_OUT: usize = 10_000;

/// Asks for the fewest columns at which a grid with so many rows holds an oscillator.
///
/// ```
/// use conwaykit::Options;
/// use conwaykit::riddle::Smallest;
///
/// let answer = Smallest::new(3).run(&Options::new())?;
/// assert_eq!(answer.columns, Some(4));
/// assert_eq!(answer.oscillators.iter().map(|found| found.period).collect::<Vec<_>>(), [2, 2]);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Smallest {
    setting: Setting,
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
    /// Whether it is proved that no width at all holds one, however large.
    pub none_at_any_width: bool,
    /// The fewest columns that hold one, if they are known and are more than were to be tried.
    pub beyond: Option<usize>,
    /// Why the next width was not settled, if the work stopped short with no answer.
    pub stopped: Option<String>,
    /// One entry for each cycle at that width, shortest period first; at most 10,000.
    pub oscillators: Vec<Oscillator>,
    /// Whether `oscillators` is proved to list every cycle.
    pub complete: bool,
}

impl Smallest {
    /// Asks about a torus under Life, for any period and up to 30 columns.
    pub fn new(rows: usize) -> Self {
        Self { setting: Setting::new(rows), period: None, max_columns: DEFAULT_MAX_COLUMNS, timeout: None }
    }

    /// Joins the edges another way.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { setting: Setting { topology, ..self.setting }, ..self }
    }

    /// Uses another rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { setting: Setting { rule, ..self.setting }, ..self }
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

    /// Tries each width in turn, or all at once where that is sooner.
    pub fn run(&self, options: &Options) -> Result<Answer> {
        self.check()?;
        let clock = Instant::now();
        let allowed = || self.timeout.map_or(TIME_A_WIDTH, |timeout| timeout.saturating_sub(clock.elapsed()));
        let mut next_try = Duration::ZERO;
        for columns in 1..=self.max_columns {
            if clock.elapsed() >= next_try {
                let time = (2 * clock.elapsed()).max(FIRST_TRY).min(allowed() / 2);
                if let Some(answer) = self.all_at_once(Limits::new(time, options))? {
                    return Ok(answer);
                }
                next_try = clock.elapsed() + time;
            }
            match self.examiner().examine(columns, allowed(), options)? {
                Finding::Nothing => {}
                Finding::Unknown(why) => {
                    let last_try = self.all_at_once(Limits::new(allowed(), options))?;
                    return Ok(last_try.unwrap_or_else(|| self.answer_at(columns, Finding::Unknown(why))));
                }
                found => return Ok(self.answer_at(columns, found)),
            }
        }
        Ok(self.none_up_to(self.max_columns))
    }

    fn examiner(&self) -> Examiner<'_> {
        Examiner { setting: &self.setting, period: self.period, wants_all: true }
    }

    /// The answer by the graph of columns, if that applies and is within the limits.
    fn all_at_once(&self, limits: Limits) -> Result<Option<Answer>> {
        match self.period {
            Some(period) if self.setting.is_plain() => Ok(within_limits(self.by_graph(period, limits))?.ok()),
            _ => Ok(None),
        }
    }

    fn by_graph(&self, period: u64, limits: Limits) -> Result<Answer> {
        let graph = ColumnGraph::new(&self.setting, period, limits)?;
        let Some((family, witness)) = graph.families(limits)?.into_iter().next() else {
            return Ok(Answer { none_at_any_width: true, ..self.none_up_to(self.max_columns.min(MOST_RULED_OUT)) });
        };
        let (columns, options) = (family.first, limits.options);
        confirm_period(&witness, period, options)?;
        if columns > self.max_columns {
            return Ok(Answer { beyond: Some(columns), ..self.none_up_to(self.max_columns) });
        }
        if let Some(counted) = self.examiner().count_quickly(columns, options)? {
            return Ok(self.answer_at(columns, counted));
        }
        let listing = Limits::new(self.timeout.map_or(LISTING, |timeout| LISTING.min(timeout / 2)), options);
        let (mut grids, complete) = graph.cycles(columns, MAX_LISTED, listing)?;
        grids.iter().try_for_each(|grid| confirm_period(grid, period, options))?;
        if grids.is_empty() {
            grids.push(witness);
        }
        let oscillators = grids.into_iter().map(|grid| Oscillator { period, grid }).collect();
        Ok(self.answer_at(columns, Finding::Oscillators { oscillators, complete }))
    }

    fn none_up_to(&self, ruled_out: usize) -> Answer {
        let Setting { rows, topology, rule } = self.setting.clone();
        Answer {
            rows,
            topology,
            rule,
            period: self.period,
            columns: None,
            ruled_out,
            none_at_any_width: false,
            beyond: None,
            stopped: None,
            oscillators: Vec::new(),
            complete: true,
        }
    }

    /// The answer if every narrower width holds none.
    fn answer_at(&self, columns: usize, finding: Finding) -> Answer {
        let narrower = self.none_up_to(columns - 1);
        match finding {
            Finding::Nothing => self.none_up_to(columns),
            Finding::Oscillators { oscillators, complete } => {
                Answer { columns: Some(columns), oscillators, complete, ..narrower }
            }
            Finding::Unknown(why) => Answer { stopped: Some(why), complete: false, ..narrower },
        }
    }

    fn check(&self) -> Result<()> {
        if self.max_columns == 0 {
            return Err(Error::invalid("a grid needs at least 1 column"));
        }
        if let Some(period @ 0..=1) = self.period {
            return Err(Error::invalid(format!("an oscillator has a period of at least 2, not {period}")));
        }
        self.setting.check()
    }
}

#[derive(Serialize)]
struct AnswerJson<'a> {
    result: String,
    rows: usize,
    columns: Option<usize>,
    topology: String,
    rule: String,
    period: Option<u64>,
    none_at_any_width: bool,
    beyond: Option<usize>,
    ruled_out: Vec<usize>,
    stopped: Option<&'a str>,
    complete: bool,
    oscillators: Vec<OscillatorJson>,
}

#[derive(Serialize)]
struct OscillatorJson {
    period: u64,
    cells: Vec<String>,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let result = match (self.columns, &self.stopped) {
            (Some(_), _) => Verdict::Found,
            (None, None) => Verdict::None,
            (None, Some(_)) => Verdict::Unknown,
        };
        let entry = |found: &Oscillator| OscillatorJson { period: found.period, cells: found.grid.rows() };
        let json = AnswerJson {
            result: result.to_string(),
            rows: self.rows,
            columns: self.columns,
            topology: self.topology.to_string(),
            rule: self.rule.to_string(),
            period: self.period,
            none_at_any_width: self.none_at_any_width,
            beyond: self.beyond,
            ruled_out: (1..=self.ruled_out).collect(),
            stopped: self.stopped.as_deref(),
            complete: self.complete,
            oscillators: self.oscillators.iter().map(entry).collect(),
        };
        json.serialize(serializer)
    }
}
