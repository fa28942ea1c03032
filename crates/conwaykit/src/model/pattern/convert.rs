//! Patterns to and from lists of cells, grids and macrocell squares.

use super::canvas::Canvas;
use super::tree::{Run, Square, Tree};
use super::value::Pattern;
use crate::model::geometry::Rect;
use crate::model::grid::{Grid, cell_count, size_text};
use crate::model::topology::Topology;
use crate::runtime::{Error, Options, Result};

impl Pattern {
    /// The plane under Life, with a live cell at each (x, y).
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let mut canvas = Canvas::new(&Options::new());
        cells.into_iter().try_for_each(|(x, y)| canvas.add_bits(x, y, 1))?;
        canvas.finish()
    }

    /// The (x, y) of each cell, in row order. It fails if a coordinate does not fit an `i64`.
    pub fn coordinates(&self) -> Result<impl Iterator<Item = (i64, i64)>> {
        self.tree.cells()
    }

    /// The longest runs of cells, in row order. It fails if a coordinate does not fit an `i64`.
    pub(crate) fn runs(&self) -> Result<impl Iterator<Item = Run>> {
        self.tree.runs()
    }

    /// The 64×64 blocks with cells, in no useful order. A block at (x, y) has (64x, 64y) as its top
    /// left cell, and the leftmost cell of each row in the lowest bit. It fails as [`Pattern::runs`] does.
    pub(crate) fn blocks(&self) -> Result<impl Iterator<Item = (i64, i64, [u64; 64])> + use<>> {
        self.tree.blocks()
    }

    /// The number of [`Pattern::blocks`] to within a factor of four, or `u64::MAX` if there are more.
    pub(crate) fn block_count(&self) -> u64 {
        self.tree.occupied_leaves()
    }

    /// The plane under Life, from a macrocell file's squares. Each quad's children must come before
    /// it and be one level lower, no level may pass `MAX_LEVEL`, and the last square is the root.
    pub(crate) fn from_squares(squares: &[Square], options: &Options) -> Result<Self> {
        Tree::from_squares(squares, options).map(Self::of_tree)
    }

    /// For each plane, the squares of a macrocell file, or none if it is empty. Their roots have one level.
    pub(crate) fn squares(&self) -> Result<Vec<Vec<Square>>> {
        let bounds = self.bounding_box().unwrap_or_default();
        self.trees().map(|tree| tree.to_squares(&bounds)).collect()
    }

    /// A 2-D grid's cells, rule and generation on the plane. The top left cell of a grid W wide and
    /// H high goes to (-⌊W/2⌋, -⌊H/2⌋).
    pub fn from_grid(grid: &Grid) -> Result<Self> {
        let &[rows, columns] = grid.size() else {
            return Err(Error::invalid(format!("the plane has 2 axes, but the grid is {}", size_text(grid.size()))));
        };
        let (corner, mut trees) = (Rect::of_grid([rows, columns]).start(), Vec::new());
        for plane in grid.planes() {
            trees.push(Tree::from_bits(plane.words(), [rows, columns], corner.clone())?.into());
        }
        let mut pattern =
            Self::new().with_generation(grid.generation().clone()).with_rule(grid.rule().clone())?.with_trees(trees);
        pattern.lazy_marks = grid.lazy_marks.clone();
        Ok(pattern)
    }

    /// The cells within a rectangle, as a box with the same rule and generation. A rectangle too
    /// large for the memory is refused at once.
    pub fn to_grid(&self, area: &Rect, options: &Options) -> Result<Grid> {
        let (Ok(rows), Ok(columns)) = (usize::try_from(&area.height), usize::try_from(&area.width)) else {
            let Rect { width, height, .. } = area;
            return Err(Error::too_large(format!("a {height}x{width} grid has more cells than any memory holds")));
        };
        let bytes = cell_count(&[rows, columns])? as u128 / 8 * self.trees().count() as u128;
        options.check_memory(bytes, format_args!("a {rows}x{columns} grid"))?;
        let mut grid = Grid::new(&[rows, columns])?.with_rule(self.rule().clone())?;
        for (plane, tree) in grid.planes_mut().zip(self.trees()) {
            tree.draw(area, plane.words_mut(), [rows, columns]);
        }
        grid.lazy_marks = self.lazy_marks.cut_to(area);
        grid.with_generation(self.generation().clone()).with_topology(Topology::Box)
    }
}
