//! Counting the objects of a field that repeats.
//!
//! The *envelope* is every cell that is ever alive. Nearly every island of it fits 8×8 cells and runs
//! alone as it does here, so it is looked up by its bits. Any other island is gathered with all that
//! is in contact with it, and that group is split by the general method. Both answers are remembered.

use hashbrown::HashMap;

use super::blocks::{BLOCK, Corner, Reach, Square};
use super::field::Field;
use super::namer::{Namer, Species};
use super::ships::CONTACT;
use super::windows::{Kernel, LEAP};
use crate::kernel::window::Lines;
use crate::model::grid::bits::set_bits;

/// Remembered answers of either kind are forgotten when there are this many.
const MOST_REMEMBERED: usize = 1 << 15;
/// The column of a small island's square in which its first cell lies.
const FIRST_COLUMN: usize = 3;

/// An island's live cells and its envelope.
type Island = [Square; 2];

#[derive(Default)]
pub(super) struct Counter {
    envelope: Box<Field>,
    /// The part of the envelope that has not been looked at yet.
    unseen: Box<Field>,
    /// What each small island is, if it is one object that runs alone.
    islands: HashMap<Island, Option<Species>>,
    groups: HashMap<Vec<(i64, i64)>, Vec<Species>>,
    /// The small objects found so far, each with a cell of its envelope.
    small: Vec<(Species, usize, usize)>,
    /// The cores of the windows that have a live cell in sight, as they are after a leap.
    later: Vec<(Corner, Lines)>,
}

/// A field that repeats, with what it takes to run it.
pub(super) struct Settled<'a> {
    pub(super) field: &'a mut Field,
    pub(super) reach: Reach,
    /// Its period in generations, which is 2 or a whole number of leaps.
    pub(super) period: usize,
    pub(super) kernel: &'a Kernel,
}

impl Counter {
    /// Adds the field's objects to a list, unless some group cannot be split.
    pub(super) fn count(
        &mut self,
        mut ash: Settled<'_>,
        namer: &mut dyn Namer,
        objects: &mut Vec<Species>,
    ) -> Option<()> {
        if self.islands.len().max(self.groups.len()) > MOST_REMEMBERED {
            self.islands.clear();
            self.groups.clear();
        }
        self.trace_envelope(&mut ash);
        self.small.clear();
        let outcome = self.scan(&ash, namer, objects);
        // An island that has since been gathered into a group has been counted with it.
        let is_apart = |&&(_, x, y): &&(Species, usize, usize)| self.envelope.row(x, y) & 1 == 1;
        objects.extend(self.small.iter().filter(is_apart).map(|small| small.0));
        self.envelope.clear(ash.reach);
        if outcome.is_none() {
            self.unseen.clear(ash.reach);
        }
        outcome
    }

    fn trace_envelope(&mut self, ash: &mut Settled<'_>) {
        let (kernel, [[left, right], [top, bottom]]) = (ash.kernel, ash.reach.bounds());
        for leap in 0..ash.period.div_ceil(LEAP) {
            self.later.clear();
            for corner in (top..=bottom).step_by(6).flat_map(|y| (left..=right).step_by(6).map(move |x| (x, y))) {
                let corner = Corner { x: corner.0 - 1, y: corner.1 - 1 };
                let (mut lines, occupied) = kernel.load(ash.field, corner);
                if occupied.0 == 0 {
                    continue;
                }
                let mut envelope = if leap == 0 { lines } else { kernel.load(&self.envelope, corner).0 };
                kernel.run(&mut lines, if ash.period == 2 { 1 } else { LEAP }, &mut envelope);
                kernel.store(&mut self.envelope, corner, &envelope);
                kernel.store(&mut self.unseen, corner, &envelope);
                if ash.period > LEAP {
                    self.later.push((corner, lines));
                }
            }
            for (corner, lines) in &self.later {
                kernel.store(ash.field, *corner, lines);
            }
        }
    }

    /// Goes through the envelope in row order, so that each island is met at its first cell.
    fn scan(&mut self, ash: &Settled<'_>, namer: &mut dyn Namer, objects: &mut Vec<Species>) -> Option<()> {
        let [[left, right], [top, bottom]] = ash.reach.bounds();
        for y in top * BLOCK..(bottom + 1) * BLOCK {
            for strip in left / 8..right / 8 + 1 {
                while self.unseen.word(strip, y) != 0 {
                    let x = 64 * strip + self.unseen.word(strip, y).trailing_zeros() as usize;
                    match self.take_small_object(ash, x, y, namer) {
                        Some(species) => self.small.push((species, x, y)),
                        None => self.take_group(ash, x, y, namer, objects)?,
                    }
                }
            }
        }
        Some(())
    }

    fn take_small_object(&mut self, ash: &Settled<'_>, x: usize, y: usize, namer: &mut dyn Namer) -> Option<Species> {
        let left = x - FIRST_COLUMN;
        let envelope = self.unseen.square(left, y).island_of(Square::single(FIRST_COLUMN, 0));
        if envelope.0 & Square::SIDES_AND_BOTTOM.0 != 0 {
            return None;
        }
        let island = [Square(ash.field.square(left, y).0 & envelope.0), envelope];
        let species = (*self.islands.entry(island).or_insert_with(|| lone_object(island, ash, namer)))?;
        for row in 0..8 {
            self.unseen.flip(left, y + row, envelope.row(row).into());
        }
        Some(species)
    }

    fn take_group(
        &mut self,
        ash: &Settled<'_>,
        x: usize,
        y: usize,
        namer: &mut dyn Namer,
        objects: &mut Vec<Species>,
    ) -> Option<()> {
        let reach = CONTACT as usize;
        let (mut pending, mut cells) = (vec![(x, y)], Vec::new());
        self.envelope.flip(x, y, 1);
        while let Some((x, y)) = pending.pop() {
            self.unseen.flip(x, y, self.unseen.row(x, y) & 1);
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
        if let Some(known) = self.groups.get(&shape) {
            objects.extend(known);
            return Some(());
        }
        let found = namer.objects_of(&shape, ash.period as u64)?;
        objects.extend(&found);
        self.groups.insert(shape, found);
        Some(())
    }
}

/// What an island is, if it is one object which comes back on its own without leaving its envelope.
/// It then runs just as it does among the others, since only the envelope's cells are ever alive.
fn lone_object([cells, envelope]: Island, ash: &Settled<'_>, namer: &mut dyn Namer) -> Option<Species> {
    let in_window = |square: Square| {
        let mut lines: Lines = [[0; 8]; 8];
        for (y, line) in lines.iter_mut().enumerate() {
            line[3] = u64::from(square.row(y)) << 24;
        }
        lines
    };
    let (start, allowed) = (in_window(cells), in_window(envelope));
    let (mut lines, mut visited) = (start, allowed);
    for _ in 0..ash.period.div_ceil(LEAP) {
        ash.kernel.run(&mut lines, LEAP, &mut visited);
    }
    if visited != allowed || lines != start {
        return None;
    }
    let cells: Vec<_> = cells.members().map(|(x, y)| (x as i64, y as i64)).collect();
    match namer.objects_of(&cells, ash.period.max(LEAP) as u64)?[..] {
        [species] => Some(species),
        _ => None,
    }
}
