//! Undo and redo.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use conwaykit::{Rect, Universe};

use super::selection::Lifted;
use super::timeline::{self, Timeline};
use crate::protocol::About;

const MOST_STEPS: usize = 200;

/// All that an undo brings back, apart from the cells.
#[derive(Clone)]
pub(crate) struct Scene {
    /// Tells one opened pattern from another.
    pub(crate) document: u64,
    pub(crate) about: Arc<About>,
    /// Tells one `about` from another.
    pub(crate) described: u64,
    pub(crate) timeline: Timeline,
    pub(crate) selection: Option<Rect>,
    /// The selected cells, if they have been pasted, moved or turned, and what lies under them.
    pub(crate) lifted: Option<Arc<Lifted>>,
    /// The place on each axis before the two on show.
    pub(crate) slice: Vec<usize>,
}

impl Scene {
    /// Lets lifted cells join the rest. Their outline goes too, since it would soon cut through them.
    pub(crate) fn land(&mut self) {
        if self.lifted.take().is_some() {
            self.selection = None;
        }
    }
}

#[derive(Clone)]
pub(crate) struct Moment {
    pub(crate) cells: Arc<Universe>,
    pub(crate) scene: Scene,
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub(crate) struct History {
    /// For each direction, the moments that lie that way, nearest first.
    moments: [VecDeque<Moment>; 2],
}

impl History {
    /// Keeps a moment that is about to be changed, and forgets the oldest beyond `budget` bytes.
    pub(crate) fn record(&mut self, moment: Moment, budget: u64) {
        let [past, future] = &mut self.moments;
        future.clear();
        past.push_front(moment);
        past.truncate(MOST_STEPS);
        let mut counted = HashSet::new();
        let mut total = 0;
        let mut affordable = 0;
        for Moment { cells, scene } in past.iter() {
            // Moments share cells, which count only once.
            for held in scene.timeline.held().chain([cells]) {
                if counted.insert(Arc::as_ptr(held)) {
                    total += timeline::bytes(held);
                }
            }
            total += scene.lifted.as_ref().map_or(0, |lifted| lifted.bytes());
            if total > budget {
                break;
            }
            affordable += 1;
        }
        past.truncate(affordable.max(1));
    }

    pub(crate) fn nearest(&self, direction: Direction) -> Option<&Moment> {
        self.moments[direction as usize].front()
    }

    /// Notes that the nearest moment in `direction` has taken the place of `left`.
    pub(crate) fn travel(&mut self, direction: Direction, left: Moment) {
        self.moments[direction as usize].pop_front();
        self.moments[1 - direction as usize].push_front(left);
    }
}
