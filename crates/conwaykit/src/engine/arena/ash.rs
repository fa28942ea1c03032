//! Counting the objects of a field that repeats.
//!
//! The *envelope* is every cell that is ever alive. Nearly every island of it fits 6×6 cells and runs
//! alone as it does here, so it is looked up by its bits. Any other island is gathered with all that
//! is in contact with it, and that group is split by the general method. Both answers are remembered.

use std::array;

use hashbrown::HashMap;

use super::blocks::{BLOCK, Corner, Reach, Square};
use super::field::Field;
use super::namer::{Group, Namer, Placed};
use super::ships::CONTACT;
use super::windows::{Kernel, LEAP};
use crate::kernel::window::Lines;
use crate::model::grid::bits::set_bits;
use crate::runtime::simd::{Cpu, dispatch};

/// The column and the row of a small island's square in which its first cell lies.
const FIRST: [usize; 2] = [3, 1];

/// An island's live cells and its envelope.
type Island = [Square; 2];

#[derive(Default)]
pub(super) struct Counter {
    envelope: Box<Field>,
    /// What each small island is, if it runs alone.
    islands: HashMap<Island, Option<Group>>,
    groups: HashMap<Vec<(i64, i64)>, Group>,
    /// The windows that have a live cell in sight, and room for their cells after a leap.
    windows: Vec<Corner>,
    later: Vec<Lines>,
    /// A cell of each island, with its objects if it is small and runs alone.
    found: Vec<([usize; 2], Option<Group>)>,
}

/// A field that repeats.
pub(super) struct Settled<'a> {
    pub(super) field: &'a mut Field,
    pub(super) reach: Reach,
    /// Its period in generations, which is 2 or a whole number of leaps.
    pub(super) period: usize,
    pub(super) origin: [i64; 2],
    pub(super) generation: i64,
}

impl Settled<'_> {
    fn placed(&self, group: Group, [x, y]: [usize; 2]) -> Placed {
        Placed { group, offset: [x as i64 - self.origin[0], y as i64 - self.origin[1]], generation: self.generation }
    }
}

impl Counter {
    /// Adds the field's objects to a list, unless some group cannot be split.
    pub(super) fn count(
        &mut self,
        mut ash: Settled<'_>,
        kernel: &Kernel,
        namer: &mut dyn Namer,
        objects: &mut Vec<Placed>,
    ) -> Option<()> {
        self.found.clear();
        dispatch!(kernel.level, cpu => {
            self.trace_envelope(cpu, &mut ash, kernel);
            for index in 0..self.windows.len() {
                self.find_islands(cpu, self.windows[index], &ash, kernel, namer);
            }
        });
        let outcome = (0..self.found.len()).try_for_each(|index| match self.found[index] {
            ([x, y], None) if self.envelope.row(x, y) & 1 == 1 => {
                self.take_group(&ash, [x, y], namer).map(|group| objects.push(ash.placed(group, [x, y])))
            }
            _ => Some(()),
        });
        // An island that has been gathered into a group has been counted with it.
        for &([x, y], group) in &self.found {
            if let Some(group) = group.filter(|_| self.envelope.row(x, y) & 1 == 1) {
                objects.push(ash.placed(group, [x, y]));
            }
        }
        self.envelope.clear(ash.reach);
        outcome
    }

    #[inline(always)]
    fn trace_envelope<C: Cpu>(&mut self, cpu: C, ash: &mut Settled<'_>, kernel: &Kernel) {
        let ([[left, right], [top, bottom]], core) = (ash.reach.bounds(), Square::CORE.cells());
        self.windows.clear();
        for y in (top..bottom + 1).step_by(6) {
            self.windows.extend((left..right + 1).step_by(6).map(|x| Corner { x: x - 1, y: y - 1 }));
        }
        let (mut lines, mut envelope) = ([[0; 8]; 8], [[0; 8]; 8]);
        for leap in 0..ash.period.div_ceil(LEAP) {
            self.later.clear();
            for &corner in &self.windows {
                ash.field.load(cpu, corner, 8, &mut lines);
                match leap {
                    0 => envelope = lines,
                    _ => self.envelope.load(cpu, corner, 8, &mut envelope),
                }
                kernel.run(&mut lines, if ash.period == 2 { 1 } else { LEAP }, &mut envelope);
                self.envelope.store(cpu, corner, 8, &core, &envelope);
                if ash.period > LEAP {
                    self.later.push(lines);
                }
            }
            for (&corner, lines) in self.windows.iter().zip(&self.later) {
                ash.field.store(cpu, corner, 8, &core, lines);
            }
        }
    }

    /// Looks at each cell in a window's core that has no neighbour before it in row order. Every island has one.
    #[inline(always)]
    fn find_islands<C: Cpu>(
        &mut self,
        cpu: C,
        corner: Corner,
        ash: &Settled<'_>,
        kernel: &Kernel,
        namer: &mut dyn Namer,
    ) {
        let (mut cells, mut envelope) = ([[0; 8]; 8], [[0; 8]; 8]);
        ash.field.load(cpu, corner, 8, &mut cells);
        self.envelope.load(cpu, corner, 8, &mut envelope);
        let [cells, envelope]: [[u64; 64]; 2] = [in_order(&cells), in_order(&envelope)];
        let firsts: [u64; 48] = array::from_fn(|y| {
            let (row, above) = (envelope[y + BLOCK], envelope[y + BLOCK - 1]);
            row & !(row << 1 | above << 1 | above | above >> 1) & (u64::MAX << BLOCK & u64::MAX >> BLOCK)
        });
        let mut rows = 0;
        for (y, &row) in firsts.iter().enumerate() {
            rows |= u64::from(row != 0) << y;
        }
        let seed = Square::single(FIRST[0], FIRST[1]);
        for y in set_bits(rows) {
            for x in set_bits(firsts[y]) {
                let place = [corner.x * BLOCK + x, (corner.y + 1) * BLOCK + y];
                let (left, top) = (x - FIRST[0], y + BLOCK - FIRST[1]);
                let island = Square::of_rows(&envelope[top..], left).island_of(seed);
                if !island.is_within(Square::CORE) {
                    self.found.push((place, None));
                } else if island.0 & (seed.0 - 1) == 0 {
                    let island = [Square(Square::of_rows(&cells[top..], left).0 & island.0), island];
                    let group = match self.islands.get(&island) {
                        Some(&group) => group,
                        None => *self.islands.entry(island).or_insert(lone_objects(island, ash.period, kernel, namer)),
                    };
                    self.found.push((place, group));
                }
            }
        }
    }

    fn take_group(&mut self, ash: &Settled<'_>, [x, y]: [usize; 2], namer: &mut dyn Namer) -> Option<Group> {
        let reach = CONTACT as usize;
        let (mut pending, mut cells) = (vec![(x, y)], Vec::new());
        self.envelope.flip(x, y, 1);
        while let Some((x, y)) = pending.pop() {
            if ash.field.row(x, y) & 1 == 1 {
                cells.push((x as i64, y as i64));
            }
            for y in y - reach..=y + reach {
                let near = self.envelope.row(x - reach, y) & ((2 << (2 * reach)) - 1);
                self.envelope.flip(x - reach, y, near);
                pending.extend(set_bits(near).map(|column| (x - reach + column, y)));
            }
        }
        let shape: Vec<_> = cells.iter().map(|cell| (cell.0 - x as i64, cell.1 - y as i64)).collect();
        if let Some(&known) = self.groups.get(&shape) {
            return Some(known);
        }
        let group = namer.group_of(&shape, ash.period as u64)?;
        self.groups.insert(shape, group);
        Some(group)
    }
}

/// A window's rows from the top down.
#[inline(always)]
fn in_order(lines: &Lines) -> [u64; 64] {
    let mut rows = [0; 64];
    for lane in 0..8 {
        for line in 0..8 {
            rows[8 * lane + line] = lines[line][lane];
        }
    }
    rows
}

/// What an island is, if it comes back on its own without leaving its envelope. It then runs just as it
/// does among the others, since only the envelope's cells are ever alive.
#[cold]
fn lone_objects([cells, envelope]: Island, period: usize, kernel: &Kernel, namer: &mut dyn Namer) -> Option<Group> {
    let in_window = |square: Square| {
        let mut lines: Lines = [[0; 8]; 8];
        for (y, line) in lines.iter_mut().enumerate() {
            line[3] = u64::from(square.row(y)) << 24;
        }
        lines
    };
    let (start, allowed) = (in_window(cells), in_window(envelope));
    let (mut lines, mut visited) = (start, allowed);
    for _ in 0..period.div_ceil(LEAP) {
        kernel.run(&mut lines, LEAP, &mut visited);
    }
    if visited != allowed || lines != start {
        return None;
    }
    let from_first = |(x, y)| (x as i64 - FIRST[0] as i64, y as i64 - FIRST[1] as i64);
    namer.group_of(&cells.members().map(from_first).collect::<Vec<_>>(), period.max(LEAP) as u64)
}
