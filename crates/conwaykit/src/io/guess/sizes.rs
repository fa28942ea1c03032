//! The lines of sizes that people put above their rows, such as `12 14` or `10 x 10`.

use crate::io::Draft;
use crate::runtime::{Error, NoteKind, Result};

/// The most numbers in the lines of sizes. Programs also keep a count of generations there.
pub(crate) const MOST: usize = 4;

/// The numbers of a line that has nothing but a few positive ones.
pub(crate) fn numbers_in(line: &str) -> Option<Vec<u64>> {
    let line = line.trim().trim_end_matches([',', ';']);
    if line.starts_with(['x', 'X']) || line.ends_with(['x', 'X']) {
        return None;
    }
    let words = line.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let mut numbers = Vec::new();
    for word in words {
        if numbers.len() == MOST || word.starts_with(['0', '+']) {
            return None;
        }
        numbers.push(word.parse().ok()?);
    }
    (!numbers.is_empty()).then_some(numbers)
}

/// The sizes that a file gives, to be compared with its rows.
#[derive(Default)]
pub(crate) struct Sizes {
    numbers: Vec<u64>,
    lines: Vec<usize>,
    /// A line that is a faulty row if it does not give the size.
    doubtful: Option<usize>,
}

impl Sizes {
    /// Takes a line above the rows, if it can be one of sizes.
    pub(crate) fn take(&mut self, line: &str, number: usize, could_be_cells: bool) -> bool {
        let Some(numbers) = numbers_in(line).filter(|more| self.numbers.len() + more.len() <= MOST) else {
            return false;
        };
        self.numbers.extend(numbers);
        self.lines.push(number);
        if could_be_cells {
            self.doubtful.get_or_insert(number);
        }
        true
    }

    /// Whether the numbers have the rows and the columns, in either order.
    fn fit(&self, rows: u64, columns: u64) -> bool {
        match self.numbers[..] {
            [only] => only == rows || only == columns,
            _ => self.numbers.contains(&rows) && self.numbers.contains(&columns),
        }
    }

    /// Says so if the sizes are not those of the rows that were read.
    pub(crate) fn check(&self, rows: u64, columns: u64, draft: &mut Draft<'_>) -> Result<()> {
        let Some(first) = self.lines.first() else { return Ok(()) };
        let found = format!("{rows} rows of {columns} cells");
        let promised = match self.numbers[..] {
            [one, other] | [other, one] if one == columns => other,
            _ => 0,
        };
        if promised <= rows && self.fit(rows, columns) {
            return Ok(());
        }
        if let Some(line) = self.doubtful {
            let cause = format!("this line is neither a row like the others nor the size of their {found}");
            return Err(Error::invalid(cause).at_line(line));
        }
        if promised > rows {
            draft.cut_off(format_args!("line {first} promises {promised} rows, but there are {rows}"))?;
        } else {
            draft.note(
                NoteKind::Skipped,
                format!("skipped the numbers on line {first}, which are not the size of the {found}"),
            );
        }
        Ok(())
    }
}
