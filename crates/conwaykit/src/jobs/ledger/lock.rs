//! Keeping two runs from writing one checkpoint.
//!
//! Each save replaces the checkpoint, which would shed a lock on the file itself. So the lock is on
//! an empty file beside it, `.NAME.lock`. The operating system lets go when a process ends, so a file
//! that a killed run leaves behind stops nobody.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::runtime::{Error, Result};

/// Long enough to outwait a run that only looks at the checkpoint, and is refused itself.
const PATIENCE: Duration = Duration::from_millis(200);
const RETRY_EVERY: Duration = Duration::from_millis(10);

/// The sole right to write a checkpoint, until this is dropped.
#[derive(Debug)]
pub(super) struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    pub(super) fn take(checkpoint: &Path) -> Result<Self> {
        let path = lock_path(checkpoint);
        let clock = Instant::now();
        loop {
            match try_lock(&path) {
                Ok(file) => return Ok(Self { file, path }),
                // Windows refuses to open a lock that is being removed, so any failure is tried again.
                Err(_) if clock.elapsed() < PATIENCE => thread::sleep(RETRY_EVERY),
                Err(TryLockError::WouldBlock) => {
                    let cause = "another run is using this checkpoint: wait for it, or give each run a file of its own";
                    return Err(Error::from(io::Error::new(io::ErrorKind::ResourceBusy, cause)).in_file(checkpoint));
                }
                Err(TryLockError::Error(error)) => {
                    let cause = format!("cannot lock it with {}: {}", path.display(), error.kind());
                    return Err(Error::from(error).because(cause).in_file(checkpoint));
                }
            }
        }
    }
}

/// Beside the file itself, and not beside a link to it.
fn lock_path(checkpoint: &Path) -> PathBuf {
    let checkpoint = fs::canonicalize(checkpoint).or_else(|_| std::path::absolute(checkpoint)).unwrap_or_default();
    let mut name = OsString::from(".");
    name.push(checkpoint.file_name().unwrap_or_default());
    name.push(".lock");
    checkpoint.with_file_name(name)
}

fn try_lock(path: &Path) -> Result<File, TryLockError> {
    let file = File::options().write(true).create(true).truncate(false).open(path).map_err(TryLockError::Error)?;
    match file.try_lock() {
        Err(TryLockError::Error(error)) if has_no_locks(&error) => {}
        locked => locked?,
    }
    let was_removed = file.metadata().map_err(TryLockError::Error)?.len() > 0;
    if was_removed { Err(TryLockError::WouldBlock) } else { Ok(file) }
}

/// Whether the error says that the file system has no locks at all, as some on networks do.
fn has_no_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;

        if matches!(Errno::from_io_error(error), Some(Errno::NOLCK | Errno::NOTSUP)) {
            return true;
        }
    }
    error.kind() == io::ErrorKind::Unsupported
}

impl Drop for Lock {
    fn drop(&mut self) {
        if fs::remove_file(&self.path).is_ok() {
            // Whoever opened the file just before it went must not think that locking it means anything.
            let _ = self.file.set_len(1);
        }
    }
}
