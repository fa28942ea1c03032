//! The step of one tile.
//!
//! A cell can differ from its state a step ago only if some cell within four of it did. So where all
//! that is new to a tile lies within sixteen rows, as it does for a glider or a small reaction, half of
//! the window is enough, and the other rows stay as they are.

use std::ops::Range;

use bytemuck::Zeroable;

use super::folded;
use super::memo::{Memo, TOGETHER};
use super::window::{
    Cells, EAST_COLUMNS, Edges, HALO, Halo, OWN, Shape, WEST_COLUMNS, directions, either_half, rotate_left,
};
use crate::kernel::Circuit;
use crate::kernel::window::{advance, codes_for, next_generation_of, step_by_code};
use crate::model::grid::bits::set_bits;
use crate::runtime::simd::{Cpu, Level, Word, dispatch};

/// The lanes of the whole window, and of half of it.
const ALL: usize = 8;
const HALF: usize = 4;
/// The tiles in a page.
pub(super) const PAGE: usize = 64;

/// What a step writes to.
pub(super) struct Page {
    pub(super) cells: Box<[Cells; PAGE]>,
    pub(super) next_edges: Box<[Edges; PAGE]>,
    /// What each tile saw at its last step, and what that did. A new tile counts as changed in every lane.
    pub(super) halos: Box<[Halo; PAGE]>,
    pub(super) outcomes: [Outcome; PAGE],
}

/// What a step did.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// A bit for each lane of the window in which a cell differs.
    pub(super) changed: u8,
    /// A bit for each direction in which the neighbour can see a difference.
    pub(super) disturbed: u8,
}

/// What a tile sees as it steps.
pub(super) struct Surroundings<'a> {
    pub(super) shape: Shape,
    pub(super) own: &'a Edges,
    pub(super) neighbours: [&'a Edges; 8],
}

/// The rule, ready to run.
pub(super) struct Kernel {
    pub(super) level: Level,
    /// For the first generation of a step and the second, and so on in turn.
    pub(super) circuits: [Circuit; 2],
}

/// The lanes of a tile that are stepped: all, or the four from the first.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Whole,
    Half(usize),
}

impl Part {
    #[inline(always)]
    fn lanes(self) -> Range<usize> {
        match self {
            Self::Whole => 0..ALL,
            Self::Half(first) => first.min(ALL - HALF)..first.min(ALL - HALF) + HALF,
        }
    }

    #[inline(always)]
    fn count(self) -> usize {
        if matches!(self, Self::Whole) { ALL } else { HALF }
    }

    /// The window in which it is stepped.
    #[inline(always)]
    fn open<C: Cpu>(self, cpu: C, halo: &Halo, cells: &Cells) -> Cells {
        if C::LANES <= self.count() {
            return with_halo(cpu, self.lanes(), halo, cells);
        }
        folded::fold(cpu, self.lanes().start, &with_halo(cpu, 0..ALL, halo, cells))
    }

    /// Takes the cells back from that window, and writes the sides of their edges. Those of the other lanes must be there.
    #[inline(always)]
    fn close<C: Cpu>(self, cpu: C, window: &Cells, cells: &mut Cells, edges: &mut Edges) -> Outcome {
        if C::LANES <= self.count() {
            return keep(cpu, self.lanes(), window, cells, edges);
        }
        let mut whole = *cells;
        folded::unfold(cpu, self.lanes().start, window, &mut whole);
        keep(cpu, 0..ALL, &whole, cells, edges)
    }
}

impl Kernel {
    /// Advances the tiles in some `slots` of a page by [`HALO`] generations. Their parts are of one size.
    #[inline(always)]
    pub(super) fn step<C: Cpu>(
        &self,
        cpu: C,
        mut slots: u64,
        part_of: impl Fn(usize) -> Part,
        page: &mut Page,
        memo: &mut Memo,
    ) {
        let Page { cells, next_edges, halos, outcomes } = page;
        if let [Circuit::Life(life), Circuit::Life(_)] = self.circuits {
            // The window stays in registers.
            for slot in set_bits(slots) {
                let part = part_of(slot);
                let mut window = part.open(cpu, &halos[slot], &cells[slot]);
                for _ in 0..HALO {
                    next_generation_of(cpu, life, &mut window.0, part.count());
                }
                outcomes[slot] = part.close(cpu, &window, &mut cells[slot], &mut next_edges[slot]);
            }
            return;
        }
        let (mut windows, lanes) = ([Cells::zeroed(); TOGETHER], part_of(0).count());
        while slots != 0 {
            let windows = &mut windows[..TOGETHER.min(slots.count_ones() as usize)];
            for (window, slot) in windows.iter_mut().zip(set_bits(slots)) {
                *window = part_of(slot).open(cpu, &halos[slot], &cells[slot]);
            }
            memo.step(
                cpu,
                lanes,
                windows,
                #[inline(always)]
                |windows, chosen| self.step_windows(cpu, windows, chosen, lanes),
            );
            for (window, slot) in windows.iter().zip(set_bits(slots)) {
                outcomes[slot] = part_of(slot).close(cpu, window, &mut cells[slot], &mut next_edges[slot]);
                slots &= slots - 1;
            }
        }
    }

    /// Steps the windows that have a bit in `chosen`.
    #[inline(always)]
    fn step_windows<C: Cpu>(&self, cpu: C, windows: &mut [Cells], chosen: u64, lanes: usize) {
        let words = chosen.count_ones() as usize * HALO * 8 * lanes / C::LANES;
        let [Some(even), Some(odd)] = codes_for(cpu, &self.circuits, words) else {
            return set_bits(chosen)
                .for_each(|at| advance(self.level, &self.circuits, 0..HALO, &mut windows[at].0, lanes));
        };
        // A generation in memory must wait for the one before, so the windows take turns.
        for generation in 0..HALO {
            for at in set_bits(chosen) {
                step_by_code(cpu, [even, odd][generation % 2], &mut windows[at].0, lanes);
            }
        }
    }

    /// Advances a tile of any shape by at most [`HALO`] generations, and writes its new edges.
    #[inline(never)]
    pub(super) fn step_by(
        &self,
        generations: usize,
        around: &Surroundings,
        cells: &mut Cells,
        edges: &mut Edges,
    ) -> Outcome {
        let shape = around.shape;
        dispatch!(self.level, cpu => {
            let mut window = with_halo(cpu, 0..ALL, &Halo::of(cpu, around.neighbours), cells);
            if shape == Shape::WHOLE {
                advance(self.level, &self.circuits, 0..generations, &mut window.0, ALL);
            } else {
                window.close_gap(shape);
                for generation in 0..generations {
                    advance(self.level, &self.circuits, generation..generation + 1, &mut window.0, ALL);
                    window.clear_walls(shape);
                }
                window.clear_gap(shape);
            }
            let mut outcome = keep(cpu, 0..ALL, &window, cells, edges);
            edges.caps = cells.caps();
            if shape != Shape::WHOLE {
                edges.caps = cells.odd_caps(shape);
                let [south, north] = either_half(std::array::from_fn(|cap| edges.caps[cap] ^ around.own.caps[cap]));
                outcome.disturbed |= directions(north, [false; 2], south);
            }
            outcome
        })
    }
}

/// The first of four lanes that reach a lane above the changed ones, and whether they also reach one
/// below. At the window's ends they need not.
#[inline(always)]
pub(super) fn half_for(changed: u8) -> (u8, bool) {
    let first = (changed.trailing_zeros() as usize).saturating_sub(1).min(ALL - HALF);
    (first as u8, (first == ALL - HALF) | (changed >> (first + HALF - 1) == 0))
}

/// Some lanes of a tile with its halo, moved to the start of each line.
#[inline(always)]
fn with_halo<C: Cpu>(cpu: C, lanes: Range<usize>, halo: &Halo, cells: &Cells) -> Cells {
    const FIRST: [u64; ALL] = [!0, 0, 0, 0, 0, 0, 0, 0];
    const LAST: [u64; ALL] = [0, 0, 0, 0, 0, 0, 0, !0];
    let mut window = Cells::zeroed();
    let parts = (lanes.end - lanes.start) / C::LANES;
    for part in 0..parts {
        let (to, from) = (part * C::LANES, lanes.start + part * C::LANES);
        let sides = cpu.load(&halo.sides[from..]);
        for line in 0..8 {
            let mut rows = cpu.load(&cells.0[line][from..]) | (rotate_left(sides, 8 - line) & cpu.splat(!OWN));
            if line < HALO && part == 0 {
                rows = rows | (cpu.splat(halo.rows[line]) & cpu.load(&FIRST[from..]));
            }
            if line >= HALO && part == parts - 1 {
                rows = rows | (cpu.splat(halo.rows[line]) & cpu.load(&LAST[from..]));
            }
            rows.store(&mut window.0[line][to..]);
        }
    }
    window
}

/// Copies what is right of a stepped window back to those lanes of the tile, and notes what differs.
#[inline(always)]
fn keep<C: Cpu>(cpu: C, lanes: Range<usize>, window: &Cells, cells: &mut Cells, edges: &mut Edges) -> Outcome {
    // Errors have reached the first lane of the first four lines, and the last lane of the others.
    const RIGHT_ABOVE: [u64; ALL] = [0, OWN, OWN, OWN, OWN, OWN, OWN, OWN];
    const RIGHT_BELOW: [u64; ALL] = [OWN, OWN, OWN, OWN, OWN, OWN, OWN, 0];
    let (count, zero) = (lanes.end - lanes.start, cpu.splat(0));
    let (mut changed, mut anywhere, mut by_lane) = (0, zero, [[0; ALL]; 2]);
    for part in 0..count / C::LANES {
        let (from, to) = (part * C::LANES, lanes.start + part * C::LANES);
        let right = [cpu.load(&RIGHT_ABOVE[from..]), cpu.load(&RIGHT_BELOW[ALL - count + from..])];
        let (mut changes, mut sides) = ([zero; 2], zero);
        for line in 0..8 {
            let old = cpu.load(&cells.0[line][to..]);
            let change = (cpu.load(&window.0[line][from..]) ^ old) & right[line / HALO];
            (old ^ change).store(&mut cells.0[line][to..]);
            changes[line / HALO] = changes[line / HALO] | change;
            sides = sides | rotate_left((old ^ change) & cpu.splat(WEST_COLUMNS | EAST_COLUMNS), line);
        }
        sides.store(&mut edges.sides[to..]);
        changes[0].store(&mut by_lane[0][to..]);
        changes[1].store(&mut by_lane[1][to..]);
        changed |= (changes[0] | changes[1]).live_lanes() << to;
        anywhere = anywhere | changes[0] | changes[1];
    }
    let sides = [(anywhere & cpu.splat(WEST_COLUMNS)).any(), (anywhere & cpu.splat(EAST_COLUMNS)).any()];
    Outcome { changed, disturbed: directions(by_lane[1][0], sides, by_lane[0][ALL - 1]) }
}
