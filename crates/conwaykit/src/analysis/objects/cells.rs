//! Cells as a plain list in row order, which is the cheapest form for the small, sparse groups that objects are.

use std::ops::{Add, Mul, Sub};

use num_traits::ToPrimitive;

use crate::model::pattern::StateCanvas;
use crate::model::{Area, Orientation, Pattern, Rule};
use crate::runtime::{Error, Options, Result};

/// Coordinates stay within 2^this of the origin, so that their sums and differences cannot overflow.
const MAX_COORDINATE_BITS: u64 = 59;
/// About how many bytes the analysis needs for each live cell, in all its lists.
const BYTES_PER_CELL: u128 = 160;

/// A cell, a place, or the way from one place to another. They sort in row order. A cell that is moved keeps its age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) y: i64,
    pub(crate) x: i64,
    /// For how many generations it has been dying, under a Generations rule. That is its state less one.
    pub(crate) age: u8,
}

impl Cell {
    pub(crate) const ZERO: Self = Self { y: 0, x: 0, age: 0 };

    pub(crate) fn new((x, y): (i64, i64)) -> Self {
        Self { y, x, age: 0 }
    }

    pub(crate) fn pair(self) -> (i64, i64) {
        (self.x, self.y)
    }

    pub(crate) fn place(self) -> Self {
        Self { age: 0, ..self }
    }

    pub(crate) fn oriented(self, orientation: Orientation) -> Self {
        Self { age: self.age, ..Self::new(orientation.apply(self.pair())) }
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { y: self.y + other.y, x: self.x + other.x, ..self }
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { y: self.y - other.y, x: self.x - other.x, ..self }
    }
}

impl Mul<i64> for Cell {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        Self { y: self.y * times, x: self.x * times, ..self }
    }
}

/// The cells in row order, each once.
pub(crate) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

pub(crate) fn shifted(cells: &[Cell], by: Cell) -> Vec<Cell> {
    cells.iter().map(|&cell| cell + by).collect()
}

pub(crate) fn contains(cells: &[Cell], cell: Cell) -> bool {
    cells.binary_search(&cell).is_ok()
}

/// How far `later` lies from `earlier`, if it is the same but for that. Neither may be empty.
pub(crate) fn displacement(earlier: &[Cell], later: &[Cell]) -> Option<Cell> {
    if earlier.len() != later.len() {
        return None;
    }
    let by = later[0].place() - earlier[0];
    earlier.iter().zip(later).all(|(&from, &to)| from + by == to).then_some(by)
}

/// The smallest rectangle that holds the cells.
pub(crate) fn bounds(cells: &[Cell]) -> Area {
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else { return Area::default() };
    let left = cells.iter().map(|cell| cell.x).min().unwrap_or(0);
    let right = cells.iter().map(|cell| cell.x).max().unwrap_or(0);
    Area::between((left, first.y), (right + 1, last.y + 1))
}

/// A pattern's cells. It refuses those that are too many for the memory or too far from the origin.
pub(crate) fn of_pattern(pattern: &Pattern, options: &Options) -> Result<Vec<Cell>> {
    let Some(bounds) = pattern.bounding_box() else { return Ok(Vec::new()) };
    if bounds.start().iter().chain(&bounds.end()).any(|edge| edge.bits() > MAX_COORDINATE_BITS) {
        return Err(Error::too_large(format!(
            "the pattern is {bounds}, but objects are looked for only within 2^{MAX_COORDINATE_BITS} cells of the origin"
        )));
    }
    let population = pattern.population();
    let bytes = population.to_u128().unwrap_or(u128::MAX).saturating_mul(BYTES_PER_CELL);
    options.check_memory(bytes, format_args!("looking for objects among {population} cells"))?;
    pattern.map_cells(|place, state| Cell { age: state - 1, ..Cell::new(place) })
}

/// The cells on the plane, under a rule that has their states.
pub(crate) fn to_pattern(cells: &[Cell], rule: &Rule) -> Result<Pattern> {
    let mut canvas = StateCanvas::new(&Options::new());
    cells.iter().try_for_each(|cell| canvas.add_run(cell.x, cell.y, 1, cell.age + 1))?;
    canvas.finish()?.with_rule(rule.clone())
}
