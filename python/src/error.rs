//! The library's errors as Python's exceptions.

use std::io;

use conwaykit::ErrorKind;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(conwaykit, TooLargeError);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for conwaykit::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.kind() {
            ErrorKind::Io(kind) => io::Error::new(kind, error.to_string()).into(),
            ErrorKind::TooLarge => TooLargeError::new_err(error.to_string()),
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
            _ => PyValueError::new_err(error.to_string()),
        })
    }
}
