//! The share of some work that one run does.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::runtime::{Error, Result, json};

/// One of several nearly equal shares of some work. It prints as, and parses from, `2/8`.
///
/// Shards of different counts fit together as fractions do: `1/2`, `3/4` and `4/4` make a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    /// Counted from 1.
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Shard `index` of `count`, counted from 1.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=count).contains(&index) {
            return Err(Error::invalid(format!("there is no shard {index}/{count}: shards run from 1/N to N/N")));
        }
        Ok(Self { index, count })
    }

    /// Its share of so many tasks.
    pub(crate) fn of(self, tasks: u64) -> Range<u64> {
        let boundary = |index: u64| (u128::from(tasks) * u128::from(index) / u128::from(self.count)) as u64;
        boundary(self.index - 1)..boundary(self.index)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(index, count)| (index.trim().parse(), count.trim().parse())) {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => Err(Error::invalid(format!("'{text}' is not a shard such as 2/8"))),
        }
    }
}

impl Serialize for Shard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json::text(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Shard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::parsed(deserializer)
    }
}
