//! Animated PNG, written as the frames arrive.
//!
//! The chunks are put together here, since the `png` crate would compress each frame itself, on one thread.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::Header;
use super::patch::{Patch, PatchFile};
use super::png::pack;
use crate::render::raster::palette::UNCHANGED;
use crate::runtime::Result;

/// The filters of a row: none, and the difference from the row above.
const AS_IT_IS: u8 = 0;
const UP: u8 = 2;

pub(super) struct Apng<'a> {
    out: &'a mut dyn Write,
    bits_a_pixel: u8,
    /// The seconds that each frame is shown, as a fraction.
    delay: [u16; 2],
    /// How many chunks have been numbered.
    sequence: u32,
}

impl<'a> Apng<'a> {
    pub(super) fn new(header: &Header, out: &'a mut dyn Write) -> Result<Self> {
        const INDEXED: u8 = 3;
        const FOR_EVER: u32 = 0;
        let Header { canvas, palette, legend, frames, delay, .. } = *header;
        let milliseconds = delay.as_millis();
        let delay = u16::try_from(milliseconds).map_or([(milliseconds / 10) as u16, 100], |count| [count, 1000]);
        let bits_a_pixel = if palette.0.len() <= 4 { 2 } else { 8 };
        out.write_all(b"\x89PNG\r\n\x1a\n")?;
        let mut file = Self { out, bits_a_pixel, delay, sequence: 0 };
        let size = [canvas.width(), canvas.height()].map(|length| (length as u32).to_be_bytes());
        file.chunk(b"IHDR", &[size.as_flattened(), &[bits_a_pixel, INDEXED, 0, 0, 0]])?;
        file.chunk(b"acTL", &[&(frames as u32).to_be_bytes(), &FOR_EVER.to_be_bytes()])?;
        file.chunk(b"PLTE", &[&palette.bytes()])?;
        file.chunk(b"tRNS", &[&[u8::MAX; UNCHANGED as usize], &[0]])?;
        for (keyword, text) in legend.texts() {
            // It is not compressed, and has neither a language nor a translated keyword.
            file.chunk(b"iTXt", &[keyword.as_bytes(), &[0; 5], text.as_bytes()])?;
        }
        Ok(file)
    }

    fn chunk(&mut self, name: &[u8; 4], parts: &[&[u8]]) -> Result<()> {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        self.out.write_all(&(length as u32).to_be_bytes())?;
        let mut checksum = crc32fast::Hasher::new();
        for part in [&name[..]].iter().chain(parts) {
            checksum.update(part);
            self.out.write_all(part)?;
        }
        Ok(self.out.write_all(&checksum.finalize().to_be_bytes())?)
    }

    fn next_number(&mut self) -> [u8; 4] {
        self.sequence += 1;
        (self.sequence - 1).to_be_bytes()
    }
}

impl PatchFile for Apng<'_> {
    fn compressor(&self) -> fn(&Patch) -> Vec<u8> {
        if self.bits_a_pixel == 2 { compress::<4> } else { compress::<1> }
    }

    fn write(&mut self, patch: &Patch, compressed: Vec<u8>) -> Result<()> {
        const KEEP: u8 = 0;
        let is_first = self.sequence == 0;
        let place = [patch.width, patch.height, patch.left, patch.top].map(|length| (length as u32).to_be_bytes());
        let (number, delay, is_blended) = (self.next_number(), self.delay.map(u16::to_be_bytes), !is_first);
        self.chunk(b"fcTL", &[&number, place.as_flattened(), delay.as_flattened(), &[KEEP, is_blended.into()]])?;
        if is_first {
            return self.chunk(b"IDAT", &[&compressed]);
        }
        let number = self.next_number();
        self.chunk(b"fdAT", &[&number, &compressed])
    }

    fn finish(mut self) -> Result<()> {
        self.chunk(b"IEND", &[])
    }
}

fn compress<const PIXELS_A_BYTE: usize>(patch: &Patch) -> Vec<u8> {
    let (mut lines, mut packed) = (Vec::new(), Vec::new());
    for (row, copies) in patch.distinct_rows() {
        pack::<PIXELS_A_BYTE>(row, &mut packed);
        lines.push(AS_IT_IS);
        lines.extend_from_slice(&packed);
        for _ in 1..copies {
            lines.push(UP);
            lines.resize(lines.len() + packed.len(), 0);
        }
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(&lines).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}
