//! What a cell sees around it.

use super::Grid;
use crate::Topology;

impl Grid {
    /// Whether the cell seen at `offset` from `place` is alive. Each entry of `offset` is -1, 0 or 1.
    pub(crate) fn seen_from(&self, place: &[usize], offset: &[i8]) -> bool {
        let moved = |axis: usize| place[axis] as i64 + i64::from(offset[axis]);
        let index = match self.size[..] {
            [rows, columns] => self.topology.seen_at([rows, columns], moved(0), moved(1)).map(|[y, x]| y * columns + x),
            _ => self.size.iter().enumerate().try_fold(0, |index, (axis, &extent)| {
                let wrapped = moved(axis).rem_euclid(extent as i64);
                (wrapped == moved(axis) || self.topology == Topology::Torus)
                    .then_some(index * extent + wrapped as usize)
            }),
        };
        index.is_some_and(|index| self.bits.get(index))
    }
}
