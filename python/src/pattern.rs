//! What only endless patterns do.

use conwaykit::{BigInt, Rect};
use pyo3::prelude::*;

use crate::buffer::{Array, empty, with_type, wrong_type};
use crate::error::{OrRaise, TooLargeError};
use crate::integer::Int;
use crate::rule::Rule;
use crate::topology::{RectParts, TopologyArg, rect};
use crate::universe::Universe;
use crate::work::{Work, detach_unless_instant};

const CELLS_BETWEEN_CHECKS: usize = 1 << 16;

/// A namespace of functions on a [`Universe`] that is a pattern.
#[pyclass(frozen)]
pub struct Pattern;

#[pymethods]
impl Pattern {
    /// `places` has rows of two integers of 64 bits, and no gaps.
    #[staticmethod]
    fn from_cells(places: &Array<'_>, rule: &Rule) -> PyResult<Universe> {
        let py = places.py();
        let numbers = with_type!(places: u64 => places.as_slice().ok_or_else(wrong_type))?;
        let places = numbers.as_chunks().0.iter().map(|&[x, y]| (x.cast_signed(), y.cast_signed()));
        let pattern = detach_unless_instant(py, numbers.len() as u64, || conwaykit::Pattern::from_cells(places));
        pattern.or_raise()?.with_rule(rule.0.clone()).map(Universe::of).or_raise()
    }

    /// The cells of a 2-D grid, with its top left one at (`x`, `y`).
    #[staticmethod]
    fn from_grid(py: Python<'_>, grid: &Universe, x: Int<BigInt>, y: Int<BigInt>) -> PyResult<Universe> {
        let (cells, Rect { x: left, y: top, .. }) = (grid.grid()?, grid.0.walls().unwrap_or_default());
        let pattern = detach_unless_instant(py, grid.area(), || conwaykit::Pattern::from_grid(cells)).or_raise()?;
        Ok(Universe::of(pattern.shift(x.0 - left, y.0 - top)))
    }

    #[staticmethod]
    fn soup(name: &str, rule: &Rule) -> PyResult<Universe> {
        conwaykit::Pattern::soup_under(name, rule.0.clone()).map(Universe::of).or_raise()
    }

    /// A row of x and y for each cell.
    #[staticmethod]
    fn cells<'py>(py: Python<'py>, pattern: &Universe, work: &Work) -> PyResult<Array<'py>> {
        let (pattern, budget) = (pattern.pattern()?, work.options().memory());
        let population = pattern.population();
        let Some(count) = u64::try_from(&population).ok().filter(|&count| count <= budget / 16) else {
            return Err(TooLargeError::new_err(format!("a list of {population} cells does not fit in memory")));
        };
        let array = empty::<i64>(py, [count as usize, 2])?;
        let out = &array;
        let out = with_type!(out: u64 => out.into_slice())?.as_chunks_mut().0;
        work.run_sized(py, count, |options| {
            let mut cells = pattern.coordinates()?;
            for out in out.chunks_mut(CELLS_BETWEEN_CHECKS).take_while(|_| !options.progress().is_cancelled()) {
                let places = cells.by_ref().take(out.len()).enumerate();
                places.for_each(|(index, (x, y))| out[index] = [x.cast_unsigned(), y.cast_unsigned()]);
            }
            Ok(())
        })?;
        Ok(array)
    }

    #[staticmethod]
    fn to_grid(py: Python<'_>, pattern: &Universe, area: RectParts, work: &Work) -> PyResult<Universe> {
        let pattern = pattern.pattern()?;
        work.run(py, |options| pattern.to_grid(&rect(area), options).map(Universe::of))
    }

    /// The states in an area, by default the bounding box. The memory budget must hold them twice.
    #[staticmethod]
    fn to_array<'py>(
        py: Python<'py>,
        pattern: &Universe,
        area: Option<RectParts>,
        work: &Work,
    ) -> PyResult<Array<'py>> {
        let (pattern, most) = (pattern.pattern()?, work.options().memory() / 2);
        let area = area.map(rect).or_else(|| pattern.bounding_box()).unwrap_or_default();
        let Rect { width, height, .. } = &area;
        let (Ok(rows), Ok(columns), true) = (height.try_into(), width.try_into(), width * height <= most.into()) else {
            let cause = format!("an array of {height}x{width} cells needs more memory than may be used");
            return Err(TooLargeError::new_err(cause));
        };
        let array = empty::<u8>(py, [rows, columns])?;
        let out = &array;
        let out = with_type!(out: u8 => out.into_slice())?;
        if !out.is_empty() {
            work.run_sized(py, out.len() as u64, |options| {
                pattern.to_grid(&area, options).map(|grid| grid.copy_states_to(out))
            })?;
        }
        Ok(array)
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
    fn get(pattern: &Universe, x: Int<BigInt>, y: Int<BigInt>) -> PyResult<bool> {
        Ok(pattern.pattern()?.get(x.0, y.0))
    }

    #[staticmethod]
    fn shift(py: Python<'_>, pattern: &Universe, x: Int<BigInt>, y: Int<BigInt>) -> PyResult<Universe> {
        changed(py, pattern, |pattern| Ok(pattern.shift(x.0, y.0)))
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
