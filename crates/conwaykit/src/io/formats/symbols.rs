//! Maps in a user's own symbols, as puzzles give them: a row on each line, and nothing else.

use std::io::Write;

use crate::io::{Document, Draft, Text};
use crate::model::Grid;
use crate::runtime::{Error, Format, Note, Options, Result};

/// Reads a torus. Nothing is guessed, and no line is a comment, since any mark may be a symbol.
pub(in crate::io) fn read(mut text: Text<'_>, symbols: &str, draft: &mut Draft<'_>) -> Result<()> {
    if let Some(format) = draft.named_format().filter(|&format| format != Format::Cells) {
        return Err(Error::invalid(format!("symbols are for rows of cells, and not for the format {format}")));
    }
    let text = text.read_rest(draft.options)?;
    let rows: Vec<_> = text.trim_matches('\n').split('\n').collect();
    if rows == [""] {
        return Err(Error::invalid("the file is empty"));
    }
    draft.document.universe =
        Grid::from_symbols(&rows, symbols, draft.overrides.rule.clone().unwrap_or_default())?.into();
    Ok(())
}

/// Writes a 2-D grid, or a pattern's bounding box, as rows with these `symbols` for its states. It returns notes on what
/// they cannot say.
pub fn write_symbols(document: &Document, symbols: &str, out: &mut dyn Write, options: &Options) -> Result<Vec<Note>> {
    if let Some(size) = document.universe.size().filter(|size| size.len() > 2) {
        return Err(Error::invalid(format!("rows of symbols have 2 axes, and not {}: use .npy", size.len())));
    }
    let grid = document.as_grid(options)?;
    options.check_memory(4 * grid.bits().len() as u128, "the rows")?;
    for row in grid.rows_with(symbols)? {
        options.progress().check()?;
        writeln!(out, "{row}")?;
    }
    let reworded = |note: Note| Note::new(note.kind, note.message.replacen("what table", "what rows", 1));
    Ok(Format::Table.losses(document).into_iter().map(reworded).collect())
}
