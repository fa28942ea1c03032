//! Running a search.

use crate::runtime::{Limit, Options, Result};
use crate::search::{Outcome, Search, scheduler};

impl Search {
    /// Searches until the answer is known or the time is up.
    pub fn run(&self, options: &Options) -> Result<Outcome> {
        scheduler::run(self, &Limit::new(options))
    }

    /// Runs many searches side by side, and gives their outcomes in order. Each has its own timeout, from when it starts.
    /// One that fails leaves the others be, and if the work is cancelled, those that have ended keep their outcomes.
    pub fn run_each(searches: &[Self], options: &Options) -> Vec<Result<Outcome>> {
        scheduler::run_each(searches, options)
    }
}
