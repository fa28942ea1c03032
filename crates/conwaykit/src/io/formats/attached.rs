//! What may follow a pattern in the same file: its rule table, as LifeViewer's users write it, and further patterns.
//!
//! A table has no end of its own, so a file of ours says before its cells that one follows, and closes it with a comment.

use std::io::Write;

use super::rle_lines;
use crate::io::container::text::Line;
use crate::io::draft::TABLE_FOLLOWS;
use crate::io::members::{is_member, unchosen};
use crate::io::{Draft, Text, hash_line};
use crate::model::Rule;
use crate::model::rule::{read_table, table_named};
use crate::runtime::{Argument, Note, NoteKind, Result};

const END_OF_TABLE: &str = "# End of the rule table.";
/// What each line of a table starts with in a macrocell file, where Golly passes over nothing but comments.
pub(crate) const QUOTE: &str = "#|";

/// Where a line of such a file stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Between,
    Cells,
    /// Above a table's first section, where an RLE is only an example.
    Description,
    Table,
}

impl Place {
    fn is_in_table(self) -> bool {
        matches!(self, Self::Description | Self::Table)
    }

    fn starts_pattern(self, line: &str) -> bool {
        let is_cells = self == Self::Between && line.contains('$') && rle_lines::is_data_with_cells(line);
        self != Self::Description && hash_line(line).is_none() && (is_cells || rle_lines::header_in(line).is_some())
    }

    /// The same after so many patterns. The first may be a single row with no header.
    fn starts_next(self, line: &str, before: usize) -> bool {
        self.starts_pattern(line) || (before == 0 && self == Self::Between && rle_lines::is_finished_data(line))
    }

    /// Takes a line that stands here, so that the cells of other patterns do not count as text that is passed over.
    fn take<'a>(self, line: &'a Line<'_>) -> &'a str {
        let has_cells = match self {
            Self::Cells => line.contains(|c: char| c.is_ascii_digit()),
            _ => rle_lines::is_finished_data(line),
        };
        if has_cells { line.take_data() } else { line.take() }
    }

    /// The place of the line that comes after this one.
    fn after(self, line: &str) -> Self {
        match self {
            _ if table_named(line).is_some() => Self::Description,
            _ if line == END_OF_TABLE => Self::Between,
            _ if hash_line(line).is_some() => self,
            Self::Description if line.trim_start().starts_with('@') => Self::Table,
            _ if self != Self::Cells && !self.starts_pattern(line) => self,
            _ if line.contains('!') => Self::Between,
            _ => Self::Cells,
        }
    }
}

/// Moves on to the RLE that the user wants, and sees whether a table may follow it.
pub(crate) fn seek(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let is_all_in_sight = !text.refill()?;
    draft.rule.may_have_table |= !is_all_in_sight || text.unread().contains("@R") || text.unread().contains("@r");
    let Some(wanted) = draft.member.take().filter(|&wanted| wanted != "1") else { return Ok(()) };
    let (mut place, mut names, mut comments) = (Place::Between, Vec::new(), Vec::<String>::new());
    loop {
        let Some(line) = text.line()?.map(|line| place.take(&line).to_owned()) else {
            return Err(unchosen(Some(wanted), &names));
        };
        if place.starts_next(&line, names.len()) {
            let name = comments.iter().find_map(|line| hash_line(line).filter(|(kind, _)| *kind == 'N'));
            let name = name.map(|(_, name)| name.trim());
            if is_member(wanted, names.len() + 1, name) {
                let before = text.lines_read() - 1 - comments.len();
                comments.push(line);
                text.put_back(&comments.join("\n"));
                text.consume(0, before);
                return Ok(());
            }
            names.push(name.unwrap_or("(no name)").to_owned());
        }
        place = place.after(&line);
        if hash_line(&line).is_some() && line != END_OF_TABLE {
            comments.push(line);
        } else if !line.is_empty() {
            comments.clear();
        }
    }
}

/// Visits the text of each RLE, from the comments above it to those above the next.
pub(crate) fn split(mut text: Text<'_>, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let (mut place, mut count, mut pattern, mut comments) = (Place::Between, 0, String::new(), String::new());
    let mut has_headers = false;
    while let Some(whole) = text.line()? {
        let line = place.take(&whole);
        // Among patterns with no headers, a single row is one too.
        let is_row =
            place == Place::Between && !has_headers && line.ends_with('!') && rle_lines::is_data_with_cells(line);
        if is_row || place.starts_next(line, count) {
            has_headers |= rle_lines::header_in(line).is_some();
            if count > 0 {
                visit(&pattern)?;
            }
            pattern.clear();
            count += 1;
        }
        place = place.after(line);
        comments.extend([line, "\n"]);
        if line == END_OF_TABLE || (!line.is_empty() && hash_line(line).is_none()) {
            pattern += &std::mem::take(&mut comments);
        }
    }
    visit(&pattern)
}

/// Looks through the text after the cells for the table that the draft wants, and for further patterns.
pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut place, mut further) = (Place::Between, 0);
    let (mut table, mut lines_before, mut is_open, mut is_closed) = (String::new(), 0, false, false);
    while let Some(whole) = text.line()? {
        let (number, line) = (whole.number, place.take(&whole).strip_prefix(QUOTE).unwrap_or(&whole));
        further += usize::from(place.starts_pattern(line));
        place = place.after(line);
        if let Some(name) = table_named(line) {
            is_open = table.is_empty() && draft.rule.wanted().is_some_and(|wanted| wanted.eq_ignore_ascii_case(name));
            lines_before = if is_open { number - 1 } else { lines_before };
        }
        is_closed |= is_open && line == END_OF_TABLE;
        is_open &= place.is_in_table() || (draft.promises_table && !is_closed);
        if is_open {
            table.extend([line, "\n"]);
            draft.options.check_memory(4 * table.len() as u128, "the rule table")?;
        }
    }
    if further > 0 && draft.overrides.member.is_none() {
        let message = format!("the file holds {} patterns, and this is the first", further + 1);
        draft.document.notes.push(Note::new(NoteKind::Members, message).settled_by(Argument::Named("member")));
    }
    let Some(wanted) = draft.rule.wanted() else { return Ok(()) };
    // Golly keeps the comments of a file that it saves, but has its tables in folders.
    let is_elsewhere = table.is_empty() && draft.rule.find(wanted).is_ok_and(|rule| !rule.is_known_anywhere());
    if draft.promises_table && !is_closed && !is_elsewhere {
        draft.cut_off("it ends before the end of its rule table")?;
    }
    if table.is_empty() { Ok(()) } else { supply(&table, lines_before, is_open, draft) }
}

/// Reads the text of the wanted table. If it `ends_file`, a fault in its last line is where the file was cut.
fn supply(table: &str, lines_before: usize, ends_file: bool, draft: &mut Draft<'_>) -> Result<()> {
    let folders = &draft.overrides.rule_folders;
    let parse = |table: &str| read_table(table.as_bytes(), "", folders);
    let rule = match parse(table) {
        Err(error) if ends_file && error.line() == Some(table.lines().count()) => {
            draft.cut_off(format_args!("in the last line of its rule table, {}", error.reason()))?;
            parse(table.trim_end().rsplit_once('\n').unwrap_or_default().0)
        }
        rule => rule,
    };
    draft.rule.supply(rule.map_err(|error| {
        let line = error.line().unwrap_or(1) + lines_before;
        error.without_line().at_line(line)
    })?);
    Ok(())
}

/// Says, before the cells, that [`write()`] will add a table.
pub(crate) fn announce(rule: &Rule, out: &mut dyn Write) -> Result<()> {
    if !rule.is_known_anywhere() {
        writeln!(out, "#T {TABLE_FOLLOWS}")?;
    }
    Ok(())
}

/// Writes the rule's table, unless it needs none: an empty line and then its own, each after `prefix`.
pub(crate) fn write(rule: &Rule, prefix: &str, out: &mut dyn Write) -> Result<()> {
    if !rule.is_known_anywhere() {
        for line in [""].into_iter().chain(rule.definition().lines()).chain([END_OF_TABLE]) {
            writeln!(out, "{prefix}{line}")?;
        }
    }
    Ok(())
}
