//! A 3-D grid as shaded cubes.
//!
//! The grid is seen from the front, a little above and to the right, with slice 0 nearest. There is
//! no perspective, so every face is a parallelogram. They are painted from the back to the front.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::face::{Face, Point};
use super::palette::{self, Surface};
use super::sheet::{Room, Sheet};
use super::subject::Subject;
use crate::model::{Grid, Rect, Universe};
use crate::render::style::{Sizing, Style, Window};
use crate::runtime::{Error, Result};

const COMFORTABLE_SIDE: usize = 640;
const LARGEST_AUTOMATIC_CUBE: usize = 32;
/// A smaller cube has no room for three faces.
const SMALLEST_CUBE: usize = 2;
const SMALLEST_OUTLINED_CUBE: usize = 8;
/// Past this a picture is too large for any format, and the sums below could overflow.
const LARGEST_CUBE: usize = 1 << 20;
const MOST_SVG_CUBES: u32 = 1 << 18;

/// How the cubes of one grid fall on its panel.
pub(crate) struct Projection {
    /// The slices, rows and columns.
    size: [usize; 3],
    /// The step to the next slice, row and column.
    steps: [Point; 3],
    margin: i64,
    is_outlined: bool,
}

/// The projection of each subject, and the panel of pixels that it takes.
pub(crate) fn project(subjects: &[Subject], style: &Style) -> Result<(Vec<Projection>, Vec<Subject>)> {
    if !matches!(style.window, Window::All) || style.colour_by.is_some() {
        return Err(Error::invalid("cubes show a whole grid in one colour, so they take no window, ages or trails"));
    }
    let sizes = subjects.iter().map(size_of).collect::<Result<Vec<_>>>()?;
    let project_at = |cube: usize| {
        let projections: Vec<_> = sizes.iter().map(|&size| Projection::new(size, cube, style.lines)).collect();
        let panels: Vec<_> = projections.iter().map(Projection::panel).collect();
        (projections, panels)
    };
    let (longest, mut cube) = match style.sizing {
        Sizing::CellSize(cube) => return Ok(project_at(cube.clamp(SMALLEST_CUBE, LARGEST_CUBE))),
        Sizing::LongerSide(pixels) => (pixels, pixels.min(LARGEST_CUBE)),
        Sizing::Automatic => (COMFORTABLE_SIDE, LARGEST_AUTOMATIC_CUBE),
    };
    while cube > SMALLEST_CUBE {
        let side = Sheet::new(&project_at(cube).1, 0, style.columns, Room::default()).longer_side();
        if side <= longest {
            break;
        }
        cube = (cube * longest / side + 1).min(cube - 1);
    }
    Ok(project_at(cube.max(SMALLEST_CUBE)))
}

/// Refuses more cubes than an SVG, which has a shape for each face, can hold.
pub(crate) fn check_svg_size(universes: &[Universe]) -> Result<()> {
    let cubes: BigUint = universes.iter().map(Universe::population).sum();
    if cubes > MOST_SVG_CUBES.into() {
        return Err(Error::too_large(format!(
            "{cubes} cubes are too many for SVG, whose limit is {MOST_SVG_CUBES}: use PNG"
        )));
    }
    Ok(())
}

fn size_of(subject: &Subject) -> Result<[usize; 3]> {
    match (&subject.slices[..], subject.window.height.to_usize(), subject.window.width.to_usize()) {
        (&[slices], Some(rows), Some(columns)) => Ok([slices, rows, columns]),
        _ => Err(Error::invalid("only a grid with 3 axes can be drawn as cubes")),
    }
}

impl Projection {
    fn new(size: [usize; 3], cube: usize, lines: bool) -> Self {
        let part = |share: f64| ((cube as f64 * share).round() as i64).max(1);
        let steps = [Point(part(0.625), -part(0.42)), Point(0, part(1.07)), Point(part(1.0), part(0.26))];
        Self { size, steps, margin: part(0.5), is_outlined: lines && cube >= SMALLEST_OUTLINED_CUBE }
    }

    /// The three edges of the whole grid.
    fn edges(&self) -> [Point; 3] {
        [0, 1, 2].map(|axis| self.steps[axis].times(self.size[axis]))
    }

    fn panel(&self) -> Subject {
        let [deep, down, across] = self.edges();
        let (width, height) = (deep.0 + across.0 + 2 * self.margin, down.1 + across.1 - deep.1 + 2 * self.margin);
        Subject::of_pixels(Rect::new(0, 0, width as u64, height as u64))
    }

    /// Passes the faces of a grid to `take`, the farthest first, for a panel whose top left is `origin`.
    pub(crate) fn each_face(&self, grid: &Grid, origin: Point, mut take: impl FnMut(Face)) {
        let [deep, down, across] = self.edges();
        let first = origin + Point(self.margin, self.margin - deep.1);
        // The floor and the two far walls show where the grid ends.
        let walls = [(first, [deep, down]), (first + deep, [across, down]), (first + down, [deep, across])];
        for (index, (corner, sides)) in walls.into_iter().enumerate() {
            take(Face { corner, sides, index: palette::wall_index(index), outline: None });
        }

        let ([slices, rows, columns], [back, below, right]) = (self.size, self.steps);
        let is_live = |index: usize| grid.bits().get(index);
        for slice in (0..slices).rev() {
            let index = |surface| palette::cube_index(surface, slice as f32 / slices as f32);
            let outline = self.is_outlined.then(|| index(Surface::Outline));
            let [top, side, front] = [Surface::Top, Surface::Side, Surface::Front].map(index);
            for row in (0..rows).rev() {
                let start = (slice * rows + row) * columns;
                for index in grid.bits().runs(start..start + columns).flatten() {
                    let column = index - start;
                    let corner = first + back.times(slice) + below.times(row) + right.times(column);
                    if row == 0 || !is_live(index - columns) {
                        take(Face { corner, sides: [back, right], index: top, outline });
                    }
                    if column + 1 == columns || !is_live(index + 1) {
                        take(Face { corner: corner + right, sides: [back, below], index: side, outline });
                    }
                    if slice == 0 || !is_live(index - rows * columns) {
                        take(Face { corner, sides: [right, below], index: front, outline });
                    }
                }
            }
        }
    }
}
