//! Plaintext (`.cells`), and other rows that have a character for each cell.

use std::io::Write;

use super::rows;
use crate::io::Document;
use crate::io::container::fields::mostly;
use crate::io::container::prose::has_row_at_one_end;
use crate::io::draft::rule_in_comment;
use crate::model::Rule;
use crate::model::pattern::Canvas;
use crate::runtime::{Error, Options, Result};

/// Word processors and chat programs make one character of three dots.
pub(crate) const ELLIPSIS: char = '…';

/// The alphabet of a drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Symbols {
    /// `.` is dead, and any of `O`, `o`, `*`, `X` and `x` is live.
    #[default]
    Plaintext,
    /// Two symbols of the writer's own. The dead one may be a space.
    Own { dead: char, live: char },
}

impl Symbols {
    /// Whether a character is a live cell, if it is a cell at all.
    #[inline]
    pub(crate) fn state_of(self, c: char) -> Option<bool> {
        match self {
            Self::Plaintext => match c {
                '.' | '·' | ELLIPSIS => Some(false),
                'O' | '*' | 'o' | 'X' | 'x' => Some(true),
                _ => None,
            },
            Self::Own { live, .. } if c == live => Some(true),
            Self::Own { dead: '.', .. } if c == ELLIPSIS => Some(false),
            Self::Own { dead, .. } => (c == dead).then_some(false),
        }
    }

    pub(crate) fn has(self, c: char) -> bool {
        c != ' ' && self.state_of(c).is_some()
    }

    /// Whether the line has a symbol, and nothing else but spaces.
    pub(crate) fn make_up(self, line: &str) -> bool {
        let line = line.trim();
        !line.is_empty() && symbol_counts(line).all(|(c, _)| c == ' ' || self.has(c))
    }

    /// Whether the line is a row, perhaps a faulty one, in a drawing whose rows are up to `width` cells long.
    pub(crate) fn could_be_row(self, line: &str, width: usize) -> bool {
        let has_words = line.chars().any(|c| c.is_alphanumeric() && !self.has(c));
        let is_row = |word: &str| {
            let has = |state| word.chars().any(|c| self.state_of(c) == Some(state));
            self.make_up(word) && has(true) && (has(false) || word.chars().count() == width.max(2))
        };
        mostly(line, |c| self.has(c))
            || (!has_words && line.chars().any(|c| self.has(c)))
            || has_row_at_one_end(line, is_row)
    }

    /// The symbols, as a message names them.
    pub(crate) fn describe(self, joined_by: &str) -> String {
        match self {
            Self::Plaintext => format!(". {joined_by} O"),
            Self::Own { dead: ' ', live } => format!("spaces {joined_by} {live}"),
            Self::Own { dead, live } => format!("{dead} {joined_by} {live}"),
        }
    }
}

/// Each different character of a line, with how often it stands there. A row has few, and counting one is far quicker
/// than asking what each cell is.
pub(crate) fn symbol_counts(line: &str) -> impl Iterator<Item = (char, usize)> {
    let (mut rest, mut uncounted, mut seen) = (line.chars(), line.len(), Vec::new());
    std::iter::from_fn(move || {
        if uncounted == 0 {
            return None;
        }
        let symbol = rest.find(|c| !seen.contains(c))?;
        let count = match symbol.is_ascii() {
            true => memchr::memchr_iter(symbol as u8, line.as_bytes()).count(),
            false => line.chars().filter(|&c| c == symbol).count(),
        };
        seen.push(symbol);
        uncounted -= count * symbol.len_utf8();
        Some((symbol, count))
    })
}

/// What a space within a row means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blank {
    Dead,
    Separator,
    Fault,
}

/// Draws a row of cells from (`x`, `y`), and gives its length.
pub(crate) fn draw_row(
    canvas: &mut Canvas,
    row: &str,
    symbols: Symbols,
    space: Blank,
    [x, y]: [i64; 2],
) -> Result<u64> {
    // If each byte is a cell, a table says which are alive.
    let mut is_alive = [false; 256];
    let mut learn = |c: char| symbols.state_of(c).filter(|_| c.is_ascii()).map(|alive| is_alive[c as usize] = alive);
    if symbol_counts(row).all(|(c, _)| learn(c).is_some()) {
        for (x, cells) in (x..).step_by(64).zip(row.as_bytes().chunks(64)) {
            let bits = cells.iter().rfold(0, |bits, &cell| 2 * bits + u64::from(is_alive[usize::from(cell)]));
            canvas.add_bits(x, y, bits)?;
        }
        return Ok(row.len() as u64);
    }
    let (mut length, mut bits) = (0, 0);
    for c in row.chars() {
        let (count, alive) = match symbols.state_of(c) {
            Some(_) if c == ELLIPSIS => (3, false),
            Some(alive) => (1, alive),
            None if c == ' ' && space == Blank::Dead => (1, false),
            None if c == ' ' && space == Blank::Separator => continue,
            None => return Err(Error::invalid(format!("expected {} but found '{c}'", symbols.describe("or")))),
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

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let rule = document.universe.rule();
    let mut comments = document.comments.iter().flat_map(|text| text.lines());
    if *rule != Rule::life() && rule.is_known_anywhere() {
        writeln!(out, "!Rule: {rule}")?;
    } else if comments.any(|line| rule_in_comment(line).is_some()) {
        // The first such line counts, and a comment must not.
        writeln!(out, "!Rule: {}", Rule::life())?;
    }
    document.write_about(out, ["!Name: ", "!Author: ", "! "])?;
    rows::write(document, [".", "O"], "", out, options)
}
