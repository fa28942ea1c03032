//! Downloads.

use std::io::{self, Write};
use std::time::Duration;

use conwaykit::format::{self, Document, Format};
use conwaykit::render::{Animation, Style};
use conwaykit::{Fate, Note, Options, Topology, Universe};
use serde::{Deserialize, Serialize};

use crate::refusal::Result;

/// A download is held in memory, here and in the browser.
const MOST_BYTES: usize = 256 << 20;

/// The extension of each format that is not always on offer, and what a menu calls it.
const FORMATS: [(&str, &str); 15] = [
    ("rle", "RLE"),
    ("mc", "Macrocell"),
    ("html", "Web page"),
    ("npy", "NumPy array"),
    ("rle3", "RLE3, for a cube"),
    ("json", "JSON lists"),
    ("cells", "Plaintext"),
    ("lif", "Life 1.05"),
    ("life", "Life 1.06"),
    ("xy", "Coordinates"),
    ("csv", "CSV"),
    ("txt", "Table of 0 and 1"),
    ("emoji", "Emoji"),
    ("apgcode", "Catagolue's apgcode"),
    ("svg", "SVG picture"),
];
/// An apgcode is offered for at most so many cells, which repeat within so many generations.
const MOST_CODED_CELLS: u32 = 10_000;
const LONGEST_CODED_PERIOD: u64 = 4096;

#[derive(Serialize)]
pub(crate) struct Choice {
    extension: &'static str,
    label: &'static str,
    /// What a file in this format would lose.
    notes: Vec<Note>,
}

/// The formats that can hold these cells.
pub(crate) fn choices(document: &Document, options: &Options) -> Vec<Choice> {
    let cells = &document.universe;
    // Only a tree or a picture can hold more live cells than a download has bytes.
    let is_vast = cells.population() > MOST_BYTES.into();
    let holds = |format: Format| {
        let fits = !is_vast || matches!(format, Format::Macrocell | Format::Svg);
        fits && format.check(cells).is_ok() && (format != Format::Apgcode || has_apgcode(cells, options))
    };
    let choice = |(extension, label): (&'static str, _)| {
        let format = extension.parse().ok().filter(|&format| holds(format))?;
        Some(Choice { extension, label, notes: format.losses(document) })
    };
    FORMATS.into_iter().filter_map(choice).collect()
}

fn has_apgcode(cells: &Universe, options: &Options) -> bool {
    let is_small = cells.topology() == Topology::Plane && cells.population() <= MOST_CODED_CELLS.into();
    let repeats = |fate: Fate| fate.transient == 0 && fate.apgcode.is_some();
    is_small && cells.fate(Some(LONGEST_CODED_PERIOD), options).is_ok_and(|fate| fate.is_some_and(repeats))
}

#[derive(Deserialize)]
pub(crate) struct SaveRequest {
    #[serde(flatten)]
    file: File,
    /// Whether to save only the selection, if there is one.
    #[serde(default)]
    pub(crate) selection: bool,
}

#[derive(Deserialize)]
#[serde(tag = "format", rename_all = "lowercase")]
enum File {
    Gif(Recording),
    /// It runs the cells itself if it can, and else has them recorded.
    Html(Recording),
    #[serde(untagged)]
    Cells {
        format: String,
    },
}

#[derive(Deserialize)]
struct Recording {
    frames: u64,
    step: u64,
    delay: u64,
}

impl Recording {
    fn write(&self, document: Document, format: Format, out: &mut Download, options: &Options) -> Result<()> {
        let delay = Duration::from_millis(self.delay);
        let animation = Animation { frames: self.frames, hold: 0, delay, step: self.step.into(), counter: false };
        let mut style = Style::new();
        style.caption = document.caption();
        animation.write(&[document.universe], format, &style, out, options)?;
        Ok(())
    }
}

impl SaveRequest {
    pub(crate) fn media_type(&self) -> &'static str {
        match &self.file {
            File::Cells { format } if format == "npy" => "application/octet-stream",
            File::Cells { format } if format == "png" => "image/png",
            File::Cells { format } if format == "svg" => "image/svg+xml",
            File::Cells { .. } => "text/plain; charset=utf-8",
            File::Gif(_) => "image/gif",
            File::Html(_) => "text/html; charset=utf-8",
        }
    }

    pub(crate) fn write(&self, document: Document, options: &Options) -> Result<Vec<u8>> {
        let mut out = Download(Vec::new());
        match &self.file {
            File::Cells { format } => drop(format::write(&document, format.parse()?, &mut out, options)?),
            File::Html(_) if Format::Html.check(&document.universe).is_ok() => {
                format::write(&document, Format::Html, &mut out, options)?;
            }
            File::Html(recording) => recording.write(document, Format::Html, &mut out, options)?,
            File::Gif(recording) => recording.write(document, Format::Gif, &mut out, options)?,
        }
        Ok(out.0)
    }
}

struct Download(Vec<u8>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MOST_BYTES {
            return Err(io::Error::other(format!(
                "a download may hold at most {} MiB: save it as macrocell, which is smaller, or with the command line",
                MOST_BYTES >> 20
            )));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
