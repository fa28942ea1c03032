//! Where the bytes of an output go.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use conwaykit::{ErrorKind, Options, check_writable, format};

use crate::work::Work;

/// A file, or standard output.
pub struct Sink(pub Option<PathBuf>);

impl Sink {
    /// Refuses a file that cannot be written. `-` is standard output.
    pub fn new(path: &Path) -> conwaykit::Result<Self> {
        if path == "-" {
            return Ok(Self(None));
        }
        check_writable(path)?;
        Ok(Self(Some(path.to_owned())))
    }

    pub fn is_stdout(&self) -> bool {
        self.0.is_none()
    }

    /// Whether a reader could keep us waiting.
    pub fn is_stream(&self) -> bool {
        self.0.as_ref().is_none_or(|path| fs::metadata(path).is_ok_and(|found| !found.is_file()))
    }

    /// Runs `write`, packing its bytes for a name in `.gz`. If the reader leaves first there is no
    /// value, but that is no error.
    pub fn write<T>(&self, write: impl FnOnce(&mut dyn Write) -> conwaykit::Result<T>) -> conwaykit::Result<Option<T>> {
        let written = match &self.0 {
            Some(path) => format::save_with(path, write),
            None => write_to_stdout(write),
        };
        match written {
            Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => Ok(None),
            written => written.map(Some),
        }
    }

    /// As [`Sink::write`], under a progress bar.
    pub fn watch<T>(
        &self,
        work: &Work,
        write: impl FnOnce(&mut dyn Write, &Options) -> conwaykit::Result<T>,
    ) -> conwaykit::Result<Option<T>> {
        let job = |options: &Options| self.write(|out| write(out, options));
        if self.is_stream() { work.watch_reading(job) } else { work.watch(job) }
    }
}

fn write_to_stdout<T>(write: impl FnOnce(&mut dyn Write) -> conwaykit::Result<T>) -> conwaykit::Result<T> {
    let mut out = BufWriter::new(io::stdout().lock());
    let value = write(&mut out)?;
    out.flush()?;
    Ok(value)
}
