//! Sorting any pattern's cells into those that repeat and those that do not.
//!
//! The cells are traced for a few generations, which gathers them into groups that do not influence
//! one another in that time, and each group is run alone to see whether it comes back. That finds
//! nearly everything. Around what is left the trace is repeated for twice as long, and so on, which
//! finds the objects with longer periods, and those whose parts only meet now and then.

use hashbrown::HashSet;

use super::cells::{self, Cell};
use super::contact::{Encounters, FOR_EVER};
use super::influence::{Label, Labels, Lineage, Trace};
use super::orbit::{self, Orbit};
use super::split::Splitter;
use super::stepper::{ListStepper, Time};
use crate::model::geometry;
use crate::runtime::{Limit, Result};

/// The generations of the first trace. Nothing that is disturbed sooner counts as an object.
pub(super) const FIRST_SPAN: Time = 4;
/// Ships on a collision course may be parts of one oscillator, but so many are not followed up.
const MOST_CROSSINGS: usize = 1 << 10;
/// The work that may go into finding them.
const CROSSING_WORK: u64 = 1 << 22;

/// A pattern in one generation. Each orbit is a group of cells that repeats if it is left alone.
pub(crate) struct Parts {
    pub(crate) time: Time,
    pub(crate) orbits: Vec<Orbit>,
    pub(crate) unsettled: Vec<Cell>,
}

impl Parts {
    /// Finds what repeats within `longest` generations. The first trace is free, and the longer ones count against the limit.
    pub(crate) fn find(
        splitter: &mut Splitter,
        cells: &[Cell],
        time: Time,
        longest: Time,
        limit: &mut Limit,
    ) -> Result<Self> {
        let mut parts = Self::of_short_periods(splitter, cells, time, limit)?;
        let mut unproved = parts.unproved(&splitter.stepper, longest, limit)?;
        let mut span = FIRST_SPAN;
        while span < longest && !unproved.is_empty() {
            span = longest.min(2 * span);
            let mut near = parts.take_near(&unproved, span);
            let wider = Self::trace(splitter, &near.cells(), time, span, limit)?;
            unproved.clear();
            if let Some(wider) = wider {
                near.improve(wider);
                unproved = near.unproved(&splitter.stepper, longest, limit)?;
            }
            parts.orbits.append(&mut near.orbits);
            parts.unsettled = near.unsettled;
        }
        Ok(parts)
    }

    pub(crate) fn of_short_periods(splitter: &mut Splitter, cells: &[Cell], time: Time, limit: &Limit) -> Result<Self> {
        let parts = Self::trace(splitter, cells, time, FIRST_SPAN, &mut limit.with_work(u64::MAX))?;
        Ok(parts.unwrap_or_else(|| Self { time, orbits: Vec::new(), unsettled: cells.to_vec() }))
    }

    /// The groups that keep to themselves for `span` generations and come back within that time, or
    /// nothing if the limit does not stretch to the trace.
    fn trace(
        splitter: &mut Splitter,
        cells: &[Cell],
        time: Time,
        span: Time,
        limit: &mut Limit,
    ) -> Result<Option<Self>> {
        if (cells.len() as u64).saturating_mul(span as u64) > limit.work_left() {
            return Ok(None);
        }
        let mut trace = Trace::of_cells(&splitter.stepper, cells, time);
        for _ in 0..span {
            if !limit.pay(trace.cells.len())? {
                return Ok(None);
            }
            trace.step_joining();
        }
        let lineages = trace.lineages(cells);
        let died_out = lineages.iter().filter(|lineage| lineage.last.is_empty());
        let mut sparks: HashSet<Cell> = died_out.flat_map(|lineage| &lineage.first).copied().collect();
        let mut parts = Self { time, orbits: Vec::new(), unsettled: Vec::new() };
        for Lineage { first, last } in lineages.into_iter().filter(|lineage| !lineage.last.is_empty()) {
            // Only the last cells are sure to be whole: a spark that was already loose at first has its own label.
            match splitter.orbit(&last, time + span, span, limit)? {
                Some(orbit) if claim(&orbit.cells_at(time), &first, &mut sparks) => parts.orbits.push(orbit),
                _ => parts.unsettled.extend(first),
            }
        }
        parts.unsettled.extend(sparks);
        parts.unsettled.sort_unstable();
        Ok(Some(parts))
    }

    pub(crate) fn cells(&self) -> Vec<Cell> {
        let mut cells = orbit::cells_at(&self.orbits, self.time);
        cells.extend(&self.unsettled);
        cells.sort();
        cells
    }

    /// Places where a longer trace may find more: the unsettled cells, and the orbits that disturb
    /// their neighbours or meet a ship within `longest` generations.
    fn unproved(&self, stepper: &ListStepper, longest: Time, limit: &mut Limit) -> Result<Vec<Cell>> {
        let encounters = Encounters::new(&self.orbits);
        let mut meeting = interacting(stepper, &self.orbits, &encounters, self.time, limit)?;
        let soon = self.time..=self.time.saturating_add(longest);
        let crossings = encounters.crossings(soon, &mut limit.with_work(CROSSING_WORK))?;
        if let Some(crossings) = crossings.filter(|crossings| crossings.len() <= MOST_CROSSINGS) {
            meeting.extend(crossings.iter().flat_map(|crossing| crossing.pair));
        }
        let mut unproved = orbit::cells_at(meeting.iter().map(|&index| &self.orbits[index]), self.time);
        unproved.extend(&self.unsettled);
        Ok(unproved)
    }

    /// Removes and returns the unsettled cells, and the orbits within one or two times `reach` of the places.
    pub(crate) fn take_near(&mut self, places: &[Cell], reach: i64) -> Self {
        let (time, is_around) = (self.time, surroundings(places, reach));
        let is_near = |orbit: &mut Orbit| {
            let (phase, offset) = orbit.phase_at(time);
            phase.iter().step_by(8).any(|&cell| is_around(cell + offset))
        };
        let orbits = self.orbits.extract_if(.., is_near).collect();
        Self { time, orbits, unsettled: std::mem::take(&mut self.unsettled) }
    }

    /// Takes the orbits of a longer trace of the same cells. Where that found none, what was found before stands.
    fn improve(&mut self, wider: Self) {
        let time = self.time;
        self.orbits.retain(|orbit| orbit.cells_at(time).iter().all(|&cell| cells::contains(&wider.unsettled, cell)));
        let kept = orbit::cells_at(&self.orbits, time);
        self.unsettled = wider.unsettled;
        self.unsettled.retain(|&cell| !cells::contains(&kept, cell));
        self.orbits.extend(wider.orbits);
    }

    /// Whether it is proved that the pattern is these orbits for ever: every cell is in one, those
    /// of different velocities never come into contact, and neighbours never influence each other.
    pub(crate) fn is_ash(&self, stepper: &ListStepper, limit: &mut Limit) -> Result<bool> {
        if !self.unsettled.is_empty() {
            return Ok(false);
        }
        let encounters = Encounters::new(&self.orbits);
        let crossings = encounters.crossings(self.time..=FOR_EVER, limit)?;
        if crossings.is_none_or(|crossings| !crossings.is_empty()) {
            return Ok(false);
        }
        Ok(interacting(stepper, &self.orbits, &encounters, self.time, limit)?.is_empty())
    }
}

/// Tells whether a cell is within one or two times `reach` of the places.
pub(crate) fn surroundings(places: &[Cell], reach: i64) -> impl Fn(Cell) -> bool + use<> {
    let square = move |cell: Cell| Cell::new((cell.x.div_euclid(reach), cell.y.div_euclid(reach)));
    let mut squares = HashSet::new();
    for middle in cells::sorted(places.iter().copied().map(square)) {
        squares.extend(geometry::block().map(|offset| middle + Cell::new(offset)));
    }
    move |cell| squares.contains(&square(cell))
}

/// Whether `wanted` is the cells of `own` and some of the sparks. If so, those sparks are taken.
fn claim(wanted: &[Cell], own: &[Cell], sparks: &mut HashSet<Cell>) -> bool {
    if wanted == own {
        return true;
    }
    let more: Vec<Cell> = wanted.iter().copied().filter(|&cell| !cells::contains(own, cell)).collect();
    if more.len() + own.len() != wanted.len() || !more.iter().all(|cell| sparks.contains(cell)) {
        return false;
    }
    for cell in &more {
        sparks.remove(cell);
    }
    true
}

/// The orbits that are not proved to leave their neighbours of the same velocity alone. Each chain of
/// neighbours is traced through its common period, after which nothing new can happen.
pub(crate) fn interacting(
    stepper: &ListStepper,
    orbits: &[Orbit],
    encounters: &Encounters<'_>,
    time: Time,
    limit: &mut Limit,
) -> Result<Vec<usize>> {
    let mut chains = Labels::new(orbits.len());
    for [a, b] in encounters.neighbours() {
        chains.join(a as Label, b as Label);
    }
    let mut found = Vec::new();
    for chain in chains.gather(0..orbits.len()).into_iter().filter(|chain| chain.len() > 1) {
        let members = || chain.iter().map(|&index| &orbits[index]);
        let mut trace = Trace::of_groups(stepper, members().map(|orbit| orbit.cells_at(time)), time);
        let period = orbit::common_period(1, members()).unwrap_or(FOR_EVER);
        let mut stays_apart = (trace.cells.len() as u64).saturating_mul(period as u64) < limit.work_left();
        while stays_apart && trace.time - time < period {
            trace.step_joining();
            stays_apart = limit.pay(trace.cells.len())? && trace.labels.joins == 0;
        }
        if !stays_apart {
            found.extend(chain);
        }
    }
    Ok(found)
}
