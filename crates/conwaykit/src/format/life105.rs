//! Life 1.05: blocks of `.` and `*`, each with its own corner.

use std::io::Write;

use super::document::Document;
use super::draft::{Draft, near_coordinates};
use super::plaintext::{draw_row, resembles_cells};
use super::suffix;
use super::text::{Prose, Text, hash_line};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::plane::Canvas;
use crate::rule::{Neighbourhood, Rule};

pub(super) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut canvas, mut prose, [mut x, mut y]) = (Canvas::new(draft.options), Prose::default(), [0; 2]);
    while let Some((number, line)) = text.line()? {
        let line = line.trim();
        match hash_line(line) {
            _ if line.is_empty() || is_version(line) => {}
            Some(('P', "")) => [x, y] = [0; 2],
            Some(('P', corner)) => [x, y] = near_coordinates(corner)?,
            Some(('R' | 'r', rule)) => draft.set_rule(rule, 2)?,
            Some(('D' | 'C', comment)) => draft.describe(comment)?,
            Some((kind, rest)) => draft.annotate(kind, rest)?,
            None if resembles_cells(line) => {
                prose.meet_data("a row of . and *")?;
                draw_row(&mut canvas, line, x, y)?;
                y += 1;
            }
            None => prose.skip(line, number),
        }
    }
    prose.note_in(draft);
    draft.document.universe = canvas.finish()?.into();
    Ok(())
}

/// Whether the line is `#Life 1.05` or the like.
pub(super) fn is_version(line: &str) -> bool {
    line.len() <= 16 && line.to_ascii_lowercase().replace(' ', "").starts_with("#life1.0")
}

pub(super) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    writeln!(out, "#Life 1.05")?;
    document.write_about(out, ["#D Name: ", "#D Author: ", "#D "])?;
    let (rule, suffix) = (document.universe.rule(), suffix::spell(&document.universe));
    let digits = |counts: &[u32]| counts.iter().map(u32::to_string).collect::<String>();
    match rule.totalistic().filter(|counts| counts.neighbourhood == Neighbourhood::Moore) {
        _ if *rule == Rule::life() && suffix.is_empty() => writeln!(out, "#N"),
        Some(counts) => writeln!(out, "#R {}/{}{suffix}", digits(&counts.survival), digits(&counts.birth)),
        None => writeln!(out, "#R {rule}{suffix}"),
    }?;
    for (x, y, rows) in document.as_pattern()?.blocks()? {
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
