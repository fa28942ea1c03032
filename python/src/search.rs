//! Patterns to order. The result crosses the border as the command line's JSON, with each solution's cells.

use std::path::PathBuf;
use std::time::Duration;

use conwaykit::Universe as Cells;
use conwaykit::search::{self, Goal, Template};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::json::json;
use crate::rule::Rule;
use crate::topology::TopologyArg;
use crate::universe::Universe;
use crate::work::Work;

#[derive(FromPyObject)]
enum TemplateSource {
    Rows(Vec<String>),
    File(PathBuf),
}

impl TemplateSource {
    fn read(self) -> PyResult<Template> {
        match self {
            Self::Rows(rows) => rows.join("\n").parse().or_raise(),
            Self::File(path) => Template::load(path).or_raise(),
        }
    }
}

#[pyclass(frozen)]
pub struct Target(search::Target);

#[pymethods]
impl Target {
    #[new]
    fn new(cells: &Universe) -> Self {
        Self(cells.0.clone().into())
    }

    #[staticmethod]
    fn drawn(template: TemplateSource, rule: Option<&Rule>, topology: TopologyArg) -> PyResult<Self> {
        search::Target::drawn(&template.read()?, rule.map(|rule| rule.0.clone()), topology.0, None).map(Self).or_raise()
    }
}

#[pyclass(frozen)]
pub struct Search(search::Search);

#[pymethods]
impl Search {
    #[staticmethod]
    fn cycle(size: Vec<usize>, period: u64, shift: Option<(i64, i64)>, topology: TopologyArg, rule: &Rule) -> Self {
        let search = match shift {
            Some(shift) => search::Search::spaceship(&size, period, shift),
            None => search::Search::oscillator(&size, period),
        };
        Self(search.with_topology(topology.0).with_rule(rule.0.clone()))
    }

    #[staticmethod]
    fn ancestor(target: &Target, generations: u64, closest: bool) -> Self {
        let goal = if closest { Goal::Closest } else { Goal::First };
        Self(search::Search::ancestor(target.0.clone(), generations).with_goal(goal))
    }

    #[staticmethod]
    fn still_life_like(target: &Target) -> Self {
        Self(search::Search::still_life_like(target.0.clone()))
    }

    #[staticmethod]
    fn stator(oscillator: &Universe) -> Self {
        Self(search::Search::stator(oscillator.0.clone()))
    }

    fn with_margin(&self, margin: Option<usize>) -> Self {
        let mut search = self.0.clone();
        search.margin = margin.unwrap_or(search.margin);
        Self(search)
    }

    /// The closest start for each board, and how many cells it gets wrong. The live cells of `free` do not matter.
    #[staticmethod]
    fn reverse(
        py: Python<'_>,
        boards: Vec<PyRef<'_, Universe>>,
        free: Option<Vec<PyRef<'_, Universe>>>,
        steps: Vec<u64>,
        timeout: Option<Duration>,
        work: &Work,
    ) -> PyResult<Vec<(Universe, Option<u64>)>> {
        let mut searches = Vec::new();
        for (index, (board, steps)) in boards.iter().zip(steps).enumerate() {
            let target = match (&board.0, free.as_ref().map(|free| &free[index].0)) {
                (Cells::Grid(board), Some(Cells::Grid(free))) => {
                    search::Target::with_free_cells(board.clone(), free.clone()).or_raise()?
                }
                (board, _) => board.clone().into(),
            };
            let mut search = search::Search::ancestor(target, steps).with_goal(Goal::Closest);
            search.timeout = timeout;
            searches.push(search);
        }
        let outcomes: Vec<_> =
            work.run(py, |options| search::Search::run_each(&searches, options).into_iter().collect())?;
        Ok(outcomes.into_iter().map(|mut best| (Universe(best.solutions.remove(0).universe), best.wrong)).collect())
    }

    fn run(
        &self,
        py: Python<'_>,
        constraints: ((u64, u64), String, Option<TemplateSource>),
        goal: (bool, bool),
        way: (String, Option<Duration>),
        work: &Work,
    ) -> PyResult<(String, Vec<Universe>)> {
        let ((fewest, most), symmetry, template) = constraints;
        let (all, minimal) = goal;
        let (method, timeout) = way;
        let mut search = self.0.clone();
        search.goal = match (all, minimal) {
            (true, _) => Goal::All,
            (_, true) => Goal::Minimal,
            _ => search.goal,
        };
        (search.population, search.timeout) = (fewest..=most, timeout);
        (search.symmetry, search.method) = (symmetry.parse().or_raise()?, method.parse().or_raise()?);
        search.template = template.map(TemplateSource::read).transpose()?;
        let outcome = work.run(py, |options| search.run(options))?;
        Ok((json(&outcome), outcome.solutions.into_iter().map(|found| Universe(found.universe)).collect()))
    }
}
