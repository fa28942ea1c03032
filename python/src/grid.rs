//! What only finite grids do.

use conwaykit::BigUint;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::buffer::{Array, engine_type, states_held, with_type, wrong_type};
use crate::error::{OrRaise, check_room};
use crate::integer::Int;
use crate::rule::Rule;
use crate::topology::TopologyArg;
use crate::universe::{Universe, area};
use crate::work::{Work, detach_unless_instant};

/// A namespace of functions on a [`Universe`] that is a grid.
#[pyclass(frozen)]
pub struct Grid;

fn with_edges_and_rule(grid: conwaykit::Grid, topology: &TopologyArg, rule: &Rule) -> conwaykit::Result<Universe> {
    grid.with_topology(topology.0)?.with_rule(rule.0.clone()).map(Universe::of)
}

#[pymethods]
impl Grid {
    #[staticmethod]
    fn empty(size: Vec<usize>, topology: TopologyArg, rule: &Rule) -> PyResult<Universe> {
        with_edges_and_rule(conwaykit::Grid::new(&size).or_raise()?, &topology, rule).or_raise()
    }

    /// Nothing, unless the array is in row-major order with no gaps, and the engine reads all its numbers as states.
    #[staticmethod]
    fn from_array(cells: &Array<'_>, topology: TopologyArg, rule: &Rule) -> PyResult<Option<Universe>> {
        if engine_type(cells).is_none() || states_held(cells) < rule.0.states() || !cells.is_c_contiguous() {
            return Ok(None);
        }
        let (py, grid) = (cells.py(), conwaykit::Grid::new(cells.shape()).or_raise()?);
        let mut grid = grid.with_rule(rule.0.clone()).or_raise()?.with_topology(topology.0).or_raise()?;
        let is_valid = with_type!(cells => {
            let states = cells.as_slice().ok_or_else(wrong_type)?;
            Ok(detach_unless_instant(py, states.len() as u64, || grid.set_states(0, states)))
        })?;
        Ok(is_valid.then(|| Universe::of(grid)))
    }

    #[staticmethod]
    fn from_rows(
        rows: &Bound<'_, PyList>,
        symbols: Option<&str>,
        topology: TopologyArg,
        rule: &Rule,
    ) -> PyResult<Universe> {
        let strings = rows.to_tuple();
        let mut rows = Vec::with_capacity(strings.len());
        for row in strings.iter_borrowed() {
            rows.push(row.extract::<&str>()?);
        }
        let grid = match symbols {
            Some(symbols) => conwaykit::Grid::from_symbols(&rows, symbols, rule.0.clone()),
            None => conwaykit::Grid::from_state_rows(&rows, rule.0.clone()),
        };
        grid.or_raise()?.with_topology(topology.0).map(Universe::of).or_raise()
    }

    /// A bit for each cell under a rule of two states, and otherwise a byte.
    #[staticmethod]
    fn to_packed<'py>(py: Python<'py>, grid: &Universe) -> PyResult<Bound<'py, PyBytes>> {
        if grid.0.rule().states() > 2 {
            return Self::states(py, grid);
        }
        check_room(grid.area() / 4)?;
        Ok(PyBytes::new(py, &grid.grid()?.packed_cells()))
    }

    #[staticmethod]
    fn from_packed(
        content: &[u8],
        size: Vec<usize>,
        topology: TopologyArg,
        rule: &Rule,
        generation: Int<BigUint>,
    ) -> PyResult<Universe> {
        let grid = match rule.0.states() {
            2 => conwaykit::Grid::from_packed_cells(&size, content),
            _ => conwaykit::Grid::from_states(&size, content, rule.0.clone()),
        };
        with_edges_and_rule(grid.or_raise()?.with_generation(generation.0), &topology, rule).or_raise()
    }

    #[staticmethod]
    fn random(
        py: Python<'_>,
        size: Vec<usize>,
        chance: (u32, f64),
        topology: TopologyArg,
        rule: &Rule,
        work: &Work,
    ) -> PyResult<Universe> {
        let (seed, density) = chance;
        work.run_sized(py, area(&size), |options| {
            with_edges_and_rule(conwaykit::Grid::random_with(&size, seed, density, options)?, &topology, rule)
        })
    }

    #[staticmethod]
    fn cells<'py>(py: Python<'py>, grid: &Universe) -> PyResult<Bound<'py, PyBytes>> {
        let (length, grid) = (grid.area() as usize, grid.grid()?);
        PyBytes::new_with(py, length, |cells| {
            grid.copy_cells_to(cells);
            Ok(())
        })
    }

    #[staticmethod]
    fn states<'py>(py: Python<'py>, grid: &Universe) -> PyResult<Bound<'py, PyBytes>> {
        let (length, grid) = (grid.area() as usize, grid.grid()?);
        PyBytes::new_with(py, length, |states| {
            grid.copy_states_to(states);
            Ok(())
        })
    }

    #[staticmethod]
    fn pad(grid: &Universe, out: &Array<'_>) -> PyResult<()> {
        let (py, grid, out) = (out.py(), grid.grid()?, with_type!(out: u8 => out.into_slice())?);
        detach_unless_instant(py, out.len() as u64, || grid.copy_padded_cells_to(out));
        Ok(())
    }

    #[staticmethod]
    fn count_neighbours(grid: &Universe, out: &Array<'_>) -> PyResult<()> {
        let (py, grid) = (out.py(), grid.grid()?);
        with_type!(out: u8, u16, u32 => {
            let out = out.into_slice()?;
            py.detach(|| grid.write_neighbour_counts(out)).or_raise()
        })
    }

    #[staticmethod]
    fn rows(grid: &Universe, symbols: Option<&str>) -> PyResult<Vec<String>> {
        check_room(grid.area().saturating_mul(2))?;
        let grid = grid.grid()?;
        symbols.map_or_else(|| Ok(grid.rows()), |symbols| grid.rows_with(symbols).or_raise())
    }

    #[staticmethod]
    fn squares(grid: &Universe) -> PyResult<String> {
        // A square takes three bytes, and the text is held twice.
        check_room(grid.area().saturating_mul(6))?;
        Ok(grid.grid()?.to_string())
    }

    #[staticmethod]
    fn period(py: Python<'_>, universe: &Universe, limit: Option<u64>, work: &Work) -> PyResult<Option<u64>> {
        let grid = universe.grid()?;
        if let Some(limit) = limit {
            return work.run(py, |options| grid.period(limit, options));
        }
        // Unlike a period, a fate says when the cells will never come back.
        let fate = work.run(py, |options| grid.fate(u64::MAX, options))?;
        Ok(fate.filter(|fate| fate.transient == 0).map(|fate| fate.period))
    }
}
