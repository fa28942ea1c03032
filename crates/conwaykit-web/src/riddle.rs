//! The riddle: a census of each torus with so many rows, from one column up.

use std::iter;
use std::time::Duration;

use conwaykit::census::{Census, Period, Report};
use conwaykit::format::Document;
use conwaykit::ledger::{Ledger, Shard};
use conwaykit::riddle::{WidthSet, Widths};
use conwaykit::{Grid, Options, Rule, Universe};
use serde::{Deserialize, Serialize};

use crate::background::Background;
use crate::protocol::as_text;
use crate::refusal::{Refusal, Result};

const MOST_CELLS: usize = 64;
/// The classes of one grid that are shown, unless it has more periods than this.
const MOST_CARDS: usize = 60;
/// A longer cycle's card starts again after this many generations.
const MOST_PHASES: usize = 256;
/// The widest grid in the chart of periods against widths, and the time for which it is worked on.
const CHART_COLUMNS: usize = 40;
const CHART_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Question {
    rows: usize,
    columns: usize,
}

#[derive(Clone, Serialize)]
pub(crate) struct Riddle {
    rows: usize,
    columns: usize,
    #[serde(serialize_with = "as_text")]
    rule: Rule,
    /// Roughly the seconds that the widest grid takes, once that is known.
    estimate: Option<f64>,
    widths: Vec<Width>,
}

#[derive(Clone, Serialize)]
struct Width {
    columns: usize,
    periods: Vec<u64>,
    /// Each period, with the share of all starts that end in it.
    shares: Vec<(u64, f64)>,
    classes: u128,
    oscillators: Vec<Oscillator>,
}

#[derive(Clone, Serialize)]
struct Oscillator {
    period: u64,
    phases: Vec<Vec<String>>,
}

/// Which widths hold one period.
#[derive(Serialize)]
pub(crate) struct ChartRow {
    period: u64,
    words: String,
    /// For each number of columns from 1.
    holds: Vec<bool>,
    /// The narrowest grid that has the period.
    witness: Option<Vec<String>>,
}

impl Question {
    pub(crate) fn ask(self, rule: Rule, background: &Background<Riddle>, options: &Options) -> Result<()> {
        let Self { rows, columns } = self;
        if !(1..=MOST_CELLS).contains(&rows.saturating_mul(columns)) {
            return Err(Refusal::new(format_args!(
                "a census takes 1 to {MOST_CELLS} cells, not {rows}x{columns}: choose fewer rows or columns"
            )));
        }
        let widest = Ledger::open(Census::new(&[rows, columns]).with_rule(rule.clone()), Shard::WHOLE, None)?;
        let riddle = Riddle { rows, columns, rule: rule.clone(), estimate: None, widths: Vec::new() };
        background.start(riddle, options, move |riddle, options| {
            let estimate = widest.estimate(options)?;
            riddle.lock().estimate = Some(estimate.as_secs_f64());
            for columns in 1..=columns {
                let width = Width::of(&Census::new(&[rows, columns]).with_rule(rule.clone()).run(options)?);
                riddle.lock().widths.push(width);
            }
            Ok(())
        })
    }
}

impl Riddle {
    /// The periods from 2 up that can soon be decided for every width, with these rows and this rule.
    pub(crate) fn chart(self, options: &Options) -> Result<Vec<ChartRow>> {
        let table = Widths::new(self.rows).with_rule(self.rule).with_timeout(CHART_TIME).table(options)?;
        Ok(table.periods.iter().map(ChartRow::of).collect())
    }
}

impl ChartRow {
    fn of(widths: &WidthSet) -> Self {
        Self {
            period: widths.period,
            words: widths.to_string(),
            holds: (1..=CHART_COLUMNS).map(|columns| widths.holds(columns) == Some(true)).collect(),
            witness: widths.families.first().map(|family| family.witness.rows()),
        }
    }
}

impl Width {
    fn of(report: &Report) -> Self {
        let periods: Vec<_> = report.periods.iter().filter(|found| found.period > 1).collect();
        // The periods take turns, so that a common one does not crowd out the rest.
        let turn = |index: usize| periods.iter().filter_map(move |of| Some((of.period, of.examples.get(index)?)));
        let mut shown: Vec<_> = (0..MOST_CARDS).flat_map(turn).take(MOST_CARDS.max(periods.len())).collect();
        shown.sort_by_key(|&(period, grid)| (period, grid.population()));
        let share = |of: &Period| Some((of.period, of.states? as f64 / report.states as f64));
        Self {
            shares: report.periods.iter().filter_map(share).collect(),
            columns: report.size[1],
            periods: periods.iter().map(|found| found.period).collect(),
            classes: periods.iter().map(|found| found.classes).sum(),
            oscillators: shown.into_iter().map(|(period, grid)| Oscillator::new(period, grid)).collect(),
        }
    }
}

impl Oscillator {
    fn new(period: u64, start: &Grid) -> Self {
        let phases = iter::successors(Some(start.clone()), |grid| Some(grid.evolve(1)));
        Self { period, phases: phases.take(MOST_PHASES.min(period as usize)).map(|grid| grid.rows()).collect() }
    }
}

/// One of the oscillators found, on its torus.
pub(crate) fn document(rows: &[String], period: u64, rule: Rule) -> Result<Document> {
    let mut document = Document::from(Universe::from(Grid::from_rows(rows)?).with_rule(rule)?);
    document.name = Some(format!("Oscillator of period {period}"));
    Ok(document)
}
