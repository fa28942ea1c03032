//! What a pattern is to become, or to look like.

use num_bigint::{BigInt, BigUint};

use super::background;
use super::cells::box_size;
use super::template::{Given, Template};
use crate::model::{Area, Grid, Rect, Rule, Topology, Universe};
use crate::runtime::{Error, Options, Result};

/// Cells to aim at, of which some may not matter. Any grid, pattern or universe converts to one.
#[derive(Clone, Debug)]
pub struct Target {
    cells: Universe,
    /// Its live cells are those that do not matter. If there is one, `cells` is a grid of the same size.
    free: Option<Grid>,
    /// On the plane, a grid only frames the cells.
    pub(super) topology: Topology,
}

impl<T: Into<Universe>> From<T> for Target {
    fn from(cells: T) -> Self {
        let cells = cells.into();
        Self { topology: cells.topology(), cells, free: None }
    }
}

impl Target {
    /// A grid, but for the cells that are alive in `free`, which may end in either state.
    pub fn with_free_cells(cells: Grid, free: Grid) -> Result<Self> {
        if cells.size() != free.size() {
            return Err(Error::invalid("a target and the cells that do not matter must have the same size"));
        }
        Ok(Self { free: Some(free), ..cells.into() })
    }

    /// A template of one generation, whose free cells do not matter. On a finite topology it is the whole grid, or
    /// else lies in the middle of one of the given `size`. Cells round it are to be dead. With no `rule`, it has that of
    /// its `!Rule:` line, or else Life.
    pub fn drawn(template: &Template, rule: Option<Rule>, topology: Topology, size: Option<&[usize]>) -> Result<Self> {
        let rule = rule.map_or_else(|| template.rule.as_deref().map_or(Ok(Rule::life()), str::parse), Ok)?;
        let (own, size) = (Area::of_size(template.size()), size.map_or(Ok(template.size()), |size| box_size(size, 1))?);
        let (area, mut cells) = (Area::of_size(size), Grid::new(&size)?.with_rule(rule)?);
        if !area.contains(own) {
            return Err(Error::invalid(format!(
                "the target is {}x{}, and does not fit the size",
                own.height, own.width
            )));
        }
        let mut free = cells.clone();
        for (place, given) in template.placed(area) {
            let index = area.index(place.point).expect("the template fits");
            match given {
                Given::Is(alive) if place.generation == 0 => cells.bits_mut().set(index, alive),
                Given::Free if place.generation == 0 => free.bits_mut().set(index, true),
                _ => return Err(Error::invalid("a target is one generation, with no variables")),
            }
        }
        Ok(Self { topology, ..Self::with_free_cells(cells, free)? })
    }

    pub(super) fn rule(&self) -> &Rule {
        self.cells.rule()
    }

    pub(super) fn generation(&self) -> &BigUint {
        self.cells.generation()
    }

    /// The cells in their frame, and so many dead ones round it.
    pub(super) fn framed(&self, margin: usize, options: &Options) -> Result<Framed> {
        background::binary(self.rule())?;
        self.cells.refuse_conditions("a search")?;
        if let Some(size) = self.cells.size() {
            box_size(size, 1)?;
        }
        let frame =
            Some(self.cells.frame()).filter(|frame| !frame.is_empty()).unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8));
        let extents = [&frame.height, &frame.width].map(|extent| extent + margin + margin);
        let area = Area::of_size(box_size(&extents.map(|extent| extent.try_into().unwrap_or(usize::MAX)), 1)?);
        let (inner, mut cells) = (area.grown(-(margin as i64)), vec![Some(false); area.cells()]);
        let grid = match &self.cells {
            Universe::Grid(grid) => grid,
            Universe::Pattern(pattern) => &pattern.to_grid(&frame, options)?,
        };
        for (from, to) in area.rows_of(inner).flatten().enumerate() {
            let is_free = self.free.as_ref().is_some_and(|free| free.bits().get(from));
            cells[to] = (!is_free).then(|| grid.bits().get(from));
        }
        Ok(Framed { area, corner: frame.start().map(|start| start - margin), cells })
    }
}

pub(super) struct Framed {
    pub(super) area: Area,
    /// Where its top left cell lies on the plane.
    pub(super) corner: [BigInt; 2],
    /// In reading order. Those that do not matter are `None`.
    pub(super) cells: Vec<Option<bool>>,
}
