//! What only endless patterns do.

use conwaykit::BigInt;
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::error::{OrRaise, TooLargeError};
use crate::topology::{RectParts, TopologyArg, rect};
use crate::universe::Universe;
use crate::work::Work;

const CELLS_BETWEEN_CHECKS: usize = 1 << 16;

/// A namespace of functions on a [`Universe`] that is a pattern.
#[pyclass(frozen)]
pub struct Pattern;

#[pymethods]
impl Pattern {
    #[staticmethod]
    fn from_cells(py: Python<'_>, places: PyReadonlyArray2<'_, i64>) -> PyResult<Universe> {
        let places = places.as_slice()?.as_chunks().0.iter().map(|&[x, y]| (x, y));
        py.detach(|| conwaykit::Pattern::from_cells(places)).map(Universe::of).or_raise()
    }

    #[staticmethod]
    fn soup(name: &str) -> PyResult<Universe> {
        conwaykit::Pattern::soup(name).map(Universe::of).or_raise()
    }

    /// The x and y of each cell, one after the other.
    #[staticmethod]
    fn cells<'py>(py: Python<'py>, pattern: &Universe, work: &Work) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (pattern, budget) = (pattern.pattern()?, work.options().memory());
        let population = pattern.population();
        let Some(count) = u64::try_from(&population).ok().filter(|&count| count <= budget / 16) else {
            return Err(TooLargeError::new_err(format!("a list of {population} cells does not fit in memory")));
        };
        let places = work.run_sized(py, count, |options| {
            let (mut cells, mut places) = (pattern.coordinates()?, Vec::with_capacity(2 * count as usize));
            while places.len() < 2 * count as usize && !options.progress().is_cancelled() {
                cells.by_ref().take(CELLS_BETWEEN_CHECKS).for_each(|(x, y)| places.extend([x, y]));
            }
            Ok(places)
        })?;
        Ok(PyArray1::from_vec(py, places))
    }

    #[staticmethod]
    fn to_grid(py: Python<'_>, pattern: &Universe, area: RectParts, work: &Work) -> PyResult<Universe> {
        let pattern = pattern.pattern()?;
        work.run(py, |options| pattern.to_grid(&rect(area), options).map(Universe::of))
    }

    #[staticmethod]
    fn with_topology(pattern: &Universe, topology: TopologyArg) -> PyResult<Universe> {
        pattern.pattern()?.clone().with_topology(topology.0).map(Universe::of).or_raise()
    }

    #[staticmethod]
    fn background(pattern: &Universe) -> PyResult<bool> {
        Ok(pattern.pattern()?.background())
    }

    #[staticmethod]
    fn get(pattern: &Universe, x: BigInt, y: BigInt) -> PyResult<bool> {
        Ok(pattern.pattern()?.get(x, y))
    }

    #[staticmethod]
    fn shift(py: Python<'_>, pattern: &Universe, x: BigInt, y: BigInt) -> PyResult<Universe> {
        changed(py, pattern, |pattern| Ok(pattern.shift(x, y)))
    }

    #[staticmethod]
    fn rotate(py: Python<'_>, pattern: &Universe, quarter_turns: i32) -> PyResult<Universe> {
        changed(py, pattern, |pattern| Ok(pattern.rotate(quarter_turns)))
    }

    #[staticmethod]
    fn reflect(py: Python<'_>, pattern: &Universe, mirror: &str) -> PyResult<Universe> {
        changed(py, pattern, |pattern| Ok(pattern.orient(conwaykit::Orientation::mirror(mirror)?)))
    }

    #[staticmethod]
    fn crop(py: Python<'_>, pattern: &Universe, area: RectParts) -> PyResult<Universe> {
        changed(py, pattern, |pattern| Ok(pattern.crop(&rect(area))))
    }

    #[staticmethod]
    fn union(py: Python<'_>, pattern: &Universe, other: &Universe) -> PyResult<Universe> {
        let other = other.pattern()?;
        changed(py, pattern, |pattern| pattern.union(other))
    }

    #[staticmethod]
    fn intersection(py: Python<'_>, pattern: &Universe, other: &Universe) -> PyResult<Universe> {
        let other = other.pattern()?;
        changed(py, pattern, |pattern| Ok(pattern.intersection(other)))
    }

    #[staticmethod]
    fn difference(py: Python<'_>, pattern: &Universe, other: &Universe) -> PyResult<Universe> {
        let other = other.pattern()?;
        changed(py, pattern, |pattern| Ok(pattern.difference(other)))
    }

    #[staticmethod]
    fn symmetric_difference(py: Python<'_>, pattern: &Universe, other: &Universe) -> PyResult<Universe> {
        let other = other.pattern()?;
        changed(py, pattern, |pattern| pattern.symmetric_difference(other))
    }
}

fn changed(
    py: Python<'_>,
    pattern: &Universe,
    change: impl FnOnce(&conwaykit::Pattern) -> conwaykit::Result<conwaykit::Pattern> + Send,
) -> PyResult<Universe> {
    let pattern = pattern.pattern()?;
    py.detach(|| change(pattern)).map(Universe::of).or_raise()
}
