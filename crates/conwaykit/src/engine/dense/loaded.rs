//! A grid that stays in the dense engine between steps.

use std::ops::Range;

use num_bigint::BigUint;

use super::Dense;
use super::cycles::run;
use crate::model::grid::Grid;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

/// A grid whose cells are in the form in which they are advanced.
pub(crate) struct LoadedGrid {
    dense: Dense,
    size: Vec<usize>,
    topology: Topology,
    rule: Rule,
    generation: BigUint,
}

impl LoadedGrid {
    pub(crate) fn new(grid: &Grid, options: &Options) -> Result<Self> {
        Ok(Self {
            dense: Dense::new(grid, u64::MAX, 1, options)?,
            size: grid.size.clone(),
            topology: grid.topology,
            rule: grid.rule.clone(),
            generation: grid.generation.clone(),
        })
    }

    pub(crate) fn size(&self) -> &[usize] {
        &self.size
    }

    pub(crate) fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// As [`Grid::advance`].
    pub(crate) fn advance(&mut self, generations: &BigUint, options: &Options) -> Result<()> {
        run(&mut self.dense, self.size.iter().product(), generations, &mut self.generation, options)
    }

    /// A copy of the cells.
    pub(crate) fn grid(&self) -> Result<Grid> {
        let mut grid = Grid::new(&self.size)?.with_rule(self.rule.clone())?;
        (grid.topology, grid.generation) = (self.topology, self.generation.clone());
        self.dense.export_to(&mut grid);
        Ok(grid)
    }

    pub(crate) fn population(&self) -> u64 {
        self.dense.population()
    }

    /// The rows and the columns of a 2-D grid from the first live cell to the last, if there is one.
    /// The outer `Option` is empty if a copy of the cells would tell as quickly.
    pub(crate) fn occupied(&self) -> Option<Option<[Range<usize>; 2]>> {
        self.dense.occupied()
    }

    /// Some rows and columns of a 2-D grid, unless a copy of all the cells would be as quick.
    pub(crate) fn part(&self, part: [Range<usize>; 2]) -> Option<Grid> {
        let mut grid = Grid::new(&[part[0].len(), part[1].len()]).ok()?;
        self.dense.export_part(&part, grid.bits.words_mut()).then_some(grid)
    }
}
