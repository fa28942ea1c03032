//! A light stepper for lists of cells.
//!
//! An engine is far faster on anything large, but takes longer to load than a small object takes to
//! go through its whole period. This stepper loads nothing: it slides a 3×3 block along the rows
//! that have a cell in sight, and looks each block up in the rule's table. It can also tell which
//! cells each block holds, which is how influence is traced. Under a Generations rule the dying cells are in the
//! list too, but count as no neighbour.

use std::array;
use std::hint::select_unpredictable;

use num_bigint::BigUint;

use super::cells::Cell;
use crate::model::Binary;
use crate::model::pattern::background::{self, backgrounds};
use crate::model::rule::Table;

/// A generation, counted from an even one so that it tells the background under a rule with birth on 0.
pub(crate) type Time = i64;

/// The time at which work on cells of this generation starts. Only a flashing background makes one differ from another.
pub(crate) fn time_of(generation: &BigUint) -> Time {
    generation.bit(0).into()
}

/// The bits of a block that are its west and middle columns, and its middle and east ones.
const WEST_TWO: usize = 0b110_110_110;
const EAST_TWO: usize = 0b011_011_011;

/// What the rule does in generations of one parity, to the cells that differ from the background.
pub(crate) struct StepTable {
    /// Whether the middle of each block lives next.
    pub(crate) lives: [bool; 512],
    /// Whether the middle would live next if only some of the block's cells were there.
    pub(super) part_gives_life: [bool; 512],
}

impl StepTable {
    fn new(table: &Table) -> Self {
        let lives: [bool; 512] = array::from_fn(|block| table.get(block));
        let mut part_gives_life = lives;
        for bit in 0..9 {
            for block in 0..512 {
                part_gives_life[block] |= part_gives_life[block & !(1 << bit)];
            }
        }
        Self { lives, part_gives_life }
    }
}

pub(crate) struct ListStepper {
    tables: [StepTable; 2],
    /// The bits of a block that can change the outcome, and its middle. A hexagonal rule sees seven.
    pub(super) relevant: usize,
    /// 2 if the background flashes, and otherwise 1. Every period is a multiple of it.
    pub(crate) background_period: Time,
    /// The age after which a cell is gone. It is 0 if there are two states.
    last_age: u8,
}

impl ListStepper {
    pub(crate) fn new(rule: &Binary, states: u32) -> Self {
        let tables = background::tables(rule).each_ref().map(StepTable::new);
        let matters = |bit: &usize| (0..512).any(|block| tables[0].lives[block] != tables[0].lives[block ^ bit]);
        let relevant = (0..9).map(|place| 1 << place).filter(matters).sum::<usize>() | Table::CENTRE;
        let [even, odd] = backgrounds(rule);
        Self { tables, relevant, background_period: if even == odd { 1 } else { 2 }, last_age: (states - 2) as u8 }
    }

    /// The table that leads from generation `time` to the next.
    pub(crate) fn table(&self, time: Time) -> &StepTable {
        &self.tables[(time & 1) as usize]
    }

    /// The cells that follow those of generation `time`.
    pub(crate) fn step(&self, cells: &[Cell], time: Time) -> Vec<Cell> {
        let table = self.table(time);
        let mut next = Vec::with_capacity(cells.len() + 8);
        scan(cells, |block| {
            if let Some(cell) = self.next_middle(block, table.lives[self.live_bits(block, cells)], cells) {
                next.push(cell);
            }
        });
        next
    }

    /// The bits of a block whose cells are not dying.
    #[inline(always)]
    pub(super) fn live_bits(&self, block: Block, cells: &[Cell]) -> usize {
        if self.last_age == 0 {
            return block.bits;
        }
        let mut live = 0;
        block.for_each_cell(511, |bit, index| live |= bit * usize::from(cells[index].age == 0));
        live
    }

    /// What is next in the middle of a block, given whether the table says that it `lives`.
    #[inline(always)]
    pub(super) fn next_middle(&self, block: Block, lives: bool, cells: &[Cell]) -> Option<Cell> {
        let mut next = lives.then_some(block.middle);
        if self.last_age > 0 {
            block.for_each_cell(Table::CENTRE, |_, index| {
                let age = cells[index].age;
                if age > 0 || !lives {
                    next = (age < self.last_age).then(|| Cell { age: age + 1, ..block.middle });
                }
            });
        }
        next
    }
}

/// A 3×3 block with a cell of the list in it.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) middle: Cell,
    /// Which of its places hold one, as an index into a rule's table.
    pub(crate) bits: usize,
    /// For each row of the block, from the top, the index in the list just past its last live cell.
    ends: [usize; 3],
}

impl Block {
    /// For each row, whether the block's east column has a live cell, and if so its index in the list.
    #[inline(always)]
    pub(super) fn newcomers(&self) -> [(bool, usize); 3] {
        array::from_fn(|row| (self.bits >> (6 - 3 * row) & 1 == 1, self.ends[row].saturating_sub(1)))
    }

    /// Whether the live cells are all in the east column, as they are where a stretch of a row begins.
    #[inline(always)]
    pub(super) fn is_fresh(&self) -> bool {
        self.bits & WEST_TWO == 0
    }

    /// Calls `visit` with the bit and the index in the list of each live cell among `relevant`.
    #[inline(always)]
    pub(super) fn for_each_cell(&self, relevant: usize, mut visit: impl FnMut(usize, usize)) {
        let mut rest = self.bits & relevant;
        while rest != 0 {
            let place = rest.trailing_zeros() as usize;
            let row = place / 3;
            let further_east = self.bits >> (3 * row) & ((1 << (place % 3)) - 1);
            visit(1 << place, self.ends[2 - row] - 1 - (further_east & 1) - (further_east >> 1));
            rest &= rest - 1;
        }
    }
}

/// Calls `visit` with every block that holds one of the cells, in row order.
#[inline(always)]
pub(crate) fn scan(cells: &[Cell], mut visit: impl FnMut(Block)) {
    let Some(first) = cells.first() else { return };
    // The rows above, at and below `y` are the three stretches between these indices.
    let mut edges = [0; 4];
    let mut y = first.y - 1;
    loop {
        while cells.get(edges[3]).is_some_and(|cell| cell.y == y + 1) {
            edges[3] += 1;
        }
        scan_row(cells, y, edges, &mut visit);
        edges = [edges[1], edges[2], edges[3], edges[3]];
        y += 1;
        if edges[0] == edges[3] {
            let Some(next) = cells.get(edges[3]) else { return };
            y = next.y - 1;
        }
    }
}

#[inline(always)]
fn scan_row(cells: &[Cell], y: i64, edges: [usize; 4], visit: &mut impl FnMut(Block)) {
    let mut ends = [edges[0], edges[1], edges[2]];
    // Which row has the next cell is too random to branch on.
    let column = |row: usize, index: usize| {
        select_unpredictable(index < edges[row + 1], cells[index.min(cells.len() - 1)].x, i64::MAX)
    };
    let mut coming = [column(0, ends[0]), column(1, ends[1]), column(2, ends[2])];
    let (mut block, mut x) = (0, 0);
    loop {
        x = select_unpredictable(block & EAST_TWO == 0, coming[0].min(coming[1]).min(coming[2]), x + 1);
        if x == i64::MAX {
            return;
        }
        block = (block << 1) & WEST_TWO;
        for row in 0..3 {
            let enters = usize::from(coming[row] == x);
            block |= enters << (6 - 3 * row);
            ends[row] += enters;
            coming[row] = column(row, ends[row]);
        }
        visit(Block { middle: Cell::new((x - 1, y)), bits: block & 511, ends });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::analysis::objects::cells::sorted;
    use crate::testing::{Dice, reference};

    #[test]
    fn steps_match_the_reference_under_any_rule() {
        let mut dice = Dice::new(1);
        for round in 0..200 {
            let rule = if round % 2 == 0 { dice.any_rule() } else { dice.totalistic_rule(8) };
            let side = dice.pick(&[3, 8, 30]);
            let mut expected: BTreeSet<_> =
                (0..20).map(|_| (dice.below(side) as i64 - 4, dice.below(side) as i64 - 4)).collect();
            let (stepper, mut background) = (ListStepper::new(rule.two_state(), 2), backgrounds(rule.two_state())[0]);
            let mut cells = sorted(expected.iter().copied().map(Cell::new));
            for time in 0..3 {
                cells = stepper.step(&cells, time);
                (expected, background) = reference::step_plane(&expected, background, &rule);
                assert_eq!(cells, sorted(expected.iter().copied().map(Cell::new)), "{rule}");
            }
        }
    }

    #[test]
    fn a_block_names_the_cells_in_its_block() {
        let mut dice = Dice::new(2);
        let cells = sorted((0..80).map(|_| Cell::new((dice.below(12) as i64, dice.below(12) as i64))));
        let mut seen = 0;
        scan(&cells, |block| {
            block.for_each_cell(511, |bit, index| {
                let place = i64::from(bit.trailing_zeros());
                assert_eq!(cells[index], block.middle + Cell::new((1 - place % 3, 1 - place / 3)));
                seen += 1;
            });
        });
        assert_eq!(seen, 9 * cells.len());
    }
}
