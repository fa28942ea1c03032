//! Any 2-D universe as cells of the plane, so that objects and parts can be looked for in it.

use super::cells::{self, Cell};
use crate::model::{Area, Pattern, Topology, Universe};
use crate::runtime::{Error, Options, Result};

pub(crate) enum Border {
    None,
    Wall(Area),
    /// The cells are repeated for a margin all round the area.
    Seam(Area),
}

/// The cells and their border. A torus is unrolled for `margin` cells beyond each edge, so that what lies across a seam is whole.
pub(crate) fn unroll(universe: &Universe, margin: i64, options: &Options) -> Result<(Vec<Cell>, Border)> {
    let grid = match (universe, universe.topology()) {
        (Universe::Pattern(pattern), Topology::Plane) => {
            return Ok((cells::of_pattern(pattern, options)?, Border::None));
        }
        (Universe::Grid(grid), Topology::Torus | Topology::Box) if grid.size().len() == 2 => grid,
        _ => {
            return Err(Error::unsupported(
                "objects are looked for only on the plane, or on a torus or box with two axes: move the cells to one of those",
            ));
        }
    };
    if grid.rule().has_b0() {
        return Err(Error::unsupported("under a rule with birth on 0, objects are looked for only on the plane"));
    }
    let cells = cells::of_pattern(&Pattern::from_grid(grid)?, options)?;
    let size = Cell::new((grid.size()[1] as i64, grid.size()[0] as i64));
    let area = Area::default().middle(size.x, size.y);
    if grid.topology() == Topology::Box {
        return Ok((cells, Border::Wall(area)));
    }
    let (wide, across, down) = (area.grown(margin), margin / size.x + 1, margin / size.y + 1);
    let copies = ((size.x + 2 * margin) / size.x + 1) as u128 * ((size.y + 2 * margin) / size.y + 1) as u128;
    options.check_memory(copies * size_of_val(&cells[..]) as u128, "unrolling the torus")?;
    let mut unrolled = Vec::new();
    for y in -down..=down {
        for x in -across..=across {
            let by = Cell::new((x * size.x, y * size.y));
            unrolled.extend(cells.iter().map(|&cell| cell + by).filter(|&cell| wide.has(cell.pair())));
        }
    }
    Ok((cells::sorted(unrolled), Border::Seam(area)))
}
