//! One generation of a 64×64 square, which both engines of the plane step.
//!
//! The rows are dealt out to eight lines like cards: row `r` is lane `r / 8` of line `r % 8`. The
//! rows above and below a whole line are then simply the lines before and after it. Errors creep in
//! from the left and the right at a cell a generation, and the top joins the bottom.

use super::{Circuit, Cpu, Logic, Row, Word, with_logic};

pub(crate) type Lines = [[u64; 8]; 8];

#[inline(always)]
fn row_of<W: Word>(cells: W) -> Row<W> {
    Row::new(cells.shl(1), cells, cells.shr(1))
}

/// [`next_generation`] in the way that is quickest for a rule.
#[inline(always)]
pub(crate) fn next_generation_under<C: Cpu>(cpu: C, circuit: &Circuit, lines: &mut Lines) {
    #[cfg(target_arch = "x86_64")]
    if let (Circuit::Blocks(blocks), Some(avx512)) = (circuit, cpu.avx512()) {
        return blocks.lookup.next_generation(avx512, lines);
    }
    with_logic!(circuit, logic => next_generation(cpu, logic, lines));
}

#[inline(always)]
pub(crate) fn next_generation<C: Cpu>(cpu: C, logic: impl Logic, lines: &mut Lines) {
    let (first, last) = (lines[0], lines[7]);
    for part in 0..8 / C::LANES {
        let lane = part * C::LANES;
        let above = cpu.load(&last[lane..]).lanes_up(cpu.load(&last[(lane + 8 - C::LANES) % 8..]));
        let below = cpu.load(&first[lane..]).lanes_down(cpu.load(&first[(lane + C::LANES) % 8..]));
        let (mut a, mut b) = (row_of(above), row_of(cpu.load(&first[lane..])));
        for line in [0, 2, 4, 6] {
            let c = row_of(cpu.load(&lines[line + 1][lane..]));
            let d = row_of(if line == 6 { below } else { cpu.load(&lines[line + 2][lane..]) });
            let [upper, lower] = logic.next_two([a, b, c, d]);
            upper.store(&mut lines[line][lane..]);
            lower.store(&mut lines[line + 1][lane..]);
            (a, b) = (c, d);
        }
    }
}
