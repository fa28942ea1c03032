//! A rule table that follows a pattern in the same file, as LifeViewer's users write it.

use std::io::Write;

use crate::io::container::text::Text;
use crate::io::draft::Draft;
use crate::model::rule::{Rule, read_table, table_named};
use crate::runtime::error::{Error, Result};

/// Looks through the rest of the text for the table that the draft wants.
pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let Some(wanted) = draft.rule.wanted() else { return Ok(()) };
    let (mut table, mut lines_before) = (String::new(), 0);
    while let Some(line) = text.line()? {
        match table_named(line.take()) {
            Some(_) if !table.is_empty() => break,
            Some(name) if name == wanted => lines_before = line.number - 1,
            _ if table.is_empty() => continue,
            _ => {}
        }
        table.extend([&line, "\n"]);
        draft.options.check_memory(4 * table.len() as u128, "the rule table")?;
    }
    if !table.is_empty() {
        let in_file = |error: Error| {
            let line = error.line().unwrap_or(1) + lines_before;
            error.without_line().at_line(line)
        };
        draft.rule.supply(read_table(table.as_bytes(), "", &[]).map_err(in_file)?);
    }
    Ok(())
}

/// Writes the rule's table, unless it needs none.
pub(crate) fn write(rule: &Rule, out: &mut dyn Write) -> Result<()> {
    if !rule.is_known_anywhere() {
        write!(out, "\n{}", rule.definition())?;
    }
    Ok(())
}
