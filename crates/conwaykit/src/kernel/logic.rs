//! A 2-D rule as boolean algebra.
//!
//! Each row of three cells is added once, and serves the three cells that see it. What follows
//! depends on the rule: Life has a circuit of its own, another totalistic rule finishes the sum and
//! looks at its bits ([`Counts`]), and any other rule looks at all nine cells ([`Blocks`]).

use super::blocks::Blocks;
use super::counts::Counts;
use super::{Word, add3};
use crate::rule::Table;

/// Three cells side by side and their total. What a [`Logic`] does not read is optimised away.
#[derive(Clone, Copy)]
pub(crate) struct Row<W> {
    pub(super) west: W,
    pub(crate) cell: W,
    pub(super) east: W,
    pub(super) ones: W,
    pub(super) twos: W,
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

/// The cheapest [`Logic`] for a table.
#[derive(Clone, Debug)]
pub(crate) enum Circuit {
    Life(Life),
    Counts(Counts<true>),
    FewerCounts(Counts<false>),
    Blocks(Blocks),
}

impl Circuit {
    pub(crate) fn new(table: &Table) -> Self {
        static LIFE: std::sync::LazyLock<Table> = std::sync::LazyLock::new(|| *crate::rule::Rule::life().table());
        if *table == *LIFE {
            return Self::Life(Life);
        }
        let counts = Counts::of(table).map(Self::Counts).or_else(|| Counts::of(table).map(Self::FewerCounts));
        counts.unwrap_or_else(|| Self::Blocks(Blocks::of(table)))
    }
}

/// Evaluates `$work` with `$logic` bound to the [`Logic`] of a `&Circuit`, compiled once for each.
macro_rules! with_logic {
    ($circuit:expr, $logic:ident => $work:expr) => {
        match $circuit {
            &$crate::kernel::Circuit::Life($logic) => $work,
            &$crate::kernel::Circuit::Counts($logic) => $work,
            &$crate::kernel::Circuit::FewerCounts($logic) => $work,
            $crate::kernel::Circuit::Blocks($logic) => $work,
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
        let mut lanes = [[[0; 8]; 3]; 8];
        for (word, [alone, upper, lower]) in lanes.iter_mut().enumerate() {
            let cell =
                |place: usize| cpu.splat((0..64).map(|bit| ((word * 64 + bit) as u64 >> place & 1) << bit).sum());
            let [a, b, c] = [6, 3, 0].map(|east| Row::new(cell(east + 2), cell(east + 1), cell(east)));
            logic.next(a, b, c).store(alone);
            logic.next_two([a, b, c, a])[0].store(upper);
            logic.next_two([c, a, b, c])[1].store(lower);
        }
        [0, 1, 2].map(|way| Table::from_fn(|block| lanes[block / 64][way][C::LANES - 1] >> (block % 64) & 1 == 1))
    }

    #[test]
    fn every_circuit_computes_its_table_at_every_level() {
        let mut dice = Dice::new(1);
        let mut tables = vec![*crate::rule::Rule::life().table()];
        for _ in 0..50 {
            tables.push(*dice.any_rule().table());
            let heeded = dice.below(512);
            tables.push(Table::from_fn(|block| tables[tables.len() - 1].get(block & heeded)));
            tables.push(*dice.isotropic_rule().table());
            tables.push(*dice.totalistic_rule(8).table());
            let mut counts =
                |most: u8| (b'0'..=b'0' + most).filter(|_| dice.below(2) == 1).map(char::from).collect::<String>();
            for (most, suffix) in [(4, 'V'), (6, 'H')] {
                tables.push(
                    *format!("B{}/S{}{suffix}", counts(most), counts(most))
                        .parse::<crate::rule::Rule>()
                        .unwrap()
                        .table(),
                );
            }
        }
        for table in tables {
            for level in Level::supported() {
                let found = with_logic!(&Circuit::new(&table), logic => dispatch!(level, cpu => tables_of(cpu, logic)));
                assert_eq!(found, [table; 3], "{level:?}");
            }
        }
    }
}
