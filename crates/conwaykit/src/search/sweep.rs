//! The order in which cells are decided.

use super::cells::Place;
use super::problem::{Case, Problem};
use crate::model::geometry::Group;
use crate::model::{Area, Point};

/// The course that a sweep takes through a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Course {
    /// Whether it starts from the far end.
    pub(super) backwards: bool,
    /// Whether it goes along the window's shorter side.
    pub(super) crosswise: bool,
    /// Whether it finishes each generation before the next, which suits a small box and a long period.
    pub(super) by_generations: bool,
}

/// A front that crosses the window, one line of cells at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sweep {
    /// The way that it travels, along an axis.
    pub(super) heading: Point,
    by_generations: bool,
}

impl Sweep {
    pub(super) fn new(case: Case, Course { backwards, crosswise, by_generations }: Course) -> Self {
        // A mirror halves a side.
        let halved = |extent: i64, mirror| if case.symmetry.includes(mirror) { extent } else { 2 * extent };
        let is_wide = halved(case.window.width, Group::LEFT_RIGHT) > halved(case.window.height, Group::TOP_BOTTOM);
        let sign = if backwards { -1 } else { 1 };
        Self { heading: if is_wide != crosswise { (sign, 0) } else { (0, sign) }, by_generations }
    }

    /// The line that `place` is on, then its rank there. A line moves with a spaceship.
    pub(super) fn rank(self, problem: &Problem, window: Area, place: Place) -> [i64; 4] {
        let (period, generation) = (problem.generations as i64, place.generation as i64);
        let x = (place.point.0 - window.left) * period - generation * problem.shift.0;
        let y = (place.point.1 - window.top) * period - generation * problem.shift.1;
        let along = self.heading.0 * x + self.heading.1 * y;
        // A ship's front has the fewest choices, so a line that runs its way starts there.
        let (across, shift) = if self.heading.1 == 0 { (y, problem.shift.1) } else { (x, problem.shift.0) };
        let across = if shift > 0 { -across } else { across };
        if self.by_generations {
            [0, generation, along, across]
        } else {
            [along.div_euclid(period), across, generation, 0]
        }
    }
}
