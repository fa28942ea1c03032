//! One generation of a 64×64 square, which the tiles, HashLife and the arena all step.
//!
//! The rows are dealt out to eight lines like cards: row `r` is lane `r / 8` of line `r % 8`. The
//! rows above and below a whole line are then simply the lines before and after it. Errors creep in
//! from the left and the right at a cell a generation, and the top joins the bottom.
//!
//! Where a function takes a number of lanes, it steps a window of just so many, from the first. That
//! number is 8 or 4. Words of eight lanes take the smaller window as four whole lines instead, in which
//! row `r` is lane `r / 4` of line `r % 4`.

use std::ops::Range;

use super::circuit::{Circuit, with_logic};
use super::jit::Code;
use super::logic::{Logic, Row};
use crate::runtime::simd::{Cpu, Level, Word, dispatch};

pub(crate) type Lines = [[u64; 8]; 8];

/// The cost of a circuit that takes about as many instructions for a window as the byte look-up does.
const LOOK_UP_COST: usize = 100;

/// Steps a window through some generations, under the two circuits in turn. It is not inlined, so
/// its callers share one copy of every rule's kernel.
#[inline(never)]
pub(crate) fn advance(
    level: Level,
    circuits: &[Circuit; 2],
    generations: Range<usize>,
    lines: &mut Lines,
    lanes: usize,
) {
    dispatch!(level, cpu => advance_with(cpu, circuits, generations, lines, lanes));
}

#[inline(always)]
fn advance_with<C: Cpu>(cpu: C, circuits: &[Circuit; 2], generations: Range<usize>, lines: &mut Lines, lanes: usize) {
    let codes = codes_for(cpu, circuits, generations.len() * 8 * lanes / C::LANES);
    for generation in generations {
        match codes[generation % 2] {
            Some(code) => step_by_code(cpu, code, lines, lanes),
            None => step_without_code(cpu, &circuits[generation % 2], lines, lanes),
        }
    }
}

/// The lines of a window, and the lanes of each that it takes.
#[inline(always)]
pub(crate) fn shape<C: Cpu>(lanes: usize) -> (usize, usize) {
    match lanes {
        8 => (8, 8),
        _ if C::LANES == 8 => (4, 8),
        _ => (8, 4),
    }
}

/// The machine code of each circuit, unless it has none or the look-up is quicker. The caller is about
/// to step so many words.
#[inline(always)]
pub(crate) fn codes_for<C: Cpu>(cpu: C, circuits: &[Circuit; 2], words: usize) -> [Option<&Code>; 2] {
    let is_quickest = |code: &&Code| !cpu.has_look_up() || code.cost <= LOOK_UP_COST;
    let [even, odd] = circuits;
    [even.code::<C::Word>(words / 2).filter(is_quickest), odd.code::<C::Word>(words / 2).filter(is_quickest)]
}

#[inline(always)]
pub(crate) fn step_by_code<C: Cpu>(cpu: C, code: &Code, lines: &mut Lines, lanes: usize) {
    let (height, lanes) = shape::<C>(lanes);
    let mut rows_beyond = [[cpu.splat(0); 2]; 4];
    let rows_beyond = &mut rows_beyond[..lanes / C::LANES];
    for (part, rows) in rows_beyond.iter_mut().enumerate() {
        *rows = beyond(cpu, [&lines[0], &lines[height - 1]], part * C::LANES, lanes);
    }
    for (part, [above, below]) in rows_beyond.iter().enumerate() {
        code.step_window(&mut lines.as_flattened_mut()[part * C::LANES..], height, above, below);
    }
}

#[inline(always)]
fn step_without_code<C: Cpu>(cpu: C, circuit: &Circuit, lines: &mut Lines, lanes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let (Circuit::Blocks(blocks), Some(ice_lake)) = (circuit, cpu.ice_lake()) {
        return blocks.lookup.step(ice_lake, lines, lanes);
    }
    with_logic!(circuit, logic => next_generation_of(cpu, logic, lines, lanes));
}

#[inline(always)]
pub(crate) fn next_generation_of<C: Cpu>(cpu: C, logic: impl Logic, lines: &mut Lines, lanes: usize) {
    let (height, lanes) = shape::<C>(lanes);
    let (first, last) = (lines[0], lines[height - 1]);
    for part in 0..lanes / C::LANES {
        let lane = part * C::LANES;
        let [above, below] = beyond(cpu, [&first, &last], lane, lanes);
        let ends = [Row::in_lanes(above), Row::in_lanes(cpu.load(&first[lane..])), Row::in_lanes(below)];
        step_column(
            cpu,
            logic,
            (None, lines),
            ends,
            [height, lane],
            #[inline(always)]
            |cells, _, _| cells,
        );
    }
}

/// One generation of the first `lanes` lanes of eight lines, from one window into another, with the top
/// not joined to the bottom. Each word of the result goes through `finish`, with its line and its first lane.
#[inline(always)]
pub(crate) fn next_generation_into<C: Cpu>(
    cpu: C,
    logic: impl Logic,
    (from, to): (&Lines, &mut Lines),
    lanes: usize,
    finish: impl Fn(C::Word, usize, usize) -> C::Word + Copy,
) {
    for part in 0..lanes / C::LANES {
        // Whatever lies beyond the top and the bottom is wrong anyway, so the nearest word stands in for it.
        let lane = part * C::LANES;
        let (before, after) = (lane.saturating_sub(C::LANES), (lane + C::LANES).min(lanes - C::LANES));
        let (first, last) = (Row::in_lanes(cpu.load(&from[0][lane..])), Row::in_lanes(cpu.load(&from[7][lane..])));
        let ends = if lanes == C::LANES {
            let above = last.moved(
                #[inline(always)]
                |word| word.lanes_up(word),
            );
            [
                above,
                first,
                first.moved(
                    #[inline(always)]
                    |word| word.lanes_down(word),
                ),
            ]
        } else {
            let above = last.cell.lanes_up(cpu.load(&from[7][before..]));
            [Row::in_lanes(above), first, Row::in_lanes(first.cell.lanes_down(cpu.load(&from[0][after..])))]
        };
        step_column(cpu, logic, (Some(from), to), ends, [8, lane], finish);
    }
}

/// Steps the word at `lane` of each of `height` lines, in place unless there is a window to read `from`.
#[inline(always)]
fn step_column<C: Cpu>(
    cpu: C,
    logic: impl Logic,
    (from, to): (Option<&Lines>, &mut Lines),
    [above, first, below]: [Row<C::Word>; 3],
    [height, lane]: [usize; 2],
    finish: impl Fn(C::Word, usize, usize) -> C::Word,
) {
    let (mut a, mut b) = (above, first);
    for line in [0, 2, 4, 6] {
        if line == height {
            break;
        }
        let from = from.unwrap_or(to);
        let c = Row::in_lanes(cpu.load(&from[line + 1][lane..]));
        let d = if line == 6 || line + 2 == height { below } else { Row::in_lanes(cpu.load(&from[line + 2][lane..])) };
        let [upper, lower] = logic.next_two([a, b, c, d]);
        finish(upper, line, lane).store(&mut to[line][lane..]);
        finish(lower, line + 1, lane).store(&mut to[line + 1][lane..]);
        (a, b) = (c, d);
    }
}

/// The rows above a word of the first line, and those below the same word of the last.
#[inline(always)]
fn beyond<C: Cpu>(cpu: C, [first, last]: [&[u64; 8]; 2], lane: usize, lanes: usize) -> [C::Word; 2] {
    let before = if lane == 0 { lanes - C::LANES } else { lane - C::LANES };
    let after = if lane + C::LANES == lanes { 0 } else { lane + C::LANES };
    let above = cpu.load(&last[lane..]).lanes_up(cpu.load(&last[before..]));
    let below = cpu.load(&first[lane..]).lanes_down(cpu.load(&first[after..]));
    [above, below]
}
