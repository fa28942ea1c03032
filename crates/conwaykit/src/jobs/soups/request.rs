//! Which soups a search runs, and under what rule.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::pattern::SoupRows;
use crate::model::{Binary, Rule, Symmetry};
use crate::runtime::Result;
use crate::runtime::json::{parsed, text};

/// A soup search, ready to run. A [`Ledger`](crate::ledger::Ledger) can save its progress and share it out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Soups {
    #[serde(rename = "soups")]
    pub(super) count: u64,
    pub(super) seed: String,
    #[serde(serialize_with = "text", deserialize_with = "parsed")]
    pub(super) symmetry: Symmetry,
    #[serde(serialize_with = "text", deserialize_with = "parsed")]
    pub(super) rule: Rule,
}

impl Soups {
    /// The seed that front ends use unless they are given one.
    pub const DEFAULT_SEED: &str = "conwaykit";

    /// Soups 0 to `count - 1` of a seed, with no symmetry, under Life. Soup 7 of the seed `k_test` is
    /// [`Pattern::soup`](crate::Pattern::soup) of `k_test7`.
    pub fn new(count: u64, seed: impl Into<String>) -> Self {
        Self { count, seed: seed.into(), symmetry: Symmetry::default(), rule: Rule::life() }
    }

    /// Gives the soups a symmetry.
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Runs them under another two-state rule of the plane.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    pub(super) fn binary(&self) -> Result<&Binary> {
        self.rule.binary("a soup search")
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

impl fmt::Display for Soups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "first {} {} soups of seed '{}' under {}", self.count, self.symmetry, self.seed, self.rule)
    }
}
