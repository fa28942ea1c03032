//! Golly's run-length encoding of a cubic torus. Its z, y and x are a grid's three axes in that order.

use std::io::Write;

use num_traits::Zero;

use super::rle_lines::{self, assignments};
use super::sinks::GridSink;
use super::{run_writer, runs};
use crate::io::draft::coordinates;
use crate::io::{Document, Draft, Text, hash_line};
use crate::runtime::{Error, Options, Result, expected};

pub(crate) fn is_header(line: &str) -> bool {
    let starts = line.split_at_checked(3).is_some_and(|(start, _)| start.eq_ignore_ascii_case("3D "));
    starts && assignments(line).take(8).any(|(key, _)| key == "version" || key == "size")
}

pub(crate) fn read(text: &mut Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (mut side, mut corner, mut has_begun) = (None, Default::default(), false);
    let depth;
    loop {
        let line = text.line()?.ok_or_else(|| Error::invalid("the file ends before its line x=… y=… z=… rule=…"))?;
        if let Some((kind, rest)) = hash_line(&line) {
            line.take();
            draft.annotate(kind, rest)?;
        } else if is_header(line.trim()) {
            has_begun = true;
            for (key, value) in assignments(line.take_header()) {
                match key.as_str() {
                    "version" if value != "1" => return Err(expected("version 1 of RLE3", value)),
                    "size" => side = Some(rle_lines::length(value)? as usize),
                    "pos" => corner = coordinates(value)?,
                    "gen" => draft.set_generation(value)?,
                    _ => {}
                }
            }
        } else if has_begun && rle_lines::header_in(&line).is_some() {
            let line = line.take();
            let rule = line.to_ascii_lowercase().find("rule").and_then(|at| rle_lines::rule_in(&line[at..]));
            // Golly's script starts with this rule.
            draft.set_rule(rule.unwrap_or("3D5..7/6"), 3)?;
            depth = assignments(line).find(|(key, _)| key == "z").and_then(|(_, depth)| rle_lines::length(depth).ok());
            break;
        } else if has_begun && !line.is_empty() {
            return Err(expected("x=… y=… z=… rule=…", &line));
        }
    }
    let side = side.ok_or_else(|| Error::invalid("the first line of RLE3 must give the size"))?;
    if draft.space.is_some() {
        return Err(Error::invalid("a rule in RLE3 takes no grid suffix"));
    }
    let mut sink = GridSink::<true>::new(&[side; 3], corner, draft.options)?;
    let end = runs::read(text, draft, &mut sink)?;
    let layers = end.place[2] + u64::from(end.place[..2] != [0; 2]);
    end.check_last_run(draft)?;
    if let Some(depth) = depth.filter(|&depth| !end.is_marked && layers < depth) {
        draft.cut_off(format_args!("it has no closing !, and only {layers} of its header's {depth} layers"))?;
    }
    draft.document.universe = sink.grid.into();
    Ok(())
}

pub(crate) fn write(document: &Document, out: &mut dyn Write, options: &Options) -> Result<()> {
    let grid = document.as_grid(options)?;
    let (size, rule) = (grid.size(), grid.rule().binary("the format rle3")?);
    let rule = rule.totalistic().map(|counts| counts.notation_3d()).unwrap_or_default();
    let side = size.iter().max().unwrap_or(&1);
    let [z, y, x] = [0, 1, 2].map(|axis| side / 2 - size[axis] / 2);
    write!(out, "3D version=1 size={side} pos={x},{y},{z}")?;
    if !grid.generation().is_zero() {
        write!(out, " gen={}", grid.generation())?;
    }
    writeln!(out)?;
    document.write_about(out, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x={} y={} z={} rule={rule}", size[2], size[1], size[0])?;
    run_writer::write_grid(&grid, out, options)
}
