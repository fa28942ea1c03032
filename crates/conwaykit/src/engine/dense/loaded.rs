//! A grid that stays in the dense engine between steps.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Dense;
use crate::engine::stepper::Stepper;
use crate::model::grid::conditions::Conditions;
use crate::model::{Grid, Rect, Rule, Topology, Universe, View};
use crate::runtime::{Engine, Limit, Result};

/// Reading one cell takes about as long as exporting this many.
const EXPORTED_FOR_ONE_READ: usize = 64;

/// A grid whose cells are in the form in which they are advanced.
pub(crate) struct LoadedGrid {
    dense: Dense,
    size: Vec<usize>,
    topology: Topology,
    rule: Rule,
    conditions: Option<Arc<Conditions>>,
    generation: BigUint,
}

impl LoadedGrid {
    /// `dense` has the cells of `grid`.
    pub(crate) fn new(grid: &Grid, dense: Dense) -> Self {
        let (size, rule, generation) = (grid.size.clone(), grid.rule.clone(), grid.generation.clone());
        Self { dense, size, topology: grid.topology, rule, conditions: grid.conditions.clone(), generation }
    }

    pub(crate) fn grid(&self) -> Result<Grid> {
        let mut grid = Grid::new(&self.size)?.with_rule(self.rule.clone())?;
        (grid.topology, grid.generation) = (self.topology, self.generation.clone());
        grid.conditions.clone_from(&self.conditions);
        self.dense.export_to(&mut grid);
        Ok(grid)
    }
}

impl Stepper for LoadedGrid {
    fn engine(&self) -> Engine {
        Engine::Dense
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance_to(&mut self, target: &BigUint, limit: &Limit) -> Result<()> {
        let generations = target - &self.generation;
        self.dense.advance_by(self.size.iter().product(), &generations, &mut self.generation, limit.options())
    }

    fn snapshot(&self) -> Result<Universe> {
        self.grid().map(Universe::Grid)
    }

    fn population(&self) -> Option<BigUint> {
        Some(self.dense.population().into())
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        let Ok(size) = self.size[..].try_into() else { return Some(None) };
        let (whole, occupied) = (Rect::of_grid(size), self.dense.as_sliced()?.occupied());
        Some(
            occupied.map(|[rows, columns]| {
                Rect::new(whole.x + columns.start, whole.y + rows.start, columns.len(), rows.len())
            }),
        )
    }

    /// Reads only the cells in sight, if those are a small part of the grid.
    fn shades(&self, view: &View) -> Option<Vec<u8>> {
        let size: [usize; 2] = self.size[..].try_into().ok()?;
        let (whole, pixel) = (Rect::of_grid(size), 1usize.checked_shl(view.scale)?);
        let (width, height) = (view.width.checked_mul(pixel)?, view.height.checked_mul(pixel)?);
        let seen = whole.intersection(&Rect::new(view.x.clone(), view.y.clone(), width, height));
        if seen.is_empty() {
            return Some(vec![0; view.width * view.height]);
        }
        let (rows, columns) = (seen.height.to_usize()?, seen.width.to_usize()?);
        if rows * columns > size[0] * size[1] / EXPORTED_FOR_ONE_READ {
            return None;
        }
        let (top, left) = ((&seen.y - whole.y).to_usize()?, (&seen.x - whole.x).to_usize()?);
        let mut part = Grid::new(&[rows, columns]).ok()?;
        self.dense.as_sliced()?.export_part(&[top..top + rows, left..left + columns], part.bits.words_mut());
        let within_part = |start: &BigInt, seen: &BigInt, extent: usize| start - seen - extent / 2;
        let (x, y) = (within_part(&view.x, &seen.x, columns), within_part(&view.y, &seen.y, rows));
        Some(Universe::Grid(part).shades(&View { x, y, ..*view }))
    }
}
