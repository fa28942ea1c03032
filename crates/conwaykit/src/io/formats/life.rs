//! Life 1.05 and Life 1.06, which descend from XLife: `#` lines, and under them blocks of `.` and `*` or the x and y
//! of each live cell.

use std::io::Write;

use super::plaintext::{Blank, Symbols, draw_row};
use crate::io::container::fields::{could_be_pair, pair_in};
use crate::io::container::text::indentation_of;
use crate::io::draft::{check_is_near, coordinates, near_coordinates};
use crate::io::{Document, Draft, Text, hash_line, suffix};
use crate::model::Rule;
use crate::model::pattern::Canvas;
use crate::model::rule::Neighbourhood;
use crate::runtime::{Error, Options, Result, excerpt};

/// What follows `#Life` on such a line, as in `1.05`.
pub(crate) fn version_in(line: &str) -> Option<&str> {
    let (key, version) = line.strip_prefix('#')?.trim_start().split_at_checked("life".len())?;
    let version = version.trim_start().get(.."1.05".len())?;
    (key.eq_ignore_ascii_case("life") && version.starts_with("1.0")).then_some(version)
}

/// Takes a `#` line. If it starts a block of cells, this gives the block's corner.
pub(crate) fn read_directive(kind: char, rest: &str, draft: &mut Draft<'_>) -> Result<Option<[i64; 2]>> {
    match kind {
        'I' if is_include(rest) => {
            let name = excerpt(rest.split_whitespace().next().unwrap_or_default());
            return Err(Error::unsupported(format!(
                "#I includes the pattern '{name}' from elsewhere, which is not supported: put its cells in the file"
            )));
        }
        'P' if rest.is_empty() => return Ok(Some([0; 2])),
        'P' => return near_coordinates(rest).map(Some),
        'R' if coordinates::<2>(rest).is_ok() => return near_coordinates(rest).map(Some),
        'R' | 'r' => draft.set_rule(rest, 2)?,
        'D' | 'C' => draft.describe(rest)?,
        _ => draft.annotate(kind, rest)?,
    }
    Ok(None)
}

/// Whether what follows `#I` is a name and perhaps a place, as in `#I gun 12 4`.
fn is_include(rest: &str) -> bool {
    rest.starts_with([' ', '\t']) && rest.split_whitespace().skip(1).all(|word| word.parse::<i64>().is_ok())
}

/// A cell's x and y, from those that it has in a block with this corner.
pub(crate) fn moved([x, y]: [i64; 2], corner: [i64; 2]) -> Result<[i64; 2]> {
    check_is_near([x.saturating_add(corner[0]), y.saturating_add(corner[1])])
}

/// The lines under one `#P` line. Rows wait until the block ends, when it is known what their spaces mean.
#[derive(Default)]
struct Block {
    corner: [i64; 2],
    /// The indentation of the `#P` line, which is that of the whole file.
    margin: usize,
    rows: String,
    /// The number of each line in `rows`.
    numbers: Vec<usize>,
    /// The first line that has an x and a y.
    first_pair: Option<usize>,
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
        if let Some(line) = self.first_pair.filter(|_| !self.rows.trim().is_empty()) {
            return Err(
                Error::invalid("a block has either rows of . and *, or an x and a y on each line").at_line(line)
            );
        }
        let space = if self.has_spaces_for_dead() { Blank::Dead } else { Blank::Fault };
        let [x, mut y] = self.corner;
        for (row, &number) in self.rows.lines().zip(&self.numbers) {
            if row.is_empty() && space != Blank::Dead {
                continue;
            }
            let blanks = if space == Blank::Dead { indentation_of(row).saturating_sub(self.margin) } else { 0 };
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

/// Reads either version, since files have pairs under both headers. Only Life 1.05 `has_rows`.
pub(crate) fn read(text: &mut Text<'_>, has_rows: bool, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut block, mut has_begun) = (Canvas::new(draft.options), Block::default(), false);
    while let Some(line) = text.line()? {
        let row = line.trim();
        if version_in(row).is_some() {
            (has_begun, block.margin) = (true, indentation_of(line.take_header()));
        } else if let Some((kind, rest)) = hash_line(row).filter(|_| !is_row_of_hashes(row)) {
            let margin = indentation_of(line.take());
            if let Some(corner) = read_directive(kind, rest, draft)? {
                block.draw(&mut canvas)?;
                (has_begun, block) = (true, Block { corner, margin, ..Block::default() });
            }
        } else if has_rows && row.is_empty() {
            block.add("", line.number, draft.options)?;
        } else if line.ends_sentence() {
            continue;
        } else if has_rows && Symbols::Plaintext.could_be_row(row, 0) {
            block.add(line.take_cells(), line.number, draft.options)?;
        } else if has_begun && could_be_pair(row) {
            let pair = pair_in(line.take_cells().trim()).map_or_else(|| near_coordinates(row), Ok)?;
            let [x, y] = moved(pair, block.corner)?;
            canvas.add_bits(x, y, 1)?;
            block.first_pair.get_or_insert(line.number);
        }
    }
    block.draw(&mut canvas)?;
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}

pub(crate) fn write_105(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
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

pub(crate) fn write_pairs(heading: &str, document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    writeln!(out, "{heading}")?;
    for (x, y) in document.universe.to_pattern()?.coordinates()? {
        options.progress().check()?;
        writeln!(out, "{x} {y}")?;
    }
    Ok(())
}
