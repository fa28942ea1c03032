//! David Bell's dblife: plaintext in which a count may stand before a cell, as in `14.3O`.

use super::plaintext::Symbols;
use super::runs::MAX_RUN;
use crate::io::container::fields::mostly;
use crate::io::{Draft, Head, Text};
use crate::model::pattern::Canvas;
use crate::runtime::{Result, expected};

/// Dead, and then live.
const CELLS: [char; 4] = ['.', 'O', 'o', '*'];

/// Whether the line, such as `2k3h@!`, only moves the editor's cursor to where the rows start.
fn is_command(line: &str) -> bool {
    const MOVES: [char; 4] = ['h', 'j', 'k', 'l'];
    let Some((moves, rest)) = line.split_once('@') else { return false };
    let is_moves = moves.chars().all(|c| c.is_ascii_digit() || MOVES.contains(&c));
    is_moves && (rest.starts_with('!') || (rest.is_empty() && moves.ends_with(MOVES)))
}

fn is_row(line: &str) -> bool {
    line.ends_with(CELLS) && line.chars().all(|c| c.is_ascii_digit() || CELLS.contains(&c))
}

/// Whether a text starts as dblife's files do, and has more than plaintext has.
pub(crate) fn is_in(head: Head<'_>) -> bool {
    let has_count = |line: &str| line.contains(|c| matches!(c, '1'..='9'));
    let is_counted = |line: &str| is_row(line) && line.contains(&CELLS[1..]) && has_count(line);
    let first = head.lines().find(|line| !line.is_empty()).unwrap_or_default();
    let starts = first.trim_start().starts_with('!') || is_command(first.trim_start());
    starts && head.lines().any(|line| is_counted(line.trim_start()) || is_command(line.trim_start()))
}

fn draw_row(canvas: &mut Canvas, row: &str, y: i64) -> Result<()> {
    let mut x = 0;
    for run in row.split_inclusive(CELLS) {
        let (count, cell) = run.split_at(run.len() - 1);
        // A count of 0 or 1 is never written, and so is a slip for a cell.
        let length = match count.parse() {
            _ if count.is_empty() => 1,
            Ok(length @ 2..=MAX_RUN) => length,
            _ => return Err(expected("a count from 2 to 10^11", count)),
        };
        if cell != "." {
            canvas.add_run(x, y, length)?;
        }
        x += length as i64;
    }
    Ok(())
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut y) = (Canvas::new(draft.options), 0);
    while let Some(line) = text.line()? {
        let row = line.trim();
        if row.starts_with('!') {
            draft.describe_or_set_rule(&line.take().trim()[1..])?;
        } else if is_command(row) && !line.follows_cells() && !row.rsplit('!').next().is_some_and(is_row) {
            line.take();
        } else if row.is_empty() {
            y += i64::from(line.follows_cells());
        } else if is_row(row) {
            draw_row(&mut canvas, line.take_cells().trim(), y)?;
            y += 1;
        } else if is_command(row) || mostly(row, |c| c.is_ascii_digit() || Symbols::Plaintext.has(c)) {
            return Err(expected("a row of . and O, each perhaps after a count", row));
        }
    }
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}
