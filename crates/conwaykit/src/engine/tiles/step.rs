//! The step of one tile.
//!
//! A cell can differ from its state a step ago only if some cell within four of it did. So where all
//! that is new to a tile lies within sixteen rows, as it does for a glider or a small reaction, half of
//! the window is enough, and the other rows stay as they are.

use std::ops::Range;

use bytemuck::Zeroable;

use super::folded;
use super::window::{
    Cells, EAST_COLUMNS, Edges, HALO, Halo, OWN, Shape, WEST_COLUMNS, directions, either_half, rotate_left,
};
use crate::kernel::jit::Code;
use crate::kernel::window::{advance, codes_for, next_generation_of, step_by_code};
use crate::kernel::{Circuit, Life};
use crate::runtime::simd::{Cpu, Level, Word, dispatch};

/// The lanes of the whole window, and of half of it.
const ALL: usize = 8;
const HALF: usize = 4;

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

/// How the tiles of one page are stepped. It is chosen once for them all.
#[derive(Clone, Copy)]
pub(super) enum Method<'a> {
    /// The window stays in registers.
    Life(Life),
    Code([&'a Code; 2]),
    General(&'a Kernel),
}

impl Method<'_> {
    /// Advances a whole tile by [`HALO`] generations, and writes the sides of its new edges.
    #[inline(always)]
    pub(super) fn step<C: Cpu>(self, cpu: C, halo: &Halo, cells: &mut Cells, edges: &mut Edges) -> Outcome {
        self.step_lanes(cpu, 0..ALL, halo, cells, edges)
    }

    /// The same for the four lanes from the `first`. The sides of the others must be in `edges` already.
    #[inline(always)]
    pub(super) fn step_half<C: Cpu>(
        self,
        cpu: C,
        first: usize,
        halo: &Halo,
        cells: &mut Cells,
        edges: &mut Edges,
    ) -> Outcome {
        let first = first.min(ALL - HALF);
        if C::LANES <= HALF {
            return self.step_lanes(cpu, first..first + HALF, halo, cells, edges);
        }
        let mut window = with_halo(cpu, 0..ALL, halo, cells);
        let mut half = folded::fold(cpu, first, &window);
        self.run(cpu, &mut half, HALF);
        folded::unfold(cpu, first, &half, &mut window);
        keep(cpu, 0..ALL, &window, cells, edges)
    }

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C, window: &mut Cells, lanes: usize) {
        // Only a copy has its address taken, or Life's window would have to be in memory too.
        let mut in_memory;
        match self {
            Self::Life(life) => {
                for _ in 0..HALO {
                    next_generation_of(cpu, life, &mut window.0, lanes);
                }
                return;
            }
            Self::Code(codes) => {
                in_memory = *window;
                for generation in 0..HALO {
                    step_by_code(cpu, codes[generation % 2], &mut in_memory.0, lanes);
                }
            }
            Self::General(kernel) => {
                in_memory = *window;
                advance(kernel.level, &kernel.circuits, 0..HALO, &mut in_memory.0, lanes);
            }
        }
        *window = in_memory;
    }

    #[inline(always)]
    fn step_lanes<C: Cpu>(
        self,
        cpu: C,
        lanes: Range<usize>,
        halo: &Halo,
        cells: &mut Cells,
        edges: &mut Edges,
    ) -> Outcome {
        let mut window = with_halo(cpu, lanes.clone(), halo, cells);
        self.run(cpu, &mut window, lanes.end - lanes.start);
        keep(cpu, lanes, &window, cells, edges)
    }
}

impl Kernel {
    /// The quickest way to step so many tiles.
    #[inline(always)]
    pub(super) fn method<C: Cpu>(&self, cpu: C, tiles: usize) -> Method<'_> {
        if let [Circuit::Life(life), Circuit::Life(_)] = self.circuits {
            return Method::Life(life);
        }
        // About half of them take half of the window.
        match codes_for(cpu, &self.circuits, tiles * HALO * 48 / C::LANES) {
            [Some(even), Some(odd)] => Method::Code([even, odd]),
            _ => Method::General(self),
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
