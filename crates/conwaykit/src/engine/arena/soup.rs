//! One soup in the arena: its field, what has changed there, and its ships.

use super::blocks::{BLOCK, BLOCKS, BlockMap, Reach};
use super::cover::cover;
use super::field::Field;
use super::namer::Namer;
use super::repeats::Repeats;
use super::ships::{Fleet, Flight};
use super::windows::{Kernel, LEAP};
use crate::model::grid::bits::{self, set_bits};
use crate::runtime::simd::Cpu;

/// The most rows and columns of a start, which leaves it room to spread.
pub(crate) const LARGEST_START: usize = 400;
/// No cell of the field is farther than this from the start.
pub(crate) const FARTHEST: i64 = (BLOCKS / 2 * BLOCK) as i64;
/// What has once spread too fast may well do so again within so many leaps.
const CAREFUL_LEAPS: u64 = 3;

/// How a run in the arena ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// The soup's lifespan is no more than `by`, and its field has this period.
    Settled {
        by: u64,
        period: usize,
    },
    AtLimit,
    /// The arena is too small for it.
    Overflowed,
}

/// The arena is too small for the soup.
pub(super) struct Overflow;

/// Ships that will never come near `reach`. They cost nothing until that grows.
#[derive(Default)]
pub(super) struct Departed {
    /// Each as it was at some leap.
    pub(super) flights: Vec<(Flight, u64)>,
    pub(super) reach: Reach,
}

#[derive(Default)]
pub(super) struct Soup {
    pub(super) field: Box<Field>,
    /// The column and the row of the field in which the start's top left cell went.
    pub(super) origin: [i64; 2],
    pub(super) reach: Reach,
    /// The blocks that differ from two generations before, and a hash of the cells that do.
    pub(super) changed: BlockMap,
    hash: u64,
    /// Room for the active blocks that no window covers yet. There are none between leaps.
    active: BlockMap,
    pub(super) leaps: u64,
    /// The last leap in which the field was stepped.
    last_change: u64,
    /// Until this leap, only the cores of windows are trusted.
    careful_until: u64,
    repeats: Repeats,
    /// The ships that something may yet touch, and those that are leaving.
    pub(super) flights: Vec<Flight>,
    pub(super) departed: Departed,
    /// How many times a ship has been lifted or has landed.
    pub(super) transfers: u64,
}

impl Soup {
    pub(super) fn start(&mut self, [rows, columns]: [usize; 2], cells: &[u64]) {
        self.field.clear(self.reach);
        self.changed.clear();
        self.flights.clear();
        self.departed.flights.clear();
        self.repeats.forget();
        (self.leaps, self.last_change, self.careful_until, self.hash) = (0, 0, 0, 1);

        let [left, top] = [columns, rows].map(|cells| (BLOCKS - cells.div_ceil(BLOCK)) / 2 * BLOCK);
        for x in (0..columns).step_by(64) {
            for y in 0..rows {
                self.field.flip(left + x, top + y, bits::read(cells, y * columns + x, columns - x));
            }
        }
        self.origin = [left as i64, top as i64];
        let [columns, rows] = [[left, left + columns - 1], [top, top + rows - 1]].map(|ends| ends.map(|at| at / BLOCK));
        self.changed.add_rectangle(columns, rows);
        self.reach = Reach::default();
        self.reach.add_rectangle(columns, rows);
    }

    pub(super) fn generation(&self) -> u64 {
        self.leaps * LEAP as u64
    }

    pub(super) fn cells(&self, fleet: &Fleet) -> Vec<(i64, i64)> {
        let mut cells = Vec::new();
        let [[left, right], [top, bottom]] = self.reach.bounds();
        for y in top * BLOCK..(bottom + 1) * BLOCK {
            for strip in left / 8..=right / 8 {
                cells.extend(set_bits(self.field.word(strip, y)).map(|x| ((64 * strip + x) as i64, y as i64)));
            }
        }
        for flight in self.ships(fleet) {
            cells.extend(fleet.shape(flight).bitmap.cells(flight.place));
        }
        cells.into_iter().map(|(x, y)| (x - self.origin[0], y - self.origin[1])).collect()
    }

    /// Leaps until the field repeats, or until it has made so many leaps.
    #[inline(always)]
    pub(super) fn run<C: Cpu>(
        &mut self,
        cpu: C,
        most_leaps: u64,
        kernel: &mut Kernel,
        fleet: &mut Fleet,
        namer: &mut dyn Namer,
    ) -> End {
        loop {
            if let Err(Overflow) = self.lift_ships_at_rim(fleet, kernel, namer).and_then(|()| self.land_ships(fleet)) {
                return End::Overflowed;
            }
            let (by, is_alone) = (self.last_change * LEAP as u64, self.flights.is_empty());
            if self.changed.used == 0 && is_alone {
                return End::Settled { by, period: 2 };
            }
            if self.repeats.is_due(self.leaps, self.hash)
                && let Some(leaps) =
                    self.repeats.period(self.leaps, self.hash, &self.field, self.reach, self.transfers, is_alone)
            {
                return End::Settled { by, period: leaps as usize * LEAP };
            }
            if self.leaps >= most_leaps {
                return End::AtLimit;
            }
            self.leap(cpu, if is_alone { most_leaps - self.leaps } else { 1 }, kernel, fleet);
        }
    }

    /// Makes a leap, or up to `most` if one window holds the changes throughout.
    #[inline(always)]
    fn leap<C: Cpu>(&mut self, cpu: C, most: u64, kernel: &mut Kernel, fleet: &mut Fleet) {
        let mut is_careful = self.leaps < self.careful_until;
        let leaps = loop {
            let is_whole =
                cover(cpu, &self.changed, is_careful, &mut self.active, &mut self.reach, &mut kernel.windows);
            let most = if is_whole { most.min(self.repeats.leaps_until_due(self.leaps)) } else { 1 };
            match kernel.leap(&self.field, most, self.repeats.hash) {
                0 => (is_careful, self.careful_until) = (true, self.leaps + CAREFUL_LEAPS),
                leaps => break leaps,
            }
        };
        self.leaps += leaps;
        if !kernel.windows.is_empty() {
            self.last_change = self.leaps;
        }
        for flight in &mut self.flights {
            fleet.leap(flight);
        }

        self.changed.clear();
        let (mut hash, mut may_hold_ship) = (0u64, false);
        for (window, leapt) in kernel.windows.iter().zip(&kernel.leapt) {
            let lanes = if C::LANES <= 4 && window.is_short { 4 } else { 8 };
            self.field.store(cpu, window.corner, lanes, &leapt.exact, &leapt.cells);
            self.changed.add(cpu, window.corner, leapt.changed, &leapt.changes);
            hash = hash.wrapping_add(leapt.hash);
            may_hold_ship |= leapt.may_hold_ship;
        }
        if leaps > 1 {
            self.reach.add_window(kernel.windows[0].corner, kernel.leapt[0].visited.grown());
        }
        self.hash = hash;
        if may_hold_ship {
            self.lift_lone_ships(fleet, kernel);
        }
    }
}
