//! A few changes in a still world, such as an ant makes, followed cell by cell.
//!
//! A cell can change only if one that it sees has just changed. So a generation looks at those cells and no others,
//! and of those only at the ones to which the change looks like one.

use std::iter::zip;

use super::adjacent::Adjacent;
use crate::model::rule::{DecisionTree, Lookup};

/// A place in a [`Square`] is a row in the high byte and a column in the low.
pub(crate) const SIDE: usize = 256;
pub(crate) type Square = [u8; SIDE * SIDE];
/// With more changes in a generation, it is quicker to step every cell.
pub(crate) const MOST_CHANGES: usize = 32;

/// From a cell to one place of its block.
fn offset_of(place: usize) -> u16 {
    ((place / 3 * SIDE + place % 3) as u16).wrapping_sub(SIDE as u16 + 1)
}

impl Adjacent {
    pub(super) fn tree(&self) -> Option<&DecisionTree> {
        let Self::Table(table) = self else { return None };
        let Lookup::DecisionTree(tree) = &table.lookup else { return None };
        Some(tree)
    }

    /// Advances a square in which only the `changed` cells differ from the generation before, and keeps that list.
    /// It gives the generations that it took, which are fewer if the changes end, grow too many or come near the edge.
    pub(crate) fn follow_changes(&self, cells: &mut Square, changed: &mut Vec<u16>, generations: u64) -> u64 {
        if let Some(tree) = self.tree() {
            match tree.order.len() {
                5 => return follow_down::<5>(tree, cells, changed, generations),
                7 => return follow_down::<7>(tree, cells, changed, generations),
                9 => return follow_down::<9>(tree, cells, changed, generations),
                _ => {}
            }
        }
        follow::<9>(
            std::array::from_fn(offset_of),
            |state| [state; 9],
            cells,
            changed,
            generations,
            |cells, place| {
                let (corner, mut next) = (usize::from(place) - SIDE - 1, [0]);
                self.step_row([0, 1, 2].map(|row| &cells[corner + row * SIDE..]), &mut next);
                next[0]
            },
        )
    }
}

fn follow_down<const LEVELS: usize>(tree: &DecisionTree, cells: &mut Square, changed: &mut Vec<u16>, most: u64) -> u64 {
    let offsets: [u16; LEVELS] = std::array::from_fn(|level| offset_of(tree.order[level]));
    let (branches, classes, root) = (&tree.branches[..], tree.classes(), tree.root);
    follow(
        offsets,
        |state| classes[usize::from(state)],
        cells,
        changed,
        most,
        |cells, place| {
            let mut node = root;
            for offset in offsets {
                node = branches[node as usize + usize::from(cells[usize::from(place.wrapping_add(offset))])];
            }
            node as u8
        },
    )
}

/// A cell sees those at the `offsets`, and a state there only as its class. No branch depends on a cell, as it could not be predicted.
#[inline(always)]
fn follow<const SEEN: usize>(
    offsets: [u16; SEEN],
    classes_of: impl Fn(u8) -> [u8; 9],
    cells: &mut Square,
    changed: &mut Vec<u16>,
    generations: u64,
    next_state: impl Fn(&Square, u16) -> u8,
) -> u64 {
    const MOST: usize = 9 * MOST_CHANGES;
    let is_inside = |place: &u16| place.to_le_bytes().iter().all(|coordinate| (2..=253).contains(coordinate));
    let (mut places, mut updates, mut stirred) = ([0; MOST], [(0, 0); MOST], [0; 9 * MOST]);
    let (mut count, mut stirred_count, mut done) = (changed.len(), SEEN * changed.len(), 0);
    places[..count].copy_from_slice(changed);
    for (stirred, place) in zip(stirred.as_chunks_mut().0, &*changed) {
        *stirred = offsets.map(|offset| place.wrapping_sub(offset));
    }
    while done < generations && (1..=MOST_CHANGES).contains(&count) && places[..count].iter().all(is_inside) {
        let mut found = 0;
        for &place in &stirred[..stirred_count] {
            let state = next_state(cells, place);
            updates[found] = (place, state);
            found += usize::from(state != cells[usize::from(place)]);
        }
        (count, stirred_count) = (0, 0);
        for &(place, new) in &updates[..found] {
            // A cell that saw two changes comes twice, and the second time it is no different.
            let old = std::mem::replace(&mut cells[usize::from(place)], new);
            places[count] = place;
            count += usize::from(old != new);
            for (offset, (old, new)) in zip(offsets, zip(classes_of(old), classes_of(new))) {
                stirred[stirred_count] = place.wrapping_sub(offset);
                stirred_count += usize::from(old != new);
            }
        }
        done += 1;
    }
    places[..count].clone_into(changed);
    done
}
