//! Catagolue's names for still lifes, oscillators and spaceships.

use std::io::Write;

use crate::io::formats::wechsler;
use crate::io::members::{is_member, unchosen};
use crate::io::{Document, Draft, Text};
use crate::model::{Pattern, Rule, Topology};
use crate::runtime::{Error, Options, Result, excerpt, expected};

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
    let (wanted, mut codes, mut chosen) = (draft.member.take(), Vec::new(), None);
    while let Some(line) = text.line()? {
        if resembles(&line) {
            codes.push(excerpt(line.take_cells()));
            if chosen.is_none() && wanted.is_none_or(|wanted| is_member(wanted, codes.len(), Some(&line))) {
                chosen = Some(decode(&line, draft.rule.of_cells(), draft.options)?);
            }
            draft.options.check_memory(128 * codes.len() as u128, "the list of apgcodes")?;
        } else if line.follows_cells() && wechsler::is_text(line.trim()) && line.contains(|c: char| c.is_ascii_digit())
        {
            return Err(expected("an apgcode on one line", &line));
        }
    }
    if codes.is_empty() {
        return Err(Error::invalid("there is no apgcode here"));
    }
    let chosen = chosen.filter(|_| wanted.is_some() || codes.len() == 1);
    draft.document.universe = chosen.ok_or_else(|| unchosen(wanted, &codes))?.into();
    Ok(())
}

fn decode(code: &str, rule: &Rule, options: &Options) -> Result<Pattern> {
    let (kind, count, cells) = parts(code).ok_or_else(|| expected("an apgcode", code))?;
    if !kind.starts_with('x') {
        return Err(Error::invalid(format!("an apgcode that starts with {kind} holds no cells")));
    }
    let pattern = wechsler::decode(cells, rule, options)?;
    let population = pattern.population();
    if kind == "xs" && count.parse().ok().as_ref() != Some(&population) {
        return Err(Error::invalid(format!("the apgcode has {population} cells, not the number after xs")));
    }
    Ok(pattern)
}

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let fate = document.universe.to_pattern()?.with_topology(Topology::Plane)?.fate(MAX_PERIOD, options)?;
    let code = fate.filter(|fate| fate.transient == 0).and_then(|fate| fate.apgcode).ok_or_else(|| {
        Error::invalid(format!(
            "only a still life, an oscillator or a spaceship with a period of up to {MAX_PERIOD} has an apgcode, \
             and only if that takes at most 2^20 characters"
        ))
    })?;
    Ok(writeln!(out, "{code}")?)
}
