//! What a run needs to go on from a `.npy` file, which by itself holds only cells.
//!
//! It is one line after the array, where NumPy does not look:
//! `#conwaykit 1 <generation> <topology> <rule>`. The topology is Golly's suffix on two axes, and
//! otherwise `torus` or `box`. The text of a rule table follows the line.

use std::io::{Read, Write};

use super::{attached, suffix};
use crate::io::draft::Draft;
use crate::model::rule::read_table;
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::error::{Error, Result};

const MARK: &str = "#conwaykit ";
const VERSION: &str = "1";
const MAX_BYTES: u64 = 16 << 20;

pub(crate) fn write(universe: &Universe, out: &mut dyn Write) -> Result<()> {
    let topology = match universe.size() {
        Some([_, _]) => suffix::spell(universe),
        _ => universe.topology().to_string(),
    };
    writeln!(out, "{MARK}{VERSION} {} {topology} {}", universe.generation(), universe.rule())?;
    attached::write(universe.rule(), out)
}

/// Reads what follows an array of so many axes, and gives its topology. Anything but our line is ignored.
pub(crate) fn read(input: &mut impl Read, axes: usize, draft: &mut Draft<'_>) -> Result<Topology> {
    let mut rest = Vec::new();
    input.take(MARK.len() as u64).read_to_end(&mut rest)?;
    if rest != MARK.as_bytes() {
        return Ok(Topology::Torus);
    }
    rest.clear();
    input.take(MAX_BYTES).read_to_end(&mut rest)?;
    let (line, table) = rest.split_at(memchr::memchr(b'\n', &rest).map_or(rest.len(), |end| end + 1));
    let line = String::from_utf8_lossy(line);
    let fields: Vec<_> = line.splitn(4, ' ').collect();
    if fields[0] != VERSION {
        return Err(Error::unsupported("the line after the array needs a later version of conwaykit"));
    }
    let (&[_, generation, topology, rule], true) = (&fields[..], line.ends_with('\n')) else {
        return Err(Error::invalid("the line after the array is cut off"));
    };
    draft.set_generation(generation)?;
    draft.set_rule(rule.trim_end(), axes)?;
    draft.rule.keep_marks();
    if draft.rule.wanted().is_some() && !table.is_empty() {
        draft.rule.supply(read_table(table, "", &[])?);
    }
    match topology.strip_prefix(':') {
        Some(text) => Ok(suffix::parse(text)?.topology),
        None => topology.parse(),
    }
}

#[cfg(test)]
mod tests {
    use crate::format;
    use crate::io::{Format, Overrides};
    use crate::model::topology::{Edges, Topology};
    use crate::model::universe::Universe;
    use crate::runtime::options::Options;
    use crate::testing::Dice;

    #[test]
    fn a_resumable_array_keeps_the_rule_the_topology_and_the_generation() {
        let (mut dice, options) = (Dice::new(1), Options::new());
        let klein = Topology::Klein { edges: Edges::TopBottom, shifted: true };
        for (size, topology) in [(&[9][..], Topology::Box), (&[5, 6], klein), (&[3, 4, 5], Topology::Box)] {
            let rule = dice.totalistic_rule(3usize.pow(size.len() as u32) - 1);
            let grid = dice.soup(size).with_topology(topology).unwrap().with_rule(rule).unwrap();
            let universe = Universe::from(grid.with_generation(u128::MAX));
            let mut bytes = Vec::new();
            format::write_resumable(&universe.clone().into(), Format::Npy, &mut bytes, &options).unwrap();

            let back = format::read(&bytes[..], &Overrides::default(), &options).unwrap().universe;
            assert_eq!((&back, back.generation()), (&universe, universe.generation()));
            assert!(format::read(&bytes[..bytes.len() - 2], &Overrides::default(), &options).is_err());
        }
    }
}
