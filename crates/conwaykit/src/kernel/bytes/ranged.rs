//! Larger than Life, by running sums.
//!
//! A row of totals moves down the window. At each row it gains the lower edge of every cell's neighbourhood
//! and loses the upper one. A square's edge is a stretch of one row. A diamond's is two diagonal stretches, each
//! the difference of two sums along diagonals. A circle's edge is added up cell by cell, so only a circle costs
//! in proportion to its range. The rows that edges are read from wait in a ring.
//!
//! An edge has few cells, so it is added in narrow numbers, of which a vector holds more. They may wrap
//! round, since only their differences are used.
//!
//! Small changes to the loops here can stop the compiler from making vectors of them, so time any that you make.

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingSub};

use crate::kernel::fading::faded;
use crate::model::rule::{Shape, Weighted};
use crate::runtime::simd::{Level, dispatch, prefetch};

/// Up to this range an edge fits an `i8`, and a total a `u16`.
pub(super) const SHORT_RANGE: usize = 63;
/// Rows are worked on in whole numbers of so many cells, and a loop over so many becomes a few vector instructions.
const STRIDE: usize = 64;

pub(crate) trait Count: PrimInt + WrappingAdd + WrappingSub + From<bool> + 'static {}

impl<T: PrimInt + WrappingAdd + WrappingSub + From<bool> + 'static> Count for T {}

/// A row of a ring, from some column on.
#[derive(Clone, Copy)]
struct Term {
    ring: usize,
    /// How many rows before the newest.
    age: usize,
    /// The rings have a column of zeros before the window's first.
    column: usize,
}

/// The totals from `first` to `first + span`.
#[derive(Clone, Copy)]
struct Interval<Total> {
    first: Total,
    span: Total,
}

#[derive(Clone)]
pub(crate) struct Ranged<Edge, Total> {
    rule: Arc<Weighted>,
    /// What the totals gain at each row, and what they lose.
    terms: Vec<[Term; 2]>,
    /// An interval for birth and one for survival, with the cell itself counted.
    intervals: Vec<[Interval<Total>; 2]>,
    rings: Vec<Edge>,
    /// Room for three rows: the live cells, and two for sums.
    rows: Vec<Edge>,
    totals: Vec<Total>,
}

fn terms_of(rule: &Weighted) -> Vec<[Term; 2]> {
    let (r, term) = (rule.range, |ring, age, column| Term { ring, age, column });
    match rule.shape {
        Shape::Square => vec![[term(0, 0, 1), term(0, 2 * r + 1, 1)]],
        // Ring 0 has the sums down and to the right, and ring 1 those down and to the left.
        Shape::Diamond => vec![
            [term(0, 0, r + 1), term(0, r + 1, 0)],
            [term(1, 1, r + 2), term(1, r + 1, 2 * r + 2)],
            [term(1, 2 * r + 2, r + 2), term(1, r + 1, 1)],
            [term(0, 2 * r + 1, r + 1), term(0, r + 1, 2 * r + 1)],
        ],
        Shape::Circle => {
            let ends = |column: usize| {
                let reach = rule.reach_at(column.abs_diff(r));
                [term(0, r - reach, column + 1), term(0, r + reach + 1, column + 1)]
            };
            (0..=2 * r).map(ends).collect()
        }
    }
}

impl<Edge: Count + AsPrimitive<Total>, Total: Count> Ranged<Edge, Total> {
    pub(super) fn new(rule: Arc<Weighted>) -> Self {
        let total = |count: u32| num_traits::cast(count).unwrap_or(Total::max_value());
        let interval = |counts: Option<&RangeInclusive<u32>>, own: u32| match counts {
            Some(counts) => Interval { first: total(counts.start() + own), span: total(counts.end() - counts.start()) },
            None => Interval { first: Total::max_value(), span: Total::zero() },
        };
        let own = u32::from(!rule.counts_itself);
        let pair = |index| [interval(rule.birth.get(index), 0), interval(rule.survival.get(index), own)];
        let intervals = (0..rule.birth.len().max(rule.survival.len()).max(1)).map(pair).collect();
        let terms = terms_of(&rule);
        Self { rule, terms, intervals, rings: Vec::new(), rows: Vec::new(), totals: Vec::new() }
    }

    #[inline(never)]
    pub(super) fn step(&mut self, level: Level, window: &mut [u8], width: usize) {
        dispatch!(level, _cpu => self.step_window(window, width));
    }

    #[inline(always)]
    fn step_window(&mut self, window: &mut [u8], width: usize) {
        let (range, shape, last_state) = (self.rule.range, self.rule.shape, (self.rule.states - 1) as u8);
        let (inner, depth) = (width - 2 * range, 2 * range + 3);
        let length = inner.next_multiple_of(STRIDE);
        let pitch = (length + 2 * range + 2).next_multiple_of(STRIDE) + 3 * STRIDE;
        let rings = zeroed(&mut self.rings, depth * pitch * if shape == Shape::Diamond { 2 } else { 1 });
        let (live, sums) = zeroed(&mut self.rows, 3 * pitch).split_at_mut(pitch);
        let (sums, spare) = sums.split_at_mut(pitch);
        let totals = zeroed(&mut self.totals, length);
        let (last_pair, pairs) = self.terms.split_last().expect("a shape has edges");
        let mut newest = 0;
        for y in 0..window.len() / width {
            newest = if newest + 1 == depth { 0 } else { newest + 1 };
            let start = |term: Term| {
                let slot = if term.age <= newest { newest - term.age } else { newest + depth - term.age };
                // The window's first column starts a line of the cache.
                (term.ring * depth + slot) * pitch + STRIDE - 1 + term.column
            };
            // Cells past the row's end reach only totals that are not used.
            let (cells, whole) = (&window[y * width..], width.next_multiple_of(STRIDE));
            let cells = &cells[..whole.min(cells.len())];
            let ahead = &window[window.len().min((y + 2) * width)..];
            for line in ahead[..whole.min(ahead.len())].as_chunks::<STRIDE>().0 {
                prefetch(line);
            }
            let at = start(Term { ring: 0, age: 0, column: 1 });
            match shape {
                Shape::Circle => pick_live(cells, &mut rings[at..]),
                Shape::Square => {
                    pick_live(cells, live);
                    add_stretches(live, 2 * range + 1, [&mut *sums, &mut *spare], &mut rings[at..][..length]);
                }
                Shape::Diamond => {
                    pick_live(cells, live);
                    for (ring, column) in [(0, 0), (1, 2)] {
                        let from = start(Term { ring, age: 1, column });
                        let to = start(Term { ring, age: 0, column: 1 });
                        let rows = rings.get_disjoint_mut([from..from + whole, to..to + whole]);
                        let [earlier, next] = rows.expect("a ring has several rows");
                        add([&*live, &*earlier], next);
                    }
                }
            }

            let row = |term: Term| &rings[start(term)..][..length];
            if pairs.is_empty() {
                move_totals(totals, row(last_pair[0]), row(last_pair[1]));
            } else {
                sums[..length].copy_from_slice(row(last_pair[0]));
                for [gained, lost] in pairs {
                    add_difference(sums, row(*gained), row(*lost));
                }
                move_totals(totals, sums, row(last_pair[1]));
            }
            if y >= 2 * range {
                decide(&mut window[(y - range) * width + range..][..inner], totals, &self.intervals, last_state);
            }
        }
    }
}

/// So many zeros, which start at a line of the cache.
#[inline(always)]
fn zeroed<T: Count>(room: &mut Vec<T>, count: usize) -> &mut [T] {
    room.clear();
    room.resize(count + STRIDE, T::zero());
    let skew = room.as_ptr().align_offset(64) % STRIDE;
    &mut room[skew..][..count]
}

#[inline(always)]
fn stride_at<T>(row: &[T], start: usize) -> &[T; STRIDE] {
    row[start..].first_chunk().expect("a row has room for whole strides")
}

#[inline(always)]
fn pick_live<Edge: Count>(cells: &[u8], live: &mut [Edge]) {
    let (strides, rest) = cells.as_chunks::<STRIDE>();
    for (live, &cells) in live.as_chunks_mut::<STRIDE>().0.iter_mut().zip(strides) {
        for x in 0..STRIDE {
            live[x] = (cells[x] == 1).into();
        }
    }
    for (live, &cell) in live[strides.len() * STRIDE..].iter_mut().zip(rest) {
        *live = (cell == 1).into();
    }
}

#[inline(always)]
fn add<Edge: Count, const TERMS: usize>(terms: [&[Edge]; TERMS], sums: &mut [Edge]) {
    let length = sums.len();
    let term = |index: usize| &terms[index % TERMS][..length];
    let (a, b, c, d, e) = (term(0), term(1), term(2), term(3), term(4));
    for x in 0..length {
        let part = |index: usize, term: &[Edge]| if index < TERMS { term[x] } else { Edge::zero() };
        sums[x] =
            a[x].wrapping_add(&b[x]).wrapping_add(&part(2, c)).wrapping_add(&part(3, d)).wrapping_add(&part(4, e));
    }
}

#[inline(always)]
fn differences<Edge: Count>(gained: &[Edge; STRIDE], lost: &[Edge; STRIDE]) -> [Edge; STRIDE] {
    let mut differences = *gained;
    for x in 0..STRIDE {
        differences[x] = differences[x].wrapping_sub(&lost[x]);
    }
    differences
}

#[inline(always)]
fn add_difference<Edge: Count>(sums: &mut [Edge], gained: &[Edge], lost: &[Edge]) {
    let terms = gained.as_chunks().0.iter().zip(lost.as_chunks().0);
    for (sums, (gained, lost)) in sums.as_chunks_mut::<STRIDE>().0.iter_mut().zip(terms) {
        let differences = differences(gained, lost);
        for x in 0..STRIDE {
            sums[x] = sums[x].wrapping_add(&differences[x]);
        }
    }
}

/// The sum of every stretch of so many cells. A stretch is three that are a third as long, and up to two cells more.
#[inline(always)]
fn add_stretches<Edge: Count>(live: &[Edge], length: usize, [mut from, mut to]: [&mut [Edge]; 2], sums: &mut [Edge]) {
    let levels = length.ilog(3);
    for level in (0..levels).rev() {
        let long = length / 3usize.pow(level);
        let short = long / 3;
        let [first, second, third] = match short {
            _ if level + 1 < levels => [&from[..], &from[short..], &from[2 * short..]],
            1 => [live, &live[1..], &live[2..]],
            _ => {
                add([live, &live[1..]], &mut from[..(sums.len() + length).next_multiple_of(STRIDE)]);
                [&from[..], &from[2..], &from[4..]]
            }
        };
        let count = (sums.len() + length - long).next_multiple_of(STRIDE);
        let (next, rest) = (if level == 0 { &mut *sums } else { &mut to[..count] }, &live[3 * short..]);
        match long % 3 {
            0 => add([first, second, third], next),
            1 => add([first, second, third, rest], next),
            _ => add([first, second, third, rest, &rest[1..]], next),
        }
        (from, to) = (to, from);
    }
}

#[inline(always)]
fn move_totals<Edge: Count + AsPrimitive<Total>, Total: Count>(totals: &mut [Total], gained: &[Edge], lost: &[Edge]) {
    let terms = gained.as_chunks().0.iter().zip(lost.as_chunks().0);
    for (totals, (gained, lost)) in totals.as_chunks_mut::<STRIDE>().0.iter_mut().zip(terms) {
        let differences = differences(gained, lost);
        for x in 0..STRIDE {
            totals[x] = totals[x].wrapping_add(&differences[x].as_());
        }
    }
}

#[inline(always)]
fn decide<Total: Count>(cells: &mut [u8], totals: &[Total], intervals: &[[Interval<Total>; 2]], last: u8) {
    let (strides, rest) = cells.as_chunks_mut::<STRIDE>();
    if !rest.is_empty() {
        let mut padded = [0; STRIDE];
        padded[..rest.len()].copy_from_slice(rest);
        let next = next_states(padded, stride_at(totals, strides.len() * STRIDE), intervals, last);
        rest.copy_from_slice(&next[..rest.len()]);
    }
    let rows = strides.iter_mut().zip(totals.as_chunks().0);
    // The usual rules have two states and one interval of each kind, which leaves little to do.
    if let [only] = *intervals
        && last == 1
    {
        for (cells, totals) in rows {
            *cells = held(*cells, totals, only);
        }
        return;
    }
    for (cells, totals) in rows {
        *cells = next_states(*cells, totals, intervals, last);
    }
}

/// 1 for each dead cell whose total is in the first interval, and for each other whose total is in the second.
#[inline(always)]
fn held<Total: Count>(
    cells: [u8; STRIDE],
    totals: &[Total; STRIDE],
    [birth, survival]: [Interval<Total>; 2],
) -> [u8; STRIDE] {
    let mut held = [0; STRIDE];
    for x in 0..STRIDE {
        // Choosing with a mask keeps every step in the vector registers.
        let is_live = if cells[x] == 0 { Total::zero() } else { Total::max_value() };
        let first = birth.first ^ (is_live & (birth.first ^ survival.first));
        let span = birth.span ^ (is_live & (birth.span ^ survival.span));
        held[x] = u8::from(totals[x].wrapping_sub(&first) <= span);
    }
    held
}

#[inline(always)]
fn next_states<Total: Count>(
    mut cells: [u8; STRIDE],
    totals: &[Total; STRIDE],
    intervals: &[[Interval<Total>; 2]],
    last: u8,
) -> [u8; STRIDE] {
    let mut lives = [0; STRIDE];
    for &pair in intervals {
        let held = held(cells, totals, pair);
        for x in 0..STRIDE {
            lives[x] |= held[x];
        }
    }
    for x in 0..STRIDE {
        cells[x] = faded(cells[x], lives[x] != 0, last);
    }
    cells
}
