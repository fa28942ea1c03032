//! What a count gains and loses as its kernel moves down a row.
//!
//! Only the places where the weight changes matter, and most of those lie in straight runs of equal change. A square's
//! edge is two runs along rows, and a diamond's is four along diagonals, however long the range is. Running sums add
//! up any run at the cost of a cell or two.

use std::iter;

use crate::model::rule::Weights;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Line {
    /// A place alone.
    Point,
    Row,
    /// Upwards and to the left, or to the right.
    UpLeft,
    UpRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub(crate) line: Line,
    /// Its first place, as rows above the kernel's last and columns from its first.
    pub(crate) start: [usize; 2],
    pub(crate) length: usize,
    pub(crate) weight: i32,
}

#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    /// Those along rows are all equally long.
    pub(crate) runs: Vec<Run>,
    /// The weight that the runs give the cell itself. Its state is known, so they take whichever leaves no hole.
    pub(crate) middle: i32,
}

impl Run {
    /// The place so many steps from its first. Left of the kernel the column wraps round, and so is out of range.
    fn place(&self, steps: usize) -> [usize; 2] {
        let [up, column] = self.start;
        match self.line {
            Line::Point | Line::Row => [up, column + steps],
            Line::UpLeft => [up + steps, column.wrapping_sub(steps)],
            Line::UpRight => [up + steps, column + steps],
        }
    }
}

/// The changes of weight that are in no run yet.
struct Changes {
    rows: Vec<Vec<i32>>,
    /// Where they were at first.
    places: Vec<[usize; 2]>,
}

impl Changes {
    fn at(&self, [up, column]: [usize; 2]) -> i32 {
        self.rows.get(up).and_then(|row| row.get(column)).copied().unwrap_or(0)
    }

    /// Every change in one run along such a line, which is as long as it can be.
    fn runs(&self, line: Line) -> Vec<Run> {
        let mut runs = Vec::new();
        for &start @ [up, column] in self.places.iter().filter(|&&place| self.at(place) != 0) {
            let run = Run { line, start, length: 1, weight: self.at(start) };
            let before = match line {
                Line::Point => {
                    runs.push(run);
                    continue;
                }
                Line::Row => [up, column.wrapping_sub(1)],
                Line::UpLeft => [up.wrapping_sub(1), column + 1],
                Line::UpRight => [up.wrapping_sub(1), column.wrapping_sub(1)],
            };
            if self.at(before) != run.weight {
                let length = (0..).take_while(|&steps| self.at(run.place(steps)) == run.weight).count();
                runs.push(Run { length, ..run });
            }
        }
        runs
    }

    fn remove(&mut self, runs: &[Run]) {
        for run in runs {
            for [up, column] in (0..run.length).map(|steps| run.place(steps)) {
                self.rows[up][column] = 0;
            }
        }
    }
}

/// The pieces of one length that save the most additions, unless they save fewer than their sums take.
fn worthwhile_rows(runs: &[Run]) -> Vec<Run> {
    let mut lengths: Vec<usize> = runs.iter().map(|run| run.length).filter(|&length| length >= 3).collect();
    lengths.sort_unstable();
    lengths.dedup();
    let saving = |length: usize| {
        let pieces: usize = runs.iter().map(|run| run.length / length).sum();
        (pieces * (length - 1)).saturating_sub(3 * length.ilog(3) as usize)
    };
    let Some(length) = lengths.into_iter().max_by_key(|&length| saving(length)).filter(|&length| saving(length) > 0)
    else {
        return Vec::new();
    };
    let mut pieces = Vec::new();
    for run in runs {
        pieces.extend((0..run.length / length).map(|piece| Run { start: run.place(piece * length), length, ..*run }));
    }
    pieces
}

/// A diagonal run takes two additions, and the sums along its diagonals take three.
fn worthwhile_diagonals(mut runs: Vec<Run>) -> Vec<Run> {
    runs.retain(|run| run.length > 2);
    if runs.iter().map(|run| run.length - 2).sum::<usize>() > 3 { runs } else { Vec::new() }
}

impl Edge {
    pub(super) fn of(weights: &Weights) -> Self {
        let (range, side) = (weights.range, 2 * weights.range + 1);
        let (mut rows, outside): (Vec<_>, _) = (weights.places.rchunks(side).collect(), vec![0; side]);
        let (mut filled, middle) = (rows[range].to_vec(), rows[range + 1][range]);
        filled[range] = middle;
        rows[range] = &filled;
        rows.push(&outside);

        let mut changes = Changes { rows: Vec::new(), places: Vec::new() };
        for (up, (row, below)) in rows.iter().zip(iter::once(&&outside[..]).chain(&rows)).enumerate() {
            let row: Vec<i32> =
                if row == below { Vec::new() } else { iter::zip(*row, *below).map(|(a, b)| a - b).collect() };
            changes.places.extend((0..row.len()).filter(|&column| row[column] != 0).map(|column| [up, column]));
            changes.rows.push(row);
        }
        let mut runs = Vec::new();
        for line in [Line::Row, Line::UpLeft, Line::UpRight, Line::Point] {
            let found = match line {
                Line::Row => worthwhile_rows(&changes.runs(line)),
                Line::UpLeft | Line::UpRight => worthwhile_diagonals(changes.runs(line)),
                Line::Point => changes.runs(line),
            };
            changes.remove(&found);
            runs.extend(found);
        }
        Self { runs, middle }
    }
}
