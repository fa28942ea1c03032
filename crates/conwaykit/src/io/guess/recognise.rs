//! Telling a text format by its content.
//!
//! A header decides, wherever it stands, since a title above it could look like anything. With no
//! header, the format is the one that accounts for the most text.

use super::drawing::{Survey, Symbols};
use super::prose::mostly;
use super::{emoji, lists, sizes, table};
use crate::io::container::text::{HEAD, Head};
use crate::io::formats::{apgcode, coordinates, rle, rle3};
use crate::runtime::error::{Error, Result};
use crate::runtime::format::Format;

/// A way to read a text.
pub(crate) enum Reading {
    Rle,
    Rle3,
    Macrocell,
    Life105,
    Life106,
    MCell,
    Apgcode,
    Emoji,
    Table,
    Coordinates,
    Lists,
    Drawing(Survey),
    /// The end of RLE with nothing before it.
    NoCells,
}

fn header_of(line: &str) -> Option<Reading> {
    let squeezed = || line.chars().take(16).filter(|c| !c.is_whitespace()).collect::<String>().to_ascii_lowercase();
    match line.bytes().next()? {
        b'[' if line.starts_with("[M2]") => Some(Reading::Macrocell),
        b'#' if squeezed().starts_with("#life1.06") => Some(Reading::Life106),
        b'#' if squeezed().starts_with("#life1.05") => Some(Reading::Life105),
        b'#' if squeezed().starts_with("#mcell") => Some(Reading::MCell),
        b'#' | b'!' => None,
        _ if rle3::is_header(line) => Some(Reading::Rle3),
        _ => rle::header_in(line).map(|_| Reading::Rle),
    }
}

/// The reading that a header asks for, or else finished RLE data.
fn declared_in(head: Head<'_>) -> Result<Option<Reading>> {
    for (number, line) in (1..).zip(head.lines()) {
        let line = line.trim();
        if let Some(reading) = header_of(line) {
            return Ok(Some(reading));
        }
        if let Some(name) = line.strip_prefix("@RULE") {
            let name: String = name.trim().chars().take(40).collect();
            let cause =
                format!("'{name}' is a rule table, not a pattern: give it as the rule, or put it after the cells");
            return Err(Error::invalid(cause).at_line(number));
        }
        // Whatever follows a finished pattern is ignored, another header too.
        if rle::is_finished_data(line) {
            return Ok(Some(Reading::Rle));
        }
    }
    Ok(None)
}

/// What a line without a header can be, other than a row of a drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Lists,
    Rle,
    Emoji,
    Numbers,
    Apgcode,
}

fn class_of(line: &str) -> Option<Class> {
    match line {
        _ if line.is_empty() || line.starts_with(['#', '!']) => None,
        _ if apgcode::resembles(line) => Some(Class::Apgcode),
        _ if emoji::resembles(line) => Some(Class::Emoji),
        _ if table::is_row(line) || coordinates::pair_in(line).is_some() => Some(Class::Numbers),
        _ if rle::is_data_with_cells(line) => Some(Class::Rle),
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
    classes: [Score; 5],
    drawn_lines: usize,
    drawn_bytes: usize,
}

impl Scores {
    fn of(head: Head<'_>, drawing: Option<&Survey>) -> Self {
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
                0 => (class_of(line), line.len()),
                bytes => (Some(Class::Lists), bytes),
            };
            let Some(class) = class else { continue };
            let score = &mut scores.classes[class as usize];
            score.bytes += bytes;
            if is_drawn && (class != Class::Emoji || emoji::is_row(line)) {
                score.shared_lines += 1;
            } else if !is_drawn && !gives_sizes {
                score.own_lines += 1;
                score.own_bytes += bytes;
            }
        }
        scores
    }

    fn best(&self) -> Option<Class> {
        let classes = [Class::Lists, Class::Rle, Class::Emoji, Class::Numbers, Class::Apgcode];
        let bytes = |class: &Class| self.classes[*class as usize].bytes;
        classes.into_iter().filter(|class| bytes(class) > 0).max_by_key(bytes)
    }

    fn drawing_beats(&self, drawing: &Survey, class: Class) -> bool {
        let rival = self.classes[class as usize];
        if rival.shared_lines == self.drawn_lines {
            return class == Class::Numbers && rival.own_lines == 0 && drawing.explains_digits();
        }
        if class == Class::Lists && rival.shared_lines > 0 {
            return false;
        }
        if drawing.is_plaintext() {
            return self.drawn_bytes > rival.own_bytes;
        }
        // Rules and borders are drawn with two symbols too, but there are few of them.
        rival.own_lines == 0 || (drawing.has_mixed_row() && self.drawn_lines > rival.own_lines)
    }
}

fn has_blocks(head: Head<'_>) -> bool {
    head.lines().any(|line| line.trim() == "#P" || line.trim_start().starts_with("#P "))
}

fn undeclared(head: Head<'_>) -> Result<Reading> {
    let drawing = Survey::of(head, false);
    let scores = Scores::of(head, drawing.as_ref());
    let best = scores.best();
    if let Some(drawing) = drawing.filter(|drawing| best.is_none_or(|class| scores.drawing_beats(drawing, class))) {
        return Ok(if drawing.is_plaintext() && has_blocks(head) {
            Reading::Life105
        } else {
            Reading::Drawing(drawing)
        });
    }
    match best {
        Some(Class::Lists) => Ok(Reading::Lists),
        Some(Class::Rle) => Ok(Reading::Rle),
        Some(Class::Emoji) => Ok(Reading::Emoji),
        Some(Class::Apgcode) => Ok(Reading::Apgcode),
        Some(Class::Numbers) if coordinates::are_in(head, table::is_row)? => Ok(Reading::Coordinates),
        Some(Class::Numbers) => Ok(Reading::Table),
        None => likeliest(head),
    }
}

/// For a text with no sound row: a reader that can say what is wrong with it, or that finds it plainly empty.
fn likeliest(head: Head<'_>) -> Result<Reading> {
    let has = |test: fn(&str) -> bool| head.lines().any(|line| test(line.trim()));
    match head.bytes.trim_ascii() {
        _ if head.bytes.len() >= HEAD / 2 => Err(Error::invalid("there is no pattern in the first 4 MiB")),
        b"" => Err(Error::invalid("the file is empty")),
        b"!" | b"$!" => Ok(Reading::NoCells),
        b"[]" => Ok(Reading::Lists),
        _ if has(coordinates::is_heading) => Ok(Reading::Coordinates),
        _ if has(|line| line.starts_with("#I ")) || has_blocks(head) => Ok(Reading::Life105),
        _ if has(|line| mostly(line, |c| Symbols::Plaintext.has(c))) => Ok(Reading::Drawing(Survey::plaintext(head))),
        _ if has(|line| !line.starts_with('#') && table::resembles(line)) => Ok(Reading::Table),
        _ => Err(Error::invalid("there is no pattern here in any format that conwaykit knows").at_line(1)),
    }
}

/// The reading of a text whose format the user has named.
fn named(head: Head<'_>, format: Format) -> Result<Reading> {
    let has_lists = || Scores::of(head, None).best() == Some(Class::Lists);
    Ok(match format {
        Format::Rle => Reading::Rle,
        Format::Rle3 => Reading::Rle3,
        Format::Macrocell => Reading::Macrocell,
        Format::Life105 => Reading::Life105,
        Format::Apgcode => Reading::Apgcode,
        Format::Emoji => Reading::Emoji,
        Format::Json => Reading::Lists,
        Format::Cells => Reading::Drawing(Survey::of(head, true).unwrap_or_else(|| Survey::plaintext(head))),
        Format::MCell => Reading::MCell,
        Format::Npy | Format::Png | Format::Svg | Format::Gif | Format::Netpbm | Format::Zip => {
            return Err(Error::invalid(format!("this is text, not in the format {format}")));
        }
        _ if has_lists() => Reading::Lists,
        Format::Life106 | Format::Coordinates => match declared_in(head)? {
            Some(Reading::Life106) => Reading::Life106,
            _ => Reading::Coordinates,
        },
        Format::Csv | Format::Table => match undeclared(head) {
            Ok(Reading::Drawing(drawing)) if drawing.is_spreadsheet() => Reading::Drawing(drawing),
            _ => Reading::Table,
        },
    })
}

pub(crate) fn reading_of(head: Head<'_>, format: Option<Format>) -> Result<Reading> {
    if head.bytes.contains(&0) {
        return Err(Error::invalid("this is binary data, not a pattern file"));
    }
    if let Some(format) = format {
        return named(head, format);
    }
    declared_in(head)?.map_or_else(|| undeclared(head), Ok)
}
