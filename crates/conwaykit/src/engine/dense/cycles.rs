//! Advancing a grid, with a jump ahead once it is seen to repeat.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Dense, Meter};
use crate::runtime::{Options, Result};

/// The most cells for which a spare copy is kept to spot a cycle.
const MOST_WATCHED_CELLS: usize = 1 << 27;
/// A run of so many cell updates could never finish, so finding a cycle soon is all that counts.
const HOPELESS: f64 = 1e15;

impl Dense {
    /// Advances a grid of so many cells, and adds the generations that it gets through to `generation`.
    pub(crate) fn advance_by(
        &mut self,
        cells: usize,
        generations: &BigUint,
        generation: &mut BigUint,
        options: &Options,
    ) -> Result<()> {
        let within_reach = generations.to_u64().unwrap_or(u64::MAX);
        let is_hopeless = cells as f64 * within_reach as f64 > HOPELESS;
        let mut stride = watching_stride(cells, within_reach, is_hopeless).filter(|_| !self.is_random);
        if stride.is_some()
            && let Err(refusal) = options.check_memory(self.bytes_with_a_duplicate(), "watching the grid for a repeat")
        {
            // A tight budget may make a run slower, but must not make it endless.
            if is_hopeless {
                return Err(refusal);
            }
            stride = None;
        }
        options.progress().begin("advancing");
        options.progress().set_total(generations, "generations");
        self.elapsed = 0;
        let meter = Meter { progress: options.progress(), total: within_reach as f64 };
        let outcome = run_watching(self, generations, stride, meter);
        match outcome {
            Ok(()) => *generation += generations,
            Err(_) => *generation += self.elapsed,
        }
        outcome
    }
}

/// The generations between checks for a repeat, if the run is long enough for the grid to settle.
fn watching_stride(cells: usize, generations: u64, is_hopeless: bool) -> Option<u64> {
    let is_long = generations >= (cells as u64 / 4).clamp(1 << 10, 1 << 18);
    // The common periods divide these, and a large grid needs whole passes between checks.
    let stride = if cells < 1 << 20 { 24 } else { 960 };
    (is_long && cells <= MOST_WATCHED_CELLS).then_some(if is_hopeless && cells < 1 << 20 { 1 } else { stride })
}

fn run_watching(dense: &mut Dense, generations: &BigUint, stride: Option<u64>, meter: Meter<'_>) -> Result<()> {
    let period = match stride {
        Some(stride) => dense.find_cycle(stride, generations.to_u64().unwrap_or(u64::MAX), meter)?,
        None => None,
    };
    let mut left = generations - dense.elapsed();
    if let Some(period) = period {
        left %= period;
    }
    // Only a run that outlasts the machine has more left than this.
    dense.run(left.to_u64().unwrap_or(u64::MAX), meter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::grid::Grid;
    use crate::runtime::error::ErrorKind;
    use crate::runtime::progress::Progress;
    use crate::testing::{Dice, reference};

    #[test]
    fn a_jump_lands_where_stepping_would() {
        let mut dice = Dice::new(1);
        for size in [&[4, 7][..], &[5, 5], &[9, 8], &[3, 30], &[3, 2, 3], &[11]] {
            for _ in 0..6 {
                let rule = if size.len() == 2 {
                    crate::model::rule::Rule::life()
                } else {
                    dice.totalistic_rule(3usize.pow(size.len() as u32) - 1)
                };
                let mut run = vec![dice.soup(size).with_rule(rule).unwrap()];
                let transient = loop {
                    let next = reference::step(&run[run.len() - 1]);
                    if let Some(transient) = run.iter().position(|earlier| *earlier == next) {
                        break transient;
                    }
                    run.push(next);
                };
                for generations in
                    [BigUint::from(5003u32), BigUint::from(10u64.pow(18) + 1), BigUint::from(7u8).pow(99)]
                {
                    let mut grid = run[0].clone();
                    grid.advance(generations.clone(), &Options::new()).unwrap();
                    let phase = ((&generations - transient) % (run.len() - transient)).to_usize().unwrap();
                    assert_eq!((&grid, grid.generation()), (&run[transient + phase], &generations));
                }
            }
        }
    }

    #[test]
    fn an_interrupted_run_stops_at_a_whole_generation() {
        let start = Grid::random(&[200, 300], 1).unwrap().with_rule("B2/S".parse().unwrap()).unwrap();
        let (mut grid, progress) = (start.clone(), Progress::new());
        let stopped = std::thread::scope(|scope| {
            scope.spawn(|| {
                while progress.fraction().is_none_or(|fraction| fraction == 0.0) {
                    std::thread::yield_now();
                }
                progress.cancel();
            });
            grid.advance(1u64 << 32, &Options::new().with_progress(progress.clone()))
        });
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
        assert!(grid != start && grid == start.evolve(grid.generation().to_u64().unwrap()));
    }

    #[test]
    fn a_grid_over_the_memory_budget_is_refused_untouched() {
        let mut grid = Grid::random(&[1000, 1000], 1).unwrap();
        // One generation is taken in place, and needs little more than the grid's 125,000 bytes.
        for (generations, budget) in [(10u8, 200_000), (1, 130_000)] {
            let refusal = grid.advance(generations, &Options::new().with_memory(budget)).unwrap_err();
            assert_eq!(refusal.kind(), ErrorKind::TooLarge);
        }
        assert!(grid == Grid::random(&[1000, 1000], 1).unwrap());
    }

    #[test]
    fn the_number_of_threads_does_not_decide_whether_a_grid_fits_the_budget() {
        let start = Grid::random(&[3000, 3000], 1).unwrap();
        let expected = start.evolve(16);
        let run = |budget, threads| {
            let mut grid = start.clone();
            let outcome = grid.advance(16u8, &Options::new().with_memory(budget).with_threads(threads));
            assert!(outcome.is_err() || grid == expected);
            outcome.is_ok()
        };
        let (mut refused, mut enough) = (2_000_000, 4_000_000);
        while enough - refused > 1000 {
            let budget = (refused + enough) / 2;
            if run(budget, 1) { enough = budget } else { refused = budget }
        }
        assert!(run(enough, 2) && !run(refused, 2));
    }

    #[test]
    fn a_run_that_needs_a_jump_gives_the_same_cells_or_is_refused_under_any_budget() {
        let mut start = Grid::new(&[700, 700]).unwrap();
        (0..3).for_each(|x| start.set(&[5, x], true).unwrap());
        let run = |budget| {
            let mut grid = start.clone();
            grid.advance(10u64.pow(18) + 1, &Options::new().with_memory(budget)).map(|()| grid)
        };
        let outcomes: Vec<_> = (1..40).map(|step| run(step * 20_000)).collect();
        assert!(outcomes.iter().flatten().all(|grid| *grid == start.evolve(1)) && outcomes[38].is_ok());
        assert!(outcomes.iter().any(|outcome| outcome.as_ref().is_err_and(|error| error.reason().contains("repeat"))));
    }
}
