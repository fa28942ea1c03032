//! The cells of one tile, and what it shows to its neighbours.
//!
//! A tile is 56 cells square. With a halo of 4 from its neighbours it fills a window of 64 words,
//! whose middle stays right for 4 generations while errors creep in from the rim. Lane 0 of the
//! window's lines has the northern halo and the first four rows, and lane 7 has the last four rows
//! and the southern halo.

use bytemuck::{Pod, Zeroable};

use crate::kernel::window::Lines;
use crate::runtime::simd::{Cpu, Word, select};

/// The cells along a tile's side.
pub(super) const SIDE: usize = 56;
/// The depth of the halo, and so the generations in a full step.
pub(super) const HALO: usize = 4;

/// The bits of a row that are the tile's own, west first.
pub(super) const OWN: u64 = ((1 << SIDE) - 1) << HALO;
pub(super) const WEST_COLUMNS: u64 = 0xf << HALO;
pub(super) const EAST_COLUMNS: u64 = 0xf << SIDE;
/// Where the west columns lie in [`Edges::sides`].
const WEST_NIBBLES: u64 = 0xf0f0_f0f0_f0f0_f0f0;

/// The (x, y) steps to the neighbours. The way back from direction `d` is `7 - d`.
pub(super) const DIRECTIONS: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// How many rows a tile has, and whether walls bound it. Only tubes and strips have odd shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) height: u8,
    pub(super) wall_above: bool,
    pub(super) wall_below: bool,
}

impl Shape {
    pub(super) const WHOLE: Self = Self { height: SIDE as u8, wall_above: false, wall_below: false };
}

/// The cells of a tile. Between steps its halo is empty.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Cells(pub(super) Lines);

impl Cells {
    /// A row, counted from the top of the halo.
    #[inline(always)]
    fn word(&mut self, index: usize) -> &mut u64 {
        &mut self.0[index % 8][index / 8]
    }

    /// Brings to life the cells of a row whose bits are set. Bit 0 is the west; extra bits are ignored.
    pub(super) fn add(&mut self, row: usize, cells: u64) {
        *self.word(HALO + row) |= cells << HALO & OWN;
    }

    /// The rows from the north, with bit 0 in the west.
    pub(super) fn rows(&self) -> [u64; SIDE] {
        std::array::from_fn(|row| self.0[(HALO + row) % 8][(HALO + row) / 8] >> HALO)
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |any, row| any | row) == 0
    }

    /// Brings the southern halo up against the last row of a short tile.
    pub(super) fn close_gap(&mut self, shape: Shape) {
        for row in HALO..2 * HALO {
            *self.word(usize::from(shape.height) + row) = *self.word(SIDE + row);
        }
    }

    /// Empties the rows that a short tile lacks.
    pub(super) fn clear_gap(&mut self, shape: Shape) {
        for row in shape.height.into()..SIDE {
            *self.word(HALO + row) = 0;
        }
    }

    pub(super) fn clear_walls(&mut self, shape: Shape) {
        if shape.wall_above {
            *self.word(HALO - 1) = 0;
        }
        if shape.wall_below {
            *self.word(HALO + usize::from(shape.height)) = 0;
        }
    }

    /// The last four rows and the first four.
    #[inline(always)]
    pub(super) fn caps(&self) -> [u64; 8] {
        let mut caps = [0; 8];
        for (line, cap) in caps.iter_mut().enumerate() {
            *cap = self.0[line][if line < HALO { 7 } else { 0 }];
        }
        caps
    }

    /// The same for any shape. A tube under four cells round repeats its rows to make them up.
    pub(super) fn odd_caps(&mut self, shape: Shape) -> [u64; 8] {
        let height = usize::from(shape.height);
        std::array::from_fn(|cap| *self.word(HALO + (HALO * height + cap - HALO) % height))
    }
}

/// What a tile's neighbours need of it, packed into two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Edges {
    /// The four columns at either side of line `i`, rotated left by `i` bytes.
    pub(super) sides: [u64; 8],
    /// As [`Cells::caps`] gives them.
    pub(super) caps: [u64; 8],
}

impl Edges {
    /// A bit for each of the [`DIRECTIONS`] in which the neighbour can see a live cell.
    pub(super) fn occupied(&self) -> u8 {
        let sides = self.sides.iter().fold(0, |all, side| all | side);
        let [south, north] = either_half(self.caps);
        directions(north, [sides & WEST_NIBBLES != 0, sides & !WEST_NIBBLES != 0], south)
    }
}

/// The union of the first four rows, and that of the last four.
#[inline(always)]
pub(super) fn either_half([a, b, c, d, e, f, g, h]: [u64; 8]) -> [u64; 2] {
    [a | b | c | d, e | f | g | h]
}

/// A bit for each of the [`DIRECTIONS`] in which something is in sight, from what is along each edge.
#[inline(always)]
pub(super) fn directions(north: u64, [west, east]: [bool; 2], south: u64) -> u8 {
    let along = |rows: u64| {
        u8::from(rows & WEST_COLUMNS != 0) | u8::from(rows != 0) << 1 | u8::from(rows & EAST_COLUMNS != 0) << 2
    };
    along(north) | u8::from(west) << 3 | u8::from(east) << 4 | along(south) << 5
}

/// The cells that a tile sees of its neighbours.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Halo {
    /// The four columns beyond either side of line `i`, rotated left by `i` bytes.
    pub(super) sides: [u64; 8],
    /// The four rows above and the four below, with their corners.
    pub(super) rows: [u64; 8],
}

impl Halo {
    #[inline(always)]
    pub(super) fn of<C: Cpu>(cpu: C, [nw, n, ne, w, e, sw, s, se]: [&Edges; 8]) -> Self {
        const FROM_NORTH: [u64; 8] = [!0, !0, !0, !0, 0, 0, 0, 0];
        let mut halo = Self::zeroed();
        for part in 0..8 / C::LANES {
            let lane = part * C::LANES;
            let (from_west, from_east) = (cpu.load(&w.sides[lane..]), cpu.load(&e.sides[lane..]));
            let sides = select(cpu.splat(WEST_NIBBLES), rotate_left(from_east, 7), rotate_left(from_west, 1));
            sides.store(&mut halo.sides[lane..]);
            let (above, below) = (joined_caps(cpu, [nw, n, ne], lane), joined_caps(cpu, [sw, s, se], lane));
            select(cpu.load(&FROM_NORTH[lane..]), above, below).store(&mut halo.rows[lane..]);
        }
        halo
    }

    /// A bit for each lane of the window in which the two differ.
    #[inline(always)]
    pub(super) fn lanes_unlike<C: Cpu>(&self, cpu: C, other: &Self) -> u8 {
        let (mut sides, mut rows) = (0, 0);
        for part in 0..8 / C::LANES {
            let lane = part * C::LANES;
            sides |= (cpu.load(&self.sides[lane..]) ^ cpu.load(&other.sides[lane..])).live_lanes() << lane;
            rows |= (cpu.load(&self.rows[lane..]) ^ cpu.load(&other.rows[lane..])).live_lanes() << lane;
        }
        sides | u8::from(rows & 0x0f != 0) | u8::from(rows & 0xf0 != 0) << 7
    }
}

#[inline(always)]
fn joined_caps<C: Cpu>(cpu: C, [west, middle, east]: [&Edges; 3], lane: usize) -> C::Word {
    let (west, east) = (cpu.load(&west.caps[lane..]), cpu.load(&east.caps[lane..]));
    west.shr(SIDE as u32) | cpu.load(&middle.caps[lane..]) | east.shl(SIDE as u32)
}

#[inline(always)]
pub(super) fn rotate_left<W: Word>(word: W, bytes: usize) -> W {
    match 8 * (bytes % 8) as u32 {
        0 => word,
        bits => word.shl(bits) | word.shr(64 - bits),
    }
}
