//! GIF, written as the frames arrive.

use std::io::{self, Write};

use super::patch::{Patch, PatchFile};
use super::{Header, lzw};
use crate::render::raster::palette::UNCHANGED;
use crate::runtime::{Error, Result};

pub(super) struct Gif<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    /// Hundredths of a second that each frame is shown.
    delay: u16,
    has_frames: bool,
}

impl<'a> Gif<'a> {
    pub(super) fn new(header: &Header, out: &'a mut dyn Write) -> Result<Self> {
        let Header { canvas, palette, legend, delay, .. } = header;
        let (width, height) = (canvas.width() as u16, canvas.height() as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &palette.bytes()).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        encoder.write_raw_extension(gif::Extension::Comment.into(), &[&legend.comment()]).map_err(failure)?;
        Ok(Self { encoder, delay: ((delay.as_millis() + 5) / 10) as u16, has_frames: false })
    }
}

impl PatchFile for Gif<'_> {
    fn compressor(&self) -> fn(&Patch) -> Vec<u8> {
        lzw::compress
    }

    fn write(&mut self, patch: &Patch, compressed: Vec<u8>) -> Result<()> {
        let [left, top, width, height] = [patch.left, patch.top, patch.width, patch.height].map(|n| n as u16);
        let frame = gif::Frame {
            left,
            top,
            width,
            height,
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: self.has_frames.then_some(UNCHANGED),
            buffer: compressed.into(),
            ..gif::Frame::default()
        };
        self.has_frames = true;
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(failure)
    }

    fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).map_err(failure)
    }
}

fn failure(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
