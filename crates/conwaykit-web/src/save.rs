//! Downloads.

use std::io::{self, Write};
use std::time::Duration;

use conwaykit::Options;
use conwaykit::format::{self, Document, Format};
use conwaykit::render::{self, Animation, ImageFormat, Style};
use serde::Deserialize;

use crate::refusal::Result;

/// A download is held in memory, here and in the browser.
const MOST_BYTES: usize = 256 << 20;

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
    Rle,
    Mc,
    Png,
    Gif { frames: u64, step: u64, delay: u64 },
}

impl SaveRequest {
    pub(crate) fn media_type(&self) -> &'static str {
        match self.file {
            File::Rle | File::Mc => "text/plain; charset=utf-8",
            File::Png => "image/png",
            File::Gif { .. } => "image/gif",
        }
    }

    pub(crate) fn write(&self, document: Document, options: &Options) -> Result<Vec<u8>> {
        let (mut out, style) = (Download(Vec::new()), Style::new());
        match self.file {
            File::Rle => drop(format::write(&document, Format::Rle, &mut out, options)?),
            File::Mc => drop(format::write(&document, Format::Macrocell, &mut out, options)?),
            File::Png => render::picture(&[document.universe], ImageFormat::Png, &style, &mut out, options)?,
            File::Gif { frames, step, delay } => {
                let animation = Animation::new(frames).with_hold(0).with_step(step);
                let animation = animation.with_delay(Duration::from_millis(delay));
                animation.write_gif(&[document.universe], &style, &mut out, options)?;
            }
        }
        Ok(out.0)
    }
}

struct Download(Vec<u8>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MOST_BYTES {
            return Err(io::Error::other(format!("a download may hold at most {} MiB", MOST_BYTES >> 20)));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
