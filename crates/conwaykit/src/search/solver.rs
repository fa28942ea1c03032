//! What the race asks of a method: work for a while, say how it stands, and carry on when asked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use crate::model::geometry::Point;
use crate::runtime::progress::Progress;

pub(super) trait Solver: Send {
    /// Looks for a pattern that it has not given before, with at most `most` cells. That bound never rises.
    fn resume(&mut self, most: u64, pause: &Pause) -> Halt;

    /// Hands part of what is left to a new solver, if it can.
    fn split(&mut self) -> Option<Box<dyn Solver>> {
        None
    }
}

pub(super) enum Halt {
    Paused,
    /// The live cells of generation 0.
    Found(Vec<Point>),
    Exhausted,
}

/// When a solver must hand its thread back.
#[derive(Clone)]
pub(super) struct Pause {
    pub(super) until: Instant,
    pub(super) deadline: Option<Instant>,
    /// Set when the work is no longer wanted.
    pub(super) dropped: Arc<AtomicBool>,
    pub(super) progress: Progress,
}

impl Pause {
    pub(super) fn is_due(&self) -> bool {
        self.is_unwanted() || Instant::now() >= self.until
    }

    /// Gives nothing if the work will never be resumed. Setting up cannot pause, so it asks only this.
    pub(super) fn carry_on(&self) -> Option<()> {
        let is_too_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if self.is_unwanted() || is_too_late { None } else { Some(()) }
    }

    fn is_unwanted(&self) -> bool {
        self.dropped.load(Relaxed) || self.progress.is_cancelled()
    }
}
