//! The riddle: the fewest columns that hold an oscillator.
//!
//! Widths are tried in turn. For a given period the graph of columns may settle them all at once, so it gets a try at
//! the start, and a longer one whenever the widths have taken longer than its last.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use super::columns::ColumnGraph;
use super::one_width::{LISTING, MAX_LISTED, OneWidth, Oscillators};
use super::request::{Widths, least_phase};
use crate::jobs::census::Cycle;
use crate::model::{Rule, Topology};
use crate::runtime::json::text;
use crate::runtime::limit::ran_out;
use crate::runtime::{Error, Limit, Options, Result};
use crate::search::outcome::Verdict;
use crate::search::request::Goal;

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
/// use conwaykit::riddle::{Smallest, Widths};
///
/// let answer = Smallest { request: Widths::new(3), period: None, max_columns: 30 }.run(&Options::new())?;
/// assert_eq!(answer.columns, Some(4));
/// assert_eq!(answer.oscillators.iter().map(|found| found.period).collect::<Vec<_>>(), [2, 2]);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Smallest {
    /// The rows, the edges, the rule and the timeout.
    pub request: Widths,
    /// The only period that counts, if there is one.
    pub period: Option<u64>,
    /// The widest grid to try.
    pub max_columns: usize,
}

/// The answer to [`Smallest`]. It serialises as the JSON that `conwaykit smallest --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Whether some width holds an oscillator, or none of those to be tried does, or the work stopped.
    pub result: Verdict,
    /// The rows of every grid that was tried.
    pub rows: usize,
    /// The fewest columns that hold an oscillator, if they were found.
    pub columns: Option<usize>,
    /// How the edges are joined.
    #[serde(serialize_with = "text")]
    pub topology: Topology,
    /// The rule.
    #[serde(serialize_with = "text")]
    pub rule: Rule,
    /// The period that was asked for, if any.
    pub period: Option<u64>,
    /// Whether it is proved that no width at all holds one, however large.
    pub none_at_any_width: bool,
    /// The fewest columns that hold one, if they are known and are more than were to be tried.
    pub beyond: Option<usize>,
    /// Every width from 1 to this is proved to hold none.
    #[serde(serialize_with = "widths_up_to")]
    pub ruled_out: usize,
    /// Why the next width was not settled, if the work stopped short with no answer.
    pub stopped: Option<String>,
    /// Whether `oscillators` is proved to list every cycle.
    pub complete: bool,
    /// One entry for each cycle at that width, shortest period first; at most 10,000 of a period.
    pub oscillators: Vec<Cycle>,
}

fn widths_up_to<S: Serializer>(&last: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(1..=last)
}

impl Smallest {
    /// Tries each width in turn, or all at once where that is sooner.
    pub fn run(&self, options: &Options) -> Result<Answer> {
        self.check()?;
        let clock = Instant::now();
        let whole = Limit::new(options).within(self.request.timeout.unwrap_or(Duration::MAX));
        let for_a_width = || whole.within(self.request.timeout.unwrap_or(TIME_A_WIDTH));
        let mut next_try = Duration::ZERO;
        for columns in 1..=self.max_columns {
            if clock.elapsed() >= next_try {
                let time = (2 * clock.elapsed()).max(FIRST_TRY).min(for_a_width().time_left() / 2);
                if let Some(answer) = self.all_at_once(&whole.within(time))? {
                    return Ok(answer);
                }
                next_try = clock.elapsed() + time;
            }
            match OneWidth::new(&self.request, columns, self.period, Goal::All).settle(&for_a_width()) {
                Ok(found) if found.cycles.is_empty() => {}
                Ok(found) => return Ok(self.found_at(columns, found)),
                Err(error) if ran_out(&error) => {
                    let (result, stopped) = (Verdict::Unknown, Some(error.to_string()));
                    let unknown = Answer { result, stopped, complete: false, ..self.none_up_to(columns - 1) };
                    return Ok(self.all_at_once(&for_a_width())?.unwrap_or(unknown));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(self.none_up_to(self.max_columns))
    }

    /// The answer by the graph of columns, if that applies and is within the limit.
    fn all_at_once(&self, limit: &Limit) -> Result<Option<Answer>> {
        let Some(period) = self.period.filter(|_| self.request.is_plain()) else { return Ok(None) };
        match self.by_graph(period, limit) {
            Err(error) if ran_out(&error) => Ok(None),
            answer => answer.map(Some),
        }
    }

    fn by_graph(&self, period: u64, limit: &Limit) -> Result<Answer> {
        let graph = ColumnGraph::new(&self.request, period, limit)?;
        let Some((family, witness)) = graph.families(limit)?.into_iter().next() else {
            return Ok(Answer { none_at_any_width: true, ..self.none_up_to(self.max_columns.min(MOST_RULED_OUT)) });
        };
        let (columns, options) = (family.first, limit.options());
        let witness = least_phase(&witness, period, options)?;
        if columns > self.max_columns {
            return Ok(Answer { beyond: Some(columns), ..self.none_up_to(self.max_columns) });
        }
        if let Some(counted) = OneWidth::new(&self.request, columns, self.period, Goal::All).count_quickly(options)? {
            return Ok(self.found_at(columns, counted));
        }
        let listing =
            Limit::new(options).within(self.request.timeout.map_or(LISTING, |timeout| LISTING.min(timeout / 2)));
        let (mut grids, complete) = graph.cycles(columns, MAX_LISTED, &listing)?;
        if grids.is_empty() {
            grids.push(witness);
        }
        Ok(self.found_at(columns, Oscillators::new(grids, period, complete, options)?))
    }

    fn none_up_to(&self, ruled_out: usize) -> Answer {
        let Widths { rows, topology, rule, .. } = self.request.clone();
        Answer {
            result: Verdict::None,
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
    fn found_at(&self, columns: usize, Oscillators { cycles: oscillators, complete }: Oscillators) -> Answer {
        Answer { result: Verdict::Found, columns: Some(columns), oscillators, complete, ..self.none_up_to(columns - 1) }
    }

    fn check(&self) -> Result<()> {
        if self.max_columns == 0 {
            return Err(Error::invalid("a grid needs at least 1 column"));
        }
        if let Some(period @ 0..=1) = self.period {
            return Err(Error::invalid(format!("an oscillator has a period of at least 2, not {period}")));
        }
        self.request.check()
    }
}
