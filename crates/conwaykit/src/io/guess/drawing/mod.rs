//! Drawings, which have a character for each cell: plaintext (`.cells`), and people's own symbols.

mod alphabet;
mod survey;
mod symbols;

use std::io::Write;

use super::fields::unquoted;
use super::prose::Prose;
use super::rows;
use super::sizes::Sizes;
use crate::io::container::text::Text;
use crate::io::document::Document;
use crate::io::draft::{Draft, expected};
use crate::model::geometry::Rect;
use crate::model::pattern::Canvas;
use crate::model::topology::Topology;
use crate::runtime::error::{Error, Result};
use crate::runtime::note::NoteKind;
use crate::runtime::options::Options;
use alphabet::Evidence;
use survey::Spacing;
use symbols::ELLIPSIS;

pub(crate) use survey::{Survey, indentation_of};
pub(crate) use symbols::Symbols;

/// What a space within a row means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Dead,
    Separator,
    Fault,
}

/// Draws a row of cells from (`x`, `y`), and gives its length.
pub(crate) fn draw_row(
    canvas: &mut Canvas,
    row: &str,
    symbols: Symbols,
    space: Space,
    [x, y]: [i64; 2],
) -> Result<u64> {
    let (mut length, mut bits) = (0, 0);
    for c in row.chars() {
        let (count, alive) = match symbols.state_of(c) {
            Some(_) if c == ELLIPSIS => (3, false),
            Some(alive) => (1, alive),
            None if c == ' ' && space == Space::Dead => (1, false),
            None if c == ' ' && space == Space::Separator => continue,
            None => return Err(Error::invalid(format!("expected {} but found '{c}'", symbols.spelt("or")))),
        };
        bits |= u64::from(alive) << (length % 64);
        if length % 64 + count >= 64 {
            canvas.add_bits(x + length / 64 * 64, y, std::mem::take(&mut bits))?;
        }
        length += count;
    }
    canvas.add_bits(x + length / 64 * 64, y, bits)?;
    Ok(length as u64)
}

/// What a line of a drawing is.
enum Line<'a> {
    Empty,
    /// A row, or something so like one that it must not be passed over.
    Cells,
    Comment(&'a str),
    Prose,
}

struct Reader<'a> {
    survey: &'a Survey,
    space: Space,
    canvas: Canvas,
    /// The next row.
    y: i64,
    width: u64,
    height: u64,
    /// That of the first row.
    indentation: Option<usize>,
}

impl Reader<'_> {
    fn sort<'l>(&self, line: &'l str) -> Line<'l> {
        let Survey { spacing, symbols, width, .. } = *self.survey;
        let (text, row) = (line.trim(), spacing.symbols_of(line));
        let row = row.as_deref().map(str::trim);
        let is_spreadsheet = self.survey.is_spreadsheet();
        let has_blank_cells = if is_spreadsheet { !line.is_empty() } else { !text.is_empty() };
        match row {
            Some("") if spacing != Spacing::Packed && has_blank_cells => return Line::Cells,
            Some("") => return Line::Empty,
            Some(row) if symbols.make_up(row) => return Line::Cells,
            _ => {}
        }
        if let Some(comment) = text.strip_prefix('!') {
            return Line::Comment(comment);
        }
        if let Some(comment) = text.strip_prefix('#') {
            let is_all_symbols = comment.chars().all(|c| c == '#' || symbols.has(c));
            let has_symbols = comment.len() >= 2 && comment.chars().any(|c| symbols.has(c));
            let is_faulty_row = symbols.has('#') && comment.len() >= 2 && !comment.contains(' ');
            if is_all_symbols && (has_symbols || !self.survey.has_live) {
                return Line::Cells;
            }
            return match is_faulty_row && symbols.could_be_row(text, width) {
                true => Line::Cells,
                // Among rows that may start with `#`, a comment would show that those above it were a banner.
                false if symbols.has('#') && self.height > 0 => Line::Prose,
                false => Line::Comment(comment),
            };
        }
        let has_cell_field = match spacing {
            Spacing::Delimited(delimiter) => text.split(delimiter).any(|field| symbols.make_up(unquoted(field))),
            _ => false,
        };
        if has_cell_field || symbols.could_be_row(row.unwrap_or(text), width) { Line::Cells } else { Line::Prose }
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let Survey { spacing, symbols, .. } = *self.survey;
        let cells =
            spacing.cells_of(line).ok_or_else(|| expected(&format!("fields of {}", symbols.spelt("or")), line))?;
        if self.survey.is_spreadsheet() {
            return self.add_row(&cells, 0);
        }
        let indentation = indentation_of(&cells);
        let first = *self.indentation.get_or_insert(indentation);
        let x = match self.space {
            Space::Dead if indentation != first && cells.contains('\t') => {
                return Err(Error::invalid("a tab stands for no clear number of cells: write dead cells as ."));
            }
            Space::Dead => indentation as i64 - self.survey.indentation as i64,
            // The spaces may be dead cells, or carelessness.
            _ if indentation != first && symbols.make_up(&cells) => {
                return Err(Error::invalid("this row is indented differently from the first: write dead cells as ."));
            }
            _ => 0,
        };
        let cells = cells.trim_start();
        if spacing == Spacing::Dollars {
            return cells.split_terminator('$').try_for_each(|row| self.add_row(row, x));
        }
        self.add_row(cells, x)
    }

    fn add_row(&mut self, row: &str, x: i64) -> Result<()> {
        let length = draw_row(&mut self.canvas, row, self.survey.symbols, self.space, [x, self.y])?;
        self.width = self.width.max(length.saturating_add_signed(x));
        self.y += 1;
        self.height = self.y as u64;
        Ok(())
    }
}

/// Refuses a drawing that has two readings, and notes a guess.
fn check_reading(survey: &Survey, draft: &mut Draft<'_>) -> Result<()> {
    if let Symbols::Own { dead, live } = survey.symbols {
        match survey.evidence {
            Evidence::Ink => {}
            Evidence::Rarity => {
                draft.note(NoteKind::Guessed, format!("took {live} for the live cells, as it is rarer than {dead}"))
            }
            Evidence::None => {
                let cause = format!("either {dead} or {live} could be the live cells: write the dead ones as .");
                return Err(Error::invalid(cause));
            }
        }
    }
    if survey.skips_columns && !survey.has_dead && draft.named_format().is_none() {
        let cause = "each space may be a dead cell (the format cells), or some may only part the cells: \
                     name the format, or write dead cells as .";
        return Err(Error::ambiguous(cause, &["cells"]));
    }
    Ok(())
}

/// Reads a pattern on the plane, or a torus if the cells are in the fields of a spreadsheet.
pub(crate) fn read(text: &mut Text<'_>, survey: &Survey, draft: &mut Draft<'_>) -> Result<()> {
    check_reading(survey, draft)?;
    let space = match (survey.has_dead, survey.is_spaced) {
        (false, _) => Space::Dead,
        (true, true) => Space::Separator,
        (true, false) => Space::Fault,
    };
    let canvas = Canvas::new(draft.options);
    let mut reader = Reader { survey, space, canvas, y: 0, width: 0, height: 0, indentation: None };
    let (mut prose, mut sizes) = (Prose::default(), Sizes::default());
    let a_row = format!("a row of {}", survey.symbols.spelt("and"));
    while let Some((number, line)) = text.whole_line()? {
        if !prose.has_data() && !survey.is_row(&line) && sizes.take(&line, number, false) {
            reader.y = 0;
            continue;
        }
        match reader.sort(&line) {
            Line::Empty => {
                reader.y += 1;
                continue;
            }
            Line::Cells => {
                prose.meet_data(&a_row)?;
                reader.add_line(&line)?;
            }
            Line::Comment(comment) => draft.describe(comment)?,
            Line::Prose => prose.skip(line.trim(), number),
        }
        if !prose.has_data() {
            reader.y = 0;
        }
    }
    if !prose.has_data() {
        return Err(Error::invalid(format!("there is no pattern here: not even {a_row}")));
    }
    let (frame, cells) = (Rect::new(0, 0, reader.width, reader.height), reader.canvas.finish()?);
    // Where spaces are dead cells, editors trim them away, so the rows say nothing of the size.
    if survey.has_dead {
        sizes.check(reader.height, reader.width, draft)?;
    }
    draft.document.universe = match survey.is_spreadsheet() {
        true => cells.to_grid(&frame, draft.options)?.with_topology(Topology::Torus)?.into(),
        false => cells.into(),
    };
    draft.frame = Some(frame);
    prose.finish(draft)
}

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    document.write_about(out, ["!Name: ", "!Author: ", "! "])?;
    rows::write(document, [".", "O"], "", out, options)
}
