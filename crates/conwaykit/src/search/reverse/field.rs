//! A problem as flat tables, in which a guess that breaks the rule here and there can be scored.

use std::collections::HashMap;

use crate::kernel::messages::{Reordering, SIDES};
use crate::model::geometry::block;
use crate::model::rule::Table;
use crate::model::{Area, Orientation, Point, Topology};
use crate::runtime::{Limit, Result};
use crate::search::background::Background;
use crate::search::problem::Problem;
use crate::search::request::Goal;

/// A byte for each cell of one generation, and then one for all that is outside.
pub(super) type Layer = Vec<u8>;

/// The penalty for a still cell that would change. No gain elsewhere makes up for it.
pub(super) const CHANGING: u64 = 1 << 32;

/// The step to the block on each side.
pub(super) const STEPS: [Point; 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];

/// The block on one side of another.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) cell: u32,
    /// Which of its sides faces back. Across a twisted edge that may be any.
    pub(super) side: u8,
    pub(super) reordering: u8,
}

/// The blocks that let the cells which are not pinned stay as they are, while those that are go through their phases.
pub(super) struct Stillness {
    pub(super) tables: Vec<Table>,
    pub(super) table_of: Vec<u32>,
}

pub(super) struct Field {
    /// The box, and on the plane the ring of cells round it.
    pub(super) area: Area,
    topology: Topology,
    pub(super) rule: Table,
    pub(super) background: Background,
    /// The block of each cell.
    pub(super) seen: Vec<[u32; 9]>,
    pub(super) neighbours: Vec<[Option<Neighbour>; 4]>,
    pub(super) reorderings: Vec<Reordering>,
    /// The given cells of each generation that is sought.
    pub(super) pins: Vec<Vec<Option<bool>>>,
    /// What an ancestor should become, or still cells should be.
    pub(super) wanted: Vec<Option<bool>>,
    /// Whether a start is of use that gets cells wrong.
    pub(super) may_miss: bool,
    /// An ancestor has none.
    pub(super) stillness: Option<Stillness>,
}

impl Field {
    pub(super) fn new(problem: &Problem, limit: &Limit) -> Result<Self> {
        let area = problem.area_in_sight();
        let index = |point| area.index(problem.seen_at(point)).unwrap_or(area.cells()) as u32;
        let mut seen = Vec::with_capacity(area.cells());
        for (step, (x, y)) in area.points().enumerate() {
            limit.check_at(step)?;
            seen.push(block().map(|(dx, dy)| index((x + dx, y + dy))));
        }
        let unpinned = |generation| {
            let outside = problem.background.is_inverted(generation);
            area.points().map(|point| (!problem.area.has(point)).then_some(outside)).collect()
        };
        let mut pins: Vec<Vec<_>> = (0..problem.generations).map(unpinned).collect();
        for &(place, alive) in &problem.fixed {
            pins[place.generation][index(place.point) as usize] = Some(alive);
        }
        let mut field = Self {
            area,
            topology: problem.topology,
            rule: *problem.rule.table(),
            background: problem.background.clone(),
            seen,
            neighbours: Vec::new(),
            reorderings: Vec::new(),
            pins,
            wanted: area.points().map(|point| problem.wanted_of_solvers(point)).collect(),
            may_miss: problem.is_cycle || problem.goal == Goal::Closest,
            stillness: None,
        };
        field.join_blocks(limit)?;
        if problem.is_cycle {
            field.stillness = Some(field.stillness(limit)?);
            field.pins.truncate(1);
        }
        Ok(field)
    }

    fn join_blocks(&mut self, limit: &Limit) -> Result<()> {
        let slot_at = |(x, y): Point| (3 * y + x + 4) as usize;
        // For each way in which the next block may lie: its side, and its slot for each of this side's.
        let mut ways: [Vec<(usize, [usize; 6], usize)>; 4] = Default::default();
        for orientation in Orientation::all() {
            for (side, (dx, dy)) in STEPS.into_iter().enumerate() {
                let facing =
                    STEPS.iter().position(|&step| step == orientation.apply((-dx, -dy))).expect("it is a side");
                let there = |slot: usize| slot_at(orientation.apply((block()[slot].0 - dx, block()[slot].1 - dy)));
                let here = |slot| SIDES[side].into_iter().find(|&own| there(own) == slot).expect("the sides coincide");
                ways[side].push((facing, SIDES[side].map(there), self.reorderings.len()));
                self.reorderings.push(Reordering::new(side, facing, here));
            }
        }
        for (cell, own) in self.seen.iter().enumerate() {
            limit.check_at(cell)?;
            self.neighbours.push(std::array::from_fn(|side| {
                let cell = own[slot_at(STEPS[side])];
                let other = self.seen.get(cell as usize)?;
                let fits = |slots: &[usize; 6]| SIDES[side].iter().zip(slots).all(|(&a, &b)| own[a] == other[b]);
                let &(side, _, reordering) = ways[side].iter().find(|(_, slots, _)| fits(slots))?;
                Some(Neighbour { cell, side: side as u8, reordering: reordering as u8 })
            }));
        }
        Ok(())
    }

    fn stillness(&self, limit: &Limit) -> Result<Stillness> {
        let (mut tables, mut table_of, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for seen in &self.seen {
            limit.check()?;
            let bits = |pins: &[Option<bool>], has_bit: fn(Option<bool>) -> bool| {
                seen.iter()
                    .fold(0, |bits, &cell| bits << 1 | usize::from(has_bit(*pins.get(cell as usize).unwrap_or(&None))))
            };
            let pinned = bits(&self.pins[0], |pin| pin.is_some());
            let phases: Vec<_> = self.pins.iter().map(|pins| bits(pins, |pin| pin == Some(true))).collect();
            let index = *known.entry((pinned, phases)).or_insert_with_key(|(_, phases)| {
                tables.push(Table::from_fn(|block| {
                    let still = |generation| if self.background.is_inverted(generation) { block ^ 511 } else { block };
                    let phase = |generation: usize| still(generation) & !pinned | phases[generation % phases.len()];
                    (0..phases.len()).all(|now| self.rule.get(phase(now)) == (phase(now + 1) & Table::CENTRE != 0))
                }));
                tables.len() as u32 - 1
            });
            table_of.push(index);
        }
        Ok(Stillness { tables, table_of })
    }

    pub(super) fn cells(&self) -> usize {
        self.seen.len()
    }

    /// How many generations a guess has.
    pub(super) fn layers(&self) -> usize {
        self.pins.len()
    }

    /// The cell that is reached by going so far from another.
    pub(super) fn cell_from(&self, cell: usize, (dx, dy): Point) -> Option<usize> {
        let width = self.area.width;
        let [y, x] = self.topology.seen_at(self.area.size(), cell as i64 / width + dy, cell as i64 % width + dx)?;
        Some(y * width as usize + x)
    }

    /// A generation in which the cells that are not pinned are as `is_alive` says.
    pub(super) fn layer(&self, generation: usize, is_alive: impl Fn(usize) -> bool) -> Layer {
        let cells = self.pins[generation].iter().enumerate().map(|(cell, pin)| pin.unwrap_or_else(|| is_alive(cell)));
        cells.chain([self.background.is_inverted(generation)]).map(u8::from).collect()
    }

    pub(super) fn live_cells(&self, layer: &Layer) -> Vec<Point> {
        self.area.points().zip(layer).filter(|&(_, &cell)| cell == 1).map(|(point, _)| point).collect()
    }

    #[inline]
    pub(super) fn block(&self, layer: &[u8], cell: usize) -> usize {
        self.seen[cell].iter().fold(0, |block, &seen| block << 1 | usize::from(layer[seen as usize]))
    }

    pub(super) fn step(&self, layer: &Layer) -> Layer {
        let outside = layer[self.cells()] ^ u8::from(self.background.flashes);
        (0..self.cells()).map(|cell| self.rule.get(self.block(layer, cell)).into()).chain([outside]).collect()
    }

    #[inline]
    pub(super) fn is_wrong(&self, cell: usize, alive: bool) -> bool {
        self.wanted[cell] == Some(!alive)
    }

    /// How many cells end wrong if this is generation 0.
    pub(super) fn wrong(&self, start: &Layer) -> u64 {
        let steps = if self.stillness.is_some() { 0 } else { self.layers() };
        let end = (0..steps).fold(start.clone(), |layer, _| self.step(&layer));
        (0..self.cells()).filter(|&cell| self.is_wrong(cell, end[cell] == 1)).count() as u64
    }

    /// Whether the generations that follow from a start have the cells that are given in them.
    pub(super) fn keeps_pins(&self, start: &Layer) -> bool {
        let run = std::iter::successors(Some(start.clone()), |layer| Some(self.step(layer)));
        let keeps =
            |pins: &[Option<bool>], layer: Layer| pins.iter().zip(layer).all(|(&pin, cell)| pin != Some(cell == 0));
        self.pins.iter().zip(run).all(|(pins, layer)| keeps(pins, layer))
    }

    /// What is amiss at one cell of a guess, in thirds of a wrong cell.
    #[inline]
    pub(super) fn penalty(&self, guess: &[Layer], generation: usize, cell: usize) -> u64 {
        let block = self.block(&guess[generation], cell);
        let end = match (&self.stillness, guess.get(generation + 1)) {
            (Some(still), _) if !still.tables[still.table_of[cell] as usize].get(block) => return CHANGING,
            (Some(_), _) => block & Table::CENTRE != 0,
            (None, Some(next)) if self.rule.get(block) == (next[cell] == 1) => return 0,
            // A break in the rule spreads until the end. That is all the same if only an exact start will do.
            (None, Some(_)) => return 3 + if self.may_miss { 2 * (self.layers() - 1 - generation) as u64 } else { 0 },
            (None, None) => self.rule.get(block),
        };
        3 * u64::from(self.is_wrong(cell, end))
    }
}
