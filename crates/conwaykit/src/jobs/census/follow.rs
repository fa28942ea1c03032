//! Following states until their fates are known.
//!
//! States run in batches, one stage at a time. Most soon settle into period 1 or 2, which the batch
//! notices itself. The rest are packed into full batches for the next stage, unless they have reached
//! a state that the memo knows. Those that outlast every stage are run on side by side, in case many of them
//! return after the same period. The others are followed one by one, and teach the memo their cycles.
//!
//! A state that is found on a longer cycle entered it at some time since its start. To learn when,
//! the cycle is wound back by as many steps, and the two run side by side until they meet.

use super::batch::{Batch, MAX_STAGE, Mask, Queue};
use super::counter::Counter;
use super::memo::Run;
use super::sieve::Block;
use super::tally::Tally;
use crate::runtime::Result;
use crate::runtime::simd::{Cpu, Level, dispatch};

/// The generations in each stage. Later stages are longer, as the states that need them are few.
const STAGES: [usize; 7] = [16, 15, 15, 16, 18, 24, MAX_STAGE];
/// Before this stage ends, asking the memo costs more than the steps that it saves.
const FIRST_STAGE_WITH_MEMO: usize = 3;
/// Fewer stragglers of one period do not repay running a batch.
const FEWEST_TOGETHER: u64 = 16;

/// The generations after which a state leaves the batches.
pub(super) fn batched_generations() -> u64 {
    age_before(STAGES.len())
}

fn age_before(stage: usize) -> u64 {
    STAGES[..stage].iter().sum::<usize>() as u64
}

/// States whose classes have one size, so that counting them is one multiplication.
struct WeightClass {
    weight: u64,
    /// For each stage and then the stragglers, starts with the states that they have got to.
    stages: [Queue; STAGES.len() + 1],
    /// Starts with the states of a cycle that they will meet.
    meetings: Queue,
}

pub(super) struct Follower<'a> {
    level: Level,
    batch: Box<Batch<'a>>,
    /// Runs the cycles that the states of `batch` are to meet.
    cycles: Box<Batch<'a>>,
    classes: Vec<WeightClass>,
    pub(super) counter: Counter<'a>,
}

impl<'a> Follower<'a> {
    pub(super) fn new(level: Level, counter: Counter<'a>) -> Self {
        let (batch, cycles) = (Batch::new(level, counter.memo.space), Batch::new(level, counter.memo.space));
        Self { level, batch, cycles, classes: Vec::new(), counter }
    }

    pub(super) fn follow(&mut self, block: &Block) -> Result<()> {
        let known = self.classes.iter().position(|class| class.weight == block.weight);
        let class = known.unwrap_or(self.classes.len());
        if known.is_none() {
            self.classes.push(WeightClass {
                weight: block.weight,
                stages: Default::default(),
                meetings: Queue::default(),
            });
        }
        let queue = &mut self.classes[class].stages[0];
        dispatch!(self.level, cpu => queue.push_block(cpu, block));
        self.run_full_batches(class, 0)
    }

    /// Follows every state that still waits, and hands over the counts.
    pub(super) fn finish(&mut self) -> Result<Tally> {
        for class in 0..self.classes.len() {
            for stage in 0..STAGES.len() {
                if self.classes[class].stages[stage].len() > 0 {
                    self.run_stage(class, stage)?;
                }
            }
            if self.classes[class].meetings.len() > 0 {
                self.time_meetings(class);
            }
        }
        Ok(self.counter.take_tally())
    }

    fn run_full_batches(&mut self, class: usize, stage: usize) -> Result<()> {
        while self.classes[class].stages[stage].len() >= self.batch.capacity() {
            self.run_stage(class, stage)?;
        }
        Ok(())
    }

    /// Runs one batch, and then the later ones that it fills, so that no queue grows long.
    fn run_stage(&mut self, class: usize, stage: usize) -> Result<()> {
        let level = self.level;
        dispatch!(level, cpu => self.run_batch(cpu, class, stage))?;
        if self.classes[class].meetings.len() >= self.batch.capacity() {
            self.time_meetings(class);
        }
        if stage + 1 == STAGES.len() { self.follow_stragglers(class) } else { self.run_full_batches(class, stage + 1) }
    }

    #[inline(always)]
    fn run_batch<C: Cpu>(&mut self, cpu: C, class: usize, stage: usize) -> Result<()> {
        let Self { batch, counter, classes, .. } = self;
        let WeightClass { weight, stages, meetings } = &mut classes[class];
        let (earlier, later) = stages.split_at_mut(stage + 1);
        let ((starts, states), next) = (earlier[stage].take(batch.capacity()), &mut later[0]);

        batch.load(if stage == 0 { starts } else { states });
        batch.run(STAGES[stage]);
        let mut running = batch.running();
        if counter.basins.is_some() || !running.is_empty() {
            batch.unload();
        }
        counter.count_settled(batch, starts, age_before(stage), *weight)?;

        if stage >= FIRST_STAGE_WITH_MEMO && !running.is_empty() {
            let likely = Mask::of_those(&batch.states, C::LANES, |state| counter.memo.may_know(state));
            running.and(likely).each(C::LANES, |place| {
                let Some(known) = counter.memo.get(batch.states[place]) else { return Ok(()) };
                running.remove(place, C::LANES);
                if let Some(cycle) = counter.count_known(starts[place], age_before(stage + 1), known, *weight)? {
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

    fn follow_stragglers(&mut self, class: usize) -> Result<()> {
        let Self { batch, cycles, counter, classes, .. } = self;
        let WeightClass { weight, stages: [.., stragglers], .. } = &mut classes[class];
        let ((starts, states), lanes) = (stragglers.take(batch.capacity()), batch.lanes);
        let mut alone = Mask::first(starts.len(), lanes);
        for (period, together) in common_periods(batch, cycles, states) {
            alone = alone.without(together);
            // Two states a period apart first meet where the cycle begins.
            batch.load(starts);
            cycles.load(starts);
            (0..period).for_each(|_| cycles.step());
            let on_cycles = together.without(batch.differing_from(cycles));
            let (mut apart, mut transient) = (together, 0);
            while !apart.is_empty() {
                let met = apart.without(batch.differing_from(cycles));
                let run_of = |place: usize| Run::new(transient, period, states[place]);
                met.each(lanes, |place| counter.count_run(starts[place], &run_of(place), *weight))?;
                batch.step();
                cycles.step();
                (apart, transient) = (apart.without(met), transient + 1);
            }
            counter.count_cycles(batch, starts, on_cycles, period, *weight);
            // If a few cycles draw most states, the memo should know them.
            together.places(lanes).take(1).try_for_each(|place| counter.memo.learn(states[place]).map(drop))?;
        }
        alone.each(lanes, |place| counter.count_straggler(starts[place], batched_generations(), states[place], *weight))
    }

    fn time_meetings(&mut self, class: usize) {
        let Self { level, batch, cycles, counter, classes } = self;
        let WeightClass { weight, meetings, .. } = &mut classes[class];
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

/// Each period after which enough of the states return, with those states. Watching is kept short beside following them alone.
fn common_periods(batch: &mut Batch, originals: &mut Batch, states: &[u64]) -> Vec<(u64, Mask)> {
    let mut periods = Vec::new();
    if (states.len() as u64) < FEWEST_TOGETHER {
        return periods;
    }
    batch.load(states);
    originals.load(states);
    let (mut away, mut period) = (batch.loaded, 0);
    while away.count() >= FEWEST_TOGETHER.max(period) {
        batch.step();
        period += 1;
        let back = away.without(batch.differing_from(originals));
        away = away.without(back);
        periods.extend((back.count() >= FEWEST_TOGETHER).then_some((period, back)));
    }
    periods
}
