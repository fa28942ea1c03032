//! What HashLife needs to know of the cells, which is only how to step its smallest squares.

use super::finder::Finder;
use super::store::Stop;
use crate::model::pattern::tree::{Id, Quad};

/// Leaves of some size and kind, under a rule.
pub(super) trait Leaves: Send + Sync {
    /// The level of a leaf.
    fn level(&self) -> u32;

    /// Adds to `middles` the leaf in the middle of each four, after at most half as many generations as its side.
    fn step(&self, finder: &mut Finder, quads: &[Quad], generations: u32, middles: &mut Vec<Id>) -> Result<(), Stop>;

    /// The same for one square, in which the cells that are alive in `walls` are held dead.
    fn step_walled(&self, finder: &mut Finder, quad: Quad, walls: Quad, generations: u32) -> Result<Id, Stop>;
}
