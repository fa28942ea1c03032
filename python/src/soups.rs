//! The soup search. Its result crosses the border as the command line's JSON.

use std::path::PathBuf;

use conwaykit::soups::{self, Part, Report, Soups};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::rule::Rule;
use crate::work::Work;

fn json(report: Report) -> String {
    serde_json::to_string(&report).expect("a report is plain data")
}

/// A soup search in progress.
#[pyclass]
pub struct SoupLedger(soups::Ledger);

#[pymethods]
impl SoupLedger {
    #[new]
    fn new(
        soups: (u64, String, String),
        rule: &Rule,
        shard: Option<&str>,
        checkpoint: Option<PathBuf>,
        keep_going: bool,
    ) -> PyResult<Self> {
        let (count, seed, symmetry) = soups;
        let mut search = Soups::new(count, seed).with_symmetry(symmetry.parse().or_raise()?).with_rule(rule.0.clone());
        if let Some(shard) = shard {
            search = search.with_shard(shard.parse().or_raise()?);
        }
        if let Some(path) = checkpoint {
            search = search.with_checkpoint(path);
        }
        search.with_keep_going(keep_going).open().map(Self).or_raise()
    }

    #[classattr]
    const DEFAULT_SEED: &str = Soups::DEFAULT_SEED;

    fn check_rule(&mut self, py: Python<'_>, work: &Work) -> PyResult<Option<String>> {
        work.run(py, |options| self.0.check_rule(options))
    }

    fn claim(&mut self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.0.claim()).or_raise()
    }

    fn fraction(&self) -> f64 {
        self.0.fraction()
    }

    fn seconds_left(&self, py: Python<'_>, work: &Work) -> PyResult<f64> {
        work.run(py, |options| Ok(self.0.estimate(options).as_secs_f64()))
    }

    fn run(&mut self, py: Python<'_>, work: &Work) -> PyResult<String> {
        work.run(py, |options| self.0.run(options).map(json))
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

    fn report(&self) -> PyResult<String> {
        self.0.report().map(json).or_raise()
    }
}

#[pyfunction]
pub fn run_soups_part(py: Python<'_>, part: &str, work: &Work) -> PyResult<String> {
    work.run(py, |options| Ok(part.parse::<Part>()?.run(options)?.to_string()))
}

#[pyfunction]
pub fn merge_soups(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<String> {
    py.detach(|| soups::merge(&paths)).map(json).or_raise()
}
