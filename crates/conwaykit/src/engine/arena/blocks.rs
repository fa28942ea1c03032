//! Sets of blocks. A block is 8×8 cells, and the arena keeps track of activity block by block.

use crate::model::grid::bits::set_bits;
use crate::runtime::simd::{Cpu, Word};

/// One bit for each block of a row of the arena, the leftmost lowest.
pub(super) type BlockRow = u64;

/// The cells along the side of a block.
pub(super) const BLOCK: usize = 8;
/// The blocks along the side of the arena.
pub(super) const BLOCKS: usize = BlockRow::BITS as usize;

/// The blocks of the rim, in which unknown ships are learnt.
pub(super) const RIM: usize = 6;

/// The place of a window's top left block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Corner {
    pub(super) x: usize,
    pub(super) y: usize,
}

/// A set within a square of 8×8: bit `8y + x` stands for column x of row y. The members are the
/// blocks of a window, or else the cells of a small object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Square(pub(super) u64);

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

impl Square {
    /// All but the outer ring.
    pub(super) const CORE: Self = Self(0x007e_7e7e_7e7e_7e00);
    /// The same for a window of four rows.
    pub(super) const SHORT_CORE: Self = Self(0x007e_7e00);

    pub(super) fn single(x: usize, y: usize) -> Self {
        Self(1 << (8 * y + x))
    }

    /// The first eight of some rows, from a column on.
    #[inline(always)]
    pub(super) fn of_rows(rows: &[u64], left: usize) -> Self {
        let rows = &rows[..8];
        Self(u64::from_le_bytes(std::array::from_fn(|y| (rows[y] >> left) as u8)))
    }

    /// The blocks of a window that hold a set bit, from each row of blocks with its eight rows ORed together.
    #[inline(always)]
    pub(super) fn of_blocks<C: Cpu>(cpu: C, rows: &[u64; 8]) -> Self {
        let mut square = 0;
        for part in 0..8 / C::LANES {
            let lane = part * C::LANES;
            square |= cpu.load(&rows[lane..]).live_bytes() << (8 * lane);
        }
        Self(square)
    }

    pub(super) fn row(self, y: usize) -> u8 {
        (self.0 >> (8 * y)) as u8
    }

    /// A bit for each row that has a member.
    #[inline(always)]
    pub(super) fn rows(self) -> u64 {
        self.0.live_bytes()
    }

    /// A bit for each column that has a member.
    #[inline(always)]
    pub(super) fn columns(self) -> u64 {
        [32, 16, 8].iter().fold(self.0, |any, half| any | any >> half) & 0xff
    }

    /// A hash of where these blocks of a window lie in the arena, whichever window holds them.
    #[inline(always)]
    pub(super) fn hash_at(self, corner: Corner) -> u64 {
        let first = self.0.trailing_zeros() as usize % 64;
        let place = (corner.y + first / 8) * BLOCKS + corner.x + first % 8;
        (self.0 >> first).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_mul(2 * place as u64 + 1)
    }

    pub(super) fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// For each row of blocks in a window, the cells of a row that lie in these blocks.
    #[inline(always)]
    pub(super) fn cells(self) -> [u64; 8] {
        self.0.to_le_bytes().map(|row| cells_of(row.into()))
    }

    /// The (x, y) of each member, in row order.
    pub(super) fn members(self) -> impl Iterator<Item = (usize, usize)> {
        set_bits(self.0).map(|place| (place % 8, place / 8))
    }

    /// The members and their neighbours.
    #[inline(always)]
    pub(super) fn grown(self) -> Self {
        let wide = self.0 | (self.0 << 1 & !FIRST_COLUMN) | (self.0 >> 1 & !LAST_COLUMN);
        Self(wide | wide << 8 | wide >> 8)
    }

    /// The members that are joined to `seed` by sides or corners.
    #[inline(always)]
    pub(super) fn island_of(self, seed: Self) -> Self {
        let mut island = seed;
        loop {
            let larger = Self(island.grown().0 & self.0);
            if larger == island {
                return island;
            }
            island = larger;
        }
    }
}

/// The cells of a window's row that lie in some of its eight blocks.
#[inline(always)]
pub(super) fn cells_of(blocks: u64) -> u64 {
    // Each byte keeps its own bit of the blocks, and is then filled if that is set.
    let own_bits = blocks.wrapping_mul(FIRST_COLUMN) & 0x8040_2010_0804_0201;
    (((own_bits + !LAST_COLUMN) & LAST_COLUMN) >> 7) * 0xff
}

/// A set of the arena's blocks.
pub(super) struct BlockMap {
    /// There are spare rows, so that a window may hang over the bottom.
    pub(super) rows: [BlockRow; BLOCKS + 24],
    /// A bit for each row that has a member.
    pub(super) used: BlockRow,
    /// The same for the columns.
    pub(super) columns: BlockRow,
}

impl Default for BlockMap {
    fn default() -> Self {
        Self { rows: [0; BLOCKS + 24], used: 0, columns: 0 }
    }
}

impl BlockMap {
    /// Adds some blocks of a window, both as a square and as for [`Square::of_blocks`].
    #[inline(always)]
    pub(super) fn add<C: Cpu>(&mut self, cpu: C, corner: Corner, blocks: Square, cells: &[u64; 8]) {
        let (x, y) = (corner.x % BLOCKS, corner.y % BLOCKS);
        for part in 0..8 / C::LANES {
            let lane = part * C::LANES;
            let (rows, cells) = (&mut self.rows[y + lane..], cpu.load(&cells[lane..]));
            (cpu.load(rows) | cells.live_bytes_in_lanes().shl(x as u32)).store(rows);
        }
        self.used |= blocks.rows() << y;
        self.columns |= blocks.columns() << x;
    }

    pub(super) fn remove(&mut self, corner: Corner, blocks: Square) {
        for (index, row) in self.rows[corner.y..corner.y + 8].iter_mut().enumerate() {
            *row &= !(BlockRow::from(blocks.row(index)) << corner.x);
            self.used &= !(BlockRow::from(*row == 0) << index << corner.y);
        }
        self.columns = set_bits(self.used).fold(0, |any, y| any | self.rows[y]);
    }

    /// The members within a window.
    pub(super) fn square(&self, corner: Corner) -> Square {
        Square::of_rows(&self.rows[corner.y..], corner.x)
    }

    /// Whether it has a block in these columns of these rows, both ranges with their ends.
    #[inline(always)]
    pub(super) fn has_any(&self, [left, right]: [usize; 2], [top, bottom]: [usize; 2]) -> bool {
        let any = self.rows[top..=bottom].iter().fold(0, |any, row| any | row);
        any & span(left, right) != 0
    }

    pub(super) fn add_rectangle(&mut self, [left, right]: [usize; 2], [top, bottom]: [usize; 2]) {
        for row in &mut self.rows[top..=bottom] {
            *row |= span(left, right);
        }
        self.used |= span(top, bottom);
        self.columns |= span(left, right);
    }

    /// The (x, y) of each member that is less than `margin` from the arena's edge.
    pub(super) fn near_edge(&self, margin: usize) -> Vec<[usize; 2]> {
        let mut blocks = Vec::new();
        for y in set_bits(self.used) {
            let inner = if (margin..BLOCKS - margin).contains(&y) { span(margin, BLOCKS - margin - 1) } else { 0 };
            blocks.extend(set_bits(self.rows[y] & !inner).map(|x| [x, y]));
        }
        blocks
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        for y in sixteens(self.used) {
            self.rows[y..y + 16].fill(0);
        }
        (self.used, self.columns) = (0, 0);
    }
}

/// The starts of the fewest runs of sixteen places that hold all of a word's set bits.
#[inline(always)]
pub(super) fn sixteens(mut rest: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= !(0xffff << place);
        Some(place)
    })
}

/// The bits from `first` to `last`.
#[inline(always)]
pub(super) fn span(first: usize, last: usize) -> BlockRow {
    BlockRow::MAX << first & BlockRow::MAX >> (BLOCKS - 1 - last)
}

/// The rows and the columns of blocks in which a cell may ever have been alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Reach {
    rows: BlockRow,
    columns: BlockRow,
}

impl Reach {
    pub(super) fn add_rectangle(&mut self, [left, right]: [usize; 2], [top, bottom]: [usize; 2]) {
        self.columns |= span(left, right);
        self.rows |= span(top, bottom);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, columns: BlockRow, rows: BlockRow) {
        self.columns |= columns;
        self.rows |= rows;
    }

    pub(super) fn add_window(&mut self, corner: Corner, blocks: Square) {
        self.add(blocks.columns() << corner.x, blocks.rows() << corner.y);
    }

    pub(super) fn is_empty(self) -> bool {
        self.rows == 0
    }

    /// Whether it has a block that is less than `margin` from the arena's edge.
    #[inline(always)]
    pub(super) fn is_near_edge(self, margin: usize) -> bool {
        (self.rows | self.columns) & !span(margin, BLOCKS - margin - 1) != 0
    }

    /// The first and the last column, and the first and the last row. It must not be empty.
    #[inline(always)]
    pub(super) fn bounds(self) -> [[usize; 2]; 2] {
        let ends = |bits: BlockRow| [bits.trailing_zeros() as usize, bits.ilog2() as usize];
        [ends(self.columns), ends(self.rows)]
    }
}
