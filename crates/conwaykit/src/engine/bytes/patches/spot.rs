//! Stretches of a run in which all that changes is one small spot, as under the rule of a turmite.
//!
//! The four squares round the spot are copied into one, where its changes are followed until they leave.

use hashbrown::HashMap;

use super::{Patch, Patches, side_for, square};
use crate::kernel::changes::{MOST_CHANGES, SIDE};
use crate::model::{Area, Point};
use crate::runtime::{Options, Result};

/// The most generations between looks at the clock.
const LONGEST_STRETCH: u64 = 1 << 14;

fn square_of(patch: &Patch) -> [i64; 2] {
    [patch.area.left, patch.area.top].map(|start| start.div_euclid(side_for(1)))
}

fn cells_in<'a>(area: Area, patches: impl IntoIterator<Item = &'a Patch>) -> Vec<u8> {
    let mut cells = vec![0; area.cells()];
    patches.into_iter().for_each(|patch| patch.copy_to(&mut cells, area));
    cells
}

/// The cells that differ between two generations, if they are few. Each has at most one patch in a square.
pub(super) fn changes_between(generations: [&[Patch]; 2]) -> Option<Vec<Point>> {
    let mut squares: HashMap<_, [Option<&Patch>; 2]> = HashMap::new();
    for (generation, patches) in generations.into_iter().enumerate() {
        patches.iter().for_each(|patch| squares.entry(square_of(patch)).or_default()[generation] = Some(patch));
    }
    let mut changes = Vec::new();
    for patches in squares.into_values().filter(|[old, new]| old != new) {
        let area = patches.iter().flatten().map(|patch| patch.area).reduce(Area::union)?;
        let [old, new] = patches.map(|patch| cells_in(area, patch));
        let differing = (0..old.len()).filter(|&index| old[index] != new[index]).take(MOST_CHANGES + 1);
        changes.extend(differing.map(|index| point_in(area, index)));
        if changes.len() > MOST_CHANGES {
            return None;
        }
    }
    Some(changes)
}

fn point_in(area: Area, index: usize) -> Point {
    (area.left + index as i64 % area.width, area.top + index as i64 / area.width)
}

impl Patches {
    /// Follows the last generation's changes for at most so many more, and says how many it took. That is none unless
    /// they are known, few and close together.
    pub(super) fn follow_spot(&mut self, generations: u64, options: &Options) -> Result<u64> {
        let (Some(rule), Some(changes)) = (&self.adjacent, self.changes.take()) else { return Ok(0) };
        let Some(&(x, y)) = changes.first() else { return Ok(0) };
        let side = side_for(1);
        let first = [x, y].map(|middle| (middle - side / 2).div_euclid(side));
        let area = Area { width: SIDE as i64, height: SIDE as i64, ..square(first, side) };
        let places = changes.iter().map(|&point| area.index(point).map(|index| index as u16));
        let Some(mut places) = places.collect::<Option<Vec<_>>>() else { return Ok(0) };
        options.check_memory((self.stored_cells() + 2 * area.cells()) as u128, "the pattern")?;

        let near: Vec<_> = self.patches.extract_if(.., |patch| area.contains(patch.area)).collect();
        let mut cells = cells_in(area, &near);
        let whole = cells.as_mut_array().expect("the area is a square of that side");
        let done = rule.follow_changes(whole, &mut places, generations.min(LONGEST_STRETCH));
        for [right, down] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            self.patches.extend(Patch::cut_from(&cells, area, square([first[0] + right, first[1] + down], side)));
        }
        if done > 0 && places.len() <= MOST_CHANGES {
            self.changes = Some(places.into_iter().map(|place| point_in(area, place.into())).collect());
        }
        Ok(done)
    }
}
