//! From a canvas to the bytes of a file.

pub(super) mod gif;
pub(crate) mod npy;
pub(super) mod png;
mod svg;

use std::io::Write;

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
            let mut writer = gif::Writer::new(canvas, palette, 0, out, options)?;
            writer.add(canvas, Area::default())?;
            writer.finish()
        }
        _ => Err(Error::invalid(format!("a picture is png, svg or gif, not {format}"))),
    }
}
