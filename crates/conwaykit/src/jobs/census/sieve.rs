//! Finding the least state of each symmetry class without looking at the others.
//!
//! The states of a task share their high cells. Their lowest nine cells give their place in a block of
//! 512, and the cells between number the blocks. Each symmetry is a rival, which strikes out the states
//! whose image is smaller. It compares a whole block with its image at once, from the highest cell down,
//! and as many blocks together as agree on the cells that it has looked at. Few comparisons get far.

use std::ops::Range;

use super::request::BLOCK_BITS;
use super::space::ones;
use super::symmetry::Symmetries;
use crate::model::grid::bits::low_bits;
use crate::runtime::Result;
use crate::runtime::simd::{Level, dispatch};

/// A set of the 512 states of a block.
pub(super) type Members = [u64; 8];

const NONE: Members = [0; 8];

/// For each open cell of a block, the states in which it is alive; then a dead and a live fixed cell.
const CELL_PLANES: [Members; BLOCK_BITS + 2] = {
    let mut planes = [NONE; BLOCK_BITS + 2];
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
#[repr(C, align(64))]
pub(crate) struct Block {
    pub(super) members: Members,
    pub(super) base: u64,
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

/// A set that fills one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(Members);

/// The states that are struck out of each block, for reasons that look at no cells of its number but `cells`.
struct Strikes {
    cells: u64,
    /// The lowest of those cells, which are a run.
    shift: usize,
    lines: Vec<Line>,
}

impl Strikes {
    fn new(cells: Range<usize>) -> Self {
        Self {
            cells: low_bits(cells.len()) << cells.start,
            shift: cells.start,
            lines: vec![Line(NONE); 1 << cells.len()],
        }
    }

    #[inline(always)]
    fn index(&self, base: u64) -> usize {
        ((base & self.cells) >> self.shift) as usize
    }

    /// Strikes states out of the blocks that differ from `base` only in the `unknown` cells.
    #[inline(always)]
    fn add(&mut self, base: u64, unknown: u64, states: Members) {
        if is_empty(states) {
            return;
        }
        let (first, varying) = (self.index(base), self.index(unknown));
        let (lines, mut setting) = (&mut self.lines[..], varying);
        // Counting down through every setting of the varying bits.
        loop {
            add_to(&mut lines[first | setting].0, states);
            if setting == 0 {
                return;
            }
            setting = (setting - 1) & varying;
        }
    }
}

/// How far one rival has got with some blocks.
#[derive(Clone, Copy)]
struct Comparison {
    /// The cells below this are yet to be compared.
    cells: usize,
    /// The first state of the first block.
    base: u64,
    /// The cells in which the blocks differ.
    unknown: u64,
    /// The states that equal their images so far.
    tied: Members,
    /// The states that are greater than their images.
    beaten: Members,
}

pub(super) struct Sieve<'a> {
    level: Level,
    symmetries: &'a Symmetries,
    /// The cells that vary within a task.
    open: usize,
    /// Each symmetry's image of those cells.
    open_images: Vec<u64>,
    /// The symmetries that may strike out a state of the task.
    rivals: Vec<usize>,
    /// For the lower half of the cells that number the blocks, for the upper half, and for all. Most
    /// strikes need only a half, which is far fewer lines to write.
    strikes: [Strikes; 3],
    /// For each rival that leaves any state of a block as it is, the block's base and those states.
    fixed: Vec<(u64, Members)>,
    waiting: Vec<Comparison>,
}

impl<'a> Sieve<'a> {
    /// A sieve for runs of states that differ in their lowest `open` cells, which are all there are or at least nine.
    pub(super) fn new(level: Level, symmetries: &'a Symmetries, open: usize) -> Self {
        let end = open.max(BLOCK_BITS);
        let middle = BLOCK_BITS.midpoint(end);
        Self {
            level,
            symmetries,
            open,
            open_images: symmetries.images(low_bits(open)).collect(),
            rivals: Vec::new(),
            strikes: [BLOCK_BITS..middle, middle..end, BLOCK_BITS..end].map(Strikes::new),
            fixed: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Hands `take` every least state of the run that starts at `first`.
    pub(super) fn sift(&mut self, first: u64, take: &mut dyn FnMut(&Block) -> Result<()>) -> Result<()> {
        let level = self.level;
        if !dispatch!(level, _cpu => self.find_rivals(first)) {
            return Ok(());
        }
        dispatch!(level, _cpu => {
            self.strike_out(first);
            self.hand_over(first, take)
        })
    }

    /// Lists the rivals, and says whether any state may be least. Most tasks have none.
    #[inline(always)]
    fn find_rivals(&mut self, first: u64) -> bool {
        let last = first | low_bits(self.open);
        self.rivals.clear();
        for (symmetry, (image, open_image)) in self.symmetries.images(first).zip(&self.open_images).enumerate() {
            if image | open_image < first {
                return false;
            }
            if image <= last && symmetry > 0 {
                self.rivals.push(symmetry);
            }
        }
        true
    }

    #[inline(always)]
    fn strike_out(&mut self, first: u64) {
        self.fixed.clear();
        for strikes in &mut self.strikes {
            strikes.lines.fill(Line(NONE));
        }
        let states = 1usize << self.open;
        let everyone: Members = std::array::from_fn(|word| low_bits(states.saturating_sub(64 * word).min(64)));
        let unknown = self.strikes[2].cells;
        self.strikes[0].add(first, unknown, everyone.map(|word| !word));
        for index in 0..self.rivals.len() {
            let sources = &self.symmetries.sources[self.rivals[index]];
            self.waiting.push(Comparison { cells: sources.len(), base: first, unknown, tied: everyone, beaten: NONE });
            while let Some(comparison) = self.waiting.pop() {
                self.compare(sources, comparison);
            }
        }
        self.fixed.sort_unstable_by_key(|&(base, _)| base);
    }

    /// The smallest of `strikes` that tells apart all but these cells.
    #[inline(always)]
    fn strikes_for(&self, unknown: u64) -> usize {
        let known = self.strikes[2].cells & !unknown;
        self.strikes[..2].iter().position(|half| known & !half.cells == 0).unwrap_or(2)
    }

    /// Carries a comparison to its end. Where it needs a cell in which its blocks differ, half of them wait.
    #[inline(always)]
    fn compare(&mut self, sources: &[u8], comparison: Comparison) {
        let Comparison { cells, base, mut unknown, mut tied, mut beaten } = comparison;
        let plane = |cell: usize| if cell < BLOCK_BITS { cell } else { BLOCK_BITS + (base >> cell & 1) as usize };
        for cell in (0..cells).rev() {
            let source = usize::from(sources[cell]);
            for needed in [1 << cell, 1 << source] {
                if unknown & needed != 0 {
                    let strikes = self.strikes_for(unknown);
                    if strikes != self.strikes_for(unknown ^ needed) {
                        self.strikes[strikes].add(base, unknown, std::mem::take(&mut beaten));
                    }
                    unknown ^= needed;
                    self.waiting.push(Comparison { cells: cell + 1, base: base | needed, unknown, tied, beaten });
                }
            }
            let (own, image) = (&CELL_PLANES[plane(cell)], &CELL_PLANES[plane(source)]);
            add_to(&mut beaten, std::array::from_fn(|word| tied[word] & own[word] & !image[word]));
            tied = std::array::from_fn(|word| tied[word] & !(own[word] ^ image[word]));
            if is_empty(tied) {
                break;
            }
        }
        if !is_empty(tied) {
            self.fixed.push((base, tied));
        }
        self.strikes[self.strikes_for(unknown)].add(base, unknown, beaten);
    }

    #[inline(always)]
    fn hand_over(&self, first: u64, take: &mut dyn FnMut(&Block) -> Result<()>) -> Result<()> {
        let (order, mut fixed) = (self.symmetries.len() as u64, &self.fixed[..]);
        for number in 0..self.strikes[2].lines.len() as u64 {
            let (base, mut beaten) = (first | number << BLOCK_BITS, NONE);
            for strikes in &self.strikes {
                add_to(&mut beaten, strikes.lines[strikes.index(base)].0);
            }
            let members = beaten.map(|word| !word);
            let here;
            (here, fixed) = fixed.split_at(fixed.iter().take_while(|(block, _)| *block == base).count());
            if !is_empty(members) {
                weigh(Block { base, members, weight: order }, here, take)?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn is_empty(set: Members) -> bool {
    set.iter().fold(0, |any, word| any | word) == 0
}

#[inline(always)]
fn add_to(set: &mut Members, more: Members) {
    *set = std::array::from_fn(|word| set[word] | more[word]);
}

/// Hands over a block, with each state that some symmetry leaves as it is apart, since its class is smaller.
#[inline(always)]
fn weigh(mut block: Block, fixed: &[(u64, Members)], take: &mut dyn FnMut(&Block) -> Result<()>) -> Result<()> {
    if fixed.is_empty() {
        return take(&block);
    }
    for word in 0..8 {
        let symmetric = block.members[word] & fixed.iter().fold(0, |any, (_, states)| any | states[word]);
        block.members[word] ^= symmetric;
        for place in ones(symmetric) {
            let stabiliser = 1 + fixed.iter().map(|(_, states)| states[word] >> place & 1).sum::<u64>();
            let mut members = NONE;
            members[word] = 1 << place;
            take(&Block { base: block.base, members, weight: block.weight / stabiliser })?;
        }
    }
    take(&block)
}
