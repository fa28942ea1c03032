//! Wolfram's 256 rules, on a row of cells that are one bit each.
//!
//! One generation shifts every word both ways, which costs several times what the rule does. So for many generations a
//! window of 512 cells is dealt out to eight words, like cards. A cell's neighbours are then the same bit of other words,
//! and only two of the eight are shifted. The window stays in registers throughout, and loses a cell at each end in each
//! generation. Every lane of a vector has a window of its own.

use crate::runtime::simd::{Cpu, MAX_LANES, Word, add_product, transpose_fields};

/// The most generations that [`Elementary::step_many`] takes, which spoil a word at each end of a window.
pub(crate) const MOST_GENERATIONS: u32 = 64;
/// The words of a window that are kept.
const KEPT: usize = 6;
/// Rows are stepped in whole numbers of so many words.
pub(crate) const BLOCK: usize = KEPT * MAX_LANES;

#[derive(Clone, Copy)]
pub(crate) struct Elementary {
    number: u8,
    /// The rule as an exclusive-or of products: all ones for each set of the left, middle and right cell that is in it.
    products: [u64; 8],
}

impl Elementary {
    pub(crate) fn new(number: u8) -> Self {
        let has = |set: u8| (0..8).filter(|part| part & !set == 0 && number >> part & 1 == 1).count() % 2 == 1;
        Self { number, products: std::array::from_fn(|set| if has(set as u8) { !0 } else { 0 }) }
    }

    #[inline(always)]
    fn next<W: Word>(&self, left: W, middle: W, right: W) -> W {
        let mut sums = [left; 4];
        for (sum, [without, with]) in sums.iter_mut().zip(self.products.as_chunks().0) {
            *sum = add_product(left.filled(*without), left.filled(*with), right);
        }
        add_product(add_product(sums[0], sums[1], middle), add_product(sums[2], sums[3], middle), left)
    }

    /// Writes so many `words` of the next generation, or a few more. In both rows the cells start at the second word.
    #[inline(always)]
    pub(crate) fn step<C: Cpu>(&self, cpu: C, from: &[u64], to: &mut [u64], words: usize) {
        for at in (0..words).step_by(C::LANES) {
            let from = &from[at..at + C::LANES + 2];
            let (before, cells, after) = (cpu.load(from), cpu.load(&from[1..]), cpu.load(&from[2..]));
            self.next(cells.shl(1) | before.shr(63), cells, cells.shr(1) | after.shl(63)).store(&mut to[at + 1..]);
        }
    }

    /// The same for several generations. So many cells at each end come out wrong.
    #[inline(always)]
    pub(crate) fn step_many<C: Cpu>(&self, cpu: C, from: &[u64], to: &mut [u64], words: usize, generations: u32) {
        for at in (0..words).step_by(KEPT * C::LANES) {
            let (from, mut window) = (&from[at..at + KEPT * C::LANES + 2], [cpu.splat(0); 8]);
            for (index, word) in window.iter_mut().enumerate() {
                let mut lanes = [0; MAX_LANES];
                for lane in 0..C::LANES {
                    lanes[lane] = from[KEPT * lane + index];
                }
                *word = cpu.load(&lanes);
            }
            Word::transpose_bytes(&mut window);
            transpose_fields(&mut window, 1);
            window = self.run(cpu, window, generations);
            transpose_fields(&mut window, 1);
            Word::transpose_bytes(&mut window);
            let to = &mut to[at + 1..][..KEPT * C::LANES];
            for index in 0..KEPT {
                let mut lanes = [0; MAX_LANES];
                (window[index].shr(64 - generations) | window[index + 1].shl(generations - 1).shl(1)).store(&mut lanes);
                for lane in 0..C::LANES {
                    to[KEPT * lane + index] = lanes[lane];
                }
            }
        }
    }

    #[inline(always)]
    fn run<C: Cpu>(&self, cpu: C, mut window: [C::Word; 8], generations: u32) -> [C::Word; 8] {
        if const { C::Word::HAS_TERNARY } {
            let loops: &[Loop<C>; 256] =
                const { &seq_macro::seq!(NUMBER in 0..=255 { [#(run_by_ternary::<C, NUMBER>,)*] }) };
            loops[usize::from(self.number)](cpu, &mut window, generations);
            return window;
        }
        for _ in 0..generations {
            let words = with_two_more(window);
            for index in 0..8 {
                window[index] = self.next(words[index], words[index + 1], words[index + 2]);
            }
        }
        window
    }
}

/// A cell's next state takes the place of its left neighbour, so the cells drift back by one in each generation.
#[inline(always)]
fn with_two_more<W: Word>([a, b, c, d, e, f, g, h]: [W; 8]) -> [W; 10] {
    [a, b, c, d, e, f, g, h, a.shr(1), b.shr(1)]
}

type Loop<C> = fn(C, &mut [<C as Cpu>::Word; 8], u32);

/// The rule is one instruction, so there is a loop for each.
fn run_by_ternary<C: Cpu, const NUMBER: i32>(cpu: C, window: &mut [C::Word; 8], generations: u32) {
    cpu.run(
        #[inline(always)]
        || {
            let mut next = *window;
            for _ in 0..generations {
                let words = with_two_more(next);
                for index in 0..8 {
                    next[index] = C::Word::ternary::<NUMBER>(words[index], words[index + 1], words[index + 2]);
                }
            }
            *window = next;
        },
    );
}
