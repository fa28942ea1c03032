//! What a pattern is, its objects, where a part stands in it, and the rules under which it works.

use std::time::Duration;

use conwaykit::Matching;
use conwaykit::search::RuleSearch;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::json::json;
use crate::rule::Rule;
use crate::universe::Universe;
use crate::work::Work;

/// The verdict, and the rotor and the envelope.
#[pyfunction]
pub fn identify(
    py: Python<'_>,
    universe: &Universe,
    limit: Option<u64>,
    timeout: Option<Duration>,
    work: &Work,
) -> PyResult<(String, [Option<Universe>; 2])> {
    let identity = work.run(py, |options| universe.0.identify_within(limit, timeout, options))?;
    let text = json(&identity);
    let cells = identity.statistics.map(|figures| [figures.rotor, figures.envelope]).unwrap_or_default();
    Ok((text, cells.map(|cells| cells.map(Universe::of))))
}

#[pyfunction]
pub fn objects(py: Python<'_>, universe: &Universe, work: &Work) -> PyResult<String> {
    work.run(py, |options| universe.0.objects(options).map(json))
}

#[pyfunction]
pub fn matches(
    py: Python<'_>,
    universe: &Universe,
    part: &Universe,
    orientations: bool,
    phases: bool,
    halo: u32,
    work: &Work,
) -> PyResult<String> {
    let (part, matching) = (part.pattern()?, Matching { orientations, phases, halo });
    work.run(py, |options| universe.0.matches(part, &matching, options).map(json))
}

/// The minimum, the maximum and the number of rules.
#[pyfunction]
pub fn rule_range(
    py: Python<'_>,
    pattern: &Universe,
    generations: Option<u64>,
    work: &Work,
) -> PyResult<(Rule, Rule, u128)> {
    let pattern = pattern.pattern()?;
    let range = work.run(py, |options| pattern.rule_range(generations, options))?;
    Ok((Rule(range.minimum()), Rule(range.maximum()), range.count()))
}

#[pyfunction]
pub fn transitions(rule: &Rule) -> PyResult<Vec<String>> {
    rule.0.transitions().or_raise()
}

#[pyfunction]
pub fn find_rules(
    py: Python<'_>,
    cells: &Universe,
    kind: Option<&str>,
    near: (Option<PyRef<'_, Rule>>, Option<u32>),
    bounds: (u64, Option<Vec<usize>>, Option<u64>),
    timeout: Option<Duration>,
    work: &Work,
) -> PyResult<String> {
    let mut search = RuleSearch::new(cells.0.to_pattern().or_raise()?);
    search.kind = kind.map(RuleSearch::kind_named).transpose().or_raise()?;
    (search.near, search.changes) = (near.0.map(|rule| rule.0.clone()), near.1);
    (search.limit, search.size, search.max_population) = bounds;
    search.timeout = timeout;
    work.run(py, |options| search.run(options).map(json))
}
