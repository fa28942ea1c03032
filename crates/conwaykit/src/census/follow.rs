//! Following states until their fates are known.
//!
//! States run in batches, one leg at a time. Most soon settle into period 1 or 2, which the batch
//! notices itself. The rest are packed into full batches for the next leg, unless they have reached
//! a state that the memo knows. Those that outlast every leg are followed one by one, and teach the
//! memo their cycles.
//!
//! A cycle is counted only from the least state in its whole class, so no two shards count the
//! same one, and nothing needs a list of the cycles seen so far.

use super::batch::{Batch, MAX_LEG, Mask};
use super::memo::{Fate, Memo};
use super::sieve::Block;
use super::symmetry::Symmetries;
use super::tally::{Records, Tally};
use crate::base::error::Result;
use crate::kernel::Level;

/// The generations in each leg. Later legs are longer, as the states that need them are few.
const LEGS: [usize; 6] = [14, 14, 14, 22, 32, MAX_LEG];
/// Before this leg ends, too few states are in long cycles to be worth asking the memo.
const FIRST_LEG_WITH_MEMO: usize = 1;

/// The generations after which a state leaves the batches.
pub(super) fn batched_generations() -> u64 {
    age_before(LEGS.len())
}

fn age_before(leg: usize) -> u64 {
    LEGS[..leg].iter().sum::<usize>() as u64
}

/// States that wait for one leg.
#[derive(Default)]
struct Queue {
    starts: Vec<u64>,
    /// Where each start has got to. It is empty before the first leg.
    states: Vec<u64>,
}

/// States whose classes have one size, so that counting them is one multiplication.
struct Cohort {
    weight: u64,
    queues: [Queue; LEGS.len() + 1],
}

pub(super) struct Follower<'a> {
    batch: Box<Batch>,
    cohorts: Vec<Cohort>,
    judge: Judge<'a>,
}

/// Turns fates into counts.
struct Judge<'a> {
    symmetries: &'a Symmetries,
    memo: Memo<'a>,
    tally: Tally,
}

impl<'a> Follower<'a> {
    pub(super) fn new(level: Level, symmetries: &'a Symmetries, memo: Memo<'a>) -> Self {
        let judge = Judge { symmetries, memo, tally: Tally::default() };
        Self { batch: Batch::new(level), cohorts: Vec::new(), judge }
    }

    /// Takes on the records that others have set, so that fewer states need measuring against them.
    pub(super) fn adopt(&mut self, records: Records) {
        self.judge.tally.add(Tally { records, ..Tally::default() });
    }

    pub(super) fn follow(&mut self, block: Block) -> Result<()> {
        let known = self.cohorts.iter().position(|cohort| cohort.weight == block.weight);
        let cohort = known.unwrap_or(self.cohorts.len());
        if known.is_none() {
            self.cohorts.push(Cohort { weight: block.weight, queues: Default::default() });
        }
        block.append_to(&mut self.cohorts[cohort].queues[0].starts);
        self.drain(cohort, self.batch.capacity())
    }

    /// Follows every state that still waits, and hands over the counts.
    pub(super) fn finish(&mut self) -> Result<Tally> {
        for cohort in 0..self.cohorts.len() {
            self.drain(cohort, 1)?;
        }
        Ok(std::mem::take(&mut self.judge.tally))
    }

    /// Runs every leg for which at least `enough` states wait.
    fn drain(&mut self, cohort: usize, enough: usize) -> Result<()> {
        for leg in 0..LEGS.len() {
            while self.cohorts[cohort].queues[leg].starts.len() >= enough {
                self.run_leg(cohort, leg)?;
            }
        }
        let Cohort { weight, queues: [.., stragglers] } = &mut self.cohorts[cohort];
        for (start, state) in stragglers.starts.drain(..).zip(stragglers.states.drain(..)) {
            self.judge.count_straggler(start, state, *weight)?;
        }
        Ok(())
    }

    fn run_leg(&mut self, cohort: usize, leg: usize) -> Result<()> {
        let Self { batch, judge, cohorts } = self;
        let Cohort { weight, queues } = &mut cohorts[cohort];
        let (earlier, later) = queues.split_at_mut(leg + 1);
        let (queue, next) = (&mut earlier[leg], &mut later[0]);

        let left = queue.starts.len().saturating_sub(batch.capacity());
        let starts = &queue.starts[left..];
        batch.load(if leg == 0 { starts } else { &queue.states[left..] });
        batch.run(judge.memo.space, LEGS[leg]);
        if leg == 0 {
            judge.tally.states += u128::from(*weight * starts.len() as u64);
        }
        let running = judge.count_settled(batch, starts, age_before(leg), *weight)?;
        if leg < FIRST_LEG_WITH_MEMO {
            for places in batch.places_by_lane(running) {
                next.starts.extend(places.clone().map(|place| starts[place]));
                next.states.extend(places.map(|place| batch.states[place]));
            }
        } else {
            let age = age_before(leg + 1);
            for place in batch.places(running) {
                let (start, state) = (starts[place], batch.states[place]);
                if let Some(fate) = judge.memo.get(state) {
                    judge.count_known(start, age, fate, *weight)?;
                } else {
                    next.starts.push(start);
                    next.states.push(state);
                }
            }
        }
        queue.starts.truncate(left);
        queue.states.truncate(left);
        Ok(())
    }
}

impl Judge<'_> {
    /// Counts the states that settled in a leg which began at `age`, and returns the others.
    fn count_settled(&mut self, batch: &Batch, starts: &[u64], age: u64, weight: u64) -> Result<Mask> {
        let by_generation = batch.settled();
        let settled = batch.loaded.and(by_generation[by_generation.len() - 1]);
        self.tally.die_out += u128::from(weight * settled.and(batch.empty).count());
        for (period, ending) in [(1, settled.and(batch.still)), (2, settled.without(batch.still))] {
            for generation in (0..by_generation.len()).rev() {
                let transient = age + generation as u64;
                if !self.tally.records.are_reached_by(transient, period) {
                    break;
                }
                let before = generation.checked_sub(1).map_or(Mask::default(), |before| by_generation[before]);
                let arriving = ending.and(by_generation[generation]).without(before);
                for place in batch.places(arriving) {
                    self.tally.records.offer(starts[place], transient, period);
                }
            }
            if age == 0 {
                for place in batch.places(ending.and(by_generation[0])) {
                    self.count_cycle(starts[place], period, weight)?;
                }
            }
        }
        Ok(batch.loaded.without(settled))
    }

    /// Counts a start that after `age` generations is a state that the memo knows to have this fate.
    fn count_known(&mut self, start: u64, age: u64, fate: Fate, weight: u64) -> Result<()> {
        if fate.transient > 0 {
            return self.count(start, fate.preceded_by(age), weight);
        }
        // It entered the cycle at some time up to `age`. Just when matters only for a record, or if it began there.
        if self.tally.records.are_reached_by(age, fate.period) || self.memo.get(start).is_some() {
            return self.count(start, self.memo.fate(start)?, weight);
        }
        self.tally.die_out += u128::from(weight * u64::from(fate.dies));
        Ok(())
    }

    fn count_straggler(&mut self, start: u64, state: u64, weight: u64) -> Result<()> {
        self.memo.progress.check()?;
        let fate = self.memo.learn(state)?;
        let fate = if fate.transient > 0 { fate.preceded_by(batched_generations()) } else { self.memo.fate(start)? };
        self.count(start, fate, weight)
    }

    fn count(&mut self, start: u64, fate: Fate, weight: u64) -> Result<()> {
        self.tally.die_out += u128::from(weight * u64::from(fate.dies));
        self.tally.records.offer(start, fate.transient, fate.period);
        if fate.transient == 0 { self.count_cycle(start, fate.period, weight) } else { Ok(()) }
    }

    /// Counts the class of the cycle through `start`, unless another of its phases is to do that.
    fn count_cycle(&mut self, start: u64, period: u64, weight: u64) -> Result<()> {
        let (mut phase, mut distinct_phases) = (start, 0);
        loop {
            phase = self.memo.step(phase, &mut distinct_phases)?;
            let least = if phase == start { start } else { self.symmetries.least(phase) };
            if least < start {
                return Ok(());
            }
            if least == start {
                // Each phase that is distinct under symmetry stands for `weight` states.
                self.tally.periods.entry(period).or_default().add_class(start, weight * distinct_phases / period);
                return Ok(());
            }
        }
    }
}
