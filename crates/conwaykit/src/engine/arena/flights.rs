//! Lifting ships out of the field, and putting them back before anything can touch them.

use super::blocks::{BLOCK, BLOCKS, Corner, RIM, Reach, Square};
use super::cover::Window;
use super::namer::{Namer, Placed};
use super::ships::{Bounds, CONTACT, Fleet, Flight};
use super::soup::{Overflow, Soup};
use super::windows::{Kernel, LEAP};
use crate::model::grid::bits::low_bits;

/// Blocks may change only this far from the arena's edge, so that windows fit round them.
const MARGIN: usize = 3;

/// The part of `area` that is within `distance` of some bounds, if there is any.
#[inline(always)]
fn surroundings(bounds: Bounds, distance: i64, area: Bounds) -> Option<[[usize; 2]; 2]> {
    let mut near = [[0; 2]; 2];
    for axis in 0..2 {
        let first = (bounds[axis][0] - distance).max(area[axis][0]);
        let last = (bounds[axis][1] + distance).min(area[axis][1]);
        if first > last {
            return None;
        }
        near[axis] = [first as usize, last as usize];
    }
    Some(near)
}

impl Soup {
    /// Every ship that is out of the field, as it is now.
    pub(super) fn ships(&self, fleet: &Fleet) -> impl Iterator<Item = Flight> {
        let departed = self.departed.flights.iter().map(|&(flight, since)| fleet.after(flight, self.leaps - since));
        self.flights.iter().copied().chain(departed)
    }

    pub(super) fn list_ships(&self, fleet: &Fleet, objects: &mut Vec<Placed>) {
        for flight in self.ships(fleet) {
            let shape = fleet.shape(flight);
            objects.push(Placed {
                group: shape.group,
                offset: [0, 1].map(|axis| flight.place[axis] - shape.way[axis] - self.origin[axis]),
                generation: self.generation() as i64 - (shape.leaps * LEAP) as i64,
            });
        }
    }

    /// Lifts what has changed in each window, if that is a known ship.
    pub(super) fn lift_lone_ships(&mut self, fleet: &mut Fleet, kernel: &Kernel) {
        for (Window { corner, .. }, leapt) in kernel.windows.iter().zip(&kernel.leapt) {
            if let Some((x, y)) = leapt.changed.members().next().filter(|_| leapt.may_hold_ship) {
                self.lift_ship_at([corner.x + x, corner.y + y], fleet, kernel, None);
            }
        }
    }

    #[inline(always)]
    pub(super) fn lift_ships_at_rim(
        &mut self,
        fleet: &mut Fleet,
        kernel: &Kernel,
        namer: &mut dyn Namer,
    ) -> Result<(), Overflow> {
        if !self.reach.is_near_edge(RIM) {
            return Ok(());
        }
        for block in self.changed.near_edge(RIM) {
            self.lift_ship_at(block, fleet, kernel, Some(namer));
        }
        if self.changed.near_edge(MARGIN).is_empty() { Ok(()) } else { Err(Overflow) }
    }

    /// Lifts the cells round a block if they are a ship, with a ring of empty and unchanged blocks
    /// about them. Unknown ships are learnt only if there is a namer to name them.
    fn lift_ship_at(
        &mut self,
        [x, y]: [usize; 2],
        fleet: &mut Fleet,
        kernel: &Kernel,
        namer: Option<&mut dyn Namer>,
    ) -> Option<()> {
        let corner = Corner { x: x.saturating_sub(3), y: y.saturating_sub(3) };
        let (lines, occupied) = kernel.load(&self.field, corner);
        let busy = Square(occupied.0 | self.changed.square(corner).0);
        let seed = Square::single(x - corner.x, y - corner.y);
        let island = busy.island_of(Square(seed.0 & busy.0));
        if island.0 == 0 || !island.is_within(Square::CORE) {
            return None;
        }

        let masks = island.cells();
        let rows = island.0.trailing_zeros() as usize / 8 * BLOCK..(island.0.ilog2() as usize / 8 + 1) * BLOCK;
        let [left, top] = fleet.candidate.cut(rows, |y| lines[y % 8][y / 8] & masks[y / 8])?;
        let shape = match fleet.find() {
            Some(shape) => shape,
            None => fleet.learn(kernel, namer?)?,
        };
        let flight = Flight { shape, place: [(corner.x * BLOCK) as i64 + left, (corner.y * BLOCK) as i64 + top] };
        if self.ships(fleet).any(|other| fleet.may_meet(flight, other)) {
            return None;
        }

        self.flip(flight, fleet);
        self.changed.remove(corner, island);
        self.flights.push(flight);
        Some(())
    }

    /// Puts back every ship that something may touch during the next leap.
    #[inline(always)]
    pub(super) fn land_ships(&mut self, fleet: &Fleet) -> Result<(), Overflow> {
        let mut index = 0;
        loop {
            if !self.departed.flights.is_empty() && self.departed.reach != self.reach {
                self.recall_ships(fleet);
            }
            let Some(&flight) = self.flights.get(index) else { return Ok(()) };
            let area = area(self.reach);
            if fleet.has_left(flight, area) {
                self.departed.reach = self.reach;
                self.departed.flights.push((self.flights.swap_remove(index), self.leaps));
            } else if self.is_threatened(fleet.sweep(flight), area) {
                self.flights.swap_remove(index);
                self.land(flight, fleet)?;
                // It may disturb its surroundings, which may bring down another.
                index = 0;
            } else {
                index += 1;
            }
        }
    }

    fn recall_ships(&mut self, fleet: &Fleet) {
        let area = area(self.reach);
        self.departed.reach = self.reach;
        self.departed.flights.retain_mut(|(flight, since)| {
            if !fleet.has_left(*flight, area) {
                (*flight, *since) = (fleet.after(*flight, self.leaps - *since), self.leaps);
            }
            let has_left = fleet.has_left(*flight, area);
            self.flights.extend((!has_left).then_some(*flight));
            has_left
        });
    }

    fn land(&mut self, flight: Flight, fleet: &Fleet) -> Result<(), Overflow> {
        let blocks = fleet.shape(flight).bitmap.bounds(flight.place).map(|ends| ends.map(|at| at >> 3));
        if blocks.as_flattened().iter().any(|block| !(MARGIN as i64..(BLOCKS - MARGIN) as i64).contains(block)) {
            self.flights.push(flight);
            return Err(Overflow);
        }
        let [columns, rows] = blocks.map(|ends| ends.map(|at| at as usize));
        self.changed.add_rectangle(columns, rows);
        self.reach.add_rectangle(columns, rows);
        self.flip(flight, fleet);
        Ok(())
    }

    /// Beyond a leap's reach from the changed blocks, the field repeats every two generations, so its
    /// live cells there stay within one cell of where they are now.
    #[inline(always)]
    fn is_threatened(&self, sweep: Bounds, area: Bounds) -> bool {
        let Some(exposed) = surroundings(sweep, CONTACT + LEAP as i64, area) else { return false };
        let in_blocks = |[first, last]: [usize; 2]| [first / BLOCK, last / BLOCK];
        if self.changed.has_any(in_blocks(exposed[0]), in_blocks(exposed[1])) {
            return true;
        }
        let Some([[left, right], [top, bottom]]) = surroundings(sweep, CONTACT + 1, area) else { return false };
        for x in (left..right + 1).step_by(64) {
            if self.field.any_rows(x, top, bottom) & low_bits(right + 1 - x) != 0 {
                return true;
            }
        }
        false
    }

    /// Takes a ship's cells out of the field, or puts them in.
    fn flip(&mut self, flight: Flight, fleet: &Fleet) {
        let [x, y] = flight.place.map(|at| at as usize);
        for (y, &row) in (y..).zip(&fleet.shape(flight).bitmap.rows) {
            self.field.flip(x, y, row);
        }
        self.transfers += 1;
    }
}

/// What holds every cell that has been alive in the field, or may be during the next leap.
#[inline(always)]
fn area(reach: Reach) -> Bounds {
    let in_cells = |[first, last]: [usize; 2]| [((first - 1) * BLOCK) as i64, ((last + 2) * BLOCK - 1) as i64];
    let [columns, rows] = reach.bounds();
    [in_cells(columns), in_cells(rows)]
}
