//! The walk through the tree of choices, depth first.
//!
//! A generation is first run under the choices so far, which most often breaks the bounds. If not, the cells that meet new
//! transitions are sorted by them, and those are chosen one at a time. Since a birth or a survival only adds cells, a
//! choice that outgrows the bounds is dropped with all that would follow it.
//!
//! Every thread walks the top of the tree, and numbers the branches below it alike. It enters those whose tickets it draws.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::FoundRule;
use super::shape::{Extent, Row, Shape};
use crate::model::fate::Kind;
use crate::model::rule::{RuleRange, Transitions};
use crate::runtime::Limit;

/// Blocks of the transitions that decide how fast an edge can grow.
const B1C: usize = 0b100_000_000;
const B1E: usize = 0b010_000_000;
const B2A: usize = 0b110_000_000;
/// The top of the tree ends after at most so many changes.
const TOP_CHANGES: u32 = 6;

/// A search that has been checked, and the counters that its threads share.
pub(super) struct Plan {
    pub(super) cells: Vec<(i64, i64)>,
    pub(super) kind: Option<Kind>,
    /// A search of every rule starts from the empty one, with any number of changes.
    pub(super) near: Transitions,
    pub(super) changes: u32,
    pub(super) limit: u64,
    pub(super) size: [usize; 2],
    pub(super) max_population: u32,
    /// The walk ends once more rules are found.
    pub(super) most_found: u64,
    pub(super) found: AtomicU64,
    pub(super) tickets: AtomicU64,
}

/// What one thread has found.
pub(super) struct Part {
    pub(super) found: Vec<FoundRule>,
    pub(super) is_whole: bool,
}

/// The numbers let the choices for eight cells be gathered into two bytes, with a shift each.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u16)]
enum Choice {
    Dead = 0,
    Alive = 1,
    Open = 1 << 8,
}

/// Ten cells of a row, three bits apart. With two more rows in the gaps, any block is nine bits that lie together.
static SPREAD: [u32; 1024] = {
    let (mut table, mut cells) = ([0; 1024], 1);
    while cells < 1024 {
        table[cells] = table[cells / 2] << 3 | (cells % 2) as u32;
        cells += 1;
    }
    table
};

/// A generation, and what is known of the next.
#[derive(Default)]
struct Step<R> {
    shape: Shape<R>,
    generation: u64,
    /// The cells that are to live under the choices so far, with a row and a column more on each side.
    next: Vec<R>,
    /// The cells whose transitions are open, laid out in the same way.
    undecided: Vec<R>,
    /// The open transitions that it meets, and for each in turn its cells, laid out as `next` is.
    open: Vec<(usize, Extent<R>)>,
    open_cells: Vec<R>,
    /// An earlier generation, by which a cycle that misses generation 0 is noticed.
    landmark: Vec<R>,
}

pub(super) struct Walker<'a, R> {
    plan: &'a Plan,
    limit: &'a Limit,
    numbers: &'static [u8; 512],
    start: Shape<R>,
    symmetries: u8,
    /// By the number of the transition. Any byte is an index, which spares a check.
    choices: [Choice; 256],
    changes: u32,
    spare_steps: Vec<Step<R>>,
    steps: usize,
    /// Whether this is the thread that reports what lies in the top of the tree, and whether it is there now.
    reports_top: bool,
    is_in_top: bool,
    branches: u64,
    ticket: u64,
    part: Part,
}

impl<'a, R: Row> Walker<'a, R> {
    pub(super) fn run(plan: &'a Plan, thread: usize, limit: &'a Limit) -> Part {
        let start = Shape::new(&plan.cells);
        let mut walker = Self {
            plan,
            limit,
            numbers: Transitions::numbers(),
            symmetries: start.symmetries_beside(0),
            start,
            choices: [Choice::Open; 256],
            changes: 0,
            spare_steps: Vec::new(),
            steps: 0,
            reports_top: thread == 0,
            is_in_top: true,
            branches: 0,
            ticket: plan.tickets.fetch_add(1, Relaxed),
            part: Part { found: Vec::new(), is_whole: true },
        };
        walker.choices[usize::from(walker.numbers[0])] = Choice::Dead;
        walker.follow(&mut Step { shape: Shape::new(&plan.cells), ..Step::default() });
        walker.part
    }

    /// Runs the pattern on for as long as there is nothing to choose.
    fn follow(&mut self, step: &mut Step<R>) {
        for run in 0u64.. {
            self.steps += 1;
            self.part.is_whole &= self.limit.check_at(self.steps).is_ok();
            if step.generation > 0 && step.shape.is(&self.start.rows) {
                return self.report(step);
            }
            let is_in_cycle = run > 0 && step.shape.is(&step.landmark);
            if step.generation == self.plan.limit || is_in_cycle {
                return;
            }
            let (extent, has_choices) = self.run_chosen(step);
            if !extent.fits(self.bounds(step)) || self.is_lost(step) {
                return;
            }
            if has_choices {
                step.sort_undecided(self.numbers);
                return self.choose(step, 0, extent);
            }
            if extent.population == 0 || !self.part.is_whole {
                return;
            }
            if (run + 1).is_power_of_two() {
                std::mem::swap(&mut step.landmark, &mut step.shape.rows);
            }
            let corner = step.shape.corner;
            step.shape.crop_from(&step.next, extent, corner);
            step.generation += 1;
        }
    }

    fn lives(&self, block: usize) -> bool {
        self.choices[usize::from(self.numbers[block])] == Choice::Alive
    }

    /// Whether generation 0 cannot come back as what is sought, whatever else is chosen.
    fn is_lost(&self, step: &Step<R>) -> bool {
        // Without B1c, a lone cell on an edge under B1e, or a lone pair under B2a, flies outwards at the speed of light for ever.
        if self.lives(B1E) || self.lives(B2A) {
            let (shape, time) = (&step.shape, step.generation as i64);
            let (x, y) = shape.corner;
            let down = y + shape.rows.len() as i64 - self.start.rows.len() as i64;
            let right = x + shape.width as i64 - self.start.width as i64;
            let flying = shape.lone_runs(if self.lives(B1E) { 1 } else { 2 });
            let mut distances = [-y, down, -x, right].into_iter().zip(flying).filter(|&(_, flies)| flies);
            // Only a ship that has always gone that way at that speed can keep up.
            if let Some((distance, _)) = distances.next()
                && (distance != time || distances.next().is_some() || self.plan.kind == Some(Kind::Oscillator))
            {
                return true;
            }
        }
        step.shape.symmetries_beside(self.symmetries) != 0
    }

    /// Whether this transition would make every pattern grow on all sides for ever.
    fn explodes(&self, number: usize) -> bool {
        let is = |block: usize| usize::from(self.numbers[block]) == number;
        is(B1C) || (is(B1E) && self.lives(B2A)) || (is(B2A) && self.lives(B1E))
    }

    /// The most rows and columns, and cells, of the generation after this one. The last must be generation 0.
    fn bounds(&self, step: &Step<R>) -> ([usize; 2], u32) {
        if step.generation + 1 == self.plan.limit {
            ([self.start.rows.len(), self.start.width], self.plan.cells.len() as u32)
        } else {
            (self.plan.size, self.plan.max_population)
        }
    }

    /// Finds the cells that live next under the choices so far, and their extent, and says whether any are undecided.
    fn run_chosen(&self, step: &mut Step<R>) -> (Extent<R>, bool) {
        let is_counted = self.bounds(step).1 < u32::MAX;
        let Step { shape, next, undecided, .. } = step;
        let height = shape.rows.len() + 2;
        for rows in [&mut *next, &mut *undecided] {
            rows.resize(height, R::zero());
        }
        // A pattern whose bottom mirrors its top stays so.
        let is_mirrored = self.symmetries & 1 == 1;
        let (mut extent, mut any_open, mut window) = (Extent::empty(), R::zero(), [R::zero(); 3]);
        for y in 0..if is_mirrored { height.div_ceil(2) } else { height } {
            window = [window[1], window[2], shape.rows.get(y).map_or(R::zero(), |&row| row << 2)];
            let (mut row, mut open) = (R::zero(), R::zero());
            for x in (0..shape.width + 2).step_by(8) {
                let [living, left_open] = self.eight_cells(window.map(|row| (row >> x).as_()));
                row = row | R::of_byte(living) << x;
                open = open | R::of_byte(left_open) << x;
            }
            // Where no bound needs the population, it only tells an empty pattern.
            let population = if is_counted { row.count_ones() } else { (row != R::zero()).into() };
            let mut place = |y: usize| {
                (next[y], undecided[y], extent) = (row, open, extent.with(Extent::of_row(row, y, population)));
            };
            place(y);
            if is_mirrored && 2 * y + 1 < height {
                place(height - 1 - y);
            }
            any_open = any_open | open;
        }
        (extent, any_open != R::zero())
    }

    /// Which of eight cells live, and which are undecided, from the ten above, round and below them.
    #[inline(always)]
    fn eight_cells(&self, rows: [usize; 3]) -> [u8; 2] {
        let [above, middle, below] = rows.map(|row| SPREAD[row % 1024] as usize);
        // Each block is then turned over, which makes no difference to its transition.
        let blocks = above << 2 | middle << 1 | below;
        if blocks == 0 {
            return [0, 0];
        }
        let choice = |x: usize| self.choices[usize::from(self.numbers[blocks >> (3 * x) & 511])] as u16;
        (0..8).fold(0, |bytes, x| bytes | choice(x) << x).to_le_bytes()
    }

    /// Tries both ways for each open transition from `index` on.
    fn choose(&mut self, step: &mut Step<R>, index: usize, extent: Extent<R>) {
        let Some(&(number, cells)) = step.open.get(index) else { return self.descend(step, extent) };
        let (near_has_it, may_change) = (self.plan.near.has(number), self.changes < self.plan.changes);
        if !near_has_it || may_change {
            self.choices[number] = Choice::Dead;
            self.changes += u32::from(near_has_it);
            self.choose(step, index + 1, extent);
            self.changes -= u32::from(near_has_it);
        }
        let extent = extent.with(cells);
        if (near_has_it || may_change) && self.part.is_whole && extent.fits(self.bounds(step)) && !self.explodes(number)
        {
            self.choices[number] = Choice::Alive;
            self.changes += u32::from(!near_has_it);
            step.toggle(index);
            self.choose(step, index + 1, extent);
            step.toggle(index);
            self.changes -= u32::from(!near_has_it);
        }
        self.choices[number] = Choice::Open;
    }

    /// Goes on to the next generation, now that all of it is chosen.
    fn descend(&mut self, step: &Step<R>, extent: Extent<R>) {
        if extent.population == 0 {
            return;
        }
        let leaves_top = self.is_in_top && self.changes >= self.plan.changes.saturating_sub(1).clamp(1, TOP_CHANGES);
        if leaves_top {
            self.branches += 1;
            if self.branches - 1 != self.ticket {
                self.part.is_whole &= self.limit.check_at(self.branches as usize).is_ok();
                return;
            }
            self.is_in_top = false;
        }
        let mut later = self.spare_steps.pop().unwrap_or_default();
        later.shape.crop_from(&step.next, extent, step.shape.corner);
        later.generation = step.generation + 1;
        self.follow(&mut later);
        self.spare_steps.push(later);
        if leaves_top {
            self.is_in_top = true;
            self.ticket = self.plan.tickets.fetch_add(1, Relaxed);
        }
    }

    fn report(&mut self, step: &Step<R>) {
        let (period, displacement) = (step.generation, step.shape.corner);
        let kind = Kind::of_cycle(period, displacement, false);
        if self.plan.kind.is_some_and(|sought| sought != kind) || (self.is_in_top && !self.reports_top) {
            return;
        }
        let chosen = |choice: Choice| -> u128 {
            (0..Transitions::COUNT).map(|number| u128::from(self.choices[number] == choice) << number).sum()
        };
        let open = chosen(Choice::Open);
        let rule = Transitions(chosen(Choice::Alive) | (open & self.plan.near.0));
        let range = RuleRange::agreeing(rule, Transitions(!open));
        self.part.found.push(FoundRule { rule, kind, period, displacement, range });
        let count = self.plan.found.fetch_add(1, Relaxed) + 1;
        self.limit.options().progress().begin(format!("trying rules: {count} found"));
        self.part.is_whole &= count <= self.plan.most_found;
    }
}

impl<R: Row> Step<R> {
    fn sort_undecided(&mut self, numbers: &[u8; 512]) {
        self.open.clear();
        self.open_cells.clear();
        let mut window = [R::zero(); 3];
        for y in 0..self.undecided.len() {
            window = [window[1], window[2], self.shape.rows.get(y).map_or(R::zero(), |&row| row << 2)];
            let mut rest = self.undecided[y];
            while rest != R::zero() {
                let x = rest.trailing_zeros() as usize;
                let [above, middle, below] = window.map(|row| (row >> x).as_() & 7);
                self.add_open(numbers[above << 6 | middle << 3 | below].into(), R::one() << x, y);
                rest = rest & (rest - R::one());
            }
        }
    }

    fn add_open(&mut self, number: usize, cell: R, y: usize) {
        let height = self.shape.rows.len() + 2;
        let index = self.open.iter().position(|open| open.0 == number).unwrap_or(self.open.len());
        if index == self.open.len() {
            self.open.push((number, Extent::empty()));
            self.open_cells.resize((index + 1) * height, R::zero());
        }
        self.open[index].1 = self.open[index].1.with(Extent::of_row(cell, y, 1));
        self.open_cells[index * height + y] = self.open_cells[index * height + y] | cell;
    }

    /// Adds the cells of an open transition to the next generation, or takes them out again.
    fn toggle(&mut self, index: usize) {
        let cells = &self.open_cells[index * self.next.len()..];
        for (row, &cells) in self.next.iter_mut().zip(cells) {
            *row = *row ^ cells;
        }
    }
}
