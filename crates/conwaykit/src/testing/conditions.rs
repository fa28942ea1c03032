//! The cell-by-cell stepper for edges that grow, frozen cells and chance.

use super::{Dice, states};
use crate::engine::disturbance::chance::{Chance, Run};
use crate::engine::disturbance::{ENDLESS, NOISE, UPDATE};
use crate::model::grid::conditions::Conditions;
use crate::model::{Boundary, Family, Grid};
use crate::runtime::simd::Level;

/// The cells of `grid` within a border, which is as wide as `margins` says, as a torus.
fn bordered(grid: &Grid, margins: &[usize]) -> Grid {
    let size: Vec<_> = grid.size().iter().zip(margins).map(|(extent, margin)| extent + 2 * margin).collect();
    let mut wider = Grid::new(&size).unwrap().with_rule(grid.rule().clone()).unwrap();
    for (index, place) in grid.places().enumerate() {
        let moved = (0..size.len()).fold(0, |moved, axis| moved * size[axis] + place[axis] + margins[axis]);
        wider.set_state_at(moved, grid.state_at(index));
    }
    wider
}

/// A finite grid one generation later, under any rule, edges and conditions. It is the `number`-th of a stack.
pub(crate) fn step(grid: &Grid, number: u64) -> Grid {
    let (topology, axes) = (grid.topology(), 0..grid.size().len());
    let grows = |axis| topology.boundary(axis) == Some(Boundary::Grow);
    let margins: Vec<_> = axes.clone().map(|axis| if grows(axis) { grid.rule().range() } else { 0 }).collect();
    let before = bordered(grid, &margins).with_topology(topology).unwrap().with_generation(grid.generation().clone());
    let mut after = states::step(&before);
    let Some(conditions) = grid.conditions() else { return after };

    let frozen = conditions.frozen().map(|mask| bordered(mask, &margins));
    let [noise, update] = [(conditions.noise(), NOISE), (conditions.update(), UPDATE)]
        .map(|(probability, kind)| Chance::new(probability, conditions.seed(), kind));
    for (index, place) in before.places().enumerate() {
        let first = axes.clone().fold(number, |number, axis| {
            let (at, extent) = (place[axis] as u64, before.size()[axis] as u64);
            let (at, extent) = if grows(axis) { (at + ENDLESS / 2 - extent / 2, ENDLESS) } else { (at, extent) };
            number.wrapping_mul(extent).wrapping_add(at)
        });
        let strikes = |chance: &Chance| {
            let mut word = [0];
            chance.mark(grid.generation().try_into().unwrap(), &[Run { first, length: 1 }], Level::Portable, &mut word);
            word[0] == 1
        };
        let mut state = if conditions.update() == 1.0 || strikes(&update) { &after } else { &before }.state_at(index);
        if conditions.noise() > 0.0 && strikes(&noise) {
            let is_dead = state == 0 || (matches!(grid.rule().family(), Family::History(_)) && state % 2 == 0);
            state = is_dead.into();
        }
        let is_frozen = frozen.as_ref().is_some_and(|mask| mask.bits().get(index));
        after.set_state_at(index, if is_frozen { before.state_at(index) } else { state });
    }
    let conditions = frozen.map_or(conditions.clone(), |mask| conditions.clone().with_frozen(mask));
    after.with_conditions(conditions).unwrap()
}

impl Dice {
    /// Any mix of a mask of this size, rare or common noise, and update.
    pub(crate) fn conditions(&mut self, size: &[usize]) -> Conditions {
        let (noise, update) =
            (self.pick(&[0.0, 0.0, 0.001, 0.007, 0.2]), self.pick(&[1.0, 1.0, 1.0, 1.0, 0.5, 0.005, 0.9]));
        let conditions = Conditions::new().with_noise(noise).with_update(update).with_seed(self.word());
        if self.below(2) == 0 { conditions } else { conditions.with_frozen(self.soup(size)) }
    }
}
