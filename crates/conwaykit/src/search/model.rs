//! A case as variables and constraints, which either method can solve.
//!
//! There is a variable for each cell of the window at each generation; cells that a symmetry or a template makes
//! equal share one. Variables are numbered in the order of a sweep, so a solver need know nothing of the geometry.

use super::cells::Place;
use super::problem::{Case, Problem};
use super::request::Goal;
use super::sweep::Sweep;
use crate::model::geometry::block;
use crate::model::rule::Neighbourhood;
use crate::model::{Area, Point, Topology};
use crate::runtime::{Limit, Result};

pub(super) type Var = u32;
pub(super) type Pairs = Vec<(Var, Var)>;

/// The variables that stand for constants.
pub(super) const DEAD: Var = 0;
pub(super) const ALIVE: Var = 1;
pub(super) const CONSTANTS: usize = 2;

/// A 3×3 block in reading order, then the state that the rule gives its centre.
pub(super) type Step = [Var; 10];

#[derive(Default)]
pub(super) struct Model {
    pub(super) window: Area,
    /// The variable of each cell of the window, generation by generation.
    cells: Vec<Var>,
    /// The constants outside the window, in the even and in the odd generations.
    outside: [Var; 2],
    /// The line of the sweep that each variable is on, from 0 without gaps.
    pub(super) lines: Vec<u32>,
    pub(super) steps: Vec<Step>,
    pub(super) fixed: Vec<(Var, bool)>,
    /// For the closest pattern, the state that each cell of the target should have.
    pub(super) wanted: Vec<(Var, bool)>,
    /// In each of these lists, some pair differs.
    pub(super) differences: Vec<Pairs>,
    /// In each of these lists, the first pair that differs, if any does, is alive then dead.
    pub(super) orderings: Vec<Pairs>,
    /// In each of these lists, every pair differs or none does. That follows from the steps, and only saves time.
    pub(super) twins: Vec<Pairs>,
}

impl Model {
    /// The model, and the place of each variable that is not a constant, unless a template has joined some.
    pub(super) fn new(problem: &Problem, case: Case, sweep: Sweep, limit: &Limit) -> Result<(Self, Vec<Place>)> {
        let cells = vec![DEAD; case.window.cells() * problem.generations];
        let outside = [0, 1].map(|generation| problem.background.is_inverted(generation).into());
        let mut model = Self { window: case.window, cells, outside, lines: vec![0; CONSTANTS], ..Self::default() };
        let places = model.number(problem, case, sweep, limit)?;
        model.add_givens(problem);
        model.add_steps(problem, limit)?;
        if !problem.has_target() {
            model.add_true_period(problem);
            model.add_twins(problem);
        }
        Ok((model, places))
    }

    /// Requires that the two variables of some pair differ.
    pub(super) fn add_difference(&mut self, pairs: Pairs) {
        let mut pairs: Pairs = pairs.into_iter().filter(|(a, b)| a != b).map(|(a, b)| (a.max(b), a.min(b))).collect();
        pairs.sort_unstable();
        pairs.dedup();
        self.differences.push(pairs);
    }

    pub(super) fn variables(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn var(&self, generation: usize, point: Point) -> Var {
        let inside = |index| self.cells[generation * self.window.cells() + index];
        self.window.index(point).map_or(self.outside[generation % 2], inside)
    }

    /// The variable of each cell of generation 0. A symmetry makes some appear more than once.
    pub(super) fn first_generation(&self) -> &[Var] {
        &self.cells[..self.window.cells()]
    }

    /// The live cells of generation 0.
    pub(super) fn pattern(&self, is_alive: impl Fn(Var) -> bool) -> Vec<Point> {
        self.window.points().filter(|&point| is_alive(self.var(0, point))).collect()
    }

    /// Creates the variables, and returns a place for each that is not a constant.
    fn number(&mut self, problem: &Problem, case: Case, sweep: Sweep, limit: &Limit) -> Result<Vec<Place>> {
        let window = self.window;
        let mut places: Vec<_> = (0..problem.generations)
            .flat_map(|generation| window.points().map(move |point| Place { point, generation }))
            .collect();
        places.sort_by_key(|&place| sweep.rank(problem, window, place));
        limit.check()?;
        let mut numbered = Vec::new();
        let (mut line, mut last_rank) = (0, None);
        for place in places {
            let has_variable = self.var(place.generation, place.point) != DEAD;
            if has_variable {
                continue;
            }
            let [rank, ..] = sweep.rank(problem, window, place);
            if last_rank.is_some_and(|last| last != rank) {
                line += 1;
            }
            last_rank = Some(rank);
            let images = case.symmetry.orientations().map(|orientation| window.oriented(orientation, place.point));
            for index in images.filter_map(|image| window.index(image)) {
                self.cells[place.generation * window.cells() + index] = self.lines.len() as Var;
            }
            self.lines.push(line);
            numbered.push(place);
        }
        Ok(numbered)
    }

    fn add_givens(&mut self, problem: &Problem) {
        if !problem.links.is_empty() {
            self.join_equal_cells(problem);
        }
        let var = |model: &Self, place: Place| model.var(place.generation, place.point);
        self.fixed = problem.fixed.iter().map(|&(place, alive)| (var(self, place), alive)).collect();
        for cells in &problem.links {
            if let Some(&(outside, flag)) = cells.iter().find(|(place, _)| !self.window.has(place.point)) {
                let plain = (var(self, outside) == ALIVE) != flag;
                for &(place, flag) in cells {
                    self.fixed.push((var(self, place), plain != flag));
                }
            } else if let Some(&(opposite, _)) = cells.iter().find(|cell| cell.1 != cells[0].1) {
                self.add_difference(vec![(var(self, cells[0].0), var(self, opposite))]);
            }
        }
    }

    /// Gives cells that must be equal the first of their variables, and numbers those that are left with no gaps.
    fn join_equal_cells(&mut self, problem: &Problem) {
        let mut earlier: Vec<Var> = (0..self.variables() as Var).collect();
        let first = |earlier: &mut [Var], mut var: Var| {
            while earlier[var as usize] != var {
                earlier[var as usize] = earlier[earlier[var as usize] as usize];
                var = earlier[var as usize];
            }
            var
        };
        for cells in &problem.links {
            let mut last = [None; 2];
            for &(place, flag) in cells.iter().filter(|cell| self.window.has(cell.0.point)) {
                let var = self.var(place.generation, place.point);
                let other = last[usize::from(flag)].replace(var).unwrap_or(var);
                let (a, b) = (first(&mut earlier, var), first(&mut earlier, other));
                earlier[a.max(b) as usize] = a.min(b);
            }
        }
        let (mut renamed, mut lines, mut last_line) = (vec![DEAD, ALIVE], vec![0; CONSTANTS], 0);
        for (var, &line) in self.lines.iter().enumerate().skip(CONSTANTS) {
            if earlier[var] as usize == var {
                renamed.push(lines.len() as Var);
                lines.push(lines[lines.len() - 1] + u32::from(line != last_line));
                last_line = line;
            } else {
                renamed.push(renamed[earlier[var] as usize]);
            }
        }
        self.lines = lines;
        for var in &mut self.cells {
            *var = renamed[*var as usize];
        }
    }

    /// What the rule must give a cell after the last generation in the box, unless that does not matter.
    fn end_of(&mut self, problem: &Problem, point: Point) -> Option<Var> {
        let mut end = problem.is_cycle.then(|| self.var(0, problem.source(point, problem.shift)));
        match problem.wanted_of_solvers(point) {
            Some(alive) if problem.goal == Goal::Closest => {
                let var = *end.get_or_insert_with(|| {
                    self.lines.push(self.lines[self.lines.len() - 1]);
                    self.lines.len() as Var - 1
                });
                self.wanted.push((var, alive));
                end
            }
            wanted => end.or(wanted.map(Var::from)),
        }
    }

    /// The cells whose next state the window can affect or must give.
    fn reach(&self, problem: &Problem, shift: Point) -> Area {
        let reach = self.window.grown(1).union(self.window.moved(shift));
        let is_walled = problem.topology == Topology::Box;
        if problem.topology == Topology::Plane || is_walled || problem.area.contains(reach) {
            reach
        } else {
            problem.area
        }
    }

    fn add_steps(&mut self, problem: &Problem, limit: &Limit) -> Result<()> {
        for point @ (x, y) in self.reach(problem, problem.shift).points() {
            limit.check()?;
            let is_wall = !problem.area.has(point) && problem.topology == Topology::Box;
            if is_wall && !problem.is_spaceship() {
                continue;
            }
            let seen = block().map(|(dx, dy)| problem.seen_at((x + dx, y + dy)));
            for generation in 0..problem.generations {
                let is_last = generation + 1 == problem.generations;
                let next = if is_last { self.end_of(problem, point) } else { Some(self.var(generation + 1, point)) };
                let Some(next) = next else { continue };
                if is_wall {
                    // Nothing is born in a wall, whatever is beside it.
                    self.fixed.push((next, false));
                } else {
                    let var = |slot| seen.get(slot).map_or(next, |&point| self.var(generation, point));
                    self.steps.push(std::array::from_fn(var));
                }
            }
        }
        self.steps.retain(|step| *step != [DEAD; 10]);
        self.steps.sort_unstable_by_key(|step| (step[4].max(step[9]), *step));
        self.steps.dedup();
        Ok(())
    }

    /// On a thin grid, two cells can have the same block. If the rule only counts it, they stay equal once
    /// they are. So in a cycle, if they are equal in one generation, they are equal in all.
    fn add_twins(&mut self, problem: &Problem) {
        let counts_block = problem.rule.totalistic().is_some_and(|counts| counts.neighbourhood == Neighbourhood::Moore);
        if !counts_block || problem.is_spaceship() || problem.topology == Topology::Plane {
            return;
        }
        let block_of = |&(x, y): &Point| {
            let mut seen = block().map(|(dx, dy)| problem.area.index(problem.seen_at((x + dx, y + dy))));
            seen.sort_unstable();
            seen
        };
        let mut cells: Vec<_> = self.window.points().map(|point| (block_of(&point), point)).collect();
        cells.sort_unstable();
        for alike in cells.chunk_by(|a, b| a.0 == b.0) {
            for (index, &(_, first)) in alike.iter().enumerate() {
                for &(_, second) in &alike[..index] {
                    let pair = |generation| (self.var(generation, first), self.var(generation, second));
                    self.twins.push((0..problem.generations).map(pair).collect());
                }
            }
        }
    }

    /// Rules out the empty pattern, and those that repeat too soon.
    fn add_true_period(&mut self, problem: &Problem) {
        let mut repeats = problem.shorter_periods();
        if problem.is_spaceship() && problem.topology == Topology::Torus {
            // Stripes along the shift look the same after it, and so go nowhere.
            repeats.push((0, problem.shift));
        }
        if repeats.is_empty() {
            self.add_difference(self.first_generation().iter().map(|&var| (var, DEAD)).collect());
        }
        for (generation, shift) in repeats {
            let pair = |point| (self.var(generation, point), self.var(0, problem.source(point, shift)));
            self.add_difference(self.reach(problem, shift).points().map(pair).collect());
        }
    }
}
