//! Finite grids of any dimension.

mod adjacent;
mod axes;
pub(crate) mod bits;
pub(crate) mod cells;
pub(crate) mod conditions;
pub(crate) mod growth;
pub(crate) mod json;
pub(crate) mod neighbours;
mod random;
pub(crate) mod rim;
mod slices;
pub(crate) mod states;
mod text;
pub(crate) mod values;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;

pub use super::geometry::size_text;
pub(crate) use crate::model::boundary::MAX_AXES;
use crate::model::lazy_marks::LazyMarks;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::environment::check_environment;
use crate::runtime::simd::{Level, count_ones};
use crate::runtime::{Error, Options, Result, memory};
use bits::Bits;
pub(crate) use cells::place_of;
use conditions::Conditions;
pub(crate) use slices::slice_size;

/// A finite grid of cells, with any number of axes, under a rule.
///
/// Sizes and places are in NumPy's order: rows, then columns. Two grids are equal if they have the
/// same size, cells, topology, rule and conditions, whatever their generations.
///
/// ```
/// use conwaykit::Grid;
///
/// let grid = Grid::from_rows(&["OO..", "OO..", "OO.."])?;
/// assert_eq!(grid.evolve(1).rows(), ["..OO", "..OO", "..OO"]);
/// assert_eq!(grid.evolve(2), grid);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, derive_more::PartialEq, derive_more::Eq)]
pub struct Grid {
    pub(crate) size: Vec<usize>,
    /// The cells that are not in state 0, and as many further [planes](states) as the rule needs.
    pub(crate) bits: Bits,
    pub(crate) marks: Vec<Bits>,
    #[eq(skip)]
    pub(crate) lazy_marks: LazyMarks,
    pub(crate) topology: Topology,
    pub(crate) rule: Rule,
    pub(crate) conditions: Option<Arc<Conditions>>,
    #[eq(skip)]
    pub(crate) generation: BigUint,
}

/// The number of cells in a grid of this size, which must be a usable one.
pub(crate) fn cell_count(size: &[usize]) -> Result<usize> {
    if !(1..=MAX_AXES).contains(&size.len()) {
        return Err(Error::invalid(format!("a grid has 1 to {MAX_AXES} axes, not {}", size.len())));
    }
    if size.contains(&0) {
        return Err(Error::invalid(format!(
            "the size {} has an empty axis: every extent must be at least 1",
            size_text(size)
        )));
    }
    let cells = size.iter().try_fold(1usize, |cells, &extent| cells.checked_mul(extent));
    cells.ok_or_else(|| Error::too_large(format!("a {} grid has more cells than any memory holds", size_text(size))))
}

/// The number of cells in a grid of this size, which must fit the memory budget with room to advance.
pub(crate) fn check_size(size: &[usize], options: &Options) -> Result<usize> {
    let cells = cell_count(size)?;
    options.check_memory(cells as u128 / 4, format_args!("a {} grid", size_text(size))).map(|()| cells)
}

impl Grid {
    /// An empty torus under Life.
    pub fn new(size: &[usize]) -> Result<Self> {
        // `Grid::evolve` has no way to report this.
        check_environment()?;
        let cells = cell_count(size)?;
        // Advancing takes a second copy, so a grid that could not be advanced is refused now.
        memory::check_available(cells as u128 / 4, format_args!("a {} grid", size_text(size)))?;
        let (topology, rule) = (Topology::Torus, Rule::life());
        Ok(Self {
            size: size.to_vec(),
            bits: Bits::zeroed(cells)?,
            marks: Vec::new(),
            lazy_marks: LazyMarks::default(),
            topology,
            rule,
            conditions: None,
            generation: BigUint::ZERO,
        })
    }

    /// As `clone`, which would abort the process if the memory could not be had.
    pub(crate) fn try_clone(&self) -> Result<Self> {
        let bytes = self.planes().map(|plane| size_of_val(plane.words()) as u128).sum();
        memory::check_available(bytes, format_args!("a copy of a {} grid", size_text(&self.size)))?;
        let (bits, marks) = (self.bits.try_clone()?, self.marks.iter().map(Bits::try_clone).collect::<Result<_>>()?);
        let (size, rule, generation) = (self.size.clone(), self.rule.clone(), self.generation.clone());
        let (lazy_marks, conditions) = (self.lazy_marks.clone(), self.conditions.clone());
        Ok(Self { size, bits, marks, lazy_marks, topology: self.topology, rule, conditions, generation })
    }

    /// The same cells with their edges joined another way.
    pub fn with_topology(self, topology: Topology) -> Result<Self> {
        let grid = Self { topology: topology.fitted_to(&self.size)?, ..self };
        grid.check_growth(grid.conditions()).map(|()| grid)
    }

    /// The same cells under another rule, which must have a meaning for this many axes, and the state of every cell.
    pub fn with_rule(mut self, rule: Rule) -> Result<Self> {
        rule.check_axes(self.size.len())?;
        self.fit_planes_to(&rule)?;
        let grid = Self { rule, ..self };
        grid.check_growth(grid.conditions()).map(|()| grid)
    }

    /// Only which cells are alive, so that masks are equal if those are.
    fn into_mask(self) -> Self {
        let (marks, lazy_marks, conditions, generation) = Default::default();
        Self { marks, lazy_marks, topology: Topology::Torus, rule: Rule::life(), conditions, generation, ..self }
    }

    /// The same cells, counted as another generation.
    #[must_use]
    pub fn with_generation(self, generation: impl Into<BigUint>) -> Self {
        Self { generation: generation.into(), ..self }
    }

    /// The extent of each axis.
    pub fn size(&self) -> &[usize] {
        &self.size
    }

    /// How the edges are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How many generations the grid has been advanced.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// The number of live cells, which are those in any state but 0.
    pub fn population(&self) -> u64 {
        count_ones(Level::best(), self.bits.words())
    }

    pub(crate) fn bits(&self) -> &Bits {
        &self.bits
    }

    pub(crate) fn bits_mut(&mut self) -> &mut Bits {
        self.lazy_marks.is_edited = true;
        &mut self.bits
    }
}

impl Hash for Grid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.size, &self.bits, &self.marks, self.topology, &self.rule).hash(state);
    }
}
