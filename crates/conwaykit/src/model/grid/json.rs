//! A grid in an answer's JSON, and its size.

use serde::{Serialize, Serializer};

use super::{Grid, size_text};

/// Only its cells, as rows of `O` and `.`.
impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}

/// Text such as `4x5`.
pub(crate) fn size<S: Serializer>(size: &[usize], serializer: S) -> Result<S::Ok, S::Error> {
    size_text(size).serialize(serializer)
}
