//! Leaves of 4×4 cells, one byte each. Looking a cell up is slow enough that small squares are worth remembering.

use std::array;

use super::{Planes, StateLeaves};
use crate::engine::hashlife::finder::Finder;
use crate::engine::hashlife::leaves::Leaves;
use crate::engine::hashlife::store::{Squares, Stop};
use crate::kernel::Adjacent;
use crate::model::grid::states::{MAX_PLANES, add_plane};
use crate::model::pattern::tree::{EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quad};

const LEVEL: u32 = 2;
const SIDE: usize = 1 << LEVEL;
const WORDS: usize = SIDE * SIDE / 8;
/// The squares whose leaves are stepped and then looked up together.
const BATCH: usize = 32;

type Cells = [[u8; SIDE]; SIDE];
/// The rows of a square of four leaves.
type FourLeaves = [[u8; 2 * SIDE]; 2 * SIDE];

pub(super) struct Bytes {
    pub(super) rule: Adjacent,
    pub(super) planes: usize,
}

#[inline(always)]
fn joined(squares: Squares, quad: Quad) -> FourLeaves {
    let leaves: [Cells; 4] = quad.map(|id| bytemuck::cast(squares.leaf::<WORDS>(id)));
    array::from_fn(|y| bytemuck::cast([leaves[y / SIDE * 2][y % SIDE], leaves[y / SIDE * 2 + 1][y % SIDE]]))
}

impl Bytes {
    /// The middle of a window some generations on. `finish` may change each generation.
    #[inline(always)]
    fn middle_after(&self, mut window: FourLeaves, generations: u32, finish: impl Fn(&mut FourLeaves)) -> [u64; WORDS] {
        const WIDTH: usize = 2 * SIDE;
        for left in (0..generations as usize).rev() {
            // The rows that still matter are stepped as one, since what is wrong at their ends never matters.
            let start = (SIDE / 2 - left) * (WIDTH + 1);
            let (cells, end) = (window, WIDTH * WIDTH - start);
            let rows = [start - WIDTH, start, start + WIDTH].map(|at| &cells.as_flattened()[at - 1..]);
            self.rule.step_row(rows, &mut window.as_flattened_mut()[start..end]);
            finish(&mut window);
        }
        let middle: Cells = array::from_fn(|y| array::from_fn(|x| window[y + SIDE / 2][x + SIDE / 2]));
        bytemuck::cast(middle)
    }

    fn store_part(
        &self,
        finder: &mut Finder,
        planes: &Planes<Leaf>,
        level: u32,
        [x, y]: [usize; 2],
    ) -> Result<Id, Stop> {
        let side = 1 << level;
        if planes[0][y..y + side].iter().all(|row| row >> x << (LEAF_SIDE - side) == 0) {
            return Ok(EMPTY);
        }
        if level > LEVEL {
            let mut quad = [EMPTY; 4];
            for (quarter, id) in quad.iter_mut().enumerate() {
                let corner = [x + quarter % 2 * side / 2, y + quarter / 2 * side / 2];
                *id = self.store_part(finder, planes, level - 1, corner)?;
            }
            return finder.find(quad);
        }
        let mut cells = Cells::default();
        for (plane, leaf) in planes[..self.planes].iter().enumerate() {
            for (cells, row) in cells.iter_mut().zip(&leaf[y..]) {
                add_plane(cells, (row >> x).into(), plane);
            }
        }
        finder.find_leaf::<WORDS>(&bytemuck::cast(cells))
    }

    /// Draws the binary digits of a square's states, in the planes after the first.
    fn draw_digits(&self, squares: Squares, id: Id, level: u32, [x, y]: [usize; 2], planes: &mut Planes<Leaf>) {
        if id == EMPTY {
            return;
        }
        if level > LEVEL {
            let half = 1 << (level - 1);
            for (quarter, id) in squares.node(id).quad().into_iter().enumerate() {
                self.draw_digits(squares, id, level - 1, [x + quarter % 2 * half, y + quarter / 2 * half], planes);
            }
            return;
        }
        let cells: Cells = bytemuck::cast(squares.leaf::<WORDS>(id));
        for (digit, leaf) in planes[1..self.planes.max(2)].iter_mut().enumerate() {
            for (row, cells) in leaf[y..].iter_mut().zip(&cells) {
                *row |= cells.iter().rfold(0, |bits, cell| bits << 1 | u32::from(cell >> digit & 1)) << x;
            }
        }
    }
}

impl Leaves for Bytes {
    fn level(&self) -> u32 {
        LEVEL
    }

    fn step(&self, finder: &mut Finder, quads: &[Quad], generations: u32, middles: &mut Vec<Id>) -> Result<(), Stop> {
        let mut stepped = [[0; WORDS]; BATCH];
        for quads in quads.chunks(BATCH) {
            for (middle, &quad) in stepped.iter_mut().zip(quads) {
                *middle = self.middle_after(joined(finder.squares, quad), generations, |_| {});
            }
            finder.find_leaves::<WORDS, BATCH>(&stepped[..quads.len()], middles)?;
        }
        Ok(())
    }

    fn step_walled(&self, finder: &mut Finder, quad: Quad, walls: Quad, generations: u32) -> Result<Id, Stop> {
        let walls = joined(finder.squares, walls);
        let clear = |window: &mut FourLeaves| {
            window.as_flattened_mut().iter_mut().zip(walls.as_flattened()).for_each(|(cell, wall)| *cell *= 1 - wall);
        };
        finder.find_leaf(&self.middle_after(joined(finder.squares, quad), generations, clear))
    }
}

impl StateLeaves for Bytes {
    fn words(&self) -> usize {
        WORDS
    }

    fn store(&self, finder: &mut Finder, planes: &Planes<Leaf>) -> Result<Id, Stop> {
        self.store_part(finder, planes, LEAF_LEVEL, [0, 0])
    }

    fn fetch(&self, squares: Squares, id: Id) -> Planes<Leaf> {
        let mut planes = [[0; LEAF_SIDE]; MAX_PLANES];
        self.draw_digits(squares, id, LEAF_LEVEL, [0, 0], &mut planes);
        super::mark_digits(&mut planes);
        planes
    }
}
