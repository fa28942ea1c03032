//! What every engine offers, whether it holds a grid or the plane.

use std::time::Instant;

use num_bigint::BigUint;

use crate::engine::hashlife::Samples;
use crate::model::geometry::{Rect, View};
use crate::model::universe::Universe;
use crate::runtime::error::Result;
use crate::runtime::options::{Engine, Options};

/// When an engine of the plane stops short of its target, with no error, so that another can have a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pause {
    pub(crate) deadline: Option<Instant>,
    pub(crate) bytes: Option<u64>,
}

/// An engine with cells loaded. It must advance them and hand them back; the rest is optional.
pub(crate) trait Stepper: Send {
    /// The engine that is doing the work now.
    fn engine(&self) -> Engine;

    fn generation(&self) -> &BigUint;

    /// Advances to generation `target`. If it fails or pauses, it is left at a whole generation.
    fn advance_to(&mut self, target: &BigUint, pause: Pause, options: &Options) -> Result<()>;

    /// A copy of the cells.
    fn snapshot(&self) -> Result<Universe>;

    /// The population, if that is cheaper to find than a snapshot.
    fn population(&self) -> Option<BigUint> {
        None
    }

    /// The bounding box, if that is cheaper to find than a snapshot.
    fn bounding_box(&self) -> Option<Option<Rect>> {
        None
    }

    /// A picture, if that is cheaper to draw than a snapshot.
    fn shades(&self, _view: &View) -> Option<Vec<u8>> {
        None
    }

    /// About how many tiles the cells take, if that is known without a snapshot.
    fn tiles(&self) -> Option<u64> {
        None
    }

    /// The generations that it will try to take in its next leap.
    fn next_leap(&self) -> BigUint {
        1u8.into()
    }

    /// How much of its work since this was last asked went on streams that pass each other, if it looks.
    fn take_samples(&mut self) -> Samples {
        Samples::default()
    }

    /// Tells it how the caller uses it, which only the choice among engines needs to know.
    fn inform(&mut self, _usage: Usage<'_>) {}
}

/// What is known of the caller's job when it asks for a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage<'a> {
    /// The generation at which the job ends, if the caller has said.
    pub(crate) end: Option<&'a BigUint>,
    /// The seconds that have gone on looking at the cells since the last step.
    pub(crate) looking: f64,
}
