//! A part as text: one JSON object with a format version and a checksum.
//!
//! The version covers the numbering of states and tasks as well as the keys.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::part::Part;
use super::subject::Subject;
use super::tally::Tally;
use crate::base::error::{Error, Result};
use crate::base::file::write_whole;
use crate::topology::{Edges, Topology};

const FORMAT: &str = "conwaykit census";
const VERSION: u64 = 1;
/// Room for a thousand examples of each of thousands of periods.
const MAX_BYTES: u64 = 64 << 20;

/// What every version has, and so is read first.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: String,
    version: u64,
    /// Of the JSON of `part`, as it is written.
    crc32: u32,
    part: StoredPart,
}

#[derive(Serialize, Deserialize)]
struct StoredPart {
    size: [usize; 2],
    topology: StoredTopology,
    rule: String,
    shard: String,
    tasks: Range<u64>,
    to_do: Vec<Range<u64>>,
    tally: Tally,
}

#[derive(Serialize, Deserialize)]
struct StoredTopology {
    name: String,
    /// Whether a twist or shift is on the top and bottom edges, and not on the sides.
    top_bottom: bool,
    shift: i64,
}

impl StoredTopology {
    fn of(topology: Topology) -> Self {
        let (edges, shift) = match topology {
            Topology::ShiftedTorus { edges, shift } => (edges, shift),
            Topology::Klein { edges, shifted } => (edges, shifted.into()),
            _ => (Edges::LeftRight, 0),
        };
        Self { name: topology.to_string(), top_bottom: edges == Edges::TopBottom, shift }
    }

    fn restore(&self) -> Result<Topology> {
        let edges = if self.top_bottom { Edges::TopBottom } else { Edges::LeftRight };
        Ok(match self.name.parse()? {
            Topology::Torus => Topology::ShiftedTorus { edges, shift: self.shift },
            Topology::Klein { .. } => Topology::Klein { edges, shifted: self.shift != 0 },
            other => other,
        })
    }
}

impl StoredPart {
    fn crc32(&self) -> serde_json::Result<u32> {
        Ok(crc32fast::hash(&serde_json::to_vec(self)?))
    }

    fn restore(self) -> Result<Part> {
        let subject = Subject::new(&self.size, self.topology.restore()?, self.rule.parse()?)?;
        let Self { tasks, to_do, tally, .. } = self;
        let shard = self.shard.parse()?;
        let share = subject.tasks_of(shard);
        let inner = to_do.iter().flat_map(|left| [left.start, left.end]);
        let ordered = [share.start, tasks.start].into_iter().chain(inner).chain([tasks.end, share.end]).is_sorted();
        if !ordered || to_do.iter().any(Range::is_empty) || !tally.is_possible(subject.states()) {
            return Err(Error::invalid("its numbers contradict one another"));
        }
        Ok(Part { subject, shard, tasks, to_do, tally })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, shard, tasks, to_do, tally } = self.clone();
        let (size, topology, rule) = (subject.size, StoredTopology::of(subject.topology), subject.rule.to_string());
        let part = StoredPart { size, topology, rule, shard: shard.to_string(), tasks, to_do, tally };
        let stored = Stored { format: FORMAT.into(), version: VERSION, crc32: part.crc32().or(Err(fmt::Error))?, part };
        f.write_str(&serde_json::to_string(&stored).or(Err(fmt::Error))?)
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let damaged = |cause: &dyn fmt::Display| Error::invalid(format!("this census checkpoint is damaged: {cause}"));
        match serde_json::from_str::<Header>(text) {
            Ok(Header { format, version: VERSION }) if format == FORMAT => {}
            Ok(Header { format, version }) if format == FORMAT => {
                return Err(Error::unsupported(format!(
                    "this census checkpoint has format version {version}, and only version {VERSION} can be read"
                )));
            }
            Err(error) if text.contains(FORMAT) => return Err(damaged(&error)),
            _ if text.is_empty() => return Err(Error::invalid("this is empty, and so is no census checkpoint")),
            _ => return Err(Error::invalid("this is not a census checkpoint")),
        }
        let stored: Stored = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        if stored.part.crc32().ok() != Some(stored.crc32) {
            return Err(damaged(&"its checksum is wrong"));
        }
        stored.part.restore().map_err(|error| damaged(&error))
    }
}

/// Reads the checkpoint of a whole shard.
pub(super) fn read(path: &Path) -> Result<Part> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        let part: Part = String::from_utf8_lossy(&bytes).parse()?;
        if part.tasks != part.subject.tasks_of(part.shard) {
            return Err(Error::invalid(format!("this is only a piece of shard {}, not its checkpoint", part.shard)));
        }
        Ok(part)
    };
    read().map_err(|error| error.in_file(path))
}

pub(super) fn write(path: &Path, part: &Part) -> Result<()> {
    write_whole(path, |out| Ok(writeln!(out, "{part}")?))
}
