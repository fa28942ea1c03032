//! What grids and patterns have in common.

use conwaykit::BigUint;
use conwaykit::{Conditions, Span};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::integer::Int;
use crate::json::json;
use crate::rule::Rule;
use crate::topology::{RectParts, TopologyArg, TopologyParts, rect_parts, topology_parts};
use crate::work::Work;

/// The name, author and comments.
pub type About = (Option<String>, Option<String>, Vec<String>);

#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Universe(pub conwaykit::Universe);

impl Universe {
    pub fn of(cells: impl Into<conwaykit::Universe>) -> Self {
        Self(cells.into())
    }

    pub fn grid(&self) -> PyResult<&conwaykit::Grid> {
        match &self.0 {
            conwaykit::Universe::Grid(grid) => Ok(grid),
            conwaykit::Universe::Pattern(_) => Err(PyTypeError::new_err("expected a Grid, not a Pattern")),
        }
    }

    pub fn pattern(&self) -> PyResult<&conwaykit::Pattern> {
        match &self.0 {
            conwaykit::Universe::Pattern(pattern) => Ok(pattern),
            conwaykit::Universe::Grid(_) => Err(PyTypeError::new_err("expected a Pattern, not a Grid")),
        }
    }

    /// The number of cells, or the most that a word holds if they are endless.
    pub fn area(&self) -> u64 {
        self.0.size().map_or(u64::MAX, area)
    }
}

pub fn area(size: &[usize]) -> u64 {
    size.iter().fold(1, |cells, &extent| cells.saturating_mul(extent as u64))
}

/// The cells that are updated in some generations, counting at least one pass over them.
pub fn updates(cells: u64, generations: &BigUint) -> u64 {
    cells.saturating_mul(u64::try_from(generations).unwrap_or(u64::MAX).max(1))
}

#[pymethods]
impl Universe {
    fn size(&self) -> Option<&[usize]> {
        self.0.size()
    }

    fn rule(&self) -> Rule {
        Rule(self.0.rule().clone())
    }

    fn topology(&self) -> TopologyParts {
        topology_parts(self.0.topology())
    }

    fn generation(&self) -> Int<BigUint> {
        Int(self.0.generation().clone())
    }

    fn population(&self) -> Int<BigUint> {
        Int(self.0.population())
    }

    fn bounding_box(&self) -> Option<RectParts> {
        self.0.bounding_box().map(rect_parts)
    }

    fn with_rule(&self, rule: &Rule) -> PyResult<Self> {
        self.0.try_clone().or_raise()?.with_rule(rule.0.clone()).map(Self).or_raise()
    }

    fn with_generation(&self, generation: Int<BigUint>) -> PyResult<Self> {
        Ok(Self(self.0.try_clone().or_raise()?.with_generation(generation.0)))
    }

    fn conditions(&self) -> Option<ConditionsParts> {
        self.0.conditions().map(conditions_parts)
    }

    fn with_conditions(&self, conditions: ConditionsArg) -> PyResult<Self> {
        self.grid()?.clone().with_conditions(conditions.0).map(Self::of).or_raise()
    }

    fn placed(&self, py: Python<'_>, topology: TopologyArg, size: Option<Vec<usize>>) -> PyResult<Self> {
        py.detach(|| self.0.try_clone()?.placed(topology.0, size.as_deref())).map(Self).or_raise()
    }

    fn advance(&self, py: Python<'_>, generations: Int<BigUint>, work: &Work) -> PyResult<Self> {
        let cells = if self.0.topology().grows() { u64::MAX } else { self.area() };
        work.run_sized(py, updates(cells, &generations.0), |options| {
            let mut later = self.0.try_clone()?;
            later.advance(generations.0, options)?;
            Ok(Self(later))
        })
    }

    fn fate(&self, py: Python<'_>, limit: Option<u64>, work: &Work) -> PyResult<Option<String>> {
        let limit = limit.unwrap_or_else(|| if self.0.size().is_some() { u64::MAX } else { self.0.default_limit() });
        let fate = work.run(py, |options| self.0.fate(Some(limit), options))?;
        Ok(fate.map(json))
    }
}

/// Frozen cells and chance cross the border as a tuple: the mask, the noise, the update and the seed.
pub type ConditionsParts = (Option<Universe>, f64, f64, u64);

/// Those parts as an argument, followed by the number of each grid and the span of each axis.
pub struct ConditionsArg(pub Conditions);

impl FromPyObject<'_, '_> for ConditionsArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (mask, noise, update, seed, numbers, spans): (Option<PyRef<'_, Universe>>, _, _, _, _, Vec<_>) =
            object.extract()?;
        let spans = spans.into_iter().map(|(start, whole)| Span { start, whole }).collect();
        let conditions =
            Conditions::new().with_noise(noise).with_update(update).with_seed(seed).as_part(numbers, spans);
        Ok(Self(match mask {
            Some(mask) => conditions.with_frozen(mask.grid()?.clone()),
            None => conditions,
        }))
    }
}

fn conditions_parts(conditions: &Conditions) -> ConditionsParts {
    (conditions.frozen().cloned().map(Universe::of), conditions.noise(), conditions.update(), conditions.seed())
}
