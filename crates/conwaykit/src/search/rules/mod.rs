//! The isotropic rules under which a pattern is a still life, an oscillator or a spaceship.
//!
//! There are 2^101 rules, but a small pattern meets only a few transitions in each generation. So the pattern is run
//! under a rule that is not yet chosen, and the search branches when it meets a transition for the first time. One
//! branch then stands for a whole [`RuleRange`].

mod shape;
#[cfg(test)]
mod tests;
mod walker;

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use num_traits::ToPrimitive;
use serde::Serialize;

use self::walker::{Plan, Walker};
use super::Verdict;
use crate::model::fate::Kind;
use crate::model::rule::{RuleRange, Transitions};
use crate::model::{Pattern, Rule, Topology};
use crate::runtime::meter::grouped;
use crate::runtime::{Argument, Error, Limit, Options, Result, expected, json, threads};

type Place = (i64, i64);

/// The longest side of a box whose rows fit a narrow word and a wide one, with a cell to spare at each end.
const NARROW_SIDE: usize = 62;
const MAX_SIDE: usize = 126;
/// Unless a size is given, the pattern may grow by so many rows and so many columns.
const DEFAULT_GROWTH: usize = 40;
const DEFAULT_CHANGES: u32 = 2;

/// A search for the rules under which a pattern comes back. The pattern's own rule plays no part.
///
/// ```
/// use conwaykit::search::RuleSearch;
/// use conwaykit::{Kind, Options, Pattern, Rule};
///
/// let mut search = RuleSearch::new(Pattern::from_cells([(0, 0), (1, 0), (2, 0)])?);
/// (search.kind, search.near, search.changes) = (Some(Kind::StillLife), Some(Rule::life()), Some(2));
/// assert_eq!(search.run(&Options::new())?.rules[0].rule().to_string(), "B3-i/S1e23");
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleSearch {
    /// Generation 0.
    pub pattern: Pattern,
    /// A still life, an oscillator or a spaceship. By default any will do.
    pub kind: Option<Kind>,
    /// The rule to stay near. With none, every isotropic rule without B0 is tried.
    pub near: Option<Rule>,
    /// The most transitions in which a rule may differ from that; by default 2.
    pub changes: Option<u32>,
    /// The longest period; by default 100.
    pub limit: u64,
    /// The most rows and columns of any generation; by default 40 more of each than the pattern has.
    pub size: Option<Vec<usize>>,
    /// The most live cells in any generation.
    pub max_population: Option<u64>,
    /// After about this long the search ends with what it has.
    pub timeout: Option<Duration>,
}

/// One way in which the pattern can come back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FoundRule {
    #[serde(serialize_with = "json::text")]
    rule: Transitions,
    /// What the pattern then is.
    pub kind: Kind,
    /// The first generation in which it is back.
    pub period: u64,
    /// How far right and down it has then moved.
    #[serde(serialize_with = "json::step")]
    pub displacement: (i64, i64),
    /// All the rules under which it runs in this way.
    #[serde(flatten)]
    pub range: RuleRange,
}

impl FoundRule {
    /// The rule of the range that is nearest to [`RuleSearch::near`], or else its minimum.
    pub fn rule(&self) -> Rule {
        self.rule.rule()
    }

    /// That rule in Hensel's notation, which is far quicker to make.
    pub fn notation(&self) -> String {
        self.rule.to_string()
    }
}

/// What a [`RuleSearch`] came to. It serialises as the JSON of `conwaykit find rule`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleOutcome {
    /// Whether there is such a rule.
    pub result: Verdict,
    /// One for each way of coming back, by period and then by the fewest changes.
    pub rules: Vec<FoundRule>,
    /// Whether the list is whole.
    pub complete: bool,
    /// The rows and columns that no generation was let exceed.
    pub size: [usize; 2],
    /// All this in a line of words.
    pub message: String,
}

impl RuleSearch {
    /// A search of every rule, for any kind.
    pub fn new(pattern: Pattern) -> Self {
        let (kind, near, changes, size, max_population, timeout) = Default::default();
        Self { pattern, kind, near, changes, limit: 100, size, max_population, timeout }
    }

    /// The kind that is called `still-life`, `oscillator` or `spaceship`.
    pub fn kind_named(name: &str) -> Result<Kind> {
        let kind =
            [Kind::StillLife, Kind::Oscillator, Kind::Spaceship].into_iter().find(|kind| kind.to_string() == name);
        kind.ok_or_else(|| expected("still-life, oscillator or spaceship", name))
    }

    /// Runs the search. The answer does not depend on the number of threads.
    pub fn run(&self, options: &Options) -> Result<RuleOutcome> {
        let plan = self.plan(options)?;
        let limit = Limit::new(options).within(self.timeout.unwrap_or(Duration::MAX));
        options.progress().begin("trying rules");
        let parts =
            threads::each(0..options.threads(), |thread| match plan.size.iter().all(|&side| side <= NARROW_SIDE) {
                true => Walker::<u64>::run(&plan, thread, &limit),
                false => Walker::<u128>::run(&plan, thread, &limit),
            });
        options.progress().check()?;
        let complete = parts.iter().all(|part| part.is_whole);
        let mut rules: Vec<FoundRule> = parts.into_iter().flat_map(|part| part.found).collect();
        if rules.len() as u64 > plan.most_found {
            let cause = format!("over {} rules were found, which fill the memory budget", grouped(plan.most_found));
            let narrower = ["size", "max_population", "limit"].map(Argument::Named);
            return Err(narrower.into_iter().fold(Error::too_large(cause + ": narrow the search"), Error::settled_by));
        }
        rules.sort_by_cached_key(|found| (found.period, (found.rule.0 ^ plan.near.0).count_ones(), found.rule));

        let (result, count) = (Verdict::new(!rules.is_empty(), complete), grouped(rules.len()));
        let bounds = format!("within {}x{} cells and period {}", plan.size[0], plan.size[1], grouped(plan.limit));
        let message = match (result, complete) {
            (Verdict::None, _) => format!("none: there is no such rule {bounds}"),
            (Verdict::Unknown, _) => "unknown: the time ran out".to_owned(),
            (_, true) => format!("found {count}, and that is all {bounds}"),
            (_, false) => format!("found {count} before the time ran out: the list is not complete"),
        };
        Ok(RuleOutcome { result, rules, complete, size: plan.size, message })
    }

    fn plan(&self, options: &Options) -> Result<Plan> {
        /// A rule that is found takes about this much memory, with its text and a front end's copy.
        const BYTES_A_RULE: u64 = 2048;
        if let Some(kind) = self.kind {
            Self::kind_named(&kind.to_string())?;
        }
        if self.limit == 0 {
            return Err(Error::invalid("the limit is the longest period, and must be at least 1"));
        }
        let (near, changes) = match (&self.near, self.changes) {
            (Some(near), _) if near.has_b0() => {
                return Err(Error::unsupported(format!("only rules without B0 are searched, but {near} has it")));
            }
            (Some(near), changes) => {
                (Transitions::needed_for(near, "a search for rules")?, changes.unwrap_or(DEFAULT_CHANGES))
            }
            (None, None) => (Transitions::default(), u32::MAX),
            (None, Some(_)) => {
                return Err(Error::invalid("changes are counted from a rule").settled_by(Argument::Named("near")));
            }
        };
        let (cells, size) = self.cells_and_size()?;
        let max_population = self.max_population.unwrap_or(u64::MAX);
        if cells.len() as u64 > max_population {
            return Err(Error::invalid(format!(
                "the pattern has {} cells, which is over {max_population}",
                cells.len()
            )));
        }
        Ok(Plan {
            cells,
            kind: self.kind,
            near,
            changes,
            limit: if self.kind == Some(Kind::StillLife) { 1 } else { self.limit },
            size,
            max_population: u32::try_from(max_population).unwrap_or(u32::MAX),
            most_found: options.memory() / BYTES_A_RULE,
            found: AtomicU64::new(0),
            tickets: AtomicU64::new(0),
        })
    }

    /// The live cells, from the corner of their box, and the size that they may grow to.
    fn cells_and_size(&self) -> Result<(Vec<Place>, [usize; 2])> {
        let pattern = &self.pattern;
        if pattern.topology() != Topology::Plane || pattern.rule().states() > 2 {
            return Err(Error::unsupported("a search for rules needs a pattern of two states on the plane"));
        }
        let bounds = pattern.bounding_box().ok_or_else(|| Error::invalid("the pattern has no live cells"))?;
        let own = [&bounds.height, &bounds.width].map(|side| side.to_usize().unwrap_or(usize::MAX));
        let size = match self.size.as_deref() {
            None => own.map(|side| side.saturating_add(DEFAULT_GROWTH).min(MAX_SIDE).max(side)),
            Some(&[rows, columns]) => [rows, columns],
            Some(_) => return Err(Error::invalid("the size is a number of rows and one of columns, such as 5x5")),
        };
        let [rows, columns] = size;
        if rows.max(columns) > MAX_SIDE {
            return Err(Error::too_large(format!(
                "rules are searched for within {MAX_SIDE}x{MAX_SIDE} cells, not {rows}x{columns}"
            )));
        }
        if own[0] > rows || own[1] > columns {
            return Err(Error::invalid(format!(
                "the pattern is {}x{}, and does not fit {rows}x{columns}",
                own[0], own[1]
            )));
        }
        let [x, y] = bounds.start();
        Ok((pattern.shift(-x, -y).coordinates()?.collect(), size))
    }
}
