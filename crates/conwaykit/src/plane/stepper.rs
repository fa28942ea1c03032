//! What every engine of the plane needs to know of rules and topologies.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::geometry::Rect;
use crate::rule::{Rule, Table};
use crate::topology::{Edges, Topology};

/// How far `now` is on the way from `start` to `target`.
pub(crate) fn fraction(start: &BigUint, now: &BigUint, target: &BigUint) -> f64 {
    let excess = (target - start).bits().saturating_sub(64);
    let since_start = |generation: &BigUint| ((generation - start) >> excess).to_f64().unwrap_or(0.0);
    since_start(now) / since_start(target).max(1.0)
}

/// The state of the endless background at even and at odd generations.
pub(crate) fn backgrounds(rule: &Rule) -> [bool; 2] {
    let (births, survives) = (rule.table().get(0), rule.table().get(511));
    [births && survives, births]
}

/// The rule for the cells that differ from the background, at even and at odd generations. Neither
/// table gives birth in an empty block.
pub(crate) fn tables(rule: &Rule) -> [Table; 2] {
    let backgrounds = backgrounds(rule);
    [0, 1].map(|parity| {
        let flip = if backgrounds[parity] { 511 } else { 0 };
        Table::from_fn(|block| rule.table().get(block ^ flip) != backgrounds[1 - parity])
    })
}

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
