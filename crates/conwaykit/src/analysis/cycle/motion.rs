//! Whether a cycle on a torus is something that moves.
//!
//! If the cells are a shifted copy of themselves after some generations, the fewest such generations
//! divide the period. So only the period's divisors are looked at.

use crate::model::{Grid, Topology};
use crate::runtime::{Options, Result};

/// The most generations, shifts and cells that are tried.
const MAX_GENERATIONS: u64 = 1 << 24;
const MAX_SHIFTS: usize = 1 << 20;
const MAX_LOOKS: u64 = 1 << 26;

/// For a grid that is on a cycle of this period: the shortest shift, from the last axis to the first,
/// by which it soonest becomes a copy of itself, and the generations that this takes.
pub(crate) fn motion_on_torus(grid: &Grid, period: u64, options: &Options) -> Result<Option<(Vec<i64>, u64)>> {
    if grid.topology() != Topology::Torus || grid.conditions().is_some() || grid.population() == 0 {
        return Ok(None);
    }
    let (mut later, mut elapsed, mut looks_left) = (grid.clone(), 0, MAX_LOOKS);
    for generations in (1..=MAX_GENERATIONS.min(period / 2)).filter(|&divisor| period.is_multiple_of(divisor)) {
        later.advance(generations - elapsed, &options.silent())?;
        elapsed = generations;
        if later.population() != grid.population() {
            continue;
        }
        for shift in likely_shifts(grid, &later, generations) {
            if is_copy(grid, &later, &shift, &mut looks_left) {
                // What could as well be said to go the other way is only swinging to and fro.
                let opposite: Vec<i64> = shift.iter().map(|step| -step).collect();
                if is_copy(grid, &later, &opposite, &mut looks_left) {
                    break;
                }
                return Ok(Some((shift, generations)));
            }
            if looks_left == 0 {
                return Ok(None);
            }
        }
    }
    Ok(None)
}

fn live_cells(grid: &Grid) -> impl Iterator<Item = usize> {
    grid.bits().runs(0..grid.bits().len()).flatten()
}

/// The shifts, no faster than light, that take the first live cell to a later one, shortest first.
fn likely_shifts(grid: &Grid, later: &Grid, generations: u64) -> Vec<Vec<i64>> {
    let first = live_cells(grid).next().unwrap_or(0);
    let shift_to = |target: usize| {
        let (mut from, mut to, mut shift) = (first, target, Vec::new());
        for &extent in grid.size().iter().rev() {
            let forward = (to % extent + extent - from % extent) % extent;
            shift.push(if 2 * forward > extent { forward as i64 - extent as i64 } else { forward as i64 });
            (from, to) = (from / extent, to / extent);
        }
        shift
    };
    let is_possible = |shift: &Vec<i64>| shift.iter().all(|step| step.unsigned_abs() <= generations);
    let mut shifts: Vec<_> = live_cells(later).map(shift_to).filter(is_possible).take(MAX_SHIFTS).collect();
    shifts.sort_by_key(|shift| shift.iter().map(|step| step.abs()).sum::<i64>());
    shifts
}

/// Whether every live cell, once shifted, is in the same state in `later`.
fn is_copy(grid: &Grid, later: &Grid, shift: &[i64], looks_left: &mut u64) -> bool {
    live_cells(grid).all(|index| {
        *looks_left = looks_left.saturating_sub(1);
        let (mut rest, mut image, mut stride) = (index, 0, 1);
        for (&extent, &step) in grid.size().iter().rev().zip(shift) {
            image += stride * ((rest % extent) as i64 + step).rem_euclid(extent as i64) as usize;
            (rest, stride) = (rest / extent, stride * extent);
        }
        grid.planes().zip(later.planes()).all(|(ours, theirs)| ours.get(index) == theirs.get(image))
    })
}
