//! Pictures with a character for each cell: plaintext (`.cells`) and emoji squares.

use std::io::Write;

use super::document::Document;
use super::draft::{Draft, expected};
use super::table::{self, Rows};
use super::text::{Prose, Text, mostly};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::plane::{Canvas, Rect};

/// Whether a character is a live cell, if it is a cell at all.
fn state_of(c: char) -> Option<bool> {
    match c {
        '.' | '·' => Some(false),
        'O' | '*' | 'o' | 'X' | 'x' => Some(true),
        _ => None,
    }
}

/// Word processors and chat programs make one character of three dots.
const ELLIPSIS: char = '…';

fn is_cell(c: char) -> bool {
    c == ELLIPSIS || state_of(c).is_some()
}

pub(super) fn is_picture(line: &str) -> bool {
    line.chars().all(is_cell)
}

pub(super) fn resembles_cells(line: &str) -> bool {
    mostly(line, is_cell)
}

/// Draws a row of cells from (`x`, `y`), and gives its length.
pub(super) fn draw_row(canvas: &mut Canvas, row: &str, x: i64, y: i64) -> Result<u64> {
    let (mut length, mut bits) = (0, 0);
    for c in row.chars() {
        let (count, alive) = match state_of(c) {
            Some(alive) => (1, alive),
            None if c == ELLIPSIS => (3, false),
            None => return Err(Error::invalid(format!("expected . or O but found '{c}'"))),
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

pub(super) fn read_cells(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut prose) = (Canvas::new(draft.options), Prose::default());
    let (mut y, mut width, mut height, mut indentation) = (0, 0, 0, None);
    while let Some((number, line)) = text.line()? {
        let row = line.trim_start();
        if let Some(comment) = row.strip_prefix(['!', '#']) {
            draft.describe(comment)?;
        } else if row.is_empty() {
            y += 1;
            continue;
        } else if resembles_cells(row) {
            prose.meet_data("a row of . and O")?;
            // Elsewhere a space is a dead cell, so rows that are indented unevenly have two readings.
            if *indentation.get_or_insert(line.len() - row.len()) != line.len() - row.len() {
                return Err(Error::invalid("this row is indented differently from the first: write dead cells as ."));
            }
            width = width.max(draw_row(&mut canvas, row, 0, y)?);
            (y, height) = (y + 1, y as u64 + 1);
        } else {
            prose.skip(row, number);
        }
        if !prose.has_data() {
            y = 0;
        }
    }
    if !prose.has_data() && prose.has_skipped() {
        return Err(Error::invalid("there is no row of . and O"));
    }
    prose.note_in(draft);
    draft.frame = Some(Rect::new(0, 0, width, height));
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}

fn square_of(c: char) -> Option<bool> {
    match c {
        '⬜' | '◻' | '◽' | '□' => Some(false),
        '⬛' | '◼' | '◾' | '■' => Some(true),
        _ => None,
    }
}

pub(super) fn resembles_emoji(line: &str) -> bool {
    mostly(line, |c| square_of(c).is_some())
}

pub(super) fn read_emoji(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let read_row = |line: &str, rows: &mut Rows| {
        line.chars().filter(|c| !c.is_whitespace()).try_for_each(|c| {
            square_of(c).map(|alive| rows.push(alive)).ok_or_else(|| expected("⬜ or ⬛", &c.to_string()))
        })
    };
    table::read_rows(text, draft, resembles_emoji, read_row)
}

pub(super) fn write_cells(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    document.write_about(out, ["!Name: ", "!Author: ", "! "])?;
    table::write_rows(document, [".", "O"], "", out, options)
}

pub(super) fn write_emoji(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    table::write_rows(document, ["⬜", "⬛"], "", out, options)
}
