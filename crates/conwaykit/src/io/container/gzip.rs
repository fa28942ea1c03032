//! Gzip around any format.
//!
//! A stream may expand to 1 GiB, or to 32 times its own size if that is more. Its start is unpacked
//! once without being kept, so that a bomb is refused before any time or memory goes into parsing it.

use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use crate::runtime::error::{Error, Result};

pub(crate) const MAGIC: &[u8] = &[0x1f, 0x8b];
const FREE_BYTES: u64 = 1 << 30;
const MAX_RATIO: u64 = 32;
/// How much of the packed stream is tried first.
const TRIED_BYTES: u64 = 16 << 20;
/// If a trial gives no more than this, it is kept.
const KEPT_BYTES: u64 = 16 << 20;

/// Refuses packed data, in gzip or zip, that would grow too large.
pub(crate) fn check_expansion(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked > FREE_BYTES.max(packed.saturating_mul(MAX_RATIO)) {
        let limit =
            "a packed file may expand to 1 GiB, or to 32 times its size if that is more, and this one is past that";
        return Err(io::Error::other(Error::too_large(limit)));
    }
    Ok(())
}

struct Counted<T> {
    inner: T,
    bytes: u64,
}

impl<T: Read> Read for Counted<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&count| self.bytes += count as u64)
    }
}

impl<T: Write> Write for Counted<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write(bytes).inspect(|&count| self.bytes += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

fn counted<T>(inner: T) -> Counted<T> {
    Counted { inner, bytes: 0 }
}

/// Packed bytes. An error in fetching them is marked, so that it is not taken for damage.
struct Packed<R>(R);

impl<R: Read> Read for Packed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::new(error.kind(), Error::from(error)))
    }
}

/// Unpacks one member after another. Zeros after a member are padding, as tape archivers add.
struct Unpacker<R> {
    /// Nothing once the last member has ended.
    member: Option<GzDecoder<BufReader<Counted<Packed<R>>>>>,
    unpacked: u64,
}

impl<R: Read> Unpacker<R> {
    fn new(packed: R) -> Self {
        Self { member: Some(GzDecoder::new(BufReader::with_capacity(1 << 15, counted(Packed(packed))))), unpacked: 0 }
    }

    fn start_next_member(&mut self) -> io::Result<()> {
        let Some(member) = &mut self.member else { return Ok(()) };
        let packed = member.get_mut();
        loop {
            let bytes = packed.fill_buf()?;
            match bytes.iter().take_while(|&&byte| byte == 0).count() {
                _ if bytes.is_empty() => {
                    self.member = None;
                    return Ok(());
                }
                0 => break,
                zeros => packed.consume(zeros),
            }
        }
        self.member = self.member.take().map(|member| GzDecoder::new(member.into_inner()));
        Ok(())
    }
}

fn damaged(error: io::Error) -> io::Error {
    if error.get_ref().is_some_and(|inner| inner.is::<Error>()) {
        return error;
    }
    io::Error::other(Error::invalid(format!("the gzip data is cut off or damaged: {error}")))
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer).map_err(damaged)?;
            if count > 0 || buffer.is_empty() {
                self.unpacked += count as u64;
                return check_expansion(member.get_ref().get_ref().bytes, self.unpacked).map(|()| count);
            }
            self.start_next_member()?;
        }
        Ok(0)
    }
}

pub(crate) fn unpack<'a>(mut input: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let (mut start, mut kept) = (Vec::new(), Vec::new());
    let is_whole = (input.by_ref().take(TRIED_BYTES).read_to_end(&mut start)? as u64) < TRIED_BYTES;
    let mut trial = Unpacker::new(&start[..]);
    let rest = trial.by_ref().take(KEPT_BYTES).read_to_end(&mut kept).and_then(|_| {
        // The decoder is several times faster with a large buffer.
        io::copy(&mut BufReader::with_capacity(1 << 18, trial), &mut io::sink())
    });
    match rest.map_err(Error::from) {
        Ok(0) if is_whole => Ok(Box::new(Cursor::new(kept))),
        Err(error) if is_whole || error.kind() == crate::runtime::error::ErrorKind::TooLarge => Err(error),
        _ => Ok(Box::new(Unpacker::new(Cursor::new(start).chain(input)))),
    }
}

/// Refuses to write what could not be read back.
struct Packer<'a>(Counted<GzEncoder<Counted<&'a mut dyn Write>>>);

impl Write for Packer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        // A reader may be a little behind on the packed bytes at the same point.
        check_expansion(self.0.inner.get_ref().bytes.saturating_sub(1 << 20), self.0.bytes).map(|()| count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn pack<T>(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let packer = Packer(counted(GzEncoder::new(counted(out), Compression::default())));
    let mut buffered = BufWriter::with_capacity(1 << 16, packer);
    let value = write(&mut buffered)?;
    buffered.into_inner().map_err(io::IntoInnerError::into_error)?.0.inner.finish()?;
    Ok(value)
}
