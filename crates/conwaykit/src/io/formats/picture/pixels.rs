//! A picture as levels of grey, and its decoding from PNG and GIF.

use std::io::Cursor;

use crate::render::CELL_SIZE_KEYWORD;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

const MAX_PIXELS: u128 = 1 << 30;
pub(super) const WHITE: u8 = 255;

pub(super) struct Pixels {
    pub(super) width: usize,
    pub(super) height: usize,
    /// From 0 for black, in row order.
    pub(super) greys: Vec<u8>,
    /// The side of a cell, if the file says what that is.
    pub(super) cell_size: Option<usize>,
}

impl Pixels {
    /// No pixels yet, once it is sure that they fit. The decoder itself takes `decoder_bytes` for each.
    pub(super) fn new(width: usize, height: usize, decoder_bytes: u8, options: &Options) -> Result<Self> {
        let (pixels, picture) =
            (width as u128 * height as u128, format!("a picture {width} pixels wide and {height} high"));
        if pixels == 0 {
            return Err(Error::invalid(format!("{picture} has no cells")));
        }
        if pixels > MAX_PIXELS {
            return Err(Error::too_large(format!("{picture} is past the limit of 2^30 pixels")));
        }
        options.check_memory(pixels * (2 + u128::from(decoder_bytes)), picture)?;
        Ok(Self { width, height, greys: Vec::new(), cell_size: None })
    }

    pub(super) fn row(&self, y: usize) -> &[u8] {
        &self.greys[y * self.width..][..self.width]
    }
}

/// How light a pixel looks on white paper. Its samples are grey, or red, green and blue, and then perhaps opacity.
pub(super) fn grey_of(samples: &[u8]) -> u8 {
    let sample = |index: usize| u32::from(samples[index]);
    let grey = if samples.len() < 3 { sample(0) } else { (77 * sample(0) + 150 * sample(1) + 29 * sample(2)) / 256 };
    let opacity = if samples.len().is_multiple_of(2) { sample(samples.len() - 1) } else { 255 };
    (255 - (255 - grey) * opacity / 255) as u8
}

fn damaged(format: &str, error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the {format} picture is cut off or damaged: {error}"))
}

pub(super) fn from_png(content: &[u8], options: &Options) -> Result<Pixels> {
    let failure = |error| match error {
        png::DecodingError::LimitsExceeded => Error::too_large("the PNG picture needs more memory than may be used"),
        error => damaged("PNG", error),
    };
    let limits = png::Limits { bytes: usize::try_from(options.memory()).unwrap_or(usize::MAX) };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(content), limits);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(failure)?;
    let is_interlaced = header.interlaced;
    let mut pixels =
        Pixels::new(header.width as usize, header.height as usize, if is_interlaced { 4 } else { 0 }, options)?;

    let mut reader = decoder.read_info().map_err(failure)?;
    // The decoder panics on such a palette.
    if reader.info().palette.as_ref().is_some_and(|palette| !palette.len().is_multiple_of(3) || palette.len() > 768) {
        return Err(damaged("PNG", "its palette is not a list of up to 256 colours"));
    }
    let stated = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == CELL_SIZE_KEYWORD);
    pixels.cell_size = stated.and_then(|chunk| chunk.text.parse().ok());
    let samples = reader.output_color_type().0.samples();
    if is_interlaced {
        let mut frame = vec![0; pixels.width * pixels.height * samples];
        let length = reader.next_frame(&mut frame).map_err(failure)?.buffer_size();
        pixels.greys.extend(frame[..length].chunks_exact(samples).map(grey_of));
    } else {
        while let Some(row) = reader.next_row().map_err(failure)? {
            pixels.greys.extend(row.data().chunks_exact(samples).map(grey_of));
            options.progress().set_fraction(pixels.greys.len() as f64 / (pixels.width * pixels.height) as f64);
            options.progress().check()?;
        }
    }
    if pixels.greys.len() != pixels.width * pixels.height {
        return Err(damaged("PNG", "its first frame does not fill it"));
    }
    Ok(pixels)
}

/// The first frame.
pub(super) fn from_gif(content: &[u8], options: &Options) -> Result<Pixels> {
    let failure = |error| damaged("GIF", error);
    let mut settings = gif::DecodeOptions::new();
    settings.set_color_output(gif::ColorOutput::RGBA);
    // No frame is then larger than the picture, whose size is checked here.
    settings.check_frame_consistency(true);
    settings.set_memory_limit(gif::MemoryLimit::Unlimited);
    let mut decoder = settings.read_info(content).map_err(failure)?;
    let mut pixels = Pixels::new(decoder.width().into(), decoder.height().into(), 5, options)?;

    let frame = decoder.read_next_frame().map_err(failure)?.ok_or_else(|| damaged("GIF", "it has no frame"))?;
    pixels.greys = vec![WHITE; pixels.width * pixels.height];
    let rows = frame.buffer.chunks_exact(4 * usize::from(frame.width.max(1)));
    for (greys, row) in pixels.greys.chunks_exact_mut(pixels.width).skip(frame.top.into()).zip(rows) {
        options.progress().check()?;
        for (grey, samples) in greys.iter_mut().skip(frame.left.into()).zip(row.chunks_exact(4)) {
            *grey = grey_of(samples);
        }
    }
    Ok(pixels)
}
