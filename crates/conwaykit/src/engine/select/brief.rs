//! Whether a few generations of a pattern are quicker in a box round its cells than in an engine of the plane.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::dense::Rows;
use crate::model::{Pattern, Rect, Topology};
use crate::runtime::{Engine, Options, Result};

/// The box may have so many cells for each byte in which the pattern is stored. Most of a sparser one would be empty.
const CELLS_A_BYTE: usize = 32;
/// The box round a deeper tree is surely too large.
const DEEPEST: u32 = 20;

/// The pattern so many generations later, unless an engine had better be loaded.
pub(crate) fn advanced_in_a_box(
    pattern: &Pattern,
    generations: &BigUint,
    options: &Options,
) -> Result<Option<Pattern>> {
    let Some(steps @ 1..) = generations.to_u8() else { return Ok(None) };
    let Some((area, rows)) = box_for(pattern, steps, options) else { return Ok(None) };
    let mut grid = pattern.to_grid(&area, options)?;
    rows.advance(&mut grid, steps.into(), options)?;
    let [x, y] = area.middle();
    let later = pattern.with_cells_of(&Pattern::from_grid(&grid)?.shift(x, y));
    Ok(Some(later.with_generation(pattern.generation() + steps)))
}

/// All that the cells can reach, and what steps it.
fn box_for(pattern: &Pattern, steps: u8, options: &Options) -> Option<(Rect, Rows)> {
    let is_plain = pattern.topology() == Topology::Plane && !pattern.rule().has_b0() && !pattern.rule().hides_marks();
    if options.engine() != Engine::Auto || !is_plain || pattern.tree.level > DEEPEST {
        return None;
    }
    let Rect { x, y, width, height } = pattern.bounding_box()?;
    // A box of one word would be another engine's.
    let size = [height.to_usize()?, width.to_usize()?].map(|extent| (extent + 2 * usize::from(steps)).max(9));
    let cells = size[0].checked_mul(size[1]).filter(|&cells| cells <= CELLS_A_BYTE * pattern.bytes())?;
    // Each plane takes a bit a cell, and its copies and the new pattern a few times that.
    options.check_memory(cells as u128 * pattern.trees().count() as u128 + (1 << 16), "the box").ok()?;
    let rows = Rows::suiting(&size, Topology::Box, pattern.rule(), cells, steps.into())?;
    Some((Rect::new(x - steps, y - steps, size[1], size[0]), rows))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn a_box_gives_the_cells_that_tiles_give() {
        let (mut dice, mut boxed) = (Dice::new(1), [0; 2]);
        for _ in 0..120 {
            let (size, steps) = ([dice.pick(&[1, 3, 40]), dice.pick(&[2, 9, 70])], dice.pick(&[1u8, 2, 7]));
            let rules = [dice.any_rule(), dice.generations_rule()];
            let rule = dice.pick(&rules);
            let soup = Pattern::from_grid(&dice.state_soup(&size, &rule)).unwrap();
            let mut expected = soup.shift(dice.below(99), -(1i128 << dice.below(90))).with_generation(4u8);
            let Some(found) = advanced_in_a_box(&expected, &steps.into(), &Options::new()).unwrap() else { continue };
            expected.advance(steps, &Options::new().with_engine(Engine::Tiles)).unwrap();
            assert_eq!((&found, found.generation()), (&expected, expected.generation()));
            boxed[usize::from(rule.states() > 2)] += 1;
        }
        assert!(boxed.iter().all(|&count| count > 15), "{boxed:?}");
    }
}
