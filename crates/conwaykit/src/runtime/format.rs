//! The file formats and their names.

use std::path::Path;

use strum::{Display, EnumString, VariantArray};

use super::error::{Error, Result};
use super::file::format_extension;

/// A file format for patterns or pictures. It prints as the first name in each description, and parses from any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown)]
#[non_exhaustive]
pub enum Format {
    /// `rle`: run-length encoding, with Golly's position, generation and grid suffix.
    Rle,
    /// `cells` or `plaintext`: rows of `.` and `O`.
    #[strum(to_string = "cells", serialize = "plaintext")]
    Cells,
    /// `life105` or `lif`: blocks of `.` and `*`.
    #[strum(to_string = "life105", serialize = "lif", serialize = "l105")]
    Life105,
    /// `life106` or `life`: a list of coordinates.
    #[strum(to_string = "life106", serialize = "life", serialize = "l106")]
    Life106,
    /// `mc` or `macrocell`: Golly's quadtree, which holds patterns of any size.
    #[strum(to_string = "mc", serialize = "macrocell")]
    Macrocell,
    /// `rle3`: Golly's run-length encoding of a cube.
    Rle3,
    /// `apgcode`: Catagolue's name for a still life, an oscillator or a spaceship.
    #[strum(to_string = "apgcode", serialize = "apg")]
    Apgcode,
    /// `csv`: 0 and 1 with commas between them.
    Csv,
    /// `table` or `txt`: 0 and 1 with spaces between them.
    #[strum(to_string = "table", serialize = "txt")]
    Table,
    /// `emoji`: rows of ⬜ and ⬛.
    Emoji,
    /// `npy`: NumPy's array, with any number of axes.
    Npy,
    /// `json`: nested lists of 0 and 1, with any number of axes.
    Json,
    /// `coordinates` or `xy`: the x and y of each live cell.
    #[strum(to_string = "coordinates", serialize = "coords", serialize = "xy")]
    Coordinates,
    /// `png`: a picture.
    Png,
    /// `svg`: a picture, which is only written.
    Svg,
    /// `gif`: a picture of one frame.
    Gif,
    /// `html`: a page on which a reader runs the cells, or replays an animation. It is only written.
    #[strum(to_string = "html", serialize = "htm")]
    Html,
    /// `apng`: an animated PNG.
    Apng,
    /// `webp`: an animation, which `ffmpeg` writes.
    Webp,
    /// `mp4`: a video in H.264, which `ffmpeg` writes.
    Mp4,
    /// `webm`: a video in VP9, which `ffmpeg` writes.
    Webm,
    /// `mcell` or `mcl`: the format of Mirek's Cellebration, which is only read.
    #[strum(to_string = "mcell", serialize = "mcl")]
    MCell,
    /// `pbm`, `pgm` or `ppm`: a picture, which is only read.
    #[strum(to_string = "pbm", serialize = "pgm", serialize = "ppm", serialize = "pnm")]
    Netpbm,
    /// `zip` or `npz`: an archive, which is only read.
    #[strum(to_string = "zip", serialize = "npz")]
    Zip,
}

fn names(is_listed: impl Fn(Format) -> bool) -> String {
    let names: Vec<_> = Format::VARIANTS.iter().filter(|&&format| is_listed(format)).map(Format::to_string).collect();
    names.join(", ")
}

fn unknown(name: &str) -> Error {
    let (written, read) = (names(Format::is_written), names(|format| !format.is_written() && !format.is_animation()));
    let animated = names(|format| !format.is_written() && format.is_animation());
    Error::invalid(format!(
        "unknown format '{name}': the formats are {written}, for reading {read}, and for animations {animated}"
    ))
}

impl Format {
    /// The format that a file's extension names, before any `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let format = match format_extension(path) {
            Some(extension) => {
                extension.parse().map_err(|error| Error::invalid(format!("the extension names an {error}")))
            }
            None => Err(Error::invalid("there is no extension, such as .rle, to tell the format by")),
        };
        format.map_err(|error| error.in_file(path))
    }

    /// As [`Format::from_path`], for a file that must be a picture.
    pub fn of_picture(path: impl AsRef<Path>) -> Result<Self> {
        match Self::from_path(&path) {
            Ok(format) if format.is_picture() => Ok(format),
            _ => Err(Error::invalid("the extension must be .png, .svg or .gif").in_file(path)),
        }
    }

    /// As [`Format::from_path`], for a file that must be an animation.
    pub fn of_animation(path: impl AsRef<Path>) -> Result<Self> {
        match Self::from_path(&path) {
            Ok(format) if format.is_animation() => Ok(format),
            _ => Err(Error::invalid("the extension must be .gif, .apng, .webp, .mp4, .webm or .html").in_file(path)),
        }
    }

    /// Whether animations are written in it.
    pub fn is_animation(self) -> bool {
        matches!(self, Self::Gif | Self::Html | Self::Apng | Self::Webp | Self::Mp4 | Self::Webm)
    }

    /// Whether pictures are drawn in it.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Svg | Self::Gif)
    }

    fn is_written(self) -> bool {
        !matches!(self, Self::MCell | Self::Netpbm | Self::Zip | Self::Apng | Self::Webp | Self::Mp4 | Self::Webm)
    }

    /// Refuses a format that is only read, or only for animations.
    pub fn check_is_written(self) -> Result<()> {
        if self.is_written() {
            return Ok(());
        }
        if self.is_animation() {
            return Err(Error::unsupported(format!("{self} is only for animations: animate the cells, or use png")));
        }
        Err(Error::unsupported(format!("{self} is read but not written: use one of {}", names(Self::is_written))))
    }
}
