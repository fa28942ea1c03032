//! The choice of a [`Logic`](super::Logic) for a rule, and the machine code that goes with it.

use std::sync::{Arc, LazyLock, Mutex};

use super::blocks::Blocks;
use super::counts::Counts;
use super::jit::{Code, Compiler};
use super::logic::Life;
use crate::model::Binary;
use crate::model::rule::Table;
use crate::runtime::simd::Word;

/// The cheapest logic for a table.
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

    /// The same with rows and columns exchanged.
    pub(crate) fn transposed(table: &Table) -> Self {
        let transposed = |block: usize| (0..9).map(|cell| (block >> cell & 1) << (cell % 3 * 3 + cell / 3)).sum();
        Self::new(&Table::from_fn(|block| table.get(transposed(block))))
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

    /// Machine code that is faster than the logic, if the rule has earned any. The caller is about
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

/// Evaluates `$work` with `$logic` bound to the logic of a `&Circuit`, compiled once for each.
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
