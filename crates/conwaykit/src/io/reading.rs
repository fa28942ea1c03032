//! From bytes to a document: unpacking them, and choosing their reader.

use std::io::{self, Read};

use super::container::archive::Archive;
use super::container::source::{peek, read_whole};
use super::container::text::Text;
use super::container::{archive, gzip, unicode};
use super::document::{Document, Overrides};
use super::draft::Draft;
use super::formats::picture;
use super::formats::picture::{Encoding, NetpbmHeader};
use super::formats::{apgcode, coordinates, life105, macrocell, mcell, npy, rle, rle3};
use super::guess::recognise;
use super::guess::recognise::Reading;
use super::guess::{drawing, emoji, lists, table};
use crate::runtime::error::{Error, Result};
use crate::runtime::format::Format;
use crate::runtime::note::{Note, NoteKind};
use crate::runtime::options::Options;
use crate::runtime::progress::Progress;

/// Enough of a file to hold the header of any picture.
const START: usize = 1 << 12;

/// Reads a pattern in any [`Format`], which may be packed with gzip or be the one pattern in a zip archive.
pub fn read(input: impl Read, overrides: &Overrides, options: &Options) -> Result<Document> {
    draft_of(input, overrides, options)?.finish()
}

pub(super) fn draft_of<'a>(input: impl Read, overrides: &'a Overrides, options: &'a Options) -> Result<Draft<'a>> {
    options.progress().begin("reading");
    let (start, input) = peek(input, 4)?;
    if !archive::is_zip(&start) {
        if overrides.format == Some(Format::Zip) {
            return Err(Error::invalid("this is not a zip archive"));
        }
        return read_packed(input, overrides, options);
    }
    let mut archive = Archive::open(input, options)?;
    let (mut draft, note) = archive.read_pattern(|member| read_packed(Box::new(member), overrides, options))?;
    draft.document.notes.extend(note.map(|message| Note::new(NoteKind::Skipped, message)));
    if let Some(table) = draft.rule.wanted().and_then(|name| archive.read_table(name)) {
        draft.rule.supply(table?);
    }
    Ok(draft)
}

fn read_packed<'a>(input: Box<dyn Read + '_>, overrides: &'a Overrides, options: &'a Options) -> Result<Draft<'a>> {
    let mut draft = Draft::new(overrides, options);
    let (start, input) = peek(input, gzip::MAGIC.len())?;
    if start != gzip::MAGIC {
        return read_unpacked(input, &mut draft).map(|()| draft);
    }
    let mut unpacked = gzip::unpack(input)?;
    read_unpacked(Box::new(&mut unpacked), &mut draft)?;
    // The checksum is at the very end.
    io::copy(&mut unpacked, &mut io::sink())?;
    Ok(draft)
}

/// The format of a file that is known by its first bytes.
fn binary_format(start: &[u8]) -> Result<Option<Format>> {
    let refused = match start {
        _ if start.starts_with(npy::MAGIC) => return Ok(Some(Format::Npy)),
        [0x89, b'P', b'N', b'G', ..] => return Ok(Some(Format::Png)),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => return Ok(Some(Format::Gif)),
        _ if NetpbmHeader::of(start).is_some_and(|header| !header.is_plain) => return Ok(Some(Format::Netpbm)),
        _ if archive::is_zip(start) => "a zip archive within another packing: unpack it once",
        [0x1f, 0x8b, ..] => "gzip within gzip: unpack it once",
        [0xff, 0xd8, 0xff, ..] => "a JPEG picture: save it as PNG",
        [b'B', b'M', _, _, _, _, 0, 0, ..] => "a BMP picture: save it as PNG",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "a WebP picture: save it as PNG",
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => "a TIFF picture: save it as PNG",
        [b'<', ..] if memchr::memmem::find(start, b"<svg").is_some() => "an SVG picture: save it as PNG",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "a spreadsheet or another office document: save it as CSV",
        _ => return Ok(None),
    };
    Err(Error::unsupported(format!("this is {refused}")))
}

fn read_unpacked(input: Box<dyn Read + '_>, draft: &mut Draft<'_>) -> Result<()> {
    let (start, mut input) = peek(input, START)?;
    let (found, named) = (binary_format(&start)?, draft.named_format());
    if let (Some(found), Some(named)) = (found, named)
        && found != named
    {
        return Err(Error::invalid(format!("this is in the format {found}, not {named}")));
    }
    let encoding = match found {
        Some(Format::Png) => Encoding::Png,
        Some(Format::Gif) => Encoding::Gif,
        Some(Format::Netpbm) => Encoding::Netpbm,
        Some(_) => return npy::read(&mut input, draft),
        None => return read_text(Text::new(unicode::to_utf8(&start, input)?, draft.options.progress())?, draft),
    };
    picture::read(&read_whole(input, "the picture", draft.options)?, encoding, draft)
}

fn read_text(mut text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let is_picture = NetpbmHeader::of(text.unread()).is_some();
    let reading = match draft.named_format() {
        None if !is_picture => recognise::reading_of(text.head(), None)?,
        None | Some(Format::Netpbm) => return picture::read(&text.into_bytes(draft.options)?, Encoding::Netpbm, draft),
        named => recognise::reading_of(text.head(), named)?,
    };
    let Some(strings) = read_as(&reading, &mut text, draft).map_err(|error| error.at_line(text.line_number()))? else {
        return Ok(());
    };
    read_strings(&strings, draft).map_err(|error| {
        let cause = format!("in string {} of the cells: {}", error.line().unwrap_or(1), error.reason());
        error.without_line().because(cause)
    })
}

/// Reads the rows or the RLE that a list has as strings.
fn read_strings(strings: &str, draft: &mut Draft<'_>) -> Result<()> {
    let mut text = Text::new(Box::new(strings.as_bytes()), draft.options.progress())?;
    match recognise::reading_of(text.head(), None)? {
        Reading::Lists => Err(Error::invalid("a list within a string is not read")),
        reading => read_as(&reading, &mut text, draft).map(drop).map_err(|error| error.at_line(text.line_number())),
    }
}

/// Fills the draft, or gives the strings in which a list has its cells.
fn read_as(reading: &Reading, text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<Option<String>> {
    match reading {
        Reading::Rle => rle::read(text, draft)?,
        Reading::Rle3 => rle3::read(text, draft)?,
        Reading::Macrocell => macrocell::read(text, draft)?,
        Reading::Life105 => life105::read(text, draft)?,
        Reading::Life106 => coordinates::read_life106(text, draft)?,
        Reading::MCell => mcell::read(text, draft)?,
        Reading::Apgcode => apgcode::read(text, draft)?,
        Reading::Emoji => emoji::read(text, draft)?,
        Reading::Table => table::read(text, draft)?,
        Reading::Coordinates => coordinates::read(text, draft)?,
        Reading::Drawing(survey) => drawing::read(text, survey, draft)?,
        Reading::NoCells => {}
        Reading::Lists => return lists::read(text, draft),
    }
    Ok(None)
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
