//! Telling a text format by its content.
//!
//! A header decides, wherever it stands, since a title above it could look like anything. With no
//! header, the format is the one that accounts for the most text.

use strum::VariantArray;

use super::drawing::Layout;
use super::{coordinates, emoji, lists, sizes, table};
use crate::io::Head;
use crate::io::container::fields::mostly;
use crate::io::container::text::HEAD;
use crate::io::formats::plaintext::Symbols;
use crate::io::formats::{apgcode, dblife, life, pixels, rle_lines, rle3};
use crate::runtime::{Error, Format, Result, excerpt};

/// A way to read a text.
pub(super) enum Reading {
    As(Format),
    /// Rows with a character for each cell. Plaintext is read so, unless it has the counts of dblife.
    Drawing(Layout),
}

fn header_of(line: &str) -> Option<Format> {
    let is_mcell = || line[1..].trim_start().get(..5).is_some_and(|word| word.eq_ignore_ascii_case("mcell"));
    match line.bytes().next()? {
        b'[' if line.starts_with("[M2]") => Some(Format::Macrocell),
        b'#' if life::version_in(line) == Some("1.06") => Some(Format::Life106),
        b'#' if life::version_in(line) == Some("1.05") => Some(Format::Life105),
        b'#' if is_mcell() => Some(Format::MCell),
        b'#' if line.starts_with("#CXRLE") => Some(Format::Rle),
        b'#' | b'!' => None,
        _ if rle3::is_header(line) => Some(Format::Rle3),
        _ => rle_lines::header_in(line).map(|_| Format::Rle),
    }
}

/// The format that a header names, or else RLE if there is finished data.
fn declared_in(head: Head<'_>) -> Result<Option<Format>> {
    if pixels::is_netpbm(head.0.trim_start().as_bytes(), true) {
        return Ok(Some(Format::Netpbm));
    }
    for (number, line) in (1..).zip(head.lines()) {
        let line = line.trim();
        if let Some(format) = header_of(line) {
            return Ok(Some(format));
        }
        if let Some(name) = line.strip_prefix("@RULE").map(excerpt) {
            let cause =
                format!("'{name}' is a rule table, not a pattern: give it as the rule, or put it after the cells");
            return Err(Error::invalid(cause).at_line(number));
        }
        // Whatever follows a finished pattern is ignored, another header too.
        if rle_lines::is_finished_data(line) {
            return Ok(Some(Format::Rle));
        }
    }
    Ok(None)
}

/// What a line without a header can be, other than a row of a drawing. Any line of numbers counts as a table's.
const CLASSES: [Format; 5] = [Format::Json, Format::Rle, Format::Emoji, Format::Table, Format::Apgcode];

fn class_of(line: &str) -> Option<Format> {
    match line {
        _ if line.is_empty() || line.starts_with(['#', '!']) => None,
        _ if apgcode::resembles(line) => Some(Format::Apgcode),
        _ if emoji::resembles(line) => Some(Format::Emoji),
        _ if table::is_row(line) || coordinates::place_in(line).is_some() => Some(Format::Table),
        _ if rle_lines::is_data_with_cells(line) => Some(Format::Rle),
        _ => None,
    }
}

/// How much of a text one class accounts for.
#[derive(Clone, Copy, Default)]
struct Score {
    bytes: usize,
    /// The lines that are also rows of the drawing.
    shared_lines: usize,
    /// The lines that the drawing leaves unexplained, and their bytes.
    own_lines: usize,
    own_bytes: usize,
}

/// The lines of a text, counted by what they can be.
#[derive(Default)]
struct Scores {
    classes: [Score; Format::VARIANTS.len()],
    drawn_lines: usize,
    drawn_bytes: usize,
}

impl Scores {
    fn of(head: Head<'_>, drawing: Option<&Layout>) -> Self {
        let (mut scores, mut nesting, mut size_lines) = (Self::default(), lists::Nesting::default(), 0);
        for whole in head.whole_lines() {
            let line = whole.trim();
            let is_drawn = drawing.is_some_and(|drawing| drawing.is_row(&whole));
            let gives_sizes = scores.drawn_lines == 0 && size_lines < sizes::MOST && sizes::numbers_in(line).is_some();
            size_lines += usize::from(gives_sizes);
            if is_drawn {
                scores.drawn_lines += 1;
                scores.drawn_bytes += line.len();
            }
            let (class, bytes) = match nesting.bytes_in_lists(line) {
                // No other notation is made of only these symbols.
                0 if is_drawn && drawing.is_some_and(Layout::is_plaintext) => continue,
                0 => (class_of(line), line.len()),
                bytes => (Some(Format::Json), bytes),
            };
            let Some(class) = class else { continue };
            let score = &mut scores.classes[class as usize];
            score.bytes += bytes;
            if is_drawn && (class != Format::Emoji || emoji::is_row(line)) {
                score.shared_lines += 1;
            } else if !is_drawn && !gives_sizes {
                score.own_lines += 1;
                score.own_bytes += bytes;
            }
        }
        scores
    }

    fn best(&self) -> Option<Format> {
        let bytes = |class: &Format| self.classes[*class as usize].bytes;
        CLASSES.into_iter().filter(|class| bytes(class) > 0).max_by_key(bytes)
    }

    fn drawing_beats(&self, drawing: &Layout, class: Format) -> bool {
        let rival = self.classes[class as usize];
        if rival.shared_lines == self.drawn_lines {
            return class == Format::Table && rival.own_lines == 0 && drawing.explains_digits();
        }
        if class == Format::Json && rival.shared_lines > 0 {
            return false;
        }
        if drawing.is_plaintext() {
            return self.drawn_bytes > rival.own_bytes;
        }
        // Rules and borders are drawn with two symbols too, but there are few of them.
        rival.own_lines == 0 || (drawing.has_mixed_row && self.drawn_lines > rival.own_lines)
    }
}

fn has_blocks(head: Head<'_>) -> bool {
    head.lines().any(|line| line.trim() == "#P" || line.trim_start().starts_with("#P "))
}

fn undeclared(head: Head<'_>, states: u32) -> Result<Reading> {
    if dblife::is_in(head) {
        return Ok(Reading::As(Format::Cells));
    }
    if table::opens(head, states, coordinates::is_heading) {
        return Ok(Reading::As(Format::Table));
    }
    let drawing = Layout::of(head, false).filter(|drawing| states == 2 || !drawing.is_digits());
    let scores = Scores::of(head, drawing.as_ref());
    let best = scores.best();
    if let Some(drawing) = drawing.filter(|drawing| best.is_none_or(|class| scores.drawing_beats(drawing, class))) {
        let is_life105 = drawing.is_plaintext() && has_blocks(head);
        return Ok(if is_life105 { Reading::As(Format::Life105) } else { Reading::Drawing(drawing) });
    }
    Ok(Reading::As(match best {
        Some(Format::Table) if coordinates::are_in(head, states)? => Format::Coordinates,
        Some(format) => format,
        None => return likeliest(head),
    }))
}

/// For a text with no sound row: a reader that can say what is wrong with it, or that finds it plainly empty.
fn likeliest(head: Head<'_>) -> Result<Reading> {
    let has = |test: fn(&str) -> bool| head.lines().any(|line| test(line.trim()));
    Ok(Reading::As(match head.0.trim() {
        _ if head.0.len() >= HEAD / 2 => return Err(Error::invalid("there is no pattern in the first 4 MiB")),
        "" => return Err(Error::invalid("the file is empty")),
        "!" | "$!" => Format::Rle,
        _ if has(coordinates::is_heading) => Format::Coordinates,
        _ if has(|line| line.starts_with("#I ")) || has_blocks(head) => Format::Life105,
        _ if has(|line| line.starts_with("#r ")) => Format::Rle,
        _ if has(|line| mostly(line, |c| Symbols::Plaintext.has(c))) => {
            return Ok(Reading::Drawing(Layout::plaintext(head)));
        }
        _ if has(|line| !line.starts_with('#') && table::resembles(line)) => Format::Table,
        _ => return Err(Error::invalid("there is no pattern here in any format that conwaykit knows").at_line(1)),
    }))
}

/// The reading of a text whose format the user has named.
fn named(head: Head<'_>, format: Format, states: u32) -> Result<Reading> {
    let has_lists = || Scores::of(head, None).best() == Some(Format::Json);
    Ok(match format {
        Format::Cells if !dblife::is_in(head) => {
            Reading::Drawing(Layout::of(head, true).unwrap_or_else(|| Layout::plaintext(head)))
        }
        Format::Life106 | Format::Coordinates | Format::Csv | Format::Table if has_lists() => Reading::As(Format::Json),
        Format::Life106 | Format::Coordinates => {
            Reading::As(declared_in(head)?.filter(|&found| found == Format::Life106).unwrap_or(Format::Coordinates))
        }
        Format::Csv | Format::Table => match undeclared(head, states) {
            Ok(Reading::Drawing(drawing)) if drawing.is_spreadsheet() => Reading::Drawing(drawing),
            _ => Reading::As(Format::Table),
        },
        _ => Reading::As(format),
    })
}

/// How to read a text under a rule of so many states, in any format that the user has named.
pub(super) fn reading_of(head: Head<'_>, format: Option<Format>, states: u32) -> Result<Reading> {
    if head.0.contains('\0') {
        return Err(Error::invalid("this is binary data, or text in an unknown encoding: if so, save it as UTF-8"));
    }
    if let Some(format) = format {
        return named(head, format, states);
    }
    declared_in(head)?.map_or_else(|| undeclared(head, states), |format| Ok(Reading::As(format)))
}
