//! Symmetry breaking: of the solutions that are the same but for position, orientation or phase, keep few.
//!
//! It must never keep none, so it goes in two stages. First a solution is slid until something happens in an
//! *anchor*: the edge at which the sweep starts. Then, among the motions that leave the anchors in place, and so
//! cannot undo the first stage, none may give a greater solution, where each is read as a binary number in the
//! order of the sweep.

use super::cells::Place;
use super::model::{CONSTANTS, DEAD, Model, Pairs, Var};
use super::problem::{Case, Problem};
use super::sweep::Sweep;
use crate::model::{Area, Orientation, Point, Topology};

/// Dropping an ordering, or its tail, only keeps more solutions, and past these limits they cost more than they save.
const MOST_ORDERINGS: usize = 128;
const LONGEST_ORDERING: usize = 160;

/// Adds the constraints to the model of a periodic pattern with no template. `places` has one for each variable.
pub(super) fn break_symmetries(model: &mut Model, places: &[Place], problem: &Problem, case: Case, sweep: Sweep) {
    let freedom = Freedom::of(problem, case);
    let anchors = freedom.anchors(sweep);
    for &anchor in &anchors {
        model.add_difference(freedom.activity(model, anchor));
    }
    if let Some(pairs) = freedom.phase_anchor(model, sweep) {
        model.add_difference(pairs);
    }

    // Only an oscillator's phases all lie in the box, and they need not have the same population.
    let phases = if problem.is_spaceship() || problem.counts_cells() { 1 } else { problem.generations };
    let keeps_anchors = |&motion: &Motion| {
        let lands_in =
            |from: Area, to: Area| from.points().all(|point| to.index(freedom.moved(motion, point)).is_some());
        anchors.iter().all(|&from| anchors.iter().any(|&to| lands_in(from, to)))
    };
    let images =
        freedom.motions().filter(keeps_anchors).flat_map(|motion| (0..phases).map(move |delay| (motion, delay)));
    for (motion, delay) in images.take(MOST_ORDERINGS) {
        let image = |place: &Place| {
            model.var((place.generation + delay) % problem.generations, freedom.moved(motion, place.point))
        };
        let mut pairs = Pairs::new();
        for (var, other) in (CONSTANTS as Var..).zip(places.iter().map(image)).take(LONGEST_ORDERING) {
            if var != other && !pairs.contains(&(other, var)) {
                pairs.push((var, other));
            }
        }
        if !pairs.is_empty() && !model.orderings.contains(&pairs) {
            model.orderings.push(pairs);
        }
    }
}

/// An orientation about the window's centre, then a roll round the torus.
type Motion = (Orientation, Point);

/// How a solution may move along one axis and still be a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Movement {
    None,
    /// As far as the window's edges.
    Slides,
    /// All the way round a torus.
    Rolls,
}

struct Freedom<'a> {
    problem: &'a Problem,
    case: Case,
    x: Movement,
    y: Movement,
}

impl<'a> Freedom<'a> {
    fn of(problem: &'a Problem, case: Case) -> Self {
        let movement = |axis, fills_box| match problem.topology {
            _ if !case.symmetry.keeps(axis) => Movement::None,
            Topology::Torus if fills_box => Movement::Rolls,
            Topology::Torus | Topology::Plane => Movement::Slides,
            _ => Movement::None,
        };
        let (window, area) = (case.window, problem.area);
        Self {
            problem,
            case,
            x: movement((1, 0), window.width == area.width),
            y: movement((0, 1), window.height == area.height),
        }
    }

    fn anchors(&self, sweep: Sweep) -> Vec<Area> {
        let (window, (heading_x, heading_y)) = (self.case.window, sweep.heading);
        let left = if heading_x > 0 { window.left } else { window.left + window.width - 1 };
        let top = if heading_y > 0 { window.top } else { window.top + window.height - 1 };
        let column = (heading_x != 0 && self.x != Movement::None).then_some(Area { left, width: 1, ..window });
        let row = (heading_y != 0 && self.y != Movement::None).then_some(Area { top, height: 1, ..window });
        match (column, row) {
            (Some(_), Some(_)) if (self.x, self.y) == (Movement::Rolls, Movement::Rolls) => {
                vec![Area { left, top, width: 1, height: 1 }]
            }
            _ => column.into_iter().chain(row).collect(),
        }
    }

    /// Pairs of which one differs if something happens in `anchor`, whatever the phase.
    fn activity(&self, model: &Model, anchor: Area) -> Pairs {
        let period = self.problem.generations;
        let rolled_here = |movement, extent| movement == Movement::Rolls || extent > 1;
        // Rolling can bring any cell to the anchor, so it may as well be one that shows the true period.
        let shorter = self.problem.shorter_periods().first().map(|&(shorter, _)| shorter).filter(|_| {
            !self.problem.is_spaceship() && rolled_here(self.x, anchor.width) && rolled_here(self.y, anchor.height)
        });
        let pair = |point, generation| {
            let later = shorter.map_or(DEAD, |shorter| model.var((generation + shorter) % period, point));
            (model.var(generation, point), later)
        };
        anchor.points().flat_map(|point| (0..period).map(move |generation| pair(point, generation))).collect()
    }

    /// Cells of which one is alive, if the sweep goes along a ship's course on the plane. If generation 0 is clear of the
    /// rows that the ship gains in a period, the next generation fits the box as well, and may as well be the first.
    /// At the rear the same goes for the last generation, with time turned round.
    fn phase_anchor(&self, model: &Model, sweep: Sweep) -> Option<Pairs> {
        let (&Problem { shift: (dx, dy), generations, topology, .. }, window) = (self.problem, self.case.window);
        let (heading_x, heading_y) = sweep.heading;
        let is_along = self.problem.is_spaceship() && heading_x * dy == 0 && heading_y * dx == 0;
        if !is_along || topology != Topology::Plane || self.problem.counts_cells() {
            return None;
        }
        let gain = heading_x * dx + heading_y * dy;
        let generation = if gain < 0 { 0 } else { generations - 1 };
        let is_near_start =
            |&(x, y): &Point| window.index((x - heading_x * gain.abs(), y - heading_y * gain.abs())).is_none();
        Some(window.points().filter(is_near_start).map(|point| (model.var(generation, point), DEAD)).collect())
    }

    /// The motions that map the case's solutions to its solutions.
    fn motions(&self) -> impl Iterator<Item = Motion> {
        let window = self.case.window;
        let rolls = |movement, extent| if movement == Movement::Rolls { extent } else { 1 };
        let rolls = Area { left: 0, top: 0, width: rolls(self.x, window.width), height: rolls(self.y, window.height) };
        let mut orientations = self.problem.orientations(window);
        orientations.retain(|&orientation| self.case.symmetry.survives(orientation));
        orientations.into_iter().flat_map(move |orientation| rolls.points().map(move |roll| (orientation, roll)))
    }

    fn moved(&self, (orientation, (dx, dy)): Motion, point: Point) -> Point {
        let (x, y) = self.case.window.oriented(orientation, point);
        self.case.window.wrapped((x + dx, y + dy))
    }
}
