//! One generation on any number of axes, a slab at a time.
//!
//! The total of a 3×…×3 block separates: add three neighbours along one axis, then three of those
//! totals along the next, and so on. A total is a few vectors, one for each binary digit. The
//! work goes depth first, so that totals are used while they are still in the first cache.

use std::ops::Range;

use super::disturbed::frozen::{Frozen, keep_frozen};
use super::layout::{Axis, Layout};
use super::ring::Ring;
use super::seam::Seam;
use super::totals::{Thresholds, WIDE, load, store, sum_of_three};
use crate::model::rule::{Neighbourhood, Totalistic};
use crate::runtime::Result;
use crate::runtime::memory::Block;
use crate::runtime::simd::{Cpu, Level, Word, dispatch};

/// The digits of a count within one shell, which has at most 24 cells.
const SHELL_DIGITS: usize = 5;

pub(super) struct Counting {
    level: Level,
    neighbourhood: Neighbourhood,
    thresholds: Thresholds,
    stages: Vec<Stage>,
}

/// The totals over the axes outside one inner axis, for one place on each of those.
struct Stage {
    seam: Seam,
    len: usize,
    /// The words for one place on this axis.
    width: usize,
    /// A row for each place, between two spare ones.
    rows: Block,
    place: usize,
}

impl Stage {
    #[inline(always)]
    fn around(&self, place: usize, count: usize) -> [&[u64]; 3] {
        let row = |place: usize| &self.rows[place * self.width..][..count * self.width];
        [row(place), row(place + 1), row(place + 2)]
    }
}

/// The axis and the width of each stage. A lone axis gets a second, with nothing beyond it.
fn shapes(layout: &Layout, neighbourhood: Neighbourhood) -> Vec<(Axis, usize)> {
    let lone = (layout.order.len() == 1).then(|| Axis::flat(layout.level.lanes()));
    let digits = |axes_added: usize| match neighbourhood {
        Neighbourhood::Moore => [2, 4, 5, 7, 8].get(axes_added - 1).copied().unwrap_or(WIDE),
        Neighbourhood::Shell(shell) => (shell + 1) * SHELL_DIGITS,
    };
    layout.inner().copied().chain(lone).zip(1..).map(|(axis, added)| (axis, axis.stride * digits(added))).collect()
}

/// The digits of a total over so many axes if every cell is alive.
fn full_total(neighbourhood: Neighbourhood, axes: u32) -> u32 {
    let count = |moved: u32| num_integer::binomial(axes, moved) << moved << (moved * SHELL_DIGITS as u32);
    match neighbourhood {
        Neighbourhood::Moore => 3u32.pow(axes),
        Neighbourhood::Shell(shell) => (0..=shell as u32).map(count).sum(),
    }
}

impl Counting {
    pub(super) fn words_needed(layout: &Layout, rule: &Totalistic) -> usize {
        shapes(layout, rule.neighbourhood).iter().map(|(axis, width)| (axis.len() + 2) * width).sum()
    }

    pub(super) fn new(layout: &Layout, rule: &Totalistic) -> Result<Self> {
        let stages = shapes(layout, rule.neighbourhood).into_iter().zip(1..).map(|((axis, width), added)| {
            let full = full_total(rule.neighbourhood, added);
            let (seam, len) = (Seam::new(&axis, layout.level.lanes()).of_totals(width / axis.stride, full), axis.len());
            Ok(Stage { seam, len, width, rows: Block::zeroed((len + 2) * width)?, place: 0 })
        });
        let thresholds = Thresholds::new(rule, layout.order.len());
        Ok(Self {
            level: layout.level,
            neighbourhood: rule.neighbourhood,
            thresholds,
            stages: stages.collect::<Result<_>>()?,
        })
    }

    pub(super) fn step(&mut self, ring: &mut Ring, slots: Range<isize>, mut frozen: Option<Frozen<'_>>) {
        dispatch!(self.level, cpu => ring.sweep(
            slots,
            #[inline(always)]
            |before, slab, after| {
                self.step_slab(cpu, before, slab, after);
                keep_frozen(cpu, &mut frozen, slab, before);
            },
        ));
    }

    /// Overwrites `before` with the next state of `slab`.
    #[inline(always)]
    fn step_slab<C: Cpu>(&mut self, cpu: C, before: &mut [u64], slab: &[u64], after: &[u64]) {
        let (stages, neighbourhood) = (&mut self.stages[..], self.neighbourhood);
        let last = stages.len() - 1;
        let line = stages[last].len * C::LANES;
        let (mut stale, mut at) = (0, 0);
        while at < slab.len() {
            for depth in stale..=last {
                let (outside, rest) = stages.split_at_mut(depth);
                let from = outside.last().map_or([&*before, slab, after], |stage| stage.around(stage.place, 1));
                let Stage { seam, len, width, rows, .. } = &mut rest[0];
                add(cpu, neighbourhood, depth, from, &mut rows[*width..][..*len * *width]);
                seam.join(cpu, rows, *width);
            }
            let (from, cells) = (stages[last].around(0, stages[last].len), &slab[at..][..line]);
            let (to, rule) = (&mut before[at..][..line], &self.thresholds);
            match (neighbourhood, last) {
                (Neighbourhood::Shell(shell), _) => finish_shell(cpu, rule, shell, from, cells, to),
                (_, 0) => finish::<C, 2, 4>(cpu, rule, from, cells, to),
                (_, 1) => finish::<C, 4, 5>(cpu, rule, from, cells, to),
                (_, 2) => finish::<C, 5, 7>(cpu, rule, from, cells, to),
                (_, 3) => finish::<C, 7, 8>(cpu, rule, from, cells, to),
                (_, 4) => finish::<C, 8, 10>(cpu, rule, from, cells, to),
                _ => finish::<C, WIDE, WIDE>(cpu, rule, from, cells, to),
            }
            at += line;
            stale = last;
            for stage in stages[..last].iter_mut().rev() {
                stage.place += 1;
                if stage.place < stage.len {
                    break;
                }
                (stage.place, stale) = (0, stale - 1);
            }
        }
    }
}

/// Adds three rows of totals over `depth` axes.
#[inline(always)]
fn add<C: Cpu>(cpu: C, neighbourhood: Neighbourhood, depth: usize, from: [&[u64]; 3], to: &mut [u64]) {
    match (neighbourhood, depth) {
        (Neighbourhood::Shell(shell), 0) => start_shells(cpu, shell, from, to),
        (Neighbourhood::Shell(shell), _) => add_shells(cpu, shell, from, to),
        (_, 0) => add_rows::<C, 1, 2>(cpu, from, to),
        (_, 1) => add_rows::<C, 2, 4>(cpu, from, to),
        (_, 2) => add_rows::<C, 4, 5>(cpu, from, to),
        (_, 3) => add_rows::<C, 5, 7>(cpu, from, to),
        (_, 4) => add_rows::<C, 7, 8>(cpu, from, to),
        (_, 5) => add_rows::<C, 8, WIDE>(cpu, from, to),
        _ => add_rows::<C, WIDE, WIDE>(cpu, from, to),
    }
}

/// Three rows side by side, `words` of each at a time.
#[inline(always)]
fn zipped([a, b, c]: [&[u64]; 3], words: usize) -> impl Iterator<Item = ((&[u64], &[u64]), &[u64])> {
    a.chunks_exact(words).zip(b.chunks_exact(words)).zip(c.chunks_exact(words))
}

#[inline(always)]
fn add_rows<C: Cpu, const FROM: usize, const TO: usize>(cpu: C, from: [&[u64]; 3], to: &mut [u64]) {
    for (((a, b), c), to) in zipped(from, FROM * C::LANES).zip(to.chunks_exact_mut(TO * C::LANES)) {
        store(sum_of_three::<_, FROM, TO>(load(cpu, a), load(cpu, b), load(cpu, c)), to);
    }
}

#[inline(always)]
fn finish<C: Cpu, const FROM: usize, const TO: usize>(
    cpu: C,
    rule: &Thresholds,
    from: [&[u64]; 3],
    cells: &[u64],
    to: &mut [u64],
) {
    let cells = cells.chunks_exact(C::LANES).zip(to.chunks_exact_mut(C::LANES));
    for (((a, b), c), (cell, to)) in zipped(from, FROM * C::LANES).zip(cells) {
        rule.next(cpu.load(cell), sum_of_three::<_, FROM, TO>(load(cpu, a), load(cpu, b), load(cpu, c))).store(to);
    }
}

// For a shell, a place holds a count for each number of axes along which a cell may differ from
// it, up to the shell's. A step along one more axis moves a cell to the next of those counts.

#[inline(always)]
fn start_shells<C: Cpu>(cpu: C, shell: usize, from: [&[u64]; 3], to: &mut [u64]) {
    let count = SHELL_DIGITS * C::LANES;
    for (((a, b), c), to) in zipped(from, C::LANES).zip(to.chunks_exact_mut((shell + 1) * count)) {
        // The other digits are never anything but zero.
        cpu.load(b).store(to);
        store([cpu.load(a) ^ cpu.load(c), cpu.load(a) & cpu.load(c)], &mut to[count..]);
    }
}

#[inline(always)]
fn shell_count<C: Cpu>(cpu: C, shell: usize, [a, b, c]: [&[u64]; 3]) -> [C::Word; SHELL_DIGITS] {
    let (inner, same) = ((shell - 1) * SHELL_DIGITS * C::LANES, shell * SHELL_DIGITS * C::LANES);
    sum_of_three::<_, SHELL_DIGITS, SHELL_DIGITS>(load(cpu, &a[inner..]), load(cpu, &b[same..]), load(cpu, &c[inner..]))
}

#[inline(always)]
fn add_shells<C: Cpu>(cpu: C, shell: usize, from: [&[u64]; 3], to: &mut [u64]) {
    let count = SHELL_DIGITS * C::LANES;
    for (((a, b), c), to) in zipped(from, (shell + 1) * count).zip(to.chunks_exact_mut((shell + 1) * count)) {
        cpu.load(b).store(to);
        for moved in 1..=shell {
            store(shell_count(cpu, moved, [a, b, c]), &mut to[moved * count..]);
        }
    }
}

#[inline(always)]
fn finish_shell<C: Cpu>(cpu: C, rule: &Thresholds, shell: usize, from: [&[u64]; 3], cells: &[u64], to: &mut [u64]) {
    let cells = cells.chunks_exact(C::LANES).zip(to.chunks_exact_mut(C::LANES));
    for (((a, b), c), (cell, to)) in zipped(from, (shell + 1) * SHELL_DIGITS * C::LANES).zip(cells) {
        rule.next(cpu.load(cell), shell_count(cpu, shell, [a, b, c])).store(to);
    }
}
