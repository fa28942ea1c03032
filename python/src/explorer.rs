//! The explorer behind a notebook widget.

use std::time::Duration;

use conwaykit_web::{Answer, Request};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::files::{Notes, document, document_parts};
use crate::universe::{About, Universe};
use crate::work::Work;

/// The id, method, path, media type and body.
type RequestParts = (String, String, String, String, Vec<u8>);
/// The id, status, media type and body.
type AnswerParts = (String, u16, String, Vec<u8>);

#[pyclass(frozen)]
pub struct Bridge(conwaykit_web::Bridge);

#[pymethods]
impl Bridge {
    #[classattr]
    const WIDGET: &str = conwaykit_web::Bridge::WIDGET;

    #[new]
    fn new(py: Python<'_>, universe: &Universe, about: About, work: &Work) -> PyResult<Self> {
        py.detach(|| conwaykit_web::Bridge::start(Some(document(universe, about)?), &work.options()))
            .map(Self)
            .or_raise()
    }

    fn send(&self, py: Python<'_>, view: &str, waiting: Vec<String>, request: Option<RequestParts>) -> Vec<String> {
        let request =
            request.map(|(id, method, path, media_type, body)| Request { id, method, path, media_type, body });
        py.detach(|| self.0.send(view, waiting, request))
    }

    fn receive(&self, py: Python<'_>, patience: Duration) -> Option<Vec<AnswerParts>> {
        let parts = |Answer { id, status, media_type, body }| (id, status, media_type, body);
        Some(py.detach(|| self.0.receive(patience))?.into_iter().map(parts).collect())
    }

    fn document(&self, py: Python<'_>) -> PyResult<(Universe, About, Notes)> {
        py.detach(|| self.0.document()).map(document_parts).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn show(&self, py: Python<'_>, universe: &Universe, about: About) -> PyResult<()> {
        let document = document(universe, about).or_raise()?;
        py.detach(|| self.0.show(document)).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| self.0.close());
    }
}
