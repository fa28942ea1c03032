//! The cells that a search speaks of, and the box that holds them.

use crate::model::grid::size_text;
use crate::model::{Area, Grid, Point, Rect, Universe};
use crate::runtime::{Error, Options, Result};

/// The most cells in the box, over all its generations.
const MAX_VARIABLES: u128 = 1 << 22;

/// A cell at one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) point: Point,
    pub(super) generation: usize,
}

/// Live cells, in order.
pub(super) type Cells = Vec<Point>;

fn cells_of(grid: &Grid, area: Area) -> Cells {
    let live = grid.bits().runs(0..area.cells()).flatten().map(|index| index as i64);
    sorted(live.map(|index| (area.left + index % area.width, area.top + index / area.width)))
}

/// The live cells at generations 0 to `last`: those of a grid, or those of the plane in `frame`, which cover `area`.
pub(super) fn history(
    mut cells: Universe,
    frame: &Rect,
    area: Area,
    last: usize,
    options: &Options,
) -> Result<Vec<Cells>> {
    let live = |cells: &Universe| match cells {
        Universe::Grid(grid) => Ok(cells_of(grid, area)),
        Universe::Pattern(pattern) => pattern.to_grid(frame, options).map(|grid| cells_of(&grid, area)),
    };
    let mut phases = vec![live(&cells)?];
    for _ in 0..last {
        cells.advance(1u8, options)?;
        phases.push(live(&cells)?);
    }
    Ok(phases)
}

pub(super) fn sorted(cells: impl Iterator<Item = Point>) -> Cells {
    let mut cells: Cells = cells.collect();
    cells.sort_unstable();
    cells
}

/// The rows and columns of a box that is small enough to search for so many generations.
pub(super) fn box_size(size: &[usize], generations: u64) -> Result<[usize; 2]> {
    let cells = crate::model::grid::cell_count(size)?;
    if cells as u128 * u128::from(generations) > MAX_VARIABLES {
        let (size, times) =
            (size_text(size), if generations > 1 { format!(" times {generations}") } else { String::new() });
        return Err(Error::too_large(format!(
            "a search takes at most 2^22 cells times generations, and this has a box of {size}{times}"
        )));
    }
    size.try_into()
        .map_err(|_| Error::invalid(format!("a search needs a 2-D size such as 6x12, not {}", size_text(size))))
}
