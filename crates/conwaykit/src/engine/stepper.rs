//! What every engine offers, whether it holds a grid or the plane.

use std::any::Any;

use num_bigint::BigUint;

use crate::model::{Pattern, Rect, Universe, View};
use crate::runtime::{Engine, Limit, Result};

/// An engine with cells loaded. It must advance them and hand them back; the rest is optional.
pub(crate) trait Stepper: Any + Send {
    /// The engine that is doing the work now.
    fn engine(&self) -> Engine;

    fn generation(&self) -> &BigUint;

    /// Advances to generation `target`. An engine of the plane stops short, with no error, soon after its time is up.
    /// However it ends, it is left at a whole generation.
    fn advance_to(&mut self, target: &BigUint, limit: &Limit) -> Result<()>;

    /// A copy of the cells.
    fn snapshot(&self) -> Result<Universe>;

    /// The same, on the plane.
    fn pattern(&self) -> Result<Pattern> {
        self.snapshot()?.to_pattern()
    }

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
}

impl dyn Stepper {
    /// The engine itself, if it is of this kind.
    pub(super) fn downcast<T: Stepper>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}
