//! A table over a block of any shape, with many states: each cell's block is read as a number, and looked up.

use std::iter::zip;
use std::sync::Arc;

use super::Frame;
use super::chunks::{self, Chunks, MAX_CHUNK};
use crate::model::grid::place_of;
use crate::model::rule::Block;
use crate::runtime::simd::{Level, dispatch};

#[derive(Clone)]
pub(crate) struct Blocks {
    rule: Arc<Block>,
    level: Level,
    stream: Vec<u8>,
}

impl Blocks {
    pub(super) fn new(rule: &Arc<Block>, level: Level) -> Self {
        Self { rule: Arc::clone(rule), level, stream: Vec::new() }
    }

    #[inline(never)]
    pub(super) fn step(&mut self, window: &mut [u8], frame: &Frame) {
        let shape = &self.rule.shape;
        let offset = |place: usize| frame.offset_within(shape, &place_of(shape, place));
        let reader = Reader { rule: &self.rule, offsets: (0..shape.iter().product()).map(offset).collect() };
        dispatch!(self.level, _cpu => chunks::step(&reader, frame, window, &mut self.stream));
    }
}

struct Reader<'a> {
    rule: &'a Block,
    offsets: Vec<usize>,
}

impl Chunks for Reader<'_> {
    const CELLS: usize = MAX_CHUNK;

    #[inline(always)]
    fn stream(&self, cells: &[u8], stream: &mut [u8]) {
        stream[..Self::CELLS].copy_from_slice(&cells[..Self::CELLS]);
    }

    #[inline(always)]
    fn step(&self, stream: &[u8], cells: &mut [u8]) {
        let (mut settings, states) = ([0u32; MAX_CHUNK], self.rule.states);
        for &offset in &self.offsets {
            for (setting, &cell) in zip(&mut settings, &stream[offset..][..Self::CELLS]) {
                *setting = setting.wrapping_mul(states).wrapping_add(cell.into());
            }
        }
        for (cell, &setting) in zip(cells, &settings) {
            *cell = self.rule.next[setting as usize];
        }
    }
}
