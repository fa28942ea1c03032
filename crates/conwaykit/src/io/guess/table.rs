//! Tables of 0 and 1, or of states, as spreadsheets and NumPy write them.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::rows::{self, Notation};
use super::sizes::{self, Sizes};
use crate::io::container::fields::{
    DELIMITERS, delimiter_in, even_digits, fields, highest, integer_in, mostly, number_in, unquoted,
};
use crate::io::container::prose::has_row_at_one_end;
use crate::io::{Draft, Head, Text};
use crate::runtime::{Argument, Error, Result, excerpt};

/// The digits of a row that has nothing between its cells.
fn packed_digits(line: &str, states: u32) -> Option<&str> {
    let digits = unquoted(line.trim().trim_end_matches([',', ';']));
    digits.bytes().all(|byte| u32::from(byte.wrapping_sub(b'0')) < states.min(10)).then_some(digits)
}

/// The digits of a row that has one for each cell, side by side or evenly spaced.
fn digits_in(line: &str, states: u32) -> Option<Vec<u8>> {
    let packed = || Some(packed_digits(line, states)?.bytes().map(|digit| digit - b'0').collect());
    even_digits(line.trim_end_matches(DELIMITERS), &DELIMITERS).or_else(packed)
}

/// Refuses a cell that is neither of the numbers for dead and live, nor a state of the rule.
pub(super) fn not_a_state(place: impl Display, found: impl Display, [dead, live]: [f64; 2], states: u32) -> Error {
    let found = excerpt(&found.to_string());
    let wanted = if states > 2 && live == 1.0 { format!("0 to {}", states - 1) } else { format!("{dead} or {live}") };
    let error = Error::invalid(format!("the cell {place} is '{found}', not {wanted}"));
    if found.parse::<u8>().is_ok() { error.settled_by(Argument::Named("rule")) } else { error }
}

fn filled_fields(line: &str) -> impl Iterator<Item = &str> {
    fields(line).skip_while(|field| field.is_empty())
}

fn width_of(line: &str, states: u32) -> usize {
    digits_in(line, states).map_or_else(|| filled_fields(line).count(), |digits| digits.len())
}

fn is_cell(field: &str) -> bool {
    matches!(number_in(field), Some(0.0 | 1.0))
}

/// Whether the line is surely a row of numbers.
pub(crate) fn is_row(line: &str) -> bool {
    if even_digits(line, &DELIMITERS).is_some() {
        return true;
    }
    let mut fields = filled_fields(line).take(1000).peekable();
    fields.peek().is_some() && fields.all(|field| number_in(field).is_some())
}

/// The cells in a row of numbers, and whether one is dead and one alive.
fn survey(line: &str, states: u32) -> Option<(usize, bool)> {
    if let Some(digits) = digits_in(line, states) {
        return Some((digits.len(), digits.contains(&0) && digits.contains(&1)));
    }
    let numbers: Vec<f64> = filled_fields(line).map(number_in).collect::<Option<_>>()?;
    Some((numbers.len(), numbers.contains(&0.0) && (numbers.contains(&1.0) || numbers.contains(&255.0))))
}

/// Whether a text starts with rows of dead and live cells, too many and too long to be sizes or coordinates. No other
/// reader takes such rows or passes over them, so the rest of the text need not be weighed.
pub(super) fn opens(head: Head<'_>, states: u32, heads_coordinates: fn(&str) -> bool) -> bool {
    let is_comment = |line: &str| line.starts_with("# ") && line.contains(char::is_alphabetic);
    let is_heading =
        |line: &str| survey(line, states).is_none() && !line.contains(['[', '(', '{']) && !heads_coordinates(line);
    let mut lines = head.lines().filter(|line| !line.is_empty() && !is_comment(line)).peekable();
    lines.next_if(|line| is_heading(line));
    let (mut first_width, mut is_mixed) = (None, false);
    for (index, line) in lines.enumerate() {
        match survey(&line, states) {
            Some((width, mixes)) if width > sizes::MOST && width == *first_width.get_or_insert(width) => {
                is_mixed |= mixes
            }
            _ => return false,
        }
        if is_mixed && index >= sizes::MOST {
            return true;
        }
    }
    false
}

/// Whether the line is a row, perhaps with a fault that should be reported.
pub(crate) fn resembles(line: &str) -> bool {
    if is_row(line) {
        return true;
    }
    let (mut cells, mut all) = (0, 0);
    for field in fields(line).take(1000).filter(|field| !field.is_empty()) {
        cells += usize::from(is_cell(field));
        all += 1;
    }
    let is_short = || line.chars().filter(|c| c.is_alphabetic()).count() <= 3;
    2 * cells > all
        || line.trim_start().starts_with('#')
        || (cells > 0 && is_short())
        || (all == 1 && mostly(line, |c| matches!(c, '0' | '1')) && !line.contains(['-', '/', ':']))
}

/// Whether there are at least three numbers, which count up from 0 or 1.
fn count_up<'a>(fields: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = fields.map(integer_in);
    let Some(Some(first @ 0..=1)) = numbers.next() else { return false };
    let mut last = first;
    for number in numbers {
        last += 1;
        if number != Some(last) {
            return false;
        }
    }
    last - first >= 2
}

/// How a table is laid out, as far as its start shows.
struct Table {
    width: usize,
    is_packed: bool,
    /// Whether the first column numbers the rows, as pandas does.
    has_labels: bool,
    /// Those of the rule.
    states: u32,
    /// The numbers for a dead and a live cell.
    levels: [f64; 2],
    /// The empty columns on the left: a table need not start in a spreadsheet's first.
    margin: Option<usize>,
    /// Whether the user has said that it is a table.
    is_named: bool,
}

impl Table {
    fn laid_out_in(head: Head<'_>, states: u32) -> Self {
        let lines = || head.lines().filter(|line| is_row(line));
        // Any line before this one may give sizes.
        let typical = lines().take(sizes::MOST + 1).last().unwrap_or_default();
        let (width, is_packed) = (width_of(&typical, states), packed_digits(&typical, states).is_some());
        let mut table =
            Self { width, is_packed, has_labels: false, states, levels: [0.0, 1.0], margin: None, is_named: false };
        if is_packed {
            return table;
        }
        let rows = || lines().filter(|line| width_of(line, states) == width && !count_up(filled_fields(line)));
        let labels = || rows().take(8).map(|line| filled_fields(&line).take(1).collect()).collect::<Vec<String>>();
        let heads_all_but_first = |line: &str| {
            let has_gap = !line.starts_with(|c: char| c.is_ascii_digit()) && fields(line).next() == Some("");
            has_gap && width_of(line, states) + 1 == width
        };
        let has_heading = head.lines().take(100).any(|line| heads_all_but_first(&line));
        table.has_labels = has_heading && width > 2 && count_up(labels().iter().map(String::as_str));

        let (mut values, mut previous) = (BTreeSet::new(), None);
        'rows: for line in rows() {
            // A sparse board starts with many empty rows.
            if previous.replace(line.clone()).as_ref() == Some(&line) {
                continue;
            }
            for value in filled_fields(&line).skip(table.has_labels.into()).map(integer_in) {
                if values.insert(value) && (values.len() > 2 || values.contains(&Some(1)) && values.contains(&Some(0)))
                {
                    break 'rows;
                }
            }
        }
        match Vec::from_iter(values)[..] {
            [Some(255)] | [Some(0), Some(255)] if states <= 255 => table.levels = [0.0, 255.0],
            [Some(-1), Some(1)] => table.levels = [-1.0, 1.0],
            [Some(0), Some(live)] if states == 2 && rows().nth(1).is_some() => table.levels = [0.0, live as f64],
            _ => {}
        }
        table
    }

    fn state_of(&self, field: &str) -> Option<u8> {
        let number = number_in(field)?;
        if self.levels == [0.0, 1.0] {
            return Some(number as u8).filter(|&state| f64::from(state) == number && u32::from(state) < self.states);
        }
        self.levels.contains(&number).then_some((number == self.levels[1]).into())
    }

    /// The states of a row that has a digit for each.
    fn states_in(&self, line: &str) -> Option<Vec<u8>> {
        let is_plain = self.levels == [0.0, 1.0] || packed_digits(line, self.states).is_some();
        digits_in(line, self.states).filter(|digits| is_plain && u32::from(highest(digits)) < self.states)
    }

    /// Refuses a heading by which some columns hold no cells, as in `id,delta,cell_0,cell_1`.
    fn check_names(&self, heading: &str) -> Result<()> {
        const LABELS: [&str; 9] = ["id", "index", "delta", "step", "steps", "gen", "generation", "time", "label"];
        let names: Vec<_> = filled_fields(heading).collect();
        if names.len() != self.width || self.width < 3 || self.is_packed {
            return Ok(());
        }
        // With only spaces between its words, it is more likely a title.
        if delimiter_in(heading).is_none() && !names[0].eq_ignore_ascii_case("id") {
            return Ok(());
        }
        let is_numbered = |name: &str| name.ends_with(|c: char| c.is_ascii_digit());
        let are_numbered = 2 * names.iter().filter(|name| is_numbered(name)).count() > names.len();
        let is_label = |name: &str| LABELS.iter().any(|label| label.eq_ignore_ascii_case(name));
        match names.iter().find(|name| is_label(name) || (are_numbered && !is_numbered(name))) {
            Some(name) => Err(Error::invalid(format!(
                "the column '{}' holds no cells: leave only cells, with each row of the grid on a line",
                excerpt(name)
            ))),
            None => Ok(()),
        }
    }
}

impl Notation for Table {
    fn take_heading(&mut self, line: &str, number: usize, sizes: &mut Sizes) -> Result<bool> {
        let width = width_of(line, self.states);
        let is_all_cells =
            self.states_in(line).is_some() || filled_fields(line).all(|field| self.state_of(field).is_some());
        let is_row = width == self.width && is_all_cells;
        if width + usize::from(self.has_labels) >= self.width && count_up(filled_fields(line)) {
            // So short a count is likely to come by chance.
            if is_row && width > 4 && !self.is_named {
                let cause = "this line may number the columns, or be cells: remove it, or name the format";
                return Err(Error::ambiguous(cause, &["table"]));
            }
            return Ok(!is_row);
        }
        if !self.could_be_row(line) {
            self.check_names(line)?;
        }
        if is_row || (width == self.width && self.has_labels) {
            return Ok(false);
        }
        Ok(sizes.take(line, number, width == self.width || is_all_cells))
    }

    fn could_be_row(&self, line: &str) -> bool {
        if resembles(line) {
            return true;
        }
        if self.is_packed {
            // A title may end in a number, as "Generation 100" does.
            let is_title = line.trim_start().starts_with(char::is_alphabetic) && !line.contains(['=', '"', '[']);
            return !is_title
                && has_row_at_one_end(line, |word| {
                    word.len() == self.width.max(3) && packed_digits(word, self.states).is_some()
                });
        }
        let words = line.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '-').filter(|word| !word.is_empty());
        words.filter(|word| self.state_of(word).is_some()).count() >= self.width.max(3)
    }

    fn read_row(&mut self, line: &str) -> Result<Vec<u8>> {
        let margin = *self.margin.get_or_insert_with(|| fields(line).take_while(|field| field.is_empty()).count());
        let cells = match self.has_labels {
            true => delimiter_in(line)
                .and_then(|delimiter| Some(line.split_once(delimiter)?.1))
                .filter(|rest| delimiter_in(rest) == delimiter_in(line)),
            false => Some(line),
        };
        if let Some(states) = cells.filter(|_| margin == 0).and_then(|cells| self.states_in(cells)) {
            return Ok(states);
        }
        let mut cells = Vec::with_capacity(self.width);
        for (column, field) in fields(line).enumerate() {
            if column < margin && !field.is_empty() {
                return Err(Error::invalid("this row starts in another column than the first"));
            }
            if column < margin + usize::from(self.has_labels) {
                continue;
            }
            let refusal = || not_a_state(format_args!("in column {}", column + 1), field, self.levels, self.states);
            cells.push(self.state_of(field).ok_or_else(refusal)?);
        }
        Ok(cells)
    }
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    // A comment may give the rule, which says what the numbers mean.
    while text.peek_line()?.is_some_and(|line| rows::comment_in(&line).is_some()) {
        let Some(line) = text.line()? else { break };
        draft.describe_or_set_rule(&line.take().trim_start()[1..])?;
    }
    let table = Table::laid_out_in(text.head(), draft.rule.states());
    rows::read(text, Table { is_named: draft.named_format().is_some(), ..table }, draft)
}
