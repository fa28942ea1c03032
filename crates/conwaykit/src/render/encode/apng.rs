//! Animated PNG, written as the frames arrive.
//!
//! The chunks are put together here, since the `png` crate would compress each frame itself, on one thread.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::Header;
use super::patch::{Patch, PatchFile};
use super::png::{AS_IT_IS, COMPRESSION, pack, write_chunk, write_header, write_legend};
use crate::render::raster::palette::UNCHANGED;
use crate::runtime::Result;

/// The filter that takes the difference from the row above.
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
        const FOR_EVER: u32 = 0;
        let Header { canvas, palette, legend, frames, delay, .. } = *header;
        let milliseconds = delay.as_millis();
        let delay = u16::try_from(milliseconds).map_or([(milliseconds / 10) as u16, 100], |count| [count, 1000]);
        let bits_a_pixel = if palette.0.len() <= 4 { 2 } else { 8 };
        write_header(out, canvas, bits_a_pixel)?;
        write_chunk(out, b"acTL", &[&(frames as u32).to_be_bytes(), &FOR_EVER.to_be_bytes()])?;
        write_chunk(out, b"PLTE", &[&palette.bytes()])?;
        write_chunk(out, b"tRNS", &[&[u8::MAX; UNCHANGED as usize], &[0]])?;
        write_legend(out, legend)?;
        Ok(Self { out, bits_a_pixel, delay, sequence: 0 })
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
        write_chunk(
            self.out,
            b"fcTL",
            &[&number, place.as_flattened(), delay.as_flattened(), &[KEEP, is_blended.into()]],
        )?;
        if is_first {
            return write_chunk(self.out, b"IDAT", &[&compressed]);
        }
        let number = self.next_number();
        write_chunk(self.out, b"fdAT", &[&number, &compressed])
    }

    fn finish(self) -> Result<()> {
        write_chunk(self.out, b"IEND", &[])
    }
}

fn compress<const PIXELS_A_BYTE: usize>(patch: &Patch) -> Vec<u8> {
    let mut lines = Vec::new();
    for (row, copies) in patch.distinct_rows() {
        lines.push(AS_IT_IS);
        pack::<PIXELS_A_BYTE>(row, &mut lines);
        for _ in 1..copies {
            lines.push(UP);
            lines.resize(lines.len() + row.len().div_ceil(PIXELS_A_BYTE), 0);
        }
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(COMPRESSION));
    encoder.write_all(&lines).and_then(|()| encoder.finish()).expect("a vector takes any bytes")
}
