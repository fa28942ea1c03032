//! A 2-D rule as boolean algebra.
//!
//! Each row of three cells is added once, and serves the three cells that see it. What follows
//! depends on the rule: Life has a circuit of its own, another totalistic rule finishes the sum and
//! looks at its bits ([`Counts`]), and any other rule looks at all nine cells ([`Blocks`]).

use std::sync::{Arc, LazyLock, Mutex};

use super::blocks::Blocks;
use super::counts::Counts;
use super::jit::Code;
use super::jit::Compiler;
use crate::model::rule::{Binary, Table};
use crate::runtime::simd::{Word, add3};

/// Three cells side by side and their total. What a [`Logic`] does not read is optimised away.
#[derive(Clone, Copy)]
pub(crate) struct Row<W> {
    pub(super) west: W,
    pub(crate) cell: W,
    pub(super) east: W,
    pub(super) ones: W,
    pub(super) twos: W,
    /// Whether the total is 1 or 2.
    mixed: W,
}

impl<W: Word> Row<W> {
    #[inline(always)]
    pub(crate) fn new(west: W, cell: W, east: W) -> Self {
        let (west_differs, east_differs) = (west ^ cell, cell ^ east);
        let mixed = west_differs | east_differs;
        let (ones, twos) = if W::HAS_TERNARY {
            add3(west, east, cell)
        } else {
            let ones = west_differs ^ east;
            (ones, ones ^ mixed)
        };
        Self { west, cell, east, ones, twos, mixed }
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
    /// A search found both circuits, in which few gates have a meaning that can be named.
    /// `inner` are the two rows that a neighbouring cell shares, so their gates are shared too.
    #[inline(always)]
    fn decide<W: Word>([b, c]: [Row<W>; 2], outer: Row<W>, cell: W) -> W {
        let (inner_ones, inner_twos, inner_fours) = (b.ones ^ c.ones, b.twos ^ c.twos, b.twos & c.twos);
        let twos = inner_twos ^ outer.twos;
        let others = (outer.ones ^ c.ones) | inner_ones;
        let in_range = ((twos | outer.mixed) ^ inner_fours) & !(others ^ twos);
        in_range & ((inner_ones ^ outer.ones) | cell)
    }

    #[inline(always)]
    fn decide_by_threes<W: Word>(above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        let (ones, twos) = add3(middle.west, middle.east, above.ones);
        let first = W::ternary::<0x5e>(ones, middle.cell, below.ones);
        let second = W::ternary::<0x04>(above.twos, middle.cell, twos);
        let just_one = W::ternary::<0x16>(above.twos, below.twos, twos);
        W::ternary::<0x98>(second, first, just_one)
    }
}

impl Logic for Life {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        if W::HAS_TERNARY {
            return Self::decide_by_threes(above, middle, below);
        }
        Self::decide([above, middle], below, middle.cell)
    }

    #[inline(always)]
    fn next_two<W: Word>(self, [a, b, c, d]: [Row<W>; 4]) -> [W; 2] {
        if W::HAS_TERNARY {
            return [Self::decide_by_threes(a, b, c), Self::decide_by_threes(b, c, d)];
        }
        [Self::decide([b, c], a, b.cell), Self::decide([b, c], d, c.cell)]
    }
}

/// The cheapest [`Logic`] for a table.
#[derive(Clone, Debug)]
pub(crate) enum Circuit {
    Life(Life),
    Counts(Counts<true>, Arc<Compiler>),
    FewerCounts(Counts<false>, Arc<Compiler>),
    Blocks(Arc<Blocks>),
}

/// How many rules are remembered, so that many short calls under one rule share its machine code.
const REMEMBERED_RULES: usize = 16;

impl Circuit {
    pub(crate) fn new(table: &Table) -> Self {
        static LIFE: LazyLock<Table> = LazyLock::new(|| *Binary::life().table());
        static RECENT: Mutex<Vec<(Table, Circuit)>> = Mutex::new(Vec::new());
        if *table == *LIFE {
            return Self::Life(Life);
        }
        // Waiting for the lock could be for ever in a process that has forked.
        let Ok(mut recent) = RECENT.try_lock() else { return Self::unshared(table) };
        let circuit = match recent.iter().position(|(known, _)| known == table) {
            Some(place) => recent.remove(place).1,
            None => Self::unshared(table),
        };
        recent.truncate(REMEMBERED_RULES - 1);
        recent.insert(0, (*table, circuit.clone()));
        circuit
    }

    pub(super) fn unshared(table: &Table) -> Self {
        let compiler = Compiler::new(table);
        if let Some(counts) = Counts::of(table) {
            Self::Counts(counts, Arc::new(compiler))
        } else if let Some(counts) = Counts::of(table) {
            Self::FewerCounts(counts, Arc::new(compiler))
        } else {
            Self::Blocks(Arc::new(Blocks::of(table, compiler)))
        }
    }

    /// Machine code that is faster than the [`Logic`], if the rule has earned any. The caller is about
    /// to step so many words, with the one or the other.
    #[inline(always)]
    pub(crate) fn code<W: Word>(&self, words: usize) -> Option<&Code> {
        match self {
            Self::Life(_) => None,
            // With ternary logic, counting is already within a few gates of the best circuit.
            Self::Counts(..) | Self::FewerCounts(..) if W::HAS_TERNARY => None,
            Self::Counts(_, compiler) | Self::FewerCounts(_, compiler) => compiler.code::<W>(words),
            Self::Blocks(blocks) => blocks.code::<W>(words),
        }
    }

    /// Takes the machine code to its first stage, or else its second, at every level, with no work done to earn it.
    #[cfg(test)]
    pub(crate) fn hurry(&self) {
        match self {
            Self::Life(_) => {}
            Self::Counts(_, compiler) | Self::FewerCounts(_, compiler) => compiler.hurry(),
            Self::Blocks(blocks) => blocks.compiler.hurry(),
        }
    }
}

/// Evaluates `$work` with `$logic` bound to the [`Logic`] of a `&Circuit`, compiled once for each.
macro_rules! with_logic {
    ($circuit:expr, $logic:ident => $work:expr) => {
        match $circuit {
            &$crate::kernel::Circuit::Life($logic) => $work,
            &$crate::kernel::Circuit::Counts($logic, _) => $work,
            &$crate::kernel::Circuit::FewerCounts($logic, _) => $work,
            $crate::kernel::Circuit::Blocks(blocks) => {
                let $logic = &**blocks;
                $work
            }
        }
    };
}
pub(crate) use with_logic;
