//! PNG, written a row at a time.

use std::io::{self, Write};

use crate::render::raster::canvas::Canvas;
use crate::render::raster::palette::{self, Palette};
use crate::runtime::legend::Legend;
use crate::runtime::{Error, Progress, Result};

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
    encoder.set_palette(palette.bytes());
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
    let mut written = 0;
    canvas.each_pixel_row(canvas.area(), palette::LINE, |pixels| {
        stream.write_all(pixels)?;
        written += 1;
        progress.set_fraction(f64::from(written) / canvas.height() as f64);
        progress.check()
    })?;
    stream.finish().map_err(failure)?;
    writer.finish().map_err(failure)
}

fn failure(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
