//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::base::error::{Error, Result};

/// Writes a file whole or not at all: if `write` fails, any old file at `path` stays as it was.
///
/// The file is opened before `write` runs, so long work inside `write` is not wasted on a path
/// that cannot be written. A link is followed, and a device or pipe is written in place.
pub fn write_whole<T>(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let path = path.as_ref();
    replace(path, write).map_err(|error| match error.kind() {
        crate::base::error::ErrorKind::Io(_) => error.in_file(path),
        _ => error,
    })
}

/// Refuses a path that [`write_whole`] could not write, so that long work need not be done first.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    // Opening a pipe would wait for its reader, and closing it would tell the reader that all is over.
    if fs::metadata(&path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Ok(());
    }
    write_whole(path, |_| Err(Error::interrupted()))
        .or_else(|error| if error.kind() == crate::base::error::ErrorKind::Interrupted { Ok(()) } else { Err(error) })
}

fn replace<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // Opening reports a folder or a read-only file, which renaming would not respect.
        let file = File::options().write(true).open(path)?;
        if !old.is_file() {
            return write_buffered(&file, write);
        }
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new()
        .prefix(".conwaykit-")
        .make_in(folder, |draft| File::create_new(draft))
        .map_err(|error| io::Error::new(error.kind(), format!("cannot write there: {}", error.kind())))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let value = write_buffered(draft.as_file(), write)?;
    draft.as_file().sync_data()?;
    draft.persist(&target).map_err(|failure| Error::from(failure.error))?;
    Ok(value)
}

fn write_buffered<T>(file: &File, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut writer = BufWriter::with_capacity(1 << 16, file);
    let value = write(&mut writer)?;
    writer.flush()?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        write_whole(&path, |out| Ok(out.write_all(b"old")?)).unwrap();
        let failed: Result<()> = write_whole(&path, |out| {
            out.write_all(&[0; 1 << 20])?;
            Err(Error::interrupted())
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
