//! Drawings, which have a character for each cell: plaintext (`.cells`), and people's own symbols.

mod alphabet;
mod layout;

use super::sizes::Sizes;
use crate::io::container::fields::unquoted;
use crate::io::container::text::indentation_of;
use crate::io::formats::plaintext::{Blank, Symbols, draw_row};
use crate::io::{Draft, Text};
use crate::model::pattern::Canvas;
use crate::model::rule::MAX_STATES;
use crate::model::{Rect, Rule, Topology};
use crate::runtime::{Error, Result, expected};
use layout::Spacing;

pub(super) use layout::Layout;

/// What a line of a drawing is.
enum Kind<'a> {
    Empty,
    /// A row, or something so like one that it must not be passed over.
    Cells,
    Comment(&'a str),
    Prose,
}

struct Reader<'a> {
    layout: &'a Layout,
    space: Blank,
    canvas: Canvas,
    /// The next row.
    y: i64,
    width: u64,
    height: u64,
    /// That of the first row.
    indentation: Option<usize>,
}

impl Reader<'_> {
    fn sort<'l>(&self, line: &'l str) -> Kind<'l> {
        let Layout { spacing, symbols, width, .. } = *self.layout;
        let (text, row) = (line.trim(), spacing.symbols_of(line));
        let row = row.as_deref().map(str::trim);
        let is_spreadsheet = self.layout.is_spreadsheet();
        let has_blank_cells = if is_spreadsheet { !line.is_empty() } else { !text.is_empty() };
        match row {
            Some("") if spacing != Spacing::Packed && has_blank_cells => return Kind::Cells,
            Some("") => return Kind::Empty,
            Some(row) if symbols.make_up(row) => return Kind::Cells,
            _ => {}
        }
        if let Some(comment) = text.strip_prefix('!') {
            return Kind::Comment(comment);
        }
        if let Some(comment) = text.strip_prefix('#') {
            let is_all_symbols = comment.chars().all(|c| c == '#' || symbols.has(c));
            let has_symbols = comment.len() >= 2 && comment.chars().any(|c| symbols.has(c));
            let is_faulty_row = symbols.has('#') && comment.len() >= 2 && !comment.contains(' ');
            if is_all_symbols && (has_symbols || !self.layout.has_live) {
                return Kind::Cells;
            }
            return match is_faulty_row && symbols.could_be_row(text, width) {
                true => Kind::Cells,
                // Among rows that may start with `#`, a comment would show that those above it were a banner.
                false if symbols.has('#') && self.height > 0 => Kind::Prose,
                false => Kind::Comment(comment),
            };
        }
        let has_cell_field = match spacing {
            Spacing::Delimited(delimiter) => text.split(delimiter).any(|field| symbols.make_up(unquoted(field))),
            _ => false,
        };
        if has_cell_field || symbols.could_be_row(row.unwrap_or(text), width) { Kind::Cells } else { Kind::Prose }
    }

    /// Empty lines are dead rows only if no text stands between them and the first row.
    fn forget_empty_rows(&mut self) {
        if self.height == 0 {
            self.y = 0;
        }
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let Layout { spacing, symbols, .. } = *self.layout;
        let cells =
            spacing.cells_of(line).ok_or_else(|| expected(&format!("fields of {}", symbols.describe("or")), line))?;
        if self.layout.is_spreadsheet() {
            return self.add_row(&cells, 0);
        }
        let indentation = indentation_of(&cells);
        let first = *self.indentation.get_or_insert(indentation);
        let x = match self.space {
            Blank::Dead if indentation != first && cells.contains('\t') => {
                return Err(Error::invalid("a tab stands for no clear number of cells: write dead cells as ."));
            }
            Blank::Dead => indentation as i64 - self.layout.indentation as i64,
            // The spaces may be dead cells, or carelessness.
            _ if indentation != first && symbols.make_up(&cells) => {
                return Err(Error::invalid("this row is indented differently from the first: write dead cells as ."));
            }
            _ => 0,
        };
        let cells = cells.trim_start();
        if spacing == Spacing::Dollars {
            return cells.split_terminator('$').try_for_each(|row| self.add_row(row, x));
        }
        self.add_row(cells, x)
    }

    fn add_row(&mut self, row: &str, x: i64) -> Result<()> {
        let length = draw_row(&mut self.canvas, row, self.layout.symbols, self.space, [x, self.y])?;
        self.width = self.width.max(length.saturating_add_signed(x));
        self.y += 1;
        self.height = self.y as u64;
        Ok(())
    }
}

/// Refuses a drawing that has two readings.
fn check_reading(layout: &Layout, draft: &Draft<'_>) -> Result<()> {
    if let Symbols::Own { dead, live } = layout.symbols
        && alphabet::look_alike([dead, live])
    {
        return Err(Error::invalid(format!(
            "either {dead} or {live} could be the live cells: write the dead ones as ."
        )));
    }
    if layout.skips_columns && !layout.has_dead && draft.named_format().is_none() {
        let cause = "each space may be a dead cell (the format cells), or some may only part the cells: \
                     name the format, or write dead cells as .";
        return Err(Error::ambiguous(cause, &["cells"]));
    }
    Ok(())
}

/// Reads a pattern on the plane, or a torus if the cells are in the fields of a spreadsheet.
pub(crate) fn read(text: &mut Text<'_>, layout: &Layout, draft: &mut Draft<'_>) -> Result<()> {
    check_reading(layout, draft)?;
    let space = match (layout.has_dead, layout.is_spaced) {
        (false, _) => Blank::Dead,
        (true, true) => Blank::Separator,
        (true, false) => Blank::Fault,
    };
    let canvas = Canvas::new(draft.options);
    let mut reader = Reader { layout, space, canvas, y: 0, width: 0, height: 0, indentation: None };
    let mut sizes = Sizes::default();
    while let Some(line) = text.line()? {
        if !line.follows_cells() && !layout.is_row(&line) && sizes.take(&line, line.number, false) {
            line.take();
            reader.y = 0;
            continue;
        }
        match reader.sort(&line.whole) {
            Kind::Empty => {
                line.take();
                reader.y += 1;
            }
            Kind::Cells if layout.is_row(&line) || !line.ends_sentence() => {
                line.take_cells();
                reader.add_line(&line.whole)?;
            }
            Kind::Comment(comment) => {
                line.take();
                draft.describe_or_set_rule(comment)?;
                reader.forget_empty_rows();
            }
            Kind::Cells | Kind::Prose => reader.forget_empty_rows(),
        }
    }
    if reader.height == 0 {
        let symbols = layout.symbols.describe("and");
        return Err(Error::invalid(format!("there is no pattern here: not even a row of {symbols}")));
    }
    let (frame, mut cells) = (Rect::new(0, 0, reader.width, reader.height), reader.canvas.finish()?);
    if let Symbols::Own { live: digit @ '2'..='9', .. } = layout.symbols
        && draft.rule.states() > 2
    {
        cells = cells.in_state(digit as u8 - b'0', &Rule::with_room_for(MAX_STATES));
    }
    // Where spaces are dead cells, editors trim them away, so the rows say nothing of the size.
    if layout.has_dead {
        sizes.check(reader.height, reader.width, draft)?;
    }
    draft.document.universe = match layout.is_spreadsheet() {
        true => cells.to_grid(&frame, draft.options)?.with_topology(Topology::Torus)?.into(),
        false => cells.into(),
    };
    draft.frame = Some(frame);
    Ok(())
}
