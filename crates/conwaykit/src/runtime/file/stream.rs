//! Paths that name a stream which is already open, such as `/dev/stdout`.
//!
//! The shell may have pointed the stream at a file, to add to it or to share it among commands. So
//! the bytes go to the stream, and that file is neither replaced nor written from its start.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::folder_of;

/// Whether the path is an entry in a process's list of open files.
pub(super) fn is_descriptor(path: &Path) -> bool {
    let Ok(folder) = fs::canonicalize(folder_of(path)) else { return false };
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// The stream that the path names, if it names one.
pub(super) fn open(path: &Path) -> Option<io::Result<File>> {
    if !is_descriptor(path) {
        return None;
    }
    #[cfg(unix)]
    if let Some(stream) = standard_stream(path) {
        return Some(stream);
    }
    Some(File::options().append(true).open(path))
}

/// A copy of standard output or standard error, which shares its position with whoever else writes there.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<io::Result<File>> {
    use std::io::Write;
    use std::os::fd::AsFd;

    let folder = fs::canonicalize(folder_of(path)).ok()?;
    let is_own = ["/dev/fd", "/proc/self/fd"].iter().any(|own| fs::canonicalize(own).is_ok_and(|own| own == folder));
    if !is_own {
        return None;
    }
    let copy = match path.file_name()?.to_str()? {
        "1" => io::stdout().flush().and_then(|()| io::stdout().as_fd().try_clone_to_owned()),
        "2" => io::stderr().as_fd().try_clone_to_owned(),
        _ => return None,
    };
    Some(copy.map(File::from))
}
