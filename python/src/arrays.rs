//! Arrays in, arrays out.

use std::ops::ControlFlow;

use conwaykit::{BigUint, Chunk, Grid, Stack};
use numpy::{PyArray1, PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::error::check_room;
use crate::rule::Rule;
use crate::topology::TopologyArg;
use crate::universe::{area, updates};
use crate::work::Work;

/// The cells some generations on, in row-major order. In a batch, axis 0 lists separate grids.
#[pyfunction]
pub fn evolve<'py>(
    cells: PyReadonlyArrayDyn<'py, u8>,
    generations: BigUint,
    rule: &Rule,
    topology: TopologyArg,
    batch: bool,
    work: &Work,
) -> PyResult<Bound<'py, PyArray1<u8>>> {
    let (py, size, cells) = (cells.py(), cells.shape(), cells.as_slice()?);
    // The result takes a byte for each cell, beside the bits that are advanced.
    check_room(area(size) + area(size) / 4)?;
    let later = work.run_sized(py, updates(area(size), &generations), |options| {
        if batch {
            return stack(size, cells, rule, &topology)?.evolve(generations, options);
        }
        let mut grid = Grid::from_states(size, cells, rule.0.clone())?.with_topology(topology.0)?;
        grid.advance(generations, options).map(|()| grid.states())
    })?;
    Ok(PyArray1::from_vec(py, later))
}

fn stack(size: &[usize], cells: &[u8], rule: &Rule, topology: &TopologyArg) -> conwaykit::Result<Stack> {
    Stack::from_states(size, cells, rule.0.clone())?.with_topology(topology.0)
}

/// Fills `out` with the history of each grid that axis 0 lists. The span is the generations and the step.
#[pyfunction]
pub fn history(
    cells: PyReadonlyArrayDyn<'_, u8>,
    mut out: PyReadwriteArrayDyn<'_, u8>,
    span: (u64, u64),
    rule: &Rule,
    topology: TopologyArg,
    work: &Work,
) -> PyResult<()> {
    let (py, size, cells, out) = (cells.py(), cells.shape(), cells.as_slice()?, out.as_slice_mut()?);
    let (generations, every) = span;
    work.run_sized(py, updates(area(size), &generations.into()), |options| {
        stack(size, cells, rule, &topology)?.write_history(generations, every, out, options)
    })
}

/// As [`history`], but calls `store` with the range of grids, the range of frames and the cells of each chunk.
#[pyfunction]
pub fn history_in_chunks(
    cells: PyReadonlyArrayDyn<'_, u8>,
    store: Py<PyAny>,
    span: (u64, u64),
    rule: &Rule,
    topology: TopologyArg,
    work: &Work,
) -> PyResult<()> {
    let (py, size, cells) = (cells.py(), cells.shape(), cells.as_slice()?);
    let (generations, every) = span;
    let store = |Chunk { grids, frames, states, .. }| {
        Python::attach(|py| {
            let places = ((grids.start, grids.end), (frames.start, frames.end), PyArray1::from_vec(py, states));
            store.call1(py, places).map_or_else(ControlFlow::Break, |_| ControlFlow::Continue(()))
        })
    };
    let flow = work.run_sized(py, updates(area(size), &generations.into()), |options| {
        stack(size, cells, rule, &topology)?.history_in_chunks(generations, every, options, store)
    })?;
    flow.break_value().map_or(Ok(()), Err)
}

/// The transient, the period or 0, and the population of each grid that axis 0 lists.
#[pyfunction]
pub fn fates<'py>(
    cells: PyReadonlyArrayDyn<'py, u8>,
    limit: u64,
    rule: &Rule,
    topology: TopologyArg,
    work: &Work,
) -> PyResult<[Bound<'py, PyArray1<u64>>; 3]> {
    let (py, size, cells) = (cells.py(), cells.shape(), cells.as_slice()?);
    let endings = work.run_sized(py, updates(area(size), &limit.into()), |options| {
        stack(size, cells, rule, &topology)?.fates(limit, options)
    })?;
    Ok([
        PyArray1::from_iter(py, endings.iter().map(|ending| ending.fate.as_ref().map_or(limit, |fate| fate.transient))),
        PyArray1::from_iter(py, endings.iter().map(|ending| ending.fate.as_ref().map_or(0, |fate| fate.period))),
        PyArray1::from_iter(py, endings.iter().map(|ending| ending.population)),
    ])
}

/// The most bytes that the work may take.
#[pyfunction]
pub fn memory_budget(work: &Work) -> u64 {
    work.options().memory()
}
