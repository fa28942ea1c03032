//! Cells that repeat: a [`Cycle`] is their shape through one period, and an [`Orbit`] is a cycle at a place and time.

use std::sync::{Arc, OnceLock};

use num_integer::Integer;

use super::cells::{self, Cell};
use super::stepper::Time;
use crate::model::fate::Kind;

/// A cell's coordinates along the four directions in which a [`Hull`] is bounded.
pub(crate) fn projections(Cell { x, y, .. }: Cell) -> [i64; 4] {
    [x, y, x + y, x - y]
}

/// So many cells in so many generations, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Velocity {
    pub(crate) cells: Cell,
    pub(crate) generations: Time,
}

impl Velocity {
    pub(crate) fn new(cells: Cell, generations: Time) -> Self {
        let common = generations.gcd(&cells.x).gcd(&cells.y);
        Self { cells: Cell::new((cells.x / common, cells.y / common)), generations: generations / common }
    }
}

/// An octagon that glides at a steady speed. At generation 0 it spans `least` to `most` in each of the [`projections`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull {
    pub(crate) least: [i64; 4],
    pub(crate) most: [i64; 4],
    pub(crate) velocity: Velocity,
}

impl Hull {
    /// The least hull that holds these phases, of which the first is that of generation `start`.
    pub(crate) fn around(phases: impl Iterator<Item: AsRef<[Cell]>>, start: Time, velocity: Velocity) -> Self {
        let mut hull = Self { least: [i64::MAX; 4], most: [i64::MIN; 4], velocity };
        for (time, phase) in (start..).zip(phases) {
            for direction in 0..4 {
                let (down, up) = hull.glide(direction, time);
                for &cell in phase.as_ref() {
                    hull.least[direction] = hull.least[direction].min(projections(cell)[direction] - up);
                    hull.most[direction] = hull.most[direction].max(projections(cell)[direction] - down);
                }
            }
        }
        hull
    }

    /// How far it has glided along a direction by `time`, rounded down and up.
    fn glide(&self, direction: usize, time: Time) -> (i64, i64) {
        let (speed, generations) = (projections(self.velocity.cells)[direction], self.velocity.generations);
        let (periods, rest) = time.div_mod_floor(&generations);
        let (whole, part) = (speed * rest).div_mod_floor(&generations);
        (periods * speed + whole, periods * speed + whole + i64::from(part != 0))
    }

    /// Grows to hold another hull of the same velocity.
    pub(crate) fn include(&mut self, other: &Self) {
        for direction in 0..4 {
            self.least[direction] = self.least[direction].min(other.least[direction]);
            self.most[direction] = self.most[direction].max(other.most[direction]);
        }
    }

    /// The hull of the same thing, placed `by` further on and `delay` generations later.
    pub(crate) fn moved(&self, by: Cell, delay: Time) -> Self {
        let mut moved = *self;
        for (direction, distance) in projections(by).into_iter().enumerate() {
            let (down, up) = if self.velocity.cells == Cell::ZERO { (0, 0) } else { self.glide(direction, delay) };
            moved.least[direction] += distance - up;
            moved.most[direction] += distance - down;
        }
        moved
    }
}

/// The phases of some cells that come back, in place or moved. The first cell of the first phase is (0, 0).
#[derive(Debug)]
pub(crate) struct Cycle {
    pub(crate) phases: Vec<Vec<Cell>>,
    pub(crate) displacement: Cell,
    /// 1 if the first phase stands on the background of the odd generations, and that differs from the even ones'.
    pub(super) parity: Time,
    hull: Hull,
    /// How it splits, once that has been tried.
    pub(super) split: OnceLock<Split>,
    pub(crate) apgcode: OnceLock<String>,
}

/// The outcome of trying to split a cycle.
#[derive(Debug)]
pub(crate) enum Split {
    /// It splits into these, as at generation `parity`.
    Pieces(Vec<Orbit>),
    OneObject,
    /// It is too large, or there were too many ways to try.
    Unknown,
}

impl Cycle {
    pub(crate) fn new(phases: Vec<Vec<Cell>>, displacement: Cell, parity: Time) -> Self {
        let hull = Hull::around(phases.iter(), 0, Velocity::new(displacement, phases.len() as Time));
        Self { phases, displacement, parity, hull, split: OnceLock::new(), apgcode: OnceLock::new() }
    }

    pub(crate) fn period(&self) -> Time {
        self.phases.len() as Time
    }
}

/// Cells that repeat, with their place in every generation, past and future. It is cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub(crate) cycle: Arc<Cycle>,
    /// At generation `start` it is in its first phase, with its first cell at `origin`.
    pub(super) origin: Cell,
    pub(crate) start: Time,
}

impl Orbit {
    pub(crate) fn period(&self) -> u64 {
        self.cycle.phases.len() as u64
    }

    /// How far right and down it moves in a period.
    pub(crate) fn displacement(&self) -> (i64, i64) {
        self.cycle.displacement.pair()
    }

    pub(crate) fn kind(&self) -> Kind {
        Kind::of_cycle(self.period(), self.displacement(), false)
    }

    /// Whether it has been proved that it cannot be split.
    pub(crate) fn is_one_object(&self) -> bool {
        matches!(self.cycle.split.get(), Some(Split::OneObject))
    }

    /// Its cells in a generation, in row order.
    pub(crate) fn cells_at(&self, time: Time) -> Vec<Cell> {
        let (phase, offset) = self.phase_at(time);
        cells::shifted(phase, offset)
    }

    /// The same thing, `by` further right and down and `delay` generations later. Under a flashing
    /// background the delay must be even.
    pub(crate) fn moved(&self, by: (i64, i64), delay: Time) -> Self {
        Self { cycle: Arc::clone(&self.cycle), origin: self.origin + Cell::new(by), start: self.start + delay }
    }

    /// Its phase in a generation, and what must be added to those cells to put them in place.
    pub(crate) fn phase_at(&self, time: Time) -> (&[Cell], Cell) {
        let (periods, phase) = (time - self.start).div_mod_floor(&self.cycle.period());
        (&self.cycle.phases[phase as usize], self.origin + self.cycle.displacement * periods)
    }

    pub(crate) fn velocity(&self) -> Velocity {
        self.cycle.hull.velocity
    }

    /// An octagon that holds it in every generation.
    pub(crate) fn hull(&self) -> Hull {
        self.cycle.hull.moved(self.origin, self.start)
    }
}

/// The cells of all the orbits in a generation, in row order.
pub(crate) fn cells_at<'a>(orbits: impl IntoIterator<Item = &'a Orbit>, time: Time) -> Vec<Cell> {
    let mut all = Vec::new();
    for orbit in orbits {
        let (phase, offset) = orbit.phase_at(time);
        all.extend(phase.iter().map(|&cell| cell + offset));
    }
    cells::sorted(all)
}

/// The least common multiple of a period and those of the orbits, if it fits.
pub(crate) fn common_period<'a>(first: Time, orbits: impl IntoIterator<Item = &'a Orbit>) -> Option<Time> {
    let mut periods = orbits.into_iter().map(|orbit| orbit.cycle.period());
    periods.try_fold(first, |common, period| (common / common.gcd(&period)).checked_mul(period))
}
