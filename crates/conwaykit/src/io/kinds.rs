//! The formats and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::runtime::error::{Error, Result};
use crate::runtime::file::format_extension;

/// A file format for patterns. It prints as, and parses from, the first name in each description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `rle`: run-length encoding, with Golly's position, generation and grid suffix.
    Rle,
    /// `cells`: plaintext rows of `.` and `O`.
    Cells,
    /// `life105`, or the extension `.lif`: blocks of `.` and `*`.
    Life105,
    /// `life106`, or the extension `.life`: a list of coordinates.
    Life106,
    /// `mc` or `macrocell`: Golly's quadtree, which holds patterns of any size.
    Macrocell,
    /// `rle3`: Golly's run-length encoding of a cube.
    Rle3,
    /// `apgcode`: Catagolue's name for a still life, an oscillator or a spaceship.
    Apgcode,
    /// `csv`: 0 and 1 with commas between them.
    Csv,
    /// `table`, or the extension `.txt`: 0 and 1 with spaces between them.
    Table,
    /// `emoji`: rows of ⬜ and ⬛.
    Emoji,
    /// `npy`: NumPy's array, with any number of axes.
    Npy,
    /// `json`: nested lists of 0 and 1, with any number of axes.
    Json,
    /// `coordinates`, or the extension `.xy`: the x and y of each live cell.
    Coordinates,
}

/// Each format with its names, the usual one first.
const NAMES: [(Format, &[&str]); 13] = [
    (Format::Rle, &["rle"]),
    (Format::Cells, &["cells", "plaintext"]),
    (Format::Life105, &["life105", "lif", "l105"]),
    (Format::Life106, &["life106", "life", "l106"]),
    (Format::Macrocell, &["mc", "macrocell"]),
    (Format::Rle3, &["rle3"]),
    (Format::Apgcode, &["apgcode", "apg"]),
    (Format::Csv, &["csv"]),
    (Format::Table, &["table", "txt"]),
    (Format::Emoji, &["emoji"]),
    (Format::Npy, &["npy"]),
    (Format::Json, &["json"]),
    (Format::Coordinates, &["coordinates", "coords", "xy"]),
];

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1[0])
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = NAMES.iter().find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(text)));
        named.map(|entry| entry.0).ok_or_else(|| {
            let known = NAMES.map(|(_, names)| names[0]).join(", ");
            Error::invalid(format!("unknown format '{text}': patterns are written as {known}"))
        })
    }
}

impl Format {
    /// The format that a file's extension names, before any `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let format = match format_extension(path) {
            Some(extension) => extension.parse().map_err(|error| {
                Error::invalid(format!("the extension names an {error}, and pictures as png, svg or gif"))
            }),
            None => Err(Error::invalid("there is no extension, such as .rle, to tell the format by")),
        };
        format.map_err(|error| error.in_file(path))
    }
}

/// A format that is read: any [`Format`], or one of `mcell`, `png`, `gif`, `pbm`, `pgm`, `ppm` and `zip`.
/// It prints as its name, and parses from that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputFormat(pub(super) Input);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    Written(Format),
    MCell,
    Png,
    Gif,
    Netpbm,
    Zip,
}

/// The formats that are read but not written, with their names.
const INPUT_NAMES: [(Input, &[&str]); 5] = [
    (Input::MCell, &["mcell", "mcl"]),
    (Input::Png, &["png"]),
    (Input::Gif, &["gif"]),
    (Input::Netpbm, &["pbm", "pgm", "ppm", "pnm"]),
    (Input::Zip, &["zip", "npz"]),
];

fn all_inputs() -> impl Iterator<Item = (Input, &'static [&'static str])> {
    NAMES.into_iter().map(|(format, names)| (Input::Written(format), names)).chain(INPUT_NAMES)
}

impl From<Format> for InputFormat {
    fn from(format: Format) -> Self {
        Self(Input::Written(format))
    }
}

impl fmt::Display for InputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(all_inputs().find(|entry| entry.0 == self.0).map_or("", |entry| entry.1[0]))
    }
}

impl FromStr for InputFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = all_inputs().find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(text)));
        named.map(|entry| Self(entry.0)).ok_or_else(|| {
            let known: Vec<_> = all_inputs().map(|(_, names)| names[0]).collect();
            Error::invalid(format!("unknown format '{text}': patterns are read as {}", known.join(", ")))
        })
    }
}
