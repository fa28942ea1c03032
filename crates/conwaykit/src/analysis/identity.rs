//! The answer to "what is this?".

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::cycle::statistics::Statistics;
use super::growth::Growth;
use crate::model::Rule;
use crate::model::fate::Kind;
use crate::model::rule::RuleRange;
use crate::runtime::json::{self, ByAxis};

/// What a pattern is, and what becomes of it. It prints in plain words, and serialises as the command's JSON.
///
/// Nothing here is a guess: whatever was not proved, or does not apply, is `None` or empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// What it ends as, or nothing if that is unknown.
    pub kind: Option<Kind>,
    /// The first generation, counted from now, from which the final objects, run backwards, are the
    /// whole pattern. A gun, a puffer or a rake has none.
    pub lifespan: Option<u64>,
    /// The generations after which it all repeats. For a source, that is the source with its output.
    pub period: Option<u64>,
    /// How far it moves in `every` generations: right, down, and then along any further axes.
    pub displacement: Option<Vec<i64>>,
    /// The generations that the displacement takes. That is the period, unless it moves on a torus.
    pub every: Option<u64>,
    /// The apgcode of the one object that it ends as.
    pub apgcode: Option<String>,
    /// The name of that object, if it is a common one.
    pub name: Option<&'static str>,
    /// How many of the final objects have each apgcode. Only the plane has objects.
    pub counts: BTreeMap<String, u64>,
    /// The same for what a source makes in one period.
    pub emits: BTreeMap<String, u64>,
    /// Whether it is proved that what is named is split into objects as far as it can be. If not, what is called an
    /// oscillator, say, may be several things that repeat together.
    pub split: bool,
    /// Figures for the one still life, oscillator or spaceship that it ends as.
    pub statistics: Option<Statistics>,
    /// The isotropic rules under which what it ends as runs just as it does, if that repeats as a whole.
    pub rule_range: Option<RuleRange>,
    /// If the kind is unknown, how things stood when the search stopped.
    pub seen: Option<Seen>,
    /// The rule.
    pub rule: Rule,
    /// The most generations that were allowed.
    pub limit: u64,
}

/// How a pattern stood when [`Universe::identify`](crate::Universe::identify) gave up.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Seen {
    /// How many generations it was run.
    pub generations: u64,
    /// Its population then, if it is on the plane.
    #[serde(serialize_with = "json::number")]
    pub population: Option<BigUint>,
    /// Whether it was stopped before the limit, since it had grown by over a million cells or out of the memory budget.
    pub has_exploded: bool,
    /// Whether it was stopped by the timeout.
    pub timed_out: bool,
    /// How the population grew, if it is not on a grid and was run for 60 generations. This is not proved.
    pub growth: Option<Growth>,
    /// Whether the population was rising in a steady rhythm.
    pub grows_steadily: bool,
    /// How many of its objects then had each apgcode.
    pub counts: BTreeMap<String, u64>,
    /// The live cells in no object, if objects were looked for.
    pub unsettled: Option<u64>,
}

impl Serialize for Identity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let figures = self.statistics.as_ref();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("result", if self.kind.is_some() { "found" } else { "unknown" })?;
        map.serialize_entry("kind", &self.kind)?;
        map.serialize_entry("lifespan", &self.lifespan)?;
        map.serialize_entry("period", &self.period)?;
        map.serialize_entry("displacement", &self.displacement.as_deref().map(ByAxis))?;
        map.serialize_entry("every", &self.every)?;
        map.serialize_entry("speed", &self.speed())?;
        map.serialize_entry("apgcode", &self.apgcode)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("counts", &self.counts)?;
        map.serialize_entry("emits", &self.emits)?;
        map.serialize_entry("split", &self.split)?;
        map.serialize_entry("heat", &figures.map(|figures| figures.heat))?;
        map.serialize_entry("volatility", &figures.map(|figures| figures.volatility))?;
        map.serialize_entry("least_population", &figures.map(|figures| figures.least_population))?;
        map.serialize_entry("most_population", &figures.map(|figures| figures.most_population))?;
        map.serialize_entry("minimum_rule", &self.rule_range.map(|range| range.minimum.to_string()))?;
        map.serialize_entry("maximum_rule", &self.rule_range.map(|range| range.maximum.to_string()))?;
        map.serialize_entry("seen", &self.seen)?;
        map.serialize_entry("words", &self.to_string())?;
        map.serialize_entry("rule", &self.rule.to_string())?;
        map.serialize_entry("limit", &self.limit)?;
        map.end()
    }
}
