//! The objects that stand clear of whatever is still going on in a pattern.

use hashbrown::HashMap;

use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::influence::{Label, Labels};
use crate::analysis::objects::orbit::Orbit;
use crate::analysis::objects::parts::{Parts, surroundings};
use crate::analysis::objects::split::Splitter;
use crate::analysis::objects::stepper::Time;
use crate::model::geometry;
use crate::runtime::{Limit, Options, Result};

/// The side of the squares by which objects are told from what is still going on.
pub(super) const SQUARE: i64 = 16;
/// A larger cluster is the growing part itself.
const LARGEST_CLUSTER: usize = 1 << 13;
/// The longest period that is looked for, and the work that each cluster may take for that.
const HORIZON: Time = 64;
const WORK: u64 = 1 << 13;
/// An object within about this many cells of anything unsettled is unlikely to last.
const CLEARANCE: i64 = 8;

/// The cells in each group of touching squares of this side, in row order.
pub(super) fn clusters(cells: &[Cell], side: i64) -> Vec<Vec<Cell>> {
    let square_of = |cell: &Cell| Cell::new((cell.x.div_euclid(side), cell.y.div_euclid(side)));
    let squares = cells::sorted(cells.iter().map(square_of));
    let numbers: HashMap<Cell, Label> = squares.iter().copied().zip(0..).collect();
    let mut labels = Labels::new(squares.len());
    for (number, &square) in (0..).zip(&squares) {
        for &neighbour in geometry::block().into_iter().filter_map(|offset| numbers.get(&(square + Cell::new(offset))))
        {
            labels.join(number, neighbour);
        }
    }
    let mut clusters = vec![Vec::new(); squares.len()];
    for cell in cells {
        clusters[labels.root(numbers[&square_of(cell)]) as usize].push(*cell);
    }
    clusters.retain(|cluster| !cluster.is_empty());
    clusters
}

pub(super) fn objects(
    clusters: &[Vec<Cell>],
    time: Time,
    splitter: &mut Splitter,
    options: &Options,
) -> Result<Vec<Orbit>> {
    let mut orbits = Vec::new();
    for cluster in clusters.iter().filter(|cluster| cluster.len() <= LARGEST_CLUSTER) {
        let parts = Parts::find(splitter, cluster, time, HORIZON, &mut Limit::new(options).with_work(WORK))?;
        let is_near = surroundings(&parts.unsettled, CLEARANCE);
        orbits.extend(parts.orbits.into_iter().filter(|orbit| !orbit.cells_at(time).into_iter().any(&is_near)));
    }
    splitter.objects(&orbits, options)
}
