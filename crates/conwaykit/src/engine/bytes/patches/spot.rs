//! Stretches of a run in which all that changes is one small spot, as under the rule of a turmite.
//!
//! A window round the spot is copied out of the plane, and the changes are followed in it until they come near its edge.

use std::ops::Range;

use hashbrown::HashMap;

use super::jumps;
use super::{Patch, Patches, side_for, square};
use crate::kernel::changes::{LONGEST_SIDE, MOST_CHANGES, Spot};
use crate::model::{Area, Point};
use crate::runtime::{Limit, Result};

/// The least room between the changes and the edge of a new window.
const LEAST_MARGIN: i64 = 4;
/// The generations between looks at the clock, and the most between reports of progress.
const GENERATIONS_A_CHECK: u64 = 1 << 12;
const LONGEST_STRETCH: u64 = 1 << 24;
/// Whole squares may take this much, or as much as the patches do.
const MOST_WHOLE_BYTES: usize = 1 << 22;

fn square_of(patch: &Patch) -> [i64; 2] {
    [patch.area.left, patch.area.top].map(|start| start.div_euclid(side_for(1)))
}

fn cells_in(area: Area, patch: Option<&Patch>) -> Vec<u8> {
    let mut cells = vec![0; area.cells()];
    if let Some(patch) = patch {
        patch.copy_to(&mut cells, area);
    }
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

/// A window with the changes in its middle and room for them to move, unless they are too far apart.
fn window_round(changes: &[Point], least_side: usize) -> Option<Area> {
    let spot = changes.iter().map(|&(left, top)| Area { left, top, width: 1, height: 1 }).reduce(Area::union)?;
    let span = spot.width.max(spot.height);
    let side = (span.min(LONGEST_SIDE as i64) as usize * 2).next_power_of_two().clamp(least_side, LONGEST_SIDE) as i64;
    let (left, top) = (spot.left - (side - spot.width) / 2, spot.top - (side - spot.height) / 2);
    (changes.len() <= MOST_CHANGES && span + 2 * LEAST_MARGIN <= side).then_some(Area {
        left,
        top,
        width: side,
        height: side,
    })
}

/// The patches by their squares. Those that the spot has come to are whole squares, so that it can write anywhere.
struct Plane {
    tight: HashMap<[i64; 2], Patch>,
    whole: HashMap<[i64; 2], Vec<u8>>,
}

impl Plane {
    /// Hands `copy` each row of a window that lies in one square: its cells there, and those in the window.
    #[inline(always)]
    fn rows_in(&mut self, window: Area, window_cells: &mut [u8], copy: impl Fn(&mut [u8], &mut [u8])) {
        let side = side_for(1);
        let squares = |span: Range<i64>| span.start.div_euclid(side)..(span.end - 1).div_euclid(side) + 1;
        for y in squares(window.ys()) {
            for place in squares(window.xs()).map(|x| [x, y]) {
                let (area, tight) = (square(place, side), &mut self.tight);
                let cells = self.whole.entry(place).or_insert_with(|| cells_in(area, tight.remove(&place).as_ref()));
                let part = area.intersection(window);
                let start = |within: Area| ((part.top - within.top) * within.width + part.left - within.left) as usize;
                let rows = cells[start(area)..].chunks_mut(side as usize).take(part.height as usize);
                let rows = rows.zip(window_cells[start(window)..].chunks_mut(window.width as usize));
                // A copy whose length is a constant needs no call.
                match part.width as usize {
                    jumps::SIDE => rows.for_each(|(own, row)| copy(&mut own[..jumps::SIDE], &mut row[..jumps::SIDE])),
                    width => rows.for_each(|(own, row)| copy(&mut own[..width], &mut row[..width])),
                }
            }
        }
    }

    fn bytes_of_whole(&self) -> usize {
        self.whole.len() * square([0, 0], side_for(1)).cells()
    }

    fn into_patches(self) -> Vec<Patch> {
        let cut = |(place, cells): ([i64; 2], Vec<u8>)| {
            let area = square(place, side_for(1));
            Patch::cut_from(&cells, area, area)
        };
        self.whole.into_iter().filter_map(cut).chain(self.tight.into_values()).collect()
    }
}

impl Patches {
    /// Follows the last generation's changes for at most so many more, and says how many it took. That is none unless
    /// they are known, few and close together.
    pub(super) fn follow_spot(&mut self, generations: u64, limit: &Limit) -> Result<u64> {
        let (Some(rule), Some(mut changes)) = (&self.adjacent, self.changes.take()) else { return Ok(0) };
        if window_round(&changes, jumps::SIDE).is_none() {
            return Ok(0);
        }
        let (options, stored) = (limit.options(), self.stored_cells());
        options.check_memory((stored + 4 * LONGEST_SIDE * LONGEST_SIDE) as u128, "the pattern")?;
        // Whole squares are mostly empty along a thin trail, so they are cut back before they take much.
        let spare = usize::try_from(options.memory()).unwrap_or(usize::MAX).saturating_sub(stored) / 4;
        let most_whole = spare.min(stored.max(MOST_WHOLE_BYTES));
        self.jumps.keep_within(spare);

        let tight = self.patches.drain(..).map(|patch| (square_of(&patch), patch)).collect();
        let mut plane = Plane { tight, whole: HashMap::new() };
        let (mut spot, mut done, mut checked) = (Spot::new(), 0, 0);
        while let Some(window) = window_round(&changes, self.jumps.least_side()) {
            spot.resize(window.width as usize);
            plane.rows_in(window, spot.cells(), |own, row| row.copy_from_slice(own));
            spot.changed.clear();
            spot.changed.extend(changes.iter().filter_map(|&point| window.index(point)).map(|index| index as u16));
            done += self.jumps.follow(rule, &mut spot, generations - done);
            plane.rows_in(window, spot.cells(), |own, row| own.copy_from_slice(row));
            changes.clear();
            changes.extend(spot.changed.iter().map(|&place| point_in(window, place.into())));
            if done >= generations.min(LONGEST_STRETCH) || plane.bytes_of_whole() > most_whole {
                break;
            }
            if done - checked >= GENERATIONS_A_CHECK {
                checked = done;
                if limit.is_due() {
                    break;
                }
            }
        }
        self.patches = plane.into_patches();
        self.changes = Some(changes).filter(|changes| changes.len() <= MOST_CHANGES);
        Ok(done)
    }
}
