//! A window of cells under a rule that sees only the 3×3 block, 64 cells at a time.
//!
//! A band of rows is stepped as one long row, so vectors are full however narrow the window is. What comes out
//! for the rim is not kept. Rules are looked up by shuffles of bytes, where the CPU has those and the tables are small.

use std::array;
use std::iter::zip;

use super::adjacent::{Adjacent, Rows};
use crate::kernel::fading::faded;
use crate::model::rule::{DecisionTree, Flat, History, Stage, Table, WALL};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, dispatch};

type Cells = [u8; 64];

/// The cells of a band, which stays in the first cache, unless one row has more.
const BAND_CELLS: usize = 1 << 13;
/// With more shuffles for 64 cells, it is quicker to look the cells up one by one.
const MOST_SHUFFLES: usize = 128;

#[derive(Clone)]
pub(crate) struct Bands {
    rule: Adjacent,
    /// A band as it was, with a row more at either end, and its next states.
    old: Vec<u8>,
    new: Vec<u8>,
}

impl Bands {
    pub(super) fn new(rule: Adjacent) -> Self {
        Self { rule, old: Vec::new(), new: Vec::new() }
    }

    pub(super) fn bytes_needed(width: usize) -> u128 {
        2 * (BAND_CELLS + 2 * width) as u128
    }

    #[inline(never)]
    pub(super) fn step(&mut self, level: Level, window: &mut [u8], width: usize) {
        let Self { rule, old, new } = self;
        let (band, end) = ((BAND_CELLS / width).max(1) * width, window.len() - width);
        old.clear();
        old.extend_from_slice(&window[..2 * width]);
        for start in (width..end).step_by(band) {
            let length = band.min(end - start);
            old.extend_from_slice(&window[start + width..][..length]);
            old.extend([0; 64]);
            new.resize(length.next_multiple_of(64) + 63, 0);
            let skew = new.as_ptr().align_offset(64) % 64;
            let next = &mut new[skew..][..(length - 2).next_multiple_of(64)];
            let rows = [0, 1, 2].map(|row| &old[row * width..][..next.len() + 2]);
            dispatch!(level, cpu => step_cells(cpu, rule, rows, next.as_chunks_mut().0));
            for (row, next) in zip(window[start..].chunks_exact_mut(width), next[..length - 2].chunks(width)) {
                row[1..width - 1].copy_from_slice(&next[..width - 2]);
            }
            old.copy_within(length..length + 2 * width, 0);
            old.truncate(2 * width);
        }
    }
}

#[inline(always)]
fn step_cells<C: Cpu>(cpu: C, rule: &Adjacent, rows: Rows, next: &mut [Cells]) {
    let tree = rule.tree();
    let shuffles =
        |stages: &[Stage]| stages.iter().map(|stage| stage.classes.len() + stage.branches.len()).sum::<usize>();
    if C::HAS_SHUFFLE
        && let Some(stages) = tree.and_then(DecisionTree::stages)
        && shuffles(stages) * (MAX_LANES / C::LANES) <= MOST_SHUFFLES
    {
        return descend(cpu, stages, rows, next);
    }
    let mut among_the_dead = [0];
    rule.step_row([&[0; 3]; 3], &mut among_the_dead);
    let marked: [u8; 16] = array::from_fn(|case| History::next(case as u8 / 2, case % 2 == 1, 0));
    for (x, next) in zip((0..).step_by(64), next) {
        let rows = [&rows[0][x..][..66], &rows[1][x..][..66], &rows[2][x..][..66]];
        let (cells, highest) = (cells_at(rows, 4), highest_state(rows));
        match (rule, tree.and_then(DecisionTree::flat)) {
            _ if highest == 0 => next.fill(among_the_dead[0]),
            (Adjacent::Fading(table, last), _) if C::HAS_SHUFFLE => {
                let lives = lives(cpu, table, rows, |cell| cell == 1);
                for x in 0..64 {
                    next[x] = faded(cells[x], lives[x] != 0, *last);
                }
            }
            // The first few states do the same whichever of them are round them.
            (Adjacent::History(table, _), _) if C::HAS_SHUFFLE && highest < WALL => {
                let mut cases = lives(cpu, table, rows, |cell| cell % 2 == 1);
                for x in 0..64 {
                    cases[x] = cells[x] << 1 | cases[x].min(1);
                }
                *next = cpu.look_up(&[marked], &cases);
            }
            (_, Some(flat)) => look_up_flat(flat, rows, next),
            _ => rule.step_row(rows, next),
        }
    }
}

/// The cells that 64 others have at one place of their blocks.
#[inline(always)]
fn cells_at<'a>(rows: Rows<'a>, place: usize) -> &'a Cells {
    rows[place / 3][place % 3..].first_chunk().expect("there are 66 cells")
}

#[inline(always)]
fn highest_state(rows: Rows) -> u8 {
    let mut highest = [0; 64];
    for place in [0, 2, 3, 5, 6, 8] {
        let cells = cells_at(rows, place);
        for x in 0..64 {
            highest[x] = highest[x].max(cells[x]);
        }
    }
    highest.into_iter().fold(0, u8::max)
}

/// Takes every cell down a tree. Until the last stage, `nodes` has where each has got to.
#[inline(always)]
fn descend(cpu: impl Cpu, mut stages: &[Stage], rows: Rows, nodes: &mut [Cells]) {
    let count = nodes.len();
    let seen_at = |stage: &Stage| &rows[stage.place / 3][stage.place % 3..].as_chunks::<64>().0[..count];
    nodes.fill([0; 64]);
    while let [stage, rest @ ..] = stages {
        // Small tables stay in registers, so one pass takes three stages.
        if let [a, b, c, rest @ ..] = stages
            && let (Some(first), Some(second), Some(third)) = (small(a), small(b), small(c))
        {
            for (nodes, (a, (b, c))) in zip(&mut *nodes, zip(seen_at(a), zip(seen_at(b), seen_at(c)))) {
                let once = branch(cpu, &first[..1], &first[1..], a, nodes);
                let twice = branch(cpu, &second[..1], &second[1..], b, &once);
                *nodes = branch(cpu, &third[..1], &third[1..], c, &twice);
            }
            stages = rest;
            continue;
        }
        for (nodes, seen) in zip(&mut *nodes, seen_at(stage)) {
            *nodes = branch(cpu, &stage.classes, &stage.branches, seen, nodes);
        }
        stages = rest;
    }
}

/// A stage's classes and branches, if each is one piece.
#[inline(always)]
fn small(stage: &Stage) -> Option<[[u8; 16]; 2]> {
    let (&[classes], &[branches]) = (&stage.classes[..], &stage.branches[..]) else { return None };
    Some([classes, branches])
}

#[inline(always)]
fn branch(cpu: impl Cpu, classes: &[[u8; 16]], branches: &[[u8; 16]], seen: &Cells, nodes: &Cells) -> Cells {
    let mut chosen = cpu.look_up(classes, seen);
    for x in 0..64 {
        chosen[x] = chosen[x].wrapping_add(nodes[x]);
    }
    cpu.look_up(branches, &chosen)
}

/// Not 0 for the cells that a two-state rule has alive next. Two rows pick a byte of its table, and the third a bit.
#[inline(always)]
fn lives(cpu: impl Cpu, table: &Table, rows: Rows, is_alive: impl Fn(u8) -> bool) -> Cells {
    let mut indices = [[0u8; 64]; 2];
    for place in 0..9 {
        let (indices, cells) = (&mut indices[place / 6], cells_at(rows, place));
        for x in 0..64 {
            indices[x] = indices[x] << 1 | u8::from(is_alive(cells[x]));
        }
    }
    let mut lives = cpu.look_up(bytemuck::cast_slice(&table.words().map(u64::to_le_bytes)), &indices[0]);
    let bits = cpu.look_up(&[[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]], &indices[1]);
    for x in 0..64 {
        lives[x] &= bits[x];
    }
    lives
}

/// Only the indices are worked out in vectors.
#[inline(always)]
fn look_up_flat(flat: &Flat, rows: Rows, next: &mut Cells) {
    let mut indices = [0u32; 64];
    for &place in Flat::places(flat.has_corners) {
        let cells = cells_at(rows, place);
        for x in 0..64 {
            indices[x] = indices[x] << flat.bits | u32::from(cells[x]);
        }
    }
    for x in 0..64 {
        next[x] = flat.next[indices[x] as usize];
    }
}
