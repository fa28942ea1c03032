//! A kernel of weights on two axes, by running sums.
//!
//! A row of totals moves down the window. At each row it gains the lower edge of every cell's kernel and loses the
//! upper one. The edge is made of runs, each of which is read from a ring of the latest
//! rows: a single cell, the sum of a stretch of one row, or the difference of two sums along a diagonal.
//!
//! An edge has few cells, so it is added in narrow numbers, of which a vector holds more. They may wrap
//! round, since only their differences are used.
//!
//! Small changes to the loops here can stop the compiler from making vectors of them, so time any that you make.

use std::sync::Arc;

use num_traits::AsPrimitive;

use super::outcomes::{Count, Outcomes, STRIDE};
use super::plan::{Plan, Term};
use crate::model::rule::{Tables, Weighted};
use crate::runtime::simd::{Level, dispatch, prefetch};

#[derive(Clone)]
pub(crate) struct RunningSums<Edge, Total> {
    rule: Arc<Weighted>,
    plan: Plan,
    /// The weight of each state, unless only state 1 counts.
    state_weights: Option<Vec<Edge>>,
    outcomes: Outcomes<Total>,
    /// Room for two rows of sums, and the rings.
    rows: Vec<Edge>,
    totals: Vec<Total>,
}

/// The latest rows of some sums. In each, the window's first column starts a line of the cache.
struct Ring<'a, Edge> {
    rows: &'a mut [Edge],
    pitch: usize,
    /// Where the newest row starts.
    newest: usize,
}

impl<Edge: Count> Ring<'_, Edge> {
    #[inline(always)]
    fn advance(&mut self) {
        self.newest = if self.newest + self.pitch < self.rows.len() { self.newest + self.pitch } else { 0 };
    }

    /// Where a [`Term`] starts.
    #[inline(always)]
    fn start(&self, age: usize, column: usize) -> usize {
        let back = age * self.pitch;
        let row = if back <= self.newest { self.newest - back } else { self.newest + self.rows.len() - back };
        row + STRIDE - 1 + column
    }

    #[inline(always)]
    fn newest_row(&mut self) -> &mut [Edge] {
        &mut self.rows[self.newest + STRIDE..]
    }

    /// Adds a row of sums along diagonals, which come from this column of the row before, if the ring is in use.
    #[inline(always)]
    fn add_diagonals(&mut self, live: &[Edge], column: usize, length: usize) {
        if self.rows.is_empty() {
            return;
        }
        self.advance();
        let (from, to) = (self.start(1, column), self.start(0, 1));
        let rows = self.rows.get_disjoint_mut([from..from + length, to..to + length]);
        let [earlier, next] = rows.expect("a ring of diagonals has several rows");
        add([live, &*earlier], next);
    }
}

impl<Edge: Count + AsPrimitive<Total>, Total: Count> RunningSums<Edge, Total>
where
    i32: AsPrimitive<Edge> + AsPrimitive<Total>,
{
    /// The most cells whose sum fits an `Edge`.
    fn most_cells(rule: &Weighted) -> usize {
        Edge::max_value().to_usize().unwrap_or(usize::MAX) / usize::from(rule.weights.heaviest_state().max(1))
    }

    /// Whether any run fits an `Edge`, and a `Total` tells all the counts apart, from each other and from no count.
    pub(super) fn has_room_for(rule: &Weighted) -> bool {
        let span = rule.counts.end().abs_diff(*rule.counts.start());
        2 * rule.weights.range < Self::most_cells(rule) && num_traits::cast::<_, Total>(span + 2).is_some()
    }

    pub(super) fn new(rule: &Arc<Weighted>) -> Self {
        let weights = rule.weights.states.iter().map(|&weight| i32::from(weight).as_());
        let mut sums = Self {
            rule: Arc::clone(rule),
            plan: Plan::new(rule, Self::most_cells(rule)),
            state_weights: (!rule.weights.counts_only_state_one()).then(|| weights.collect()),
            outcomes: Outcomes::default(),
            rows: Vec::new(),
            totals: Vec::new(),
        };
        sums.set_tables(&rule.tables);
        sums
    }

    pub(super) fn set_tables(&mut self, tables: &Tables) {
        let Weighted { weights, edge, .. } = &*self.rule;
        let excess = [0, 1].map(|state| (edge.middle - weights.middle()) * i32::from(weights.states[state]));
        self.outcomes = Outcomes::new(&self.rule, tables, excess);
    }

    fn pitch(&self, width: usize) -> usize {
        let range = self.rule.weights.range;
        ((width - 2 * range).next_multiple_of(STRIDE) + 2 * range + 2).next_multiple_of(STRIDE) + 3 * STRIDE
    }

    /// About how many cycles 64 cells take with the widest vectors.
    pub(super) fn cycles(&self) -> usize {
        let additions: usize = self.plan.batches.iter().map(|batch| 4 * batch.pairs.len() + 2).sum();
        size_of::<Edge>() * (8 + additions + 4 * self.plan.stretches.len()) + self.outcomes.cycles()
    }

    pub(super) fn bytes_needed(&self, width: usize) -> u128 {
        let rows = 2 + self.plan.depths.iter().sum::<usize>();
        self.pitch(width) as u128 * (rows * size_of::<Edge>() + size_of::<Total>()) as u128
    }

    #[inline(never)]
    pub(super) fn step(&mut self, level: Level, window: &mut [u8], width: usize) {
        dispatch!(level, _cpu => self.step_window(window, width));
    }

    #[inline(always)]
    fn step_window(&mut self, window: &mut [u8], width: usize) {
        let range = self.rule.weights.range;
        let (inner, pitch, plan) = (width - 2 * range, self.pitch(width), &self.plan);
        let (length, whole) = (inner.next_multiple_of(STRIDE), width.next_multiple_of(STRIDE));
        let mut room = zeroed(&mut self.rows, (2 + plan.depths.iter().sum::<usize>()) * pitch);
        let [sums, spare] = [1; 2].map(|_| room.split_off_mut(..pitch).expect("there is room"));
        let mut rings = plan.depths.map(|depth| {
            let rows = room.split_off_mut(..depth * pitch).expect("there is room");
            Ring { rows, pitch, newest: 0 }
        });
        let totals = zeroed(&mut self.totals, length);
        for y in 0..window.len() / width {
            // Cells past the row's end reach only totals that are not used.
            let cells = &window[y * width..];
            let cells = &cells[..whole.min(cells.len())];
            let ahead = &window[window.len().min((y + 2) * width)..];
            for line in ahead[..whole.min(ahead.len())].as_chunks::<STRIDE>().0 {
                prefetch(line);
            }
            let [live, stretches, up_left, up_right, _] = &mut rings;
            live.advance();
            let live = live.newest_row();
            match &self.state_weights {
                None => pick_live(cells, live),
                Some(weights) => {
                    live.iter_mut().zip(cells).for_each(|(live, &cell)| *live = weights[usize::from(cell)])
                }
            }
            if let Some(stretch) = plan.stretches.last() {
                let count = (length + 2 * range + 1 - stretch).next_multiple_of(STRIDE);
                stretches.advance();
                add_stretches(live, &plan.stretches, [&mut *sums, &mut *spare], &mut stretches.newest_row()[..count]);
            }
            up_left.add_diagonals(live, 0, whole);
            up_right.add_diagonals(live, 2, whole);

            let row = |Term { ring, age, column }| &rings[ring].rows[rings[ring].start(age, column)..][..length];
            for batch in &plan.batches {
                let (&[gained, lost], pairs) = batch.pairs.split_last().expect("a batch has a run");
                let mut gained = row(gained);
                if let Some((first, pairs)) = pairs.split_first() {
                    start_sums(sums, gained, row(first[0]), row(first[1]));
                    for [gained, lost] in pairs {
                        add_difference(sums, row(*gained), row(*lost));
                    }
                    gained = sums;
                }
                // A constant weight leaves no multiplication.
                match (batch.weight, row(lost)) {
                    (1, lost) => move_totals(totals, gained, lost, Total::one()),
                    (weight, lost) => move_totals(totals, gained, lost, weight.as_()),
                }
            }
            if y >= 2 * range {
                self.outcomes.decide(&mut window[(y - range) * width + range..][..inner], totals);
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
fn start_sums<Edge: Count>(sums: &mut [Edge], first: &[Edge], gained: &[Edge], lost: &[Edge]) {
    for (((sum, first), gained), lost) in sums.iter_mut().zip(first).zip(gained).zip(lost) {
        *sum = first.wrapping_add(gained).wrapping_sub(lost);
    }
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

/// The sum of every stretch of the last of these lengths, by way of the others.
#[inline(always)]
fn add_stretches<Edge: Count>(
    live: &[Edge],
    lengths: &[usize],
    [mut from, mut to]: [&mut [Edge]; 2],
    sums: &mut [Edge],
) {
    let length = lengths[lengths.len() - 1];
    for &long in lengths {
        let short = long / 3;
        let [first, second, third] = match short {
            3.. => [&from[..], &from[short..], &from[2 * short..]],
            1 => [live, &live[1..], &live[2..]],
            _ => {
                add([live, &live[1..]], &mut from[..(sums.len() + length).next_multiple_of(STRIDE)]);
                [&from[..], &from[2..], &from[4..]]
            }
        };
        let count = (sums.len() + length - long).next_multiple_of(STRIDE);
        let (next, rest) = (if long == length { &mut *sums } else { &mut to[..count] }, &live[3 * short..]);
        match long % 3 {
            0 => add([first, second, third], next),
            1 => add([first, second, third, rest], next),
            _ => add([first, second, third, rest, &rest[1..]], next),
        }
        (from, to) = (to, from);
    }
}

#[inline(always)]
fn move_totals<Edge: Count + AsPrimitive<Total>, Total: Count>(
    totals: &mut [Total],
    gained: &[Edge],
    lost: &[Edge],
    weight: Total,
) {
    let terms = gained.as_chunks().0.iter().zip(lost.as_chunks().0);
    for (totals, (gained, lost)) in totals.as_chunks_mut::<STRIDE>().0.iter_mut().zip(terms) {
        let differences = differences(gained, lost);
        for x in 0..STRIDE {
            totals[x] = totals[x].wrapping_add(&differences[x].as_().wrapping_mul(&weight));
        }
    }
}
