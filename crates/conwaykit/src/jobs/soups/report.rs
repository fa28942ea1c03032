//! The result of a soup search.

use std::cmp::Reverse;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::request::Soups;
use crate::analysis::naming::names::name_of;
use crate::jobs::ledger::{Part, Shard};
use crate::model::{Rule, Symmetry};
use crate::runtime::json::text;

/// What some soups have left. Each soup is given by a name that opens as a pattern, such as
/// `soup:k_test7`. It serialises as the command line's JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many soups were run.
    pub soups: u64,
    /// The text that the soups' numbers follow.
    pub seed: String,
    /// The soups' symmetry.
    #[serde(serialize_with = "text")]
    pub symmetry: Symmetry,
    /// The rule.
    #[serde(serialize_with = "text")]
    pub rule: Rule,
    /// The share of the soups that was run, unless it was all of them.
    pub shard: Option<Shard>,
    /// Every kind of object in the soups that settled, the commonest first.
    #[serde(flatten, serialize_with = "by_apgcode")]
    pub finds: Vec<Find>,
    /// The ten soups that took longest to settle, the longest first.
    pub longest_lived: Vec<Methuselah>,
    /// The soups that grow for ever or did not settle, up to the first 100,000.
    pub unsettled: Vec<String>,
    /// How many of those there are in all.
    pub unsettled_count: u64,
}

/// One kind of object in a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find {
    /// Catagolue's name for it, such as `xs4_33`.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How many were left.
    pub count: u64,
    /// The first soups that leave one, up to ten.
    pub samples: Vec<String>,
}

/// A soup that is slow to settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Methuselah {
    /// The soup's name.
    pub soup: String,
    /// The generations after which it has settled.
    pub lifespan: u64,
}

impl Report {
    pub(super) fn new(part: &Part<Soups>) -> Self {
        let (search, tally) = (&part.job, &part.tally);
        let names = |soups: &[u64]| soups.iter().map(|&soup| search.name_of(soup)).collect();
        let mut finds = Vec::with_capacity(tally.objects.len());
        for (apgcode, found) in &tally.objects {
            let name = name_of(apgcode, &search.rule);
            finds.push(Find { apgcode: apgcode.clone(), name, count: found.count, samples: names(&found.soups) });
        }
        finds.sort_by_key(|find| Reverse(find.count));
        let lives = tally.longest_lived.iter();
        Self {
            soups: part.tasks_done(),
            seed: search.seed.clone(),
            symmetry: search.symmetry,
            rule: search.rule.clone(),
            shard: part.shard(),
            finds,
            longest_lived: lives
                .map(|life| Methuselah { soup: search.name_of(life.soup), lifespan: life.lifespan })
                .collect(),
            unsettled: names(&tally.unsettled.soups),
            unsettled_count: tally.unsettled.count,
        }
    }
}

/// A map from the apgcode of each find that has a value to that value, in the order of the finds.
struct ByApgcode<'a, T>(&'a [Find], fn(&'a Find) -> Option<T>);

impl<T: Serialize> Serialize for ByApgcode<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().filter_map(|find| Some((&find.apgcode, self.1(find)?))))
    }
}

fn by_apgcode<S: Serializer>(finds: &[Find], serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("counts", &ByApgcode(finds, |find| Some(find.count)))?;
    map.serialize_entry("names", &ByApgcode(finds, |find| find.name))?;
    map.serialize_entry("samples", &ByApgcode(finds, |find| Some(&find.samples)))?;
    map.end()
}
