//! A Life-like rule for each bit of a word, so that grids side by side may all follow different ones.

use super::logic::{Logic, Row};
use crate::model::Rule;
use crate::model::rule::{Neighbourhood, Totalistic};
use crate::runtime::simd::{MAX_LANES, Word, add3, select};

/// For each total of a block, the grids in which a dead cell in its middle is alive next, and a live one.
#[derive(Clone)]
pub(crate) struct Sweep([[[u64; MAX_LANES]; 2]; 10]);

impl Sweep {
    /// The counts of a rule, if it is one that may be swept.
    pub(crate) fn counts_of(rule: &Rule) -> Option<&Totalistic> {
        rule.as_binary()?.totalistic().filter(|counts| counts.neighbourhood == Neighbourhood::Moore)
    }

    /// Rule i has bit i / `lanes` of lane i % `lanes`.
    pub(crate) fn new<'a>(rules: impl Iterator<Item = &'a Totalistic>, lanes: usize) -> Self {
        let mut grids = [[[0; MAX_LANES]; 2]; 10];
        for (index, rule) in rules.enumerate() {
            for (alive, counts) in [&rule.birth, &rule.survival].into_iter().enumerate() {
                for &count in counts.iter().filter(|&&count| count <= 8) {
                    grids[count as usize + alive][alive][index % lanes] |= 1 << (index / lanes);
                }
            }
        }
        Self(grids)
    }

    /// The next state if the total is `even` but for its lowest bit, which is `ones`.
    #[inline(always)]
    fn next_near<W: Word>(&self, even: usize, ones: W, cell: W) -> W {
        let ([dead, alive], [odd_dead, odd_alive]) = (&self.0[even], &self.0[even + 1]);
        let if_odd = select(cell, cell.loaded(odd_alive), cell.loaded(odd_dead));
        select(ones, if_odd, select(cell, cell.loaded(alive), cell.loaded(dead)))
    }
}

impl Logic for &Sweep {
    #[inline(always)]
    fn next<W: Word>(self, above: Row<W>, middle: Row<W>, below: Row<W>) -> W {
        let (ones, carry) = add3(above.ones, middle.ones, below.ones);
        let (half, high) = add3(above.twos, middle.twos, below.twos);
        let (cell, twos, fours, eights) = (middle.cell, half ^ carry, high ^ (half & carry), high & half & carry);
        let below_four = select(twos, self.next_near(2, ones, cell), self.next_near(0, ones, cell));
        let from_four = select(twos, self.next_near(6, ones, cell), self.next_near(4, ones, cell));
        select(eights, self.next_near(8, ones, cell), select(fours, from_four, below_four))
    }
}
