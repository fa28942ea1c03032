//! Stepping windows of 64×64 cells, or of half that height.
//!
//! A window knows nothing of the cells round it, so errors creep in from its edge at one cell a
//! generation. But where the field is at rest, the true cells at the edge repeat every two generations.
//! So after every second generation the outer two cells are put back as they were at first, which
//! wipes out the errors wherever nothing changes near the edge.
//!
//! In the last two generations of a leap, a change that started in the window's core could just reach the edge. Few
//! spread so fast, so the arena only watches for one, and then does the leap again with more windows.

use super::blocks::{BLOCK, Corner, Square, cells_of};
use super::cover::Window;
use super::field::Field;
use crate::kernel::window::{self, Lines, next_generation_into};
use crate::kernel::{Circuit, Logic};
use crate::model::rule::Table;
use crate::runtime::simd::{Cpu, Level, Word, dispatch, select};

/// The cells at a window's edge that are put back.
const EDGE: usize = 2;
/// The generations of a leap, in which an error at a window's edge cannot reach its core.
pub(crate) const LEAP: usize = BLOCK;
/// Changes in more blocks than this are not worth searching for a ship.
const MOST_CHANGED_BY_SHIPS: u32 = 6;

/// The rule, ready to run.
pub(super) struct Kernel {
    pub(super) level: Level,
    /// For even generations and odd ones.
    circuits: [Circuit; 2],
    alternates: bool,
    /// Those of the leap in hand, and what it makes of each.
    pub(super) windows: Vec<Window>,
    pub(super) leapt: Vec<Leapt>,
}

/// A window after a leap.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub(super) struct Leapt {
    pub(super) cells: Lines,
    /// For each row of blocks, the cells that the window gets right, and the columns of those that have changed.
    pub(super) exact: [u64; 8],
    pub(super) changes: [u64; 8],
    pub(super) changed: Square,
    /// The blocks that had changed before any of its leaps but the first.
    pub(super) visited: Square,
    /// That of the changes, which does not depend on where the window lies round them.
    pub(super) hash: u64,
    /// Whether the changed blocks are few, and stand apart from the other cells.
    pub(super) may_hold_ship: bool,
}

impl Kernel {
    pub(super) fn new(tables: &[Table; 2], level: Level) -> Self {
        let (circuits, alternates) = (tables.each_ref().map(Circuit::new), tables[0] != tables[1]);
        Self { level, circuits, alternates, windows: Vec::new(), leapt: Vec::new() }
    }

    /// Works out a leap of each window. They overlap, so none is written to the field yet.
    ///
    /// A lone window may go on for up to `most` leaps, while it has changes, they stay in its core, and their hash is not
    /// the `watched` one. This gives the leaps that were made, which are none if a change has come too near an edge.
    #[inline(always)]
    pub(super) fn leap(&mut self, field: &Field, most: u64, watched: u64) -> u64 {
        let Self { level, circuits, alternates, windows, leapt } = self;
        if leapt.len() < windows.len() {
            leapt.resize(windows.len(), Leapt::default());
        }
        let (level, work) = (*level, Leaps { field, windows, leapt, most, watched });
        match circuits {
            &mut [Circuit::Life(life), _] if !*alternates => work.by(level, Inlined(life)),
            _ => work.by(level, AnyRule(level, circuits)),
        }
    }

    /// Advances a window from an even generation, and adds every cell that comes alive to `envelope`.
    #[inline(always)]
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
            (lines, occupied(cpu, &lines, 8))
        })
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
    let (edge, start) = (cpu.load(&EDGES[lanes / 8][line][lane..]), cpu.load(&start[line][lane..]));
    if C::Word::HAS_TERNARY { select(edge, start, cells) } else { cells & !edge | start & edge }
}

struct Leaps<'a> {
    field: &'a Field,
    windows: &'a [Window],
    leapt: &'a mut [Leapt],
    most: u64,
    watched: u64,
}

impl Leaps<'_> {
    #[inline(never)]
    fn by(self, level: Level, rule: impl Stride) -> u64 {
        dispatch!(level, cpu => self.with(cpu, rule))
    }

    #[inline(always)]
    fn with<C: Cpu>(self, cpu: C, rule: impl Stride) -> u64 {
        let (mut leaps, goal) = (self.most, (self.most, self.watched));
        for (window, leapt) in self.windows.iter().zip(self.leapt) {
            leapt.exact = window.exact.map(cells_of);
            // Each height gets code of its own, with its loops unrolled.
            leaps = leaps.min(if C::LANES <= 4 && window.is_short {
                leap_window(cpu, rule, self.field, window.corner, 4, goal, leapt)
            } else {
                leap_window(cpu, rule, self.field, window.corner, 8, goal, leapt)
            });
        }
        leaps
    }
}

#[inline(always)]
fn leap_window<C: Cpu>(
    cpu: C,
    rule: impl Stride,
    field: &Field,
    corner: Corner,
    lanes: usize,
    (most, watched): (u64, u64),
    out: &mut Leapt,
) -> u64 {
    let core = if lanes == 8 { Square::CORE } else { Square::SHORT_CORE };
    let [mut odd, mut second, mut fourth, mut sixth, mut eighth] = [[[0; 8]; 8]; 5];
    let (mut leaps, mut visited) = (0, Square(0));
    field.load(cpu, corner, lanes, &mut out.cells);
    loop {
        let start = &out.cells;
        rule.stride(cpu, start, start, [&mut odd, &mut second], lanes);
        rule.stride(cpu, start, &second, [&mut odd, &mut fourth], lanes);
        rule.stride(cpu, start, &fourth, [&mut odd, &mut sixth], lanes);
        if nears_edge(cpu, [&fourth, &sixth], &out.exact, lanes) {
            return leaps;
        }
        rule.stride(cpu, start, &sixth, [&mut odd, &mut eighth], lanes);

        let mut changes = [0; 8];
        for lane in (0..lanes).step_by(C::LANES) {
            (differences(cpu, [&sixth, &eighth], 0..8, lane) & cpu.load(&out.exact[lane..]))
                .store(&mut changes[lane..]);
            for (line, cells) in out.cells.iter_mut().zip(&eighth) {
                cpu.load(&cells[lane..]).store(&mut line[lane..]);
            }
        }
        let changed = Square::of_blocks(cpu, &changes);
        let hash = changed.hash_at(corner);
        let is_apart = changed.grown().0 & !changed.0 & occupied(cpu, &eighth, lanes).0 == 0;
        let may_hold_ship = is_apart & (changed.0.count_ones() <= MOST_CHANGED_BY_SHIPS);
        (out.changes, out.changed, out.visited, out.hash, out.may_hold_ship) =
            (changes, changed, visited, hash, may_hold_ship);
        leaps += 1;
        if leaps == most || may_hold_ship | !changed.is_within(core) | (hash == watched) {
            return leaps;
        }
        visited.0 |= changed.0;
    }
}

/// For the rows of blocks from `lane` on, the columns in which two stages differ in some of the lines.
#[inline(always)]
fn differences<C: Cpu>(cpu: C, [earlier, later]: [&Lines; 2], lines: std::ops::Range<usize>, lane: usize) -> C::Word {
    let mut any = cpu.splat(0);
    for line in lines {
        any = any | (cpu.load(&earlier[line][lane..]) ^ cpu.load(&later[line][lane..]));
    }
    any
}

/// Whether two stages differ so near the edge that, two generations on, an `exact` cell of the edge could change.
#[inline(always)]
fn nears_edge<C: Cpu>(cpu: C, stages: [&Lines; 2], exact: &[u64; 8], lanes: usize) -> bool {
    const SIDES: u64 = 0b1100 | 0b0011 << 60;
    let (none, mut found) = (cpu.splat(0), cpu.splat(0));
    for lane in (0..lanes).step_by(C::LANES) {
        let pair = |first: usize, lane: usize| differences(cpu, stages, first..first + EDGE, lane);
        let above = pair(6, lane).lanes_up(if lane > 0 { pair(6, lane - C::LANES) } else { none });
        let below = pair(0, lane).lanes_down(if lane + C::LANES < lanes { pair(0, lane + C::LANES) } else { none });
        let sides = (above | below | pair(0, lane) | pair(2, lane) | pair(4, lane) | pair(6, lane)) & cpu.splat(SIDES);
        let edge = |line: usize| cpu.load(&END_LANES[lanes / 8][line][lane..]);
        let ends = pair(2, lane) & edge(0) | pair(4, lane) & edge(1);
        found = found | (sides | ends | ends.shl(EDGE as u32) | ends.shr(EDGE as u32)) & cpu.load(&exact[lane..]);
    }
    found.any()
}

/// For a window of 4 and of 8 rows of blocks, the first row and the last.
static END_LANES: [[[u64; 8]; 2]; 2] =
    [[[!0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, !0, 0, 0, 0, 0]], [[!0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, !0]]];

/// The blocks of a window that hold a cell.
#[inline(always)]
fn occupied<C: Cpu>(cpu: C, lines: &Lines, lanes: usize) -> Square {
    let mut rows = [0; 8];
    for lane in (0..lanes).step_by(C::LANES) {
        let mut any = cpu.splat(0);
        for line in lines {
            any = any | cpu.load(&line[lane..]);
        }
        any.store(&mut rows[lane..]);
    }
    Square::of_blocks(cpu, &rows)
}
