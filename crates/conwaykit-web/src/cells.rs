//! Editing the cells on show, which are a pattern's, a grid's, or those of one slice of a grid.

use conwaykit::{BigInt, BigUint, Edges, Grid, Options, Pattern, Rect, Topology, Universe};

use crate::protocol::{Extent, Point};
use crate::refusal::{Refusal, Result};

impl Extent {
    pub(crate) fn of(universe: &Universe) -> Self {
        let (rows, columns) = match (universe.size(), universe.topology()) {
            (Some(&[.., rows, columns]), _) => (Some(rows), Some(columns)),
            (Some(&[columns]), _) => (Some(1), Some(columns)),
            (_, Topology::Tube { edges, across } | Topology::Strip { edges, across }) => match edges {
                Edges::TopBottom => (Some(across), None),
                Edges::LeftRight => (None, Some(across)),
            },
            _ => (None, None),
        };
        Self { rows, columns }
    }

    /// The part of `area` where cells exist.
    pub(crate) fn clipped(self, area: &Rect) -> Rect {
        let span = |extent: Option<usize>, start: &BigInt, length: &BigUint| {
            extent.map_or_else(|| (start.clone(), length.clone()), |extent| (first_cell(extent), extent.into()))
        };
        let ((x, width), (y, height)) =
            (span(self.columns, &area.x, &area.width), span(self.rows, &area.y, &area.height));
        area.intersection(&Rect { x, y, width, height })
    }

    /// The least shift that brings all of `area` within the edges.
    pub(crate) fn shift_inside(self, area: &Rect) -> Result<[BigInt; 2]> {
        let along = |extent: Option<usize>, start: &BigInt, length: &BigUint| {
            let Some(extent) = extent else { return Some(BigInt::ZERO) };
            let slack = extent.checked_sub(length.try_into().ok()?)?;
            Some(start.clone().clamp(first_cell(extent), first_cell(extent) + slack) - start)
        };
        match (along(self.columns, &area.x, &area.width), along(self.rows, &area.y, &area.height)) {
            (Some(x), Some(y)) => Ok([x, y]),
            _ => Err(Refusal::new(format_args!("{}x{} cells do not fit between the edges", area.height, area.width))),
        }
    }
}

/// The coordinate at which an axis starts, since grids are centred on the origin.
fn first_cell(extent: usize) -> BigInt {
    -BigInt::from(extent / 2)
}

/// The cells on show, on the plane and in the same places.
pub(crate) fn shown(universe: &Universe, slice: &[usize]) -> Result<Pattern> {
    Ok(match universe {
        Universe::Pattern(pattern) => pattern.clone().with_topology(Topology::Plane)?,
        Universe::Grid(grid) if grid.size().len() == 2 => Pattern::from_grid(grid)?,
        Universe::Grid(grid) => Pattern::from_grid(&grid.slice(slice)?)?,
    })
}

/// The universe with other cells on show, which must lie within its edges.
pub(crate) fn showing(universe: &Universe, slice: &[usize], cells: Pattern, options: &Options) -> Result<Universe> {
    let Universe::Grid(grid) = universe else {
        let cells = cells.with_rule(universe.rule().clone())?.with_generation(universe.generation().clone());
        return Ok(cells.with_topology(universe.topology())?.into());
    };
    let Extent { rows, columns } = Extent::of(universe);
    let [rows, columns] = [rows, columns].map(|extent| extent.unwrap_or(1));
    let whole = Rect::new(first_cell(columns), first_cell(rows), columns, rows);
    let mut grid = grid.clone();
    grid.set_slice(slice, &cells.to_grid(&whole, options)?)?;
    Ok(grid.into())
}

/// The universe with these cells alive or dead. Those beyond its edges are ignored.
pub(crate) fn painted(universe: &Universe, slice: &[usize], cells: &[Point], alive: bool) -> Result<Universe> {
    match universe {
        Universe::Grid(grid) => {
            let mut grid = grid.clone();
            for cell in cells {
                if let Some(place) = place_in(&grid, slice, cell) {
                    grid.set(&place, alive)?;
                }
            }
            Ok(grid.into())
        }
        Universe::Pattern(pattern) => {
            let stroke = stroke(cells)?;
            Ok(if alive { pattern.union(&stroke)? } else { pattern.difference(&stroke) }.into())
        }
    }
}

fn place_in(grid: &Grid, slice: &[usize], cell: &Point) -> Option<Vec<usize>> {
    let along = |at: &BigInt, extent: usize| usize::try_from(at + extent / 2).ok().filter(|&at| at < extent);
    match *grid.size() {
        [.., rows, columns] => Some([slice, &[along(&cell.y.0, rows)?, along(&cell.x.0, columns)?]].concat()),
        _ => along(&cell.y.0, 1).and(along(&cell.x.0, grid.size()[0])).map(|column| vec![column]),
    }
}

/// Cells that may be anywhere, but are near one another.
fn stroke(cells: &[Point]) -> Result<Pattern> {
    let Some(Point { x, y }) = cells.first() else { return Ok(Pattern::new()) };
    let offset = |cell: &Point| Some(((&cell.x.0 - &x.0).try_into().ok()?, (&cell.y.0 - &y.0).try_into().ok()?));
    let offsets: Option<Vec<(i64, i64)>> = cells.iter().map(offset).collect();
    let offsets = offsets.ok_or_else(|| Refusal::new("the cells of a stroke are too far apart"))?;
    Ok(Pattern::from_cells(offsets)?.shift(x.0.clone(), y.0.clone()))
}
