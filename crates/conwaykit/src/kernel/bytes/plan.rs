//! The additions that move a row of counts down by one row.

use std::iter;

use crate::model::rule::{Line, Run, Weighted};

/// What the rings of recent rows hold: the cells' weights, the sums of runs along rows, the sums along each kind of
/// diagonal, and zeros.
const CELLS: usize = 0;
const ROWS: usize = 1;
const UP_LEFT: usize = 2;
const UP_RIGHT: usize = 3;
const ZEROS: usize = 4;

/// A row of a ring, from some column on.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) ring: usize,
    /// How many rows before the newest.
    pub(super) age: usize,
    /// The rings have a column of zeros before the window's first.
    pub(super) column: usize,
}

/// Runs that are equally heavy, and have so few cells that their sum fits a narrow number.
#[derive(Clone)]
pub(super) struct Batch {
    pub(super) weight: i32,
    /// What the counts gain, and what they lose.
    pub(super) pairs: Vec<[Term; 2]>,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub(super) batches: Vec<Batch>,
    /// The lengths of the stretches that lead up to the runs along rows, if there are any. Each is three of the one
    /// before and up to two cells more.
    pub(super) stretches: Vec<usize>,
    /// The rows that each ring must keep.
    pub(super) depths: [usize; 5],
}

impl Plan {
    /// A batch gains at most `most_cells` cells, and loses at most as many.
    pub(super) fn new(rule: &Weighted, most_cells: usize) -> Self {
        let mut runs = rule.edge.runs.clone();
        runs.sort_by_key(|run| run.weight.abs());
        let (mut batches, mut start, mut cells) = (Vec::new(), 0, [0, 0]);
        for (index, run) in runs.iter().enumerate() {
            let side = usize::from(run.weight < 0);
            if run.weight.abs() != runs[start].weight.abs() || cells[side] + run.length > most_cells {
                batches.push(batch_of(&runs[start..index]));
                (start, cells) = (index, [0, 0]);
            }
            cells[side] += run.length;
        }
        if start < runs.len() {
            batches.push(batch_of(&runs[start..]));
        }
        let mut depths = [0; 5];
        depths[CELLS] = 1;
        for term in batches.iter().flat_map(|batch| batch.pairs.as_flattened()) {
            depths[term.ring] = depths[term.ring].max(term.age + 1);
        }
        let row_length = rule.edge.runs.iter().find(|run| run.line == Line::Row).map(|run| run.length);
        let thirds = iter::successors(row_length, |length| Some(length / 3));
        let mut stretches: Vec<usize> = thirds.take_while(|&length| length >= 3).collect();
        stretches.reverse();
        Self { batches, stretches, depths }
    }
}

fn batch_of(runs: &[Run]) -> Batch {
    let mut sides = [Vec::new(), Vec::new()];
    for run in runs {
        let (age, column, side) = (run.start[0], run.start[1] + 1, usize::from(run.weight < 0));
        // A diagonal run is the sum up to its first cell, less that up to the cell past its last.
        let (ring, past) = match run.line {
            Line::Point => (CELLS, None),
            Line::Row => (ROWS, None),
            Line::UpLeft => (UP_LEFT, Some(column - run.length)),
            Line::UpRight => (UP_RIGHT, Some(column + run.length)),
        };
        sides[side].push(Term { ring, age, column });
        sides[1 - side].extend(past.map(|column| Term { ring, age: age + run.length, column }));
    }
    let term = |terms: &Vec<Term>, index: usize| *terms.get(index).unwrap_or(&Term { ring: ZEROS, age: 0, column: 1 });
    let pairs = (0..sides[0].len().max(sides[1].len())).map(|index| sides.each_ref().map(|terms| term(terms, index)));
    Batch { weight: runs[0].weight.abs(), pairs: pairs.collect() }
}
