//! Running a solution on the engine, and telling which solutions are the same.

use std::collections::BTreeSet;

use super::cells::{Cells, Place, history, sorted};
use super::problem::Problem;
use super::request::Goal;
use crate::model::{Area, Grid, Orientation, Pattern, Point, Rect, Topology, Universe};
use crate::runtime::{Options, Result};

/// Draws cells on a copy of `like`, which covers `area`.
fn redrawn(like: &Grid, area: Area, cells: &[Point]) -> Grid {
    let mut grid = like.clone();
    grid.bits_mut().words_mut().fill(0);
    for index in cells.iter().filter_map(|&cell| area.index(cell)) {
        grid.bits_mut().set(index, true);
    }
    grid
}

/// The live cells at generations 0 to `last`, from a start in the middle of its space.
fn run(start: impl Into<Universe>, area: Area, last: usize) -> Result<Vec<Cells>> {
    history(start.into(), &Rect::of_grid(area.size()), area, last, &Options::new().with_threads(1))
}

impl Problem {
    /// Cells on a grid that covers `area`, which on the plane has dead walls.
    pub(super) fn grid(&self, area: Area, cells: &[Point]) -> Result<Grid> {
        let topology = if self.topology == Topology::Plane { Topology::Box } else { self.topology };
        let empty = Grid::new(&area.size())?.with_topology(topology)?.with_rule(self.background.rule.clone())?;
        Ok(redrawn(&empty.with_generation(self.background.generation), area, cells))
    }

    /// Whether generation 0 may be these cells, which are in order.
    pub(super) fn may_start_as(&self, cells: &[Point]) -> bool {
        let has = |cell: Point| cells.binary_search(&cell).is_ok();
        let is_symmetric = |orientation| cells.iter().all(|&cell| has(self.area.oriented(orientation, cell)));
        (self.fewest..=self.most).contains(&(cells.len() as u64))
            && self.meets_givens(&[cells])
            && self.symmetries.iter().any(|group| group.orientations().all(is_symmetric))
    }

    /// Whether the first generations have what is given for them.
    fn meets_givens(&self, phases: &[impl AsRef<[Point]>]) -> bool {
        let differs = |&(place, state): &(Place, bool)| {
            let is_listed = phases.get(place.generation)?.as_ref().binary_search(&place.point).is_ok();
            Some(is_listed != (state != self.background.is_inverted(place.generation)))
        };
        let agree = |cells: &Vec<_>| {
            !cells.iter().any(|cell| differs(cell) == Some(true))
                || !cells.iter().any(|cell| differs(cell) == Some(false))
        };
        self.fixed.iter().all(|cell| differs(cell) != Some(true)) && self.links.iter().all(agree)
    }

    /// In how many cells these differ from the target.
    fn wrong(&self, cells: &[Point]) -> u64 {
        let wanted = self.frame.points().filter(|&point| self.wanted(point) == Some(true)).count();
        let count = |state| cells.iter().filter(|&&cell| self.wanted(cell) == Some(state)).count();
        (wanted - count(true) + count(false)) as u64
    }

    /// The phases of these cells and how many they get wrong, if the engine shows that they are a solution.
    pub(super) fn phases_if_solution(&self, cells: &[Point]) -> Result<Option<(Vec<Cells>, u64)>> {
        let area = self.area_in_sight();
        let start = self.grid(area, cells)?;
        // A box is quicker to run than the plane, but its walls stand only for a background that stays dead.
        let mut phases = if self.topology == Topology::Plane && self.background.rule.has_b0() {
            run(Pattern::from_grid(&start)?, area, self.generations)?
        } else {
            run(start, area, self.generations)?
        };
        let (last, first) = (phases.pop().unwrap_or_default(), &phases[0]);
        let moved = |(dx, dy): Point| sorted(first.iter().map(|&cell| self.source(cell, (-dx, -dy))));
        let wrong = if self.has_target() { self.wrong(&last) } else { 0 };
        let repeats_truly = || {
            let is_true = self.shorter_periods().iter().all(|&(period, shift)| phases[period] != moved(shift));
            let has_cells = phases.iter().any(|phase| !phase.is_empty());
            is_true && (self.has_target() || has_cells) && last == moved(self.shift)
        };
        let ends_right = (wrong == 0 || self.goal == Goal::Closest) && (!self.is_cycle || repeats_truly());
        let stays_inside = phases.iter().flatten().all(|&cell| self.area.index(cell).is_some());
        let is_solution = ends_right && stays_inside && self.may_start_as(first) && self.meets_givens(&phases);
        Ok(is_solution.then_some((phases, wrong)))
    }

    /// The least of a solution's copies, in any phase, orientation and place, that are solutions too. It is the same
    /// whichever was found. There is none where only the engine could judge the copies, as of an ancestor.
    pub(super) fn least_copy(&self, phases: &[Cells]) -> Option<Cells> {
        if !self.is_cycle || !self.gives_only_the_start() || (self.is_spaceship() && self.topology != Topology::Plane) {
            return None;
        }
        let mut orientations = self.rule.symmetries();
        orientations.retain(|&orientation| self.keeps_shift(orientation) && self.space_has(orientation, self.area));
        let mut firsts: Vec<usize> = (0..phases.len()).step_by(self.background.period()).collect();
        firsts.sort_by_key(|&first| phases[first].len());
        firsts.chunk_by(|&a, &b| phases[a].len() == phases[b].len()).find_map(|alike| {
            let copies =
                alike.iter().flat_map(|&first| orientations.iter().map(move |&orientation| (first, orientation)));
            copies.filter_map(|(first, orientation)| self.least_start(phases, first, orientation)).min()
        })
    }

    /// The least place for one oriented phase at which it may be generation 0.
    fn least_start(&self, phases: &[Cells], first: usize, orientation: Orientation) -> Option<Cells> {
        let (area, is_plane) = (self.area, self.topology == Topology::Plane);
        let oriented =
            |&cell: &Point| if is_plane { orientation.apply(cell) } else { area.oriented(orientation, cell) };
        let cells = sorted(phases[first].iter().map(oriented));
        let moved = |(dx, dy): Point| sorted(cells.iter().map(|&(x, y)| area.wrapped((x + dx, y + dy))));
        match self.topology {
            Topology::Plane => {
                // The earlier phases come round again, shifted, and must stay in the box too.
                let shifted = phases[..first].iter().flatten().map(|&(x, y)| (x + self.shift.0, y + self.shift.1));
                let orbit = phases[first..].iter().flatten().copied().chain(shifted).map(|cell| oriented(&cell));
                let reach = orbit.map(|cell| Area::of_size([1, 1]).moved(cell)).reduce(Area::union)?;
                let (width, height) = (area.width - reach.width + 1, area.height - reach.height + 1);
                let moves = Area { left: -reach.left, top: -reach.top, width, height };
                moves.points().map(moved).find(|copy| self.may_start_as(copy))
            }
            // Unless it is pinned, the least has a live cell in its corner.
            Topology::Torus if !self.is_pinned() && !cells.is_empty() => {
                cells.iter().map(|&(x, y)| moved((-x, -y))).min().filter(|copy| self.may_start_as(copy))
            }
            Topology::Torus => area.points().map(moved).filter(|copy| self.may_start_as(copy)).min(),
            _ => self.may_start_as(&cells).then_some(cells),
        }
    }

    /// A form that solutions share exactly if they are the same up to translation, symmetry and a cycle's phase.
    pub(super) fn class_of(&self, phases: &[Cells]) -> Cells {
        let orientations = self.rule.symmetries();
        let starts = if self.is_cycle { phases } else { &phases[..1] }.iter().step_by(self.background.period());
        let fewest = starts.clone().map(Vec::len).min();
        let phases = starts.filter(|phase| Some(phase.len()) == fewest);
        let forms = phases
            .flat_map(|phase| orientations.iter().filter_map(|&orientation| self.least_placing(phase, orientation)));
        forms.min().unwrap_or_default()
    }

    fn least_placing(&self, cells: &[Point], orientation: Orientation) -> Option<Cells> {
        let area = self.area;
        if self.topology == Topology::Plane {
            let image = sorted(cells.iter().map(|&cell| orientation.apply(cell)));
            return Some(image.iter().map(|&(x, y)| (x - image[0].0, y - image[0].1)).collect());
        }
        if !self.space_has(orientation, area) {
            return None;
        }
        let image = sorted(cells.iter().map(|&cell| area.oriented(orientation, cell)));
        if self.topology != Topology::Torus || image.is_empty() {
            return Some(image);
        }
        // The least form of any has a live cell in its corner.
        let rolled = |&(left, top): &Point| sorted(image.iter().map(|&(x, y)| area.wrapped((x - left, y - top))));
        image.iter().map(rolled).min()
    }
}

/// A state of each of the cycles, at most `most`, that the symmetries of a torus or a box make of this one.
pub(super) fn cycles_like(grid: &Grid, period: u64, most: usize) -> Result<Vec<Grid>> {
    let area = Area::of_size([grid.size()[0], grid.size()[1]]);
    let phases = run(grid.clone(), area, period as usize - 1)?;
    let rolls = if grid.topology() == Topology::Torus { area } else { Area::of_size([1, 1]) };
    let mut cycles = BTreeSet::new();
    for orientation in grid.rule().binary("a search")?.symmetries().into_iter().filter(|&one| area.allows(one)) {
        for (dx, dy) in rolls.points() {
            let moved = |&cell: &Point| area.oriented(orientation, cell);
            let rolled = |(x, y): Point| area.wrapped((x + dx, y + dy));
            cycles.extend(phases.iter().map(|phase| sorted(phase.iter().map(moved).map(rolled))).min());
        }
    }
    Ok(cycles.iter().take(most).map(|cells| redrawn(grid, area, cells)).collect())
}
