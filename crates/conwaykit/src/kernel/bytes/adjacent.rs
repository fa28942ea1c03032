//! One row of cells under a rule that sees only the 3×3 block.

use std::iter::zip;
use std::sync::Arc;

use crate::kernel::fading::faded;
use crate::model::rule::{DecisionTree, Flat, Generations, History, Lookup, RuleTable, Table};
use crate::model::{Family, Rule};

#[derive(Clone)]
pub(crate) enum Adjacent {
    /// Generations, by its two-state table and its last state.
    Fading(Table, u8),
    /// History or Super, by its two-state table and its neighbours, as bits of that table's index.
    History(Table, usize),
    Table(Arc<RuleTable>),
}

/// Each is two cells longer than the row that is worked out.
pub(super) type Rows<'a> = [&'a [u8]; 3];

impl Adjacent {
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        match rule.family() {
            Family::Binary(base) | Family::Generations(Generations { base, .. }) => {
                Some(Self::Fading(*base.table(), (rule.states() - 1) as u8))
            }
            Family::History(rule) => Some(Self::History(*rule.base.table(), rule.marks.neighbours)),
            Family::Table(rule) => Some(Self::Table(Arc::clone(rule))),
            Family::Weighted(_) | Family::Block(_) => None,
        }
    }

    #[inline(never)]
    pub(crate) fn step_row(&self, rows: Rows, next: &mut [u8]) {
        let rows = rows.map(|row| &row[..next.len() + 2]);
        match self {
            Self::Fading(table, last) => {
                slide(rows, next, |cell| cell == 1, |x, block| faded(rows[1][x + 1], table.get(block), *last));
            }
            Self::History(table, neighbours) => {
                slide(rows, next, |cell| cell % 2 == 1, |x, block| marked(rows, x, table.get(block), *neighbours));
            }
            Self::Table(rule) => match &rule.lookup {
                Lookup::DecisionTree(tree) => match (tree.flat(), tree.order.len()) {
                    (Some(Flat { has_corners: true, bits: 1, next: table }), _) => {
                        look_up_blocks::<1>(table, rows, next)
                    }
                    (Some(Flat { has_corners: true, next: table, .. }), _) => look_up_blocks::<2>(table, rows, next),
                    (Some(flat), _) => look_up_crosses(flat, rows, next),
                    (None, 3) => walk::<3>(tree, rows, next),
                    (None, 5) => walk::<5>(tree, rows, next),
                    (None, 7) => walk::<7>(tree, rows, next),
                    (None, _) => walk::<9>(tree, rows, next),
                },
                Lookup::Matcher(matcher) => {
                    for (x, next) in next.iter_mut().enumerate() {
                        *next = matcher.next(&std::array::from_fn(|place| rows[place / 3][x + place % 3]));
                    }
                }
            },
        }
    }
}

/// Asks `decide` about each cell, with the live cells round it as the index of a [`Table`].
#[inline(always)]
fn slide(rows: Rows, next: &mut [u8], is_alive: impl Fn(u8) -> bool, decide: impl Fn(usize, usize) -> u8) {
    let bit = |row: usize, x: usize| usize::from(is_alive(rows[row][x]));
    let column = |x: usize| bit(0, x) << 6 | bit(1, x) << 3 | bit(2, x);
    let mut block = column(0) << 1 | column(1);
    for (x, next) in next.iter_mut().enumerate() {
        block = block << 1 & 0b110_110_110 | column(x + 2);
        *next = decide(x, block);
    }
}

#[inline(always)]
fn marked(rows: Rows, x: usize, lives: bool, neighbours: usize) -> u8 {
    let cell = rows[1][x + 1];
    // Most cells are dead or history, and stay so whatever is round them.
    if !lives && cell & !2 == 0 {
        return cell;
    }
    let mut around = 0;
    for place in 0..9 {
        around |= (neighbours as u32 >> (8 - place) & 1) << rows[place / 3][x + place % 3];
    }
    History::next(cell, lives, around)
}

/// Nine cells fit an index only with one or two bits each, and shifts by a constant are the cheaper.
#[inline(always)]
fn look_up_blocks<const BITS: u32>(table: &[u8], [above, middle, below]: Rows, next: &mut [u8]) {
    let table = &table[..1 << (9 * BITS)];
    let mut columns = zip(above, zip(middle, below)).map(|(&above, (&middle, &below))| {
        (usize::from(above) << BITS | usize::from(middle)) << BITS | usize::from(below)
    });
    let mut index = columns.by_ref().take(2).fold(0, |index, column| index << (3 * BITS) | column);
    for (next, column) in zip(next, columns) {
        index = index << (3 * BITS) | column;
        *next = table[index & (table.len() - 1)];
    }
}

#[inline(always)]
fn look_up_crosses(flat: &Flat, [above, middle, below]: Rows, next: &mut [u8]) {
    let (bits, mask) = (flat.bits, flat.next.len() - 1);
    let mut across = usize::from(middle[0]) << bits | usize::from(middle[1]);
    for (x, next) in next.iter_mut().enumerate() {
        across = across << bits | usize::from(middle[x + 2]);
        *next = flat.next[((across << bits | usize::from(above[x + 1])) << bits | usize::from(below[x + 1])) & mask];
    }
}

#[inline(always)]
fn walk<const LEVELS: usize>(tree: &DecisionTree, rows: Rows, next: &mut [u8]) {
    let inputs: [&[u8]; LEVELS] = std::array::from_fn(|level| {
        let place = tree.order[level];
        &rows[place / 3][place % 3..][..next.len()]
    });
    for (x, next) in next.iter_mut().enumerate() {
        let mut node = tree.root;
        for cells in inputs {
            node = tree.branches[node as usize + usize::from(cells[x])];
        }
        *next = node as u8;
    }
}
