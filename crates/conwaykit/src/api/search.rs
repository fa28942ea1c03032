//! Running a search.

use crate::runtime::{Limit, Options, Result};
use crate::search::{Outcome, Search, scheduler};

impl Search {
    /// Searches until the answer is known or the time is up.
    pub fn run(&self, options: &Options) -> Result<Outcome> {
        scheduler::run(self, &Limit::new(options))
    }
}
