//! Following states until their fates are known.
//!
//! States run in batches, one leg at a time. Most soon settle into period 1 or 2, which the batch
//! notices itself. The rest are packed into full batches for the next leg, unless they have reached
//! a state that the memo knows. Those that outlast every leg are followed one by one, and teach the
//! memo their cycles.
//!
//! A state that is found on a longer cycle entered it at some time since its start. To learn when,
//! the cycle is wound back by as many steps, and the two run side by side until they meet.

use super::batch::{Batch, MAX_LEG, Mask, Queue};
use super::counter::Counter;
use super::sieve::Block;
use super::tally::Tally;
use crate::runtime::Result;
use crate::runtime::simd::{Cpu, Level, dispatch};

/// The generations in each leg. Later legs are longer, as the states that need them are few.
const LEGS: [usize; 7] = [16, 15, 15, 16, 18, 24, MAX_LEG];
/// Before this leg ends, asking the memo costs more than the steps that it saves.
const FIRST_LEG_WITH_MEMO: usize = 3;

/// The generations after which a state leaves the batches.
pub(super) fn batched_generations() -> u64 {
    age_before(LEGS.len())
}

fn age_before(leg: usize) -> u64 {
    LEGS[..leg].iter().sum::<usize>() as u64
}

/// States whose classes have one size, so that counting them is one multiplication.
struct Cohort {
    weight: u64,
    /// For each leg and then the stragglers, starts with the states that they have got to.
    legs: [Queue; LEGS.len() + 1],
    /// Starts with the states of a cycle that they will meet.
    meetings: Queue,
}

pub(super) struct Follower<'a> {
    level: Level,
    batch: Box<Batch<'a>>,
    /// Runs the cycles that the states of `batch` are to meet.
    cycles: Box<Batch<'a>>,
    cohorts: Vec<Cohort>,
    pub(super) counter: Counter<'a>,
}

impl<'a> Follower<'a> {
    pub(super) fn new(level: Level, counter: Counter<'a>) -> Self {
        let (batch, cycles) = (Batch::new(level, counter.memo.space), Batch::new(level, counter.memo.space));
        Self { level, batch, cycles, cohorts: Vec::new(), counter }
    }

    pub(super) fn follow(&mut self, block: &Block) -> Result<()> {
        let known = self.cohorts.iter().position(|cohort| cohort.weight == block.weight);
        let cohort = known.unwrap_or(self.cohorts.len());
        if known.is_none() {
            self.cohorts.push(Cohort { weight: block.weight, legs: Default::default(), meetings: Queue::default() });
        }
        let queue = &mut self.cohorts[cohort].legs[0];
        dispatch!(self.level, cpu => queue.push_block(cpu, block));
        self.run_full_batches(cohort, 0)
    }

    /// Follows every state that still waits, and hands over the counts.
    pub(super) fn finish(&mut self) -> Result<Tally> {
        for cohort in 0..self.cohorts.len() {
            for leg in 0..LEGS.len() {
                if self.cohorts[cohort].legs[leg].len() > 0 {
                    self.run_leg(cohort, leg)?;
                }
            }
            if self.cohorts[cohort].meetings.len() > 0 {
                self.time_meetings(cohort);
            }
        }
        Ok(self.counter.take_tally())
    }

    fn run_full_batches(&mut self, cohort: usize, leg: usize) -> Result<()> {
        while self.cohorts[cohort].legs[leg].len() >= self.batch.capacity() {
            self.run_leg(cohort, leg)?;
        }
        Ok(())
    }

    /// Runs one batch, and then the later ones that it fills, so that no queue grows long.
    fn run_leg(&mut self, cohort: usize, leg: usize) -> Result<()> {
        let level = self.level;
        dispatch!(level, cpu => self.run_batch(cpu, cohort, leg))?;
        if self.cohorts[cohort].meetings.len() >= self.batch.capacity() {
            self.time_meetings(cohort);
        }
        if leg + 1 == LEGS.len() { self.follow_stragglers(cohort) } else { self.run_full_batches(cohort, leg + 1) }
    }

    #[inline(always)]
    fn run_batch<C: Cpu>(&mut self, cpu: C, cohort: usize, leg: usize) -> Result<()> {
        let Self { batch, counter, cohorts, .. } = self;
        let Cohort { weight, legs, meetings } = &mut cohorts[cohort];
        let (earlier, later) = legs.split_at_mut(leg + 1);
        let ((starts, states), next) = (earlier[leg].take(batch.capacity()), &mut later[0]);

        batch.load(if leg == 0 { starts } else { states });
        batch.run(LEGS[leg]);
        let mut running = batch.running();
        if counter.basins.is_some() || !running.is_empty() {
            batch.unload();
        }
        counter.count_settled(batch, starts, age_before(leg), *weight)?;

        if leg >= FIRST_LEG_WITH_MEMO && !running.is_empty() {
            let likely = Mask::of_those(&batch.states, C::LANES, |state| counter.memo.may_know(state));
            running.and(likely).each(C::LANES, |place| {
                let Some(known) = counter.memo.get(batch.states[place]) else { return Ok(()) };
                running.remove(place, C::LANES);
                if let Some(cycle) = counter.count_known(starts[place], age_before(leg + 1), known, *weight)? {
                    meetings.push(starts[place], cycle);
                }
                Ok(())
            })?;
        }
        if starts.len() == batch.capacity() && !running.is_empty() {
            next.push_batch(cpu, running, starts, &batch.states);
        } else {
            running.each(C::LANES, |place| {
                next.push(starts[place], batch.states[place]);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn follow_stragglers(&mut self, cohort: usize) -> Result<()> {
        let Cohort { weight, legs: [.., stragglers], .. } = &mut self.cohorts[cohort];
        let (starts, states) = stragglers.take(usize::MAX);
        for (&start, &state) in starts.iter().zip(states) {
            self.counter.count_straggler(start, batched_generations(), state, *weight)?;
        }
        Ok(())
    }

    fn time_meetings(&mut self, cohort: usize) {
        let Self { level, batch, cycles, counter, cohorts } = self;
        let Cohort { weight, meetings, .. } = &mut cohorts[cohort];
        let (starts, phases) = meetings.take(batch.capacity());
        batch.load(starts);
        cycles.load(phases);
        let (mut apart, mut transient) = (batch.loaded, 0);
        while !apart.is_empty() {
            batch.step();
            cycles.step();
            transient += 1;
            let met = apart.without(batch.differing_from(cycles));
            counter.count_transient(transient, *weight * dispatch!(*level, _cpu => met.count()));
            apart = apart.without(met);
        }
    }
}
