//! States that wait for their turn.

use std::ops::Range;

use super::lookahead::MAX_BATCH;
use super::paths::Step;

/// What goes with a state: its depth, the subperiods that its path has ruled out, and the step before its last.
#[derive(Clone, Copy)]
pub(super) struct Label(pub(super) u64);

impl Label {
    pub(super) fn new(depth: usize, ruled_out: u64, link: u32) -> Self {
        Self((depth as u64) << 36 | ruled_out << 32 | u64::from(link))
    }

    pub(super) fn depth(self) -> usize {
        (self.0 >> 36) as usize
    }

    pub(super) fn ruled_out(self) -> u64 {
        self.0 >> 32 & 15
    }

    pub(super) fn link(self) -> u32 {
        self.0 as u32
    }
}

/// States, with a list for each of their words and a last one for their labels.
#[derive(Clone, Default)]
pub(super) struct Stack(pub(super) Vec<Vec<u64>>);

impl Stack {
    pub(super) fn len(&self) -> usize {
        self.0[0].len()
    }

    pub(super) fn labels(&self) -> &[u64] {
        &self.0[self.0.len() - 1]
    }

    pub(super) fn push(&mut self, words: impl Iterator<Item = u64>) {
        self.0.iter_mut().zip(words).for_each(|(list, word)| list.push(word));
    }

    pub(super) fn copy_to(&self, batch: &mut [[u64; MAX_BATCH]], states: Range<usize>) {
        for (list, batch) in self.0.iter().zip(batch) {
            batch[..states.len()].copy_from_slice(&list[states.clone()]);
        }
    }

    pub(super) fn last_steps(&self, row_mask: u64) -> impl Iterator<Item = Step> {
        self.labels().iter().zip(&self.0[0]).map(move |(&label, word)| (Label(label).link(), (word & row_mask) as u32))
    }
}
