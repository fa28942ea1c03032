//! The past of a run.
//!
//! Life cannot be run backwards, so a step back replays from the latest checkpoint before it. Every
//! edit leaves a checkpoint, and so does a run from time to time, to keep replays short.

use std::collections::VecDeque;
use std::sync::Arc;

use conwaykit::{BigUint, Universe};

const MOST_CHECKPOINTS: usize = 64;
const MOST_SAMPLES: usize = 240;

#[derive(Clone)]
pub(crate) struct Timeline {
    pub(super) start: Arc<Universe>,
    /// Never empty, and in order of generation.
    checkpoints: Vec<Checkpoint>,
    /// Recent generations with their populations.
    samples: VecDeque<(BigUint, f64)>,
}

#[derive(Clone)]
struct Checkpoint {
    cells: Arc<Universe>,
    /// An edit cannot be replayed, so nothing before it may outlive it.
    edited: bool,
}

/// About how much memory the cells take.
pub(crate) fn bytes(universe: &Universe) -> u64 {
    match universe {
        Universe::Grid(grid) => grid.size().iter().product::<usize>() as u64 / 8,
        Universe::Pattern(pattern) => pattern.bytes() as u64,
    }
}

impl Timeline {
    pub(crate) fn new(start: Arc<Universe>) -> Self {
        let checkpoints = vec![Checkpoint { cells: Arc::clone(&start), edited: true }];
        Self { start, checkpoints, samples: VecDeque::new() }
    }

    /// The first generation that can be replayed.
    pub(crate) fn earliest(&self) -> &BigUint {
        self.checkpoints[0].cells.generation()
    }

    /// The cells from which to replay up to `generation`.
    pub(crate) fn before(&self, generation: &BigUint) -> &Universe {
        &self.checkpoints[self.count_up_to(generation) - 1].cells
    }

    /// Every universe that this keeps in memory.
    pub(crate) fn held(&self) -> impl Iterator<Item = &Arc<Universe>> {
        self.checkpoints.iter().map(|checkpoint| &checkpoint.cells).chain([&self.start])
    }

    /// Adds the present cells, and drops old ones to stay within `budget` bytes.
    pub(crate) fn add(&mut self, cells: Arc<Universe>, edited: bool, budget: u64) {
        if cells.generation() == self.start.generation() {
            self.start = Arc::clone(&cells);
        }
        let replaced = self.checkpoints.pop_if(|last| last.cells.generation() == cells.generation());
        self.checkpoints.push(Checkpoint { cells, edited: edited || replaced.is_some_and(|old| old.edited) });
        while self.is_over(budget) {
            let Some(index) = self.first_spare() else { break };
            self.checkpoints.remove(index);
        }
    }

    fn is_over(&self, budget: u64) -> bool {
        self.checkpoints.len() > MOST_CHECKPOINTS || self.held().map(|cells| bytes(cells)).sum::<u64>() > budget
    }

    /// The checkpoint to drop: one that a replay can make again, or else the earliest, if an edit follows it.
    fn first_spare(&self) -> Option<usize> {
        let [_, between @ .., _] = &self.checkpoints[..] else { return None };
        if let Some(index) = between.iter().position(|checkpoint| !checkpoint.edited) {
            return Some(index + 1);
        }
        self.checkpoints[1].edited.then_some(0)
    }

    pub(crate) fn is_edited_after(&self, generation: &BigUint) -> bool {
        self.checkpoints.iter().any(|checkpoint| checkpoint.edited && checkpoint.cells.generation() > generation)
    }

    /// Forgets what came after `generation`, and says whether that included an edit.
    pub(crate) fn rewind(&mut self, generation: &BigUint) -> bool {
        self.checkpoints.split_off(self.count_up_to(generation)).iter().any(|checkpoint| checkpoint.edited)
    }

    /// Records a population, in place of any from this generation on.
    pub(crate) fn sample(&mut self, generation: &BigUint, population: &BigUint) {
        self.samples.truncate(self.samples.partition_point(|(earlier, _)| earlier < generation));
        if self.samples.len() == MOST_SAMPLES {
            self.samples.pop_front();
        }
        let population = population.to_string().parse().map_or(f64::MAX, |count: f64| count.min(f64::MAX));
        self.samples.push_back((generation.clone(), population));
    }

    pub(crate) fn populations(&self) -> Vec<f64> {
        self.samples.iter().map(|&(_, population)| population).collect()
    }

    fn count_up_to(&self, generation: &BigUint) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.cells.generation() <= generation).max(1)
    }
}

#[cfg(test)]
mod tests {
    use conwaykit::Grid;

    use super::*;

    fn at(generation: u32) -> Arc<Universe> {
        Arc::new(Grid::new(&[8, 100]).unwrap().with_generation(generation).into())
    }

    #[test]
    fn a_tight_budget_never_lets_a_replay_skip_an_edit() {
        let mut timeline = Timeline::new(at(0));
        for generation in 1..=100 {
            timeline.add(at(generation), generation % 10 == 5, 500);
        }
        assert!(timeline.held().count() <= 5);
        assert_eq!(timeline.start.generation(), &BigUint::ZERO);
        assert_eq!(timeline.earliest(), &75u32.into());
        for generation in 75..100u32 {
            let last_edit = generation - (generation - 5) % 10;
            assert_eq!(timeline.before(&generation.into()).generation(), &last_edit.into());
        }
    }
}
