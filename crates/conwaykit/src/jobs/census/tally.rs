//! What has been counted so far. Tallies add up to the same total in any order and any grouping.

use std::collections::{BTreeMap, BTreeSet};

/// The most classes of one period of which an example is kept.
pub(super) const MAX_EXAMPLES: usize = 1000;
/// The most classes whose basins are listed. So many fill half of the largest checkpoint.
pub(super) const MAX_BASINS: usize = 500_000;

/// `transients`, `endings` and `basins` each add up to `states`, unless some tasks did not count them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub(super) states: u128,
    pub(super) die_out: u128,
    pub(super) gardens_of_eden: Option<u64>,
    pub(super) records: Records,
    pub(super) periods: BTreeMap<u64, Cycles>,
    /// The states that enter their cycle after each number of steps.
    pub(super) transients: Vec<u128>,
    /// The states that end in each period.
    pub(super) endings: BTreeMap<u64, u128>,
    /// The classes of cycle, by their least states.
    pub(super) basins: BTreeMap<u64, Basin>,
}

/// A class of cycles, and the states that end in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Basin {
    pub(super) period: u64,
    pub(super) cycles: u64,
    pub(super) states: u128,
}

/// The cycles of one period.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Cycles {
    pub(super) cycles: u128,
    pub(super) classes: u128,
    /// The least state of each class, or the least [`MAX_EXAMPLES`] of those.
    pub(super) examples: BTreeSet<u64>,
}

/// A greatest length, and the least state that reaches it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Best {
    pub(super) length: u64,
    pub(super) start: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.states += other.states;
        self.die_out += other.die_out;
        self.gardens_of_eden = self.gardens_of_eden.or(other.gardens_of_eden);
        self.records.transient.add(other.records.transient);
        self.records.run.add(other.records.run);
        self.records.run_to_still.add(other.records.run_to_still);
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
    }

    /// The transients, if they were counted for every state.
    pub(super) fn whole_transients(&self) -> Option<&Vec<u128>> {
        (total(self.transients.iter().copied()) == self.states).then_some(&self.transients)
    }

    /// The endings, if they were counted for every state.
    pub(super) fn whole_endings(&self) -> Option<&BTreeMap<u64, u128>> {
        (total(self.endings.values().copied()) == self.states).then_some(&self.endings)
    }

    /// The basins, if they were counted for every state.
    pub(super) fn whole_basins(&self) -> Option<&BTreeMap<u64, Basin>> {
        (total(self.basins.values().map(|basin| basin.states)) == self.states).then_some(&self.basins)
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
            && (self.transients.is_empty() || self.whole_transients().is_some())
            && (self.endings.is_empty() || self.whole_endings().is_some())
            && (self.basins.is_empty() || self.whole_basins().is_some())
    }
}

/// A file may hold any numbers, so the sum must not overflow.
fn total(counts: impl Iterator<Item = u128>) -> u128 {
    counts.fold(0, u128::saturating_add)
}
