//! Rules that are a kernel of weights and two tables: Larger than Life, HROT and MCell's Weighted Life.

mod edge;
pub(super) mod hrot;
pub(super) mod mcell;
mod shapes;

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Family, Rule, Weights};
use edge::Edge;
pub(crate) use edge::{Line, Run};

/// Counts, ascending and with gaps between them.
pub(crate) type Intervals = Vec<RangeInclusive<i32>>;

/// The counts at which a dead cell is born, and those at which a live one survives.
pub(crate) type Tables = [Intervals; 2];

/// With more than two states, cells die as they do under Generations.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Weighted {
    pub(crate) weights: Weights,
    pub(crate) tables: Tables,
    /// No count lies outside these.
    pub(crate) counts: RangeInclusive<i32>,
    /// The sum of the kernel.
    total: i32,
    /// The same kernel, in the form in which it is added up.
    pub(crate) edge: Edge,
    /// What follows the `N` in HROT's notation.
    neighbourhood: String,
}

impl Weighted {
    /// That the cells are drawn as hexagons changes no count, but is kept for the programs that draw them so.
    fn rule(weights: Weights, tables: Tables, is_hexagonal: bool) -> Rule {
        let (edge, neighbourhood) = (Edge::of(&weights), shapes::spell(&weights, is_hexagonal));
        let (counts, total, tables) = (weights.possible_counts(), weights.places.iter().sum(), tables.map(merged));
        Rule::of(Family::Weighted(Arc::new(Self { weights, tables, counts, total, edge, neighbourhood })))
    }

    /// The count of a cell in space that is all in this state.
    fn count_in(&self, state: usize) -> i32 {
        self.total * i32::from(self.weights.states[state])
    }

    /// Whether space that is all dead, or all alive, is alive in the next generation.
    pub(crate) fn fills_space(&self, is_alive: bool) -> bool {
        let count = self.count_in(is_alive.into());
        self.tables[usize::from(is_alive)].iter().any(|counts| counts.contains(&count))
    }

    /// The tables for the cells that differ from the background, given whether that is alive now and next.
    pub(crate) fn tables_against(&self, is_alive: bool, is_alive_next: bool) -> Tables {
        let mut tables = self.tables.clone();
        if is_alive {
            let both = self.count_in(0) + self.count_in(1);
            let mirrored = |counts: &RangeInclusive<i32>| both - counts.end()..=both - counts.start();
            tables.reverse();
            tables = tables.map(|intervals| intervals.iter().rev().map(mirrored).collect());
        }
        if is_alive_next {
            tables = tables.map(|intervals| gaps(&intervals, self.counts.clone()));
        }
        tables
    }
}

fn merged(mut intervals: Intervals) -> Intervals {
    intervals.sort_by_key(|counts| *counts.start());
    let mut merged = Intervals::new();
    for counts in intervals {
        match merged.last_mut() {
            Some(last) if counts.start() - 1 <= *last.end() => *last = *last.start()..=*last.end().max(counts.end()),
            _ => merged.push(counts),
        }
    }
    merged
}

/// The counts within `all` that no interval has.
fn gaps(intervals: &Intervals, all: RangeInclusive<i32>) -> Intervals {
    let firsts = [*all.start()].into_iter().chain(intervals.iter().map(|counts| counts.end() + 1));
    let lasts = intervals.iter().map(|counts| counts.start() - 1).chain([*all.end()]);
    firsts.zip(lasts).map(|(first, last)| first..=last).filter(|gap| !gap.is_empty()).collect()
}
