//! Catagolue's names for still lifes, oscillators and spaceships.

use std::io::Write;

use crate::io::container::text::Text;
use crate::io::document::Document;
use crate::io::draft::{Draft, expected};
use crate::io::formats::wechsler;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// The longest period for which a pattern is run to find its name.
const MAX_PERIOD: u64 = 100_000;

/// The two letters, the number, and whatever follows the underscore.
fn parts(code: &str) -> Option<(&str, &str, &str)> {
    let (prefix, cells) = code.trim().trim_matches('"').split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    let is_counted = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_code = matches!((kind, is_counted), ("xs" | "xp" | "xq" | "yl", true) | ("zz" | "ov", false));
    (is_code && !cells.contains([' ', '.'])).then_some((kind, number, cells))
}

pub(crate) fn resembles(line: &str) -> bool {
    parts(line).is_some()
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut has_code = false;
    while let Some(line) = text.line()? {
        let Some((kind, count, cells)) = parts(&line) else {
            if has_code && wechsler::is_text(line.trim()) && line.contains(|c: char| c.is_ascii_digit()) {
                return Err(expected("an apgcode on one line", &line));
            }
            continue;
        };
        if has_code {
            return Err(Error::invalid("this is a second apgcode, but a file holds one pattern"));
        }
        line.take_cells();
        has_code = true;
        if !kind.starts_with('x') {
            return Err(Error::invalid(format!("an apgcode that starts with {kind} holds no cells")));
        }
        let pattern = wechsler::decode(cells, draft.options)?;
        if kind == "xs" && count.parse().ok() != Some(pattern.population()) {
            return Err(Error::invalid(format!(
                "the apgcode has {} cells, not the number after xs",
                pattern.population()
            )));
        }
        draft.document.universe = pattern.into();
    }
    if !has_code {
        return Err(Error::invalid("there is no apgcode here"));
    }
    Ok(())
}

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let fate = document
        .universe
        .to_pattern()?
        .with_topology(crate::model::topology::Topology::Plane)?
        .fate(MAX_PERIOD, options)?;
    let code = fate.filter(|fate| fate.transient == 0).and_then(|fate| fate.apgcode).ok_or_else(|| {
        Error::invalid(format!(
            "only a still life, an oscillator or a spaceship with a period of up to {MAX_PERIOD} has an apgcode, \
             and only if that takes at most 2^20 characters"
        ))
    })?;
    Ok(writeln!(out, "{code}")?)
}
