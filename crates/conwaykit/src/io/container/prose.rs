//! The rule that a line which could be cells is never skipped.
//!
//! Every line that a reader does not take ends up here. It is prose, and is passed over with a note, unless it
//! stands among the cells, looks like cells in any notation, or is set out like the rows beside it. Then the
//! file is refused.

use super::fields::{delimiter_in, fields, number_in};
use crate::runtime::{Error, Result, excerpt};

/// How much of a line is kept to compare others with.
const SAMPLE: usize = 1 << 16;
/// What people and programs write where a number is lacking.
const MISSING: [&str; 14] =
    ["", "-", "--", "?", "??", "n/a", "na", "nil", "none", "null", "error", "missing", "unknown", "undefined"];
/// Words that say what the number beside them counts.
const CAPTIONS: [&str; 14] =
    ["gen", "step", "pop", "cell", "size", "grid", "board", "dim", "width", "height", "row", "col", "period", "seed"];

/// What a reader made of a line.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Prose,
    Setting,
    Header,
    Data,
    Cells,
}

#[derive(Default)]
pub(crate) struct Prose {
    pub(crate) cell_lines: usize,
    /// The bytes of the lines since the last that had cells or other data, counting 16 more for each.
    pub(super) gap: usize,
    first_row: String,
    first_line: Option<usize>,
    /// The latest line of prose and its number, unless cells have followed it.
    latest: Option<(String, usize)>,
    fault: Option<Error>,
}

impl Prose {
    /// Whether the latest line of prose has this number.
    pub(super) fn has_line(&self, number: usize) -> bool {
        self.latest.as_ref().is_some_and(|latest| latest.1 == number)
    }

    /// The first line that was skipped, if any was. This fails if one of them could be cells.
    pub(crate) fn first_line(&self) -> Result<Option<usize>> {
        self.fault.clone().map_or(Ok(self.first_line), Err)
    }

    pub(super) fn meet(&mut self, role: Role, line: &str, number: usize) {
        self.gap = if matches!(role, Role::Cells | Role::Data) { 0 } else { self.gap + line.len() + 16 };
        match role {
            Role::Header if self.cell_lines == 0 => *self = Self { gap: self.gap, ..Self::default() },
            Role::Header | Role::Setting | Role::Data => {}
            Role::Cells => self.meet_cells(line),
            Role::Prose => self.meet_prose(sample(line), number),
        }
    }

    fn meet_cells(&mut self, row: &str) {
        if self.cell_lines == 0 {
            self.first_row = sample(row).to_owned();
        }
        if let Some((line, number)) = self.latest.take()
            && (self.cell_lines > 0 || is_like(&line, &self.first_row, false))
        {
            self.refuse(&line, number);
        }
        self.cell_lines += 1;
    }

    fn meet_prose(&mut self, line: &str, number: usize) {
        if line.is_empty() {
            return;
        }
        let is_list = is_numbers(line) && self.latest.as_ref().is_some_and(|latest| is_numbers(&latest.0));
        if is_list || looks_like_cells(line) || is_like(line, &self.first_row, true) {
            self.refuse(line, number);
        }
        self.first_line.get_or_insert(number);
        self.latest = Some((line.to_owned(), number));
    }

    fn refuse(&mut self, line: &str, number: usize) {
        if self.fault.is_none() {
            let cause =
                format!("'{}' could be cells, but is not written as they are: mend or remove it", excerpt(line));
            self.fault = Some(Error::invalid(cause).at_line(number));
        }
    }
}

fn sample(line: &str) -> &str {
    line[..line.floor_char_boundary(SAMPLE)].trim()
}

/// Whether the line is a row in a common notation: drawn, drawn with counts, run-length data, or 0 and 1.
fn looks_like_cells(line: &str) -> bool {
    let has_only = |symbols: &str| line.chars().all(|c| symbols.contains(c));
    // A row of stars or of dots alone is an ornament.
    let has_live = line.contains('O') || (line.contains('.') && line.contains(['*', 'o', 'X', 'x', '#']));
    let is_drawn = has_live && (has_only(".O*oXx# ") || has_only(".O*0123456789"));
    let is_run_length = line.contains('$') && line.contains('o') && has_only("bo$!0123456789");
    let is_binary = fields(line).count() >= 3 && fields(line).all(|field| matches!(field, "0" | "1"));
    is_drawn || is_run_length || is_binary
}

/// Whether the line has the fields of a row of numbers, though some are bad. Above the rows, words may be a heading.
fn is_like(line: &str, row: &str, is_below: bool) -> bool {
    let (count, delimiter) = (fields(line).count(), delimiter_in(line));
    if !is_numbers(row) || count != fields(row).count() || delimiter != delimiter_in(row) {
        return false;
    }
    if fields(line).any(|field| is_caption(field, delimiter.is_some())) {
        return false;
    }
    let is_words = delimiter.is_some() && !fields(line).any(|field| field.contains(' '));
    2 * fields(line).filter(|field| is_value(field)).count() >= count || (is_below && is_words)
}

fn is_numbers(line: &str) -> bool {
    fields(line).take(2).filter_map(number_in).count() == 2
}

fn is_value(field: &str) -> bool {
    number_in(field).is_some()
        || field.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
        || MISSING.iter().any(|word| word.eq_ignore_ascii_case(field))
}

/// Whether a field makes its line a caption, such as `size,10` or `Glider 2`.
fn is_caption(field: &str, is_delimited: bool) -> bool {
    let is_title = field.len() > 3 && field.starts_with(char::is_uppercase) && !is_value(field);
    let field = field.to_ascii_lowercase();
    CAPTIONS.iter().any(|word| field.starts_with(word)) || field.ends_with(':') || (is_title && !is_delimited)
}

/// Whether a row shares its line with other text, as in `seed = ".O."` or `OOO <- the last row`.
/// A title with a mark at both ends, such as `*** Gosper's gun ***`, does not count.
pub(crate) fn has_row_at_one_end(line: &str, is_row: impl Fn(&str) -> bool) -> bool {
    let mut words =
        line.split(|c: char| c.is_whitespace() || "\"'=:;,()[]".contains(c)).filter(|word| !word.is_empty());
    words.next().is_some_and(&is_row) != words.next_back().is_some_and(&is_row)
}
