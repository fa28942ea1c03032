//! PNG, written a band of rows at a time.
//!
//! The chunks are put together here, since the `png` crate calls the compressor twice for each row, however short.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::render::raster::canvas::Canvas;
use crate::render::raster::palette::{self, Palette};
use crate::runtime::legend::Legend;
use crate::runtime::{Progress, Result};

/// Of zlib's levels.
pub(super) const COMPRESSION: u32 = 3;
/// So few bytes are not worth a code of their own, which takes longer to build than they do to write.
const TINY_BYTES: usize = 1 << 11;
/// About how many bytes are compressed at a time.
const BAND_BYTES: usize = 1 << 15;
/// The filter that leaves a row as it is. The difference between two palette indices means nothing.
pub(super) const AS_IT_IS: u8 = 0;

pub(crate) fn write(
    canvas: &Canvas,
    palette: &Palette,
    legend: &Legend,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let (bits_a_pixel, pack) = packing_for(canvas);
    write_header(out, canvas, bits_a_pixel)?;
    let colours = palette.bytes();
    write_chunk(out, b"PLTE", &[&colours[..colours.len().min(3 << bits_a_pixel)]])?;
    write_legend(out, legend)?;
    let is_tiny = canvas.width() * canvas.height() * usize::from(bits_a_pixel) <= 8 * TINY_BYTES;
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(if is_tiny { 1 } else { COMPRESSION }));
    let (mut band, mut rows) = (Vec::new(), 0);
    canvas.each_pixel_row(canvas.area(), palette::LINE, |pixels| {
        band.push(AS_IT_IS);
        pack(pixels, &mut band);
        rows += 1;
        if band.len() < BAND_BYTES {
            return Ok(());
        }
        encoder.write_all(&band)?;
        band.clear();
        if encoder.get_ref().len() >= BAND_BYTES {
            write_chunk(out, b"IDAT", &[&std::mem::take(encoder.get_mut())])?;
        }
        progress.set_fraction(f64::from(rows) / canvas.height() as f64);
        progress.check()
    })?;
    progress.check()?;
    encoder.write_all(&band)?;
    write_chunk(out, b"IDAT", &[&encoder.finish()?])?;
    write_chunk(out, b"IEND", &[])
}

/// Starts a file whose pixels are indices into a palette.
pub(super) fn write_header(out: &mut dyn Write, canvas: &Canvas, bits_a_pixel: u8) -> Result<()> {
    const INDEXED: u8 = 3;
    out.write_all(b"\x89PNG\r\n\x1a\n")?;
    let size = [canvas.width(), canvas.height()].map(|length| (length as u32).to_be_bytes());
    write_chunk(out, b"IHDR", &[size.as_flattened(), &[bits_a_pixel, INDEXED, 0, 0, 0]])
}

pub(super) fn write_legend(out: &mut dyn Write, legend: &Legend) -> Result<()> {
    for (keyword, text) in legend.texts() {
        // The longer gap says that the text is not compressed, and has neither a language nor a translated keyword.
        let (name, gap): (_, &[u8]) = if text.is_ascii() { (b"tEXt", &[0]) } else { (b"iTXt", &[0; 5]) };
        write_chunk(out, name, &[keyword.as_bytes(), gap, text.as_bytes()])?;
    }
    Ok(())
}

pub(super) fn write_chunk(out: &mut dyn Write, name: &[u8; 4], parts: &[&[u8]]) -> Result<()> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    out.write_all(&(length as u32).to_be_bytes())?;
    let mut checksum = crc32fast::Hasher::new();
    for part in [&name[..]].iter().chain(parts) {
        checksum.update(part);
        out.write_all(part)?;
    }
    Ok(out.write_all(&checksum.finalize().to_be_bytes())?)
}

/// Adds a row of pixels to some bytes.
type Pack = fn(&[u8], &mut Vec<u8>);

/// The fewest bits that hold any of its pixels. Compressing takes most of the time, and there is then less to compress.
fn packing_for(canvas: &Canvas) -> (u8, Pack) {
    let has_text = !canvas.texts.is_empty() || canvas.counter.is_some();
    match canvas.indices.iter().copied().fold(if canvas.lined { palette::LINE } else { 0 }, u8::max) {
        0..2 if !has_text => (1, pack::<8>),
        0..4 if !has_text => (2, pack::<4>),
        0..16 if !has_text => (4, pack::<2>),
        _ => (8, pack::<1>),
    }
}

/// Puts so many `PIXELS` in each byte, the first in its highest bits.
pub(super) fn pack<const PIXELS: usize>(pixels: &[u8], bytes: &mut Vec<u8>) {
    // In one product, every pixel lands in its place in the top byte.
    let spread: u64 = (0..PIXELS).map(|place| 1 << (64 - 8 * place - (place + 1) * 8 / PIXELS)).sum();
    let byte_of = |pixels: &[u8; PIXELS]| {
        let mut eight = [0; 8];
        eight[..PIXELS].copy_from_slice(pixels);
        (u64::from_le_bytes(eight).wrapping_mul(spread) >> 56) as u8
    };
    let (whole, rest) = pixels.as_chunks::<PIXELS>();
    bytes.extend(whole.iter().map(byte_of));
    if !rest.is_empty() {
        bytes.push(byte_of(&std::array::from_fn(|place| rest.get(place).copied().unwrap_or(0))));
    }
}
