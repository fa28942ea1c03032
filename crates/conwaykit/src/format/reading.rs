//! From bytes to a document: unpacking them, and choosing their reader.

use std::io::{self, Cursor, Read};

use super::document::{Document, Overrides};
use super::draft::Draft;
use super::kinds::Format;
use super::text::Text;
use super::{apgcode, gzip, life105, life106, macrocell, npy, plaintext, recognise, rle, rle3, table, unicode};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::progress::Progress;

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
    while let Some((number, line)) = text.line()? {
        visit(&line).map_err(|error| error.at_line(number))?;
    }
    Ok(())
}

/// The first bytes, and the whole input again.
fn peek(mut input: impl Read, count: usize) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    input.by_ref().take(count as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(input)))
}
