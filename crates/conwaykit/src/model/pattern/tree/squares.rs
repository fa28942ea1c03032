//! Trees to and from the numbered squares of a macrocell file, whose leaves are 8×8.

use std::array;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::algebra::level_to_hold;
use super::{Builder, EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Tree, side};
use crate::model::geometry::Rect;
use crate::runtime::{Error, Options, Result, memory};

/// One line of a macrocell file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Square {
    /// 8×8 cells: a byte for each row from the top, with the leftmost cell in the lowest bit.
    Leaf(u64),
    /// A square of side 2^`level`. Its quarters are numbered from 1 in the list, and 0 is empty.
    Quad { level: u32, children: [u32; 4] },
}

const SMALL_LEVEL: u32 = 3;

/// The top left cell of a file's root. Golly starts the south-east quarter at (0, 1).
fn corner_of_root(level: u32) -> [BigInt; 2] {
    [-side(level - 1), 1 - side(level - 1)]
}

/// Draws a square no larger than a leaf, with its top left cell at (`x`, `y`).
fn draw(list: &[Square], number: u32, leaf: &mut Leaf, x: usize, y: usize) {
    match number.checked_sub(1).map(|index| list[index as usize]) {
        None => {}
        Some(Square::Leaf(cells)) => {
            for (row, byte) in leaf[y..].iter_mut().zip(cells.to_le_bytes()) {
                *row |= u32::from(byte) << x;
            }
        }
        Some(Square::Quad { level, children }) => {
            let half = 1 << (level - 1);
            for (quarter, child) in children.into_iter().enumerate() {
                draw(list, child, leaf, x + quarter % 2 * half, y + quarter / 2 * half);
            }
        }
    }
}

fn leaf_of(list: &[Square], number: usize) -> Leaf {
    let mut leaf = [0; LEAF_SIDE];
    draw(list, number as u32, &mut leaf, 0, 0);
    leaf
}

struct Lister<'a> {
    tree: &'a Tree,
    list: Vec<Square>,
    numbers: HashMap<Square, u32>,
    listed: HashMap<Id, u32>,
    /// Whether the system has refused memory, which leaves the list unfinished.
    lacks_memory: bool,
}

impl Lister<'_> {
    fn number(&mut self, square: Square) -> u32 {
        if matches!(square, Square::Leaf(0) | Square::Quad { children: [0, 0, 0, 0], .. }) {
            return 0;
        }
        if self.numbers.try_reserve(1).is_err() || self.list.try_reserve(1).is_err() {
            self.lacks_memory = true;
            return 0;
        }
        *self.numbers.entry(square).or_insert_with(|| {
            self.list.push(square);
            self.list.len() as u32
        })
    }

    fn part_of_leaf(&mut self, leaf: &Leaf, level: u32, x: usize, y: usize) -> u32 {
        if level == SMALL_LEVEL {
            return self.number(Square::Leaf(u64::from_le_bytes(array::from_fn(|row| (leaf[y + row] >> x) as u8))));
        }
        let half = 1 << (level - 1);
        let part = |quarter: usize| self.part_of_leaf(leaf, level - 1, x + quarter % 2 * half, y + quarter / 2 * half);
        let children = array::from_fn(part);
        self.number(Square::Quad { level, children })
    }

    fn square(&mut self, id: Id, level: u32) -> u32 {
        if self.lacks_memory {
            return 0;
        }
        if let Some(&number) = self.listed.get(&id) {
            return number;
        }
        let number = if level == LEAF_LEVEL {
            self.part_of_leaf(self.tree.squares.leaf(id), level, 0, 0)
        } else {
            let mut children = self.tree.squares.quad(id);
            for child in &mut children {
                *child = super::descend(level, || self.square(*child, level - 1));
            }
            self.number(Square::Quad { level, children })
        };
        self.listed.insert(id, number);
        number
    }
}

impl Tree {
    /// Each quad's children must come before it and be one level lower. The last square is the root.
    pub(in crate::model::pattern) fn from_squares(list: &[Square], options: &Options) -> Result<Self> {
        let (mut builder, mut ids) = (Builder::new(), vec![EMPTY]);
        for (index, &square) in list.iter().enumerate() {
            if index % (1 << 14) == 0 {
                options.progress().check()?;
                options.check_memory(builder.bytes() as u128, "the pattern")?;
            }
            ids.push(match square {
                Square::Quad { level: LEAF_LEVEL, .. } => builder.leaf(&leaf_of(list, index + 1)),
                Square::Quad { level, children } if level > LEAF_LEVEL => {
                    builder.quad(children.map(|child| ids[child as usize]))
                }
                _ => EMPTY,
            });
        }
        let level = if let Some(&Square::Quad { level, .. }) = list.last() { level } else { SMALL_LEVEL };
        let root = if level < LEAF_LEVEL { builder.leaf(&leaf_of(list, list.len())) } else { ids[list.len()] };
        Ok(builder.finish(root, level.max(LEAF_LEVEL), corner_of_root(level)))
    }

    /// The root is the smallest that holds `bounds`, which must hold the cells.
    pub(in crate::model::pattern) fn to_squares(&self, bounds: &Rect) -> Result<Vec<Square>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        // The root is centred, so it holds the cells if it holds their image through its middle too.
        let opposite = |[x, y]: [BigInt; 2]| [-x, 2 - y];
        let centred = bounds.union(&Rect::between(opposite(bounds.end()), opposite(bounds.start())));
        let level = super::check_level(level_to_hold(&centred))?;
        // Moving onto the file's lattice builds a second tree, whose lists double as they grow.
        memory::check_available(4 * self.squares.bytes() as u128, "writing the pattern as mc")?;
        let tree = self.window(corner_of_root(level), level);
        let mut listed = HashMap::from([(EMPTY, 0)]);
        let lacks_memory = listed.try_reserve(tree.squares.counts().iter().sum()).is_err();
        let mut lister = Lister { tree: &tree, list: Vec::new(), numbers: HashMap::new(), listed, lacks_memory };
        lister.square(tree.root, level);
        if lister.lacks_memory {
            return Err(Error::too_large("cannot get the memory to write the pattern as mc: rle needs less"));
        }
        Ok(lister.list)
    }
}
