//! Cells that are given in advance.

use std::path::Path;
use std::str::FromStr;

use crate::io::{for_each_line, for_each_line_of};
use crate::runtime::{Error, Progress, Result};

/// The most cells in a template's rectangle.
const MAX_CELLS: usize = 1 << 22;

/// Rows of `O` (alive), `.` (dead) and `?` (free). As in a `.cells` file, `!` starts a comment, and
/// cells that a short row leaves out are dead.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    rows: Vec<Vec<Option<bool>>>,
    columns: usize,
}

impl Template {
    /// Reads a file, or `FILE#MEMBER` in a zip archive.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(|visit| for_each_line_of(path.as_ref(), visit)).map_err(|error| error.in_file(path))
    }

    fn read(for_each_line: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<()>) -> Result<Self> {
        let mut template = Self { rows: Vec::new(), columns: 0 };
        let mut indentation = None;
        for_each_line(&mut |line| {
            let row = line.trim_start();
            if row.starts_with(['!', '#']) || (row.is_empty() && template.rows.is_empty()) {
                return Ok(());
            }
            if !row.is_empty() && *indentation.get_or_insert(line.len() - row.len()) != line.len() - row.len() {
                return Err(Error::invalid("this row is indented differently from the first: write dead cells as ."));
            }
            template.columns = template.columns.max(row.len());
            if template.columns * (template.rows.len() + 1) > MAX_CELLS {
                return Err(Error::too_large("a template may have at most 2^22 cells"));
            }
            template.rows.push(row.chars().map(cell).collect::<Result<_>>()?);
            Ok(())
        })?;
        while template.rows.pop_if(|row| row.is_empty()).is_some() {}
        if template.rows.is_empty() { Err(Error::invalid("the template has no cells")) } else { Ok(template) }
    }

    /// The rows and columns.
    pub fn size(&self) -> [usize; 2] {
        [self.rows.len(), self.columns]
    }

    /// The (x, y) and the state of each cell that is not free.
    pub(super) fn fixed(&self) -> impl Iterator<Item = ((i64, i64), bool)> {
        (0..).zip(&self.rows).flat_map(|(y, row)| {
            (0..self.columns).filter_map(move |x| Some(((x as i64, y), row.get(x).copied().unwrap_or(Some(false))?)))
        })
    }
}

fn cell(c: char) -> Result<Option<bool>> {
    match c {
        '?' => Ok(None),
        '.' => Ok(Some(false)),
        'O' | 'o' | '*' | 'X' => Ok(Some(true)),
        _ => Err(Error::invalid(format!("expected ., O or ? but found '{c}'"))),
    }
}

impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(|visit| for_each_line(text.as_bytes(), &Progress::new(), visit))
    }
}
