//! A census made ready for work, and a guess at how long that will take.

use std::time::Instant;

use super::batch::{Batch, MAX_STAGE};
use super::follow::batched_generations;
use super::memo::Memo;
use super::request::Census;
use super::space::Space;
use super::symmetry::Symmetries;
use crate::model::grid::bits::low_bits;
use crate::runtime::{Options, Result};

const SAMPLE_STATES: usize = 64;
const LONGEST_SAMPLE_RUN: u64 = 1 << 12;
/// Sifting, transposing and queueing a state cost about as much as this many generations in a batch.
const OVERHEAD_GENERATIONS: f64 = 35.0;
/// A generation of one state, with its look-ups in the memo.
const SECONDS_A_SINGLE_STEP: f64 = 1e-7;

pub(super) struct Model {
    pub(super) census: Census,
    pub(super) space: Space,
    pub(super) symmetries: Symmetries,
}

impl Model {
    /// The census must have been checked.
    pub(super) fn new(census: &Census) -> Result<Self> {
        let table = *census.rule.binary("a census")?.table();
        let space = Space::new([census.size[0], census.size[1]], census.topology, table);
        Ok(Self { symmetries: Symmetries::of(&space), space, census: census.clone() })
    }

    /// Roughly the seconds that one thread needs for the whole census, from a few sample runs.
    pub(super) fn core_seconds(&self, options: &Options) -> f64 {
        let mut random = rand_mt::Mt64::new(1);
        let sample: [u64; SAMPLE_STATES] = std::array::from_fn(|_| random.next_u64() & low_bits(self.space.cells));
        let seconds_a_step = self.seconds_a_batched_step(&sample, options);
        // A single run meets a remembered state within about this many steps.
        let until_known = self.census.states() as f64 / Memo::capacity(options.memory()).max(1) as f64;
        let seconds = |run: u64| {
            let batched = run.min(batched_generations());
            (OVERHEAD_GENERATIONS + batched as f64) * seconds_a_step
                + ((run - batched) as f64).min(until_known) * SECONDS_A_SINGLE_STEP
        };
        let total: f64 = sample.iter().map(|&start| seconds(self.run_length(start))).sum();
        let classes = self.census.states() / self.symmetries.len() as u128;
        classes as f64 * total / SAMPLE_STATES as f64
    }

    fn run_length(&self, start: u64) -> u64 {
        let mut seen = hashbrown::HashSet::new();
        let mut state = start;
        while (seen.len() as u64) < LONGEST_SAMPLE_RUN && !seen.contains(&state) {
            seen.insert(state);
            state = self.space.step(state);
        }
        seen.len() as u64
    }

    fn seconds_a_batched_step(&self, sample: &[u64], options: &Options) -> f64 {
        let mut batch = Batch::new(options.level(), &self.space);
        let mut time = || {
            batch.load(sample);
            let started = Instant::now();
            batch.run(MAX_STAGE);
            started.elapsed().as_secs_f64() / (batch.capacity() * (batch.unsettled().len() + 1)) as f64
        };
        time().min(time()).min(time())
    }
}
