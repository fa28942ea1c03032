//! The parallelograms of which cubes are drawn, and the shapes that an SVG keeps.

use std::ops::Add;

/// A place in the picture, or a step across it, in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Point(pub(crate) i64, pub(crate) i64);

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Point {
    pub(crate) fn times(self, count: usize) -> Self {
        Self(self.0 * count as i64, self.1 * count as i64)
    }

    fn cross(self, other: Self) -> i64 {
        self.0 * other.1 - self.1 * other.0
    }
}

/// A parallelogram of one colour.
#[derive(Clone)]
pub(crate) struct Face {
    pub(crate) corner: Point,
    pub(crate) sides: [Point; 2],
    pub(crate) index: u8,
    pub(crate) outline: Option<u8>,
}

/// Any shape of one colour.
#[derive(Clone)]
pub(crate) struct Polygon {
    pub(crate) corners: Vec<Point>,
    pub(crate) index: u8,
    pub(crate) outline: Option<u8>,
}

impl From<Face> for Polygon {
    fn from(face: Face) -> Self {
        Self { corners: face.corners().into(), index: face.index, outline: face.outline }
    }
}

impl Face {
    fn corners(&self) -> [Point; 4] {
        let (corner, [first, second]) = (self.corner, self.sides);
        [corner, corner + first, corner + first + second, corner + second]
    }

    /// Paints each pixel whose middle it covers, in a picture of so many columns.
    pub(crate) fn fill(&self, indices: &mut [u8], columns: usize) {
        let ([first, second], corners) = (self.sides, self.corners());
        let span = |of: [i64; 4]| of.into_iter().min().unwrap_or(0)..of.into_iter().max().unwrap_or(0);
        // Lengths are doubled, which makes the middle of a pixel whole.
        let (area, turn) = (2 * first.cross(second).abs(), first.cross(second).signum());
        let [first_rim, second_rim] = [second, first].map(|side| 2 * side.0.abs().max(side.1.abs()));
        for y in span(corners.map(|corner| corner.1)) {
            for x in span(corners.map(|corner| corner.0)) {
                let middle = Point(2 * (x - self.corner.0) + 1, 2 * (y - self.corner.1) + 1);
                // How far it lies within each pair of edges, in proportion to the length of those edges.
                let [a, b] = [middle.cross(second), first.cross(middle)].map(|far| (far * turn).min(area - far * turn));
                if a < 0 || b < 0 {
                    continue;
                }
                let index = self.outline.filter(|_| a <= first_rim || b <= second_rim).unwrap_or(self.index);
                indices[y as usize * columns + x as usize] = index;
            }
        }
    }
}
