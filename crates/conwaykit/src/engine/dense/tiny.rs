//! A 2-D torus or box that fits one word, where setting up vectors would cost more than the work.

use crate::kernel::{Circuit, Logic, Row, with_logic};
use crate::model::grid::bits::low_bits;
use crate::model::{Binary, Grid, Topology};

#[derive(Clone)]
pub(crate) struct Tiny {
    pub(super) cells: u64,
    circuit: Circuit,
    all: u64,
    /// All ones on a torus, and zero in a box.
    wraps: u64,
    rows: Shifts,
    columns: Shifts,
}

/// The bits from one place on an axis to the next, the bits from the first to the last, and the cells at the first.
#[derive(Clone, Copy)]
struct Shifts {
    step: u32,
    span: u32,
    first: u64,
}

impl Shifts {
    /// The cells before and after each cell. Bits outside the grid are left as they fall.
    #[inline(always)]
    fn neighbours(self, cells: u64, wraps: u64) -> [u64; 2] {
        let Self { step, span, first } = self;
        let last = first << span;
        [
            cells.unbounded_shl(step) & !first | cells >> span & first & wraps,
            cells.unbounded_shr(step) & !last | cells << span & last & wraps,
        ]
    }
}

impl Tiny {
    pub(crate) fn new(grid: &Grid, rule: &Binary) -> Option<Self> {
        let (&[rows, columns], &[cells]) = (grid.size(), grid.bits().words()) else { return None };
        let wraps = match grid.topology() {
            Topology::Torus => !0,
            Topology::Box => 0,
            _ => return None,
        };
        let all = low_bits(rows * columns);
        Some(Self {
            cells,
            circuit: Circuit::new(rule.table()),
            all,
            wraps,
            rows: Shifts { step: columns as u32, span: ((rows - 1) * columns) as u32, first: low_bits(columns) },
            columns: Shifts { step: 1, span: columns as u32 - 1, first: all / low_bits(columns) },
        })
    }

    pub(super) fn advance(&mut self, generations: u64) {
        self.cells =
            with_logic!(&self.circuit, logic => (0..generations).fold(self.cells, |cells, _| self.next(logic, cells)));
    }

    #[inline(always)]
    fn next(&self, logic: impl Logic, cells: u64) -> u64 {
        let row = |cells: u64| {
            let [west, east] = self.columns.neighbours(cells, self.wraps);
            Row::new(west, cells, east)
        };
        let [above, below] = self.rows.neighbours(cells, self.wraps);
        logic.next(row(above), row(cells), row(below)) & self.all
    }
}
