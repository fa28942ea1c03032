//! The library's errors as Python's exceptions.

use std::path::Path;
use std::{hint, io};

use conwaykit::{Argument, Error, ErrorKind};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(conwaykit, TooLargeError);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for conwaykit::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.kind() {
            ErrorKind::Io(kind) => os_error(kind, &error),
            ErrorKind::TooLarge => TooLargeError::new_err(message(&error)),
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
            _ => PyValueError::new_err(message(&error)),
        })
    }
}

fn message(error: &Error) -> String {
    Argument::advise(error, error.arguments(), keyword)
}

/// One of the library's arguments as a keyword.
pub fn keyword(argument: &Argument) -> String {
    match argument {
        Argument::Named(name) => format!("{name}="),
        Argument::Switch(name) => format!("{name}=True"),
        Argument::Text(name, value) => format!("{name}='{value}'"),
        Argument::Number(name, value) => format!("{name}={value}"),
    }
}

/// Refuses bytes that the system would not give, ahead of a call that would abort the interpreter for want of them.
pub fn check_room(bytes: u64) -> PyResult<()> {
    const SURELY_THERE: u64 = 1 << 20;
    if bytes <= SURELY_THERE {
        return Ok(());
    }
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    hint::black_box(probe);
    reserved.map_err(|_| TooLargeError::new_err(format!("cannot get {bytes} bytes of memory")))
}

/// An `OSError` with `errno`, `strerror` and `filename`, as `open` would raise.
fn os_error(kind: io::ErrorKind, error: &Error) -> PyErr {
    let Some(code) = error.raw_os_error() else { return io::Error::new(kind, error.to_string()).into() };
    // Python prints the number itself, and picks the subclass by it.
    let reason = error.reason().trim_end_matches(&format!(" (os error {code})")).to_owned();
    let filename = error.path().map(Path::as_os_str).map(ToOwned::to_owned);
    if cfg!(windows) {
        // The code is a `winerror`, from which Python works out `errno`.
        return PyOSError::new_err((0, reason, filename, code));
    }
    PyOSError::new_err((code, reason, filename))
}
