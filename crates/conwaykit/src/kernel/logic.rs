//! A 2-D rule as boolean algebra.
//!
//! Each row of three cells is added once, and serves the three cells that see it. What follows
//! depends on the rule: Life has a circuit of its own, another totalistic rule compares the total
//! with masks, and any other rule walks its whole table.

use super::{Word, add3, select};
use crate::rule::Table;

/// Three cells side by side and their total. What a [`Logic`] does not read is optimised away.
#[derive(Clone, Copy)]
pub(crate) struct Row<W> {
    west: W,
    pub(crate) cell: W,
    east: W,
    ones: W,
    twos: W,
}

impl<W: Word> Row<W> {
    #[inline(always)]
    pub(crate) fn new(west: W, cell: W, east: W) -> Self {
        let (ones, twos) = add3(west, east, cell);
        Self { west, cell, east, ones, twos }
    }
}

/// The next state of every cell in a word.
pub(crate) trait Logic: Copy + Send + Sync {
    /// The next state of `middle.cell`.
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W;

    /// The next states of the two inner cells of four rows, for less than the cost of two.
    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        [self.next(a, b, c), self.next(b, c, d)]
    }
}

/// B3/S23: alive next if the nine cells total 3, or total 4 and include this one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life;

impl Life {
    /// `inner` are the two rows that a neighbouring cell shares, so their gates are shared too.
    #[inline(always)]
    fn decide<W: Word>(inner: [Row<W>; 2], outer: Row<W>, cell: W) -> W {
        let [b, c] = inner;
        if W::HAS_TERNARY {
            let (ones, carry) = add3(b.ones, c.ones, outer.ones);
            let (twos, fours) = add3(b.twos, c.twos, outer.twos);
            // An exhaustive search found these three gates.
            let just_one = W::ternary::<0x16>(carry, twos, fours);
            let three_or_four = W::ternary::<0x26>(ones, fours, just_one);
            return W::ternary::<0xa4>(ones, cell, three_or_four);
        }
        let (inner_twos, inner_fours) = add3(b.twos, c.twos, b.ones & c.ones);
        let inner_ones = b.ones ^ c.ones;
        let ones = inner_ones ^ outer.ones;
        let (twos, carry) = add3(inner_twos, outer.twos, inner_ones & outer.ones);
        (twos ^ inner_fours ^ carry) & !(ones ^ twos) & (ones | cell)
    }
}

impl Logic for Life {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        Self::decide([above, middle], below, middle.cell)
    }

    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        [Self::decide([b, c], a, b.cell), Self::decide([b, c], d, c.cell)]
    }
}

/// Any totalistic rule: for each total of the nine cells, all ones or all zeros for a dead cell
/// and for a live one.
#[derive(Clone, Debug)]
pub(crate) struct Masks([[u64; 2]; 10]);

impl Masks {
    fn of(table: &Table) -> Option<Self> {
        let mut masks = [[None; 2]; 10];
        for block in 0..512usize {
            let (total, alive) = (block.count_ones() as usize, block & Table::CENTRE != 0);
            if *masks[total][usize::from(alive)].get_or_insert(table.get(block)) != table.get(block) {
                return None;
            }
        }
        Some(Self(masks.map(|pair| pair.map(|next| if next == Some(true) { !0 } else { 0 }))))
    }

    #[inline(always)]
    fn at<W: Word>(&self, total: usize, cell: W) -> W {
        select(cell, cell.filled(self.0[total][1]), cell.filled(self.0[total][0]))
    }
}

impl Logic for &Masks {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        let cell = middle.cell;
        let (ones, carry) = add3(above.ones, middle.ones, below.ones);
        let (half, high) = add3(above.twos, middle.twos, below.twos);
        let (twos, fours, eights) = (half ^ carry, high ^ (half & carry), high & half & carry);
        let from_0 = select(ones, self.at(1, cell), self.at(0, cell));
        let from_2 = select(ones, self.at(3, cell), self.at(2, cell));
        let from_4 = select(ones, self.at(5, cell), self.at(4, cell));
        let from_6 = select(ones, self.at(7, cell), self.at(6, cell));
        let from_8 = select(ones, self.at(9, cell), self.at(8, cell));
        select(eights, from_8, select(fours, select(twos, from_6, from_4), select(twos, from_2, from_0)))
    }
}

/// Any rule at all. Seven of the nine cells choose one of 128 leaves, and each leaf is one of the
/// 16 functions of the other two.
#[derive(Clone, Debug)]
pub(crate) struct Tree([u8; 128]);

impl Tree {
    fn of(table: &Table) -> Self {
        Self(std::array::from_fn(|leaf| (0..4).map(|low| u8::from(table.get(leaf * 4 + low)) << low).sum()))
    }
}

#[inline(always)]
fn choose_of_8<W: Word>(row: Row<W>, from: [W; 8]) -> W {
    let low = select(row.cell, select(row.east, from[3], from[2]), select(row.east, from[1], from[0]));
    let high = select(row.cell, select(row.east, from[7], from[6]), select(row.east, from[5], from[4]));
    select(row.west, high, low)
}

impl Logic for &Tree {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        let (s, e, zero) = (below.cell, below.east, below.cell.filled(0));
        let mut functions = [zero; 16];
        let low = [zero, !s & !e, !s & e, !s, s & !e, !e, s ^ e, !(s & e)];
        for index in 0..8 {
            (functions[index], functions[15 - index]) = (low[index], !low[index]);
        }
        let mut by_above = [zero; 8];
        for (chosen, leaves) in by_above.iter_mut().zip(self.0.chunks_exact(16)) {
            let mut by_middle = [zero; 8];
            for (chosen, pair) in by_middle.iter_mut().zip(leaves.chunks_exact(2)) {
                *chosen =
                    select(below.west, functions[usize::from(pair[1] & 15)], functions[usize::from(pair[0] & 15)]);
            }
            *chosen = choose_of_8(middle, by_middle);
        }
        choose_of_8(above, by_above)
    }
}

/// The cheapest [`Logic`] for a table.
#[derive(Clone, Debug)]
pub(crate) enum Circuit {
    Life(Life),
    Masks(Masks),
    Tree(Tree),
}

impl Circuit {
    pub(crate) fn new(table: &Table) -> Self {
        static LIFE: std::sync::LazyLock<Table> = std::sync::LazyLock::new(|| *crate::Rule::life().table());
        if *table == *LIFE {
            return Self::Life(Life);
        }
        Masks::of(table).map_or_else(|| Self::Tree(Tree::of(table)), Self::Masks)
    }
}

/// Evaluates `$work` with `$logic` bound to the [`Logic`] of a `&Circuit`, compiled once for each.
macro_rules! with_logic {
    ($circuit:expr, $logic:ident => $work:expr) => {
        match $circuit {
            &$crate::kernel::Circuit::Life($logic) => $work,
            $crate::kernel::Circuit::Masks($logic) => $work,
            $crate::kernel::Circuit::Tree($logic) => $work,
        }
    };
}
pub(crate) use with_logic;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::{Cpu, Level, dispatch};
    use crate::testing::Dice;

    /// Feeds all 512 blocks to a logic, 64 at a time, as the upper and the lower of two cells.
    #[inline(always)]
    fn tables_of<C: Cpu>(cpu: C, logic: impl Logic) -> [Table; 3] {
        let mut lanes = [[[0; 8]; 8]; 3];
        for word in 0..8 {
            let cell =
                |place: usize| cpu.splat((0..64).map(|bit| ((word * 64 + bit) as u64 >> place & 1) << bit).sum());
            let [a, b, c] = [6, 3, 0].map(|east| Row::new(cell(east + 2), cell(east + 1), cell(east)));
            logic.next(a, b, c).store(&mut lanes[0][word]);
            logic.next_two([a, b, c, a])[0].store(&mut lanes[1][word]);
            logic.next_two([c, a, b, c])[1].store(&mut lanes[2][word]);
        }
        lanes.map(|lanes| Table::from_fn(|block| lanes[block / 64][C::LANES - 1] >> (block % 64) & 1 == 1))
    }

    #[test]
    fn every_circuit_computes_its_table_at_every_level() {
        let mut dice = Dice::new(1);
        let mut tables = vec![*crate::Rule::life().table()];
        for _ in 0..50 {
            let bits: [u64; 8] = std::array::from_fn(|_| dice.word());
            tables.push(Table::from_fn(|block| bits[block / 64] >> (block % 64) & 1 == 1));
            tables.push(*dice.totalistic_rule(8).table());
        }
        for table in tables {
            for level in Level::supported() {
                let found = with_logic!(&Circuit::new(&table), logic => dispatch!(level, cpu => tables_of(cpu, logic)));
                assert_eq!(found, [table; 3], "{level:?}");
            }
        }
    }
}
