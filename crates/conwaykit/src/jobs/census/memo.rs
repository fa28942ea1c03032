//! The fates of single states, for those that outlast the batches.
//!
//! Runs merge as they go, so late states are few and are met again and again. Remembering them
//! spares most of each long run.

use hashbrown::HashMap;

use super::space::Space;
use crate::model::fate::Fate;
use crate::runtime::{Progress, Result};

/// An entry, with its share of the table's slack and of the old table while it grows.
const BYTES_AN_ENTRY: u64 = 120;
/// Exactly fills a table of 2^20 buckets. A larger one would miss the cache too often to pay.
const MAX_ENTRIES: u64 = 7 << 17;
const FILTER_BITS: u32 = 18;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

/// The fate of a state, and a state of its cycle. The memo gives the first that the run reaches.
pub(super) struct Run {
    pub(super) fate: Fate,
    pub(super) end: u64,
}

impl Run {
    #[inline]
    pub(super) fn new(transient: u64, period: u64, end: u64) -> Self {
        Self { fate: Fate::new(transient, period, (0, 0), end == 0), end }
    }

    /// The run of a state that leads here in `steps`, if this state is not on the cycle or is the first on it.
    #[inline]
    pub(super) fn preceded_by(mut self, steps: u64) -> Self {
        self.fate.transient += steps;
        self
    }
}

/// A fate as the memo keeps it.
#[derive(Clone, Copy)]
pub(super) struct Known {
    transient: u32,
    period: u32,
    /// Where the cycle starts among the memo's phases.
    cycle: u32,
    /// How far round the cycle the run enters it.
    phase: u32,
}

/// Known fates. A cycle is held whole or not at all.
pub(super) struct Memo<'a> {
    pub(super) space: &'a Space,
    pub(super) progress: &'a Progress,
    fates: HashMap<u64, Known>,
    /// The states of each known cycle in turn.
    phases: Vec<u64>,
    /// A bit for the hash of each known state, which rules out most others without a branch.
    filter: Box<[u8; 1 << FILTER_BITS >> 3]>,
    capacity: u64,
}

impl<'a> Memo<'a> {
    pub(super) fn new(space: &'a Space, bytes: u64, progress: &'a Progress) -> Self {
        let (filter, capacity) = (Box::new([0; _]), Self::capacity(bytes));
        Self { space, progress, fates: HashMap::new(), phases: Vec::new(), filter, capacity }
    }

    /// The most states that fit in `bytes`.
    pub(super) fn capacity(bytes: u64) -> u64 {
        (bytes / BYTES_AN_ENTRY).min(MAX_ENTRIES)
    }

    /// False only if the state is not known.
    #[inline(always)]
    pub(super) fn may_know(&self, state: u64) -> bool {
        let bit = filter_bit(state);
        self.filter[bit / 8] >> (bit % 8) & 1 == 1
    }

    #[inline]
    pub(super) fn get(&self, state: u64) -> Option<Known> {
        self.fates.get(&state).copied()
    }

    #[inline]
    pub(super) fn run_of(&self, known: Known) -> Run {
        let end = self.phases[(known.cycle + known.phase) as usize];
        Run::new(known.transient.into(), known.period.into(), end)
    }

    /// The state of the cycle that comes so many steps before the one at which the run enters it.
    #[inline]
    pub(super) fn wound_back(&self, known: Known, steps: u64) -> u64 {
        let back = (steps % u64::from(known.period)) as u32;
        let phase = if back <= known.phase { known.phase - back } else { known.phase + known.period - back };
        self.phases[(known.cycle + phase) as usize]
    }

    /// Works out a fate by Brent's method, unless the run meets a known state first.
    pub(super) fn follow(&self, start: u64) -> Result<Run> {
        let (mut state, mut landmark, mut landmark_at, mut steps) = (start, start, 0, 0);
        loop {
            if let Some(known) = self.get(state) {
                return Ok(self.run_of(known).preceded_by(steps));
            }
            state = self.step(state, &mut steps)?;
            if state == landmark {
                return self.follow_with_period(start, steps - landmark_at);
            }
            if steps.is_power_of_two() {
                (landmark, landmark_at) = (state, steps);
            }
        }
    }

    /// Two states a period apart first meet where the cycle begins.
    fn follow_with_period(&self, start: u64, period: u64) -> Result<Run> {
        let (mut ahead, mut steps) = (start, 0);
        while steps < period {
            ahead = self.step(ahead, &mut steps)?;
        }
        let (mut behind, mut transient) = (start, 0);
        while behind != ahead {
            (behind, ahead) = (self.step(behind, &mut transient)?, self.space.step(ahead));
        }
        Ok(Run::new(transient, period, ahead))
    }

    /// Works out a fate, and remembers the run if there is room for it.
    pub(super) fn learn(&mut self, start: u64) -> Result<Run> {
        let run = self.follow(start)?;
        let length = run.fate.transient + run.fate.period;
        if length > self.capacity {
            return Ok(run);
        }
        if self.fates.len() as u64 + length > self.capacity {
            self.fates.clear();
            self.phases.clear();
            self.filter.fill(0);
        }
        let end = self.get(run.end).unwrap_or_else(|| self.learn_cycle(&run));
        let mut state = start;
        for transient in (1..=run.fate.transient as u32).rev() {
            if !self.insert(state, Known { transient, ..end }) {
                break;
            }
            state = self.space.step(state);
        }
        Ok(run)
    }

    fn learn_cycle(&mut self, run: &Run) -> Known {
        let first = Known { transient: 0, period: run.fate.period as u32, cycle: self.phases.len() as u32, phase: 0 };
        let mut state = run.end;
        for phase in 0..first.period {
            self.insert(state, Known { phase, ..first });
            self.phases.push(state);
            state = self.space.step(state);
        }
        first
    }

    /// Says whether the state is new.
    fn insert(&mut self, state: u64, known: Known) -> bool {
        let bit = filter_bit(state);
        self.filter[bit / 8] |= 1 << (bit % 8);
        self.fates.insert(state, known).is_none()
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

#[inline(always)]
fn filter_bit(state: u64) -> usize {
    (state.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS)) as usize
}
