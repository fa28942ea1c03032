//! From a file, an archive or a stream to its bytes and lines.

pub(super) mod archive;
pub(super) mod fields;
pub(super) mod gzip;
pub(super) mod prose;
pub(super) mod source;
pub(super) mod text;
