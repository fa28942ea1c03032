//! The census and the riddle. Their results cross the border as the command line's JSON.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::census::{self, Census, Part, Report, Smallest};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::rule::Rule;
use crate::space::{Space, TopologyParts, topology_parts};
use crate::universe::Universe;
use crate::work::Work;

/// The JSON, the whole topology, and each period with a grid from each of its classes.
type ReportParts = (String, TopologyParts, Vec<(u64, Vec<Universe>)>);

fn report_parts(report: Report) -> ReportParts {
    let json = serde_json::to_string(&report).expect("a report is plain data");
    let classes = report.periods.into_iter().map(|of| (of.period, of.examples.into_iter().map(Universe::of).collect()));
    (json, topology_parts(report.topology), classes.collect())
}

/// A census in progress.
#[pyclass]
pub struct Ledger(census::Ledger);

#[pymethods]
impl Ledger {
    #[new]
    fn new(
        size: Vec<usize>,
        space: Space,
        rule: &Rule,
        shard: Option<&str>,
        checkpoint: Option<PathBuf>,
        cycles: bool,
    ) -> PyResult<Self> {
        let mut census = Census::new(&size).with_topology(space.0).with_rule(rule.0.clone());
        if let Some(shard) = shard {
            census = census.with_shard(shard.parse().or_raise()?);
        }
        if let Some(path) = checkpoint {
            census = census.with_checkpoint(path);
        }
        if cycles {
            census = census.with_cycles();
        }
        census.open().map(Self).or_raise()
    }

    fn claim(&mut self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.0.claim()).or_raise()
    }

    fn fraction(&self) -> f64 {
        self.0.fraction()
    }

    fn seconds_left(&self, py: Python<'_>, work: &Work) -> f64 {
        py.detach(|| self.0.estimate(work.options())).as_secs_f64()
    }

    fn run(&mut self, py: Python<'_>, work: &Work) -> PyResult<ReportParts> {
        work.run(py, |options| self.0.run(options).map(report_parts))
    }

    fn split(&self, count: usize) -> Vec<String> {
        self.0.split(count).iter().map(Part::to_string).collect()
    }

    fn add(&mut self, py: Python<'_>, part: &str) -> PyResult<()> {
        py.detach(|| self.0.add(part.parse()?)).or_raise()
    }

    fn save(&mut self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.0.save()).or_raise()
    }

    fn report(&self) -> PyResult<ReportParts> {
        self.0.report().map(report_parts).or_raise()
    }
}

#[pyfunction]
pub fn run_census_part(py: Python<'_>, part: &str, work: &Work) -> PyResult<String> {
    work.run(py, |options| Ok(part.parse::<Part>()?.run(options)?.to_string()))
}

#[pyfunction]
pub fn merge_census(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<ReportParts> {
    py.detach(|| census::merge(&paths)).map(report_parts).or_raise()
}

/// The JSON, and a grid for each oscillator.
#[pyfunction]
pub fn smallest(
    py: Python<'_>,
    rows: usize,
    space: Space,
    rule: &Rule,
    limits: (Option<u64>, Option<usize>, Option<Duration>),
    work: &Work,
) -> PyResult<(String, Vec<Universe>)> {
    let (period, max_columns, timeout) = limits;
    let mut question = Smallest::new(rows).with_topology(space.0).with_rule(rule.0.clone());
    if let Some(period) = period {
        question = question.with_period(period);
    }
    if let Some(max_columns) = max_columns {
        question = question.with_max_columns(max_columns);
    }
    if let Some(timeout) = timeout {
        question = question.with_timeout(timeout);
    }
    let answer = work.run(py, |options| question.run(options))?;
    let json = serde_json::to_string(&answer).expect("an answer is plain data");
    Ok((json, answer.oscillators.into_iter().map(|found| Universe::of(found.grid)).collect()))
}
