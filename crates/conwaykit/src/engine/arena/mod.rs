//! The arena: an engine for one small soup at a time, which works only where something happens.
//!
//! The cells lie in a small field, and advance in *leaps* of six generations. The arena knows which
//! blocks of 8×8 cells differ from two generations before. Only those and their neighbours can change
//! during a leap, so only they are covered with windows, which are placed afresh each time.
//!
//! A spaceship that stands alone is lifted out of the field and moved by arithmetic. Before every
//! leap its path is checked, and it is put back if anything could touch it, so no cell is ever wrong.
//!
//! The soup has settled when the field repeats and every ship has left for good. One that outgrows
//! the field or takes too long is handed back as it stands.

mod ash;
mod blocks;
mod cover;
mod field;
mod flights;
mod namer;
mod repeats;
mod ships;
mod windows;

use crate::model::grid::bits::set_bits;
use crate::model::rule::Table;
use crate::runtime::simd::Level;
use ash::{Counter, Settled};
use blocks::{BLOCK, BLOCKS, BlockMap, Reach};
use cover::Window;
use field::Field;
use flights::{Overflow, have_left};
pub(crate) use namer::{Namer, Species};
use repeats::Repeats;
use ships::{Bitmap, Fleet, Flight};
use windows::{Kernel, LEAP};

/// The column and the row of the field in which a soup's top left cell goes.
const ORIGIN: usize = BLOCKS * BLOCK / 2 - BLOCK;

pub(crate) struct Arena {
    kernel: Kernel,
    field: Box<Field>,
    /// Room for a copy of the field.
    earlier: Box<Field>,
    reach: Reach,
    /// The blocks that differ from two generations before.
    changed: BlockMap,
    /// Those of the last leap.
    windows: Vec<Window>,
    leaps: u64,
    repeats: Repeats,
    fleet: Fleet,
    flights: Vec<Flight>,
    /// How many times a ship has been lifted or has landed.
    transfers: u64,
    /// Room for the cells that may be a ship.
    bitmap: Bitmap,
    counter: Counter,
}

/// How a run in the arena ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// The objects have been listed. The soup's lifespan is no more than `by`, and its field has this period.
    Settled { by: u64, period: usize },
    /// It has reached its limit, or the arena can do no more for it.
    Stopped,
}

impl Arena {
    /// An arena for a rule, as its tables for even and odd generations. Neither has birth on 0.
    pub(crate) fn new(tables: &[Table; 2], level: Level) -> Self {
        let mut reach = Reach::default();
        reach.add_rectangle([1, 1], [1, 1]);
        Self {
            kernel: Kernel::new(tables, level),
            field: Box::default(),
            earlier: Box::default(),
            reach,
            changed: BlockMap::new(),
            windows: Vec::new(),
            leaps: 0,
            repeats: Repeats::default(),
            fleet: Fleet::default(),
            flights: Vec::new(),
            transfers: 0,
            bitmap: Bitmap::default(),
            counter: Counter::default(),
        }
    }

    /// Runs a soup, given as its rows with the leftmost cell lowest, for at most `limit` generations.
    /// If it settles, its objects replace those in the list.
    pub(crate) fn run(
        &mut self,
        soup: &[u32; 32],
        limit: u64,
        namer: &mut dyn Namer,
        objects: &mut Vec<Species>,
    ) -> End {
        self.start(soup);
        let Ok(Some((period, by))) = self.settle(limit / LEAP as u64, namer) else { return End::Stopped };
        objects.clear();
        for &flight in &self.flights {
            objects.extend(&self.fleet.shape(flight).objects);
        }
        let ash = Settled { field: &mut self.field, reach: self.reach, period, kernel: &self.kernel };
        match self.counter.count(ash, namer, objects) {
            Some(()) => End::Settled { by, period },
            None => End::Stopped,
        }
    }

    /// Whether it is certain that a soup has settled by some generation, given the period of its field in the end.
    /// A long period is noticed so late that the bound from a run says little.
    pub(crate) fn has_settled_by(&mut self, soup: &[u32; 32], by: u64, period: usize, namer: &mut dyn Namer) -> bool {
        self.start(soup);
        let leaps = by / LEAP as u64;
        match self.settle(leaps, namer) {
            Ok(None) => (*self.earlier).clone_from(&self.field),
            outcome => return outcome.is_ok(),
        }
        let transfers = self.transfers;
        matches!(self.settle(leaps + period.div_ceil(LEAP) as u64, namer), Ok(None))
            && transfers == self.transfers
            && self.earlier.equals(&self.field, self.reach)
            && have_left(&self.flights, &self.fleet, self.reach)
    }

    /// The generation that the last run reached, which is even.
    pub(crate) fn generation(&self) -> u64 {
        self.leaps * LEAP as u64
    }

    /// The (x, y) of every cell in that generation, from the soup's top left.
    pub(crate) fn cells(&self) -> Vec<(i64, i64)> {
        let mut cells = Vec::new();
        let [[left, right], [top, bottom]] = self.reach.bounds();
        for y in top * BLOCK..(bottom + 1) * BLOCK {
            for strip in left / 8..=right / 8 {
                cells.extend(set_bits(self.field.word(strip, y)).map(|x| ((64 * strip + x) as i64, y as i64)));
            }
        }
        for &flight in &self.flights {
            cells.extend(self.fleet.shape(flight).bitmap.cells(flight.place));
        }
        cells.into_iter().map(|(x, y)| (x - ORIGIN as i64, y - ORIGIN as i64)).collect()
    }

    fn start(&mut self, soup: &[u32; 32]) {
        self.field.clear(self.reach);
        self.changed.clear();
        self.windows.clear();
        self.flights.clear();
        self.fleet.forget_if_full();
        self.repeats.forget();
        self.leaps = 0;
        for (y, &row) in (ORIGIN..).zip(soup) {
            self.field.flip(ORIGIN, y, row.into());
        }
        let width = soup.iter().fold(1, |any, row| any | row).ilog2() as usize + 1;
        let height = soup.iter().rposition(|&row| row != 0).unwrap_or(0) + 1;
        let [columns, rows] = [width, height].map(|cells| [ORIGIN / BLOCK, (ORIGIN + cells - 1) / BLOCK]);
        self.changed.add_rectangle(columns, rows);
        self.reach = Reach::default();
        self.reach.add_rectangle(columns, rows);
    }

    /// Leaps until the field repeats, and gives its period and the generation by which it had settled.
    fn settle(&mut self, most_leaps: u64, namer: &mut dyn Namer) -> Result<Option<(usize, u64)>, Overflow> {
        let mut last_change = 0;
        while self.leaps < most_leaps {
            self.land_ships()?;
            let is_still = self.changed.used == 0;
            if is_still && have_left(&self.flights, &self.fleet, self.reach) {
                return Ok(Some((2, last_change)));
            }

            self.leaps += 1;
            for flight in &mut self.flights {
                self.fleet.leap(flight);
            }
            if is_still {
                continue;
            }
            let hash = self.kernel.leap(&mut self.field, &mut self.changed, &mut self.reach, &mut self.windows);
            last_change = self.generation();
            self.lift_ships(namer)?;

            let transfers = self.transfers;
            let is_alone = || have_left(&self.flights, &self.fleet, self.reach);
            if let Some(leaps) = self.repeats.period(self.leaps, hash, &self.field, self.reach, transfers, is_alone) {
                return Ok(Some((leaps as usize * LEAP, last_change)));
            }
        }
        Ok(None)
    }
}
