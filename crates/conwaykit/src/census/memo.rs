//! The fates of single states, for those that outlast the batches.
//!
//! Runs merge as they go, so late states are few and are met again and again. Remembering them
//! spares most of each long run.

use hashbrown::HashMap;

use super::space::Space;
use crate::base::error::Result;
use crate::base::progress::Progress;

/// An entry, with its share of the table's slack and of the old table while it grows.
const BYTES_AN_ENTRY: u64 = 120;
/// Exactly fills a table of 2^20 buckets. A larger one would miss the cache too often to pay.
const MAX_ENTRIES: u64 = 7 << 17;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fate {
    pub(super) transient: u64,
    pub(super) period: u64,
    /// Whether the cycle is the empty grid.
    pub(super) dies: bool,
}

impl Fate {
    /// The fate of a state that leads here in `steps`, if this state is not on the cycle or is the first on it.
    pub(super) fn preceded_by(self, steps: u64) -> Self {
        Self { transient: self.transient + steps, ..self }
    }
}

/// Known fates. A cycle is held whole or not at all.
pub(super) struct Memo<'a> {
    pub(super) space: &'a Space,
    pub(super) progress: &'a Progress,
    fates: HashMap<u64, Fate>,
    capacity: u64,
}

impl<'a> Memo<'a> {
    pub(super) fn new(space: &'a Space, bytes: u64, progress: &'a Progress) -> Self {
        Self { space, progress, fates: HashMap::new(), capacity: Self::capacity(bytes) }
    }

    /// The most states that fit in `bytes`.
    pub(super) fn capacity(bytes: u64) -> u64 {
        (bytes / BYTES_AN_ENTRY).min(MAX_ENTRIES)
    }

    #[inline]
    pub(super) fn get(&self, state: u64) -> Option<Fate> {
        self.fates.get(&state).copied()
    }

    /// Works out a fate by Brent's method, unless the run meets a known state first.
    pub(super) fn fate(&self, start: u64) -> Result<Fate> {
        let (mut state, mut landmark, mut landmark_at, mut steps) = (start, start, 0, 0);
        loop {
            if let Some(known) = self.get(state) {
                return Ok(known.preceded_by(steps));
            }
            state = self.step(state, &mut steps)?;
            if state == landmark {
                return self.fate_with_period(start, steps - landmark_at);
            }
            if steps.is_power_of_two() {
                (landmark, landmark_at) = (state, steps);
            }
        }
    }

    /// Two states a period apart first meet where the cycle begins.
    fn fate_with_period(&self, start: u64, period: u64) -> Result<Fate> {
        let (mut ahead, mut steps) = (start, 0);
        while steps < period {
            ahead = self.step(ahead, &mut steps)?;
        }
        let (mut behind, mut transient) = (start, 0);
        while behind != ahead {
            (behind, ahead) = (self.step(behind, &mut transient)?, self.space.step(ahead));
        }
        Ok(Fate { transient, period, dies: period == 1 && ahead == 0 })
    }

    /// Works out a fate, and remembers the run if there is room for it.
    pub(super) fn learn(&mut self, start: u64) -> Result<Fate> {
        let fate = self.fate(start)?;
        let run = fate.transient + fate.period;
        if run <= self.capacity {
            if self.fates.len() as u64 + run > self.capacity {
                self.fates.clear();
            }
            let mut state = start;
            for steps in 0..run {
                if self.fates.insert(state, Fate { transient: fate.transient.saturating_sub(steps), ..fate }).is_some()
                {
                    break;
                }
                state = self.space.step(state);
            }
        }
        Ok(fate)
    }

    /// Steps, counts the step, and now and then checks for cancellation.
    #[inline]
    pub(super) fn step(&self, state: u64, steps: &mut u64) -> Result<u64> {
        *steps += 1;
        if steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            self.progress.check()?;
        }
        Ok(self.space.step(state))
    }
}
