//! Arrays in, arrays out.

use conwaykit::{BigUint, Grid};
use numpy::{PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::grid::under;
use crate::rule::Rule;
use crate::space::Space;
use crate::universe::{area, updates};
use crate::work::Work;

/// Fills `later` with `cells` some generations on. In a batch, axis 0 lists separate grids.
#[pyfunction]
pub fn evolve(
    cells: PyReadonlyArrayDyn<'_, u8>,
    mut later: PyReadwriteArrayDyn<'_, u8>,
    generations: BigUint,
    rule: &Rule,
    space: Space,
    batch: bool,
    work: &Work,
) -> PyResult<()> {
    let (py, size, cells, later) = (cells.py(), cells.shape(), cells.as_slice()?, later.as_slice_mut()?);
    work.run_sized(py, updates(area(size), &generations), |options| {
        if batch {
            let like = under(Grid::new(size.get(1..).unwrap_or_default())?, &space, rule)?;
            return conwaykit::evolve_batch(&like, cells, later, generations, options);
        }
        let mut grid = under(Grid::from_cells(size, cells)?, &space, rule)?;
        grid.advance(generations, options)?;
        grid.copy_cells_to(later);
        Ok(())
    })
}
