//! Life 1.06: the x and y of each live cell.

use std::io::Write;

use super::document::Document;
use super::draft::{Draft, near_coordinates};
use super::life105::is_version;
use super::text::{Prose, Text, hash_line, mostly};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::plane::Canvas;

pub(super) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut prose, mut has_begun) = (Canvas::new(draft.options), Prose::default(), false);
    while let Some((number, line)) = text.line()? {
        let line = line.trim();
        match hash_line(line) {
            Some(_) if is_version(line) => has_begun = true,
            Some(('R' | 'r', rule)) => draft.set_rule(rule, 2)?,
            Some((kind, rest)) => draft.annotate(kind, rest)?,
            None if line.is_empty() => {}
            None if has_begun && mostly(line, |c| c.is_ascii_digit() || c == '-') => {
                prose.meet_data("an x and a y")?;
                let [x, y] = near_coordinates(line)?;
                canvas.add_bits(x, y, 1)?;
            }
            None => prose.skip(line, number),
        }
    }
    prose.note_in(draft);
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}

pub(super) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    for (x, y) in document.as_pattern()?.coordinates()? {
        options.progress().check()?;
        writeln!(out, "{x} {y}")?;
    }
    Ok(())
}
