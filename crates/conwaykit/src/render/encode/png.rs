//! PNG, written a row at a time.

use std::io::{self, Write};

use crate::render::raster::canvas::Canvas;
use crate::render::raster::palette::{self, Palette};
use crate::runtime::legend::Legend;
use crate::runtime::{Error, Progress, Result};

/// Of zlib's levels.
const COMPRESSION: u8 = 3;
/// So few bytes are not worth a code of their own, which takes longer to build than they do to write.
const TINY_BYTES: usize = 1 << 11;

pub(crate) fn write(
    canvas: &Canvas,
    palette: &Palette,
    legend: &Legend,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<()> {
    let mut out = FailureKeeper { out, failure: None };
    let encoded = encode(canvas, palette, legend, &mut out, progress);
    match out.failure {
        Some(failure) => Err(failure.into()),
        None => encoded,
    }
}

/// Keeps the first failure to write, of which the encoder would pass on only the text.
struct FailureKeeper<'a> {
    out: &'a mut dyn Write,
    failure: Option<io::Error>,
}

impl FailureKeeper<'_> {
    fn keep(&mut self, error: io::Error) -> io::Error {
        let kind = error.kind();
        self.failure.get_or_insert(error);
        kind.into()
    }
}

impl Write for FailureKeeper<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes).map_err(|error| self.keep(error))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|error| self.keep(error))
    }
}

fn encode(canvas: &Canvas, palette: &Palette, legend: &Legend, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let mut encoder = png::Encoder::new(out, canvas.width() as u32, canvas.height() as u32);
    encoder.set_color(png::ColorType::Indexed);
    let (depth, pack) = packing_for(canvas);
    encoder.set_depth(depth);
    encoder.set_palette(Vec::from_iter(palette.bytes().into_iter().take(3 << depth as u8)));
    let is_tiny = canvas.width() * canvas.height() * depth as usize <= 8 * TINY_BYTES;
    encoder.set_deflate_compression(png::DeflateCompression::Level(if is_tiny { 1 } else { COMPRESSION }));
    // The difference between two palette indices means nothing, so filters only hinder.
    encoder.set_filter(png::Filter::NoFilter);
    for (keyword, text) in legend.texts() {
        match text.is_ascii() {
            true => encoder.add_text_chunk(keyword.to_owned(), text).map_err(failure)?,
            false => encoder.add_itxt_chunk(keyword.to_owned(), text).map_err(failure)?,
        }
    }
    let mut writer = encoder.write_header().map_err(failure)?;
    let mut stream = writer.stream_writer().map_err(failure)?;
    let (mut written, mut bytes) = (0, Vec::new());
    canvas.each_pixel_row(canvas.area(), palette::LINE, |pixels| {
        pack(pixels, &mut bytes);
        stream.write_all(&bytes)?;
        written += 1;
        progress.set_fraction(f64::from(written) / canvas.height() as f64);
        progress.check()
    })?;
    stream.finish().map_err(failure)?;
    writer.finish().map_err(failure)
}

/// Replaces some bytes with a row of pixels.
type Pack = fn(&[u8], &mut Vec<u8>);

/// The fewest bits that hold any of its pixels. Compressing takes most of the time, and there is then less to compress.
fn packing_for(canvas: &Canvas) -> (png::BitDepth, Pack) {
    let has_text = !canvas.texts.is_empty() || canvas.counter.is_some();
    match canvas.indices.iter().copied().fold(if canvas.lined { palette::LINE } else { 0 }, u8::max) {
        0..2 if !has_text => (png::BitDepth::One, pack::<8>),
        0..4 if !has_text => (png::BitDepth::Two, pack::<4>),
        0..16 if !has_text => (png::BitDepth::Four, pack::<2>),
        _ => (png::BitDepth::Eight, pack::<1>),
    }
}

/// Puts so many `PIXELS` in each byte, the first in its highest bits.
pub(super) fn pack<const PIXELS: usize>(pixels: &[u8], bytes: &mut Vec<u8>) {
    let byte_of =
        |pixels: &[u8]| (1..).zip(pixels).fold(0, |byte, (place, pixel)| byte | pixel << (8 - place * 8 / PIXELS));
    let (whole, rest) = pixels.as_chunks::<PIXELS>();
    bytes.clear();
    bytes.extend(whole.iter().map(|pixels| byte_of(pixels)));
    bytes.extend((!rest.is_empty()).then(|| byte_of(rest)));
}

fn failure(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
