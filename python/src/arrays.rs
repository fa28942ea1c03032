//! Arrays in, arrays out.

use conwaykit::{BigUint, Grid};
use numpy::{PyArray1, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::error::check_room;
use crate::grid::under;
use crate::rule::Rule;
use crate::space::Space;
use crate::universe::{area, updates};
use crate::work::Work;

/// The cells some generations on, in row-major order. In a batch, axis 0 lists separate grids.
#[pyfunction]
pub fn evolve<'py>(
    cells: PyReadonlyArrayDyn<'py, u8>,
    generations: BigUint,
    rule: &Rule,
    space: Space,
    batch: bool,
    work: &Work,
) -> PyResult<Bound<'py, PyArray1<u8>>> {
    let (py, size, cells) = (cells.py(), cells.shape(), cells.as_slice()?);
    // The result takes a byte for each cell, beside the bits that are advanced.
    check_room(area(size) + area(size) / 4)?;
    let later = work.run_sized(py, updates(area(size), &generations), |options| {
        if batch {
            return conwaykit::evolve_batch(size, cells, &rule.0, space.0, generations, options);
        }
        let mut grid = under(Grid::from_cells(size, cells)?, &space, rule)?;
        grid.advance(generations, options).map(|()| grid.cells())
    })?;
    Ok(PyArray1::from_vec(py, later))
}
