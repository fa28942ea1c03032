//! Where cells lie, and moving them to another topology or size.

use std::iter;

use super::{Universe, grid_view};
use crate::model::geometry::Rect;
use crate::model::grid::{Grid, cell_count, size_text, slice_size};
use crate::model::pattern::Pattern;
use crate::model::pattern::band::Band;
use crate::model::topology::Topology;
use crate::runtime::{Error, Options, Result};

impl Universe {
    /// The rectangle that a grid's last two axes cover, or nothing if the space is endless. The top left
    /// cell of a grid W wide and H high is (-⌊W/2⌋, -⌊H/2⌋), and a grid with one axis is one row.
    pub fn walls(&self) -> Option<Rect> {
        self.size().map(|size| Rect::of_grid(slice_size(size)))
    }

    /// The walls of a grid, or else the bounding box of the cells.
    pub(crate) fn frame(&self) -> Rect {
        self.walls().or_else(|| self.bounding_box()).unwrap_or_default()
    }

    /// The cells that exist, cut to `area` in each direction in which they are endless: the walls of a
    /// grid, a stretch of a tube or strip, or on the plane `area` itself.
    pub fn room_for(&self, area: &Rect) -> Rect {
        match Band::of(self.topology()) {
            Some(band) => band.beside(area),
            None => self.walls().unwrap_or_else(|| area.clone()),
        }
    }

    /// A pattern as it is, or the cells of a 2-D grid in the same places on the plane.
    pub fn to_pattern(&self) -> Result<Pattern> {
        match self {
            Self::Grid(grid) => Pattern::from_grid(grid),
            Self::Pattern(pattern) => Ok(pattern.clone()),
        }
    }

    /// The same cells, rule and generation in another space.
    ///
    /// A finite topology needs a `size`, unless this is a grid, which may keep its own. The cells are
    /// centred as Golly centres them: along each axis, a length n starts ⌊n/2⌋ before the middle. A
    /// grid is centred whole if it fits, and otherwise its live cells are. An endless topology takes
    /// no size. Cells that do not fit are refused.
    pub fn placed(self, topology: Topology, size: Option<&[usize]>) -> Result<Self> {
        let Some(size) = size else {
            return match self {
                Self::Grid(grid) if topology.is_finite() => grid.with_topology(topology).map(Self::Grid),
                cells => {
                    cells.refuse_conditions("an endless space")?;
                    onto_endless(cells.to_pattern()?, topology).map(Self::Pattern)
                }
            };
        };
        cell_count(size)?;
        topology.fitted_to(size)?;
        let (marks, bounds) = (self.lazy_marks().clone(), (!self.lazy_marks().is_none()).then(|| self.bounding_box()));
        let grid = match self {
            Self::Grid(grid) if grid.size() == size => grid,
            Self::Grid(grid) => match grid.conditions() {
                Some(conditions) => return Err(conditions.refusal("a change of size")),
                None => resized(&grid, size)?,
            },
            Self::Pattern(pattern) => resized(&tight_grid(&pattern, size)?, size)?,
        };
        let placed = Self::Grid(grid.with_topology(topology)?);
        let Some(bounds) = bounds else { return Ok(placed) };
        let marks = marks.following(bounds, placed.bounding_box());
        Ok(placed.with_lazy_marks(marks))
    }
}

impl Pattern {
    /// The cells in the same places on a topology, which has a size if it is finite. It refuses any beyond the edges.
    pub(crate) fn in_space(self, topology: Topology, size: Option<[usize; 2]>, options: &Options) -> Result<Universe> {
        let Some(size) = size else { return self.with_topology(topology).map(Universe::Pattern) };
        let area = Rect::of_grid(size);
        if let Some(bounds) = self.bounding_box().filter(|bounds| !area.contains(bounds)) {
            return Err(Error::invalid(format!("the pattern is {bounds}, so it has cells outside a grid {area}")));
        }
        self.to_grid(&area, options)?.with_topology(topology).map(Universe::Grid)
    }
}

/// Cells stay where they are if they can, and are otherwise centred across the tube or strip.
fn onto_endless(pattern: Pattern, topology: Topology) -> Result<Pattern> {
    let mut pattern = pattern.with_topology(Topology::Plane)?;
    if let (Some(band), Some(bounds)) = (Band::of(topology), pattern.bounding_box())
        && !band.beside(&bounds).contains(&bounds)
    {
        let [x, y] = band.crossing(-&bounds.middle()[band.axis]);
        pattern = pattern.shift(x, y);
    }
    pattern.with_topology(topology)
}

/// A pattern's bounding box as a grid, unless that is sure not to fit `size`.
fn tight_grid(pattern: &Pattern, size: &[usize]) -> Result<Grid> {
    let bounds = pattern.bounding_box().unwrap_or_else(|| Rect::new(0, 0, 1u32, 1u32));
    let [rows, columns] = slice_size(size);
    if bounds.width > columns.into() || bounds.height > rows.into() {
        return Err(does_not_fit(format!("{}x{}", bounds.height, bounds.width), size));
    }
    pattern.to_grid(&bounds, &Options::new())
}

fn does_not_fit(needed: String, size: &[usize]) -> Error {
    Error::invalid(format!("the pattern takes {needed} cells (rows first), so it does not fit {}", size_text(size)))
}

/// A torus of another size with the grid's cells in its middle. Axes are matched from the last.
fn resized(grid: &Grid, size: &[usize]) -> Result<Grid> {
    let axes = size.len().max(grid.size().len());
    let padded = |size: &[usize]| -> Vec<usize> { iter::repeat_n(1, axes - size.len()).chain(size.to_vec()).collect() };
    let (from, to) = (padded(grid.size()), padded(size));
    let mut target = Grid::new(size)?.with_rule(grid.rule().clone())?.with_generation(grid.generation().clone());
    let Some(occupied) = grid_view::occupied(grid) else { return Ok(target) };
    let occupied: Vec<_> = iter::repeat_n(0..1, axes - occupied.len()).chain(occupied).collect();
    if occupied.iter().zip(&to).any(|(span, &room)| span.len() > room) {
        let needed: Vec<_> = occupied[axes - grid.size().len()..].iter().map(ExactSizeIterator::len).collect();
        return Err(does_not_fit(size_text(&needed), size));
    }
    let kept = |axis: usize| if from[axis] <= to[axis] { 0..from[axis] } else { occupied[axis].clone() };
    let length = kept(axes - 1).len();
    for row in 0..(0..axes - 1).map(|axis| kept(axis).len()).product() {
        let (mut rest, mut source, mut destination, mut strides) = (row * length, 0, 0, [1, 1]);
        for axis in (0..axes).rev() {
            let (span, step) = (kept(axis), rest % kept(axis).len());
            source += (span.start + step) * strides[0];
            destination += (to[axis] / 2 - span.len() / 2 + step) * strides[1];
            (rest, strides) = (rest / span.len(), [strides[0] * from[axis], strides[1] * to[axis]]);
        }
        target.copy_from(destination, grid, source, length);
    }
    Ok(target)
}
