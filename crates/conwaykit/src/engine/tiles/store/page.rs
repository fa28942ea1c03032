//! The step of one page of tiles.

use super::{Id, Store, Updates};
use crate::engine::tiles::step::{PAGE, Page};
use crate::engine::tiles::step::{Part, half_for};
use crate::engine::tiles::window::{HALO, Halo, Shape};
use crate::model::grid::bits::set_bits;
use crate::runtime::simd::{Cpu, dispatch};
use crate::runtime::sync::lock;

impl Store {
    /// Steps the tiles of a page that are awake.
    pub(in crate::engine::tiles) fn step_page(&self, page: usize, updates: &mut Updates) {
        updates.woken.slots.resize(self.pages.len(), 0);
        dispatch!(self.kernel.level, cpu => self.step_page_with(cpu, page, updates));
    }

    /// It sorts the tiles first, and steps each sort in a loop of its own. With no branch to mispredict
    /// between one tile and the next, the CPU works on both at once.
    #[inline(always)]
    fn step_page_with<C: Cpu>(&self, cpu: C, page: usize, updates: &mut Updates) {
        let tiles = &mut *lock(&self.pages[page]);
        let Page { next_edges, halos, outcomes, .. } = tiles;
        let (awake, id) = (self.awake.slots[page], |slot: usize| (page * PAGE + slot) as Id);
        let (mut odd, mut halved, mut firsts) = (0, 0, [0; PAGE]);
        for slot in set_bits(awake) {
            let around = self.surroundings(id(slot));
            let halo = Halo::of(cpu, around.neighbours);
            let (first, is_enough) = half_for(outcomes[slot].changed | halo.lanes_unlike(cpu, &halos[slot]));
            (halos[slot], firsts[slot], next_edges[slot].sides) = (halo, first, around.own.sides);
            halved |= u64::from(is_enough) << slot;
            odd |= u64::from(around.shape != Shape::WHOLE) << slot;
        }
        self.kernel.step(
            cpu,
            halved & !odd,
            #[inline(always)]
            |slot| Part::Half(firsts[slot].into()),
            tiles,
            &mut updates.memo,
        );
        self.kernel.step(
            cpu,
            awake & !halved & !odd,
            #[inline(always)]
            |_| Part::Whole,
            tiles,
            &mut updates.memo,
        );
        let Page { cells, next_edges, outcomes, .. } = tiles;
        // Some CPUs cannot read a part of a vector that they have only just written.
        for slot in set_bits(awake & !odd) {
            next_edges[slot].caps = cells[slot].caps();
        }
        for slot in set_bits(odd) {
            let around = self.surroundings(id(slot));
            outcomes[slot] = self.kernel.step_by(HALO, &around, &mut cells[slot], &mut next_edges[slot]);
        }

        let (mut changed, mut disturbing) = (0, 0);
        for (slot, outcome) in outcomes.iter().enumerate() {
            changed |= u64::from(outcome.changed != 0) << slot;
            disturbing |= u64::from(outcome.disturbed != 0) << slot;
        }
        updates.woken.add(page, awake & changed);
        for slot in set_bits(awake & disturbing) {
            let (tile, disturbed) = (&self.tiles[id(slot) as usize], outcomes[slot].disturbed);
            for direction in set_bits((disturbed & tile.linked).into()) {
                updates.woken.insert(tile.neighbours[direction]);
            }
            if disturbed & !tile.linked != 0 {
                updates.spreading.push((id(slot), disturbed));
            }
        }
        for slot in set_bits(awake & !changed) {
            if cells[slot].is_empty() {
                updates.vacant.push(id(slot));
            }
        }
    }
}
