//! The riddle: a census of each torus with so many rows, from one column up.

use std::iter;
use std::time::Duration;

use conwaykit::census::{Census, Report};
use conwaykit::ledger::{Ledger, Shard};
use conwaykit::riddle::{WidthSet, Widths};
use conwaykit::{Grid, Options, Rule};
use serde::{Deserialize, Serialize};

use crate::background::Background;
use crate::protocol::Big;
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
    rule: Big<Rule>,
    /// Roughly the seconds that the widest grid takes, once that is known.
    estimate: Option<f64>,
    widths: Vec<Width>,
}

#[derive(Clone, Serialize)]
struct Width {
    columns: usize,
    #[serde(flatten)]
    report: Report,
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
    /// With only its first family, whose witness is the narrowest.
    #[serde(flatten)]
    widths: WidthSet,
    /// For each number of columns from 1.
    holds: Vec<bool>,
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
        let riddle = Riddle { rows, columns, rule: Big(rule.clone()), estimate: None, widths: Vec::new() };
        background.start(riddle, options, move |riddle, options| {
            let estimate = widest.estimate(options)?;
            riddle.lock().estimate = Some(estimate.as_secs_f64());
            for columns in 1..=columns {
                let width = Width::of(Census::new(&[rows, columns]).with_rule(rule.clone()).run(options)?);
                riddle.lock().widths.push(width);
            }
            Ok(())
        })
    }
}

impl Riddle {
    /// The periods from 2 up that can soon be decided for every width, with these rows and this rule.
    pub(crate) fn chart(self, options: &Options) -> Result<Vec<ChartRow>> {
        let table = Widths { rule: self.rule.0, timeout: Some(CHART_TIME), ..Widths::new(self.rows) }.table(options)?;
        let row = |mut widths: WidthSet| {
            let holds = (1..=CHART_COLUMNS).map(|columns| widths.holds(columns) == Some(true)).collect();
            widths.families.truncate(1);
            ChartRow { widths, holds }
        };
        Ok(table.periods.into_iter().map(row).collect())
    }
}

impl Width {
    fn of(mut report: Report) -> Self {
        let periods: Vec<_> = report.periods.iter().filter(|found| found.period > 1).collect();
        // The periods take turns, so that a common one does not crowd out the rest.
        let turn = |index: usize| periods.iter().filter_map(move |of| Some((of.period, of.examples.get(index)?)));
        let mut shown: Vec<_> = (0..MOST_CARDS).flat_map(turn).take(MOST_CARDS.max(periods.len())).collect();
        shown.sort_by_key(|&(period, grid)| (period, grid.population()));
        let oscillators = shown.into_iter().map(|(period, grid)| Oscillator::new(period, grid)).collect();
        // They are not sent, and would be copied each time that the page asks.
        for found in &mut report.periods {
            found.examples = Vec::new();
        }
        Self { columns: report.size[1], report, oscillators }
    }
}

impl Oscillator {
    fn new(period: u64, start: &Grid) -> Self {
        let phases = iter::successors(Some(start.clone()), |grid| Some(grid.evolve(1)));
        Self { period, phases: phases.take(MOST_PHASES.min(period as usize)).map(|grid| grid.rows()).collect() }
    }
}
