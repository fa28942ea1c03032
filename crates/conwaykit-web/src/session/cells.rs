//! The cells on show, which are a pattern's, a grid's, or those of one slice of a grid.

use conwaykit::{Edges, Grid, Options, Pattern, Topology, Universe};

use crate::protocol::Extent;
use crate::refusal::Result;

impl Extent {
    pub(crate) fn of(universe: &Universe) -> Self {
        if let Some(walls) = universe.walls() {
            return Self { rows: walls.height.try_into().ok(), columns: walls.width.try_into().ok() };
        }
        let (Topology::Tube { edges, across } | Topology::Strip { edges, across }) = universe.topology() else {
            return Self { rows: None, columns: None };
        };
        match edges {
            Edges::TopBottom => Self { rows: Some(across), columns: None },
            Edges::LeftRight => Self { rows: None, columns: Some(across) },
        }
    }
}

/// The same space and rule with no live cell, at generation 0.
pub(crate) fn emptied(universe: &Universe) -> Result<Universe> {
    let empty: Universe = match universe.size() {
        Some(size) => Grid::new(size)?.with_topology(universe.topology())?.into(),
        None => Pattern::new().with_topology(universe.topology())?.into(),
    };
    Ok(empty.with_rule(universe.rule().clone())?)
}

/// The cells on show, on the plane and in the same places.
pub(crate) fn shown(universe: &Universe, slice: &[usize]) -> Result<Pattern> {
    let cells = match universe {
        Universe::Grid(grid) if grid.size().len() != 2 => Pattern::from_grid(&grid.slice(slice)?)?,
        flat => flat.to_pattern()?,
    };
    Ok(cells.with_topology(Topology::Plane)?)
}

/// The universe with other cells on show, which must lie within its edges.
pub(crate) fn showing(universe: &Universe, slice: &[usize], cells: Pattern, options: &Options) -> Result<Universe> {
    let (Universe::Grid(grid), Some(walls)) = (universe, universe.walls()) else {
        let cells = cells.with_rule(universe.rule().clone())?.with_generation(universe.generation().clone());
        return Ok(cells.with_topology(universe.topology())?.into());
    };
    let mut grid = grid.clone();
    grid.set_slice(slice, &cells.to_grid(&walls, options)?)?;
    Ok(grid.into())
}
