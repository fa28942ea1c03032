//! Arrays in, arrays out.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use conwaykit::{BigUint, Chunk, Value};
use numpy::ndarray::ArrayViewD;
use numpy::{PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::buffer::{Array, engine_type, states_held, with_type};
use crate::error::OrRaise;
use crate::integer::Int;
use crate::rule::Rule;
use crate::topology::TopologyArg;
use crate::universe::{ConditionsArg, Universe, area, updates};
use crate::work::{Work, detach_unless_instant};

/// The most that a view may have.
const MOST_AXES: usize = 32;

#[pyclass]
pub struct Stack {
    grids: conwaykit::Stack,
    cells: u64,
    /// Whether any axis grows.
    #[pyo3(get)]
    grows: bool,
}

/// The axes from the outermost in memory to the innermost. Those that only repeat come first.
fn memory_order(shape: &[usize], strides: &[isize]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..shape.len());
    order.sort_by_key(|&axis| (shape[axis] > 1 && strides[axis] != 0, Reverse(strides[axis].unsigned_abs())));
    order
}

/// Reads an array in the order in which it lies, and says whether all its numbers are states.
fn read<T: Value>(stack: &mut conwaykit::Stack, cells: ArrayViewD<'_, T>) -> conwaykit::Result<bool> {
    let order = memory_order(cells.shape(), cells.strides());
    let cells = cells.permuted_axes(order.clone());
    let is_valid = match cells.as_slice() {
        Some(states) => stack.set_states(0, states),
        None => read_rows(stack, &cells),
    };
    let mut back = Vec::from_iter(0..order.len());
    back.sort_by_key(|&place| order[place]);
    stack.transpose(cells.shape(), &back).map(|()| is_valid)
}

/// Reads an array with gaps. Rows are gathered, since many cells pack faster than a few.
fn read_rows<T: Value>(stack: &mut conwaykit::Stack, cells: &ArrayViewD<'_, T>) -> bool {
    const GATHERED_CELLS: usize = 1 << 12;
    let (mut gathered, mut done) = (Vec::new(), 0);
    for row in cells.rows() {
        match (row.as_slice(), row.as_slice_memory_order()) {
            (Some(states), _) => gathered.extend_from_slice(states),
            (_, Some(reversed)) => gathered.extend(reversed.iter().rev()),
            _ => gathered.extend((0..row.len()).map(|place| row[place])),
        }
        if gathered.len() >= GATHERED_CELLS {
            let whole_words = gathered.len() - gathered.len() % 64;
            if !stack.set_states(done, &gathered[..whole_words]) {
                return false;
            }
            gathered.drain(..whole_words);
            done += whole_words;
        }
    }
    stack.set_states(done, &gathered)
}

#[pymethods]
impl Stack {
    /// The grids on the last so many `axes` of an array, or nothing if the engine cannot read it as it lies, or if some
    /// number is no state of the rule.
    #[staticmethod]
    fn pack(cells: &Array<'_>, axes: usize, rule: &Rule, topology: TopologyArg) -> PyResult<Option<Self>> {
        if engine_type(cells).is_none() || states_held(cells) < rule.0.states() || cells.ndim() > MOST_AXES {
            return Ok(None);
        }
        let (py, (listing, space)) = (cells.py(), cells.shape().split_at(cells.ndim() - axes));
        let (size, count) = ([&[listing.iter().product()], space].concat(), area(cells.shape()));
        let mut grids =
            conwaykit::Stack::new(&size, rule.0.clone()).or_raise()?.with_topology(topology.0).or_raise()?;
        let is_valid = with_type!(cells => match cells.as_slice() {
            Some(states) => Ok(detach_unless_instant(py, count, || grids.set_states(0, states))),
            None => {
                let cells = cells.as_view();
                detach_unless_instant(py, count, || read(&mut grids, cells)).or_raise()
            }
        })?;
        Ok(is_valid.then_some(Self { grids, cells: count, grows: topology.0.grows() }))
    }

    fn with_rules(&self, rules: Vec<PyRef<'_, Rule>>) -> PyResult<Self> {
        let rules = rules.iter().map(|rule| rule.0.clone()).collect();
        Ok(Self { grids: self.grids.clone().with_rules(rules).or_raise()?, ..*self })
    }

    fn disturb(&mut self, conditions: ConditionsArg, generation: Int<BigUint>) -> PyResult<()> {
        self.grids = self.grids.clone().with_conditions(conditions.0).or_raise()?.with_generation(generation.0);
        Ok(())
    }

    /// The size of each grid so many generations on. From then on the work is taken to be of that size.
    fn size_after(&mut self, generations: Int<BigUint>, work: &Work) -> PyResult<Vec<usize>> {
        let size = self.grids.size_after(&generations.0, &work.options()).or_raise()?;
        self.cells = area(&size).saturating_mul(self.grids.count() as u64);
        Ok(size)
    }

    fn grids(&self) -> PyResult<Vec<Universe>> {
        (0..self.grids.count()).map(|index| self.grids.grid(index).map(Universe::of).or_raise()).collect()
    }

    /// Fills `out` with the cells some generations on, which uses up the stack. The axes of `out` are in the stack's
    /// order, but may lie in memory in any, with no gaps.
    fn evolve(&mut self, out: &Array<'_>, generations: Int<BigUint>, work: &Work) -> PyResult<()> {
        let Int(generations) = generations;
        let (py, shape, order) = (out.py(), out.shape(), memory_order(out.shape(), out.strides()));
        with_type!(out => {
            let out = out.into_slice()?;
            work.run_sized(py, updates(self.cells, &generations), |options| {
                self.grids.advance(generations, options)?;
                self.grids.transpose(shape, &order).map(|()| self.grids.copy_states_to(out))
            })
        })
    }

    fn history(&self, out: &Array<'_>, generations: u64, every: u64, work: &Work) -> PyResult<()> {
        let (py, updates) = (out.py(), updates(self.cells, &generations.into()));
        with_type!(out => {
            let out = out.into_slice()?;
            work.run_sized(py, updates, |options| self.grids.write_history(generations, every, out, options))
        })
    }

    /// As `history`, but calls `store` with the range of grids, the range of frames and the cells of each chunk.
    fn history_in_chunks(
        &self,
        py: Python<'_>,
        store: Py<PyAny>,
        generations: u64,
        every: u64,
        work: &Work,
    ) -> PyResult<()> {
        let store = |Chunk { grids, frames, states, .. }| {
            Python::attach(|py| {
                let places = ((grids.start, grids.end), (frames.start, frames.end), PyArray1::from_vec(py, states));
                store.call1(py, places).map_or_else(ControlFlow::Break, |_| ControlFlow::Continue(()))
            })
        };
        let flow = work.run(py, |options| self.grids.history_in_chunks(generations, every, options, store))?;
        flow.break_value().map_or(Ok(()), Err)
    }

    fn populations<'py>(
        &self,
        py: Python<'py>,
        generations: u64,
        every: u64,
        work: &Work,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        Ok(PyArray1::from_vec(py, work.run(py, |options| self.grids.populations(generations, every, options))?))
    }

    /// The transient, the period or 0, and the population of each grid.
    fn fates<'py>(&self, py: Python<'py>, limit: u64, work: &Work) -> PyResult<[Bound<'py, PyArray1<u64>>; 3]> {
        let endings = work.run(py, |options| self.grids.fates(limit, options))?;
        let fates = endings.iter().map(|ending| ending.fate.as_ref());
        Ok([
            PyArray1::from_iter(py, fates.clone().map(|fate| fate.map_or(limit, |fate| fate.transient))),
            PyArray1::from_iter(py, fates.map(|fate| fate.map_or(0, |fate| fate.period))),
            PyArray1::from_iter(py, endings.iter().map(|ending| ending.population)),
        ])
    }

    fn count_neighbours(&self, out: &Array<'_>, work: &Work) -> PyResult<()> {
        let py = out.py();
        with_type!(out: u8, u16, u32 => {
            let out = out.into_slice()?;
            work.run_sized(py, self.cells, |_| self.grids.write_neighbour_counts(out))
        })
    }
}

/// The most bytes that the work may take.
#[pyfunction]
pub fn memory_budget(work: &Work) -> u64 {
    work.options().memory()
}
