//! The riddle: the fewest columns that hold an oscillator.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::census::cycles::CycleCensus;
use crate::grid::Grid;
use crate::rule::Rule;
use crate::search::{self, Goal, Inquiry, Search, Verdict};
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

impl Finding {
    fn is_final(&self) -> bool {
        matches!(self, Self::Nothing | Self::Oscillators { complete: true, .. })
    }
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
            let allowed = match self.timeout {
                Some(timeout) => timeout.saturating_sub(clock.elapsed()),
                None => TIME_A_WIDTH,
            };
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
        if self.rows == 0 {
            return Err(Error::invalid("a grid needs at least 1 row"));
        }
        if self.max_columns == 0 {
            return Err(Error::invalid("a grid needs at least 1 column"));
        }
        if let Some(period @ 0..=1) = self.period {
            return Err(Error::invalid(format!("an oscillator has a period of at least 2, not {period}")));
        }
        if self.topology == Topology::Sphere {
            return Err(Error::invalid("a sphere is square, so it has no columns to choose"));
        }
        if !self.topology.is_finite() {
            return Err(Error::invalid(format!("a {} is endless, so it has no columns to count", self.topology)));
        }
        self.rule.check_axes(2)
    }

    /// Settles one width by a census or by a search, whichever is sooner.
    fn examine(&self, size: [usize; 2], allowed: Duration, options: &Options) -> Result<Finding> {
        let clock = Instant::now();
        let has_b0 = self.rule.table().get(0);
        let period_to_search = if has_b0 { None } else { self.period };
        let census = CycleCensus::within(allowed.max(QUICK), size, self.topology, &self.rule, options)?;
        let Some(census) = census else {
            return match period_to_search {
                Some(period) => self.search(size, period, allowed, options),
                None => {
                    Ok(Finding::Unknown("its census would take too long; a search needs a period, and no B0".into()))
                }
            };
        };

        let mut searched = None;
        if let Some(period) = period_to_search
            && census.estimate() > QUICK
        {
            let finding = self.search(size, period, census.estimate().saturating_mul(2).min(allowed / 2), options)?;
            if finding.is_final() {
                return Ok(finding);
            }
            searched = Some(finding);
        }

        // A census settles what a search could not, and gives the whole list.
        let counted = self.take_census(&census, allowed.saturating_sub(clock.elapsed()).max(QUICK), options)?;
        Ok(match (counted, searched) {
            (Finding::Unknown(_), Some(some @ Finding::Oscillators { .. })) => some,
            (counted, _) => counted,
        })
    }

    fn search(&self, size: [usize; 2], period: u64, allowed: Duration, options: &Options) -> Result<Finding> {
        options.progress().begin(format!("searching {} columns", size[1]));
        let request = Search::oscillator(&size, period).with_topology(self.topology).with_rule(self.rule.clone());
        let silent = options.silent();
        let solve = |search: &Search, time| Inquiry::new(search, &silent)?.solve(Some(time), &silent);
        let first = match solve(&request, allowed) {
            Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(Finding::Unknown(error.to_string())),
            first => first?,
        };
        match first.result {
            Verdict::None => return Ok(Finding::Nothing),
            Verdict::Unknown => return Ok(Finding::Unknown("the search ran out of time".into())),
            Verdict::Found => {}
        }
        let all = solve(&request.with_goal(Goal::All), LISTING.min(allowed))?;
        let solutions = if all.solutions.is_empty() { first.solutions } else { all.solutions };
        let is_plain = matches!(self.topology, Topology::Torus | Topology::Box);
        let mut grids = Vec::new();
        for solution in solutions {
            let room = MAX_LISTED - grids.len();
            if room == 0 {
                break;
            }
            if is_plain {
                grids.extend(search::cycles_like(&solution.cells, period, room)?);
            } else {
                grids.push(solution.cells);
            }
        }
        let complete = all.complete && is_plain && grids.len() < MAX_LISTED;
        let oscillators = grids.into_iter().map(|grid| Oscillator { period, grid }).collect();
        Ok(Finding::Oscillators { oscillators, complete })
    }

    fn take_census(&self, census: &CycleCensus, allowed: Duration, options: &Options) -> Result<Finding> {
        let found = census.run(allowed, options)?;
        if !found.is_finished {
            return Ok(Finding::Unknown("the census ran out of time".into()));
        }
        let mut oscillators = Vec::new();
        let mut complete = true;
        for classes in found.periods {
            let period = classes.period;
            if period == 1 || self.period.is_some_and(|wanted| wanted != period) {
                continue;
            }
            let mut cycles: Vec<u64> =
                classes.examples.iter().flat_map(|&example| census.cycles_like(example, period)).collect();
            cycles.sort_unstable();
            complete &= classes.is_whole && cycles.len() <= MAX_LISTED;
            for state in cycles.into_iter().take(MAX_LISTED) {
                oscillators.push(Oscillator { period, grid: census.grid(state)? });
            }
        }
        Ok(if oscillators.is_empty() { Finding::Nothing } else { Finding::Oscillators { oscillators, complete } })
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
            ruled_out: (1..=self.ruled_out).collect(),
            stopped: self.stopped.as_deref(),
            complete: self.complete,
            oscillators: self.oscillators.iter().map(entry).collect(),
        };
        json.serialize(serializer)
    }
}
