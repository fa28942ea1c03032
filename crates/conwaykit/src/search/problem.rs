//! A request that has been checked, in the coordinates of its box.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::background::Background;
use super::cells::{Cells, Place, box_size};
use super::request::{Goal, Method, Search, Sought};
use super::stator::Oscillator;
use super::target::Framed;
use super::template::{Given, Template};
use crate::model::geometry::{Group, block};
use crate::model::grid::size_text;
use crate::model::{Area, Binary, Orientation, Point, Topology};
use crate::runtime::{Error, Options, Result};

#[derive(Clone, Debug)]
pub(super) struct Problem {
    /// The box.
    pub(super) area: Area,
    /// The part of it that holds generation 0. On the plane, the later generations of an ancestor spread beyond that.
    pub(super) start: Area,
    /// Where the top left cell of that part lies on the plane.
    pub(super) corner: [BigInt; 2],
    pub(super) topology: Topology,
    /// The rule as the solvers see it.
    pub(super) rule: Binary,
    pub(super) background: Background,
    /// How many generations lie in the box: the period, or how far back an ancestor is.
    pub(super) generations: usize,
    /// Whether generation 0 comes after the last of them, and not a target.
    pub(super) is_cycle: bool,
    pub(super) shift: Point,
    /// What an ancestor is to become, or a still life to look like: a rectangle, and its cells in reading order.
    target: Option<(Area, Vec<Option<bool>>)>,
    /// The target without its margin.
    pub(super) frame: Area,
    /// The bounds on the population of generation 0, both included.
    pub(super) fewest: u64,
    pub(super) most: u64,
    pub(super) goal: Goal,
    pub(super) method: Method,
    /// Generation 0 has one of these symmetries.
    pub(super) symmetries: Vec<Group>,
    /// The cells that are given, as the solvers see them.
    pub(super) fixed: Vec<(Place, bool)>,
    /// In each of these lists, cells are equal if their flags are, and else opposite.
    pub(super) links: Vec<Vec<(Place, bool)>>,
    /// A start to improve on, which is a solution unless the constraints or a rule with B0 rule it out.
    pub(super) known: Option<Cells>,
    /// Whether there is something to aim at, and no constraint that guessing would miss.
    pub(super) can_be_guessed: bool,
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
        outer.contains(inner) && other.symmetry.includes(self.symmetry) && (same_centre || self.symmetry == Group::NONE)
    }
}

/// What a search is for, before its constraints.
#[derive(Default)]
struct Outline {
    area: Area,
    /// How far generation 0 keeps from its edges.
    inset: i64,
    corner: [BigInt; 2],
    generations: u64,
    shift: Option<Point>,
    target: Option<Vec<Option<bool>>>,
    givens: Vec<(Place, Given)>,
    known: Option<Cells>,
}

impl Outline {
    /// The same for two generations in which no cell changes, as a still life takes on a flashing background.
    fn held_still(self) -> Result<Self> {
        box_size(&self.area.size(), 2)?;
        let twice = |(variable, point)| {
            [0, 1].map(|generation| (Place { point, generation }, Given::Named { variable, opposite: false }))
        };
        Ok(Self { generations: 2, givens: (0..).zip(self.area.points()).flat_map(twice).collect(), ..self })
    }

    fn new(sought: &Sought, margin: usize, is_plane: bool, options: &Options) -> Result<Self> {
        Ok(match sought {
            Sought::Cycle { period: 0, .. } => return Err(Error::invalid("the period must be at least 1")),
            Sought::Cycle { shift: Some((0, 0)), .. } => {
                return Err(Error::invalid("a spaceship needs a shift other than 0,0"));
            }
            &Sought::Cycle { ref size, period, shift } => {
                Self { area: Area::of_size(box_size(size, period)?), generations: period, shift, ..Self::default() }
            }
            Sought::Ancestor { generations: 0, .. } => {
                return Err(Error::invalid("an ancestor is at least 1 generation back"));
            }
            &Sought::Ancestor { ref target, generations } => {
                let Framed { area, corner, cells } = target.framed(margin, options)?;
                box_size(&area.size(), generations)?;
                let inset = if is_plane { generations as i64 - 1 } else { 0 };
                let area = Area::of_size(box_size(&area.grown(inset).size(), generations)?);
                let mut givens = Vec::new();
                for generation in 0..inset as usize {
                    let reach = area.grown(generation as i64 - inset);
                    let unreached = area.points().filter(|&point| !reach.has(point));
                    givens.extend(unreached.map(|point| (Place { point, generation }, Given::Is(false))));
                }
                Self { area, inset, corner, generations, target: Some(cells), givens, ..Self::default() }
            }
            Sought::StillLifeLike(target) => {
                let Framed { area, corner, cells } = target.framed(margin, options)?;
                Self { area, corner, generations: 1, target: Some(cells), ..Self::default() }
            }
            Sought::Stator(cells) => {
                let oscillator = Oscillator::new(cells, margin, options)?;
                let (givens, Oscillator { area, corner, mut phases }) = (oscillator.givens(), oscillator);
                let generations = phases.len() as u64;
                Self { area, corner, generations, givens, known: Some(phases.swap_remove(0)), ..Self::default() }
            }
        })
    }
}

impl Problem {
    pub(super) fn new(search: &Search, options: &Options) -> Result<Self> {
        let is_plane = search.topology == Topology::Plane;
        let margin = if is_plane { search.margin } else { 0 };
        let mut outline = Outline::new(&search.sought, margin, is_plane, options)?;
        let is_cycle = !matches!(search.sought, Sought::Ancestor { .. });
        let background = Background::new(&search.rule, search.topology, &search.sought.generation());
        let rule = background.rule_for_solvers()?;
        if background.flashes && is_cycle && outline.generations == 1 && outline.shift.is_none() {
            outline = outline.held_still()?;
        }
        let Outline { area, inset, corner, generations, shift, target, givens, known } = outline;
        let (size, start, (fewest, most)) = (area.size(), area.grown(-inset), search.population.clone().into_inner());
        let topology = match search.topology {
            Topology::Plane => Topology::Plane,
            endless if !endless.is_finite() => {
                return Err(Error::unsupported(format!("there is no search on a {endless}")));
            }
            finite => finite.fitted_to(&size)?,
        };
        topology.refuse_per_axis("a search")?;
        if shift.is_some() && !matches!(topology, Topology::Plane | Topology::Torus | Topology::Box) {
            return Err(Error::unsupported("a spaceship is sought on the plane, on a plain torus or in a box"));
        }
        if search.method == Method::Sat && !cfg!(feature = "sat") {
            return Err(Error::unsupported("this build has no SAT solver"));
        }
        if fewest > most {
            return Err(Error::invalid("the range of populations is empty"));
        }
        let mut problem = Self {
            area,
            start,
            corner,
            topology,
            rule,
            background,
            generations: generations as usize,
            is_cycle,
            // Any shift this large is as hopeless as a larger one.
            shift: shift.map_or((0, 0), |(x, y)| (x.clamp(-1 << 32, 1 << 32), y.clamp(-1 << 32, 1 << 32))),
            frame: if target.is_some() { start.grown(-(margin as i64)) } else { start },
            target: target.map(|cells| (start, cells)),
            fewest,
            most: most.min(area.cells() as u64),
            goal: search.goal,
            method: search.method,
            symmetries: search.symmetry.groups_in(area),
            fixed: Vec::new(),
            links: Vec::new(),
            known,
            can_be_guessed: false,
        };
        problem.check_symmetries(search)?;
        problem.add_givens(givens);
        if let Some(template) = &search.template {
            problem.add_template(template)?;
        }
        problem.check_goal(search)?;
        Ok(problem)
    }

    fn add_givens(&mut self, givens: impl IntoIterator<Item = (Place, Given)>) {
        let mut links: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for (mut place, given) in givens {
            if place.generation == self.generations {
                place = Place { point: self.source(place.point, self.shift), generation: 0 };
            }
            let is_inverted = self.background.is_inverted(place.generation);
            match given {
                Given::Free => {}
                Given::Is(alive) => self.fixed.push((place, alive != is_inverted)),
                Given::Named { variable, opposite } => {
                    links.entry(variable).or_default().push((place, opposite != is_inverted));
                }
            }
        }
        self.links.extend(links.into_values().filter(|cells| cells.len() > 1));
    }

    fn add_template(&mut self, template: &Template) -> Result<()> {
        if !self.start.contains(self.start.middle(template.size()[1] as i64, template.size()[0] as i64)) {
            let [template, size] = [template.size(), self.start.size()].map(|size| size_text(&size));
            return Err(Error::invalid(format!("the template is {template}, which is larger than the {size} box")));
        }
        // A cycle may show generation 0 again at its end.
        let (given, most) = (template.generations(), self.generations + usize::from(self.is_cycle));
        if given > most {
            let span = if self.is_cycle { "a period of" } else { "going back by" };
            let cause = format!("the template has {given} generations, and {span} {} allows {most}", self.generations);
            return Err(Error::invalid(cause));
        }
        self.add_givens(template.placed(self.start));
        Ok(())
    }

    fn check_goal(&mut self, search: &Search) -> Result<()> {
        let is_plain = self.symmetries == [Group::NONE] && self.fewest == 0 && self.most == self.area.cells() as u64;
        let takes_template = search.template.is_none() || (!self.is_cycle && self.links.is_empty());
        let has_aim = self.target.is_some() || self.known.is_some();
        self.can_be_guessed =
            has_aim && is_plain && takes_template && self.method == Method::Auto && self.goal != Goal::All;
        if self.goal != Goal::Closest {
            let is_like = self.is_cycle && self.target.is_some();
            return if is_like {
                Err(Error::invalid("of still lifes like a target, only the closest is sought"))
            } else {
                Ok(())
            };
        }
        if self.target.is_none() {
            return Err(Error::invalid("the closest pattern is sought only where there is a target"));
        }
        if !self.can_be_guessed || search.template.as_ref().is_some_and(|template| template.generations() > 1) {
            return Err(Error::unsupported(
                "the closest pattern is sought with no population, symmetry or method, and the only template that it \
                 takes is one that fixes cells in an ancestor's generation 0",
            ));
        }
        let live = self.fixed.iter().filter(|&&(place, alive)| alive && place.generation == 0);
        self.known = Some(live.map(|(place, _)| place.point).collect());
        Ok(())
    }

    /// The state that the target has for a cell, unless that does not matter. All round it is dead.
    pub(super) fn wanted(&self, point: Point) -> Option<bool> {
        let cell = self.target.as_ref().and_then(|(area, cells)| Some(cells[area.index(point)?]));
        cell.unwrap_or(Some(false))
    }

    /// The same as the solvers see it.
    pub(super) fn wanted_of_solvers(&self, point: Point) -> Option<bool> {
        self.wanted(point).map(|alive| alive != self.background.is_inverted(self.generations))
    }

    /// Whether it is a finite grid on which empty space comes alive, so that no pattern keeps to a part of it.
    pub(super) fn fills_grid(&self) -> bool {
        self.topology != Topology::Plane && self.rule.table().get(0)
    }

    pub(super) fn has_target(&self) -> bool {
        self.target.is_some()
    }

    /// The box, and on the plane the ring in which it could give birth.
    pub(super) fn area_in_sight(&self) -> Area {
        if self.topology == Topology::Plane { self.area.grown(1) } else { self.area }
    }

    /// Whether any cell is given, or tied to another.
    pub(super) fn has_givens(&self) -> bool {
        !self.fixed.is_empty() || !self.links.is_empty()
    }

    /// Whether generation 0 alone tells if the givens are met.
    pub(super) fn gives_only_the_start(&self) -> bool {
        self.fixed.iter().chain(self.links.iter().flatten()).all(|(place, _)| place.generation == 0)
    }

    fn check_symmetries(&mut self, search: &Search) -> Result<()> {
        let lacks = |what: String| Err(Error::invalid(format!("{what} lacks the symmetry {}", search.symmetry)));
        if self.symmetries.is_empty() {
            return lacks(format!("a box of {}", size_text(&self.area.size())));
        }
        let orientations = self.orientations(self.area);
        self.symmetries.retain(|group| group.orientations().all(|orientation| orientations.contains(&orientation)));
        if self.symmetries.is_empty() { lacks("the shift, the rule or the topology".to_owned()) } else { Ok(()) }
    }

    /// Whether nothing could do it: the shift is faster than light, the box too small for the population, or the
    /// background not as it was after a period.
    pub(super) fn is_hopeless(&self) -> bool {
        let is_too_fast = self.shift.0.abs().max(self.shift.1.abs()) > self.generations as i64;
        is_too_fast || self.fewest > self.most || (self.is_cycle && self.background.is_inverted(self.generations))
    }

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

    /// Whether a symmetry or a template ties the pattern to the middle of the box.
    pub(super) fn is_pinned(&self) -> bool {
        self.symmetries != [Group::NONE] || self.has_givens()
    }

    /// Whether the bounds on the population rule anything out.
    pub(super) fn counts_cells(&self) -> bool {
        self.goal == Goal::Minimal || self.fewest > 0 || self.most < self.area.cells() as u64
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
        let periods = divides_shift.map(|prime| (self.generations / prime as usize, (dx / prime, dy / prime)));
        periods.filter(|&(period, _)| !self.background.is_inverted(period)).collect()
    }

    /// The orientations about the centre of `window` that map solutions to solutions, if no cells are given.
    pub(super) fn orientations(&self, window: Area) -> Vec<Orientation> {
        let is_kept = |&one: &Orientation| window.allows(one) && self.keeps_shift(one) && self.space_has(one, window);
        self.rule.symmetries().into_iter().filter(is_kept).collect()
    }

    pub(super) fn keeps_shift(&self, orientation: Orientation) -> bool {
        self.source((0, 0), orientation.apply(self.shift)) == self.source((0, 0), self.shift)
    }

    /// Whether an orientation about the centre of `window` keeps neighbours neighbours.
    pub(super) fn space_has(&self, orientation: Orientation, window: Area) -> bool {
        let image = |point| self.area.oriented(orientation, point);
        match self.topology {
            Topology::Plane => true,
            Topology::Torus => self.area.allows(orientation),
            _ if !self.area.allows(orientation) || image((0, 0)) != window.oriented(orientation, (0, 0)) => false,
            Topology::Box => true,
            _ => self.area.points().all(|(x, y)| {
                let (to_x, to_y) = image((x, y));
                block().into_iter().all(|(dx, dy)| {
                    let (to_dx, to_dy) = orientation.apply((dx, dy));
                    image(self.seen_at((x + dx, y + dy))) == self.seen_at((to_x + to_dx, to_y + to_dy))
                })
            }),
        }
    }
}
