//! A grid with axes that grow.
//!
//! Most of such a grid is empty, since few things travel as fast as its edges do. So only the box round the live
//! cells is stepped, within a dead border that is far enough away for a stint of generations. Then a new box is cut.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::dense::LoadedGrid;
use super::stepper::Stepper;
use crate::model::grid::growth::Frame;
use crate::model::universe::grid_view::occupied;
use crate::model::{Boundary, Grid, Universe};
use crate::runtime::{Engine, Limit, Options, Result};

/// Cutting a box takes about as long as this many generations.
const LEAST_MARGIN: usize = 32;
/// A larger box gets a margin of this share of its longest side.
const SIDES_A_MARGIN: usize = 16;

/// Loads a grid that does not grow, for about so many generations.
pub(crate) type Load = fn(&Grid, u64, &Options) -> Result<LoadedGrid>;

pub(crate) struct Growing {
    /// The grid as it was given. Frames are in its coordinates.
    start: Grid,
    load: Load,
    stint: Option<Stint>,
}

struct Stint {
    cells: LoadedGrid,
    frame: Frame,
    /// The last generation for which it has room.
    until: BigUint,
}

impl Growing {
    pub(crate) fn new(start: Grid, load: Load) -> Self {
        Self { start, load, stint: None }
    }

    pub(crate) fn grid(&self) -> Result<Grid> {
        let frame = self.start.frame_after(&(self.generation() - self.start.generation()))?;
        let (cells, origin) = self.cells()?;
        Ok(self.moved(cells, &origin, &frame)?.growing_again(self.start.topology()))
    }

    /// The cells in hand, and where they lie.
    fn cells(&self) -> Result<(Grid, Frame)> {
        match &self.stint {
            Some(stint) => Ok((stint.cells.grid()?, stint.frame.clone())),
            None => Ok((self.start.try_clone()?, self.start.frame_after(&BigUint::ZERO)?)),
        }
    }

    /// Cells in another frame. The conditions come from the start, as frozen dead cells may have been cut off.
    fn moved(&self, mut cells: Grid, from: &Frame, to: &Frame) -> Result<Grid> {
        let within = |(to, from): (&Range<isize>, &Range<isize>)| to.start - from.start..to.end - from.start;
        cells.conditions = None;
        let mut moved = cells.framed(&to.iter().zip(from).map(within).collect::<Frame>())?;
        if self.start.conditions().is_some() {
            moved.conditions = self.start.framed(to)?.conditions;
        }
        Ok(moved)
    }

    /// Cuts a box for the next stint, which need not be longer than `wanted`.
    fn cut(&mut self, wanted: usize, options: &Options) -> Result<Stint> {
        let (cells, origin) = self.cells()?;
        let live = occupied(&cells).unwrap_or_else(|| vec![0..1; origin.len()]);
        let grows = |axis: &usize| self.start.topology().boundary(*axis) == Some(Boundary::Grow);
        let (axes, range) = ((0..origin.len()).filter(grows), cells.rule().range());
        let side = axes.clone().map(|axis| live[axis].len()).max().unwrap_or(0);
        let generations = wanted.min(LEAST_MARGIN.max(side / SIDES_A_MARGIN).div_ceil(range.max(1)));
        let (mut frame, margin) = (origin.clone(), (generations * range) as isize);
        for axis in axes {
            let [start, end] = [live[axis].start, live[axis].end].map(|at| origin[axis].start + at as isize);
            // Triangles point up or down by their distance from the corner, which must move by an even number of cells.
            frame[axis] = start - (start & 1) - margin..end + margin;
        }
        self.start.check_frame(&frame, 1, options)?;
        let cells = self.moved(cells, &origin, &frame)?;
        let until = cells.generation() + generations;
        Ok(Stint { cells: (self.load)(&cells, generations as u64, options)?, frame, until })
    }
}

impl Stepper for Growing {
    fn engine(&self) -> Engine {
        Engine::Dense
    }

    fn generation(&self) -> &BigUint {
        self.stint.as_ref().map_or(self.start.generation(), |stint| stint.cells.generation())
    }

    fn advance_to(&mut self, target: &BigUint, limit: &Limit) -> Result<()> {
        let (options, first) = (limit.options(), self.start.generation().clone());
        self.start.check_frame(&self.start.frame_after(&(target - &first))?, 1, options)?;
        let since_start = |generation: &BigUint| (generation - &first).to_usize().unwrap_or(usize::MAX);
        let (from, to) = (since_start(self.generation()), since_start(target));
        options.progress().begin("advancing");
        while self.generation() < target {
            let now = since_start(self.generation());
            options.progress().set_fraction((now - from) as f64 / (to - from) as f64);
            match &mut self.stint {
                Some(stint) if *stint.cells.generation() < stint.until => {
                    stint.cells.advance_to(target.min(&stint.until), &limit.silent())?;
                }
                // Short steps are likely to be followed by more.
                _ => self.stint = Some(self.cut((to - now).max(now / 8), options)?),
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Result<Universe> {
        self.grid().map(Universe::Grid)
    }

    fn population(&self) -> Option<BigUint> {
        self.stint.as_ref()?.cells.population()
    }
}
