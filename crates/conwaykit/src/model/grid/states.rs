//! Cells of many states, as planes of bits.
//!
//! The first plane has the cells that are not in state 0, and is all that a two-state rule needs. The others are
//! its marks: the binary digits of each such cell's state, lowest first, but with the lowest inverted. So state 1
//! has no marks, and cells mean the same under any rule that has their states. Patterns are kept in the same way.

use super::bits::{self, Bits};
use super::cells::check_length;
use super::{Grid, cell_count, place_of, size_text};
use crate::model::rule::Rule;
use crate::runtime::simd::{Level, dispatch};
use crate::runtime::{Error, Result, memory};

/// The most planes, the first included.
pub(crate) const MAX_PLANES: usize = 9;
/// The cells that are converted at a time.
const CHUNK: usize = 1 << 12;

/// The planes that the digits of so many states take.
pub(crate) fn digits_for(states: u32) -> usize {
    (states - 1).ilog2() as usize + 1
}

/// The planes of marks that a rule needs.
pub(crate) fn marks_for(rule: &Rule) -> usize {
    if rule.states() == 2 { 0 } else { digits_for(rule.states()) }
}

/// Whether a cell in this state is in a plane.
#[inline(always)]
pub(crate) fn is_in_plane(state: u8, plane: usize) -> bool {
    (state != 0) & ((plane == 0) | ((state ^ 1) & weight_of(plane) != 0))
}

/// A cell's state is the exclusive-or of the weights of the planes that it is in.
#[inline(always)]
pub(crate) fn weight_of(plane: usize) -> u8 {
    1 << plane.saturating_sub(1)
}

/// Adds to the states of up to 64 cells their bits in one plane, of which the lowest is the first cell's.
#[inline(always)]
pub(crate) fn add_plane(states: &mut [u8], bits: u64, plane: usize) {
    for (x, state) in states.iter_mut().enumerate() {
        *state ^= (bits >> x & 1) as u8 * weight_of(plane);
    }
}

impl Grid {
    /// A torus under a rule, from the state of each cell in row-major order.
    ///
    /// ```
    /// use conwaykit::Grid;
    ///
    /// let wire = Grid::from_states(&[1, 5], &[2, 1, 3, 3, 0], "WireWorld".parse()?)?;
    /// assert_eq!(wire.with_topology("box".parse()?)?.evolve(1).states(), [3, 2, 1, 3, 0]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn from_states(size: &[usize], states: &[u8], rule: Rule) -> Result<Self> {
        check_length(size, cell_count(size)?, states)?;
        let mut grid = Self::new(size)?.with_rule(rule)?;
        if grid.put_states(0, states) { Ok(grid) } else { Err(bad_state(size, states, &grid.rule)) }
    }

    /// The state of each cell, in row-major order. Under a rule of two states these are [`Grid::cells`].
    pub fn states(&self) -> Vec<u8> {
        let mut states = vec![0; self.bits.len()];
        self.take_states(0, &mut states);
        states
    }

    #[cfg(test)]
    pub(crate) fn state_at(&self, index: usize) -> u8 {
        self.planes().enumerate().fold(0, |state, (plane, bits)| state ^ (u8::from(bits.get(index)) * weight_of(plane)))
    }

    /// The rule must have the state.
    pub(crate) fn set_state_at(&mut self, index: usize, state: u8) {
        self.planes_mut().enumerate().for_each(|(plane, bits)| bits.set(index, is_in_plane(state, plane)));
    }

    pub(crate) fn planes(&self) -> impl Iterator<Item = &Bits> {
        std::iter::once(&self.bits).chain(&self.marks)
    }

    pub(crate) fn planes_mut(&mut self) -> impl Iterator<Item = &mut Bits> {
        self.lazy_marks.is_edited = true;
        std::iter::once(&mut self.bits).chain(&mut self.marks)
    }

    /// Copies `count` cells from another grid, which has no state that this one's rule lacks.
    pub(crate) fn copy_from(&mut self, at: usize, other: &Self, start: usize, count: usize) {
        let mut theirs = other.planes();
        for ours in self.planes_mut() {
            match theirs.next() {
                Some(theirs) => dispatch!(Level::best(), cpu => {
                    bits::copy_with(cpu, theirs.words(), start, ours.words_mut(), at, count);
                }),
                None => bits::fill(ours.words_mut(), at..at + count, false),
            }
        }
    }

    /// Refuses a rule that lacks the state of some cell.
    pub(crate) fn check_states_under(&self, rule: &Rule) -> Result<()> {
        if rule.states() >= self.rule.states() {
            return Ok(());
        }
        let (mut states, mut highest) = ([0u8; CHUNK], 0);
        for start in (0..self.bits.len()).step_by(CHUNK) {
            let states = &mut states[..CHUNK.min(self.bits.len() - start)];
            self.take_states(start, states);
            highest = states.iter().copied().fold(highest, u8::max);
        }
        rule.check_state(highest.into())
    }

    /// Gives the grid as many planes as a rule needs.
    pub(super) fn fit_planes_to(&mut self, rule: &Rule) -> Result<()> {
        self.check_states_under(rule)?;
        self.marks.truncate(marks_for(rule));
        let missing = marks_for(rule) - self.marks.len();
        if missing > 0 {
            let bytes = (missing * size_of_val(self.bits.words())) as u128;
            memory::check_available(bytes, format_args!("a {} grid of many states", size_text(&self.size)))?;
        }
        (0..missing).try_for_each(|_| Bits::zeroed(self.bits.len()).map(|plane| self.marks.push(plane)))
    }
}

/// Names the first cell whose state the rule lacks.
pub(crate) fn bad_state(size: &[usize], states: &[u8], rule: &Rule) -> Error {
    let last = (rule.states() - 1) as u8;
    let index = states.iter().take_while(|&&state| state <= last).count();
    let why = if last == 1 { "not 0 or 1".into() } else { format!("but the states of {rule} are 0 to {last}") };
    Error::invalid(format!("the cell at {:?} is {}, {why}", place_of(size, index), states[index]))
}
