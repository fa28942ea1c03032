//! Grids as rows of one length: what tables and emoji share.

use super::sizes::Sizes;
use crate::io::container::fields::{DELIMITERS, is_spreadsheet_error};
use crate::io::formats::rows::Cells;
use crate::io::{Draft, Text};
use crate::runtime::{Error, Result};

/// One way of writing rows.
pub(crate) trait Notation {
    /// Takes a line above the first row, if it gives sizes or heads the columns.
    fn take_heading(&mut self, line: &str, number: usize, sizes: &mut Sizes) -> Result<bool>;

    /// Whether the line is a row, perhaps with a fault that should be reported.
    fn could_be_row(&self, line: &str) -> bool;

    /// The state of each of its cells.
    fn read_row(&mut self, line: &str) -> Result<Vec<u8>>;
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

pub(super) fn comment_in(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(['#', '!']).filter(|_| !is_spreadsheet_error(line))
}

/// Reads a torus.
pub(crate) fn read(text: &mut Text<'_>, mut notation: impl Notation, draft: &mut Draft<'_>) -> Result<()> {
    let (mut cells, mut width, mut height) = (Cells::default(), None, 0);
    let (mut sizes, mut gaps) = (Sizes::default(), Gaps::default());
    while let Some(line) = text.line()? {
        if height == 0 && notation.take_heading(&line, line.number, &mut sizes)? {
            line.take();
        } else if let Some(comment) = comment_in(&line) {
            line.take();
            draft.describe(comment)?;
        } else if line.chars().all(|c| c.is_whitespace() || DELIMITERS.contains(&c) || "\"[]()".contains(c)) {
            line.take();
            gaps.add(height, line.number);
        } else {
            // Asking whether a line could be a row takes longer than reading it as one.
            let sound = width.and_then(|width| notation.read_row(&line).ok().filter(|row| row.len() == width));
            if sound.is_none() && !notation.could_be_row(&line) {
                continue;
            }
            line.take_cells();
            let row = sound.map_or_else(|| notation.read_row(&line), Ok)?;
            let (length, first) = (row.len(), *width.get_or_insert(row.len()));
            if length != first {
                return Err(Error::invalid(format!("this row has {length} cells, but the first has {first}")));
            }
            cells.extend(&row);
            height += 1;
            draft.options.check_memory(cells.bytes(), "the table")?;
        }
    }
    let width = width.ok_or_else(|| Error::invalid("there is no row of cells"))?;
    gaps.check(height)?;
    sizes.check(height as u64, width as u64, draft)?;
    draft.document.universe = cells.into_grid(&[height, width])?.into();
    Ok(())
}
