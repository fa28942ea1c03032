//! One tile, and its step.
//!
//! A tile is 56 cells square. With a halo of 4 from its neighbours it fills a window of 64 words,
//! whose middle stays right for 4 generations while errors creep in from the rim.
//!
//! Rows 56 to 59 are the halo from the south, and rows 60 to 63 stand for -4 to -1, the halo from
//! the north.

use bytemuck::{Pod, Zeroable};

use crate::kernel::window::{Lines, next_generation_under};
use crate::kernel::{Circuit, Cpu, Level, Word, dispatch, select};

/// The cells along a tile's side.
pub(super) const SIDE: usize = 56;
/// The depth of the halo, and so the generations in a full step.
pub(super) const HALO: usize = 4;

/// The bits of a row that are the tile's own, west first.
const OWN: u64 = ((1 << SIDE) - 1) << HALO;
const WEST_COLUMNS: u64 = 0xf << HALO;
const EAST_COLUMNS: u64 = 0xf << SIDE;
/// Where the west columns lie in [`Edges::sides`].
const WEST_NIBBLES: u64 = 0xf0f0_f0f0_f0f0_f0f0;
/// The lanes of a line that are the tile's own.
const OWN_LANES: [u64; 8] = [!0, !0, !0, !0, !0, !0, !0, 0];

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

/// The cells of a tile. Between steps its halo holds nothing of use.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Window(Lines);

impl Window {
    #[inline(always)]
    fn row(&mut self, row: usize) -> &mut u64 {
        &mut self.0[row % 8][row / 8]
    }

    /// Brings to life the cells of a row whose bits are set. Bit 0 is the west; extra bits are ignored.
    pub(super) fn add(&mut self, row: usize, cells: u64) {
        *self.row(row) |= cells << HALO & OWN;
    }

    /// The rows from the north, with bit 0 in the west.
    pub(super) fn rows(&self) -> [u64; SIDE] {
        std::array::from_fn(|row| (self.0[row % 8][row / 8] & OWN) >> HALO)
    }

    fn clear(&mut self, rows: std::ops::Range<usize>) {
        rows.for_each(|row| *self.row(row) = 0);
    }

    /// Brings the southern halo up against the last row of a short tile.
    fn close_gap(&mut self, shape: Shape) {
        for row in 0..HALO {
            *self.row(usize::from(shape.height) + row) = *self.row(SIDE + row);
        }
    }

    fn clear_walls(&mut self, shape: Shape) {
        if shape.wall_above {
            *self.row(63) = 0;
        }
        if shape.wall_below {
            *self.row(shape.height.into()) = 0;
        }
    }

    /// The first and last four rows. A tube under four cells round repeats its rows to make them up.
    fn odd_caps(&mut self, shape: Shape) -> [u64; 8] {
        let height = usize::from(shape.height);
        std::array::from_fn(|cap| *self.row(if cap < HALO { cap } else { 8 * height + cap - 8 } % height) & OWN)
    }
}

/// What a tile's neighbours need of it, packed into two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Edges {
    /// The four columns at either side of line `i`, rotated left by `i` bytes.
    sides: [u64; 8],
    /// The first four rows and the last four.
    caps: [u64; 8],
}

impl Edges {
    /// A bit for each of the [`DIRECTIONS`] in which the neighbour can see a live cell.
    pub(super) fn occupied(&self) -> u8 {
        let sides = self.sides.iter().fold(0, |all, side| all | side);
        directions(sides & WEST_NIBBLES != 0, sides & !WEST_NIBBLES != 0, self.caps)
    }
}

#[inline(always)]
fn directions(west: bool, east: bool, caps: [u64; 8]) -> u8 {
    let along = |rows: u64| {
        u8::from(rows & WEST_COLUMNS != 0) | u8::from(rows != 0) << 1 | u8::from(rows & EAST_COLUMNS != 0) << 2
    };
    let (north, south) = (caps[0] | caps[1] | caps[2] | caps[3], caps[4] | caps[5] | caps[6] | caps[7]);
    along(north) | u8::from(west) << 3 | u8::from(east) << 4 | along(south) << 5
}

/// What a step did.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// Whether any cell differs.
    pub(super) changed: bool,
    /// Whether the tile was empty and still is.
    pub(super) vacant: bool,
    /// A bit for each of the [`DIRECTIONS`] in which the neighbour can see a difference.
    pub(super) disturbed: u8,
}

/// What a tile sees as it steps.
pub(super) struct Surroundings<'a> {
    pub(super) shape: Shape,
    pub(super) own: &'a Edges,
    pub(super) neighbours: [&'a Edges; 8],
}

/// The rule, ready to run.
pub(super) struct Kernel {
    pub(super) level: Level,
    /// For the first generation of a step and the second, and so on in turn.
    pub(super) circuits: [Circuit; 2],
}

impl Kernel {
    /// Advances a tile by at most [`HALO`] generations, and writes its new edges.
    pub(super) fn step(
        &self,
        generations: usize,
        around: &Surroundings,
        cells: &mut Window,
        edges: &mut Edges,
    ) -> Outcome {
        dispatch!(self.level, cpu => {
            let odd = around.shape != Shape::WHOLE;
            let mut window = with_halo(cpu, cells, around.neighbours);
            if odd {
                window.close_gap(around.shape);
            }
            for generation in 0..generations {
                next_generation_under(cpu, &self.circuits[generation % 2], &mut window.0);
                if odd {
                    window.clear_walls(around.shape);
                }
            }
            if odd {
                window.clear(around.shape.height.into()..SIDE);
            }
            keep(cpu, &mut window, around, cells, edges)
        })
    }
}

#[inline(always)]
fn rotate_left<W: Word>(word: W, bytes: usize) -> W {
    match 8 * (bytes % 8) as u32 {
        0 => word,
        bits => word.shl(bits) | word.shr(64 - bits),
    }
}

#[inline(always)]
fn with_halo<C: Cpu>(cpu: C, cells: &Window, [nw, n, ne, w, e, sw, s, se]: [&Edges; 8]) -> Window {
    let mut halo_rows = [0; 8];
    for (row, halo) in halo_rows.iter_mut().enumerate() {
        let [west, middle, east] = if row < HALO { [sw, s, se] } else { [nw, n, ne] };
        *halo = west.caps[row] >> SIDE | middle.caps[row] | east.caps[row] << SIDE;
    }
    let mut window = Window::zeroed();
    for part in 0..8 / C::LANES {
        let lane = part * C::LANES;
        let (from_west, from_east) = (cpu.load(&w.sides[lane..]), cpu.load(&e.sides[lane..]));
        let sides = select(cpu.splat(WEST_NIBBLES), rotate_left(from_east, 7), rotate_left(from_west, 1));
        for (line, halo_row) in halo_rows.into_iter().enumerate() {
            let mut rows = select(cpu.splat(OWN), cpu.load(&cells.0[line][lane..]), rotate_left(sides, 8 - line));
            if lane + C::LANES == 8 {
                rows = select(cpu.load(&OWN_LANES[lane..]), rows, cpu.splat(halo_row));
            }
            rows.store(&mut window.0[line][lane..]);
        }
    }
    window
}

/// Makes a stepped window the tile's cells, and compares it with what was there.
#[inline(always)]
fn keep<C: Cpu>(cpu: C, window: &mut Window, around: &Surroundings, cells: &mut Window, edges: &mut Edges) -> Outcome {
    let zero = cpu.splat(0);
    let (mut changes, mut side_changes, mut live) = (zero, zero, zero);
    for part in 0..8 / C::LANES {
        let lane = part * C::LANES;
        let (mut part_changes, mut part_live, mut sides) = (zero, zero, zero);
        for line in 0..8 {
            let rows = cpu.load(&window.0[line][lane..]);
            part_changes = part_changes | (rows ^ cpu.load(&cells.0[line][lane..]));
            part_live = part_live | rows;
            sides = sides | rotate_left(rows & cpu.splat(WEST_COLUMNS | EAST_COLUMNS), line);
            rows.store(&mut cells.0[line][lane..]);
        }
        let own_lanes = cpu.load(&OWN_LANES[lane..]);
        (sides & own_lanes).store(&mut edges.sides[lane..]);
        side_changes = side_changes | ((sides & own_lanes) ^ cpu.load(&around.own.sides[lane..]));
        changes = changes | (part_changes & own_lanes);
        live = live | (part_live & own_lanes);
    }
    let mut caps = [0; 8];
    for (line, cap) in caps.iter_mut().enumerate() {
        *cap = window.0[line][if line < HALO { 0 } else { 6 }] & OWN;
    }
    if around.shape != Shape::WHOLE {
        caps = window.odd_caps(around.shape);
    }
    edges.caps = caps;
    for (cap, old) in caps.iter_mut().zip(around.own.caps) {
        *cap ^= old;
    }
    let (west, east) = (side_changes & cpu.splat(WEST_NIBBLES), side_changes & cpu.splat(!WEST_NIBBLES));
    Outcome {
        changed: (changes & cpu.splat(OWN)).any(),
        vacant: !((changes | live) & cpu.splat(OWN)).any(),
        disturbed: directions(west.any(), east.any(), caps),
    }
}
