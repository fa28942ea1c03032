//! The result of a soup search.

use std::cmp::Reverse;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::request::Soups;
use crate::analysis::cycle::repeat::{displacement, evolved};
use crate::analysis::naming::names::name_of;
use crate::analysis::words::speed;
use crate::io::formats::wechsler;
use crate::io::soup_name;
use crate::jobs::ledger::{Part, Shard};
use crate::model::{Rule, Symmetry};
use crate::runtime::Options;
use crate::runtime::json::text;

/// What some soups have left. Each soup is given by a name that opens as a pattern, such as
/// `soup:k_test7`. It serialises as the command line's JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many soups were run.
    pub soups: u64,
    /// The text that the soups' numbers follow. It is empty if the starts were given.
    pub seed: String,
    /// The soups' symmetry.
    #[serde(serialize_with = "text")]
    pub symmetry: Symmetry,
    /// The random rows and columns of each, unless the starts were given.
    pub size: Option<[usize; 2]>,
    /// The chance of each of those cells to be alive.
    pub density: Option<f64>,
    /// The rule.
    #[serde(serialize_with = "text")]
    pub rule: Rule,
    /// The share of the soups that was run, unless it was all of them.
    pub shard: Option<Shard>,
    /// Every kind of object and of growth, the commonest first.
    #[serde(flatten, serialize_with = "by_apgcode")]
    pub finds: Vec<Find>,
    /// The ten soups that took longest to settle, the longest first.
    pub longest_lived: Vec<Methuselah>,
    /// The soups that have a kind of growth among the finds, up to the first 100,000.
    pub growing: Vec<String>,
    /// How many of those there are in all.
    pub growing_count: u64,
    /// The soups that neither settled nor were seen to grow, up to the first 100,000.
    pub unsettled: Vec<String>,
    /// How many of those there are in all.
    pub unsettled_count: u64,
}

/// A density is always a number.
impl Eq for Report {}

/// One kind of object, or of growth, in a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find {
    /// Catagolue's name for it, such as `xs4_33` or `zz_REPLICATOR`.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How fast it moves, such as `c/4 diagonal`, if it is a spaceship.
    pub speed: Option<String>,
    /// How many were left.
    pub count: u64,
    /// The first soups that leave one, up to ten.
    pub samples: Vec<String>,
    /// The numbers of those soups, from 0.
    pub numbers: Vec<u64>,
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
        let recipe = search.given.is_none().then_some(search.recipe);
        let soup_name = |soup: u64| match recipe {
            Some(_) => search.name_of(soup),
            None => soup_name::of_given(soup, tally.starts.get(&soup).map(String::as_str)),
        };
        let names = |soups: &[u64]| soups.iter().copied().map(soup_name).collect();
        let mut finds = Vec::with_capacity(tally.objects.len());
        for (apgcode, found) in &tally.objects {
            finds.push(Find {
                apgcode: apgcode.clone(),
                name: name_of(apgcode, &search.rule),
                speed: speed_of(apgcode, &search.rule),
                count: found.count,
                samples: names(&found.soups),
                numbers: found.soups.clone(),
            });
        }
        finds.sort_by_key(|find| Reverse(find.count));
        let lives = tally.longest_lived.iter();
        Self {
            soups: part.tasks_done(),
            seed: search.seed.clone(),
            symmetry: search.recipe.symmetry,
            size: recipe.map(|recipe| recipe.size),
            density: recipe.map(|recipe| recipe.density),
            rule: search.rule.clone(),
            shard: part.shard(),
            finds,
            longest_lived: lives
                .map(|life| Methuselah { soup: soup_name(life.soup), lifespan: life.lifespan })
                .collect(),
            growing: names(&tally.growing.soups),
            growing_count: tally.growing.count,
            unsettled: names(&tally.unsettled.soups),
            unsettled_count: tally.unsettled.count,
        }
    }
}

fn speed_of(apgcode: &str, rule: &Rule) -> Option<String> {
    let ((period, cells), options) = (apgcode.strip_prefix("xq")?.split_once('_')?, Options::new().with_threads(1));
    let period: u64 = period.parse().ok()?;
    let ship = wechsler::decode(cells, rule, &options).ok()?.with_rule(rule.clone()).ok()?;
    let (x, y) = displacement(&ship, &evolved(&ship, period, &options).ok()?)?;
    speed(&[x, y], period)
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
    map.serialize_entry("speeds", &ByApgcode(finds, |find| find.speed.as_ref()))?;
    map.serialize_entry("samples", &ByApgcode(finds, |find| Some(&find.samples)))?;
    map.serialize_entry("numbers", &ByApgcode(finds, |find| Some(&find.numbers)))?;
    map.end()
}
