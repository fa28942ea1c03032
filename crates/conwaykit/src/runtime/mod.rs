//! What all the work stands on: errors, options, progress, limits, memory, threads and whole-file writes.

pub(crate) mod argument;
pub(crate) mod environment;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod format;
pub(crate) mod json;
pub(crate) mod legend;
pub(crate) mod limit;
pub(crate) mod memory;
pub(crate) mod meter;
pub(crate) mod note;
pub(crate) mod options;
pub(crate) mod progress;
pub(crate) mod simd;
pub(crate) mod sync;
pub(crate) mod text;
pub(crate) mod threads;
pub(crate) mod wakeup;

// The names that most files above need.
pub(crate) use argument::Argument;
pub(crate) use error::{Error, ErrorKind, Result, excerpt, expected};
pub(crate) use format::Format;
pub(crate) use limit::Limit;
pub(crate) use note::{Note, NoteKind};
pub(crate) use options::{Engine, Options};
pub(crate) use progress::Progress;
