//! Grids as rows of one length: what tables and emoji share.

use std::io::Write;

use super::fields::{DELIMITERS, fields};
use super::prose::Prose;
use super::sizes::Sizes;
use crate::io::container::text::Text;
use crate::io::document::Document;
use crate::io::draft::Draft;
use crate::model::grid::Grid;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// Cells that are gathered in row order.
#[derive(Default)]
pub(crate) struct Cells {
    words: Vec<u64>,
    count: usize,
}

impl Cells {
    #[inline]
    pub(crate) fn push(&mut self, alive: bool) {
        if self.count.is_multiple_of(64) {
            self.words.push(0);
        }
        self.words[self.count / 64] |= u64::from(alive) << (self.count % 64);
        self.count += 1;
    }

    /// A torus of the size that the cells fill.
    pub(crate) fn into_grid(self, size: &[usize]) -> Result<Grid> {
        let mut grid = Grid::new(size)?;
        grid.bits_mut().words_mut().copy_from_slice(&self.words);
        Ok(grid)
    }
}

/// One way of writing rows.
pub(crate) trait Notation {
    /// Takes a line above the first row, if it gives sizes or heads the columns.
    fn take_heading(&mut self, line: &str, number: usize, sizes: &mut Sizes) -> bool;

    /// Whether the line is a row, perhaps with a fault that should be reported.
    fn could_be_row(&self, line: &str) -> bool;

    fn read_row(&mut self, line: &str, cells: &mut Cells) -> Result<()>;
}

/// Whether what follows a `#` makes it a failed formula, such as `#DIV/0!`, and not a comment.
fn is_spreadsheet_error(rest: &str) -> bool {
    fields(rest).next().is_some_and(|word| {
        let is_shouted = !rest.starts_with(' ') && !word.contains(char::is_lowercase) && !word.contains(' ');
        is_shouted && (word == "N/A" || word.ends_with(['!', '?']))
    })
}

/// The empty lines within a table.
#[derive(Default)]
struct Gaps {
    /// The number of rows before each.
    heights: Vec<usize>,
    first_line: usize,
}

impl Gaps {
    fn add(&mut self, height: usize, line: usize) {
        if height > 0 && self.heights.last() != Some(&height) && self.heights.len() < 1 << 16 {
            if self.heights.is_empty() {
                self.first_line = line;
            }
            self.heights.push(height);
        }
    }

    /// Refuses what may be the slices of a grid with three axes, or the frames of a run.
    fn check(mut self, height: usize) -> Result<()> {
        self.heights.retain(|&gap| gap < height);
        self.heights.push(height);
        let slice = self.heights[0];
        if slice > 1 && slice < height && self.heights.into_iter().eq((slice..=height).step_by(slice)) {
            let cause =
                "empty lines cut this table into equal slices, but a table has 2 axes: remove them, or use .npy";
            return Err(Error::invalid(cause).at_line(self.first_line));
        }
        Ok(())
    }
}

/// Reads a torus.
pub(crate) fn read(text: &mut Text<'_>, mut notation: impl Notation, draft: &mut Draft<'_>) -> Result<()> {
    let (mut cells, mut width, mut height) = (Cells::default(), None, 0);
    let (mut prose, mut sizes, mut gaps) = (Prose::default(), Sizes::default(), Gaps::default());
    while let Some((number, line)) = text.line()? {
        if height == 0 && notation.take_heading(&line, number, &mut sizes) {
            continue;
        }
        if let Some(comment) = line.trim_start().strip_prefix(['#', '!']).filter(|rest| !is_spreadsheet_error(rest)) {
            draft.describe(comment)?;
        } else if line.chars().all(|c| c.is_whitespace() || DELIMITERS.contains(&c) || "\"[]()".contains(c)) {
            gaps.add(height, number);
        } else if notation.could_be_row(&line) {
            prose.meet_data("a row of cells")?;
            let before = cells.count;
            notation.read_row(&line, &mut cells)?;
            let length = cells.count - before;
            let first = *width.get_or_insert(length);
            if length != first {
                return Err(Error::invalid(format!("this row has {length} cells, but the first has {first}")));
            }
            height += 1;
            draft.options.check_memory(cells.count as u128 / 4, "the table")?;
        } else {
            prose.skip(&line, number);
        }
    }
    let width = width.ok_or_else(|| Error::invalid("there is no row of cells"))?;
    gaps.check(height)?;
    sizes.check(height as u64, width as u64, draft)?;
    draft.document.universe = cells.into_grid(&[height, width])?.into();
    prose.finish(draft)
}

/// Calls `write_row` with the index and the text of each row. A cell is one of two symbols, dead first.
pub(crate) fn for_each_row(
    grid: &Grid,
    symbols: [&str; 2],
    between: &str,
    options: &Options,
    mut write_row: impl FnMut(usize, &str) -> std::io::Result<()>,
) -> Result<()> {
    let (cells, columns) = (grid.bits(), grid.size()[grid.size().len() - 1]);
    let (symbols, mut line) = (symbols.map(|symbol| format!("{symbol}{between}")), String::new());
    for start in (0..cells.len()).step_by(columns) {
        options.progress().check()?;
        options.progress().set_fraction(start as f64 / cells.len() as f64);
        line.clear();
        line.extend((start..start + columns).map(|index| symbols[usize::from(cells.get(index))].as_str()));
        write_row(start / columns, &line[..line.len() - between.len()])?;
    }
    Ok(())
}

/// Writes each row on a line.
pub(crate) fn write(
    document: &Document,
    symbols: [&str; 2],
    between: &str,
    out: &mut dyn Write,
    options: &Options,
) -> Result<()> {
    for_each_row(&*document.as_grid(options)?, symbols, between, options, |_, row| writeln!(out, "{row}"))
}
