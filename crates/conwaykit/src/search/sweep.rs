//! The order in which cells are decided.

use super::geometry::{Area, Group, Point};
use super::problem::{Case, Problem};

/// A cell at one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) point: Point,
    pub(super) generation: usize,
}

/// A front that crosses the window, one line of cells at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sweep {
    /// The way that it travels: along an axis or a diagonal.
    pub(super) heading: Point,
    pub(super) style: u32,
}

impl Sweep {
    /// A sweep along the longer side of a case's window, where a mirror halves a side; or else along the shorter.
    pub(super) fn new(problem: &Problem, case: Case, backwards: bool, crosswise: bool) -> Self {
        let Area { width, height, .. } = case.window;
        let halved = |extent: i64, mirror| if case.symmetry.includes(mirror) { extent } else { 2 * extent };
        let (across, down) = (halved(width, Group::LEFT_RIGHT), halved(height, Group::TOP_BOTTOM));
        let sign = if backwards { -1 } else { 1 };
        let _ = problem;
        Self { heading: if (across > down) != crosswise { (sign, 0) } else { (0, sign) }, style: super::solver::knob("CK_STYLE") as u32 }
    }

    /// The line that `place` is on, then its rank there.
    pub(super) fn rank(self, problem: &Problem, window: Area, place: Place) -> [i64; 4] {
        let (period, t) = (problem.generations as i64, place.generation as i64);
        let (hx, hy) = self.heading;
        let (x, y) = (place.point.0 - window.left, place.point.1 - window.top);
        let (mut cx, mut cy) = (x * period - t * problem.shift.0, y * period - t * problem.shift.1);
        if self.style & 1 != 0 { (cx, cy) = (x * period, y * period); }
        let along = hx * cx + hy * cy;
        let mut across = if hy == 0 { cy } else { cx };
        let mid = if hy == 0 { window.height - 1 } else { window.width - 1 } * period;
        if self.style & 2 != 0 { across = -across; }
        if self.style & 4 != 0 { across = (2 * across - mid).abs() * 2 + i64::from(2 * across > mid); }
        let line = along.div_euclid(period);
        match self.style >> 3 {
            0 => [line, across, t, 0],
            1 => [line, along, t, across],
            2 => [line, across, -t, 0],
            3 => [0, t, along, across],
            _ => [line, along, -t, across],
        }
    }
}
