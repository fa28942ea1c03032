//! A part as text: one JSON object with a format, a version and a checksum.
//!
//! The checksum covers the bytes of `part` as they are stored, so it does not depend on which of
//! its keys this program knows.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::job::{Job, Part};
use super::shard::Shard;
use crate::runtime::{Error, Result};

/// What every version has, and so is read first.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    crc32: u32,
    #[serde(borrow)]
    part: &'a RawValue,
}

/// The keys of `part` that are not the job's. `flatten` cannot read a number of over 64 bits, so the two
/// halves are read apart.
#[derive(Deserialize)]
struct Account<T> {
    shard: Shard,
    tasks: Range<u64>,
    to_do: Vec<Range<u64>>,
    tally: T,
}

impl<J: Job> Part<J> {
    fn from_json(text: &str, version: u64) -> Result<Self> {
        let envelope: Envelope = serde_json::from_str(text).map_err(Error::invalid)?;
        let contents = envelope.part.get();
        if crc32fast::hash(contents.as_bytes()) != envelope.crc32 {
            return Err(Error::invalid("its checksum is wrong"));
        }
        let job = serde_json::from_str::<J>(contents).map_err(Error::invalid)?.checked()?;
        let Account { shard, tasks, to_do, tally } = serde_json::from_str(contents).map_err(Error::invalid)?;

        let share = shard.of(job.tasks());
        let mut boundaries = vec![share.start, tasks.start];
        boundaries.extend(to_do.iter().flat_map(|left| [left.start, left.end]));
        boundaries.extend([tasks.end, share.end]);
        if !boundaries.is_sorted() || to_do.iter().any(Range::is_empty) || !job.is_possible(&tally) {
            return Err(Error::invalid("its numbers contradict one another"));
        }
        Ok(Self { job, shard, tasks, to_do, tally, version })
    }
}

impl<J: Job> fmt::Display for Part<J> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = serde_json::to_string(self).or(Err(fmt::Error))?;
        let (format, version, crc32) = (J::FORMAT, J::VERSION, crc32fast::hash(part.as_bytes()));
        write!(f, r#"{{"format":"{format}","version":{version},"crc32":{crc32},"part":{part}}}"#)
    }
}

impl<J: Job> FromStr for Part<J> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (noun, readable) = (J::NOUN, J::VERSION);
        let damaged = |cause: &dyn fmt::Display| Error::invalid(format!("this {noun} checkpoint is damaged: {cause}"));
        if text.is_empty() {
            return Err(Error::invalid(format!("this is empty, and so is no {noun} checkpoint")));
        }
        let version = match serde_json::from_str::<Header>(text) {
            Ok(header) if header.format == J::FORMAT => header.version,
            Err(error) if text.contains(J::FORMAT) => return Err(damaged(&error)),
            _ => return Err(Error::invalid(format!("this is not a {noun} checkpoint"))),
        };
        if !(1..=readable).contains(&version) {
            return Err(Error::unsupported(format!(
                "this {noun} checkpoint has format version {version}, and this program reads none after version {readable}"
            )));
        }
        Self::from_json(text, version).map_err(|error| damaged(&error))
    }
}
