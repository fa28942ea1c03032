//! Spaceships that fly outside the field, as a shape and a place, while nothing is near them.
//!
//! No ship is built in. One is learnt when it first comes near the arena's rim, by running it alone.

use std::ops::Range;

use hashbrown::HashMap;

use super::namer::{Group, Namer};
use super::windows::{Kernel, LEAP};
use crate::kernel::window::Lines;
use crate::model::grid::bits::set_bits;

/// The most cells along a ship's side, which leaves it room in a window for any leap.
const LARGEST: usize = 64 - 2 * LEAP;
/// The most leaps after which a ship comes back to its shape.
const LONGEST_CYCLE: usize = 128;
/// Cells that are further apart than this share no neighbour.
pub(super) const CONTACT: i64 = 2;

/// The first and the last column, and the first and the last row.
pub(super) type Bounds = [[i64; 2]; 2];

/// Some cells, moved as far up and left as they go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bitmap {
    pub(super) rows: Vec<u64>,
}

impl Bitmap {
    /// Takes the cells from some rows of a window, and returns where their corner was, if there are any.
    pub(super) fn cut(&mut self, rows: Range<usize>, row: impl Fn(usize) -> u64) -> Option<[i64; 2]> {
        let top = rows.clone().find(|&y| row(y) != 0)?;
        let bottom = rows.clone().rfind(|&y| row(y) != 0)?;
        self.rows.clear();
        self.rows.extend((top..=bottom).map(row));
        let left = self.columns().trailing_zeros();
        for row in &mut self.rows {
            *row >>= left;
        }
        Some([left.into(), top as i64])
    }

    fn columns(&self) -> u64 {
        self.rows.iter().fold(0, |any, row| any | row)
    }

    /// Its bounds if its corner is at `place`. It must not be empty.
    pub(super) fn bounds(&self, [x, y]: [i64; 2]) -> Bounds {
        [[x, x + i64::from(self.columns().ilog2())], [y, y + self.rows.len() as i64 - 1]]
    }

    /// Its cells if its corner is at `place`.
    pub(super) fn cells(&self, [left, top]: [i64; 2]) -> impl Iterator<Item = (i64, i64)> {
        let in_row = move |(y, &row): (i64, &u64)| set_bits(row).map(move |x| (left + x as i64, y));
        (top..).zip(&self.rows).flat_map(in_row)
    }
}

/// A ship, or several that fly together, as it is at the start of a leap. Places are from its corner.
#[derive(Clone, Default)]
pub(super) struct Shape {
    pub(super) bitmap: Bitmap,
    /// Its objects as they were when it was learnt, and the leaps and the way that it has gone since.
    pub(super) group: Group,
    pub(super) leaps: usize,
    pub(super) way: [i64; 2],
    /// The leaps after which it is back in this shape, and how far they take it.
    cycle: u64,
    travel: [i64; 2],
    /// What holds its cells throughout the leap.
    sweep: Bounds,
    /// Its shape after the leap, and where that lies.
    next: usize,
    shift: [i64; 2],
    /// Its mean move in a leap, and what holds every sweep to come if it moves so steadily.
    velocity: [f64; 2],
    hull: Bounds,
}

/// A ship in flight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    pub(super) shape: usize,
    pub(super) place: [i64; 2],
}

/// The ships that are known.
#[derive(Default)]
pub(super) struct Fleet {
    shapes: Vec<Shape>,
    numbers: HashMap<Bitmap, usize>,
    /// Some cells that may be a ship.
    pub(super) candidate: Bitmap,
}

fn moved([[left, right], [top, bottom]]: Bounds, [x, y]: [i64; 2]) -> Bounds {
    [[left + x, right + x], [top + y, bottom + y]]
}

impl Fleet {
    pub(super) fn shape(&self, flight: Flight) -> &Shape {
        &self.shapes[flight.shape]
    }

    /// The number of the candidate's shape, if it is a known ship.
    pub(super) fn find(&self) -> Option<usize> {
        self.numbers.get(&self.candidate).copied()
    }

    /// Runs the candidate alone, and gives its shape's number if it turns out to be a ship.
    pub(super) fn learn(&mut self, kernel: &Kernel, namer: &mut dyn Namer) -> Option<usize> {
        let shapes = cycle_of(&self.candidate, kernel)?;
        let travel = [0, 1].map(|axis| shapes.iter().map(|shape| shape.shift[axis]).sum::<i64>());
        if travel == [0, 0] {
            return None;
        }
        let (cells, cycle) = (self.candidate.cells([0, 0]).collect::<Vec<_>>(), shapes.len() as u64);
        let group = namer.group_of(&cells, LEAP as u64 * cycle)?;
        let (first, velocity, mut way) = (self.shapes.len(), travel.map(|cells| cells as f64 / cycle as f64), [0; 2]);
        for (leaps, shape) in shapes.iter().enumerate() {
            self.numbers.insert(shape.bitmap.clone(), first + leaps);
            let hull = hull_of(shapes[leaps..].iter().chain(&shapes[..leaps]), velocity);
            let next = first + (leaps + 1) % shapes.len();
            self.shapes.push(Shape { group, leaps, way, cycle, travel, next, velocity, hull, ..shape.clone() });
            way = [way[0] + shape.shift[0], way[1] + shape.shift[1]];
        }
        Some(first)
    }

    /// A flight after so many leaps.
    pub(super) fn after(&self, mut flight: Flight, leaps: u64) -> Flight {
        let &Shape { cycle, travel, .. } = self.shape(flight);
        flight.place = [0, 1].map(|axis| flight.place[axis] + travel[axis] * (leaps / cycle) as i64);
        (0..leaps % cycle).for_each(|_| self.leap(&mut flight));
        flight
    }

    #[inline(always)]
    pub(super) fn leap(&self, flight: &mut Flight) {
        let shape = self.shape(*flight);
        flight.shape = shape.next;
        flight.place[0] += shape.shift[0];
        flight.place[1] += shape.shift[1];
    }

    /// What holds its cells throughout the next leap.
    pub(super) fn sweep(&self, flight: Flight) -> Bounds {
        moved(self.shape(flight).sweep, flight.place)
    }

    /// Whether it is clear of `area`, and heading away.
    #[inline(always)]
    pub(super) fn has_left(&self, flight: Flight, area: Bounds) -> bool {
        let shape = self.shape(flight);
        let hull = moved(shape.hull, flight.place);
        (0..2).any(|axis| {
            let is_past_end = shape.velocity[axis] >= 0.0 && hull[axis][0] > area[axis][1] + CONTACT;
            let is_past_start = shape.velocity[axis] <= 0.0 && hull[axis][1] < area[axis][0] - CONTACT;
            is_past_end || is_past_start
        })
    }

    /// Whether two ships may ever touch. If not, it is certain.
    pub(super) fn may_meet(&self, one: Flight, other: Flight) -> bool {
        let (ours, theirs) = (self.shape(one), self.shape(other));
        let (our_hull, their_hull) = (moved(ours.hull, one.place), moved(theirs.hull, other.place));
        let (mut from, mut until) = (0.0f64, f64::INFINITY);
        for axis in 0..2 {
            // The hulls touch along this axis while ours has gained between these distances. The
            // half cell covers any rounding.
            let least = (their_hull[axis][0] - our_hull[axis][1] - CONTACT) as f64 - 0.5;
            let most = (their_hull[axis][1] - our_hull[axis][0] + CONTACT) as f64 + 0.5;
            let speed = ours.velocity[axis] - theirs.velocity[axis];
            if speed != 0.0 {
                from = from.max((least / speed).min(most / speed));
                until = until.min((least / speed).max(most / speed));
            } else if least > 0.0 || most < 0.0 {
                return false;
            }
        }
        from <= until
    }
}

/// The leaps after which some cells are back in their shape, if they stay small and that is soon. Each has only
/// its bitmap, sweep and shift.
fn cycle_of(first: &Bitmap, kernel: &Kernel) -> Option<Vec<Shape>> {
    let (mut cycle, mut bitmap) = (Vec::new(), first.clone());
    let from_corner = |place: [i64; 2]| place.map(|at| at - LEAP as i64);
    while cycle.len() < LONGEST_CYCLE && bitmap.rows.len() <= LARGEST && bitmap.columns() >> LARGEST == 0 {
        let mut lines: Lines = [[0; 8]; 8];
        for (y, row) in (LEAP..).zip(&bitmap.rows) {
            lines[y % 8][y / 8] = row << LEAP;
        }
        let mut envelope = lines;
        kernel.run(&mut lines, LEAP, &mut envelope);

        let (mut next, mut swept) = (Bitmap::default(), Bitmap::default());
        let shift = from_corner(next.cut(0..64, |y| lines[y % 8][y / 8])?);
        let swept_corner = from_corner(swept.cut(0..64, |y| envelope[y % 8][y / 8])?);
        cycle.push(Shape { bitmap, sweep: swept.bounds(swept_corner), shift, ..Shape::default() });
        if next == *first {
            return Some(cycle);
        }
        bitmap = next;
    }
    None
}

/// The least bounds that hold each sweep of a cycle in its turn, as they glide at `velocity`.
fn hull_of<'a>(cycle: impl Iterator<Item = &'a Shape>, velocity: [f64; 2]) -> Bounds {
    let (mut hull, mut place) = ([[i64::MAX, i64::MIN]; 2], [0; 2]);
    for (leaps, shape) in cycle.enumerate() {
        for axis in 0..2 {
            let glide = velocity[axis] * leaps as f64;
            hull[axis][0] = hull[axis][0].min(place[axis] + shape.sweep[axis][0] - glide.ceil() as i64);
            hull[axis][1] = hull[axis][1].max(place[axis] + shape.sweep[axis][1] - glide.floor() as i64);
            place[axis] += shape.shift[axis];
        }
    }
    hull
}
