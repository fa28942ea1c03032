//! The cells of a hexagonal rule, as hexagons.
//!
//! Such a rule leaves out the neighbours to the north-east and the south-west. So each row is drawn half a cell to the
//! left of the one above, and a window of cells is a rhombus. As with cubes, the canvas has a square for each pixel.

use std::ops::Range;

use super::canvas::Canvas;
use super::face::{Point, Polygon};
use super::palette::{DEAD, LINE};
use super::sheet::{Room, Sheet};
use super::subject::Subject;
use crate::model::{Area, Rect, View};
use crate::render::style::{Sizing, Style};

const COMFORTABLE_SIDE: usize = 640;
const LARGEST_AUTOMATIC_WIDTH: usize = 20;
/// A single pixel has no half.
const SMALLEST_WIDTH: usize = 2;
const SMALLEST_LINED_WIDTH: usize = 6;
/// Past this a picture is too large for any format, and the sums below could overflow.
const LONGEST: usize = 1 << 25;

/// How the cells of one window fall on its panel.
pub(crate) struct Honeycomb {
    pub(crate) view: View,
    /// The pixels from one cell to the next, and from one row to the next.
    width: usize,
    pitch: usize,
    /// The height of a hexagon's point, which lies between two of the row above.
    point: usize,
    is_lined: bool,
}

/// The honeycomb of each subject and the panel of pixels that it takes, unless some cells are squares or too small.
pub(crate) fn project(subjects: &[Subject], style: &Style) -> Option<(Vec<Honeycomb>, Vec<Subject>)> {
    let fits = |view: View| view.width.max(view.height) <= LONGEST;
    if style.squares || !subjects.iter().all(|subject| subject.is_hexagonal && fits(subject.view(0))) {
        return None;
    }
    let project_at = |width: usize| {
        let combs: Vec<_> =
            subjects.iter().map(|subject| Honeycomb::new(subject.view(0), width, style.lines)).collect();
        let panels: Vec<_> = combs.iter().map(Honeycomb::panel).collect();
        (combs, panels)
    };
    let side_at = |width: usize| Sheet::new(&project_at(width).1, 0, style.columns, Room::default()).longer_side();
    let widest = |mut width: usize, longest: usize| {
        while width > SMALLEST_WIDTH && side_at(width) > longest {
            width = (width * longest / side_at(width) + 1).min(width - 1);
        }
        width.max(SMALLEST_WIDTH)
    };
    let width = match style.sizing {
        Sizing::CellSize(width) => width.min(LONGEST),
        Sizing::LongerSide(pixels) => widest(pixels.min(LONGEST), pixels.min(LONGEST)),
        Sizing::Automatic => widest(LARGEST_AUTOMATIC_WIDTH, COMFORTABLE_SIDE),
    };
    (width >= SMALLEST_WIDTH && side_at(width) <= style.sizing.longest_side()).then(|| project_at(width))
}

impl Honeycomb {
    fn new(view: View, width: usize, lines: bool) -> Self {
        let [pitch, point] = [0.5, 1.0 / 6.0].map(|share| (width as f64 * 3f64.sqrt() * share).round() as usize);
        Self { view, width, pitch, point, is_lined: lines && width >= SMALLEST_LINED_WIDTH }
    }

    /// The pixels before a row's first cell. One more row than there is has them too.
    fn indent(&self, row: usize) -> i64 {
        ((self.view.height as i64 - 1 - row as i64) * self.width as i64).div_euclid(2)
    }

    /// What a [legend](crate::runtime::legend::Legend) says of it.
    pub(crate) fn measures(&self) -> [usize; 4] {
        [self.view.height, self.view.width, self.width, self.pitch]
    }

    fn panel(&self) -> Subject {
        let (width, closing) = (self.indent(0) as usize + self.view.width * self.width, usize::from(self.is_lined));
        Subject::of_pixels(Rect::new(0, 0, width + closing, self.view.height * self.pitch + self.point + closing))
    }

    /// The pixels of each line of a hexagon in this row.
    fn spans(&self, row: usize) -> Vec<Range<usize>> {
        let inset = |line: usize| self.width * (2 * (self.point - line) - 1) / (4 * self.point);
        // Its lower point fills what two upper ones leave between them.
        let tip = self.width - (self.indent(row) - self.indent(row + 1)) as usize;
        let mut spans: Vec<_> = (0..self.point).map(|line| inset(line)..self.width - inset(line)).collect();
        spans.resize(self.pitch, 0..self.width);
        spans.extend((0..self.point).map(|line| tip - inset(line)..tip + inset(line)));
        if self.is_lined {
            // A line takes its left and upper edges.
            for line in (0..spans.len()).rev() {
                let above = if line == 0 { 0..0 } else { spans[line - 1].clone() };
                let start = spans[line].start.max(above.start).max(1);
                spans[line] = start..spans[line].end.min(above.end).max(start);
            }
        }
        spans
    }

    /// Paints cells with these indices on a panel. What is left of it keeps the colour of lines.
    pub(crate) fn paint(&self, canvas: &mut Canvas, panel: Area, indices: &[u8]) {
        for (row, indices) in indices.chunks_exact(self.view.width).enumerate() {
            let (left, top) = ((panel.left + self.indent(row)) as usize, panel.top as usize + row * self.pitch);
            for (y, span) in (top..).zip(self.spans(row)) {
                let cells = canvas.indices[y * canvas.columns + left..].chunks_exact_mut(self.width);
                cells.zip(indices).for_each(|(pixels, &index)| pixels[span.clone()].fill(index));
            }
        }
    }

    /// The same as shapes, on a panel in the colour of dead cells.
    pub(crate) fn add_polygons(&self, canvas: &mut Canvas, panel: Area, indices: &[u8]) {
        let [width, pitch, point] = [self.width, self.pitch, self.point].map(|length| length as i64);
        for (place, &index) in indices.iter().enumerate().filter(|(_, index)| self.is_lined || **index != DEAD) {
            let (row, column) = (place / self.view.width, (place % self.view.width) as i64);
            let origin = Point(panel.left + self.indent(row) + column * width, panel.top + row as i64 * pitch);
            let [upper, lower] = [row.wrapping_sub(1), row + 1].map(|other| self.indent(other) - self.indent(row));
            let corners =
                [(upper, 0), (width, point), (width, pitch), (width + lower, pitch + point), (0, pitch), (0, point)];
            let corners = corners.into_iter().map(|(x, y)| origin + Point(x, y)).collect();
            canvas.polygons.push(Polygon { corners, index, outline: self.is_lined.then_some(LINE) });
        }
    }
}
