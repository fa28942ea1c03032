//! Cells that are given in advance, in one generation or several.

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;

use super::cells::Place;
use crate::io::{for_each_line, for_each_line_of};
use crate::model::grid::size_text;
use crate::model::{Area, Grid};
use crate::runtime::{Error, Progress, Result};

/// The most cells in a template, over all its generations.
const MAX_CELLS: usize = 1 << 22;

/// What a template says of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Given {
    Free,
    Is(bool),
    /// It has the state of a variable, or else the opposite.
    Named {
        variable: u32,
        opposite: bool,
    },
}

/// Rows of `O` (alive), `.` (dead) and `?` (free), with an empty line before each further generation. As in a `.cells`
/// file, `!` starts a comment, and cells that a short row leaves out are dead.
///
/// It may also be written as for Logic Life Search: `1`, `0`, `*` (free) and variables such as `a` and its opposite
/// `-a`, parted by spaces or commas.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    size: [usize; 2],
    /// Generation by generation, in reading order.
    cells: Vec<Given>,
    /// What a `!Rule:` line says.
    pub(super) rule: Option<String>,
}

impl Template {
    /// Reads a file, which may be packed with gzip, or `FILE#MEMBER` in a zip archive.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let mut reader = Reader::default();
        let read = for_each_line_of(path.as_ref(), |line| reader.line(line));
        read.and_then(|()| reader.finish()).map_err(|error| error.in_file(path))
    }

    /// As [`Template::load`] if the file plainly leaves cells free. Otherwise it may be any pattern, and this gives nothing.
    pub fn load_if_partial(path: impl AsRef<Path>) -> Result<Option<Self>> {
        let mut reader = Reader::default();
        let read = for_each_line_of(path.as_ref(), |line| reader.line(line));
        reader.finish_if_partial(read).map_err(|error| error.in_file(path))
    }

    /// The same for the bytes of a text.
    pub fn read_if_partial(text: &[u8]) -> Result<Option<Self>> {
        let mut reader = Reader::default();
        let read = for_each_line(text, &Progress::new(), |line| reader.line(line));
        reader.finish_if_partial(read)
    }

    /// Cells in row-major order, which are free where they are `None`. Of three axes, the first is time.
    pub fn from_cells(size: &[usize], cells: &[Option<bool>]) -> Result<Self> {
        let (&[rows, columns] | &[_, rows, columns]) = size else {
            let size = size_text(size);
            return Err(Error::invalid(format!(
                "a template has rows and columns, and may have generations: not {size}"
            )));
        };
        if crate::model::grid::cell_count(size)? != cells.len() {
            return Err(Error::invalid(format!("a template of {} cannot have {} cells", size_text(size), cells.len())));
        }
        check_cells(cells.len())?;
        Ok(Self {
            size: [rows, columns],
            cells: cells.iter().map(|cell| cell.map_or(Given::Free, Given::Is)).collect(),
            rule: None,
        })
    }

    /// Every cell of a grid. Of three axes, the first is time.
    pub fn from_grid(grid: &Grid) -> Result<Self> {
        check_cells(grid.bits().len())?;
        Self::from_cells(grid.size(), &grid.cells().into_iter().map(|cell| Some(cell == 1)).collect::<Vec<_>>())
    }

    /// The rows and columns.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// How many generations it speaks of.
    pub fn generations(&self) -> usize {
        self.cells.len() / (self.size[0] * self.size[1])
    }

    /// Every cell, where it is if the template lies in the middle of `area`.
    pub(super) fn placed(&self, area: Area) -> impl Iterator<Item = (Place, Given)> {
        let inner = area.middle(self.size[1] as i64, self.size[0] as i64);
        let places = (0..).flat_map(move |generation| inner.points().map(move |point| Place { point, generation }));
        places.zip(self.cells.iter().copied())
    }
}

fn check_cells(cells: usize) -> Result<()> {
    if cells > MAX_CELLS { Err(Error::too_large("a template may have at most 2^22 cells")) } else { Ok(()) }
}

impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::default();
        for_each_line(text.as_bytes(), &Progress::new(), |line| reader.line(line))?;
        reader.finish()
    }
}

#[derive(Default)]
struct Reader {
    /// The rows of each generation. A `*` is `None`, since only the whole text tells whether it is alive or free.
    blocks: Vec<Vec<Vec<Option<Given>>>>,
    is_in_block: bool,
    rows: usize,
    columns: usize,
    indentation: Option<usize>,
    variables: HashMap<String, u32>,
    rule: Option<String>,
    has_dots: bool,
    has_numbers: bool,
    has_separators: bool,
    /// Whether a line has been met that is mostly cells, of which one is `?`.
    has_question_marks: bool,
}

fn is_separator(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        let text = line.trim();
        if let Some(rule) = text.strip_prefix("!Rule:") {
            self.rule = Some(rule.trim().to_owned());
        }
        if text.starts_with(['!', '#']) {
            return Ok(());
        }
        if text.is_empty() {
            self.is_in_block = false;
            return Ok(());
        }
        check_cells(text.len() / 8)?;
        let others = text.chars().filter(|&c| !"?.O01".contains(c) && !is_separator(c)).count();
        self.has_question_marks |= text.contains('?') && 2 * others < text.len();
        let row = if text.contains(is_separator) {
            self.listed_row(text)?
        } else {
            self.drawn_row(text, line.len() - line.trim_start().len())?
        };
        if self.has_separators && self.rows > 0 && row.len() != self.columns {
            return Err(Error::invalid(format!(
                "this row has {} cells, and the first has {}",
                row.len(),
                self.columns
            )));
        }
        self.rows += 1;
        self.columns = self.columns.max(row.len());
        check_cells(self.rows * self.columns)?;
        match self.blocks.last_mut() {
            Some(block) if self.is_in_block => block.push(row),
            _ => self.blocks.push(vec![row]),
        }
        self.is_in_block = true;
        Ok(())
    }

    fn drawn_row(&mut self, text: &str, indentation: usize) -> Result<Vec<Option<Given>>> {
        if *self.indentation.get_or_insert(indentation) != indentation {
            return Err(Error::invalid("this row is indented differently from the first: write dead cells as ."));
        }
        let cell = |c: char| match c {
            'o' | 'X' => Ok(Some(Given::Is(true))),
            '.' | '?' | 'O' | '*' | '0' | '1' => self.cell(c.encode_utf8(&mut [0; 4])),
            _ => Err(Error::invalid(format!("expected ., O or ? but found '{c}'; put spaces round a variable"))),
        };
        text.chars().map(cell).collect()
    }

    fn listed_row(&mut self, text: &str) -> Result<Vec<Option<Given>>> {
        self.has_separators = true;
        let cells = text.split_once('#').map_or(text, |(cells, _comment)| cells);
        cells.split(is_separator).filter(|word| !word.is_empty()).map(|word| self.cell(word)).collect()
    }

    fn cell(&mut self, word: &str) -> Result<Option<Given>> {
        let name = word.strip_prefix('-').unwrap_or(word);
        let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let number = word.parse::<f64>().ok().filter(|_| name == word);
        self.has_dots |= word == ".";
        self.has_numbers |= number.is_some();
        Ok(Some(match (word, number) {
            ("*", _) => return Ok(None),
            ("?" | "nan", _) => Given::Free,
            (".", _) | (_, Some(0.0)) => Given::Is(false),
            ("O", _) | (_, Some(1.0)) => Given::Is(true),
            _ if is_name => {
                let unused = self.variables.len() as u32;
                let variable = *self.variables.entry(name.to_owned()).or_insert(unused);
                Given::Named { variable, opposite: name != word }
            }
            _ if word.ends_with('\'') => {
                return Err(Error::unsupported(format!("every cell follows the rule, so remove the ' from {word}")));
            }
            _ => return Err(Error::invalid(format!("expected 0, 1, * or a variable but found '{word}'"))),
        }))
    }

    /// After a `?`, a fault is the template's own. The readers of patterns might take the rest for a drawing in prose.
    fn finish_if_partial(self, read: Result<()>) -> Result<Option<Template>> {
        if self.has_question_marks {
            return read.and_then(|()| self.finish()).map(Some);
        }
        // Stars alone may as well be a drawing of live cells.
        let has_only_stars = self.blocks.iter().flatten().flatten().all(Option::is_none);
        let template = read.and_then(|()| self.finish()).ok();
        Ok(template.filter(|template| template.cells.contains(&Given::Free) && !has_only_stars))
    }

    fn finish(self) -> Result<Template> {
        let Some(rows) = self.blocks.first().map(Vec::len) else {
            return Err(Error::invalid("the template has no cells"));
        };
        if let Some((generation, block)) = self.blocks.iter().enumerate().find(|(_, block)| block.len() != rows) {
            return Err(Error::invalid(format!(
                "an empty line starts a new generation, but generation {generation} has {} rows and generation 0 has \
                 {rows}: write a row of dead cells as .",
                block.len()
            )));
        }
        if self.has_dots && ["o", "X"].iter().any(|&name| self.variables.contains_key(name)) {
            return Err(Error::invalid(
                "between spaces, o and X may be live cells or variables: write O, or another name",
            ));
        }
        let is_drawn = !self.has_numbers && (self.has_dots || !self.has_separators);
        let star = if is_drawn { Given::Is(true) } else { Given::Free };
        let mut cells = Vec::with_capacity(self.rows * self.columns);
        for row in self.blocks.iter().flatten() {
            cells.extend(row.iter().map(|cell| cell.unwrap_or(star)));
            cells.extend(std::iter::repeat_n(Given::Is(false), self.columns - row.len()));
        }
        Ok(Template { size: [rows, self.columns], cells, rule: self.rule })
    }
}
