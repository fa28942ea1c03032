//! The time and memory that one attempt at a question may take.
//!
//! Passing either is an error of the kind `TooLarge`, which the question reports as "unknown".

use std::time::{Duration, Instant};

use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::memory;
use crate::runtime::options::Options;

/// Reading the clock costs as much as a step of an inner loop, so only one step in this many does.
const STEPS_BETWEEN_CHECKS: usize = 1 << 10;

#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub(super) options: &'a Options,
    started: Instant,
    allowed: Duration,
}

impl<'a> Limits<'a> {
    pub(super) fn new(allowed: Duration, options: &'a Options) -> Self {
        Self { options, started: Instant::now(), allowed }
    }

    /// The limits for a part of the work that starts now and may take at most so long.
    pub(super) fn part(&self, most: Duration) -> Self {
        Self::new(most.min(self.time_left()), self.options)
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn time_left(&self) -> Duration {
        self.allowed.saturating_sub(self.elapsed())
    }

    /// Fails if the work is cancelled or the time is up.
    pub(super) fn check(&self) -> Result<()> {
        self.options.progress().check()?;
        if self.time_left().is_zero() { Err(Error::too_large("the time ran out")) } else { Ok(()) }
    }

    /// As [`Limits::check`], for each step of an inner loop.
    #[inline]
    pub(super) fn check_at(&self, step: usize) -> Result<()> {
        if step.is_multiple_of(STEPS_BETWEEN_CHECKS) { self.check() } else { Ok(()) }
    }

    /// Fails if work that began at `since`, and has done this fraction, plainly cannot end in time.
    pub(super) fn check_pace(&self, since: Instant, fraction: f64) -> Result<()> {
        let spent = since.elapsed();
        let has_settled = spent > (self.allowed / 8).min(Duration::from_secs(2));
        if has_settled && spent.as_secs_f64() > 4.0 * fraction * self.allowed.as_secs_f64() {
            return Err(Error::too_large("it would take much longer than the time allowed"));
        }
        self.check()
    }

    pub(super) fn check_memory(&self, bytes: usize) -> Result<()> {
        // Only the size so far is known, so the message does not say what would have been enough.
        self.options.check_memory(bytes as u128, "the graph of columns").map_err(|error| {
            let budget = memory::readable(self.options.memory().into());
            error.because(format_args!("the graph of columns needs more than the {budget} of memory that may be used"))
        })
    }
}

/// Separates work that stopped at a limit, and gives its reason, from work that failed.
pub(super) fn within_limits<T>(outcome: Result<T>) -> Result<Result<T, String>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(Err(error.to_string())),
        Err(error) => Err(error),
    }
}
