//! Rules.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::OrRaise;

#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Rule(pub conwaykit::Rule);

#[pymethods]
impl Rule {
    #[new]
    fn new(text: &str, folders: Vec<PathBuf>, all_states: bool) -> PyResult<Self> {
        if conwaykit::Rule::is_path(text) {
            return Self::load(text.into());
        }
        conwaykit::Rule::find(text, &folders, all_states).map(Self).or_raise()
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        conwaykit::Rule::load(path).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_tables(alive: Vec<bool>, dead: Vec<bool>) -> PyResult<Self> {
        conwaykit::Rule::from_tables(&alive, &dead).map(Self).or_raise()
    }

    #[staticmethod]
    fn from_kernel(shape: Vec<usize>, weights: Vec<f64>, tables: [Vec<(i32, i32)>; 2], states: u32) -> PyResult<Self> {
        let [born, survive] = tables.map(|counts| counts.into_iter().map(|(first, last)| first..=last));
        let kernel = conwaykit::Kernel::new(&shape, weights).or_raise()?;
        conwaykit::Rule::from_kernel(&kernel, born, survive, states).map(Self).or_raise()
    }

    /// `next` takes the bytes of a block. Once it has raised, it is not called again.
    #[staticmethod]
    fn from_function(
        name: &str,
        states: u32,
        neighbours: u32,
        shape: Vec<usize>,
        next: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let mut raised = None;
        let mut ask = |block: &[u8]| {
            if raised.is_some() {
                return 0;
            }
            let state = next.call1((PyBytes::new(next.py(), block),)).and_then(|state| state.extract());
            state.unwrap_or_else(|error| {
                raised = Some(error);
                0
            })
        };
        let rule = match shape[..] {
            [3, 3] => conwaykit::Rule::from_function(name, states, neighbours, |rows| ask(rows.as_flattened())),
            _ => conwaykit::Rule::from_blocks(&shape, states, ask),
        };
        raised.map_or_else(|| rule.map(Self).or_raise(), Err)
    }

    fn count_range(&self, axes: usize) -> (i64, i64) {
        self.0.count_range(axes).into_inner()
    }

    fn states(&self) -> u32 {
        self.0.states()
    }

    fn range(&self) -> usize {
        self.0.range()
    }

    /// Whether the rule has a name that it got on two axes, or runs on those and not on three.
    fn is_two_dimensional(&self) -> bool {
        self.0.has_name() || (self.0.check_axes(3).is_err() && self.0.check_axes(2).is_ok())
    }

    fn is_triangular(&self) -> bool {
        self.0.is_triangular()
    }

    fn hides_marks(&self) -> bool {
        self.0.hides_marks()
    }

    fn definition(&self) -> String {
        self.0.definition()
    }

    /// The colour of each state as `#rrggbb`, or none.
    fn colours(&self) -> Vec<String> {
        conwaykit::render::state_colours(&self.0).iter().map(ToString::to_string).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
