//! Lifting ships out of the field, and putting them back before anything can touch them.

use super::Arena;
use super::blocks::{BLOCK, BLOCKS, Corner, Reach, Square};
use super::cover::Window;
use super::namer::Namer;
use super::ships::{Bounds, CONTACT, Fleet, Flight};
use super::windows::LEAP;

/// A window in which more blocks change is not worth searching for a ship.
const MOST_CHANGED_BY_SHIPS: u32 = 6;
/// Away from the rim, ships are looked for once in so many leaps.
const LEAPS_BETWEEN_SEARCHES: u64 = 3;
/// Blocks may change only this far from the arena's edge, so that windows fit round them.
const MARGIN: usize = 3;
/// The blocks of the rim, in which unknown ships are learnt.
const RIM: usize = 6;

/// The arena is too small for the soup.
pub(super) struct Overflow;

/// The part of `area` that is within `distance` of some bounds, if there is any.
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

impl Arena {
    /// Lifts out known ships that stand alone, and any ship that has come to the rim.
    pub(super) fn lift_ships(&mut self, namer: &mut dyn Namer) -> Result<(), Overflow> {
        if self.leaps.is_multiple_of(LEAPS_BETWEEN_SEARCHES) {
            for index in 0..self.windows.len() {
                let Window { corner, changed, .. } = self.windows[index];
                if changed.0.count_ones() <= MOST_CHANGED_BY_SHIPS
                    && let Some((x, y)) = changed.members().next()
                {
                    self.lift_ship_at(corner.x + x, corner.y + y, None);
                }
            }
        }
        let is_near_rim = |&Window { corner: Corner { x, y }, .. }| x.min(y) < RIM || x.max(y) + 8 > BLOCKS - RIM;
        if !self.windows.iter().any(is_near_rim) {
            return Ok(());
        }
        for (x, y) in self.changed.near_edge(RIM) {
            self.lift_ship_at(x, y, Some(namer));
        }
        if self.changed.near_edge(MARGIN).is_empty() { Ok(()) } else { Err(Overflow) }
    }

    /// Lifts the cells round a block if they are a ship, with a ring of empty and unchanged blocks
    /// about them. Unknown ships are learnt only if there is a namer to name them.
    fn lift_ship_at(&mut self, x: usize, y: usize, namer: Option<&mut dyn Namer>) -> Option<()> {
        let corner = Corner { x: x.saturating_sub(3), y: y.saturating_sub(3) };
        let (lines, occupied) = self.kernel.load(&self.field, corner);
        let busy = Square(occupied.0 | self.changed.square(corner).0);
        let seed = Square::single(x - corner.x, y - corner.y);
        let island = busy.island_of(Square(seed.0 & busy.0));
        if island.0 == 0 || !island.is_within(Square::CORE) {
            return None;
        }

        let masks = island.cells();
        let rows = island.0.trailing_zeros() as usize / 8 * BLOCK..(island.0.ilog2() as usize / 8 + 1) * BLOCK;
        let [left, top] = self.bitmap.cut(rows, |y| lines[y % 8][y / 8] & masks[y / 8])?;
        let shape = match self.fleet.find(&self.bitmap) {
            Some(shape) => shape,
            None => self.fleet.learn(&self.bitmap, &self.kernel, namer?)?,
        };
        let flight = Flight { shape, place: [(corner.x * BLOCK) as i64 + left, (corner.y * BLOCK) as i64 + top] };
        if self.flights.iter().any(|&other| self.fleet.may_meet(flight, other)) {
            return None;
        }

        self.flip(flight);
        self.changed.remove(corner, island);
        self.flights.push(flight);
        Some(())
    }

    /// Puts back every ship that something may touch during the next leap.
    pub(super) fn land_ships(&mut self) -> Result<(), Overflow> {
        // One that lands may disturb its surroundings, which may bring down another.
        while let Some(index) = self.flights.iter().position(|&flight| self.is_threatened(flight)) {
            let flight = self.flights[index];
            let blocks = self.fleet.shape(flight).bitmap.bounds(flight.place).map(|ends| ends.map(|at| at >> 3));
            if blocks.as_flattened().iter().any(|block| !(MARGIN as i64..(BLOCKS - MARGIN) as i64).contains(block)) {
                return Err(Overflow);
            }
            let [columns, rows] = blocks.map(|ends| ends.map(|at| at as usize));
            self.changed.add_rectangle(columns, rows);
            self.reach.add_rectangle(columns, rows);
            self.flip(flight);
            self.flights.swap_remove(index);
        }
        Ok(())
    }

    /// Beyond a leap's reach from the changed blocks, the field repeats every two generations, so its
    /// live cells there stay within one cell of where they are now.
    fn is_threatened(&self, flight: Flight) -> bool {
        let (sweep, area) = (self.fleet.sweep(flight), area(self.reach));
        let Some(exposed) = surroundings(sweep, CONTACT + LEAP as i64, area) else { return false };
        let in_blocks = |[first, last]: [usize; 2]| [first / BLOCK, last / BLOCK];
        if self.changed.has_any(in_blocks(exposed[0]), in_blocks(exposed[1])) {
            return true;
        }
        let Some([[left, right], [top, bottom]]) = surroundings(sweep, CONTACT + 1, area) else { return false };
        (left..=right).step_by(64).any(|x| {
            let any = (top..=bottom).fold(0, |any, y| any | self.field.row(x, y));
            any & u64::MAX >> 63usize.saturating_sub(right - x) != 0
        })
    }

    /// Takes a ship's cells out of the field, or puts them in.
    fn flip(&mut self, flight: Flight) {
        let [x, y] = flight.place.map(|at| at as usize);
        for (y, &row) in (y..).zip(&self.fleet.shape(flight).bitmap.rows) {
            self.field.flip(x, y, row);
        }
        self.transfers += 1;
    }
}

/// Whether no ship in flight will ever come near a place where the field has been alive.
pub(super) fn have_left(flights: &[Flight], fleet: &Fleet, reach: Reach) -> bool {
    let area = area(reach);
    flights.iter().all(|&flight| fleet.has_left(flight, area))
}

/// What holds every cell that has been alive in the field, or may be during the next leap.
fn area(reach: Reach) -> Bounds {
    let in_cells = |[first, last]: [usize; 2]| [((first - 1) * BLOCK) as i64, ((last + 2) * BLOCK - 1) as i64];
    let [columns, rows] = reach.bounds();
    [in_cells(columns), in_cells(rows)]
}
