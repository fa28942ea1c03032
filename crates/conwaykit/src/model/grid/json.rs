//! A grid in an answer's JSON, for `#[serde(serialize_with)]`.

use serde::{Serialize, Serializer};

use super::{Grid, size_text};

/// Rows of `O` and `.`.
pub(crate) fn rows<S: Serializer>(grid: &Grid, serializer: S) -> Result<S::Ok, S::Error> {
    grid.rows().serialize(serializer)
}

pub(crate) fn rows_or_null<S: Serializer>(grid: &Option<Grid>, serializer: S) -> Result<S::Ok, S::Error> {
    grid.as_ref().map(Grid::rows).serialize(serializer)
}

/// Text such as `4x5`.
pub(crate) fn size<S: Serializer>(size: &[usize], serializer: S) -> Result<S::Ok, S::Error> {
    size_text(size).serialize(serializer)
}
