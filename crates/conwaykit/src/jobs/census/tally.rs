//! What has been counted so far. Tallies add up to the same total in any order and any grouping.
//!
//! These types are also what a checkpoint stores, so a change to their keys needs a new version.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The most classes of one period of which an example is kept.
pub(super) const MAX_EXAMPLES: usize = 1000;
/// The most classes whose basins are listed.
pub(super) const MAX_BASINS: usize = 500_000;

/// `transients`, `endings` and `basins` each add up to `states`, or are empty if some tasks did not count them.
/// They came with version 2.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub(super) states: u128,
    pub(super) die_out: u128,
    pub(super) gardens_of_eden: Option<u64>,
    pub(super) records: Records,
    pub(super) periods: BTreeMap<u64, Cycles>,
    /// The states that enter their cycle after each number of steps.
    #[serde(default, deserialize_with = "empty_if_null")]
    pub(super) transients: Vec<u128>,
    /// The states that end in each period.
    #[serde(default, deserialize_with = "empty_if_null")]
    pub(super) endings: BTreeMap<u64, u128>,
    /// The classes of cycle, by their least states.
    #[serde(default, deserialize_with = "empty_if_null")]
    pub(super) basins: BTreeMap<u64, Basin>,
}

/// A class of cycles, and the states that end in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Basin {
    pub(super) period: u64,
    pub(super) cycles: u64,
    pub(super) states: u128,
}

/// It is stored as a list, since there are many.
impl Serialize for Basin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.period, self.cycles, self.states).serialize(serializer)
    }
}

fn empty_if_null<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// The cycles of one period.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cycles {
    pub(super) cycles: u128,
    pub(super) classes: u128,
    /// The least state of each class, or the least [`MAX_EXAMPLES`] of those.
    pub(crate) examples: BTreeSet<u64>,
}

/// A greatest length, and the least state that reaches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Best {
    pub(super) length: u64,
    pub(super) start: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Records {
    pub(super) transient: Best,
    pub(super) run: Best,
    pub(super) run_to_still: Best,
}

impl Best {
    #[inline]
    fn offer(&mut self, length: u64, start: u64) {
        if length > self.length || length == self.length && self.start.is_none_or(|holder| start < holder) {
            *self = Self { length, start: Some(start) };
        }
    }

    fn add(&mut self, other: Self) {
        if let Some(start) = other.start {
            self.offer(other.length, start);
        }
    }
}

impl Records {
    pub(super) fn add(&mut self, other: Self) {
        self.transient.add(other.transient);
        self.run.add(other.run);
        self.run_to_still.add(other.run_to_still);
    }

    /// Whether such a run would equal or beat any record.
    #[inline]
    pub(super) fn are_reached_by(&self, transient: u64, period: u64) -> bool {
        let run = transient + period;
        transient >= self.transient.length || run >= self.run.length || period == 1 && run >= self.run_to_still.length
    }

    #[inline]
    pub(super) fn offer(&mut self, start: u64, transient: u64, period: u64) {
        self.transient.offer(transient, start);
        self.run.offer(transient + period, start);
        if period == 1 {
            self.run_to_still.offer(transient + period, start);
        }
    }
}

impl Cycles {
    /// False if there were too many classes to keep an example of each.
    pub(crate) fn has_every_class(&self) -> bool {
        self.examples.len() as u128 == self.classes
    }

    pub(super) fn add_class(&mut self, example: u64, cycles: u64) {
        self.cycles += u128::from(cycles);
        self.classes += 1;
        self.keep(example);
    }

    fn keep(&mut self, example: u64) {
        if self.examples.len() < MAX_EXAMPLES || self.examples.last() > Some(&example) {
            self.examples.insert(example);
            if self.examples.len() > MAX_EXAMPLES {
                self.examples.pop_last();
            }
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        let has_endings = self.has_endings() && other.has_endings();
        let has_basins = [&*self, &other].iter().all(|tally| tally.states == 0 || !tally.basins.is_empty());
        self.states += other.states;
        self.die_out += other.die_out;
        self.gardens_of_eden = self.gardens_of_eden.or(other.gardens_of_eden);
        self.records.add(other.records);
        for (period, theirs) in other.periods {
            let ours = self.periods.entry(period).or_default();
            ours.cycles += theirs.cycles;
            ours.classes += theirs.classes;
            for example in theirs.examples {
                ours.keep(example);
            }
        }
        if self.transients.len() < other.transients.len() {
            self.transients.resize(other.transients.len(), 0);
        }
        for (ours, theirs) in self.transients.iter_mut().zip(other.transients) {
            *ours += theirs;
        }
        for (period, states) in other.endings {
            *self.endings.entry(period).or_default() += states;
        }
        for (least, theirs) in other.basins {
            self.basins.entry(least).or_insert(Basin { states: 0, ..theirs }).states += theirs.states;
        }
        if !has_endings {
            self.transients.clear();
            self.endings.clear();
        }
        if !has_basins {
            self.basins.clear();
        }
    }
}

impl Tally {
    /// Whether the endings and the transients were counted for every state.
    pub(super) fn has_endings(&self) -> bool {
        self.states == 0 || !self.endings.is_empty()
    }

    /// Whether a grid with so many states could have given this tally.
    pub(super) fn is_possible(&self, states: u128) -> bool {
        let is_state = |&state: &u64| u128::from(state) < states;
        let Records { transient, run, run_to_still } = self.records;
        let possible = |(&period, found): (&u64, &Cycles)| {
            period > 0
                && (found.examples.len() as u128..=found.cycles).contains(&found.classes)
                && found.cycles <= self.states / u128::from(period)
                && !found.examples.is_empty()
                && found.examples.iter().all(is_state)
        };
        (self.die_out..=states).contains(&self.states)
            && [transient, run, run_to_still].iter().all(|best| best.start.iter().all(is_state))
            && self.periods.iter().all(possible)
            && self.basins.keys().all(is_state)
            && self.transients.is_empty() == self.endings.is_empty()
            && self.is_none_or_all(self.transients.iter().copied())
            && self.is_none_or_all(self.endings.values().copied())
            && self.is_none_or_all(self.basins.values().map(|basin| basin.states))
    }

    /// A file may hold any numbers, so the sum must not overflow.
    fn is_none_or_all(&self, counts: impl Iterator<Item = u128>) -> bool {
        counts.reduce(u128::saturating_add).is_none_or(|total| total == self.states)
    }
}
