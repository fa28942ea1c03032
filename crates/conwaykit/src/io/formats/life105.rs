//! Life 1.05: blocks of `.` and `*`, each with its own corner.

use std::io::Write;

use super::coordinates::pair_in;
use super::{suffix, xlife};
use crate::io::container::text::{Text, hash_line};
use crate::io::document::Document;
use crate::io::draft::Draft;
use crate::io::guess::drawing::{Space, Symbols, draw_row, indentation_of};
use crate::io::guess::prose::Prose;
use crate::model::pattern::Canvas;
use crate::model::rule::{Neighbourhood, Rule};
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// The rows under one `#P` line. They wait until the block ends, when it is known what their spaces mean.
#[derive(Default)]
struct Block {
    corner: [i64; 2],
    /// The indentation of the `#P` line, which is that of the whole file.
    margin: usize,
    rows: String,
    /// The number of each line in `rows`.
    numbers: Vec<usize>,
}

impl Block {
    fn add(&mut self, line: &str, number: usize, options: &Options) -> Result<()> {
        self.rows.push_str(line);
        self.rows.push('\n');
        self.numbers.push(number);
        options.check_memory(2 * (self.rows.len() + size_of_val(&self.numbers[..])) as u128, "a block")
    }

    /// Whether dead cells are spaces, as XLife allows, so that the spaces before a row are no mere indentation.
    fn has_spaces_for_dead(&self) -> bool {
        let rows = || self.rows.lines().filter(|row| !row.is_empty());
        if rows().any(|row| row.trim_start().starts_with('.')) {
            return false;
        }
        let first = rows().next().map_or(0, indentation_of);
        let is_uneven = rows().any(|row| indentation_of(row) != first || row.trim_start().contains(' '));
        is_uneven || (first > self.margin && !self.rows.contains('.'))
    }

    fn draw(&self, canvas: &mut Canvas) -> Result<()> {
        let space = if self.has_spaces_for_dead() { Space::Dead } else { Space::Fault };
        let [x, mut y] = self.corner;
        for (row, &number) in self.rows.lines().zip(&self.numbers) {
            if row.is_empty() && space != Space::Dead {
                continue;
            }
            let blanks = if space == Space::Dead { indentation_of(row).saturating_sub(self.margin) } else { 0 };
            draw_row(canvas, row.trim_start(), Symbols::Plaintext, space, [x + blanks as i64, y])
                .map_err(|error| error.at_line(number))?;
            y += 1;
        }
        Ok(())
    }
}

/// Whether a line that starts with `#` is rather a row in which `#` is the live cell.
fn is_row_of_hashes(line: &str) -> bool {
    line.contains('.') && line.chars().all(|c| c == '#' || c == '.')
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut prose, mut block) = (Canvas::new(draft.options), Prose::default(), Block::default());
    let mut has_begun = false;
    while let Some((number, line)) = text.line()? {
        let row = line.trim();
        match hash_line(row).filter(|_| !is_row_of_hashes(row)) {
            _ if xlife::is_version(row) => (has_begun, block.margin) = (true, indentation_of(&line)),
            Some((kind, rest)) => {
                if let Some(corner) = xlife::read_directive(kind, rest, draft)? {
                    block.draw(&mut canvas)?;
                    block = Block { corner, margin: indentation_of(&line), ..Block::default() };
                    has_begun = true;
                }
            }
            None if row.is_empty() => block.add("", number, draft.options)?,
            None if Symbols::Plaintext.could_be_row(row, 0) || (has_begun && pair_in(row).is_some()) => {
                prose.meet_data("a row of . and *")?;
                block.add(&line, number, draft.options)?;
            }
            None => prose.skip(row, number),
        }
    }
    block.draw(&mut canvas)?;
    draft.document.universe = canvas.finish()?.into();
    prose.finish(draft)
}

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    writeln!(out, "#Life 1.05")?;
    document.write_about(out, ["#D Name: ", "#D Author: ", "#D "])?;
    let (rule, suffix) = (document.universe.rule(), suffix::spell(&document.universe));
    let digits = |counts: &[u32]| counts.iter().map(u32::to_string).collect::<String>();
    match rule.binary("the format life105")?.totalistic().filter(|counts| counts.neighbourhood == Neighbourhood::Moore)
    {
        _ if *rule == Rule::life() && suffix.is_empty() => writeln!(out, "#N"),
        Some(counts) => writeln!(out, "#R {}/{}{suffix}", digits(&counts.survival), digits(&counts.birth)),
        None => writeln!(out, "#R {rule}{suffix}"),
    }?;
    for (x, y, rows) in document.universe.to_pattern()?.blocks()? {
        options.progress().check()?;
        let left = rows.iter().fold(0, |columns, row| columns | row).trailing_zeros();
        let top = rows.iter().take_while(|&&row| row == 0).count();
        let bottom = rows.iter().rposition(|&row| row != 0).unwrap_or(top);
        writeln!(out, "#P {} {}", 64 * x + i64::from(left), 64 * y + top as i64)?;
        for row in rows[top..=bottom].iter().map(|row| row >> left) {
            let cell = |bit| if row >> bit & 1 == 1 { '*' } else { '.' };
            writeln!(out, "{}", (0..=row.max(1).ilog2()).map(cell).collect::<String>())?;
        }
    }
    Ok(())
}
