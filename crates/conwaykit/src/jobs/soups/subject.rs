//! Which soups a search runs, and under what rule.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use crate::jobs::ledger::Job;
use crate::model::geometry::Symmetry;
use crate::model::pattern::SoupRows;
use crate::model::rule::{Binary, Rule};
use crate::runtime::error::{Error, Result};

const LONGEST_SEED: usize = 200;

/// Soups 0 to `count - 1` of a seed. Each is one task of the ledger.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Subject {
    pub(super) count: u64,
    pub(super) seed: String,
    pub(super) symmetry: Symmetry,
    pub(super) rule: Binary,
}

/// Version 1 of the stored form.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    soups: u64,
    seed: String,
    symmetry: String,
    rule: String,
}

pub(super) fn two_state(rule: &Rule) -> Result<Binary> {
    rule.binary("a soup search").cloned()
}

impl Subject {
    pub(super) fn check(&self) -> Result<()> {
        if self.count == 0 {
            return Err(Error::invalid("a soup search needs at least 1 soup"));
        }
        if self.seed.len() > LONGEST_SEED || self.seed.contains(char::is_control) {
            return Err(Error::invalid(format!("a seed is one line of text, of at most {LONGEST_SEED} bytes")));
        }
        self.symmetry.check_for_soups()?;
        self.rule.check_axes(2)
    }

    fn text_of(&self, soup: u64) -> String {
        format!("{}{soup}", self.seed)
    }

    pub(super) fn rows_of(&self, soup: u64) -> SoupRows {
        self.symmetry.soup_of(&self.text_of(soup))
    }

    pub(super) fn name_of(&self, soup: u64) -> String {
        self.symmetry.name_of(&self.text_of(soup))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "first {} {} soups of seed '{}' under {}", self.count, self.symmetry, self.seed, self.rule)
    }
}

impl Job for Subject {
    const NOUN: &str = "soup search";
    const FORMAT: &str = "conwaykit soups";
    const VERSION: u64 = 1;
    type Tally = Tally;
    type Stored = Stored;
    type StoredTally = Tally;

    fn tasks(&self) -> u64 {
        self.count
    }

    fn add(total: &mut Tally, more: Tally) {
        total.add(more);
    }

    fn store(&self, tally: &Tally) -> (Stored, Tally) {
        let (symmetry, rule) = (self.symmetry.to_string(), self.rule.to_string());
        (Stored { soups: self.count, seed: self.seed.clone(), symmetry, rule }, tally.clone())
    }

    fn restore(stored: Stored, tally: Tally) -> Result<(Self, Tally)> {
        let (symmetry, rule) = (stored.symmetry.parse()?, two_state(&stored.rule.parse()?)?);
        let subject = Self { count: stored.soups, seed: stored.seed, symmetry, rule };
        subject.check()?;
        if !tally.is_possible(subject.count) {
            return Err(Error::invalid("its numbers contradict one another"));
        }
        Ok((subject, tally))
    }
}
