//! Cutting and padding a grid, and the room that it takes along the axes that grow.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Grid, bits, cell_count};
use crate::model::boundary::Boundary;
use crate::model::topology::Topology;
use crate::runtime::{Error, Options, Result};

/// The coordinates along each axis of a block, which may reach outside a grid.
pub(crate) type Frame = Vec<Range<isize>>;

impl Grid {
    /// The extent of each axis after so many generations. Only one that [grows](Boundary::Grow) changes.
    pub fn size_after(&self, generations: &BigUint) -> Result<Vec<usize>> {
        Ok(self.frame_after(generations)?.iter().map(Range::len).collect())
    }

    /// Where the grid will lie after so many generations.
    pub(crate) fn frame_after(&self, generations: &BigUint) -> Result<Frame> {
        let margin = (generations * self.rule.range()).to_isize().filter(|&margin| margin < isize::MAX / 4);
        let along = |(axis, &extent): (usize, &usize)| match (self.topology.boundary(axis), margin) {
            (Some(Boundary::Grow), Some(margin)) => Ok(-margin..extent as isize + margin),
            (Some(Boundary::Grow), None) => Err(Error::too_large("the grid would grow past any memory: use the plane")),
            _ => Ok(0..extent as isize),
        };
        self.size.iter().enumerate().map(along).collect()
    }

    /// Refuses a frame if so many `grids` of its size would not fit the budget with room to advance.
    pub(crate) fn check_frame(&self, frame: &[Range<isize>], grids: usize, options: &Options) -> Result<()> {
        let size: Vec<_> = frame.iter().map(Range::len).collect();
        let bits = (cell_count(&size)? as u128).saturating_mul((grids * self.planes().count()) as u128);
        options.check_memory(bits / 2, format_args!("growing to {}", super::size_text(&size)))
    }

    /// The cells within a frame. They keep their frozen cells and chances, but no edge grows.
    pub(crate) fn framed(&self, frame: &[Range<isize>]) -> Result<Self> {
        let size: Vec<_> = frame.iter().map(Range::len).collect();
        self.framed_as(self, frame, &size)?.with_topology(self.topology.stopped())
    }

    /// The same for grids like `like`, which lie end to end in this one and in the result, whose `size` is given.
    pub(crate) fn framed_as(&self, like: &Self, frame: &[Range<isize>], size: &[usize]) -> Result<Self> {
        let mut framed = Self::new(size)?.with_rule(self.rule.clone())?.with_generation(self.generation.clone());
        for_each_run(&like.size, frame, self.bits.len() / like.bits.len(), |start, at, count| {
            let planes = self.planes().zip(framed.planes_mut());
            planes.for_each(|(from, to)| bits::copy(from.words(), start, to.words_mut(), at, count));
        });
        if let Some(conditions) = self.conditions() {
            let frozen = conditions.frozen().map(|mask| mask.framed_as(like, frame, size)).transpose()?;
            framed.conditions = Some(Arc::new(conditions.within(like, frame, frozen)));
        }
        Ok(framed)
    }

    /// The grid at the size that it will have after so many generations, and keeps until then.
    pub(crate) fn with_room_for(&self, generations: &BigUint, options: &Options) -> Result<Self> {
        let frame = self.frame_after(generations)?;
        self.check_frame(&frame, 1, options)?;
        self.framed(&frame)
    }

    /// A grid that was [framed](Grid::framed) evenly, with the edges that it had.
    pub(crate) fn growing_again(mut self, topology: Topology) -> Self {
        self.topology = topology;
        if let Some(mut conditions) = self.conditions.take() {
            Arc::make_mut(&mut conditions).tidy(&self);
            self.conditions = Some(conditions);
        }
        self
    }
}

/// Calls `copy` for each run of cells that is in both a frame and one of so many grids: with its start among the
/// grids, its start among the frames, and its length.
pub(super) fn for_each_run(
    size: &[usize],
    frame: &[Range<isize>],
    grids: usize,
    mut copy: impl FnMut(usize, usize, usize),
) {
    fn descend(size: &[usize], frame: &[Range<isize>], at: [usize; 2], copy: &mut impl FnMut(usize, usize, usize)) {
        let shared = frame[0].start.max(0)..frame[0].end.min(size[0] as isize);
        let inner = |x: isize| [at[0] * size[0] + x as usize, at[1] * frame[0].len() + (x - frame[0].start) as usize];
        if size.len() > 1 {
            shared.for_each(|x| descend(&size[1..], &frame[1..], inner(x), copy));
        } else if !shared.is_empty() {
            let [from, to] = inner(shared.start);
            copy(from, to, shared.len());
        }
    }
    let is_whole = |(&extent, range): (&usize, &Range<isize>)| *range == (0..extent as isize);
    if size.iter().zip(frame).all(is_whole) {
        return copy(0, 0, grids * size.iter().product::<usize>());
    }
    (0..grids).for_each(|grid| descend(size, frame, [grid; 2], &mut copy));
}
