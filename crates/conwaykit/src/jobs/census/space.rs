//! A small grid as a wiring diagram, which makes every topology the same to the rest of the census.

use std::ops::Range;

use crate::kernel::{Circuit, Logic, Row, with_logic};
use crate::model::Topology;
use crate::model::grid::bits::low_bits;
use crate::model::rule::Table;

/// Stands for the cell seen beyond a dead border.
pub(super) const DEAD: u8 = 64;

/// Eight ways to copy cells, applied to a state at once by looking up each group of four cells.
pub(super) struct Copies(Vec<[[u64; 8]; 16]>);

impl Copies {
    /// `source(copy, cell)` is the cell from which `cell` is taken, or [`DEAD`].
    pub(super) fn new(cells: usize, source: impl Fn(usize, usize) -> u8) -> Self {
        let mut nibbles = vec![[[0; 8]; 16]; cells.div_ceil(4)];
        for copy in 0..8 {
            for cell in 0..cells {
                let source = usize::from(source(copy, cell));
                let values = nibbles.get_mut(source / 4).into_iter().flatten().enumerate();
                for (value, copies) in values {
                    copies[copy] |= (value as u64 >> (source % 4) & 1) << cell;
                }
            }
        }
        Self(nibbles)
    }

    #[inline]
    pub(super) fn of(&self, mut state: u64) -> [u64; 8] {
        let mut copies = [0; 8];
        for values in &self.0 {
            let moved = &values[state as usize & 15];
            copies = std::array::from_fn(|copy| copies[copy] | moved[copy]);
            state >>= 4;
        }
        copies
    }
}

/// More than the largest frame has, which is 66×3. It also sets one set of planes half a
/// page from the next, so that the CPU does not mistake a load from one for a store to the other.
pub(super) const SLOTS: usize = 224;

/// The grid with a border all round, numbered down each column in turn. Those numbers are called slots.
pub(super) struct Frame {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) is_torus: bool,
    /// Each slot of the border that shows a cell, with that cell's slot. The others stay dead.
    pub(super) border: Vec<[u8; 2]>,
    /// The slot of each bit of a state. The bits beyond the last cell share one outside the frame.
    slots: [u8; 64],
}

impl Frame {
    fn new(size @ [rows, columns]: [usize; 2], topology: Topology) -> Self {
        let slot = |y: i64, x: i64| ((x + 1) * (rows as i64 + 2) + y + 1) as u8;
        let (mut slots, mut border) = ([SLOTS as u8 - 1; 64], Vec::new());
        for x in -1..=columns as i64 {
            for y in -1..=rows as i64 {
                let Some([row, column]) = topology.seen_at(size, y, x) else { continue };
                let seen = slot(row as i64, column as i64);
                slots[row * columns + column] = seen;
                if seen != slot(y, x) {
                    border.push([slot(y, x), seen]);
                }
            }
        }
        Self { rows, columns, is_torus: topology == Topology::Torus, border, slots }
    }

    #[inline(always)]
    pub(super) fn slot(&self, cell: usize) -> usize {
        self.slots[cell].into()
    }

    /// The slots of each byte of a state that has any cell.
    #[inline(always)]
    pub(super) fn bytes(&self) -> &[[u8; 8]] {
        &self.slots.as_chunks().0[..(self.rows * self.columns).div_ceil(8)]
    }

    /// The slots of each column's cells.
    #[inline(always)]
    pub(super) fn columns(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rows, pitch) = (self.rows, self.rows + 2);
        (1..self.columns + 1).map(move |x| x * pitch + 1..x * pitch + 1 + rows)
    }
}

/// Who sees whom, and the rule that they follow.
pub(super) struct Space {
    pub(super) size: [usize; 2],
    pub(super) cells: usize,
    pub(super) circuit: Circuit,
    pub(super) frame: Frame,
    /// Whether the empty grid stays empty.
    pub(super) keeps_empty: bool,
    /// For each column, the rows of three cells that are seen from above its top to below its bottom.
    triples: Vec<[u8; 3]>,
    table: Table,
    neighbours: Copies,
}

impl Space {
    pub(super) fn new(size @ [rows, columns]: [usize; 2], topology: Topology, table: Table) -> Self {
        let cells = rows * columns;
        let seen = |y, x| topology.seen_at(size, y, x).map_or(DEAD, |[y, x]| (y * columns + x) as u8);
        let column = |x| (-1..=rows as i64).map(move |y| [seen(y, x - 1), seen(y, x), seen(y, x + 1)]);
        let triples: Vec<_> = (0..columns as i64).flat_map(column).collect();
        let neighbours = Copies::new(cells, |copy, cell| block(&triples, size, cell)[copy + usize::from(copy >= 4)]);
        Self {
            size,
            cells,
            circuit: Circuit::new(&table),
            frame: Frame::new(size, topology),
            keeps_empty: !table.get(0),
            triples,
            table,
            neighbours,
        }
    }

    /// The nine cells that `cell` sees, in reading order.
    pub(super) fn block(&self, cell: usize) -> &[u8] {
        block(&self.triples, self.size, cell)
    }

    /// Whether `cell` is alive after `state`.
    pub(super) fn lives(&self, cell: usize, state: u64) -> bool {
        let alive = |&seen: &u8| usize::from(seen != DEAD && state >> seen & 1 == 1);
        self.table.get(self.block(cell).iter().fold(0, |index, seen| 2 * index + alive(seen)))
    }

    /// The successor of one state.
    #[inline]
    pub(super) fn step(&self, state: u64) -> u64 {
        let [nw, n, ne, w, e, sw, s, se] = self.neighbours.of(state);
        let (above, middle, below) = (Row::new(nw, n, ne), Row::new(w, state, e), Row::new(sw, s, se));
        with_logic!(&self.circuit, logic => logic.next(above, middle, below)) & low_bits(self.cells)
    }
}

fn block(triples: &[[u8; 3]], [rows, columns]: [usize; 2], cell: usize) -> &[u8] {
    triples[cell % columns * (rows + 2) + cell / columns..][..3].as_flattened()
}

/// The places of the set bits, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros();
        bits &= bits - 1;
        place as usize
    })
}
