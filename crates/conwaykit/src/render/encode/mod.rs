//! From a canvas to the bytes of a file.

mod apng;
mod gif;
mod lzw;
pub(crate) mod npy;
mod patch;
pub(super) mod png;
mod svg;
pub(super) mod video;

use std::io::Write;
use std::time::Duration;

use self::apng::Apng;
use self::gif::Gif;
use self::patch::PatchWriter;
use self::video::Video;
use super::raster::canvas::Canvas;
use super::raster::palette::Palette;
use crate::model::Area;
use crate::runtime::legend::Legend;
use crate::runtime::{Error, Format, Options, Result};

pub(super) fn write_canvas(
    canvas: &Canvas,
    palette: &Palette,
    legend: &Legend,
    format: Format,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    let progress = options.progress();
    match format {
        Format::Png => png::write(canvas, palette, legend, out, progress),
        Format::Svg => svg::write(canvas, palette, out, progress),
        Format::Gif => {
            let header = Header { canvas, palette, legend, frames: 1, delay: Duration::ZERO, is_size_free: false };
            let mut writer = frame_writer(&header, format, out, options)?;
            writer.add(canvas, Area::default())?;
            writer.finish()
        }
        _ => Err(Error::invalid(format!("a picture is png, svg or gif, not {format}"))),
    }
}

/// What a file must know of an animation before its first frame.
pub(super) struct Header<'a> {
    /// One that is like all the frames.
    pub(super) canvas: &'a Canvas,
    pub(super) palette: &'a Palette,
    pub(super) legend: &'a Legend,
    pub(super) frames: u64,
    pub(super) delay: Duration,
    /// Whether the user has left the number of pixels open.
    pub(super) is_size_free: bool,
}

/// A file that takes an animation frame by frame.
pub(super) trait FrameWriter {
    /// Unless it is the first, the canvas has changed only within `redrawn`.
    fn add(&mut self, canvas: &Canvas, redrawn: Area) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()>;
}

pub(super) fn frame_writer<'a>(
    header: &Header,
    format: Format,
    out: &'a mut dyn Write,
    options: &'a Options,
) -> Result<Box<dyn FrameWriter + 'a>> {
    Ok(match format {
        Format::Gif => Box::new(PatchWriter::new(Gif::new(header, out)?, header.canvas, options)),
        Format::Apng => Box::new(PatchWriter::new(Apng::new(header, out)?, header.canvas, options)),
        _ => Box::new(Video::new(header, format, out, options)?),
    })
}

/// Text that XML and HTML read as text. They have no way to write most control characters.
pub(super) fn escaped(text: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_forbidden, "\u{fffd}")
}
