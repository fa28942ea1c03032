//! A few changes in a still world, such as an ant makes, followed cell by cell.
//!
//! A cell can change only if one that it sees has just changed. So a generation looks at those cells and no others,
//! and of those only at the ones to which the change looks like one.

use std::iter::zip;

use super::adjacent::Adjacent;
use crate::model::rule::{DecisionTree, Lookup};

/// The side of the largest square, in which a `u16` can still number the cells.
pub(crate) const LONGEST_SIDE: usize = 256;
/// With more changes in a generation, it is quicker to step every cell.
pub(crate) const MOST_CHANGES: usize = 32;

/// A square of cells, and the places in it that the last generation changed.
pub(crate) struct Spot {
    /// A power of two.
    side: usize,
    /// The cells come first, in reading order. There is room for every `u16`, which spares the bounds checks.
    room: Box<Room>,
    pub(crate) changed: Vec<u16>,
}

type Room = [u8; LONGEST_SIDE * LONGEST_SIDE];

impl Spot {
    pub(crate) fn new() -> Self {
        Self { side: LONGEST_SIDE, room: bytemuck::zeroed_box(), changed: Vec::new() }
    }

    /// Gives it another side, after which its cells must be filled in.
    pub(crate) fn resize(&mut self, side: usize) {
        self.side = side;
    }

    #[inline]
    pub(crate) fn cells(&mut self) -> &mut [u8] {
        &mut self.room[..self.side * self.side]
    }

    #[inline]
    pub(crate) fn can_be_followed(&self) -> bool {
        can_follow(self.side, &self.changed)
    }
}

/// Whether there are a few changes, and every cell that sees one sees only cells of the square.
#[inline(always)]
fn can_follow(side: usize, changed: &[u16]) -> bool {
    let is_inside = |&place: &u16| {
        let (x, y) = (usize::from(place) & (side - 1), usize::from(place) >> side.trailing_zeros());
        x.wrapping_sub(2).max(y.wrapping_sub(2)) < side - 4
    };
    (1..=MOST_CHANGES).contains(&changed.len()) && changed.iter().all(is_inside)
}

/// From a cell to one place of its block.
fn offset_of(place: usize, side: usize) -> u16 {
    ((place / 3 * side + place % 3) as u16).wrapping_sub(side as u16 + 1)
}

impl Adjacent {
    pub(super) fn tree(&self) -> Option<&DecisionTree> {
        let Self::Table(table) = self else { return None };
        let Lookup::DecisionTree(tree) = &table.lookup else { return None };
        Some(tree)
    }

    /// Advances a spot, and keeps its list of changes.
    /// It gives the generations that it took, which are fewer if the changes end, grow too many or come near the edge.
    pub(crate) fn follow_changes(&self, spot: &mut Spot, generations: u64) -> u64 {
        if let Some(tree) = self.tree() {
            match tree.order.len() {
                5 => return follow_down::<5>(tree, spot, generations),
                7 => return follow_down::<7>(tree, spot, generations),
                9 => return follow_down::<9>(tree, spot, generations),
                _ => {}
            }
        }
        let side = spot.side;
        follow::<9>(
            std::array::from_fn(|place| offset_of(place, side)),
            |state| [state; 9],
            spot,
            generations,
            |cells, place| {
                let (corner, mut next) = (usize::from(place) - side - 1, [0]);
                self.step_row([0, 1, 2].map(|row| &cells[corner + row * side..]), &mut next);
                next[0]
            },
        )
    }
}

fn follow_down<const LEVELS: usize>(tree: &DecisionTree, spot: &mut Spot, most: u64) -> u64 {
    let offsets: [u16; LEVELS] = std::array::from_fn(|level| offset_of(tree.order[level], spot.side));
    let (branches, classes, root) = (&tree.branches[..], tree.classes(), tree.root);
    follow(
        offsets,
        |state| classes[usize::from(state)],
        spot,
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
    Spot { side, room: cells, changed }: &mut Spot,
    generations: u64,
    next_state: impl Fn(&Room, u16) -> u8,
) -> u64 {
    const MOST: usize = 9 * MOST_CHANGES;
    let (side, cells) = (*side, &mut **cells);
    let (mut places, mut updates, mut stirred) = ([0; MOST], [[0; 2]; MOST], [0; 9 * MOST]);
    let (mut count, mut stirred_count, mut done) = (changed.len(), SEEN * changed.len(), 0);
    places[..count].copy_from_slice(changed);
    for (stirred, place) in zip(stirred.as_chunks_mut().0, &*changed) {
        *stirred = offsets.map(|offset| place.wrapping_sub(offset));
    }
    while done < generations && can_follow(side, &places[..count]) {
        let mut found = 0;
        for &place in &stirred[..stirred_count] {
            let state = next_state(cells, place);
            updates[found] = [place, state.into()];
            found += usize::from(state != cells[usize::from(place)]);
        }
        (count, stirred_count) = (0, 0);
        for (place, new) in updates[..found].iter().map(|&[place, new]| (place, new as u8)) {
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
