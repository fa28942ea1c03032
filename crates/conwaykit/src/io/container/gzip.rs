//! Gzip around any format.
//!
//! A stream may expand to 1 GiB, or to 32 times its own size if that is more. One that ends by giving a size past
//! that is refused at its start, and any other when it gets there.

use std::io::{self, BufRead, BufReader, BufWriter, Chain, Cursor, Read, Take, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use crate::runtime::{Error, Result};

pub(crate) const MAGIC: &[u8] = &[0x1f, 0x8b];
const FREE_BYTES: u64 = 1 << 30;
const MAX_RATIO: u64 = 32;
/// How far ahead the end of a stream is sought.
const READ_AHEAD: u64 = 16 << 20;

/// Refuses packed data, in gzip or zip, that would grow too large.
pub(crate) fn check_expansion(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked > FREE_BYTES.max(packed.saturating_mul(MAX_RATIO)) {
        let limit =
            "a packed file may expand to 1 GiB, or to 32 times its size if that is more, and this one is past that";
        return Err(io::Error::other(Error::too_large(limit)));
    }
    Ok(())
}

/// The outer [`Take`] only counts the bytes, down from `u64::MAX`.
type Packed<R> = BufReader<Take<Chain<Cursor<Vec<u8>>, Take<R>>>>;

/// Unpacks one member after another. Zeros after a member are padding, as tape archivers add.
pub(crate) struct Unpacker<R> {
    /// Nothing once the last member has ended.
    member: Option<GzDecoder<Packed<R>>>,
    unpacked: u64,
    /// The size of its start, and the unpacked size that the last four bytes give if that start is all of it.
    stated: [u64; 2],
    /// Whether the input ended within a member.
    pub(crate) is_cut_off: bool,
}

impl<R: Read> Unpacker<R> {
    pub(crate) fn new(input: R) -> io::Result<Self> {
        let (mut start, mut rest) = (Vec::new(), input.take(READ_AHEAD));
        rest.read_to_end(&mut start)?;
        let is_whole = rest.limit() > 0;
        rest.set_limit(if is_whole { 0 } else { u64::MAX });
        let size: u64 = start.last_chunk().filter(|_| is_whole).map_or(0, |&size| u32::from_le_bytes(size).into());
        // Deflate packs no tighter than this.
        let stated = [start.len() as u64, if size <= 1032 * start.len() as u64 { size } else { 0 }];
        let member = GzDecoder::new(BufReader::with_capacity(1 << 15, Cursor::new(start).chain(rest).take(u64::MAX)));
        Ok(Self { member: Some(member), unpacked: 0, stated, is_cut_off: false })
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

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            match member.read(buffer) {
                Ok(0) if !buffer.is_empty() => self.start_next_member()?,
                Ok(count) => {
                    self.unpacked += count as u64;
                    let packed = u64::MAX - member.get_ref().get_ref().limit();
                    // The last bytes of a stream that is cut off are no size, so they count only if it does swell.
                    if self.unpacked > packed * MAX_RATIO {
                        check_expansion(self.stated[0], self.stated[1])?;
                    }
                    return check_expansion(packed, self.unpacked).map(|()| count);
                }
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    (self.member, self.is_cut_off) = (None, true)
                }
                Err(error) if error.kind() == io::ErrorKind::InvalidInput && error.raw_os_error().is_none() => {
                    return Err(io::Error::other(Error::invalid(format!("the gzip data is damaged: {error}"))));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(0)
    }
}

/// Refuses to write what could not be read back.
struct Packer<'a> {
    /// Its output is passed on after each write, so that it can be counted.
    encoder: GzEncoder<Vec<u8>>,
    out: &'a mut dyn Write,
    packed: u64,
    unpacked: u64,
}

impl Write for Packer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.encoder.write(bytes)?;
        let packed = std::mem::take(self.encoder.get_mut());
        self.out.write_all(&packed)?;
        self.packed += packed.len() as u64;
        self.unpacked += count as u64;
        // A reader may be a little behind on the packed bytes at the same point.
        check_expansion(self.packed.saturating_sub(1 << 20), self.unpacked).map(|()| count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn pack<T>(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let packer = Packer { encoder: GzEncoder::new(Vec::new(), Compression::default()), out, packed: 0, unpacked: 0 };
    let mut buffered = BufWriter::with_capacity(1 << 16, packer);
    let value = write(&mut buffered)?;
    let packer = buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
    packer.out.write_all(&packer.encoder.finish()?)?;
    Ok(value)
}
