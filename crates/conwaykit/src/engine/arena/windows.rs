//! Stepping windows of 64×64 cells, or of half that height.
//!
//! A window knows nothing of the cells round it, so errors creep in from its edge at one cell a
//! generation. But where the field is at rest, the true cells at the edge repeat every two generations.
//! So after every second generation the outer two cells are put back as they were at first, which
//! wipes out the errors wherever nothing changes near the edge.

use super::blocks::{BLOCK, BlockMap, Corner, Reach, Square, cells_of};
use super::cover::{Active, Window};
use super::field::Field;
use crate::kernel::window::{self, Lines, next_generation_into};
use crate::kernel::{Circuit, Logic};
use crate::model::rule::Table;
use crate::runtime::simd::{Cpu, Level, Word, dispatch, select};

/// The cells at a window's edge that are put back.
const EDGE: usize = 2;
/// The generations of a leap, in which a change in a window's core cannot reach its edge.
pub(super) const LEAP: usize = BLOCK - EDGE;

/// The rule, ready to run.
pub(super) struct Kernel {
    level: Level,
    /// For even generations and odd ones.
    circuits: [Circuit; 2],
    alternates: bool,
    active: Active,
    /// For each window of a leap, its cells at the start and after every second generation.
    stages: Vec<Stages>,
}

#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Stages {
    even: [Lines; 1 + LEAP / 2],
    odd: Lines,
    /// For each row of blocks, the cells that the window gets right.
    exact: [u64; 8],
}

impl Kernel {
    pub(super) fn new(tables: &[Table; 2], level: Level) -> Self {
        let circuits = tables.each_ref().map(Circuit::new);
        Self { level, circuits, alternates: tables[0] != tables[1], active: Active::new(), stages: Vec::new() }
    }

    /// Advances the field by a leap, brings `changed` and `reach` up to date, and lists the windows
    /// that it used. It returns a hash of the changes.
    pub(super) fn leap(
        &mut self,
        field: &mut Field,
        changed: &mut BlockMap,
        reach: &mut Reach,
        windows: &mut Vec<Window>,
    ) -> u64 {
        let Self { level, circuits, alternates, active, stages } = self;
        dispatch!(*level, cpu => active.cover(cpu, changed, reach, windows));
        if stages.len() < windows.len() {
            stages.resize(windows.len(), Stages::default());
        }
        changed.clear();
        match circuits {
            &mut [Circuit::Life(life), _] if !*alternates => {
                dispatch!(*level, cpu => leap_all(cpu, Inlined(life), field, changed, windows, stages))
            }
            _ => dispatch!(*level, cpu => leap_all(cpu, AnyRule(*level, circuits), field, changed, windows, stages)),
        }
    }

    /// Advances a window from an even generation, and adds every cell that comes alive to `envelope`.
    pub(super) fn run(&self, lines: &mut Lines, generations: usize, envelope: &mut Lines) {
        for generation in 0..generations {
            window::advance(self.level, &self.circuits, generation..generation + 1, lines, 8);
            for (ever, now) in envelope.as_flattened_mut().iter_mut().zip(lines.as_flattened()) {
                *ever |= now;
            }
        }
    }

    /// A window's cells, and the blocks that hold any.
    pub(super) fn load(&self, field: &Field, corner: Corner) -> (Lines, Square) {
        dispatch!(self.level, cpu => {
            let mut lines = [[0; 8]; 8];
            field.load(cpu, corner, 8, &mut lines);
            let mut any = [0; 8];
            for line in &lines {
                for (any, cells) in any.iter_mut().zip(line) {
                    *any |= cells;
                }
            }
            (lines, Square::of_blocks(cpu, &any))
        })
    }

    /// Writes the core of a window.
    pub(super) fn store(&self, field: &mut Field, corner: Corner, lines: &Lines) {
        dispatch!(self.level, cpu => field.store(cpu, corner, 8, &Square::CORE.cells(), lines));
    }
}

/// A way to advance the first `lanes` rows of blocks of a window by two generations, and then to put
/// its edge back as it is in `start`.
trait Stride: Copy {
    fn stride<C: Cpu>(self, cpu: C, start: &Lines, from: &Lines, between_and_to: [&mut Lines; 2], lanes: usize);
}

/// With no choice of rule in the loop, the edge is put back on the way to memory.
#[derive(Clone, Copy)]
struct Inlined<L>(L);

impl<L: Logic> Stride for Inlined<L> {
    #[inline(always)]
    fn stride<C: Cpu>(self, cpu: C, start: &Lines, from: &Lines, [between, to]: [&mut Lines; 2], lanes: usize) {
        next_generation_into(
            cpu,
            self.0,
            (from, between),
            lanes,
            #[inline(always)]
            |cells, _, _| cells,
        );
        next_generation_into(
            cpu,
            self.0,
            (between, to),
            lanes,
            #[inline(always)]
            |cells, line, lane| with_edge(cpu, cells, start, lanes, [line, lane]),
        );
    }
}

#[derive(Clone, Copy)]
struct AnyRule<'a>(Level, &'a [Circuit; 2]);

impl Stride for AnyRule<'_> {
    #[inline(always)]
    fn stride<C: Cpu>(self, cpu: C, start: &Lines, from: &Lines, [_, to]: [&mut Lines; 2], lanes: usize) {
        *to = *from;
        window::advance(self.0, self.1, 0..2, to, lanes);
        for (line, cells) in to.iter_mut().enumerate() {
            for part in 0..lanes / C::LANES {
                let lane = part * C::LANES;
                with_edge(cpu, cpu.load(&cells[lane..]), start, lanes, [line, lane]).store(&mut cells[lane..]);
            }
        }
    }
}

/// For a window of 4 and of 8 rows of blocks, the cells of its edge.
static EDGES: [Lines; 2] = [edge_of(4), edge_of(8)];

const fn edge_of(lanes: usize) -> Lines {
    let mut lines = [[!(u64::MAX << EDGE & u64::MAX >> EDGE); 8]; 8];
    let mut row = 0;
    while row < EDGE {
        lines[row][0] = u64::MAX;
        lines[7 - row][lanes - 1] = u64::MAX;
        row += 1;
    }
    lines
}

/// A word of a window, with those of its cells that are at the edge as they are in `start`.
#[inline(always)]
fn with_edge<C: Cpu>(cpu: C, cells: C::Word, start: &Lines, lanes: usize, [line, lane]: [usize; 2]) -> C::Word {
    select(cpu.load(&EDGES[lanes / 8][line][lane..]), cpu.load(&start[line][lane..]), cells)
}

#[inline(always)]
fn leap_all<C: Cpu>(
    cpu: C,
    rule: impl Stride,
    field: &mut Field,
    changed: &mut BlockMap,
    windows: &mut [Window],
    stages: &mut [Stages],
) -> u64 {
    let mut hash = cpu.splat(0);
    // Windows overlap, so all are read before any is written.
    for (window, stages) in windows.iter_mut().zip(&mut *stages) {
        stages.exact = window.exact.map(cells_of);
        // Each height gets code of its own, with its loops unrolled.
        let changes = if C::LANES <= 4 && window.is_short {
            leap_one(cpu, rule, field, window.corner, 4, stages)
        } else {
            leap_one(cpu, rule, field, window.corner, 8, stages)
        };
        window.changed = Square::of_blocks(cpu, &changes);
        changed.add(cpu, window.corner, &changes);
        for part in 0..8 / C::LANES {
            hash = hash.shl(9) ^ hash.shr(55) ^ cpu.load(&changes[part * C::LANES..]);
        }
    }
    for (window, stages) in windows.iter().zip(&*stages) {
        let lanes = if C::LANES <= 4 && window.is_short { 4 } else { 8 };
        field.store(cpu, window.corner, lanes, &stages.exact, &stages.even[LEAP / 2]);
    }
    let mut lanes = [0; 8];
    hash.store(&mut lanes);
    lanes.iter().fold(0, |sum, &lane| sum.wrapping_add(lane))
}

/// Works out a window's last stage, and returns its [`changes`] from the one before.
#[inline(always)]
fn leap_one<C: Cpu>(
    cpu: C,
    rule: impl Stride,
    field: &Field,
    corner: Corner,
    lanes: usize,
    Stages { even: stages, odd, exact }: &mut Stages,
) -> [u64; 8] {
    if C::LANES == 8 {
        // These words are wide enough for the earlier stages to stay in registers.
        let ([mut start, mut odd, mut second, mut fourth], [_, _, _, sixth]) = ([[[0; 8]; 8]; 4], stages);
        field.load(cpu, corner, lanes, &mut start);
        rule.stride(cpu, &start, &start, [&mut odd, &mut second], lanes);
        rule.stride(cpu, &start, &second, [&mut odd, &mut fourth], lanes);
        rule.stride(cpu, &start, &fourth, [&mut odd, sixth], lanes);
        return changes(cpu, [&fourth, sixth], exact, lanes);
    }
    field.load(cpu, corner, lanes, &mut stages[0]);
    for stage in 1..stages.len() {
        let (done, to_do) = stages.split_at_mut(stage);
        rule.stride(cpu, &done[0], &done[stage - 1], [odd, &mut to_do[0]], lanes);
    }
    changes(cpu, [&stages[LEAP / 2 - 1], &stages[LEAP / 2]], exact, lanes)
}

/// For each row of blocks, those of the `exact` columns in which two stages differ.
#[inline(always)]
fn changes<C: Cpu>(cpu: C, [earlier, later]: [&Lines; 2], exact: &[u64; 8], lanes: usize) -> [u64; 8] {
    let mut changes = [0; 8];
    for part in 0..lanes / C::LANES {
        let lane = part * C::LANES;
        let mut any = cpu.splat(0);
        for (earlier, later) in earlier.iter().zip(later) {
            any = any | (cpu.load(&earlier[lane..]) ^ cpu.load(&later[lane..]));
        }
        (any & cpu.load(&exact[lane..])).store(&mut changes[lane..]);
    }
    changes
}
