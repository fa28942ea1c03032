//! The arena: an engine for small soups, which works only where something happens.
//!
//! A soup's cells lie in a small field, and advance in *leaps* of eight generations. The arena knows which
//! blocks of 8×8 cells differ from two generations before. Only those and their neighbours can change
//! during a leap, so only they are covered with windows, which are placed afresh each time.
//!
//! Half the time one window holds all the changes. It then goes on from leap to leap without touching the field.
//!
//! A spaceship that stands alone is lifted out of the field and moved by arithmetic. Before every
//! leap its path is checked, and it is put back if anything could touch it, so no cell is ever wrong.
//!
//! A soup has settled when its field repeats and every ship has left for good. One that outgrows
//! the field or takes too long is handed back as it stands.

mod ash;
mod blocks;
mod cover;
mod field;
mod flights;
mod namer;
mod repeats;
mod ships;
mod soup;
mod windows;

use crate::model::Grid;
use crate::model::rule::Table;
use crate::runtime::simd::{Level, dispatch};
use ash::{Counter, Settled};
pub(crate) use namer::{Group, Namer, Placed};
use ships::Fleet;
use soup::Soup;
pub(crate) use soup::{End, FARTHEST, LARGEST_START};
use windows::Kernel;
pub(crate) use windows::LEAP;

pub(crate) struct Arena {
    kernel: Kernel,
    soup: Soup,
    fleet: Fleet,
    counter: Counter,
}

impl Arena {
    /// An arena for a rule, as its tables for even and odd generations. Neither has birth on 0.
    pub(crate) fn new(tables: &[Table; 2], level: Level) -> Self {
        let kernel = Kernel::new(tables, level);
        Self { kernel, soup: Soup::default(), fleet: Fleet::default(), counter: Counter::default() }
    }

    /// Takes the cells of a 2-D grid, of which neither side may pass [`LARGEST_START`].
    pub(crate) fn start(&mut self, soup: &Grid) {
        self.soup.start([soup.size()[0], soup.size()[1]], soup.bits().words());
    }

    /// Runs the soup on, as far as generation `limit` at most.
    pub(crate) fn run(&mut self, limit: u64, namer: &mut dyn Namer) -> End {
        let Self { kernel, soup, fleet, .. } = self;
        dispatch!(kernel.level, cpu => soup.run(cpu, limit / LEAP as u64, kernel, fleet, namer))
    }

    /// Lists the objects of a soup whose field has been found to have this period, unless some cannot be split.
    pub(crate) fn list_objects(
        &mut self,
        period: usize,
        namer: &mut dyn Namer,
        objects: &mut Vec<Placed>,
    ) -> Option<()> {
        let soup = &mut self.soup;
        objects.clear();
        soup.list_ships(&self.fleet, objects);
        let (origin, generation) = (soup.origin, soup.generation() as i64);
        let ash = Settled { field: &mut soup.field, reach: soup.reach, period, origin, generation };
        self.counter.count(ash, &self.kernel, namer, objects)
    }

    /// The generation that the soup has reached, which is even.
    pub(crate) fn generation(&self) -> u64 {
        self.soup.generation()
    }

    /// The (x, y) of every cell in that generation, from the start's top left.
    pub(crate) fn cells(&self) -> Vec<(i64, i64)> {
        self.soup.cells(&self.fleet)
    }
}
