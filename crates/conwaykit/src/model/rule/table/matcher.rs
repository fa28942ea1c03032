//! A table as sets of transitions. Each cell of a block allows some, and the first that all of them allow wins.

use super::transitions::Transitions;
use crate::runtime::{Error, Result};

/// The most words in all the sets.
const MAX_WORDS: usize = 1 << 24;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Matcher {
    pub(super) states: u32,
    /// The place in the 3×3 block of each input.
    pub(super) order: Vec<usize>,
    /// For each input and each state, a bit for each transition that allows it.
    allowed: Vec<u64>,
    outputs: Vec<u8>,
}

impl Matcher {
    pub(super) fn new(table: &Transitions) -> Result<Self> {
        let (states, words) = (table.states as usize, table.list.len().div_ceil(64));
        if table.order.len() * states * words > MAX_WORDS {
            return Err(Error::too_large(format!("the table takes more than {} MiB", MAX_WORDS >> 17)));
        }
        let mut allowed = vec![0; table.order.len() * states * words];
        for (index, transition) in table.list.iter().enumerate() {
            for (input, &set) in transition.inputs[..table.order.len()].iter().enumerate() {
                for &state in &table.sets[set as usize] {
                    allowed[(input * states + usize::from(state)) * words + index / 64] |= 1 << (index % 64);
                }
            }
        }
        let outputs = table.list.iter().map(|transition| transition.output).collect();
        Ok(Self { states: table.states, order: table.order.clone(), allowed, outputs })
    }

    /// The next state of the middle cell of a block.
    pub(crate) fn next(&self, block: &[u8; 9]) -> u8 {
        let (words, mut starts) = (self.outputs.len().div_ceil(64), [0; 9]);
        for (input, &place) in self.order.iter().enumerate() {
            starts[input] = (input * self.states as usize + usize::from(block[place])) * words;
        }
        for word in 0..words {
            let sets = starts[..self.order.len()].iter().map(|start| self.allowed[start + word]);
            let matches = sets.fold(u64::MAX, |matches, set| matches & set);
            if matches != 0 {
                return self.outputs[64 * word + matches.trailing_zeros() as usize];
            }
        }
        block[4]
    }
}
