//! A tube or a strip as a square of the plane.
//!
//! A tube behaves as the plane does when it is covered with copies of it. A strip has a wall along
//! each side, in a second layer, whose cells are held dead. Both are laid out afresh for each step.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use crate::model::pattern::band::Band;
use crate::model::pattern::tree::{LEAF_LEVEL, Tree, check_level, side};
use crate::model::{Pattern, Rect};
use crate::runtime::{Options, Result};

/// The planes and the walls of a square whose middle, after so many generations, has all of the band's.
pub(super) fn laid_out(
    band: Band,
    cells: &Pattern,
    generations: &BigUint,
    options: &Options,
) -> Result<(Vec<Tree>, Tree)> {
    let bounds = cells.bounding_box().unwrap_or_default();
    let along = 1 - band.axis;
    let (mut start, mut end) = (bounds.start(), bounds.end());
    start[along] -= BigInt::from(generations.clone());
    end[along] += BigInt::from(generations.clone());
    let reach = Rect::between(start, end);
    let reach =
        if band.wraps { band.beside(&reach) } else { band.beside(&reach).intersection(&grown(&reach, generations)) };
    // A corner on the lattice of its quarters lets one step use the squares of the last.
    let quarter = check_level((&reach.width).max(&reach.height).bits().max(LEAF_LEVEL.into()) + 2)? - 2;
    let (corner, level) = (reach.start().map(|start| ((start >> quarter) - 1) << quarter), quarter + 2);
    if band.wraps {
        let tiled = cells.trees().map(|plane| repeated(plane, band.axis, band.across.into(), &corner, level, options));
        return Ok((tiled.collect::<Result<_>>()?, Tree::empty()));
    }
    let beyond = [band.start - 1, band.start + band.across as i64]
        .map(|across| if band.axis == 0 { (across, 0) } else { (0, across) });
    let walls = repeated(&Pattern::from_cells(beyond)?.tree, along, 1.into(), &corner, level, options)?;
    Ok((cells.trees().map(|plane| plane.window(corner.clone(), level)).collect(), walls))
}

fn grown(area: &Rect, by: &BigUint) -> Rect {
    let by = BigInt::from(by.clone());
    Rect::between(area.start().map(|start| start - &by), area.end().map(|end| end + &by))
}

/// A square of the plane that is covered with copies of `cells`, so far apart along an axis.
fn repeated(
    cells: &Tree,
    axis: usize,
    apart: BigInt,
    corner: &[BigInt; 2],
    level: u32,
    options: &Options,
) -> Result<Tree> {
    let along = |distance: BigInt| if axis == 0 { [distance, BigInt::ZERO] } else { [BigInt::ZERO, distance] };
    // The cells lie within one copy's distance of 0, so the first copy ends before the corner.
    let first = (corner[axis].div_floor(&apart) - 1) * &apart;
    let (mut copies, mut length) = (cells.shifted(&along(first)), apart.clone());
    while length < side(level) + 3 * &apart {
        options.progress().check()?;
        options.check_memory(8 * copies.squares.bytes() as u128, "the pattern with its copies round the tube")?;
        copies = copies.merged(&copies.shifted(&along(length.clone())), |ours, theirs| ours | theirs)?;
        length <<= 1;
    }
    Ok(copies.window(corner.clone(), level))
}
