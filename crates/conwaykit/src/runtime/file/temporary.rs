//! A file that is being written, and how it takes the place of the old one.
//!
//! A temporary file has no name until it is whole, so nothing stays behind however the process ends. It is
//! then renamed over the old file. Where that would change more than the contents (the old file has
//! other names, or an owner that we cannot give the new one), or where the system refuses it (a
//! mounted file, a folder that is not ours), the whole temporary file is copied into the old file instead.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::folder_of;
use crate::runtime::error::{Error, Result};

pub(super) struct TemporaryFile {
    file: File,
    target: PathBuf,
    /// What is known of the file at the target. It is not held open, or Windows would not rename over it.
    old: Option<Box<Metadata>>,
}

impl TemporaryFile {
    pub(super) fn begin(target: PathBuf, old: Option<Metadata>) -> Result<Self> {
        let mut file = tempfile::tempfile_in(folder_of(&target));
        if file.is_err() && old.is_some() {
            file = tempfile::tempfile();
        }
        match file {
            Ok(file) => Ok(Self { file, target, old: old.map(Box::new) }),
            Err(error) => {
                let reason = format!("cannot write there: {}", error.kind());
                Err(Error::from(error).because(reason))
            }
        }
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    pub(super) fn publish(self) -> io::Result<()> {
        sync(&self.file)?;
        let Some(old) = &self.old else { return self.rename(None) };
        if !has_other_names(old) && self.rename(Some(old)).is_ok() {
            return Ok(());
        }
        overwrite(&File::options().write(true).open(&self.target)?, &self.file)
    }

    /// Puts the temporary file at the target in one step, with the owner and permissions of `like`.
    fn rename(&self, like: Option<&Metadata>) -> io::Result<()> {
        let folder = folder_of(&self.target);
        // The temporary file takes them before it has a name, so that a private file is never open to others.
        let adopt = |file: &File| like.map_or(Ok(()), |like| take_on(file, like));
        adopt(&self.file)?;
        let named = match link(&self.file, folder) {
            Ok(named) => named,
            Err(_) => {
                let copy = make_named(folder, |name| File::create_new(name))?;
                adopt(copy.as_file())?;
                copy_range(&self.file, copy.as_file(), 0, u64::MAX)?;
                sync(copy.as_file())?;
                copy.into_temp_path()
            }
        };
        named.persist(&self.target).map_err(|failure| failure.error)
    }
}

fn make_named<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".conwaykit-").make_in(folder, make)
}

/// Gives a nameless file a name in the folder.
#[cfg(target_os = "linux")]
fn link(file: &File, folder: &Path) -> io::Result<TempPath> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
    let named = make_named(folder, |name| Ok(linkat(CWD, &nameless, CWD, name, AtFlags::SYMLINK_FOLLOW)?))?;
    Ok(named.into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<TempPath> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Copies the temporary file into the old file. What lies past the old end goes first, so that a full disk
/// is met while the old contents are still whole.
fn overwrite(old: &File, temporary: &File) -> io::Result<()> {
    let old_length = old.metadata()?.len();
    if let Err(error) = copy_range(temporary, old, old_length, u64::MAX) {
        old.set_len(old_length)?;
        return Err(error);
    }
    copy_range(temporary, old, 0, old_length)?;
    old.set_len(temporary.metadata()?.len())?;
    sync(old)
}

/// Waits until the file is on the disk.
fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_data();
    // There it asks for `F_FULLFSYNC`, which a network share may lack. A plain `fsync` is then all that can be had.
    #[cfg(target_vendor = "apple")]
    if let Err(error) = &synced {
        use rustix::io::Errno;

        if matches!(Errno::from_io_error(error), Some(Errno::NOTSUP | Errno::OPNOTSUPP | Errno::NOTTY | Errno::INVAL)) {
            return Ok(rustix::fs::fsync(file)?);
        }
    }
    synced
}

/// Copies up to `length` bytes from `start` to the same place in the other file.
fn copy_range(mut from: &File, mut to: &File, start: u64, length: u64) -> io::Result<()> {
    from.seek(SeekFrom::Start(start))?;
    to.seek(SeekFrom::Start(start))?;
    io::copy(&mut from.take(length), &mut to).map(drop)
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// Gives the file the owner, group and permissions of another.
fn take_on(file: &File, like: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        let own = file.metadata()?;
        if (own.uid(), own.gid()) != (like.uid(), like.gid()) {
            fchown(file, Some(like.uid()), Some(like.gid()))?;
        }
    }
    file.set_permissions(like.permissions())
}
