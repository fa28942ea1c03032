//! Rules that are a kernel of weights and two tables: Larger than Life, HROT, MCell's Weighted Life and a user's own.

mod edge;
pub(super) mod hrot;
pub(super) mod kernel;
pub(super) mod mcell;
mod shapes;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Family, Rule, Weights};
use edge::Edge;
pub(crate) use edge::{Line, Run};

/// The longest range on two axes.
const MAX_RANGE: usize = 500;
/// The most by which counts may differ, so that two can be added.
const MAX_SPAN: i32 = 1 << 29;

/// The shape of the cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Tiling {
    Squares,
    /// That changes no count, only pictures.
    Hexagons,
    /// The kernel is flipped for each cell whose x + y is odd.
    Triangles,
}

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
    /// On two axes, the same kernel in the form in which running sums add it up.
    pub(crate) edge: Edge,
    pub(crate) tiling: Tiling,
    /// What follows the `N` in HROT's notation, if that can say the rule.
    neighbourhood: Option<String>,
}

impl Weighted {
    pub(super) fn new(weights: Weights, tables: Tables, tiling: Tiling) -> Arc<Self> {
        let (counts, total, tables) = (weights.possible_counts(), weights.places.iter().sum(), tables.map(merged));
        let (is_flat, lists_negatives) =
            (weights.shape.len() == 2, tables.iter().flatten().any(|some| *some.start() < 0));
        let edge = if is_flat { Edge::of(&weights) } else { Edge::default() };
        let neighbourhood = (is_flat && !lists_negatives).then(|| shapes::spell(&weights, tiling)).flatten();
        let tiling = if matches!(neighbourhood.as_deref(), Some("H" | "A" | "3")) { Tiling::Hexagons } else { tiling };
        Arc::new(Self { weights, tables, counts, total, edge, tiling, neighbourhood })
    }

    fn rule(weights: Weights, tables: Tables, tiling: Tiling) -> Rule {
        Rule::of(Family::Weighted(Self::new(weights, tables, tiling)))
    }

    /// The rule for the triangles whose x + y is odd.
    pub(crate) fn flipped(&self) -> Arc<Self> {
        Self::new(self.weights.flipped(), self.tables.clone(), self.tiling)
    }

    /// Whether a dead cell is born at this count, or a live one survives.
    pub(crate) fn lives(&self, is_alive: bool, count: i32) -> bool {
        let intervals = &self.tables[usize::from(is_alive)];
        intervals.get(intervals.partition_point(|some| *some.end() < count)).is_some_and(|some| some.contains(&count))
    }

    /// The count of a cell in space that is all in this state.
    fn count_in(&self, state: usize) -> i32 {
        self.total * i32::from(self.weights.states[state])
    }

    /// Whether space that is all dead, or all alive, is alive in the next generation.
    pub(crate) fn fills_space(&self, is_alive: bool) -> bool {
        self.lives(is_alive, self.count_in(is_alive.into()))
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

impl fmt::Display for Weighted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.neighbourhood {
            Some(neighbourhood) => hrot::spell(self, neighbourhood, f),
            None => kernel::spell(self, f),
        }
    }
}

fn spell_list(intervals: &Intervals, to: &str) -> String {
    let item = |(first, last)| if first == last { format!("{first}") } else { format!("{first}{to}{last}") };
    intervals.iter().map(|counts| item(counts.clone().into_inner())).collect::<Vec<_>>().join(",")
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
