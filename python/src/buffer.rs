//! NumPy's arrays as slices and views of the numbers that the engine takes.
//!
//! The engine reads a boolean or a signed integer as the unsigned one of its size, so a negative number is too large to
//! be a state. The `numpy` crate's checked casts and borrows would take longer than all the work on a small grid.
//!
//! Every `unsafe` here rests on the same facts. [`with_type`] has matched the size, the alignment and the byte order, and
//! any bits are a valid number. An array is written only while it is no argument that is being read.
#![allow(unsafe_code)]

use numpy::ndarray::ArrayViewD;
use numpy::{
    Element, PyArrayDescr, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::half::Half;

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// Evaluates `$work` with `$array` as a [`Buffer`] of its type, if that is one of those listed, or else any that holds cells.
macro_rules! with_type {
    ($array:ident => $work:expr) => { with_type!($array: u8, u64, f32, f64, u32, u16, $crate::half::Half => $work) };
    ($array:ident: $($type:ty),* => $work:expr) => {{
        let name = $crate::buffer::engine_type($array);
        $(if let Some($array) = $crate::buffer::Buffer::<$type>::new($array, name) { $work } else)* {
            Err($crate::buffer::wrong_type())
        }
    }};
}
pub(crate) use with_type;

/// A number that the engine takes.
pub trait Number: Element + Copy {
    const TYPE: EngineType;
}

/// Whether a number is a float, and its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EngineType(bool, usize);

macro_rules! numbers {
    ($($type:ty: $is_float:literal),*) => {$(
        impl Number for $type {
            const TYPE: EngineType = EngineType($is_float, size_of::<Self>());
        }
    )*};
}
numbers!(u8: false, u16: false, u32: false, u64: false, Half: true, f32: true, f64: true);

// SAFETY: it is two plain bytes, as that dtype is.
unsafe impl Element for Half {
    const IS_COPY: bool = true;

    fn get_dtype(py: Python<'_>) -> Bound<'_, PyArrayDescr> {
        PyArrayDescr::new(py, "float16").expect("NumPy has float16")
    }

    fn clone_ref(&self, _: Python<'_>) -> Self {
        *self
    }
}

/// Nothing, unless the engine can read the array as it lies.
pub fn engine_type(array: &Array<'_>) -> Option<EngineType> {
    let dtype = array.dtype();
    let found = match (dtype.kind(), dtype.itemsize()) {
        (b'b' | b'i' | b'u', bytes) => EngineType(false, bytes),
        (b'f', bytes @ (2 | 4 | 8)) => EngineType(true, bytes),
        _ => return None,
    };
    (array.is_aligned() && dtype.is_native_byteorder() != Some(false)).then_some(found)
}

/// How many states its type has numbers for, up to 256.
pub fn states_held(array: &Array<'_>) -> u32 {
    let dtype = array.dtype();
    match (dtype.kind(), dtype.itemsize()) {
        (b'b', _) => 2,
        (b'i', 1) => 128,
        _ => 256,
    }
}

pub fn wrong_type() -> PyErr {
    PyTypeError::new_err("the engine takes no array of this type")
}

/// An array whose numbers are yet to be written. It raises `MemoryError` where the `numpy` crate would panic.
pub fn empty<T: Element>(py: Python<'_>, [rows, columns]: [usize; 2]) -> PyResult<Array<'_>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(EMPTY.import(py, "numpy", "empty")?.call1(((rows, columns), numpy::dtype::<T>(py)))?.cast_into()?)
}

pub struct Buffer<'a, 'py, T>(&'a Bound<'py, PyArrayDyn<T>>);

impl<'a, 'py, T: Number> Buffer<'a, 'py, T> {
    /// `found` is the array's [`engine_type`].
    pub fn new(array: &'a Array<'py>, found: Option<EngineType>) -> Option<Self> {
        (found == Some(T::TYPE)).then(|| Self(unsafe { array.cast_unchecked() }))
    }

    /// Its numbers, if they lie in row-major order with no gaps.
    pub fn as_slice(&self) -> Option<&'a [T]> {
        self.0.is_c_contiguous().then(|| unsafe { self.0.as_slice() }.ok())?
    }

    pub fn as_view(&self) -> ArrayViewD<'a, T> {
        unsafe { self.0.as_array() }
    }

    /// The numbers of a writable array that has no gaps, in the order in which they lie.
    pub fn into_slice(self) -> PyResult<&'a mut [T]> {
        let slice = unsafe { self.0.as_slice_mut().ok().or_else(|| self.0.as_array_mut().into_slice_memory_order()) };
        slice.ok_or_else(wrong_type)
    }
}
