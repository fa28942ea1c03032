//! One thread's share of a grid, advanced several generations for each pass over memory.
//!
//! Before a pass of n generations a segment copies n slabs from either neighbour, and then needs
//! nothing from them. Generations follow one another through it like waves, each two slots behind
//! the one before, so that a slab is read from memory once and then stays in cache.
//!
//! Here is a segment of six slabs, `a` to `f`, in a pass of two generations. `y` and `z` are copies
//! from the segment before, and `g` and `h` from the one after. A slab's next state needs the slab on
//! either side, and overwrites the one before it, so each generation is two slabs shorter and lies
//! one slot further back:
//!
//! ```text
//! slot            -2  -1   0   1   2   3   4   5   6   7
//! generation 0     y   z   a   b   c   d   e   f   g   h
//! generation 1     z   a   b   c   d   e   f   g
//! generation 2     a   b   c   d   e   f
//! ```
//!
//! The ring then renumbers its slots, so that `a` is in slot 0 again.
//!
//! Each bit of a slab belongs to another band of the outer axis. So before the first segment lies the
//! end of the last one, moved over by one band, which [`Seam`] does. If the extent does not divide
//! evenly, the axis is ragged: some bands are one slab short, and in those the last slab holds a copy
//! of the next band's first.
//!
//! ```text
//! slot             0   1   2   3   4   5 |  6   7
//! a long band      a   b   c   d   e   f |  a'  b'      ' marks the next band
//! a short band     a   b   c   d   e   a'|  b'  c'
//! ```

use std::ops::Range;
use std::sync::Arc;

use super::convert;
use super::counting::Counting;
use super::disturbed::flips::{Flip, Flips};
use super::disturbed::frozen::Frozen;
use super::layout::Layout;
use super::lines::Lines;
use super::ring::Ring;
use super::seam::Seam;
use crate::model::Boundary;
use crate::runtime::simd::{Cpu, Level, Word, dispatch, select};

/// How many words of one generation are computed before the next one's turn: half a first cache.
const WAVE_WORDS: usize = 2048;

#[expect(clippy::large_enum_variant, reason = "there is one for each thread")]
pub(super) enum Kernel {
    Lines(Lines),
    Counting(Counting),
}

impl Kernel {
    /// Makes slabs whose cells have been written ready for a step.
    fn join(&self, ring: &mut Ring, slots: Range<isize>) {
        if let Self::Lines(lines) = self {
            lines.join(ring, slots);
        }
    }

    fn flip(&self, ring: &mut Ring, flips: &[Flip]) {
        for &Flip { slot, word, bit } in flips {
            ring.slab_mut(slot)[word] ^= 1 << bit;
            if matches!(self, Self::Lines(lines) if lines.is_joined(word)) {
                self.join(ring, slot..slot + 1);
            }
        }
    }
}

pub(super) struct Segment {
    pub(super) ring: Ring,
    /// The frozen cells, with those of the ends, in a ring that never drifts.
    pub(super) frozen: Option<Arc<Ring>>,
    pub(super) flips: Option<Flips>,
    kernel: Kernel,
    level: Level,
    seam: Seam,
    is_first: bool,
    is_last: bool,
    /// Whether any axis has a live or reflecting wall.
    has_walls: bool,
}

impl Segment {
    pub(super) fn new(layout: &Layout, mut ring: Ring, kernel: Kernel) -> Self {
        let slots = 0..ring.len();
        kernel.join(&mut ring, slots);
        let has_walls = layout.axes.iter().any(|axis| matches!(axis.boundary, Boundary::Live | Boundary::Reflect));
        let (outer, level) = (layout.outer(), layout.level);
        let (is_first, is_last) = (ring.places.start == 0, ring.places.end == outer.len());
        Self {
            ring,
            frozen: None,
            flips: None,
            kernel,
            level,
            seam: Seam::new(outer, level.lanes()),
            is_first,
            is_last,
            has_walls,
        }
    }

    /// Replaces the cells with those of a grid.
    pub(super) fn load(&mut self, layout: &Layout, cells: &[u64]) {
        let slots = 0..self.ring.len();
        convert::import(layout, cells, &mut self.ring);
        self.kernel.join(&mut self.ring, slots);
    }

    /// Copies out the first and the last slabs, which the neighbours need for a pass of `depth` generations.
    pub(super) fn copy_ends(&self, depth: usize, [head, tail]: &mut [Vec<u64>; 2]) {
        let count = (depth + usize::from(self.seam.ragged)) as isize;
        for (end, first) in [(head, 0), (tail, self.ring.len() - count)] {
            end.clear();
            (first..first + count).for_each(|slot| end.extend_from_slice(self.ring.slab(slot)));
        }
    }

    /// Fills the spare slots from the head of the segment after and the tail of the one before.
    pub(super) fn take_ends(&mut self, depth: usize, [head, tail]: &[Vec<u64>; 2]) {
        dispatch!(self.level, cpu => self.take_ends_with(cpu, depth, head, tail));
        if self.has_walls && !self.seam.wraps {
            self.fill_walls(0, -1..self.ring.len() + 1);
        }
    }

    #[inline(always)]
    fn take_ends_with<C: Cpu>(&mut self, cpu: C, depth: usize, head: &[u64], tail: &[u64]) {
        let (size, seam, ring) = (self.ring.slab_words, self.seam, &mut self.ring);
        // In a short band, everything past its end is one slab nearer.
        let (short, nearer) = (cpu.load(&seam.short), usize::from(self.seam.ragged) * size);
        for index in 0..depth {
            let (head, tail) = (&head[index * size..], &tail[index * size..]);
            let before = ring.slab_mut(index as isize - depth as isize);
            if self.is_first {
                for (to, (short_end, long_end)) in
                    vectors_mut::<C>(before).zip(vectors::<C>(tail).zip(vectors::<C>(&tail[nearer..])))
                {
                    seam.previous(select(short, cpu.load(short_end), cpu.load(long_end))).store(to);
                }
            } else {
                before.copy_from_slice(&tail[nearer..][..size]);
            }
            let after = ring.slab_mut(ring.len() + index as isize);
            if self.is_last {
                for (to, (near, far)) in
                    vectors_mut::<C>(after).zip(vectors::<C>(head).zip(vectors::<C>(&head[nearer..])))
                {
                    select(short, seam.next(cpu.load(far)), seam.next(cpu.load(near))).store(to);
                }
            } else {
                after.copy_from_slice(&head[..size]);
            }
        }
        if self.is_last && self.seam.ragged {
            for (to, next) in vectors_mut::<C>(ring.slab_mut(ring.len() - 1)).zip(vectors::<C>(head)) {
                select(short, seam.next(cpu.load(next)), cpu.load(to)).store(to);
            }
        }
    }

    /// Advances `depth` generations, once the ends have been taken.
    pub(super) fn pass(&mut self, depth: usize) {
        let (len, generations) = (self.ring.len(), depth as isize);
        let wave = if depth == 1 { len } else { (WAVE_WORDS / self.ring.slab_words).max(1) as isize };
        if let Some(flips) = &mut self.flips {
            flips.draw(&self.ring.places, depth, wave as usize);
        }
        for (waves, front) in (-generations..len + generations - 2).step_by(wave as usize).enumerate() {
            for generation in 1..=generations {
                let start = front - 2 * (generation - 1);
                let slots = start.max(-generations)..(start + wave).min(len + generations - 2 * generation);
                if slots.is_empty() {
                    continue;
                }
                let frozen = self.frozen.as_deref().map(|masks| Frozen { masks, slot: slots.start + generation });
                match &mut self.kernel {
                    Kernel::Lines(lines) => lines.step(&mut self.ring, slots.clone(), frozen),
                    Kernel::Counting(counting) => counting.step(&mut self.ring, slots.clone(), frozen),
                }
                if let Some(flips) = &self.flips {
                    self.kernel.flip(&mut self.ring, flips.after(waves * depth + generation as usize - 1));
                }
                if !self.seam.wraps && generation < generations {
                    self.fill_walls(generation, slots);
                }
            }
        }
        self.ring.drift(depth);
    }

    /// Puts back the wall at either end of the outer axis, if these slots have just made it and the cells beside it ready.
    fn fill_walls(&mut self, generation: isize, slots: Range<isize>) {
        let (first, after) = (-generation, self.ring.len() - isize::from(self.seam.ragged) - generation);
        for (end, wall, inside, is_edge) in [(0, first - 1, first, self.is_first), (1, after, after - 1, self.is_last)]
        {
            if is_edge && slots.contains(&wall.max(inside)) {
                let (to, from, size) = (self.ring.offset(wall), self.ring.offset(inside), self.ring.slab_words);
                let [wall_slab, inside] = self
                    .ring
                    .words_mut()
                    .get_disjoint_mut([to..to + size, from..from + size])
                    .expect("they are two slots");
                dispatch!(self.level, cpu => fill_wall(cpu, &self.seam, end, inside, wall_slab));
                if self.has_walls {
                    self.kernel.join(&mut self.ring, wall..wall + 1);
                }
            }
        }
    }
}

#[inline(always)]
fn fill_wall<C: Cpu>(cpu: C, seam: &Seam, end: usize, inside: &[u64], wall: &mut [u64]) {
    for (inside, wall) in vectors::<C>(inside).zip(vectors_mut::<C>(wall)) {
        seam.walled(end, 0, cpu.load(inside), cpu.load(wall)).store(wall);
    }
}

#[inline(always)]
fn vectors<C: Cpu>(words: &[u64]) -> impl Iterator<Item = &[u64]> {
    words.chunks_exact(C::LANES)
}

#[inline(always)]
fn vectors_mut<C: Cpu>(words: &mut [u64]) -> impl Iterator<Item = &mut [u64]> {
    words.chunks_exact_mut(C::LANES)
}
