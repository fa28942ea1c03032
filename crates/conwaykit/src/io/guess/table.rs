//! Tables of 0 and 1, as spreadsheets and NumPy write them.

use std::collections::BTreeSet;
use std::io::Write;

use super::fields::{fields, integer_in, number_in, unquoted};
use super::prose::{has_row_at_one_end, mostly};
use super::rows::{self, Cells, Notation};
use super::sizes::{self, Sizes};
use crate::io::container::text::{Head, Text};
use crate::io::document::Document;
use crate::io::draft::Draft;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// The digits of a row that has nothing between its cells.
fn packed_digits(line: &str) -> Option<&str> {
    let digits = unquoted(line.trim().trim_end_matches([',', ';']));
    digits.bytes().all(|byte| matches!(byte, b'0' | b'1')).then_some(digits)
}

fn filled_fields(line: &str) -> impl Iterator<Item = &str> {
    fields(line).skip_while(|field| field.is_empty())
}

fn width_of(line: &str) -> usize {
    packed_digits(line).map_or_else(|| filled_fields(line).count(), str::len)
}

fn is_cell(field: &str) -> bool {
    matches!(number_in(field), Some(0.0 | 1.0))
}

/// Whether the line is surely a row of numbers.
pub(crate) fn is_row(line: &str) -> bool {
    let mut fields = filled_fields(line).take(1000).peekable();
    fields.peek().is_some() && fields.all(|field| number_in(field).is_some())
}

/// Whether the line is a row, perhaps with a fault that should be reported.
pub(crate) fn resembles(line: &str) -> bool {
    let (mut cells, mut all) = (0, 0);
    for field in fields(line).take(1000).filter(|field| !field.is_empty()) {
        cells += usize::from(is_cell(field));
        all += 1;
    }
    let is_short = || line.chars().filter(|c| c.is_alphabetic()).count() <= 3;
    2 * cells > all
        || is_row(line)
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
    /// The numbers for a dead and a live cell.
    levels: [f64; 2],
    /// The empty columns on the left: a table need not start in a spreadsheet's first.
    margin: Option<usize>,
}

impl Table {
    fn survey(head: Head<'_>) -> Self {
        let lines = || head.lines().filter(|line| is_row(line));
        // Any line before this one may give sizes.
        let typical = lines().take(sizes::MOST + 1).last().unwrap_or_default();
        let (width, is_packed) = (width_of(&typical), packed_digits(&typical).is_some());
        let mut table = Self { width, is_packed, has_labels: false, levels: [0.0, 1.0], margin: None };
        if is_packed {
            return table;
        }
        let rows = || lines().filter(|line| width_of(line) == width && !count_up(filled_fields(line)));
        let labels: Vec<_> = rows().take(8).map(|line| filled_fields(&line).take(1).collect::<String>()).collect();
        let heads_all_but_first = |line: &str| fields(line).next() == Some("") && width_of(line) + 1 == width;
        let has_heading = head.lines().take(100).any(|line| heads_all_but_first(&line));
        table.has_labels = has_heading && width > 2 && count_up(labels.iter().map(String::as_str));

        let mut values = BTreeSet::new();
        for line in rows() {
            values.extend(filled_fields(&line).skip(table.has_labels.into()).map(integer_in));
            if values.len() > 2 || values.contains(&Some(1)) && values.contains(&Some(0)) {
                break;
            }
        }
        match Vec::from_iter(values)[..] {
            [Some(255)] | [Some(0), Some(255)] => table.levels = [0.0, 255.0],
            [Some(-1), Some(1)] => table.levels = [-1.0, 1.0],
            [Some(0), Some(live)] if rows().nth(1).is_some() => table.levels = [0.0, live as f64],
            _ => {}
        }
        table
    }

    fn state_of(&self, field: &str) -> Option<bool> {
        let number = number_in(field)?;
        self.levels.contains(&number).then_some(number == self.levels[1])
    }
}

impl Notation for Table {
    fn take_heading(&mut self, line: &str, number: usize, sizes: &mut Sizes) -> bool {
        let is_as_wide = width_of(line) == self.width;
        let is_all_cells =
            packed_digits(line).is_some() || filled_fields(line).all(|field| self.state_of(field).is_some());
        let heads_columns =
            width_of(line) + usize::from(self.has_labels) >= self.width && count_up(filled_fields(line));
        if heads_columns {
            return true;
        }
        if is_as_wide && (is_all_cells || self.has_labels) {
            return false;
        }
        sizes.take(line, number, is_as_wide || is_all_cells)
    }

    fn could_be_row(&self, line: &str) -> bool {
        if resembles(line) {
            return true;
        }
        if self.is_packed {
            // A title may end in a number, as "Generation 100" does.
            let is_title = line.trim_start().starts_with(char::is_alphabetic) && !line.contains(['=', '"', '[']);
            return !is_title
                && has_row_at_one_end(line, |word| word.len() == self.width.max(3) && packed_digits(word).is_some());
        }
        let words = line.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '-').filter(|word| !word.is_empty());
        words.filter(|word| self.state_of(word).is_some()).count() >= self.width.max(3)
    }

    fn read_row(&mut self, line: &str, cells: &mut Cells) -> Result<()> {
        if let Some(digits) = packed_digits(line) {
            digits.bytes().for_each(|digit| cells.push(digit == b'1'));
            return Ok(());
        }
        let margin = *self.margin.get_or_insert_with(|| fields(line).take_while(|field| field.is_empty()).count());
        for (column, field) in fields(line).enumerate() {
            if column < margin && !field.is_empty() {
                return Err(Error::invalid("this row starts in another column than the first"));
            }
            if column < margin + usize::from(self.has_labels) {
                continue;
            }
            let Some(alive) = self.state_of(field) else {
                let (column, shown) = (column + 1, field.chars().take(40).collect::<String>());
                let [dead, live] = self.levels;
                return Err(Error::invalid(format!("the cell in column {column} is '{shown}', not {dead} or {live}")));
            };
            cells.push(alive);
        }
        Ok(())
    }
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let table = Table::survey(text.head());
    rows::read(text, table, draft)
}

pub(crate) fn write_with_commas(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    rows::write(document, ["0", "1"], ",", out, options)
}

pub(crate) fn write_with_spaces(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    rows::write(document, ["0", "1"], " ", out, options)
}
