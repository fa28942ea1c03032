//! Where bytes come from: files, pipes that may keep us waiting, and streams that must be held whole.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::runtime::{Options, Progress, Result};

/// The first bytes, and the whole input again.
pub(crate) fn peek<'a>(mut input: impl Read + 'a, count: usize) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::with_capacity(count);
    input.by_ref().take(count as u64).read_to_end(&mut start)?;
    // A terminal that has said that it has ended must not be asked again.
    let rest = input.take(if start.len() < count { 0 } else { u64::MAX });
    Ok((start.clone(), Box::new(Cursor::new(start).chain(rest))))
}

/// All of an input, for a decoder that has to seek in it.
pub(crate) fn read_whole(mut input: impl Read, what: &str, options: &Options) -> Result<Vec<u8>> {
    const CHUNK: u64 = 1 << 20;
    let mut bytes = Vec::new();
    while input.by_ref().take(CHUNK).read_to_end(&mut bytes)? as u64 == CHUNK {
        options.progress().check()?;
        options.check_memory(2 * bytes.len() as u128, what)?;
    }
    Ok(bytes)
}

/// Opens a file. Waiting for a pipe's writer, or for its next bytes, ends when the work is cancelled.
pub(crate) fn open<'a>(path: &Path, progress: &'a Progress) -> io::Result<Box<dyn Read + 'a>> {
    #[cfg(target_os = "linux")]
    if std::os::unix::fs::FileTypeExt::is_fifo(&path.metadata()?.file_type()) {
        return Ok(Box::new(pipe::Pipe::open(path, progress)?));
    }
    #[cfg(not(target_os = "linux"))]
    let _ = progress;
    Ok(Box::new(File::open(path)?))
}

/// Only on Linux does `poll` wait for the first writer of a named pipe.
#[cfg(target_os = "linux")]
mod pipe {
    use std::fs::File;
    use std::io::{self, Read};
    use std::path::Path;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{Mode, OFlags};
    use rustix::io::Errno;

    use crate::runtime::progress::Progress;

    const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

    pub(crate) struct Pipe<'a> {
        file: File,
        progress: &'a Progress,
    }

    impl<'a> Pipe<'a> {
        pub(crate) fn open(path: &Path, progress: &'a Progress) -> io::Result<Self> {
            let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
            Ok(Self { file: rustix::fs::open(path, flags, Mode::empty())?.into(), progress })
        }
    }

    impl Read for Pipe<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                self.progress.check().map_err(io::Error::other)?;
                match poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&TICK)) {
                    Ok(0) | Err(Errno::INTR) => continue,
                    ready => ready?,
                };
                match self.file.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    outcome => return outcome,
                }
            }
        }
    }
}
