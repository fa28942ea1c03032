//! Turning fates into counts.
//!
//! A cycle is counted only from the least state in its whole class, so no two shards count the
//! same one, and nothing needs a list of the cycles seen so far.

use super::basins::Basins;
use super::batch::{Batch, Mask};
use super::memo::{Known, Memo, Run};
use super::symmetry::Symmetries;
use super::tally::Tally;
use crate::model::fate::Kind;
use crate::runtime::Result;

pub(super) struct Counter<'a> {
    pub(super) memo: Memo<'a>,
    symmetries: &'a Symmetries,
    /// Sorts the starts by the class of their cycle, if that is asked for.
    pub(super) basins: Option<Basins<'a>>,
    pub(super) tally: Tally,
    /// The states that end in period 1 and in period 2, which are too common to look up in the tally.
    short: [u128; 2],
}

impl<'a> Counter<'a> {
    pub(super) fn new(memo: Memo<'a>, symmetries: &'a Symmetries, basins: Option<Basins<'a>>) -> Self {
        Self { memo, symmetries, basins, tally: Tally::default(), short: [0; 2] }
    }

    pub(super) fn take_tally(&mut self) -> Tally {
        let mut tally = std::mem::take(&mut self.tally);
        for (period, states) in (1..).zip(std::mem::take(&mut self.short)) {
            if states > 0 {
                *tally.endings.entry(period).or_default() += states;
            }
        }
        if let Some(basins) = &mut self.basins {
            tally.basins = basins.take();
        }
        tally
    }

    /// Counts the states that settled in a stage which began at `age`. The batch is unloaded if cycles are listed.
    #[inline(always)]
    pub(super) fn count_settled(&mut self, batch: &Batch, starts: &[u64], age: u64, weight: u64) -> Result<()> {
        let mut running = starts.len() as u64;
        if age == 0 {
            self.tally.states += u128::from(weight * running);
        }
        for (transient, &unsettled) in (age..).zip(batch.unsettled()) {
            let still_running = batch.loaded.and(unsettled).count();
            self.count_transient(transient, weight * (running - still_running));
            running = still_running;
        }
        let (settled, alive) = (batch.loaded.without(batch.running()), batch.alive);
        let (still, blinking) = (settled.without(batch.blinking), settled.and(batch.blinking));
        self.tally.die_out += u128::from(weight * still.without(alive).count());
        for (period, ending) in [(1, still), (2, blinking)] {
            self.short[period as usize - 1] += u128::from(weight * ending.count());
            self.offer_records(batch, starts, age, period, ending)?;
            let at_once = ending.without(batch.unsettled()[0]);
            if age == 0 && !at_once.is_empty() {
                at_once.each(batch.lanes, |place| self.count_cycle(starts[place], period, weight))?;
            }
            if let Some(basins) = &mut self.basins {
                let empty = if period == 1 { ending.without(alive) } else { Mask::default() };
                basins.add(0, period, weight * empty.count())?;
                ending.without(empty).each(batch.lanes, |place| basins.add(batch.states[place], period, weight))?;
            }
        }
        Ok(())
    }

    /// Offers those of `ending` that settled late enough to matter.
    #[inline(always)]
    fn offer_records(&mut self, batch: &Batch, starts: &[u64], age: u64, period: u64, ending: Mask) -> Result<()> {
        let unsettled = batch.unsettled();
        for generation in (0..unsettled.len()).rev() {
            let transient = age + generation as u64;
            if !self.tally.records.are_reached_by(transient, period) {
                break;
            }
            let running = if generation == 0 { ending } else { ending.and(unsettled[generation - 1]) };
            running.without(unsettled[generation]).each(batch.lanes, |place| {
                self.tally.records.offer(starts[place], transient, period);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Counts a start that after `age` generations is a state that the memo knows.
    ///
    /// If that is on a cycle, the transient may be left for the caller to count. It is then the time that
    /// the start takes to meet the state that is returned, and is neither 0 nor a record.
    #[inline]
    pub(super) fn count_known(&mut self, start: u64, age: u64, known: Known, weight: u64) -> Result<Option<u64>> {
        let run = self.memo.run_of(known);
        if run.fate.transient > 0 {
            self.count(start, run.preceded_by(age), weight)?;
            return Ok(None);
        }
        let wound_back = self.memo.wound_back(known, age);
        if wound_back == start || self.tally.records.are_reached_by(age, run.fate.period) {
            self.count(start, self.memo.follow(start)?, weight)?;
            return Ok(None);
        }
        self.count_ending(&run, weight)?;
        Ok(Some(wound_back))
    }

    /// Counts a start that after `age` generations is a state of which nothing is known.
    pub(super) fn count_straggler(&mut self, start: u64, age: u64, state: u64, weight: u64) -> Result<()> {
        self.memo.progress.check()?;
        let run = self.memo.learn(state)?;
        let run = if run.fate.transient > 0 { run.preceded_by(age) } else { self.memo.follow(start)? };
        self.count(start, run, weight)
    }

    #[inline(always)]
    pub(super) fn count_transient(&mut self, transient: u64, states: u64) {
        if states == 0 {
            return;
        }
        let (transients, index) = (&mut self.tally.transients, transient as usize);
        if transients.len() <= index {
            transients.resize(index + 1, 0);
        }
        transients[index] += u128::from(states);
    }

    fn count(&mut self, start: u64, run: Run, weight: u64) -> Result<()> {
        self.count_run(start, &run, weight)?;
        if run.fate.transient == 0 { self.count_cycle(start, run.fate.period, weight) } else { Ok(()) }
    }

    /// Counts all but the cycle itself.
    #[inline]
    pub(super) fn count_run(&mut self, start: u64, run: &Run, weight: u64) -> Result<()> {
        self.count_transient(run.fate.transient, weight);
        self.tally.records.offer(start, run.fate.transient, run.fate.period);
        self.count_ending(run, weight)
    }

    #[inline]
    fn count_ending(&mut self, run: &Run, weight: u64) -> Result<()> {
        *self.tally.endings.entry(run.fate.period).or_default() += u128::from(weight);
        if run.fate.kind == Kind::Empty {
            self.tally.die_out += u128::from(weight);
        }
        match &mut self.basins {
            Some(basins) => basins.add(run.end, run.fate.period, weight),
            None => Ok(()),
        }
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
                self.add_class(start, period, distinct_phases, weight);
                return Ok(());
            }
        }
    }

    /// [`Counter::count_cycle`] for the chosen `starts`, side by side.
    pub(super) fn count_cycles(&mut self, batch: &mut Batch, starts: &[u64], chosen: Mask, period: u64, weight: u64) {
        let (mut undecided, mut distinct_phases) = (chosen, 0);
        batch.load(starts);
        while !undecided.is_empty() {
            batch.step();
            batch.make_least(self.symmetries);
            batch.unload();
            distinct_phases += 1;
            for place in undecided.places(batch.lanes).filter(|&place| batch.states[place] <= starts[place]) {
                undecided.remove(place, batch.lanes);
                if batch.states[place] == starts[place] {
                    self.add_class(starts[place], period, distinct_phases, weight);
                }
            }
        }
    }

    /// Each phase that is distinct under symmetry stands for `weight` states.
    fn add_class(&mut self, least: u64, period: u64, distinct_phases: u64, weight: u64) {
        self.tally.periods.entry(period).or_default().add_class(least, weight * distinct_phases / period);
    }
}
