//! Tiles: work only where something happens.
//!
//! The plane is cut into square tiles, and only those with a live cell in sight exist. A tile takes
//! four generations at a step, from its own cells and a halo of its neighbours'. If a step changes
//! neither, the next would repeat it, so the tile sleeps until a neighbour disturbs it. Still lifes
//! and oscillators of period 2 or 4 therefore cost nothing.
//!
//! The tiles always stand at a whole step. The generations in between are worked out only for the
//! tiles that are looked at, and are not kept.

mod blocks;
mod folded;
mod memo;
mod queries;
mod rounds;
mod space;
mod step;
mod store;
#[cfg(test)]
mod tests;
mod window;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::engine::stepper::Stepper;
use crate::kernel::Circuit;
use crate::model::pattern::background::tables;
use crate::model::pattern::band::Band;
use crate::model::{Orientation, Pattern, Rect, Universe, View};
use crate::runtime::{Engine, Error, Limit, Options, Result};
use space::Space;
use step::Kernel;
pub(crate) use store::BUDGETED_BYTES;
use store::{Budget, Store};
use window::HALO;

/// A pattern spans at most 2^this cells, which leaves it more room than it has time to fill.
const MAX_SPAN_LEVEL: u32 = 62;
/// The clock and the progress handle are consulted after this many steps of a tile.
const STEPS_BETWEEN_CHECKS: usize = 256;

pub(crate) struct Tiles {
    store: Store,
    /// The rule and topology, with no cells.
    blank: Pattern,
    /// Whether x and y are swapped in the store, to make a tube or strip run west to east.
    flipped: bool,
    /// Where the store's cell (0, 0) lies, after any swap.
    origin: [BigInt; 2],
    generation: BigUint,
    /// How many generations that is past the store's last step.
    ahead: usize,
}

impl Tiles {
    pub(crate) fn new(pattern: &Pattern, options: &Options) -> Result<Self> {
        let budget = Budget::new(options, pattern.bytes() as u64);
        budget.check(Self::estimate(pattern))?;

        let band = Band::of(pattern.topology());
        let flipped = band.is_some_and(|band| band.axis == 0);
        let cells = if flipped { pattern.orient(Orientation::FlipDiagonal) } else { pattern.clone() };
        let (mut origin, mut space) = (origin_for(&cells)?, Space::Plane);
        if let Some(band) = band {
            (origin[1], space) = (band.start.into(), Space::Band { height: band.across as i64, wrapped: band.wraps });
        }

        let circuit = if flipped { Circuit::transposed } else { Circuit::new };
        let mut circuits = tables(pattern.rule().binary("a tile of bits")?).each_ref().map(circuit);
        circuits.rotate_left(usize::from(pattern.generation().is_odd()));
        let budget =
            if matches!(circuits, [Circuit::Life(_), Circuit::Life(_)]) { budget } else { budget.with_memos() };
        let mut store = Store::new(space, Kernel { level: options.level(), circuits }, budget);
        for (x, y, rows) in cells.tree.shifted(&origin.each_ref().map(|start| -start)).blocks()? {
            blocks::add(&mut store, [x, y], &rows)?;
        }
        store.start()?;
        let (blank, generation) = (pattern.with_cells_of(&Pattern::new()), pattern.generation().clone());
        Ok(Self { store, blank, flipped, origin, generation, ahead: 0 })
    }

    /// About how many tiles a pattern takes, and seldom more than it does.
    pub(crate) fn estimate(pattern: &Pattern) -> u64 {
        pattern.block_count().div_ceil(4)
    }

    /// How many tiles there are.
    pub(crate) fn len(&self) -> usize {
        self.store.len()
    }
}

impl Stepper for Tiles {
    fn engine(&self) -> Engine {
        Engine::Tiles
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance_to(&mut self, target: &BigUint, limit: &Limit) -> Result<()> {
        if *target <= self.generation {
            return Ok(());
        }
        let options = limit.options();
        self.store.budget.options = options.clone();
        let (start, progress) = (&self.generation - self.ahead, options.progress());
        let (steps, rest) = (target - &start).div_rem(&HALO.into());
        let steps = steps.to_u64().unwrap_or(u64::MAX);
        let (mut left, mut unchecked) = (steps, 0);
        progress.check()?;
        let outcome = rounds::run(&mut self.store, options.threads(), &mut left, |left, awake| {
            if unchecked >= STEPS_BETWEEN_CHECKS {
                if limit.is_due() {
                    return false;
                }
                progress.set_fraction(1.0 - left as f64 / steps as f64);
                unchecked = 0;
            }
            unchecked += awake;
            true
        });
        if outcome.is_ok() && (left == 0 || self.store.awake_count() == 0) {
            (self.generation, self.ahead) = (target.clone(), rest.to_usize().unwrap_or(0));
            return Ok(());
        }
        if left < steps {
            (self.generation, self.ahead) = (start + BigUint::from(steps - left) * HALO, 0);
        }
        outcome.and_then(|()| progress.check())
    }

    fn snapshot(&self) -> Result<Universe> {
        let tree = blocks::pattern_of(&self.store, self.ahead)?.tree.shifted(&self.origin);
        let tree = if self.flipped { tree.oriented(Orientation::FlipDiagonal) } else { tree };
        Ok(self.blank.with_tree(tree).with_generation(self.generation.clone()).into())
    }

    fn population(&self) -> Option<BigUint> {
        Some(queries::population(&self.store, self.ahead).into())
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        let placed = |cell: [i64; 2]| {
            let mut cell = [0, 1].map(|axis| &self.origin[axis] + cell[axis]);
            cell.rotate_left(self.flipped.into());
            cell
        };
        Some(queries::bounds(&self.store, self.ahead).map(|[start, end]| Rect::between(placed(start), placed(end))))
    }

    fn shades(&self, view: &View) -> Option<Vec<u8>> {
        let corner = [(&view.x - &self.origin[0]).to_i64()?, (&view.y - &self.origin[1]).to_i64()?];
        (!self.flipped && view.scale <= queries::MAX_SCALE)
            .then(|| queries::shades(&self.store, self.ahead, corner, view))
    }
}

/// A corner north-west of every cell. The tree's own is best, since its blocks then need no shifting.
fn origin_for(pattern: &Pattern) -> Result<[BigInt; 2]> {
    if pattern.tree.level <= MAX_SPAN_LEVEL {
        return Ok(pattern.tree.corner.clone());
    }
    let bounds = pattern.bounding_box().unwrap_or_default();
    if bounds.width.bits().max(bounds.height.bits()) > MAX_SPAN_LEVEL.into() {
        return Err(Error::too_large(format!(
            "the pattern spans over 2^{MAX_SPAN_LEVEL} cells, which is too many for tiles: use the hashlife engine"
        )));
    }
    Ok(bounds.start())
}
