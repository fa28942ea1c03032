//! Writing a file whole or not at all, and what a file's name says.

mod stream;
mod temporary;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use crate::runtime::error::{ErrorKind, Result};
use temporary::TemporaryFile;

/// Writes a file whole or not at all: if `write` fails, any old file at `path` stays as it was.
///
/// The file is opened before `write` runs, so long work inside `write` is not wasted on a path
/// that cannot be written. A link is followed, and an old file keeps its owner, its permissions and
/// its other names. A device, a pipe or an open stream such as `/dev/stdout` is written in place.
pub fn write_whole<T>(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let path = path.as_ref();
    let written = Destination::open(path).and_then(|destination| fill(destination, write));
    written.map_err(|error| match error.kind() {
        ErrorKind::Io(_) => error.in_file(path),
        _ => error,
    })
}

/// Refuses a path that [`write_whole`] could not write, so that long work need not be done first.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    // Opening a pipe would wait for its reader, and closing it would tell the reader that all is over.
    if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Ok(());
    }
    Destination::open(path).map(drop).map_err(|error| error.in_file(path))
}

/// Whether the name ends in `.gz`.
pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The extension that names a file's format: the last one before any `.gz`.
pub(crate) fn format_extension(path: &Path) -> Option<String> {
    let name = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
    Some(name.extension()?.to_string_lossy().into_owned())
}

enum Destination {
    /// Something that takes the bytes as they come.
    Stream(File),
    TemporaryFile(TemporaryFile),
}

impl Destination {
    fn open(path: &Path) -> Result<Self> {
        // This comes first, so that a loop of links, or a link that the system forbids, is not followed.
        let found = match fs::metadata(path) {
            Ok(found) => Some(found),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        let target = follow_links(path);
        if let Some(stream) = stream::open(&target) {
            return Ok(Self::Stream(stream?));
        }
        let Some(found) = found else {
            let names_folder = target.to_string_lossy().ends_with(path::is_separator);
            if names_folder || target.file_name().is_none() {
                return Err(io::Error::new(io::ErrorKind::IsADirectory, "this is no name for a file").into());
            }
            return TemporaryFile::begin(target, None).map(Self::TemporaryFile);
        };
        // Opening reports a folder or a read-only file, which renaming would not respect.
        let old = File::options().write(true).open(path)?;
        if found.is_file() {
            TemporaryFile::begin(target, Some(found)).map(Self::TemporaryFile)
        } else {
            Ok(Self::Stream(old))
        }
    }
}

/// Where a chain of links ends, whether or not anything is there. A link to an open stream ends it,
/// since the file behind that is not ours to replace.
fn follow_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) if !stream::is_descriptor(&path) => path = folder_of(&path).join(next),
            _ => break,
        }
    }
    path
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn fill<T>(destination: Destination, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let file = match &destination {
        Destination::Stream(stream) => stream,
        Destination::TemporaryFile(temporary) => temporary.file(),
    };
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    let value = write(&mut writer)?;
    writer.into_inner().map_err(io::IntoInnerError::into_error)?;
    if let Destination::TemporaryFile(temporary) = destination {
        temporary.publish()?;
    }
    Ok(value)
}
