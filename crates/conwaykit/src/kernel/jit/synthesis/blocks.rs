//! Sets of 3×3 blocks. A signal of a circuit is known by the set of blocks in which it is on.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::model::grid::bits::set_bits;
use crate::model::rule::Table;
use crate::runtime::simd::select;

/// A bit for each of the 512 blocks, numbered as in a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BlockSet(pub(super) [u64; 8]);

impl BlockSet {
    const ALL: Self = Self([!0; 8]);

    pub(super) fn from_fn(has: impl Fn(usize) -> bool) -> Self {
        Self(Table::from_fn(has).words())
    }

    /// The blocks in which one of the nine cells is alive.
    pub(crate) fn with_cell(cell: usize) -> Self {
        match cell {
            0..6 => Self([!(u64::MAX / ((1 << (1 << cell)) + 1)); 8]),
            _ => Self(array::from_fn(|word| if word >> (cell - 6) & 1 == 1 { !0 } else { 0 })),
        }
    }

    #[inline]
    pub(super) fn has(&self, block: usize) -> bool {
        self.0[block / 64 % 8] >> (block % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub(super) fn members(self) -> Vec<usize> {
        let mut members = Vec::with_capacity(256);
        for (index, word) in self.0.into_iter().enumerate() {
            members.extend(set_bits(word).map(|bit| 64 * index + bit));
        }
        members
    }

    /// This set if `wanted`, and otherwise the other blocks.
    #[inline]
    pub(super) fn side(self, wanted: bool) -> Self {
        self ^ Self([u64::from(!wanted).wrapping_neg(); 8])
    }

    /// The output of a gate.
    pub(crate) fn through_gate(table: u8, [a, b, c]: [Self; 3]) -> Self {
        Self(array::from_fn(|word| through_gate(table, [a.0[word], b.0[word], c.0[word]])))
    }
}

/// The output of a gate, whose `table` has at bit `4a + 2b + c` the output for those inputs.
#[inline(always)]
pub(super) fn through_gate(table: u8, [a, b, c]: [u64; 3]) -> u64 {
    let case = |case: u32| u64::from(table >> case & 1).wrapping_neg();
    let half =
        |first: u32| select(b, select(c, case(first + 3), case(first + 2)), select(c, case(first + 1), case(first)));
    select(a, half(4), half(0))
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl $operator for BlockSet {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl Not for BlockSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// What a signal is wanted for: to tell two sets of blocks apart. It may be on in either of them,
/// as long as it is off in the other, and it may do anything in the remaining blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub(super) on: BlockSet,
    pub(super) off: BlockSet,
}

impl Goal {
    pub(super) fn exactly(on: BlockSet) -> Self {
        Self { on, off: !on }
    }

    #[inline]
    pub(super) fn within(self, blocks: BlockSet) -> Self {
        Self { on: self.on & blocks, off: self.off & blocks }
    }

    /// The goal with its sides exchanged in `blocks`: what is left to do after an exclusive or.
    #[inline]
    pub(super) fn flipped_in(self, blocks: BlockSet) -> Self {
        let moved = (self.on | self.off) & blocks;
        Self { on: self.on ^ moved, off: self.off ^ moved }
    }

    /// Whether there is nothing to tell apart.
    #[inline]
    pub(super) fn is_trivial(self) -> bool {
        self.on.is_empty() || self.off.is_empty()
    }

    /// The table of a gate that meets the goal from these inputs, if there is one.
    pub(super) fn table_from(self, [a, b, c]: [BlockSet; 3]) -> Option<u8> {
        let mut table = 0;
        for case in 0..8 {
            let here = self.within(a.side(case & 4 != 0) & b.side(case & 2 != 0) & c.side(case & 1 != 0));
            if !here.is_trivial() {
                return None;
            }
            table |= u8::from(!here.on.is_empty()) << case;
        }
        Some(table)
    }
}
