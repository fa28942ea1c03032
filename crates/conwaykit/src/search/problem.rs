//! A request that has been checked, in the coordinates of its box.

use num_bigint::BigInt;

use super::request::{Goal, Method, Search, Sought};
use crate::model::geometry::{Group, block};
use crate::model::grid::size_text;
use crate::model::{Area, Binary, Grid, Orientation, Point, Rect, Topology, Universe};
use crate::runtime::{Error, Options, Result};

/// The most cells in the box, over all its generations.
const MAX_VARIABLES: u128 = 1 << 22;

#[derive(Clone, Debug)]
pub(super) struct Problem {
    /// The box.
    pub(super) area: Area,
    /// Where its top left cell lies on the plane.
    pub(super) corner: [BigInt; 2],
    pub(super) topology: Topology,
    pub(super) rule: Binary,
    /// How many generations lie in the box: the period, or 1 for a parent.
    pub(super) generations: usize,
    pub(super) shift: Point,
    /// What a parent must become, on a grid the size of the box.
    pub(super) child: Option<Grid>,
    /// The bounds on the population of generation 0, both included.
    pub(super) fewest: u64,
    pub(super) most: u64,
    pub(super) goal: Goal,
    pub(super) method: Method,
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
        outer.contains(inner) && other.symmetry.includes(self.symmetry) && (same_centre || self.symmetry == Group::NONE)
    }
}

/// The rows and columns of a box that is small enough to search for so many generations.
fn box_size(size: &[usize], generations: u64) -> Result<[usize; 2]> {
    let cells = crate::model::grid::cell_count(size)?;
    if cells as u128 * u128::from(generations) > MAX_VARIABLES {
        let size = size_text(size);
        return Err(Error::too_large(format!(
            "a search takes at most 2^22 cells times generations, not {size} times {generations}"
        )));
    }
    size.try_into()
        .map_err(|_| Error::invalid(format!("a search needs a 2-D size such as 6x12, not {}", size_text(size))))
}

/// A child on a grid the size of its parent's box, and the corner of that.
fn framed(child: &Universe, margin: usize, options: &Options) -> Result<(Grid, [BigInt; 2])> {
    let pattern = match child {
        Universe::Grid(grid) => return Ok((grid.clone(), Default::default())),
        Universe::Pattern(pattern) => pattern,
    };
    let Rect { x, y, width, height } = pattern.bounding_box().unwrap_or_else(|| Rect::new(0, 0, 1u8, 1u8));
    let area = Rect::new(x - margin, y - margin, width + margin + margin, height + margin + margin);
    box_size(&[&area.height, &area.width].map(|extent| extent.try_into().unwrap_or(usize::MAX)), 1)?;
    Ok((pattern.to_grid(&area, options)?, area.start()))
}

impl Problem {
    pub(super) fn new(search: &Search, options: &Options) -> Result<Self> {
        let (size, period, shift, child, corner) = match &search.sought {
            Sought::Cycle { period: 0, .. } => return Err(Error::invalid("the period must be at least 1")),
            Sought::Cycle { shift: Some((0, 0)), .. } => {
                return Err(Error::invalid("a spaceship needs a shift other than 0,0"));
            }
            Sought::Cycle { size, period, shift } => {
                (box_size(size, *period)?, *period, *shift, None, Default::default())
            }
            Sought::Parent(child) => {
                child.rule().binary("a search")?;
                child.refuse_conditions("a search")?;
                let (grid, corner) = framed(child, search.margin, options)?;
                (box_size(grid.size(), 1)?, 1, None, Some(grid), corner)
            }
        };
        let (area, (fewest, most)) = (Area::of_size(size), search.population.clone().into_inner());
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
        let rule = search.rule.binary("a search")?.clone();
        rule.check_axes(2)?;
        if rule.table().get(0) {
            return Err(Error::unsupported(format!("there is no search under a rule with B0, such as {rule}")));
        }
        if search.method == Method::Sat && !cfg!(feature = "sat") {
            return Err(Error::unsupported("this build has no SAT solver"));
        }
        if fewest > most {
            return Err(Error::invalid("the range of populations is empty"));
        }
        let mut problem = Self {
            area,
            corner,
            topology,
            rule,
            generations: period as usize,
            // Any shift this large is as hopeless as a larger one.
            shift: shift.map_or((0, 0), |(x, y)| (x.clamp(-1 << 32, 1 << 32), y.clamp(-1 << 32, 1 << 32))),
            child,
            fewest,
            most: most.min(area.cells() as u64),
            goal: search.goal,
            method: search.method,
            symmetries: search.symmetry.groups_in(area),
            fixed: Vec::new(),
        };
        problem.check_symmetries(search)?;
        if let Some(template) = &search.template {
            let inner = Area::of_size(template.size());
            if !area.contains(inner) {
                let [template, size] = [template.size(), size].map(|size| size_text(&size));
                return Err(Error::invalid(format!("the template is {template}, which is larger than the {size} box")));
            }
            let Area { left, top, .. } = area.middle(inner.width, inner.height);
            problem.fixed = template.fixed().map(|((x, y), alive)| ((left + x, top + y), alive)).collect();
        }
        Ok(problem)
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

    /// Whether nothing could do it: the shift is faster than light, or the box too small for the population.
    pub(super) fn is_hopeless(&self) -> bool {
        self.shift.0.abs().max(self.shift.1.abs()) > self.generations as i64 || self.fewest > self.most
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
        self.symmetries != [Group::NONE] || !self.fixed.is_empty()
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
        divides_shift.map(|prime| (self.generations / prime as usize, (dx / prime, dy / prime))).collect()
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
