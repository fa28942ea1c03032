//! Guessing the period, the displacement and the parts of a source. [`Source`] then proves the guess.
//!
//! A source with all that it has made is, a period later, the same again with one more batch at the far end. So the pattern
//! is compared with its future: what is lost must be debris, and what is new is the output.

use hashbrown::HashMap;
use num_integer::Integer;

use super::ash::MOST_MULTIPLES;
use super::source::{ENGINE_GAIN, Source};
use crate::analysis::cycle::repeat::{evolved, prime_factors};
use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::orbit::{self, Orbit, Velocity};
use crate::analysis::objects::parts::{Parts, surroundings};
use crate::analysis::objects::split::Splitter;
use crate::analysis::objects::stepper::Time;
use crate::model::Pattern;
use crate::runtime::{Limit, Result};

/// So many busy cells stand for all of them, and so many of those are tried as the key to the displacement.
const WITNESSES: usize = 128;
const KEYS: usize = 4;
/// Objects with periods up to this are looked for, whatever that of the source.
const LEAST_HORIZON: Time = 256;
/// Cells this near to lost ones may belong to the same object.
const REACH: i64 = 32;
/// The work that may go into showing that a shorter period will do.
const SHORTENING_WORK: u64 = 1 << 21;

/// The source that a pattern, with these cells in generation `time`, is proved to be. Its population has the period `rhythm`.
pub(crate) fn prove_source(
    splitter: &mut Splitter,
    (pattern, cells, time): (&Pattern, &[Cell], Time),
    rhythm: Time,
    limit: &mut Limit,
) -> Result<Option<Source>> {
    let parts = Parts::of_short_periods(splitter, cells, time, limit)?;
    let busy = if parts.unsettled.is_empty() { cells } else { &parts.unsettled };
    let witnesses = busy.iter().copied().step_by(busy.len().div_ceil(WITNESSES).max(1)).collect();
    let present = Present { pattern, cells, parts, witnesses, rhythm, horizon: rhythm.max(LEAST_HORIZON) };

    // A future that loses no busy cell is tried at once. Otherwise there is busy debris, and the one that loses least is tried.
    let (mut best, mut fewest) = (None, present.witnesses.len() * 3 / 4);
    for period in (1..=MOST_MULTIPLES).map(|multiple| multiple * rhythm) {
        let Some(later) = present.after(period, limit)? else { break };
        let Some((lost, displacement)) = present.best_shift(&later, period, limit)? else { continue };
        let future = Future { period, displacement, cells: later };
        if lost == 0 {
            if let Some(source) = present.prove(splitter, &future, limit)? {
                return Ok(Some(source));
            }
        } else if lost < fewest {
            (best, fewest) = (Some(future), lost);
        }
    }
    best.map_or(Ok(None), |future| present.prove(splitter, &future, limit))
}

struct Present<'a> {
    pattern: &'a Pattern,
    cells: &'a [Cell],
    /// The objects of short periods, and the *busy* cells that are in none.
    parts: Parts,
    witnesses: Vec<Cell>,
    rhythm: Time,
    horizon: Time,
}

/// The cells after a supposed period, in which the source is supposed to have moved so far.
struct Future {
    period: Time,
    displacement: Cell,
    cells: Vec<Cell>,
}

impl Present<'_> {
    fn after(&self, generations: Time, limit: &mut Limit) -> Result<Option<Vec<Cell>>> {
        let work = (self.cells.len() as u64).saturating_mul(1 + generations as u64 / ENGINE_GAIN);
        if !limit.pay(work as usize)? {
            return Ok(None);
        }
        let options = &limit.options().silent();
        cells::of_pattern(&evolved(self.pattern, generations as u64, options)?, options).map(Some)
    }

    /// The fewest witnesses that a shift of at most `reach` fails to find among the later cells, and that shift.
    fn best_shift(&self, later: &[Cell], reach: i64, limit: &mut Limit) -> Result<Option<(usize, Cell)>> {
        /// A shift is dropped once it has lost so many more witnesses than it has found.
        const PATIENCE: usize = 3;
        let count = self.witnesses.len();
        let (mut best, mut fewest) = (None, count);
        for first in (0..count).step_by(count.div_ceil(KEYS).max(1)) {
            let key = self.witnesses[first];
            let rows = [-reach, reach + 1].map(|down| later.partition_point(|cell| cell.y < key.y + down));
            let shifts = later[rows[0]..rows[1]].iter().map(|cell| cell.place() - key).filter(|by| by.x.abs() <= reach);
            for by in std::iter::once(Cell::ZERO).chain(shifts) {
                let (mut seen, mut lost) = (0, 0);
                while seen < count && lost < fewest && 2 * lost <= seen + PATIENCE {
                    seen += 1;
                    lost += usize::from(!cells::contains(later, self.witnesses[(first + seen) % count] + by));
                }
                if seen == count && lost < fewest {
                    (best, fewest) = (Some((lost, by)), lost);
                }
                if fewest == 0 || !limit.pay(2 * seen)? {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }

    /// Proves the source with the shortest period that divides this one.
    fn prove(&self, splitter: &mut Splitter, future: &Future, limit: &mut Limit) -> Result<Option<Source>> {
        let Some(mut guess) = self.guess(splitter, future, (limit.work_left() / 4, self.horizon), limit)? else {
            return Ok(None);
        };
        // Each shorter period makes its share of every sort of object.
        let output = splitter.objects(&guess.output, limit.options())?;
        let shares = splitter.count(&output).values().fold(future.period as u64, |shares, count| shares.gcd(count));
        let mut failed = 1;
        for prime in prime_factors(shares).into_iter().map(|prime| prime as Time) {
            let Source { period, displacement: Cell { x, y, .. }, .. } = guess;
            if prime == failed
                || x % prime != 0
                || y % prime != 0
                || (period / prime) % splitter.stepper.background_period != 0
            {
                continue;
            }
            let Some(cells) = self.after(period / prime, limit)? else { break };
            let sooner = Future { period: period / prime, displacement: Cell::new((x / prime, y / prime)), cells };
            // Whatever is lost now, and was not before, repeats within the longer period.
            match self.guess(splitter, &sooner, (SHORTENING_WORK, period), limit)? {
                // A still life that comes and goes, as a boat bit does, looks like debris or output until the round is over.
                Some(shorter) if shorter.foretold(future.period / shorter.period) == future.cells => guess = shorter,
                _ => failed = prime,
            }
        }
        // If this fails, a later attempt may not. A longer period might pass now, but would not be the true one.
        Ok(guess.is_proved(self.pattern, &splitter.stepper, limit)?.then_some(guess))
    }

    /// The source that would have this future, if at most so much `work` shows that what is lost and what is new are objects.
    /// Those that are lost may have periods up to `longest`.
    fn guess(
        &self,
        splitter: &mut Splitter,
        future: &Future,
        (work, longest): (u64, Time),
        limit: &mut Limit,
    ) -> Result<Option<Source>> {
        let (time, Future { period, displacement, cells: later }) = (self.parts.time, future);
        let mut find = |cells: &[Cell], time: Time, longest: Time, limit: &mut Limit| {
            let mut part = limit.with_work(work);
            let parts = Parts::find(splitter, cells, time, longest, &mut part);
            limit.spend(work - part.work_left());
            parts
        };
        let lost: Vec<Cell> =
            self.cells.iter().copied().filter(|&cell| !cells::contains(later, cell + *displacement)).collect();
        let busy: Vec<Cell> =
            lost.iter().copied().filter(|&cell| cells::contains(&self.parts.unsettled, cell)).collect();
        let mut parts = Parts { time, orbits: self.parts.orbits.clone(), unsettled: Vec::new() };
        if !busy.is_empty() {
            let (mut near, is_near) = (parts.take_near(&busy, REACH), surroundings(&busy, REACH));
            near.unsettled = self.parts.unsettled.iter().copied().filter(|&cell| is_near(cell)).collect();
            let near = near.cells();
            if (near.len() as u64).saturating_mul(LEAST_HORIZON as u64) > work {
                return Ok(None);
            }
            parts.orbits.extend(find(&near, time, longest, limit)?.orbits);
        }
        let Some(others) = self.debris(&parts.orbits, lost, future) else { return Ok(None) };

        let [debris_now, debris_later] = [time, time + period].map(|time| orbit::cells_at(&others, time));
        let core: Vec<Cell> = self.cells.iter().copied().filter(|&cell| !cells::contains(&debris_now, cell)).collect();
        let is_new =
            |cell: &Cell| !cells::contains(&core, *cell - *displacement) && !cells::contains(&debris_later, *cell);
        let new: Vec<Cell> = later.iter().copied().filter(is_new).collect();
        if core.is_empty() || new.is_empty() {
            return Ok(None);
        }
        if period % self.rhythm == 0 && !self.keep_their_number(&new, *period, limit)? {
            return Ok(None);
        }
        let Parts { orbits: output, unsettled, .. } = find(&new, time + period, self.horizon, limit)?;
        let source = Source { time, period: *period, displacement: *displacement, core, output, others };
        let fits = unsettled.is_empty() && source.foretold(1) == *later;
        Ok((fits && self.needs_no_companion(&source, limit)?).then_some(source))
    }

    /// Whether some cells that are new after a period are again as many after another, as output must be if the population
    /// rises steadily. An engine tells that far sooner than a trace shows them not to be objects.
    fn keep_their_number(&self, cells: &[Cell], period: Time, limit: &Limit) -> Result<bool> {
        let generation = self.pattern.generation() + period as u64;
        let alone = cells::to_pattern(cells, self.pattern.rule())?.with_generation(generation);
        Ok(evolved(&alone, period as u64, &limit.options().silent())?.population() == cells.len().into())
    }

    /// Whether the core comes back without the objects that stay beside it and do not share its period. One that it needs,
    /// such as an oscillator that lends it a spark, is part of the source and lengthens its period.
    fn needs_no_companion(&self, source: &Source, limit: &Limit) -> Result<bool> {
        let velocity = Velocity::new(source.displacement, source.period);
        let is_companion = |other: &&Orbit| other.velocity() == velocity && source.period % other.cycle.period() != 0;
        let companions = orbit::cells_at(source.others.iter().filter(is_companion), source.time);
        if companions.is_empty() {
            return Ok(true);
        }
        let alone = self.pattern.difference(&Pattern::from_cells(companions.into_iter().map(Cell::pair))?);
        let options = &limit.options().silent();
        let later = cells::of_pattern(&evolved(&alone, source.period as u64, options)?, options)?;
        Ok(source.core.iter().all(|&cell| cells::contains(&later, cell + source.displacement)))
    }

    /// The objects that hold the lost cells, and those that only seemed to come back since one of these took their place.
    fn debris(&self, objects: &[Orbit], mut lost: Vec<Cell>, future: &Future) -> Option<Vec<Orbit>> {
        let (time, mut owners) = (self.parts.time, HashMap::new());
        for (index, object) in objects.iter().enumerate() {
            owners.extend(object.cells_at(time).into_iter().map(|cell| (cell, index)));
        }
        let (mut debris, mut is_debris) = (Vec::new(), vec![false; objects.len()]);
        while let Some(cell) = lost.pop() {
            let index = *owners.get(&cell)?;
            if !std::mem::replace(&mut is_debris[index], true) {
                let places = objects[index].cells_at(time + future.period).into_iter();
                lost.extend(
                    places.map(|cell| cell - future.displacement).filter(|&cell| cells::contains(self.cells, cell)),
                );
                debris.push(objects[index].clone());
            }
        }
        Some(debris)
    }
}
