//! Writing the macrocell nodes of a rule that is not two-state. They go down to 2×2 cells, which are states.

use std::io::Write;

use hashbrown::HashMap;

use super::LEAF_LEVEL;
use crate::model::grid::states::{MAX_PLANES, weight_of};
use crate::model::pattern::Square;
use crate::runtime::{Options, Result};

/// The number of one square in each plane's list.
type Numbers = [u32; MAX_PLANES];

struct Writer<'a> {
    planes: &'a [Vec<Square>],
    out: &'a mut dyn Write,
    options: &'a Options,
    /// The node for each combination of squares, and the number of each node.
    joined: HashMap<Numbers, u32>,
    written: HashMap<(u32, [u32; 4]), u32>,
}

impl Writer<'_> {
    fn node(&mut self, level: u32, children: [u32; 4]) -> Result<u32> {
        if let Some(&number) = self.written.get(&(level, children)).or((children == [0; 4]).then_some(&0)) {
            return Ok(number);
        }
        let (number, [nw, ne, sw, se]) = (self.written.len() as u32 + 1, children);
        if number.is_multiple_of(1 << 12) {
            self.options.progress().check()?;
            self.options.check_memory(128 * u128::from(number), "writing the pattern as mc")?;
        }
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.written.insert((level, children), number);
        Ok(number)
    }

    /// The part of 8×8 cells that starts at this bit. At level 0 it is a state.
    fn part(&mut self, cells: &[u64; MAX_PLANES], level: u32, bit: u32) -> Result<u32> {
        if level == 0 {
            let weights = cells.iter().enumerate().map(|(plane, cells)| (cells >> bit & 1) as u8 * weight_of(plane));
            return Ok(weights.fold(0, |state, weight| state ^ weight).into());
        }
        let mut children = [0; 4];
        for (quarter, child) in (0..).zip(&mut children) {
            *child = self.part(cells, level - 1, bit + ((quarter % 2 + quarter / 2 * 8) << (level - 1)))?;
        }
        self.node(level, children)
    }

    fn square(&mut self, numbers: Numbers, level: u32) -> Result<u32> {
        if let Some(&node) = self.joined.get(&numbers) {
            return Ok(node);
        }
        let (mut cells, mut quarters) = ([0; MAX_PLANES], [Numbers::default(); 4]);
        for (plane, (squares, number)) in self.planes.iter().zip(numbers).enumerate() {
            match number.checked_sub(1).map(|index| squares[index as usize]) {
                None => {}
                Some(Square::Leaf(bits)) => cells[plane] = bits,
                Some(Square::Quad { children, .. }) => {
                    quarters.iter_mut().zip(children).for_each(|(quarter, child)| quarter[plane] = child);
                }
            }
        }
        let node = if level == LEAF_LEVEL {
            self.part(&cells, level, 0)?
        } else {
            let mut children = [0; 4];
            for (child, quarter) in children.iter_mut().zip(quarters) {
                *child = stacker::maybe_grow(64 << 10, 2 << 20, || self.square(quarter, level - 1))?;
            }
            self.node(level, children)?
        };
        self.joined.insert(numbers, node);
        Ok(node)
    }
}

/// Each list is empty or ends in its root, and the roots are of one level.
pub(super) fn write(planes: &[Vec<Square>], out: &mut dyn Write, options: &Options) -> Result<()> {
    let Some(&Square::Quad { level, .. }) = planes[0].last() else { return Ok(()) };
    let roots = std::array::from_fn(|plane| planes.get(plane).map_or(0, |squares| squares.len() as u32));
    let joined = HashMap::from([(Numbers::default(), 0)]);
    Writer { planes, out, options, joined, written: HashMap::new() }.square(roots, level).map(drop)
}
