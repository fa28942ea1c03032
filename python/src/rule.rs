//! Rules.

use pyo3::prelude::*;

use crate::error::OrRaise;

#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Rule(pub conwaykit::Rule);

#[pymethods]
impl Rule {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).or_raise()
    }

    #[staticmethod]
    fn from_tables(alive: Vec<bool>, dead: Vec<bool>) -> PyResult<Self> {
        conwaykit::Rule::from_tables(&alive, &dead).map(Self).or_raise()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
