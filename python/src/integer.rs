//! Integers of any size. Nearly all fit a word, and those cross the border ten times as fast.

use conwaykit::{BigInt, BigUint};
use pyo3::prelude::*;
use pyo3::types::PyInt;

pub struct Int<T>(pub T);

macro_rules! integers {
    ($($big:ty: $small:ty),*) => {$(
        impl FromPyObject<'_, '_> for Int<$big> {
            type Error = PyErr;

            fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
                object.extract::<$small>().map(<$big>::from).or_else(|_| object.extract()).map(Self)
            }
        }

        impl<'py> IntoPyObject<'py> for Int<$big> {
            type Target = PyInt;
            type Output = Bound<'py, PyInt>;
            type Error = PyErr;

            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                <$small>::try_from(&self.0).map_or_else(|_| self.0.into_pyobject(py), |small| Ok(PyInt::new(py, small)))
            }
        }
    )*};
}
integers!(BigInt: i64, BigUint: u64);
