//! All that a `.npy` array cannot say of its cells. It follows the array, where NumPy does not look.
//!
//! The first line is `#conwaykit 1 <generation> <topology> <rule>`. The topology is Golly's suffix if there is one,
//! and otherwise its name. If it is endless, `@x,y` after it gives the place of the array's first cell. Comments and a
//! rule table follow as in RLE.

use std::io::{BufRead, BufReader, Read, Write};

use super::attached;
use crate::io::container::text::MAX_LINE;
use crate::io::draft::coordinates;
use crate::io::{Document, Draft, Text, hash_line, suffix};
use crate::model::{Grid, Pattern, Rect, Universe};
use crate::runtime::{Error, Result};

const MARK: &str = "#conwaykit ";
const VERSION: &str = "1";

pub(super) fn write(document: &Document, out: &mut dyn Write) -> Result<()> {
    let universe = &document.universe;
    let mut topology = suffix::spell(universe);
    if topology.is_empty() || universe.size().is_some_and(|size| size.len() != 2) {
        topology = universe.topology().to_string();
    }
    if universe.size().is_none() {
        let Rect { x, y, .. } = universe.frame();
        topology += &format!("@{x},{y}");
    }
    writeln!(out, "{MARK}{VERSION} {} {topology} {}", universe.generation(), universe.rule())?;
    attached::announce(universe.rule(), out)?;
    document.write_about(out, ["#N ", "#O ", "#C "])?;
    attached::write(universe.rule(), "", out)
}

/// Reads what follows an array of so many axes, and gives its topology for [`place`]. Anything but our lines is ignored.
pub(super) fn read(input: &mut impl Read, axes: usize, draft: &mut Draft<'_>) -> Result<Option<String>> {
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    if line.is_empty() || !(line.starts_with(MARK) || MARK.starts_with(&*line)) {
        return Ok(None);
    }
    let fields: Vec<_> = line.splitn(5, ' ').collect();
    let (&[_, version, generation, topology, rule], true) = (&fields[..], line.ends_with('\n')) else {
        return draft.cut_off("it ends within the line that gives the rule").map(|()| None);
    };
    if version != VERSION {
        return Err(Error::unsupported("the line after the array needs a later version of conwaykit"));
    }
    draft.rule.may_have_table = true;
    draft.set_generation(generation)?;
    draft.set_rule(rule, axes)?;
    let mut text = Text::new(input, draft.options.progress())?;
    while let Some(line) = text.line()? {
        let Some((kind, rest)) = hash_line(line.take()) else { break };
        draft.annotate(kind, rest)?;
    }
    attached::read(&mut text, draft)?;
    Ok(Some(topology.to_owned()))
}

/// The array's cells in their own space.
pub(super) fn place(topology: &str, cells: Grid, draft: &mut Draft<'_>) -> Result<Universe> {
    let (topology, corner) = topology.split_once('@').unwrap_or((topology, ""));
    let topology = match topology.strip_prefix(':') {
        Some(text) => suffix::parse(text)?.topology,
        None => topology.parse()?,
    };
    if topology.is_finite() {
        return cells.with_topology(topology).map(Universe::Grid);
    }
    let ([x, y], pattern) = (coordinates(corner)?, Pattern::from_grid(&cells)?);
    let centred = Universe::from(cells).frame();
    let pattern = pattern.shift(&x - &centred.x, &y - &centred.y);
    draft.frame = Some(Rect { x, y, ..centred });
    pattern.with_topology(topology).map(Universe::Pattern)
}
