//! Patterns to order. The result crosses the border as the command line's JSON, with each solution's cells.

use std::path::PathBuf;
use std::time::Duration;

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
    fn parent(child: &Universe, margin: usize) -> Self {
        let mut search = search::Search::parent(child.0.clone());
        search.margin = margin;
        Self(search)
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
            _ => Goal::First,
        };
        (search.population, search.timeout) = (fewest..=most, timeout);
        (search.symmetry, search.method) = (symmetry.parse().or_raise()?, method.parse().or_raise()?);
        let read = |source| match source {
            TemplateSource::Rows(rows) => rows.join("\n").parse(),
            TemplateSource::File(path) => Template::load(path),
        };
        search.template = template.map(read).transpose().or_raise()?;
        let outcome = work.run(py, |options| search.run(options))?;
        Ok((json(&outcome), outcome.solutions.into_iter().map(|found| Universe(found.universe)).collect()))
    }
}
