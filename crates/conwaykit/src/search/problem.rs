//! A request that has been checked, in the coordinates of its box.

use super::geometry::{Area, Group, Point, Turn, block};
use crate::{Grid, Rule, Topology};

#[derive(Clone, Debug)]
pub(super) struct Problem {
    /// The box.
    pub(super) area: Area,
    pub(super) topology: Topology,
    pub(super) rule: Rule,
    /// How many generations lie in the box: the period, or 1 for a parent.
    pub(super) generations: usize,
    pub(super) shift: Point,
    /// What a parent must become, on a grid the size of the box.
    pub(super) child: Option<Grid>,
    /// The bounds on the population of generation 0, both included.
    pub(super) fewest: u64,
    pub(super) most: u64,
    /// Generation 0 has one of these symmetries.
    pub(super) symmetries: Vec<Group>,
    /// The cells of generation 0 that a template fixes.
    pub(super) fixed: Vec<(Point, bool)>,
}

/// A part of a problem: the patterns that stay in a window of the box and have a symmetry about its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Case {
    pub(super) window: Area,
    pub(super) symmetry: Group,
}

impl Case {
    /// Whether every pattern of `other` is one of this case.
    pub(super) fn covers(self, other: Self) -> bool {
        let (outer, inner) = (self.window, other.window);
        let same_centre = (outer.width - inner.width) % 2 == 0 && (outer.height - inner.height) % 2 == 0;
        outer.holds(inner) && other.symmetry.includes(self.symmetry) && (same_centre || self.symmetry == Group::NONE)
    }
}

impl Problem {
    /// The cell that is seen at `point`, which is at most one cell outside a finite grid. Beyond a wall it is
    /// outside the box.
    pub(super) fn seen_at(&self, (x, y): Point) -> Point {
        self.topology.seen_at(self.area.size(), y, x).map_or((x, y), |[y, x]| (x as i64, y as i64))
    }

    /// The cell that `shift` brings to `point`.
    pub(super) fn source(&self, (x, y): Point, (dx, dy): Point) -> Point {
        if self.topology == Topology::Torus { self.area.wrapped((x - dx, y - dy)) } else { (x - dx, y - dy) }
    }

    pub(super) fn is_spaceship(&self) -> bool {
        self.shift != (0, 0)
    }

    /// Whether the bounds on the population rule anything out.
    pub(super) fn counts_cells(&self) -> bool {
        self.fewest > 0 || self.most < self.area.cells() as u64
    }

    /// The longest periods that divide this one, shortest first, each with the shift that it would have. A
    /// pattern that repeats too soon repeats at one of them.
    pub(super) fn shorter_periods(&self) -> Vec<(usize, Point)> {
        let (mut rest, mut primes) = (self.generations as i64, Vec::new());
        for prime in 2..=self.generations as i64 {
            if rest % prime == 0 {
                primes.push(prime);
                while rest % prime == 0 {
                    rest /= prime;
                }
            }
        }
        let (dx, dy) = self.shift;
        let divides_shift = primes.into_iter().rev().filter(|prime| dx % prime == 0 && dy % prime == 0);
        divides_shift.map(|prime| (self.generations / prime as usize, (dx / prime, dy / prime))).collect()
    }

    /// The turns about the centre of `window` that map solutions to solutions, if no cells are given.
    pub(super) fn turns(&self, window: Area) -> Vec<Turn> {
        let mut turns = self.rule.symmetries();
        turns.retain(|&turn| {
            window.allows(turn)
                && self.source((0, 0), turn.apply(self.shift)) == self.source((0, 0), self.shift)
                && self.space_has(turn, window)
        });
        turns
    }

    /// Whether a turn about the centre of `window` keeps neighbours neighbours.
    pub(super) fn space_has(&self, turn: Turn, window: Area) -> bool {
        match self.topology {
            Topology::Plane => true,
            Topology::Torus => self.area.allows(turn),
            _ if !self.area.allows(turn) || self.area.turned(turn, (0, 0)) != window.turned(turn, (0, 0)) => false,
            Topology::Box => true,
            _ => self.area.points().all(|(x, y)| {
                let (to_x, to_y) = self.area.turned(turn, (x, y));
                block().into_iter().all(|(dx, dy)| {
                    let (to_dx, to_dy) = turn.apply((dx, dy));
                    self.area.turned(turn, self.seen_at((x + dx, y + dy))) == self.seen_at((to_x + to_dx, to_y + to_dy))
                })
            }),
        }
    }
}
