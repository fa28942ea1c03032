//! Telling what a text or a picture holds. Home-made files, whose layout has to be worked out, are read here, and
//! the rest are handed to the strict readers in [`formats`](super::formats).

mod coordinates;
mod drawing;
mod emoji;
mod lists;
pub(super) mod picture;
mod recognise;
mod rows;
mod sizes;
mod table;

use super::formats::{apgcode, dblife, life, macrocell, mcell, pixels, rle, rle3, script};
use crate::io::{Draft, Text};
use crate::runtime::{Error, Format, NoteKind, Result};
use recognise::{Reading, reading_of};

/// Reads a text in any format.
pub(super) fn read_text(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let reading = reading_of(text.head(), draft.named_format(), draft.rule.states())?;
    let Some(strings) = read_lines(&reading, text, draft)? else { return Ok(()) };
    read_strings(&strings, draft).map_err(|error| {
        let cause = format!("in string {} of the cells: {}", error.line().unwrap_or(1), error.reason());
        error.without_line().because(cause)
    })
}

/// The format of a text, unless it is a drawing.
pub(super) fn format_of(text: &Text<'_>, draft: &Draft<'_>) -> Result<Option<Format>> {
    Ok(match reading_of(text.head(), draft.named_format(), draft.rule.states())? {
        Reading::As(format) => Some(format),
        Reading::Drawing(_) => None,
    })
}

/// Reads a text whose format is known.
pub(super) fn read_in(format: Format, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    read_lines(&Reading::As(format), text, draft).map(drop)
}

/// Reads the rows or the RLE that a list has as strings.
fn read_strings(strings: &str, draft: &mut Draft<'_>) -> Result<()> {
    let text = Text::new(strings.as_bytes(), draft.options.progress())?;
    match reading_of(text.head(), None, draft.rule.states())? {
        Reading::As(Format::Json) => Err(Error::invalid("a list within a string is not read")),
        reading => read_lines(&reading, text, draft).map(drop),
    }
}

/// As [`read_as`], and then accounts for the lines that the reader did not take.
fn read_lines(reading: &Reading, mut text: Text<'_>, draft: &mut Draft<'_>) -> Result<Option<String>> {
    let strings = read_as(reading, &mut text, draft).map_err(|error| error.at_line(text.line_number()))?;
    script::check([], draft)?;
    let Some(first) = text.prose.first_line()? else { return Ok(strings) };
    // Brackets show a list for what it is, but a stray dead row in prose is no pattern.
    let is_sure = text.prose.cell_lines > 1 || matches!(reading, Reading::As(Format::Json));
    if !is_sure && draft.document.universe.population() == 0u8.into() {
        return Err(Error::invalid("there is no pattern here: this is text, with no live cell").at_line(first));
    }
    draft.note(NoteKind::Skipped, format!("skipped text that is no part of the pattern, first on line {first}"));
    Ok(strings)
}

/// Fills the draft, or gives the strings in which a list has its cells.
fn read_as(reading: &Reading, text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<Option<String>> {
    let format = match reading {
        Reading::As(format) => format,
        Reading::Drawing(layout) => return drawing::read(text, layout, draft).map(|()| None),
    };
    match format {
        Format::Rle => rle::read(text, draft)?,
        Format::Rle3 => rle3::read(text, draft)?,
        Format::Macrocell => macrocell::read(text, draft)?,
        Format::Cells => dblife::read(text, draft)?,
        Format::Life105 => life::read(text, true, draft)?,
        Format::Life106 => life::read(text, false, draft)?,
        Format::MCell => mcell::read(text, draft)?,
        Format::Apgcode => apgcode::read(text, draft)?,
        Format::Emoji => rows::read(text, emoji::Squares, draft)?,
        Format::Csv | Format::Table => table::read(text, draft)?,
        Format::Coordinates => coordinates::read(text, draft)?,
        Format::Json => return lists::read(text, draft),
        Format::Netpbm => {
            picture::read(&pixels::from_netpbm_text(&text.read_rest(draft.options)?, draft.options)?, draft)?
        }
        _ => return Err(Error::invalid(format!("this is text, not in the format {format}"))),
    }
    Ok(None)
}
