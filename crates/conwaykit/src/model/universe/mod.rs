//! Cells under a rule on any topology, so that no caller has to tell grids from patterns.

pub(crate) mod grid_view;
mod painting;
mod placing;

use std::borrow::Cow;

use num_bigint::BigUint;

use crate::model::geometry::{Rect, View};
use crate::model::grid::Grid;
use crate::model::grid::conditions::Conditions;
use crate::model::grid::states::weight_of;
use crate::model::lazy_marks::LazyMarks;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::{Options, Result};

/// Cells under a rule on some topology at some generation.
///
/// ```
/// use conwaykit::{Options, Pattern, Topology, Universe};
///
/// let glider = Universe::from(Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?);
/// let start = glider.placed(Topology::Torus, Some(&[8, 8]))?;
/// let mut lap = start.clone();
/// lap.advance(32u32, &Options::new())?;
/// assert_eq!(lap, start);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::From)]
pub enum Universe {
    /// A finite grid.
    Grid(Grid),
    /// The plane, a tube or a strip.
    Pattern(Pattern),
}

/// Evaluates the same expression for a grid as for a pattern.
macro_rules! either {
    ($universe:expr, $cells:ident => $value:expr) => {
        match $universe {
            Universe::Grid($cells) => $value,
            Universe::Pattern($cells) => $value,
        }
    };
}

impl Universe {
    /// As `clone`, but memory that cannot be had is an error, where that would abort the process.
    pub fn try_clone(&self) -> Result<Self> {
        match self {
            Self::Grid(grid) => grid.try_clone().map(Self::Grid),
            Self::Pattern(_) => Ok(self.clone()),
        }
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        either!(self, cells => cells.rule())
    }

    /// The space in which the cells live.
    pub fn topology(&self) -> Topology {
        either!(self, cells => cells.topology())
    }

    /// The frozen cells and chances of a grid, if it has any.
    pub fn conditions(&self) -> Option<&Conditions> {
        match self {
            Self::Grid(grid) => grid.conditions(),
            Self::Pattern(_) => None,
        }
    }

    /// For work that takes no frozen cells or chance. `work` reads as "a search".
    pub fn refuse_conditions(&self, work: &str) -> Result<()> {
        self.conditions().map_or(Ok(()), |conditions| Err(conditions.refusal(work)))
    }

    /// The cells in a space that keeps its size for so many generations. Only a grid whose edges grow needs another.
    pub fn with_room_for(&self, generations: &BigUint, options: &Options) -> Result<Cow<'_, Self>> {
        match self {
            Self::Grid(grid) if grid.topology().grows() => {
                Ok(Cow::Owned(grid.with_room_for(generations, options)?.into()))
            }
            _ => Ok(Cow::Borrowed(self)),
        }
    }

    /// How many generations the cells have been advanced.
    pub fn generation(&self) -> &BigUint {
        either!(self, cells => cells.generation())
    }

    /// The extent of each axis, or nothing if the space is endless.
    pub fn size(&self) -> Option<&[usize]> {
        match self {
            Self::Grid(grid) => Some(grid.size()),
            Self::Pattern(_) => None,
        }
    }

    /// The number of live cells, which are those in any state but 0.
    pub fn population(&self) -> BigUint {
        match self {
            Self::Grid(grid) => grid.population().into(),
            Self::Pattern(pattern) => pattern.population(),
        }
    }

    /// The smallest rectangle that holds every live cell, or nothing if there is none or the grid is
    /// not 2-D. The top left cell of a grid W wide and H high is (-⌊W/2⌋, -⌊H/2⌋).
    pub fn bounding_box(&self) -> Option<Rect> {
        match self {
            Self::Grid(grid) => grid_view::bounding_box(grid),
            Self::Pattern(pattern) => pattern.bounding_box(),
        }
    }

    /// A shade for each pixel of a view, in row order: 0 only if it is empty, up to 255 if it is full.
    /// A grid with one axis is one row, and one with over two is averaged onto its last two.
    pub fn shades(&self, view: &View) -> Vec<u8> {
        match self {
            Self::Grid(grid) => grid_view::shades(grid.size(), grid.bits(), view),
            Self::Pattern(pattern) => pattern.shades(view),
        }
    }

    /// A state for each pixel of a view, in row order: 0 only if it is empty. Where a pixel stands for many cells,
    /// each binary digit of its state is the one that most of the live ones have.
    pub fn states_in(&self, view: &View) -> Vec<u8> {
        let planes: Vec<Vec<u8>> = match self {
            Self::Grid(grid) => grid.planes().map(|plane| grid_view::shades(grid.size(), plane, view)).collect(),
            Self::Pattern(pattern) => pattern.planes().map(|plane| plane.shades(view)).collect(),
        };
        let mut states = vec![0; planes[0].len()];
        for (plane, shades) in planes.iter().enumerate() {
            for ((state, shade), live) in states.iter_mut().zip(shades).zip(&planes[0]) {
                *state ^= u8::from(*shade > live / 2) * weight_of(plane);
            }
        }
        let last = (self.rule().states() - 1) as u8;
        states.iter_mut().zip(&planes[0]).for_each(|(state, &live)| *state = (*state).clamp(live.min(1), last));
        states
    }

    /// The same cells under another rule, which must have a meaning for this many axes, and the state of every cell.
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        either!(self, cells => cells.with_rule(rule).map(Self::from))
    }

    pub(crate) fn check_states_under(&self, rule: &Rule) -> Result<()> {
        either!(self, cells => cells.check_states_under(rule))
    }

    /// The same cells, counted as another generation.
    #[must_use]
    pub fn with_generation(self, generation: impl Into<BigUint>) -> Self {
        either!(self, cells => cells.with_generation(generation).into())
    }

    pub(super) fn lazy_marks(&self) -> &LazyMarks {
        either!(self, cells => &cells.lazy_marks)
    }

    pub(crate) fn with_lazy_marks(mut self, marks: LazyMarks) -> Self {
        either!(&mut self, cells => cells.lazy_marks = marks);
        self
    }
}
