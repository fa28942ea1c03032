//! The riddle: a census of each torus with so many rows, from one column up.
//!
//! It runs in a thread of its own and belongs to no request, so it outlives a reload of the page.

use std::sync::Arc;
use std::{iter, thread};

use conwaykit::census::{Census, Counts, Report};
use conwaykit::format::Document;
use conwaykit::{ErrorKind, Grid, Options, Progress, Rule, Universe};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::protocol::Activity;
use crate::refusal::{Refusal, Result};

const MOST_CELLS: usize = 64;
/// The classes of one grid that are shown, unless it has more periods than this.
const MOST_CARDS: usize = 60;
/// A longer cycle's card starts again after this many generations.
const MOST_PHASES: usize = 256;

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Question {
    rows: usize,
    columns: usize,
}

#[derive(Clone, Serialize)]
pub(crate) struct Riddle {
    rows: usize,
    columns: usize,
    rule: String,
    /// Roughly the seconds that the widest grid takes, once that is known.
    estimate: Option<f64>,
    widths: Vec<Width>,
    running: Option<Activity>,
    failure: Option<String>,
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

#[derive(Default)]
pub(crate) struct Riddler(Mutex<Option<Arc<Inquiry>>>);

struct Inquiry {
    progress: Progress,
    riddle: Mutex<Riddle>,
}

impl Riddler {
    /// Starts on a question, and gives up the last one.
    pub(crate) fn ask(&self, question: Question, rule: Rule, options: &Options) -> Result<()> {
        let Question { rows, columns } = question;
        if !(1..=MOST_CELLS).contains(&rows.saturating_mul(columns)) {
            return Err(Refusal::new(format_args!(
                "a census takes 1 to {MOST_CELLS} cells, not {rows}x{columns}: choose fewer rows or columns"
            )));
        }
        let widest = Census::new(&[rows, columns]).with_rule(rule.clone()).open()?;
        let progress = Progress::new();
        let riddle = Riddle {
            rows,
            columns,
            rule: rule.to_string(),
            estimate: None,
            widths: Vec::new(),
            running: Some(Activity::of(&progress)),
            failure: None,
        };
        let options = options.clone().with_progress(progress.clone());
        let inquiry = Arc::new(Inquiry { progress, riddle: Mutex::new(riddle) });
        let worker = Arc::clone(&inquiry);
        let work = move || {
            let estimate = widest.estimate(&options);
            worker.riddle.lock().estimate = Some(estimate.as_secs_f64());
            worker.answer(question, &rule, &options);
        };
        thread::Builder::new().spawn(work).map_err(Refusal::new)?;
        if let Some(last) = self.0.lock().replace(inquiry) {
            last.progress.cancel();
        }
        Ok(())
    }

    pub(crate) fn cancel(&self) {
        if let Some(inquiry) = &*self.0.lock() {
            inquiry.progress.cancel();
        }
    }

    pub(crate) fn riddle(&self) -> Option<Riddle> {
        let inquiry = self.0.lock().clone()?;
        let riddle = inquiry.riddle.lock().clone();
        Some(Riddle { running: riddle.running.map(|_| Activity::of(&inquiry.progress)), ..riddle })
    }
}

impl Inquiry {
    fn answer(&self, question: Question, rule: &Rule, options: &Options) {
        let outcome = self.take_censuses(question, rule, options);
        let mut riddle = self.riddle.lock();
        riddle.running = None;
        if let Err(error) = outcome
            && error.kind() != ErrorKind::Interrupted
        {
            riddle.failure = Some(error.to_string());
        }
    }

    fn take_censuses(&self, question: Question, rule: &Rule, options: &Options) -> conwaykit::Result<()> {
        for columns in 1..=question.columns {
            let width = Width::of(&Census::new(&[question.rows, columns]).with_rule(rule.clone()).run(options)?);
            self.riddle.lock().widths.push(width);
        }
        Ok(())
    }
}

impl Width {
    fn of(report: &Report) -> Self {
        let periods: Vec<_> = report.periods.iter().filter(|found| found.period > 1).collect();
        // The periods take turns, so that a common one does not crowd out the rest.
        let turn = |index: usize| periods.iter().filter_map(move |of| Some((of.period, of.examples.get(index)?)));
        let mut shown: Vec<_> = (0..MOST_CARDS).flat_map(turn).take(MOST_CARDS.max(periods.len())).collect();
        shown.sort_by_key(|&(period, grid)| (period, grid.population()));
        let share = |of: &Counts| Some((of.period, of.states? as f64 / report.states as f64));
        Self {
            shares: report.counts().iter().filter_map(share).collect(),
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
