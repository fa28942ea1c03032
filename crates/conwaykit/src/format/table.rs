//! Tables of 0 and 1, as spreadsheets and NumPy write them.

use std::io::Write;

use super::document::Document;
use super::draft::Draft;
use super::text::{Prose, Text, mostly};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::grid::Grid;

/// What may stand between cells. The first that a line has is the one that counts, since with a
/// semicolon or a tab, a comma is a decimal point.
const DELIMITERS: [char; 4] = [';', '\t', '|', ','];

/// The row without the brackets that Python prints around it.
fn unbracketed(line: &str) -> &str {
    let line = line.trim_matches(' ');
    let line = line.strip_prefix("array(").unwrap_or(line);
    if !line.starts_with('[') {
        return line;
    }
    let inside = line.trim_start_matches(['[', ' ']);
    inside.rfind(']').map_or(inside, |end| inside[..end].trim_end_matches([']', ' ']))
}

/// The fields of a row, less the empty ones at its end.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    let line = unbracketed(line);
    // Tabs that only indent a row do not separate its cells.
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| line.trim().contains(delimiter));
    let line = line.trim_end_matches(|c: char| Some(c) == delimiter || c.is_whitespace());
    let separates = move |c: char| delimiter.map_or(c.is_whitespace(), |delimiter| c == delimiter);
    line.split(separates)
        .filter(move |field| delimiter.is_some() || !field.is_empty())
        .map(|field| field.trim().trim_matches(['"', '\'']).trim())
}

fn number_in(field: &str) -> Option<f64> {
    match field {
        "0" => Some(0.0),
        "1" => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ => field.replace(',', ".").parse().ok(),
    }
}

fn is_digits(line: &str) -> bool {
    line.trim().bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

/// Whether the line is surely a row of numbers.
pub(super) fn is_row(line: &str) -> bool {
    let mut fields = fields(line).skip_while(|field| field.is_empty()).take(1000).peekable();
    fields.peek().is_some() && fields.all(|field| number_in(field).is_some())
}

/// Whether the line is a row, perhaps with a fault that should be reported.
pub(super) fn resembles(line: &str) -> bool {
    let is_cell = |field: &&str| matches!(number_in(field), Some(0.0 | 1.0));
    let (cells, all) = fields(line).take(1000).fold((0, 0), |(cells, all), field| {
        (cells + usize::from(is_cell(&field)), all + usize::from(!field.is_empty()))
    });
    let is_short = line.trim().chars().filter(|c| c.is_alphabetic()).count() <= 3;
    is_row(line)
        || line.trim_start().starts_with('#')
        || 2 * cells > all
        || (cells > 0 && is_short)
        || (all == 1 && mostly(line, |c| matches!(c, '0' | '1')) && !line.contains(['-', '/', ':']))
}

/// Whether what follows a `#` makes it a failed formula, such as `#DIV/0!`, and not a comment.
fn is_spreadsheet_error(rest: &str) -> bool {
    fields(rest).next().is_some_and(|word| {
        let is_shouted = !rest.starts_with(' ') && !word.contains(char::is_lowercase) && !word.contains(' ');
        is_shouted && (word == "N/A" || word.ends_with(['!', '?']))
    })
}

/// Cells that are gathered in row order, in rows of one length.
#[derive(Default)]
pub(super) struct Rows {
    words: Vec<u64>,
    cells: usize,
}

impl Rows {
    #[inline]
    pub(super) fn push(&mut self, alive: bool) {
        if self.cells.is_multiple_of(64) {
            self.words.push(0);
        }
        self.words[self.cells / 64] |= u64::from(alive) << (self.cells % 64);
        self.cells += 1;
    }
}

/// Reads a torus from the lines that resemble rows.
pub(super) fn read_rows(
    text: &mut Text<'_>,
    draft: &mut Draft<'_>,
    resembles: impl Fn(&str) -> bool,
    mut read_row: impl FnMut(&str, &mut Rows) -> Result<()>,
) -> Result<()> {
    let (mut rows, mut prose, mut width, mut height) = (Rows::default(), Prose::default(), None, 0);
    // The rows before each gap, and the line of the first gap.
    let (mut gaps, mut first_gap) = (Vec::new(), 0);
    while let Some((number, line)) = text.line()? {
        if let Some(comment) = line.trim_start().strip_prefix(['#', '!']).filter(|rest| !is_spreadsheet_error(rest)) {
            draft.describe(comment)?;
        } else if line.chars().all(|c| c.is_whitespace() || DELIMITERS.contains(&c) || "\"[]()".contains(c)) {
            if height > 0 && gaps.last() != Some(&height) && gaps.len() < 1 << 16 {
                first_gap = if gaps.is_empty() { number } else { first_gap };
                gaps.push(height);
            }
        } else if resembles(&line) {
            prose.meet_data("a row of cells")?;
            let before = rows.cells;
            read_row(&line, &mut rows)?;
            let (length, first) = (rows.cells - before, *width.get_or_insert(rows.cells - before));
            if length != first {
                return Err(Error::invalid(format!("this row has {length} cells, but the first has {first}")));
            }
            height += 1;
            draft.options.check_memory(rows.cells as u128 / 4, "the table")?;
        } else {
            prose.skip(&line, number);
        }
    }
    gaps.retain(|&gap| gap < height);
    if gaps
        .first()
        .is_some_and(|&slice| slice > 1 && gaps.iter().copied().chain([height]).eq((slice..=height).step_by(slice)))
    {
        let cause = "empty lines cut this table into equal slices, but a table has 2 axes: remove them, or use .npy";
        return Err(Error::invalid(cause).at_line(first_gap));
    }
    let mut grid = Grid::new(&[height, width.ok_or_else(|| Error::invalid("there is no row of cells"))?])?;
    grid.bits_mut().words_mut().copy_from_slice(&rows.words);
    prose.note_in(draft);
    draft.document.universe = grid.into();
    Ok(())
}

pub(super) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    // A table need not start in a spreadsheet's first column.
    let mut margin = None;
    read_rows(text, draft, resembles, |line, rows| {
        if is_digits(line) {
            line.trim().bytes().for_each(|digit| rows.push(digit == b'1'));
            return Ok(());
        }
        let margin = *margin.get_or_insert_with(|| fields(line).take_while(|field| field.is_empty()).count());
        for (column, field) in fields(line).enumerate() {
            match number_in(field) {
                None if column < margin && field.is_empty() => {}
                Some(value @ (0.0 | 1.0)) if column >= margin => rows.push(value == 1.0),
                _ if column < margin => return Err(Error::invalid("this row starts in another column than the first")),
                _ => {
                    let (column, shown) = (column + 1, field.chars().take(40).collect::<String>());
                    return Err(Error::invalid(format!("the cell in column {column} is '{shown}', not 0 or 1")));
                }
            }
        }
        Ok(())
    })
}

/// Writes every cell as one of two symbols, dead first.
pub(super) fn write_rows(
    document: &Document,
    symbols: [&str; 2],
    between: &str,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    let grid = document.as_grid(options)?;
    let (cells, columns) = (grid.bits(), grid.size()[grid.size().len() - 1]);
    let (symbols, mut line) = (symbols.map(|symbol| format!("{symbol}{between}")), String::new());
    for start in (0..cells.len()).step_by(columns) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / cells.len() as f64);
        line.clear();
        line.extend((start..start + columns).map(|index| symbols[usize::from(cells.get(index))].as_str()));
        writeln!(out, "{}", &line[..line.len() - between.len()])?;
    }
    Ok(())
}

pub(super) fn write_with_commas(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    write_rows(document, ["0", "1"], ",", out, options)
}

pub(super) fn write_with_spaces(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    write_rows(document, ["0", "1"], " ", out, options)
}
