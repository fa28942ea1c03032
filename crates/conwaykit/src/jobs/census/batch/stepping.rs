//! Stepping all the states in some [`Planes`].

use super::mask::Mask;
use super::planes::{Planes, Slot};
use crate::jobs::census::space::{Frame, Space};
use crate::kernel::jit::Code;
use crate::kernel::{Circuit, Logic, Row, with_logic};
use crate::runtime::simd::{Cpu, Level, Word, dispatch};

/// Steps to and fro between `from` and `to`, once for each of `changes`, and returns how often it did.
///
/// Each step overwrites the generation before last, and notes the states in which that changed anything.
/// It stops early at a step after the first that changes none.
pub(super) fn advance(level: Level, space: &Space, planes: [&mut Planes; 2], changes: &mut [Mask]) -> usize {
    let frame = &space.frame;
    if let Circuit::Life(life) = space.circuit
        && frame.is_torus
        && frame.rows <= MAX_RING
    {
        return dispatch!(level, cpu => advance_torus(cpu, life, frame, planes, changes));
    }
    with_logic!(&space.circuit, logic => dispatch!(level, cpu => {
        repeat(planes, changes, #[inline(always)] |from, to| step_framed(cpu, logic, space, from, to))
    }))
}

#[inline(always)]
fn repeat<W: Word, P: ?Sized>(
    [mut from, mut to]: [&mut P; 2],
    changes: &mut [Mask],
    step: impl Fn(&mut P, &mut P) -> W,
) -> usize {
    for (steps, change) in (1..).zip(changes.iter_mut()) {
        let changed = step(from, to);
        changed.store(&mut change.0);
        if steps > 1 && !changed.any() {
            return steps;
        }
        (from, to) = (to, from);
    }
    changes.len()
}

#[inline(always)]
fn step_framed<C: Cpu>(cpu: C, logic: impl Logic, space: &Space, from: &mut Planes, to: &mut Planes) -> C::Word {
    let frame = &space.frame;
    for &[border, cell] in &frame.border {
        cpu.load(&from.0[usize::from(cell)]).store(&mut from.0[usize::from(border)]);
    }
    let code = space.circuit.code::<C::Word>(space.cells);
    let (pitch, mut changed) = (frame.rows + 2, cpu.splat(0));
    for column in frame.columns() {
        let (west, others) = from.0[column.start - 1 - pitch..][..3 * pitch].split_at(pitch);
        let (centre, east) = others.split_at(pitch);
        changed = match code {
            Some(code) => changed | step_column_by_code(cpu, code, [west, centre, east], &mut to.0[column]),
            None => changed | step_column(cpu, logic, [west, centre, east], &mut to.0[column]),
        };
    }
    changed
}

/// Each of the three columns has a cell of the border at either end.
#[inline(always)]
fn step_column<C: Cpu>(cpu: C, logic: impl Logic, [west, centre, east]: [&[Slot]; 3], to: &mut [Slot]) -> C::Word {
    let mut above = row(cpu, &west[0], &centre[0], &east[0]);
    let mut middle = row(cpu, &west[1], &centre[1], &east[1]);
    let mut changed = cpu.splat(0);
    for (((to, west), centre), east) in to.iter_mut().zip(&west[2..]).zip(&centre[2..]).zip(&east[2..]) {
        let below = row(cpu, west, centre, east);
        overwrite(to, logic.next(above, middle, below), &mut changed);
        (above, middle) = (middle, below);
    }
    changed
}

/// [`step_column`] with the rule's machine code, which takes several rows at once.
#[inline(always)]
fn step_column_by_code<C: Cpu>(cpu: C, code: &Code, from: [&[Slot]; 3], to: &mut [Slot]) -> C::Word {
    const MOST_ROWS: usize = 8;
    let mut changed = cpu.splat(0);
    let mut strips = [[changed; MOST_ROWS + 2]; 3];
    for (top, to) in (0..).step_by(MOST_ROWS).zip(to.chunks_mut(MOST_ROWS)) {
        for (strip, column) in strips.iter_mut().zip(from) {
            for (word, slot) in strip.iter_mut().zip(&column[top..]) {
                *word = cpu.load(slot);
            }
        }
        let [west, centre, east] = &mut strips;
        code.step_words(&mut west[..to.len() + 2], centre, east);
        for (to, &next) in to.iter_mut().zip(&west[1..]) {
            overwrite(to, next, &mut changed);
        }
    }
    changed
}

/// The most rows whose sums fit in the registers.
const MAX_RING: usize = 8;

/// A torus needs no border: a column is a ring, each of whose rows is added up just once. It is
/// written out for each height, which only a circuit as small as Life's repays.
#[inline(always)]
fn advance_torus<C: Cpu>(
    cpu: C,
    logic: impl Logic,
    frame: &Frame,
    planes: [&mut Planes; 2],
    changes: &mut [Mask],
) -> usize {
    seq_macro::seq!(PITCH in 3..=10 {
        match frame.rows + 2 {
            #(PITCH => advance_rings::<C, PITCH>(cpu, logic, frame.columns, planes, changes),)*
            _ => unreachable!("a ring has at most {MAX_RING} rows"),
        }
    })
}

/// `PITCH` is the slots in a column, of which the first and the last go unused.
#[inline(always)]
fn advance_rings<C: Cpu, const PITCH: usize>(
    cpu: C,
    logic: impl Logic,
    columns: usize,
    planes: [&mut Planes; 2],
    changes: &mut [Mask],
) -> usize {
    let [from, to] = planes;
    let (from, to) =
        (&mut from.0.as_chunks_mut::<PITCH>().0[1..][..columns], &mut to.0.as_chunks_mut().0[1..][..columns]);
    repeat(
        [from, to],
        changes,
        #[inline(always)]
        |from, to| {
            let mut changed = cpu.splat(0);
            // The edges come last, since they need the columns that the step before wrote last.
            for (to, [west, centre, east]) in to[1..].iter_mut().zip(from.array_windows()) {
                step_ring(cpu, logic, [west, centre, east], to, &mut changed);
            }
            for x in [columns - 1, 0].into_iter().take(columns) {
                let (west, east) = (if x == 0 { columns - 1 } else { x - 1 }, if x == columns - 1 { 0 } else { x + 1 });
                step_ring(cpu, logic, [&from[west], &from[x], &from[east]], &mut to[x], &mut changed);
            }
            changed
        },
    )
}

#[inline(always)]
fn step_ring<C: Cpu, const PITCH: usize>(
    cpu: C,
    logic: impl Logic,
    [west, centre, east]: [&[Slot; PITCH]; 3],
    to: &mut [Slot; PITCH],
    changed: &mut C::Word,
) {
    let last = PITCH - 2;
    let mut rows = [row(cpu, &west[1], &centre[1], &east[1]); PITCH];
    for y in 2..last + 1 {
        rows[y] = row(cpu, &west[y], &centre[y], &east[y]);
    }
    rows[0] = rows[last];
    for pair in 0..last / 2 {
        let y = 2 * pair + 1;
        let [upper, lower] = logic.next_two([rows[y - 1], rows[y], rows[y + 1], rows[y + 2]]);
        overwrite(&mut to[y], upper, changed);
        overwrite(&mut to[y + 1], lower, changed);
    }
    if last % 2 == 1 {
        overwrite(&mut to[last], logic.next(rows[last - 1], rows[last], rows[last + 1]), changed);
    }
}

#[inline(always)]
fn row<C: Cpu>(cpu: C, west: &Slot, centre: &Slot, east: &Slot) -> Row<C::Word> {
    Row::new(cpu.load(west), cpu.load(centre), cpu.load(east))
}

#[inline(always)]
fn overwrite<W: Word>(slot: &mut Slot, next: W, changed: &mut W) {
    let old = next.loaded(slot);
    *changed = if W::HAS_TERNARY { W::ternary::<0xf6>(*changed, next, old) } else { *changed | (next ^ old) };
    next.store(slot);
}
