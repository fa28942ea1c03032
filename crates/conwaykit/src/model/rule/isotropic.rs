//! Isotropic rules as sets of transitions.
//!
//! A *transition* is a 3×3 block with all its rotations and mirror images, named as in Hensel's notation: `B3a` is a dead
//! cell with three neighbours in one corner. There are 102, and an isotropic rule is the set of those that give a live cell.

use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;

use super::{Binary, Rule, Table, hensel};
use crate::runtime::{Error, Result, json};

struct Catalogue {
    /// In the order in which they are written: the cell itself as a bit of a block, the count, and any letter.
    names: Vec<(usize, u32, Option<char>)>,
    of_block: [u8; 512],
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let name = |block: usize| {
        let neighbours = block & Table::SQUARE;
        (block & Table::CENTRE, neighbours.count_ones(), hensel::SQUARE.letters[neighbours])
    };
    let mut names: Vec<_> = (0..512).map(name).collect();
    names.sort_unstable();
    names.dedup();
    let of_block = std::array::from_fn(|block| names.partition_point(|&other| other < name(block)) as u8);
    Catalogue { names, of_block }
});

/// A bit for each transition. It prints as the rule that has just those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Transitions(pub(crate) u128);

impl Transitions {
    pub(crate) const COUNT: usize = 102;
    const ALL_BUT_B0: u128 = (1 << Self::COUNT) - 2;

    /// The number of each block's transition. That of B0 is 0.
    pub(crate) fn numbers() -> &'static [u8; 512] {
        &CATALOGUE.of_block
    }

    /// Those of a rule, if it is isotropic.
    pub(crate) fn of(rule: &Binary) -> Option<Self> {
        let living = (0..512).filter(|&block| rule.table().get(block));
        let set = Self(living.fold(0, |set, block| set | 1 << Self::numbers()[block]));
        (set.table() == *rule.table()).then_some(set)
    }

    /// The same, for `work` that reads as "a search for rules".
    pub(crate) fn needed_for(rule: &Rule, work: &str) -> Result<Self> {
        Self::of(rule.binary(work)?).ok_or_else(|| {
            Error::unsupported(format!(
                "{work} needs an isotropic rule, but {rule} changes when the square grid is turned or mirrored"
            ))
        })
    }

    pub(crate) fn has(self, number: usize) -> bool {
        self.0 >> number & 1 == 1
    }

    fn table(self) -> Table {
        let numbers = Self::numbers();
        Table::from_fn(|block| self.has(numbers[block].into()))
    }

    pub(crate) fn rule(self) -> Rule {
        Binary::from_table(self.table()).into()
    }
}

impl fmt::Display for Transitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut number, mut kept, mut dropped) = (0, String::new(), String::new());
        for names in CATALOGUE.names.chunk_by(|a, b| a.1 == b.1) {
            let (centre, count, _) = names[0];
            if count == 0 {
                f.write_str(if centre == 0 { "B" } else { "/S" })?;
            }
            kept.clear();
            dropped.clear();
            for &(_, _, letter) in names {
                (if self.has(number) { &mut kept } else { &mut dropped }).push(letter.unwrap_or_default());
                number += 1;
            }
            f.write_str(&hensel::SQUARE.abbreviate(count, &kept, &dropped))?;
        }
        Ok(())
    }
}

/// The isotropic rules without B0 under which a pattern runs in one and the same way. They are those that have every
/// transition of the minimum rule, and none that the maximum rule lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct RuleRange {
    #[serde(rename = "minimum_rule", serialize_with = "json::text")]
    pub(crate) minimum: Transitions,
    #[serde(rename = "maximum_rule", serialize_with = "json::text")]
    pub(crate) maximum: Transitions,
}

impl RuleRange {
    /// The rules that agree with `rule` on the transitions that a pattern has `met`.
    pub(crate) fn agreeing(rule: Transitions, met: Transitions) -> Self {
        Self { minimum: Transitions(rule.0 & met.0), maximum: Transitions((rule.0 | !met.0) & Transitions::ALL_BUT_B0) }
    }

    /// The rule with only the transitions that the pattern needs.
    pub fn minimum(&self) -> Rule {
        self.minimum.rule()
    }

    /// The rule with every transition that the pattern can bear.
    pub fn maximum(&self) -> Rule {
        self.maximum.rule()
    }

    /// How many rules there are, which is a power of two.
    pub fn count(&self) -> u128 {
        1 << (self.maximum.0 ^ self.minimum.0).count_ones()
    }

    /// Whether a rule is one of them.
    pub fn contains(&self, rule: &Rule) -> bool {
        let transitions = rule.as_binary().and_then(Transitions::of);
        transitions.is_some_and(|set| self.minimum.0 & !set.0 == 0 && set.0 & !self.maximum.0 == 0)
    }
}

impl Rule {
    /// The transitions that give a live cell, in Hensel's notation. The rule must be isotropic, with two states.
    ///
    /// ```
    /// let rule: conwaykit::Rule = "B2ak/S01".parse()?;
    /// assert_eq!(rule.transitions()?, ["B2a", "B2k", "S0", "S1c", "S1e"]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn transitions(&self) -> Result<Vec<String>> {
        let set = Transitions::needed_for(self, "a list of transitions")?;
        let present = CATALOGUE.names.iter().enumerate().filter(|&(number, _)| set.has(number));
        let spelt = present.map(|(_, &(centre, count, letter))| {
            format!("{}{count}{}", if centre == 0 { 'B' } else { 'S' }, String::from_iter(letter))
        });
        Ok(spelt.collect())
    }
}
