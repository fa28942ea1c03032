//! Finding the least state of each symmetry class without looking at the others.
//!
//! Cells are fixed one at a time from the highest. Each symmetry is a rival, whose image of the
//! state so far has known and unknown cells. If that image is smaller however the rest is filled
//! in, the whole branch is dropped; if it is larger however the rest is filled in, the rival is.
//! The few rivals that last until only nine cells are open judge those 512 states at once.

use super::space::{low_bits, ones};
use super::subject::BLOCK_BITS;
use super::symmetry::Symmetries;
use crate::base::error::Result;

/// A set of the 512 states of a block.
pub(super) type Members = [u64; 8];

/// For each open cell of a block, the states in which it is alive; then a dead and a live fixed cell.
const CELL_PLANES: [Members; BLOCK_BITS + 2] = {
    let mut planes = [[0; 8]; BLOCK_BITS + 2];
    let mut index = 0;
    while index < BLOCK_BITS << BLOCK_BITS {
        let (cell, state) = (index >> BLOCK_BITS, index % (1 << BLOCK_BITS));
        planes[cell][state / 64] |= (state as u64 >> cell & 1) << (state % 64);
        index += 1;
    }
    planes[BLOCK_BITS + 1] = [!0; 8];
    planes
};

/// Least states that share all but their nine lowest cells, and have classes of one size.
pub(super) struct Block {
    pub(super) base: u64,
    members: Members,
    /// The number of states in each one's class.
    pub(super) weight: u64,
}

impl Block {
    #[inline]
    pub(super) fn append_to(&self, states: &mut Vec<u64>) {
        for (base, &members) in (self.base..=u64::MAX).step_by(64).zip(&self.members) {
            states.extend(ones(members).map(|place| base | place as u64));
        }
    }

    /// The states in the classes that are not marked in a bitmap which starts at this block.
    pub(super) fn states_outside(&self, marks: &[u64]) -> u64 {
        let unmarked = self.members.iter().zip(marks).map(|(members, marks)| (members & !marks).count_ones());
        self.weight * u64::from(unmarked.sum::<u32>())
    }
}

#[derive(Clone, Copy, Default)]
struct Rival {
    symmetry: usize,
    /// The image of the fixed cells.
    image: u64,
    /// The image of the open cells.
    unknown: u64,
}

pub(super) struct Sieve<'a> {
    symmetries: &'a Symmetries,
    open_at_start: usize,
    /// Each symmetry's image of the cells that are open at the start.
    unknown_at_start: Vec<u64>,
    /// For each number of open cells, room for every rival.
    rivals: Vec<Vec<Rival>>,
    /// For each symmetry that fixes any state of the current block, those states.
    fixed: Vec<Members>,
}

impl<'a> Sieve<'a> {
    /// A sieve for runs of states that differ in their lowest `open` cells, which are all there are or at least nine.
    pub(super) fn new(symmetries: &'a Symmetries, open: usize) -> Self {
        Self {
            symmetries,
            open_at_start: open,
            unknown_at_start: symmetries.images(low_bits(open)).collect(),
            rivals: vec![vec![Rival::default(); symmetries.len()]; open + 1],
            fixed: Vec::new(),
        }
    }

    /// Hands `take` every least state of the run that starts at `first`.
    pub(super) fn sift(&mut self, first: u64, take: &mut dyn FnMut(Block) -> Result<()>) -> Result<()> {
        let open = self.open_at_start;
        let everyone = self.symmetries.images(first).zip(&self.unknown_at_start).enumerate().skip(1);
        let everyone = everyone.map(|(symmetry, (image, &unknown))| Rival { symmetry, image, unknown });
        match undecided(everyone, first, open, &mut self.rivals[open]) {
            Some(rivals) => self.descend(first, open, rivals, take),
            None => Ok(()),
        }
    }

    fn descend(
        &mut self,
        first: u64,
        open: usize,
        rivals: usize,
        take: &mut dyn FnMut(Block) -> Result<()>,
    ) -> Result<()> {
        if open <= BLOCK_BITS {
            return self.judge_block(first, open, rivals, take);
        }
        let cell = open - 1;
        for alive in [0, 1] {
            let (deeper, here) = self.rivals.split_at_mut(open);
            let informed = here[0][..rivals].iter().map(|&Rival { symmetry, image, unknown }| {
                let to = self.symmetries.members[symmetry][cell];
                Rival { symmetry, image: image | alive << to, unknown: unknown ^ 1 << to }
            });
            let first = first | alive << cell;
            if let Some(rivals) = undecided(informed, first, cell, &mut deeper[cell]) {
                self.descend(first, cell, rivals, take)?;
            }
        }
        Ok(())
    }

    fn judge_block(
        &mut self,
        base: u64,
        open: usize,
        rivals: usize,
        take: &mut dyn FnMut(Block) -> Result<()>,
    ) -> Result<()> {
        let plane =
            |cell: usize| &CELL_PLANES[if cell < open { cell } else { BLOCK_BITS + (base >> cell & 1) as usize }];
        let mut least: Members =
            std::array::from_fn(|word| low_bits((1usize << open).saturating_sub(64 * word).min(64)));
        self.fixed.clear();
        for rival in &self.rivals[open][..rivals] {
            // Only open cells above the highest known difference can overrule it.
            let undecided = rival.unknown | low_bits(open);
            let difference = (rival.image ^ base) & !undecided;
            let mut overruling = undecided & !low_bits(64 - difference.leading_zeros() as usize);
            let (sources, mut tied) = (&self.symmetries.sources[rival.symmetry], least);
            while overruling != 0 {
                let cell = overruling.ilog2() as usize;
                overruling ^= 1 << cell;
                let (own, image) = (plane(cell), plane(sources[cell].into()));
                least = std::array::from_fn(|word| least[word] & !(tied[word] & own[word] & !image[word]));
                tied = std::array::from_fn(|word| tied[word] & !(own[word] ^ image[word]));
            }
            if difference == 0 {
                self.fixed.extend((tied != [0; 8]).then_some(tied));
            } else if rival.image & difference < base & difference {
                least = std::array::from_fn(|word| least[word] & !tied[word]);
            }
        }
        self.weigh(base, least, take)
    }

    /// Splits a block's least states by the size of their classes.
    fn weigh(&self, base: u64, least: Members, take: &mut dyn FnMut(Block) -> Result<()>) -> Result<()> {
        let order = self.symmetries.len() as u64;
        let mut lopsided = least;
        for word in 0..8 {
            let symmetric = least[word] & self.fixed.iter().fold(0, |any, fixed| any | fixed[word]);
            lopsided[word] ^= symmetric;
            for place in ones(symmetric) {
                let stabiliser = 1 + self.fixed.iter().map(|fixed| fixed[word] >> place & 1).sum::<u64>();
                let mut members = [0; 8];
                members[word] = 1 << place;
                take(Block { base, members, weight: order / stabiliser })?;
            }
        }
        take(Block { base, members: lopsided, weight: order })
    }
}

/// Keeps the rivals that may or may not beat the states from `first` on, and counts them; or
/// returns nothing if one beats them all.
#[inline]
fn undecided(rivals: impl Iterator<Item = Rival>, first: u64, open: usize, kept: &mut [Rival]) -> Option<usize> {
    let (last, mut count) = (first | low_bits(open), 0);
    for rival in rivals {
        if rival.image | rival.unknown < first {
            return None;
        }
        kept[count] = rival;
        count += usize::from(rival.image <= last);
    }
    Some(count)
}
