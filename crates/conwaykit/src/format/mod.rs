//! Pattern files. A file is recognised by its content, and is either read right or refused with the reason.
//!
//! ```
//! use conwaykit::Options;
//! use conwaykit::format::{self, Format, Overrides};
//!
//! let pasted = "A glider:\r\n  X = 3, Y = 3\r\n  bo$2bo$3o!";
//! let document = format::read(pasted.as_bytes(), &Overrides::default(), &Options::new())?;
//! let mut cells = Vec::new();
//! format::write(&document, Format::Cells, &mut cells, &Options::new())?;
//! assert_eq!(cells, b".O.\n..O\nOOO\n");
//! # Ok::<(), conwaykit::Error>(())
//! ```

mod apgcode;
mod document;
mod draft;
mod gzip;
mod kinds;
mod life105;
mod life106;
mod macrocell;
mod npy;
mod plaintext;
mod recognise;
mod rle;
mod rle3;
mod runs;
mod suffix;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod unicode;

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::file::write_whole;
use crate::base::options::Options;
use crate::base::progress::Progress;
use crate::patterns;
use draft::Draft;
use text::Text;

pub use document::{Document, Overrides};
pub use kinds::Format;

/// Reads a file. If there is no such file, `path` may be a [built-in name](crate::patterns) or an apgcode.
pub fn load(path: impl AsRef<Path>, overrides: &Overrides, options: &Options) -> Result<Document> {
    let path = path.as_ref();
    let is_file = path.metadata().is_ok_and(|found| !found.is_dir());
    let name = path.to_str().filter(|_| !is_file).unwrap_or_default();
    let document = match patterns::find(name) {
        Some(built_in) => built_in.read(overrides, options),
        None if apgcode::resembles(name) => read(name.as_bytes(), overrides, options).map_err(Error::without_line),
        None => open(path).and_then(|file| read(file, overrides, options)),
    };
    document.map_err(|error| {
        if error.kind() == crate::base::error::ErrorKind::Interrupted { error } else { error.in_file(path) }
    })
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), "no such file or built-in pattern").into(),
        _ => error.into(),
    })
}

/// Reads a pattern in any [`Format`], with or without gzip around it.
pub fn read(input: impl Read, overrides: &Overrides, options: &Options) -> Result<Document> {
    options.progress().begin("reading");
    let (start, input) = peek(input, gzip::MAGIC.len())?;
    if start != gzip::MAGIC {
        return read_unpacked(input, overrides, options)?.finish();
    }
    let mut unpacked = gzip::unpack(input)?;
    let draft = read_unpacked(&mut unpacked, overrides, options)?;
    // The checksum is at the very end.
    io::copy(&mut unpacked, &mut io::sink())?;
    draft.finish()
}

fn read_unpacked<'a>(input: impl Read, overrides: &'a Overrides, options: &'a Options) -> Result<Draft<'a>> {
    let mut draft = Draft::new(overrides, options);
    let (start, mut input) = peek(input, npy::MAGIC.len())?;
    if start == npy::MAGIC {
        npy::read(&mut input, &mut draft)?;
        return Ok(draft);
    }
    recognise::check_is_text(&start)?;
    let mut text = Text::new(unicode::to_utf8(&start, input)?, options.progress())?;
    let reader = match recognise::format_of(text.head())? {
        Format::Rle => rle::read,
        Format::Cells => plaintext::read_cells,
        Format::Emoji => plaintext::read_emoji,
        Format::Life105 => life105::read,
        Format::Life106 => life106::read,
        Format::Macrocell => macrocell::read,
        Format::Rle3 => rle3::read,
        Format::Apgcode => apgcode::read,
        Format::Csv | Format::Table | Format::Npy => table::read,
    };
    reader(&mut text, &mut draft).map_err(|error| error.at_line(text.line_number()))?;
    Ok(draft)
}

/// Calls `visit` with each line of a text file, decoded and tidied as a pattern's would be.
pub(crate) fn for_each_line(
    input: impl Read,
    progress: &Progress,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let (start, input) = peek(input, 4)?;
    let mut text = Text::new(unicode::to_utf8(&start, input)?, progress)?;
    while let Some(outcome) = text.line()?.map(|line| visit(&line)) {
        outcome.map_err(|error| error.at_line(text.line_number()))?;
    }
    Ok(())
}

/// The first bytes, and the whole input again.
fn peek(mut input: impl Read, count: usize) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    input.by_ref().take(count as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(input)))
}

/// Writes a pattern, and returns notes on whatever the format has no room for.
pub fn write(document: &Document, format: Format, out: &mut dyn Write, options: &Options) -> Result<Vec<String>> {
    format.check(&document.universe)?;
    options.progress().begin("writing");
    let writer = match format {
        Format::Rle => rle::write,
        Format::Cells => plaintext::write_cells,
        Format::Emoji => plaintext::write_emoji,
        Format::Life105 => life105::write,
        Format::Life106 => life106::write,
        Format::Macrocell => macrocell::write,
        Format::Rle3 => rle3::write,
        Format::Apgcode => apgcode::write,
        Format::Csv => table::write_with_commas,
        Format::Table => table::write_with_spaces,
        Format::Npy => npy::write,
    };
    writer(document, out, options)?;
    Ok(format.losses(document))
}

/// Writes a file whole or not at all, in `format` or else the one that its extension names, and with
/// gzip around it if it ends in `.gz`. It returns the notes of [`write()`].
pub fn save(
    document: &Document,
    path: impl AsRef<Path>,
    format: Option<Format>,
    options: &Options,
) -> Result<Vec<String>> {
    let path = path.as_ref();
    let format = format.map_or_else(|| Format::from_path(path), Ok)?;
    write_whole(path, |out| {
        if kinds::is_gzip(path) {
            gzip::pack(out, |out| write(document, format, out, options))
        } else {
            write(document, format, out, options)
        }
    })
}
