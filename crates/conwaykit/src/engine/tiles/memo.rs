//! Windows that have been stepped before.
//!
//! What stays awake when chaos has died down is ships, and oscillators whose periods do not divide a step. Both show
//! the same windows again and again. Under any rule but Life it is quicker to look one up than to step it.
//!
//! Chaos must not pay for that. So a window is stored only when its hash comes a second time, and for as long as few
//! are found, only a sample of them is looked up.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::window::Cells;
use crate::kernel::window::shape;
use crate::model::grid::bits::set_bits;
use crate::runtime::simd::{Cpu, Word, prefetch};

/// The tiles whose windows are in memory at once.
pub(super) const TOGETHER: usize = 8;
/// More than this would not stay in the cache.
pub(super) const MOST_BYTES: u64 = 12 << 20;
/// The bytes of the whole for each hash that is kept.
const BYTES_A_HASH: usize = 256;
/// The sample is one window in 2^this.
const SAMPLE_BITS: u32 = 4;
/// How far the finds may run ahead of the misses, or behind them.
const MOST_SCORE: i32 = 64;
/// Stands for the start of a window that has been seen only once.
const UNSTORED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Memo {
    /// For each hash that has been seen, where its window is among the rows.
    starts: HashMap<u32, u32>,
    /// Each window before a step, and then after it.
    rows: Vec<u64>,
    /// Finds less misses, in the sample.
    score: i32,
    bytes: usize,
}

/// For each word of a window of so many lanes: where it is among the window's lines, and among its rows once packed.
#[inline(always)]
fn words<C: Cpu>(lanes: usize) -> impl Iterator<Item = (usize, usize)> {
    let (_, width) = shape::<C>(lanes);
    (0..8 * lanes / C::LANES).map(move |word| word * C::LANES).map(move |row| (row / width * 8 + row % width, row))
}

#[inline(always)]
fn pack<C: Cpu>(cpu: C, lanes: usize, window: &Cells, rows: &mut [u64]) {
    for (from, to) in words::<C>(lanes) {
        cpu.load(&window.0.as_flattened()[from..]).store(&mut rows[to..]);
    }
}

/// Most of the mixing is done a vector at a time. Windows that share a hash cost only time, and those of two sizes never do.
#[inline(always)]
fn hash_of<C: Cpu>(cpu: C, lanes: usize, window: &Cells) -> u32 {
    let (mut mixed, mut rows) = (cpu.splat(0), [0; 8]);
    for (from, _) in words::<C>(lanes) {
        mixed = (mixed.shl(13) | mixed.shr(51)) ^ cpu.load(&window.0.as_flattened()[from..]);
    }
    mixed.store(&mut rows);
    let hash = rows[..C::LANES].iter().fold(1, |hash: u64, row| {
        let product = u128::from(hash ^ row) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    });
    ((hash >> 32) as u32) << 1 | u32::from(lanes == 8)
}

impl Memo {
    pub(super) fn within(bytes: u64) -> Self {
        Self { bytes: bytes as usize, ..Self::default() }
    }

    /// Whether most of the sample has lately been found, so that every window is looked up.
    #[inline(always)]
    pub(super) fn is_in_use(&self) -> bool {
        self.score > 0
    }

    /// Steps some windows of so many lanes. `work_out` is left to step those that it is given a bit for. Each stage has
    /// a loop of its own, so that the cache misses overlap.
    #[inline(always)]
    pub(super) fn step<C: Cpu>(
        &mut self,
        cpu: C,
        lanes: usize,
        windows: &mut [Cells],
        work_out: impl FnOnce(&mut [Cells], u64),
    ) {
        let (length, mut unknown) = (8 * lanes, (1 << windows.len()) - 1);
        let (mut hashes, mut sampled) = ([0; TOGETHER], 0);
        for (at, window) in windows.iter().enumerate() {
            hashes[at] = hash_of(cpu, lanes, window);
            sampled |= u64::from(hashes[at] >> (32 - SAMPLE_BITS) == 0) << at;
        }
        let sought = if self.is_in_use() { unknown } else { sampled };
        let (seen, mut starts) = self.look_up(sought, &hashes, length);
        let gain = 2 * (seen & sampled).count_ones() as i32 - sampled.count_ones() as i32;
        self.score = (self.score + gain).clamp(-MOST_SCORE, MOST_SCORE);
        let mut new = 0;
        for at in set_bits(seen) {
            if starts[at] == UNSTORED {
                starts[at] = self.add(hashes[at], length);
                pack(cpu, lanes, &windows[at], &mut self.rows[starts[at] as usize..]);
                new |= 1 << at;
            } else if self.recall(cpu, lanes, starts[at] as usize, &mut windows[at]) {
                unknown &= !(1 << at);
            }
        }
        work_out(windows, unknown);
        for at in set_bits(new) {
            pack(cpu, lanes, &windows[at], &mut self.rows[starts[at] as usize + length..]);
        }
    }

    /// Notes the hashes that are `sought`. It gives a bit for each that has been seen before, and where those start.
    #[inline]
    fn look_up(&mut self, sought: u64, hashes: &[u32; TOGETHER], length: usize) -> (u64, [u32; TOGETHER]) {
        if self.starts.len() * BYTES_A_HASH > self.bytes || size_of_val(&self.rows[..]) > self.bytes / 4 * 3 {
            self.starts.clear();
            self.rows.clear();
        }
        let (mut seen, mut starts) = (0, [UNSTORED; TOGETHER]);
        for at in set_bits(sought) {
            match self.starts.entry(hashes[at]) {
                Entry::Occupied(known) => (seen, starts[at]) = (seen | 1 << at, *known.get()),
                Entry::Vacant(unknown) => _ = unknown.insert(UNSTORED),
            }
        }
        for rows in starts.iter().filter_map(|&start| self.rows.get(start as usize..)?.get(..2 * length)) {
            rows.iter().step_by(8).for_each(prefetch);
        }
        (seen, starts)
    }

    /// Makes room for a window before its step and after it, and says where.
    fn add(&mut self, hash: u32, length: usize) -> u32 {
        let start = self.rows.len();
        self.rows.resize(start + 2 * length, 0);
        self.starts.insert(hash, start as u32);
        start as u32
    }

    /// Steps a window if it is the one that is stored there, and says whether it is.
    #[inline(always)]
    fn recall<C: Cpu>(&self, cpu: C, lanes: usize, start: usize, window: &mut Cells) -> bool {
        let (before, after) = self.rows[start..][..16 * lanes].split_at(8 * lanes);
        let (lines, mut difference) = (window.0.as_flattened_mut(), cpu.splat(0));
        for (own, stored) in words::<C>(lanes) {
            difference = difference | (cpu.load(&lines[own..]) ^ cpu.load(&before[stored..]));
        }
        if difference.any() {
            return false;
        }
        for (own, stored) in words::<C>(lanes) {
            cpu.load(&after[stored..]).store(&mut lines[own..]);
        }
        true
    }
}
