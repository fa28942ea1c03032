//! Censuses and searches for soups and ships, whose results cross the border as the command line's JSON.

use std::ops::Bound::{Included, Unbounded};
use std::path::PathBuf;
use std::time::Duration;

use conwaykit::Symmetry;
use conwaykit::census::{self, Census};
use conwaykit::ledger::{self, Job, Part, Shard};
use conwaykit::ships::{self, Ships, Speed};
use conwaykit::soups::{self, Soups};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::error::{OrRaise, keyword};
use crate::json::json;
use crate::rule::Rule;
use crate::topology::{TopologyArg, TopologyParts, topology_parts};
use crate::universe::Universe;
use crate::work::Work;

#[derive(IntoPyObject)]
pub enum Answer {
    /// With what the JSON leaves out: the size, topology and rule as values, and each period's examples.
    Census(String, Vec<usize>, TopologyParts, Rule, Vec<Vec<Universe>>),
    #[pyo3(transparent)]
    Soups(String),
    /// With the ships as values.
    Ships(String, Vec<Universe>),
}

impl From<census::Report> for Answer {
    fn from(report: census::Report) -> Self {
        let text = json(&report);
        let examples = report.periods.into_iter().map(|of| of.examples.into_iter().map(Universe::of).collect());
        Self::Census(text, report.size, topology_parts(report.topology), Rule(report.rule), examples.collect())
    }
}

impl From<soups::Report> for Answer {
    fn from(report: soups::Report) -> Self {
        Self::Soups(json(report))
    }
}

impl From<ships::Report> for Answer {
    fn from(report: ships::Report) -> Self {
        Self::Ships(json(&report), report.solutions.into_iter().map(|ship| Universe::of(ship.pattern)).collect())
    }
}

enum AnyLedger {
    Census(ledger::Ledger<Census>),
    Soups(ledger::Ledger<Soups>),
    Ships(ledger::Ledger<Ships>),
}

/// A Python class cannot be generic, so each method is written once and made for each job.
macro_rules! with_ledger {
    ($any:expr, $ledger:ident => $body:expr) => {
        match $any {
            AnyLedger::Census($ledger) => $body,
            AnyLedger::Soups($ledger) => $body,
            AnyLedger::Ships($ledger) => $body,
        }
    };
}

/// A shard, and the file of its checkpoint.
type Saving = (Option<String>, Option<PathBuf>);

fn open<J: Job>(job: J, (shard, checkpoint): Saving) -> PyResult<ledger::Ledger<J>> {
    let shard = shard.map_or(Ok(Shard::WHOLE), |shard| shard.parse()).or_raise()?;
    ledger::Ledger::open(job, shard, checkpoint.as_deref()).or_raise()
}

/// A job in progress.
#[pyclass]
pub struct Ledger(AnyLedger);

#[pymethods]
impl Ledger {
    #[classattr]
    const DEFAULT_SEED: &str = Soups::DEFAULT_SEED;

    #[staticmethod]
    fn census(size: Vec<usize>, topology: TopologyArg, rule: &Rule, cycles: bool, saving: Saving) -> PyResult<Self> {
        let census = Census::new(&size).with_topology(topology.0).with_rule(rule.0.clone());
        let census = if cycles { census.with_cycles() } else { census };
        Ok(Self(AnyLedger::Census(open(census, saving)?)))
    }

    /// With `trial` the rule is checked first, which may give a note.
    #[staticmethod]
    fn soups(
        py: Python<'_>,
        soups: (u64, String, String, [usize; 2], f64),
        rule: &Rule,
        trial: Option<&Work>,
        saving: Saving,
    ) -> PyResult<(Self, Option<String>)> {
        let (count, seed, symmetry, size, density) = soups;
        let symmetry = Symmetry::for_soups(&symmetry).or_raise()?;
        let search = Soups::new(count, seed).with_symmetry(symmetry).with_rule(rule.0.clone());
        let search = search.with_size(size).with_density(density);
        let note = trial.map_or(Ok(None), |work| work.run(py, |options| search.check_rule(options)))?;
        Ok((Self(AnyLedger::Soups(open(search, saving)?)), note.map(|note| note.spelt(keyword).message)))
    }

    #[staticmethod]
    fn of_starts(starts: Vec<PyRef<'_, Universe>>, saving: Saving) -> PyResult<Self> {
        let search = Soups::of_starts(starts.iter().map(|start| start.0.clone())).or_raise()?;
        Ok(Self(AnyLedger::Soups(open(search, saving)?)))
    }

    /// Queues starts until it is time to run them, and says whether there may be more.
    fn queue(&mut self, starts: Bound<'_, PyIterator>) -> PyResult<bool> {
        for start in starts {
            let AnyLedger::Soups(ledger) = &mut self.0 else {
                return Err(PyTypeError::new_err("this is no soup search"));
            };
            if ledger.queue(start?.cast::<Universe>()?.get().0.clone()).or_raise()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What is `wanted` is the least and the most width, the symmetry, and whether to go on after the first ship.
    #[staticmethod]
    fn ships(
        motion: (u64, (i64, i64)),
        wanted: (usize, Option<usize>, Option<String>, bool),
        rule: &Rule,
        saving: Saving,
    ) -> PyResult<Self> {
        let (least, most, symmetry, all) = wanted;
        let symmetry = symmetry.map(|name| name.parse()).transpose().or_raise()?;
        let widths = (Included(least), most.map_or(Unbounded, Included));
        let search = Ships::new(Speed::new(motion.0, motion.1).or_raise()?).with_rule(rule.0.clone());
        Ok(Self(AnyLedger::Ships(open(search.with_widths(widths).with_symmetry(symmetry).with_all(all), saving)?)))
    }

    #[getter]
    fn noun(&self) -> &'static str {
        match self.0 {
            AnyLedger::Census(_) => Census::NOUN,
            AnyLedger::Soups(_) => Soups::NOUN,
            AnyLedger::Ships(_) => Ships::NOUN,
        }
    }

    fn claim(&mut self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| with_ledger!(&mut self.0, ledger => ledger.claim())).or_raise()
    }

    fn fraction(&self) -> f64 {
        with_ledger!(&self.0, ledger => ledger.fraction())
    }

    fn seconds_left(&self, py: Python<'_>, work: &Work) -> PyResult<f64> {
        Ok(work.run(py, |options| with_ledger!(&self.0, ledger => ledger.estimate(options)))?.as_secs_f64())
    }

    fn run(&mut self, py: Python<'_>, work: &Work, timeout: Option<Duration>) -> PyResult<Answer> {
        work.run(py, |options| with_ledger!(&mut self.0, ledger => ledger.run_for(timeout, options).map(Answer::from)))
    }

    fn split(&self, count: usize) -> Vec<String> {
        with_ledger!(&self.0, ledger => ledger.split(count).iter().map(Part::to_string).collect())
    }

    fn add(&mut self, py: Python<'_>, part: &str, work: &Work) -> PyResult<()> {
        py.detach(|| with_ledger!(&mut self.0, ledger => ledger.add(part.parse()?, &work.options()))).or_raise()
    }

    fn save(&mut self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| with_ledger!(&mut self.0, ledger => ledger.save())).or_raise()
    }

    /// Of the tasks that are done.
    fn report(&self) -> PyResult<Answer> {
        with_ledger!(&self.0, ledger => ledger.part().report().map(Answer::from)).or_raise()
    }
}

/// Does a part of the job that `noun` names, and returns it with its counts.
#[pyfunction]
pub fn run_part(py: Python<'_>, noun: &str, part: &str, work: &Work) -> PyResult<String> {
    work.run(py, |options| match noun {
        Census::NOUN => Ok(part.parse::<Part<Census>>()?.run(options)?.to_string()),
        Ships::NOUN => Ok(part.parse::<Part<Ships>>()?.run(options)?.to_string()),
        _ => Ok(part.parse::<Part<Soups>>()?.run(options)?.to_string()),
    })
}

#[pyfunction]
pub fn merge_census(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Answer> {
    py.detach(|| ledger::merge::<Census>(&paths).map(Answer::from)).or_raise()
}

#[pyfunction]
pub fn merge_soups(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Answer> {
    py.detach(|| ledger::merge::<Soups>(&paths).map(Answer::from)).or_raise()
}

#[pyfunction]
pub fn merge_ships(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Answer> {
    py.detach(|| ledger::merge::<Ships>(&paths).map(Answer::from)).or_raise()
}

/// The period and the shift of a speed.
#[pyfunction]
pub fn motion(speed: &str) -> PyResult<(u32, (i64, i64))> {
    speed.parse().map(|speed: Speed| (speed.period(), speed.displacement())).or_raise()
}
