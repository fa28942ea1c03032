//! The part of the plane that a tube or a strip has.

use num_bigint::BigInt;

use crate::model::geometry::Rect;
use crate::model::topology::{Edges, Topology};

/// The cells that exist on a tube or a strip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    /// The axis that ends: 0 for x, 1 for y.
    pub(crate) axis: usize,
    /// The first coordinate along it.
    pub(crate) start: i64,
    pub(crate) across: usize,
    /// Whether the two edges are joined. If not, the cells beyond them are the background.
    pub(crate) wraps: bool,
}

impl Band {
    pub(crate) fn of(topology: Topology) -> Option<Self> {
        let (Topology::Tube { edges, across } | Topology::Strip { edges, across }) = topology else { return None };
        let (axis, wraps) = (usize::from(edges == Edges::TopBottom), matches!(topology, Topology::Tube { .. }));
        Some(Self { axis, start: -((across / 2) as i64), across, wraps })
    }

    /// The stretch of the band that is as long as `area`.
    pub(crate) fn beside(self, area: &Rect) -> Rect {
        let (mut start, mut end) = (area.start(), area.end());
        (start[self.axis], end[self.axis]) = (self.start.into(), BigInt::from(self.start) + self.across);
        Rect::between(start, end)
    }

    /// An (x, y) that goes this far across the band.
    pub(crate) fn crossing(self, distance: impl Into<BigInt>) -> [BigInt; 2] {
        let mut offset = <[BigInt; 2]>::default();
        offset[self.axis] = distance.into();
        offset
    }
}
