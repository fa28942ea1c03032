//! When things that repeat come near one another.
//!
//! Two things are *in contact* in a generation if some cell has both in its 3×3 block. Until then
//! neither can affect the other. Each stays within a hull that glides in a straight line, so the
//! generations in which the hulls are near follow from a few inequalities, and only those
//! generations need be looked at.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_integer::Integer;

use super::cells::Cell;
use super::orbit::{Hull, Orbit, Velocity, common_period, projections};
use super::stepper::Time;
use crate::runtime::{Limit, Result};

/// The greatest gap, along each of the projections, between two cells that are in contact.
pub(crate) const REACH: [i64; 4] = [2, 2, 4, 4];
/// The end of a contact that never ends.
pub(crate) const FOR_EVER: Time = Time::MAX;
/// Hulls that are near for more generations than this are taken to be in contact, without looking.
const LONGEST_LOOK: Time = 1 << 12;
/// Hulls that come near later than this are too, since their places then might not fit 64 bits.
const LATEST_LOOK: Time = 1 << 60;
/// So few boxes are compared each with each.
const FEW_BOXES: usize = 24;

/// The generations from `from` on in which two hulls are near enough for contact.
pub(crate) fn near_times(a: &Hull, b: &Hull, from: Time) -> Option<RangeInclusive<Time>> {
    let (ours, theirs) = (i128::from(a.velocity.generations), i128::from(b.velocity.generations));
    let (mut first, mut last) = (i128::from(from), i128::from(FOR_EVER));
    for (direction, reach) in REACH.into_iter().enumerate() {
        // They are near while `least <= speed * time <= most`.
        let mut speed = i128::from(projections(a.velocity.cells)[direction]) * theirs
            - i128::from(projections(b.velocity.cells)[direction]) * ours;
        let mut least = i128::from(b.least[direction] - a.most[direction] - reach) * ours * theirs;
        let mut most = i128::from(b.most[direction] - a.least[direction] + reach) * ours * theirs;
        if speed < 0 {
            (speed, least, most) = (-speed, -most, -least);
        }
        if most < speed * first || least > speed * last {
            return None;
        }
        if speed > 0 {
            first = first.max(Integer::div_ceil(&least, &speed));
            last = last.min(Integer::div_floor(&most, &speed));
        }
    }
    (first <= last).then_some(first as Time..=last as Time)
}

fn are_in_contact(a: &Orbit, b: &Orbit, time: Time) -> bool {
    let (mut fewer, mut more) = (a.phase_at(time), b.phase_at(time));
    if fewer.0.len() > more.0.len() {
        (fewer, more) = (more, fewer);
    }
    fewer.0.iter().any(|&cell| {
        let (x, y) = (cell + fewer.1 - more.1).pair();
        (y - 2..=y + 2).any(|y| {
            let index = more.0.partition_point(|&other| other < Cell::new((x - 2, y)));
            more.0.get(index).is_some_and(|&other| other < Cell::new((x + 3, y)))
        })
    })
}

/// Whether two things that repeat can ever meet: the first generation from `from` on in which they
/// may be in contact. If there is none, it is certain that neither ever affects the other. A contact
/// need not be a collision, since two blocks side by side are in contact for ever.
pub(crate) fn first_contact(a: &Orbit, b: &Orbit, from: Time) -> Option<Time> {
    let (first, mut last) = near_times(&a.hull(), &b.hull(), from)?.into_inner();
    if a.velocity() == b.velocity() {
        last = common_period(1, [a, b]).map_or(FOR_EVER, |period| first.saturating_add(period - 1));
    }
    if first > LATEST_LOOK || last.saturating_sub(first) > LONGEST_LOOK {
        return Some(first);
    }
    (first..=last).find(|&time| are_in_contact(a, b, time))
}

/// Some orbits, sorted by velocity to find which of them meet.
pub(crate) struct Encounters<'a> {
    orbits: &'a [Orbit],
    hulls: Vec<Hull>,
    fleets: Vec<Vec<usize>>,
}

/// Two orbits of different velocities, and the generations in which they may be in contact.
pub(crate) struct Crossing {
    pub(crate) pair: [usize; 2],
    pub(crate) times: RangeInclusive<Time>,
}

impl<'a> Encounters<'a> {
    pub(crate) fn new(orbits: &'a [Orbit]) -> Self {
        let mut fleets = BTreeMap::<Velocity, Vec<usize>>::new();
        for (index, orbit) in orbits.iter().enumerate() {
            fleets.entry(orbit.velocity()).or_default().push(index);
        }
        Self { orbits, hulls: orbits.iter().map(Orbit::hull).collect(), fleets: fleets.into_values().collect() }
    }

    /// The pairs that have the same velocity and are in contact, again and again for ever.
    pub(super) fn neighbours(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for fleet in &self.fleets {
            self.find_near_boxes(fleet.clone(), &mut pairs);
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs.retain(|&[a, b]| first_contact(&self.orbits[a], &self.orbits[b], self.orbits[a].start).is_some());
        pairs
    }

    /// Adds the pairs whose hulls are near in x and y, by cutting the plane in two until few are left.
    fn find_near_boxes(&self, members: Vec<usize>, pairs: &mut Vec<[usize; 2]>) {
        if members.len() > FEW_BOXES {
            let [across, down] = [0, 1].map(|axis| self.halves(&members, axis));
            let largest = |halves: &[Vec<usize>; 2]| halves[0].len().max(halves[1].len());
            let halves = if largest(&across) < largest(&down) { across } else { down };
            if largest(&halves) < members.len() - members.len() / 8 {
                for half in halves {
                    self.find_near_boxes(half, pairs);
                }
                return;
            }
        }
        for (place, &a) in members.iter().enumerate() {
            for &b in &members[place + 1..] {
                let (ours, theirs) = (&self.hulls[a], &self.hulls[b]);
                let is_near = |axis: usize| {
                    ours.least[axis] <= theirs.most[axis] + REACH[axis]
                        && theirs.least[axis] <= ours.most[axis] + REACH[axis]
                };
                if is_near(0) && is_near(1) {
                    pairs.push([a, b]);
                }
            }
        }
    }

    /// The members before and after a cut at their median. One that reaches over the cut is in both.
    fn halves(&self, members: &[usize], axis: usize) -> [Vec<usize>; 2] {
        let mut starts: Vec<i64> = members.iter().map(|&index| self.hulls[index].least[axis]).collect();
        let cut = *starts.select_nth_unstable(members.len() / 2).1;
        let before = members.iter().filter(|&&index| self.hulls[index].least[axis] < cut);
        let after = members.iter().filter(|&&index| self.hulls[index].most[axis] + REACH[axis] >= cut);
        [before.copied().collect(), after.copied().collect()]
    }

    /// The pairs of different velocities that may come into contact within `times`, or nothing if
    /// the limit does not stretch to finding them.
    pub(crate) fn crossings(&self, times: RangeInclusive<Time>, limit: &mut Limit) -> Result<Option<Vec<Crossing>>> {
        let (from, until) = times.into_inner();
        let near = |a: &Hull, b: &Hull| near_times(a, b, from).filter(|times| *times.start() <= until);
        // Most ships have left the whole of every other fleet behind.
        let facing = |fleet: &[usize], other: &[usize]| -> Vec<usize> {
            let Some(&first) = other.first() else { return Vec::new() };
            let mut whole = self.hulls[first];
            for &index in other {
                whole.include(&self.hulls[index]);
            }
            fleet.iter().copied().filter(|&index| near(&self.hulls[index], &whole).is_some()).collect()
        };
        let mut crossings = Vec::new();
        for (place, fleet) in self.fleets.iter().enumerate() {
            for other in &self.fleets[place + 1..] {
                let ours = facing(fleet, other);
                let theirs = facing(other, &ours);
                for a in ours {
                    if !limit.pay(theirs.len() / 2)? {
                        return Ok(None);
                    }
                    for &b in &theirs {
                        let Some(times) = near(&self.hulls[a], &self.hulls[b]) else { continue };
                        let first = first_contact(&self.orbits[a], &self.orbits[b], from);
                        if let Some(first) = first.filter(|&first| first <= until) {
                            crossings.push(Crossing { pair: [a, b], times: first..=*times.end() });
                        }
                    }
                }
            }
        }
        Ok(Some(crossings))
    }
}
