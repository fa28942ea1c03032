//! From bytes to a document: unpacking them, and choosing their reader.

use std::io::{self, Read};

use super::container::archive::{self, Archive};
use super::container::gzip;
use super::container::source::{peek, read_whole};
use super::container::text::Text;
use super::document::Document;
use super::draft::Draft;
use super::formats::{npy, pixels, symbols};
use super::guess::{self, picture};
use super::overrides::Overrides;
use crate::runtime::{Error, Format, Options, Progress, Result};

/// Enough of a file to hold the header of any picture.
const START: usize = 1 << 12;

/// Reads a pattern in any [`Format`], which may be packed with gzip or lie in a zip archive.
pub fn read(input: impl Read, overrides: &Overrides, options: &Options) -> Result<Document> {
    options.progress().begin("reading");
    let (start, input) = peek(input, 4)?;
    if archive::is_zip(&start) {
        return read_zip(Archive::open(input, options)?, overrides, options)?.finish();
    }
    if overrides.format == Some(Format::Zip) {
        return Err(Error::invalid("this is not a zip archive"));
    }
    read_packed(input, Draft::new(overrides, options))?.finish()
}

fn read_zip<'a>(mut archive: Archive, overrides: &'a Overrides, options: &'a Options) -> Result<Draft<'a>> {
    let may_have_table = archive.has_tables();
    let read = |input: &mut dyn Read, member| {
        let mut draft = Draft::new(overrides, options);
        (draft.member, draft.rule.may_have_table) = (member, may_have_table);
        read_packed(Box::new(input), draft)
    };
    let choice = archive.choose(overrides.member.as_deref(), |input| Ok(read(input, None)?.document.notes))?;
    let mut draft = archive.read(choice.index, |input| read(input, choice.within))?;
    draft.document.notes.extend(choice.note);
    if let Some(name) = draft.rule.wanted()
        && let Some(table) = archive.read_table(name, &overrides.rule_folders)?
    {
        draft.rule.supply(table);
    }
    Ok(draft)
}

pub(super) fn read_packed<'a>(input: Box<dyn Read + '_>, draft: Draft<'a>) -> Result<Draft<'a>> {
    read_packed_with(input, draft, &mut guess::read_text)
}

pub(super) type ReadText<'a> = &'a mut dyn FnMut(Text<'_>, &mut Draft<'_>) -> Result<()>;

/// The same, with another reader for what turns out to be text.
pub(super) fn read_packed_with<'a>(
    input: Box<dyn Read + '_>,
    mut draft: Draft<'a>,
    read_text: ReadText<'_>,
) -> Result<Draft<'a>> {
    let (start, input) = peek(input, gzip::MAGIC.len())?;
    if start != gzip::MAGIC {
        return read_unpacked(input, &mut draft, read_text).map(|()| draft);
    }
    let mut unpacked = gzip::Unpacker::new(input)?;
    let mut outcome = read_unpacked(Box::new(&mut unpacked), &mut draft, read_text);
    if outcome.is_ok() {
        // The checksum is at the very end.
        outcome = io::copy(&mut unpacked, &mut io::sink()).map(drop).map_err(Error::from);
    }
    if unpacked.is_cut_off {
        draft.cut_off("its gzip data stops short")?;
    }
    outcome.map(|()| draft)
}

/// The format of a file that is known by its first bytes.
fn binary_format(start: &[u8]) -> Result<Option<Format>> {
    let refused = match start {
        _ if start.starts_with(npy::MAGIC) => return Ok(Some(Format::Npy)),
        [0x89, b'P', b'N', b'G', ..] => return Ok(Some(Format::Png)),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => return Ok(Some(Format::Gif)),
        _ if pixels::is_netpbm(start, false) => return Ok(Some(Format::Netpbm)),
        _ if archive::is_zip(start) => "a zip archive within another packing: unpack it once",
        [0x1f, 0x8b, ..] => "gzip within gzip: unpack it once",
        [0xff, 0xd8, 0xff, ..] => "a JPEG picture: save it as PNG",
        [b'B', b'M', _, _, _, _, 0, 0, ..] => "a BMP picture: save it as PNG",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "a WebP picture: save it as PNG",
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => "a TIFF picture: save it as PNG",
        [b'<', ..] if memchr::memmem::find(start, b"<svg").is_some() => "an SVG picture: save it as PNG",
        [b'<', ..] if memchr::memmem::find(start, br#"name="generator" content="conwaykit""#).is_some() => {
            "a web page, which is written but not read: keep the cells as rle too"
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "a spreadsheet or another office document: save it as CSV",
        _ => return Ok(None),
    };
    Err(Error::unsupported(format!("this is {refused}")))
}

fn read_unpacked(input: Box<dyn Read + '_>, draft: &mut Draft<'_>, read_text: ReadText<'_>) -> Result<()> {
    if let Some(own) = &draft.overrides.symbols {
        return symbols::read(Text::new(input, draft.options.progress())?, own, draft);
    }
    let (start, mut input) = peek(input, START)?;
    let (found, named) = (binary_format(&start)?, draft.named_format());
    if let (Some(found), Some(named)) = (found, named)
        && found != named
    {
        return Err(Error::invalid(format!("this is in the format {found}, not {named}")));
    }
    let decode = match found {
        Some(Format::Png) => pixels::from_png,
        Some(Format::Gif) => pixels::from_gif,
        Some(Format::Netpbm) => pixels::from_netpbm,
        Some(_) => return npy::read(&mut input, draft),
        None => return read_text(Text::new(input, draft.options.progress())?, draft),
    };
    picture::read(&decode(&read_whole(input, "the picture", draft.options)?, draft.options)?, draft)
}

/// Calls `visit` with each line of a text file, decoded and tidied as a pattern's would be.
pub(crate) fn for_each_line(
    input: impl Read,
    progress: &Progress,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let mut text = Text::new(input, progress)?;
    while let Some(line) = text.line()? {
        visit(line.take_data()).map_err(|error| error.at_line(line.number))?;
    }
    Ok(())
}
