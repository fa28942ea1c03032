//! What some soups have left. Soups are known here by their numbers.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

/// How many soups are kept: for each kind of object, of the longest-lived, and in each other list.
pub(super) const SAMPLES: usize = 10;
pub(super) const LONGEST_LIVED: usize = 10;
pub(super) const MOST_LISTED: usize = 100_000;

/// Each list keeps its first entries in a fixed order, so the total is the same however tallies are added.
///
/// This is also the stored form. Version 1 has no `growing` or `starts`, and counts soups that grow as unsettled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub(super) objects: BTreeMap<String, Finds>,
    pub(super) longest_lived: Vec<Life>,
    pub(super) unsettled: Finds,
    #[serde(default)]
    pub(super) growing: Finds,
    /// If the starts were given, the cells of each that is listed, unless they are too many.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) starts: BTreeMap<u64, String>,
}

/// How often something was found, and the first soups in which it was.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Finds {
    pub(super) count: u64,
    pub(super) soups: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Life {
    pub(super) soup: u64,
    pub(super) lifespan: u64,
}

impl Finds {
    /// Counts a find in a soup that is no earlier than the last.
    pub(super) fn note(&mut self, soup: u64, most: usize) {
        self.count += 1;
        if self.soups.len() < most && self.soups.last() != Some(&soup) {
            self.soups.push(soup);
        }
    }

    fn add(&mut self, more: Self, most: usize) {
        self.count = self.count.saturating_add(more.count);
        self.soups.extend(more.soups);
        self.soups.sort();
        self.soups.truncate(most);
    }

    fn is_possible(&self, soups: u64) -> bool {
        let is_in_order = self.soups.is_sorted_by(|a, b| a < b) && self.soups.iter().all(|&soup| soup < soups);
        is_in_order && self.soups.len() as u64 <= self.count
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        for (apgcode, finds) in more.objects {
            self.objects.entry(apgcode).or_default().add(finds, SAMPLES);
        }
        for life in more.longest_lived {
            self.note_life(life);
        }
        self.unsettled.add(more.unsettled, MOST_LISTED);
        self.growing.add(more.growing, MOST_LISTED);
        if !self.starts.is_empty() || !more.starts.is_empty() {
            let listed = self.listed();
            self.starts.extend(more.starts);
            self.starts.retain(|soup, _| listed.contains(soup));
        }
    }
}

impl Tally {
    /// Every soup that is in some list.
    pub(super) fn listed(&self) -> HashSet<u64> {
        let lists = self.objects.values().chain([&self.unsettled, &self.growing]);
        lists.flat_map(|finds| &finds.soups).copied().chain(self.longest_lived.iter().map(|life| life.soup)).collect()
    }

    pub(super) fn note_life(&mut self, life: Life) {
        self.longest_lived.push(life);
        self.longest_lived.sort_by_key(|life| (Reverse(life.lifespan), life.soup));
        self.longest_lived.truncate(LONGEST_LIVED);
    }

    /// The lifespan that a soup must reach to have a chance of being among the longest-lived.
    pub(super) fn lifespan_to_match(&self) -> u64 {
        self.longest_lived.get(LONGEST_LIVED - 1).map_or(0, |life| life.lifespan)
    }

    /// Whether a search of so many soups could have given it.
    pub(super) fn is_possible(&self, soups: u64) -> bool {
        let is_apgcode = |code: &String| code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.objects.iter().all(|(code, finds)| is_apgcode(code) && !finds.soups.is_empty() && finds.is_possible(soups))
            && self.longest_lived.iter().all(|life| life.soup < soups)
            && self.unsettled.is_possible(soups)
            && self.growing.is_possible(soups)
            && self.starts.values().all(is_apgcode)
    }
}
