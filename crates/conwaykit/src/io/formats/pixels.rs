//! A picture as a level for each pixel, and its decoding from PNG, GIF and Netpbm.

use std::fmt::Display;
use std::io::Cursor;

use image::ImageDecoder;
use image::codecs::pnm::{PnmDecoder, SampleEncoding};

use crate::runtime::legend::Legend;
use crate::runtime::{Error, Options, Result};

const MAX_PIXELS: u128 = 1 << 30;
pub(crate) const WHITE: u8 = 255;

pub(crate) struct Pixels {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Greys from 0 for black, in row order. If the legend has the colours of many states, these are the states.
    pub(crate) levels: Vec<u8>,
    pub(crate) legend: Legend,
}

impl Pixels {
    /// No pixels yet, once it is sure that they fit. The decoder itself takes `decoder_bytes` for each.
    fn new(width: u32, height: u32, decoder_bytes: u8, options: &Options) -> Result<Self> {
        let pixels = u128::from(width) * u128::from(height);
        let picture = format!("a picture {width} pixels wide and {height} high");
        if pixels == 0 {
            return Err(Error::invalid(format!("{picture} has no cells")));
        }
        if pixels > MAX_PIXELS {
            return Err(Error::too_large(format!("{picture} is past the limit of 2^30 pixels")));
        }
        options.check_memory(pixels * (2 + u128::from(decoder_bytes)), picture)?;
        Ok(Self { width: width as usize, height: height as usize, levels: Vec::new(), legend: Legend::default() })
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.levels[y * self.width..][..self.width]
    }

    /// The level of a pixel with these samples, of a byte each.
    #[inline]
    fn level_of(legend: &Legend, pixel: &[u8]) -> u8 {
        match legend.colours[..] {
            [dead, live] if grey_of(&live) > grey_of(&dead) => !grey_of(pixel),
            [] | [_, _] => grey_of(pixel),
            ref colours => {
                let rgb = if pixel.len() < 3 { &[pixel[0]; 3] } else { &pixel[..3] };
                // No palette has room for as many states as the level of a stray colour.
                colours.iter().position(|colour| colour == rgb).map_or(WHITE - 1, |state| state as u8)
            }
        }
    }

    /// Adds pixels that have so many samples, of a byte each.
    fn add(&mut self, bytes: &[u8], samples: usize) {
        self.levels.extend(bytes.chunks_exact(samples).map(|pixel| Self::level_of(&self.legend, pixel)));
    }

    /// Adds rows in which a byte holds so many `PIXELS`, whose levels it finds in a table.
    fn add_packed<const PIXELS: usize>(&mut self, bytes: &[u8], table: &[[u8; 8]; 256]) {
        for row in bytes.chunks(self.width.div_ceil(PIXELS)) {
            let start = self.levels.len();
            self.levels.resize(start + row.len() * PIXELS, 0);
            for (levels, &byte) in self.levels[start..].chunks_exact_mut(PIXELS).zip(row) {
                levels.copy_from_slice(&table[usize::from(byte)][..PIXELS]);
            }
            self.levels.truncate(start + self.width);
        }
    }

    /// The same for samples of two bytes. The smallest values stay apart, since they may be states.
    fn add_wide(&mut self, bytes: &[u8], samples: usize, value_of: fn([u8; 2]) -> u16) {
        let narrowed = |value: u16| (value >> 8).max(value.min(31)) as u8;
        for row in bytes.chunks(2 * samples * self.width) {
            let row: Vec<_> = row.as_chunks().0.iter().map(|&sample| narrowed(value_of(sample))).collect();
            self.add(&row, samples);
        }
    }
}

/// How light a pixel looks on white paper. Its samples are grey, or red, green and blue, and then perhaps opacity.
fn grey_of(samples: &[u8]) -> u8 {
    let sample = |index: usize| u32::from(samples[index]);
    let grey = if samples.len() < 3 { sample(0) } else { (77 * sample(0) + 150 * sample(1) + 29 * sample(2)) / 256 };
    let opacity = if samples.len().is_multiple_of(2) { sample(samples.len() - 1) } else { 255 };
    (255 - (255 - grey) * opacity / 255) as u8
}

fn damaged(format: &str, error: impl Display) -> Error {
    Error::invalid(format!("the {format} picture is cut off or damaged: {error}"))
}

pub(crate) fn from_png(content: &[u8], options: &Options) -> Result<Pixels> {
    let failure = |error| match error {
        png::DecodingError::LimitsExceeded => Error::too_large("the PNG picture needs more memory than may be used"),
        error => damaged("PNG", error),
    };
    let limits = png::Limits { bytes: usize::try_from(options.memory()).unwrap_or(usize::MAX) };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(content), limits);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(failure)?;
    let (is_interlaced, is_wide) = (header.interlaced, header.bit_depth == png::BitDepth::Sixteen);
    let frame_bytes = if is_interlaced { 4 << u8::from(is_wide) } else { 0 };
    let mut pixels = Pixels::new(header.width, header.height, frame_bytes, options)?;
    // Looking up whole bytes is far quicker than expanding each pixel to a colour.
    let is_packed = !is_wide && header.color_type.samples() == 1;
    if !is_packed {
        decoder.set_transformations(png::Transformations::EXPAND);
    }

    let mut reader = decoder.read_info().map_err(failure)?;
    if reader.info().palette.as_ref().is_some_and(|palette| !palette.len().is_multiple_of(3) || palette.len() > 768) {
        return Err(damaged("PNG", "its palette is not a list of up to 256 colours"));
    }
    pixels.legend = Legend::in_png(reader.info());
    let samples = reader.output_color_type().0.samples();
    let table = is_packed.then(|| levels_of_bytes(reader.info(), &pixels.legend)).transpose()?;
    let depth = reader.info().bit_depth;
    let add = |pixels: &mut Pixels, bytes: &[u8]| match (&table, depth) {
        (Some(table), png::BitDepth::One) => pixels.add_packed::<8>(bytes, table),
        (Some(table), png::BitDepth::Two) => pixels.add_packed::<4>(bytes, table),
        (Some(table), png::BitDepth::Four) => pixels.add_packed::<2>(bytes, table),
        (Some(table), _) => pixels.add_packed::<1>(bytes, table),
        (None, png::BitDepth::Sixteen) => pixels.add_wide(bytes, samples, u16::from_be_bytes),
        (None, _) => pixels.add(bytes, samples),
    };
    if is_interlaced {
        let mut frame = vec![0; pixels.width * pixels.height * usize::from(frame_bytes)];
        let length = reader.next_frame(&mut frame).map_err(failure)?.buffer_size();
        add(&mut pixels, &frame[..length]);
    } else {
        while let Some(row) = reader.next_row().map_err(failure)? {
            add(&mut pixels, row.data());
            options.progress().set_fraction(pixels.levels.len() as f64 / (pixels.width * pixels.height) as f64);
            options.progress().check()?;
        }
    }
    if pixels.levels.len() != pixels.width * pixels.height {
        return Err(damaged("PNG", "its first frame does not fill it"));
    }
    Ok(pixels)
}

/// The levels of the pixels in each byte of a PNG that has greys or a palette.
fn levels_of_bytes(info: &png::Info<'_>, legend: &Legend) -> Result<[[u8; 8]; 256]> {
    let (bits, transparency) = (info.bit_depth as usize, info.trns.as_deref().unwrap_or_default());
    let last = (1 << bits) - 1;
    let palette = match info.color_type {
        png::ColorType::Indexed => Some(info.palette.as_ref().ok_or_else(|| damaged("PNG", "it has no palette"))?),
        _ => None,
    };
    let level_of = |value: usize| match palette {
        Some(palette) => {
            let [red, green, blue] = palette.as_chunks().0.get(value).copied().unwrap_or_default();
            Pixels::level_of(legend, &[red, green, blue, transparency.get(value).copied().unwrap_or(u8::MAX)])
        }
        None => {
            let opacity = if transparency.last() == Some(&(value as u8)) { 0 } else { u8::MAX };
            Pixels::level_of(legend, &[(value * 255 / last) as u8, opacity])
        }
    };
    let (levels, mut table) = (Vec::from_iter((0..=last).map(level_of)), [[0; 8]; 256]);
    for (byte, pixels) in table.iter_mut().enumerate() {
        (1..=8 / bits).zip(pixels).for_each(|(place, level)| *level = levels[byte >> (8 - place * bits) & last]);
    }
    Ok(table)
}

/// The first frame.
pub(crate) fn from_gif(content: &[u8], options: &Options) -> Result<Pixels> {
    let failure = |error| damaged("GIF", error);
    let mut settings = gif::DecodeOptions::new();
    settings.set_color_output(gif::ColorOutput::RGBA);
    // No frame is then larger than the picture, whose size is checked here.
    settings.check_frame_consistency(true);
    settings.set_memory_limit(gif::MemoryLimit::Unlimited);
    let mut decoder = settings.read_info(content).map_err(failure)?;
    let mut pixels = Pixels::new(decoder.width().into(), decoder.height().into(), 5, options)?;

    pixels.legend = Legend::in_gif(content);
    let frame = decoder.read_next_frame().map_err(failure)?.ok_or_else(|| damaged("GIF", "it has no frame"))?;
    pixels.levels = vec![WHITE; pixels.width * pixels.height];
    let rows = frame.buffer.chunks_exact(4 * usize::from(frame.width.max(1)));
    for (greys, row) in pixels.levels.chunks_exact_mut(pixels.width).skip(frame.top.into()).zip(rows) {
        options.progress().check()?;
        for (grey, samples) in greys.iter_mut().skip(frame.left.into()).zip(row.chunks_exact(4)) {
            *grey = Pixels::level_of(&pixels.legend, samples);
        }
    }
    Ok(pixels)
}

/// The header of a PBM, PGM or PPM picture, if the content starts with one. A title such as `P2` is none.
fn netpbm_header<'a, 'b>(content: &'a mut &'b [u8]) -> Option<PnmDecoder<&'a mut &'b [u8]>> {
    let [b'P', _, b'#' | b' ' | b'\t' | b'\n' | b'\x0c' | b'\r', ..] = content else { return None };
    PnmDecoder::new(content).ok().filter(|decoder| decoder.total_bytes() > 0)
}

/// Whether the content starts as a Netpbm picture whose pixels are text, or as one whose pixels are bytes.
pub(crate) fn is_netpbm(mut content: &[u8], is_text: bool) -> bool {
    let header = netpbm_header(&mut content);
    header.is_some_and(|header| (header.subtype().sample_encoding() == SampleEncoding::Ascii) == is_text)
}

/// As [`from_netpbm`], for pixels that are text. The decoder itself takes comments only in the header.
pub(crate) fn from_netpbm_text(text: &str, options: &Options) -> Result<Pixels> {
    let mut content = String::new();
    for line in text.trim_start().lines() {
        content.extend([line.split('#').next().unwrap_or_default(), "\n"]);
    }
    from_netpbm(content.as_bytes(), options)
}

pub(crate) fn from_netpbm(mut content: &[u8], options: &Options) -> Result<Pixels> {
    let is_text = is_netpbm(content, true);
    let decoder = netpbm_header(&mut content).ok_or_else(|| Error::invalid("this is not a PBM, PGM or PPM picture"))?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let mut pixels = Pixels::new(width, height, colour.bytes_per_pixel(), options)?;
    let mut bytes = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut bytes).map_err(|error| damaged("Netpbm", error))?;
    if is_text && content.trim_ascii_start().first().is_some_and(u8::is_ascii_digit) {
        return Err(Error::invalid(format!("the Netpbm picture has more than its {width} by {height} pixels")));
    }
    if colour.bytes_per_pixel() == colour.channel_count() {
        pixels.add(&bytes, colour.channel_count().into());
    } else {
        pixels.add_wide(&bytes, colour.channel_count().into(), u16::from_ne_bytes);
    }
    Ok(pixels)
}
