//! Which soups a search runs, and under what rule.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::given::Given;
use crate::analysis::objects::split::Splitter;
use crate::model::pattern::Recipe;
use crate::model::{Rule, Symmetry, Universe};
use crate::runtime::Result;
use crate::runtime::json::{parsed, text};

/// A soup search, ready to run. A [`Ledger`](crate::ledger::Ledger) can save its progress and share it out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Soups {
    #[serde(rename = "soups")]
    pub(super) count: u64,
    pub(super) seed: String,
    /// Version 1 has a symmetry, whose name is that of a recipe too.
    #[serde(alias = "symmetry", serialize_with = "text", deserialize_with = "parsed")]
    pub(super) recipe: Recipe,
    #[serde(serialize_with = "text", deserialize_with = "parsed")]
    pub(super) rule: Rule,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) given: Option<Given>,
}

impl Soups {
    /// The seed that front ends use unless they are given one.
    pub const DEFAULT_SEED: &str = "conwaykit";

    /// Soups 0 to `count - 1` of a seed, with no symmetry, under Life. Soup 7 of the seed `k_test` is
    /// [`Pattern::soup`](crate::Pattern::soup) of `k_test7`.
    pub fn new(count: u64, seed: impl Into<String>) -> Self {
        Self { count, seed: seed.into(), recipe: Recipe::default(), rule: Rule::life(), given: None }
    }

    /// A search of these starts, which are numbered from 0 and must share a rule. Each is put on the plane, whatever its
    /// edges. For more than fit in memory, give the first and [queue](crate::ledger::Ledger::queue) the rest.
    ///
    /// ```
    /// use conwaykit::soups::Soups;
    /// use conwaykit::{Options, Pattern};
    ///
    /// let rows = (1..=5).map(|length| Pattern::from_cells((0..length).map(|x| (x, 0))));
    /// let report = Soups::of_starts(rows.collect::<Result<Vec<_>, _>>()?)?.run(&Options::new())?;
    /// assert_eq!((report.finds[0].name, &report.finds[0].numbers[..]), (Some("blinker"), &[2, 4][..]));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn of_starts(starts: impl IntoIterator<Item: Into<Universe>>) -> Result<Self> {
        let (mut given, mut rule) = (Given::default(), None);
        for start in starts {
            let start = start.into();
            let rule = rule.get_or_insert_with(|| start.rule().clone());
            given.push(start, rule)?;
        }
        let search = Self::new(given.at_hand().end, "").with_rule(rule.unwrap_or_default());
        Ok(Self { given: Some(given), ..search })
    }

    /// Gives the soups a symmetry.
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { recipe: Recipe { symmetry, ..self.recipe }, ..self }
    }

    /// Gives them so many random rows and columns in place of 16, to which a symmetry adds its images.
    pub fn with_size(self, size: [usize; 2]) -> Self {
        Self { recipe: Recipe { size, ..self.recipe }, ..self }
    }

    /// Gives each of their cells this chance to be alive, in place of a half.
    pub fn with_density(self, density: f64) -> Self {
        Self { recipe: Recipe { density, ..self.recipe }, ..self }
    }

    /// Runs them under another two-state or Generations rule of the plane.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    pub(super) fn splitter(&self) -> Result<Splitter> {
        Splitter::for_rule(&self.rule, "a soup search")
    }

    fn text_of(&self, soup: u64) -> String {
        format!("{}{soup}", self.seed)
    }

    /// A soup's cells, under any rule.
    pub(super) fn start(&self, soup: u64) -> Result<Cow<'_, Universe>> {
        match &self.given {
            Some(given) => given.start(soup).map(Cow::Borrowed),
            None => Ok(Cow::Owned(self.recipe.soup_of(&self.text_of(soup))?.into())),
        }
    }

    /// The name of a random soup.
    pub(super) fn name_of(&self, soup: u64) -> String {
        self.recipe.name_of(&self.text_of(soup))
    }
}

impl fmt::Display for Soups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, seed, recipe, rule, given } = self;
        match given {
            Some(given) => write!(f, "{count} given starts with the checksum {:08x} under {rule}", given.crc32()),
            None => write!(f, "first {count} {recipe} soups of seed '{seed}' under {rule}"),
        }
    }
}
