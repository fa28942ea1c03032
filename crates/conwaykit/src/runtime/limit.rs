//! When a piece of work must stop: at a deadline, after so many steps, when it is cancelled, or when it is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::error::{Error, ErrorKind, Result};
use super::options::Options;

/// Reading the clock costs as much as a step of an inner loop, so only one step in this many does.
const STEPS_BETWEEN_CHECKS: usize = 1 << 10;

/// How far some work may go. Work that can be resumed asks [`Limit::is_due`] and pauses; other work
/// calls [`Limit::check`] and fails.
#[derive(Clone, Debug, Default)]
pub(crate) struct Limit {
    options: Options,
    deadline: Option<Instant>,
    /// Stops this piece of the work and no other.
    stop: Option<Arc<AtomicBool>>,
    /// The work that is left, if that is limited. Unlike time, it gives the same answer on every machine.
    work: Option<u64>,
}

impl Limit {
    /// No limit but the memory budget and the cancelling that the options bring.
    pub(crate) fn new(options: &Options) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// The limit for a part of the work that starts now and may take at most so long.
    pub(crate) fn within(&self, time: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(time)].into_iter().flatten().min();
        Self { deadline, ..self.clone() }
    }

    /// Runs work that takes no limit, and cancels it once this one is due.
    pub(crate) fn cancel_when_due<T>(self, work: impl FnOnce(&Options) -> T) -> T {
        let options = self.options.clone();
        options.progress().standing_in(move || self.is_due(), |part| work(&options.clone().with_progress(part)))
    }

    /// The same limit for a part of the work that reports no progress of its own.
    pub(crate) fn silent(&self) -> Self {
        Self { options: self.options.silent(), ..self.clone() }
    }

    /// The same limit for a part of the work that also ends when `stop` is set.
    pub(crate) fn with_stop(&self, stop: Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop), ..self.clone() }
    }

    /// The same limit for a part of the work that has its own allowance, counted in cells times generations.
    pub(crate) fn with_work(&self, work: u64) -> Self {
        Self { work: Some(work), ..self.clone() }
    }

    pub(crate) fn work_left(&self) -> u64 {
        self.work.unwrap_or(u64::MAX)
    }

    pub(crate) fn spend(&mut self, work: u64) {
        self.work = self.work.map(|left| left.saturating_sub(work));
    }

    /// Spends the work of one step on so many cells, and says whether there was enough. It fails as [`Limit::check`] does.
    pub(crate) fn pay(&mut self, cells: usize) -> Result<bool> {
        self.check()?;
        self.spend(cells as u64 + 1);
        Ok(self.work_left() > 0)
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// It is [`Duration::MAX`] if there is no deadline.
    pub(crate) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    fn is_stopped(&self) -> bool {
        self.options.progress().is_cancelled() || self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
    }

    /// Whether the work is stopped or the time is up.
    pub(crate) fn is_due(&self) -> bool {
        self.is_stopped() || self.time_left().is_zero()
    }

    /// Fails as `Interrupted` if the work is stopped, and as `TimedOut` if the time is up.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_stopped() {
            return Err(Error::interrupted());
        }
        if self.time_left().is_zero() { Err(Error::timed_out("the time ran out")) } else { Ok(()) }
    }

    /// As [`Limit::check`], for each step of an inner loop.
    #[inline]
    pub(crate) fn check_at(&self, step: usize) -> Result<()> {
        if step.is_multiple_of(STEPS_BETWEEN_CHECKS) { self.check() } else { Ok(()) }
    }

    /// As [`Limit::check`], and also fails if work that began at `since`, and has done this fraction,
    /// plainly cannot end in time.
    pub(crate) fn check_pace(&self, since: Instant, fraction: f64) -> Result<()> {
        let spent = since.elapsed();
        let allowed = spent.saturating_add(self.time_left());
        let has_settled = spent > (allowed / 8).min(Duration::from_secs(2));
        if has_settled && spent.as_secs_f64() > 4.0 * fraction * allowed.as_secs_f64() {
            return Err(Error::timed_out("it would take much longer than the time allowed"));
        }
        self.check()
    }
}

/// Whether work failed only for want of time or room, so that another method may still succeed.
pub(crate) fn ran_out(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_never_outlasts_the_whole_and_tells_why_it_ends() {
        let endless = Limit::new(&Options::new()).within(Duration::MAX);
        assert!(endless.check().is_ok());
        let late = endless.within(Duration::ZERO).within(Duration::from_secs(60));
        assert_eq!(late.check().unwrap_err().kind(), ErrorKind::TimedOut);
        let stopped = endless.with_stop(Arc::new(AtomicBool::new(true)));
        assert_eq!(stopped.check().unwrap_err().kind(), ErrorKind::Interrupted);
        assert!(stopped.is_due() && !endless.is_due());
    }
}
