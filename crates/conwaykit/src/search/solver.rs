//! What the race asks of a method: work for a while, say how it stands, and carry on when asked.

use crate::model::Point;
use crate::runtime::Limit;

pub(super) trait Solver: Send {
    /// Looks for a pattern that it has not given before, with at most `most` cells, or for the closest, with at most so
    /// many wrong. That bound never rises. It pauses when the limit is due.
    fn resume(&mut self, most: u64, limit: &Limit) -> Halt;

    /// Hands part of what is left to a new solver, if it can.
    fn split(&mut self) -> Option<Box<dyn Solver>> {
        None
    }
}

pub(super) enum Halt {
    Paused,
    /// The live cells of generation 0.
    Found(Vec<Point>),
    /// There is no other pattern.
    Exhausted,
    /// It has nothing more to give, and has proved nothing.
    Spent,
}
