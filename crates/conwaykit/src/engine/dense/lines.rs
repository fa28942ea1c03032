//! One generation of a 2-D grid, a line at a time.

use std::ops::Range;
use std::sync::Arc;

use super::disturbed::frozen::{Frozen, keep_frozen};
use super::layout::Layout;
use super::ring::Ring;
use super::seam::Seam;
use crate::kernel::{Circuit, Logic, Row, Sweep, with_logic};
use crate::model::rule::Table;
use crate::runtime::simd::{Cpu, Level, Word, dispatch, select};

#[derive(Clone)]
pub(super) struct Lines {
    level: Level,
    circuit: Circuit,
    /// Takes the place of the circuit in a stack whose grids have rules of their own.
    sweep: Option<Arc<Sweep>>,
    seam: Seam,
}

impl Lines {
    pub(super) fn new(layout: &Layout, table: &Table, sweep: Option<Arc<Sweep>>) -> Self {
        // The logic takes lines for columns, so where they are rows it gets the rule transposed.
        let circuit = match Circuit::new(table) {
            life @ Circuit::Life(_) => life,
            circuit if layout.order[1] < layout.order[0] => circuit,
            _ => Circuit::transposed(table),
        };
        Self {
            level: layout.level,
            circuit,
            sweep,
            seam: Seam::new(&layout.axes[layout.order[1]], layout.level.lanes()),
        }
    }

    /// Fills in the ends of lines whose cells have just been written.
    pub(super) fn join(&self, ring: &mut Ring, slots: Range<isize>) {
        let lanes = self.level.lanes();
        dispatch!(self.level, cpu => {
            for slot in slots {
                self.seam.join(cpu, ring.slab_mut(slot), lanes);
            }
        });
    }

    /// Whether a word of a slab is so near an end of its line that [`Lines::join`] copies it.
    pub(super) fn is_joined(&self, word: usize) -> bool {
        !(2..self.seam.len - 1).contains(&(word >> self.level.lanes().trailing_zeros()))
    }

    pub(super) fn step(&self, ring: &mut Ring, slots: Range<isize>, mut frozen: Option<Frozen<'_>>) {
        let seam = &self.seam;
        if let Some(sweep) = self.sweep.as_deref() {
            return dispatch!(self.level, cpu => step(cpu, sweep, seam, ring, slots, frozen));
        }
        if let Circuit::Life(life) = self.circuit {
            if let Some(frozen) = frozen {
                return dispatch!(self.level, cpu => step_masked(cpu, life, seam, ring, slots, frozen));
            }
        } else if dispatch!(self.level, cpu => self.step_by_code(cpu, ring, &slots, &mut frozen)) {
            return;
        }
        with_logic!(&self.circuit, logic => dispatch!(self.level, cpu => step(cpu, logic, seam, ring, slots, frozen)));
    }

    /// Does nothing, and says so, unless the rule has machine code.
    #[inline(always)]
    fn step_by_code<C: Cpu>(
        &self,
        cpu: C,
        ring: &mut Ring,
        slots: &Range<isize>,
        frozen: &mut Option<Frozen<'_>>,
    ) -> bool {
        let words = slots.len() * ring.slab(0).len() / C::LANES;
        let Some(code) = self.circuit.code::<C::Word>(words) else { return false };
        ring.sweep(
            slots.clone(),
            #[inline(always)]
            |west, centre, east| {
                code.step_column(cpu.splat(0), west, centre, east);
                keep_frozen(cpu, frozen, centre, west);
                self.seam.join(cpu, west, C::LANES);
            },
        );
        true
    }
}

#[inline(always)]
fn step<C: Cpu>(
    cpu: C,
    logic: impl Logic,
    seam: &Seam,
    ring: &mut Ring,
    slots: Range<isize>,
    mut frozen: Option<Frozen<'_>>,
) {
    ring.sweep(
        slots,
        #[inline(always)]
        |west, centre, east| {
            step_line::<C, false>(cpu, logic, west, centre, east, centre);
            keep_frozen(cpu, &mut frozen, centre, west);
            seam.join(cpu, west, C::LANES);
        },
    );
}

/// The same for a rule so cheap that a second look at each line would show.
#[inline(always)]
fn step_masked<C: Cpu>(
    cpu: C,
    logic: impl Logic,
    seam: &Seam,
    ring: &mut Ring,
    slots: Range<isize>,
    mut frozen: Frozen<'_>,
) {
    ring.sweep(
        slots,
        #[inline(always)]
        |west, centre, east| {
            step_line::<C, true>(cpu, logic, west, centre, east, frozen.take());
            seam.join(cpu, west, C::LANES);
        },
    );
}

/// Overwrites `west` with the next state of `centre`. Each row is read before its cell is written.
/// If it is `MASKED`, the `frozen` cells stay as they are.
#[inline(always)]
fn step_line<C: Cpu, const MASKED: bool>(
    cpu: C,
    logic: impl Logic,
    west: &mut [u64],
    centre: &[u64],
    east: &[u64],
    frozen: &[u64],
) {
    let pair = 2 * C::LANES;
    let [mut a, mut b] = two_rows(cpu, west, centre, east);
    let (first, west) = west.split_at_mut(pair);
    let mut behind = &mut first[C::LANES..];
    let ahead = centre[pair..].chunks_exact(pair).zip(east[pair..].chunks_exact(pair));
    let masks = frozen[C::LANES..].chunks_exact(pair);
    for ((west, (centre, east)), masks) in west.chunks_exact_mut(pair).zip(ahead).zip(masks) {
        let [c, d] = two_rows(cpu, west, centre, east);
        let [mut next_b, mut next_c] = logic.next_two([a, b, c, d]);
        if MASKED {
            next_b = select(cpu.load(masks), b.cell, next_b);
            next_c = select(cpu.load(&masks[C::LANES..]), c.cell, next_c);
        }
        next_b.store(behind);
        next_c.store(west);
        (a, b, behind) = (c, d, &mut west[C::LANES..]);
    }
}

#[inline(always)]
fn two_rows<C: Cpu>(cpu: C, west: &[u64], centre: &[u64], east: &[u64]) -> [Row<C::Word>; 2] {
    let next = C::LANES;
    [
        Row::new(cpu.load(west), cpu.load(centre), cpu.load(east)),
        Row::new(cpu.load(&west[next..]), cpu.load(&centre[next..]), cpu.load(&east[next..])),
    ]
}
