//! Annealing a start by the cells that it really gets wrong.
//!
//! A move picks a few cells that lie close together, and tries every way to set them: one in each bit of a vector. The
//! kernel runs them all at once, on only those cells whose past differs among them.

use rand_mt::Mt64;

use super::field::{Field, Layer};
use super::{below, uniform};
use crate::kernel::{Circuit, Logic, Row, with_logic};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, dispatch};

const MOVES_A_BATCH: usize = 64;

/// The cells of a generation. Each has the number of its word, which is 0 or 1 except during a move.
type Slots = Vec<u32>;

pub(super) struct Polish {
    /// Generation 0, and all that truly follow.
    run: Vec<Slots>,
    pub(super) wrong: u64,
    circuit: Circuit,
    /// The cells that were wrong not long ago.
    faults: Vec<usize>,
    /// The generation, the cell and the old state of each cell that differs among the tries of a move.
    varying: Vec<(usize, usize, u32)>,
    /// The last visit to each cell.
    visits: Vec<u64>,
    visit: u64,
    moves: usize,
}

impl Polish {
    pub(super) fn new(field: &Field, start: &Layer) -> Self {
        let layers = std::iter::successors(Some(start.clone()), |layer| Some(field.step(layer)));
        Self {
            run: layers.take(field.layers() + 1).map(|layer| layer.into_iter().map(u32::from).collect()).collect(),
            wrong: field.wrong(start),
            circuit: Circuit::new(&field.rule),
            faults: Vec::new(),
            varying: Vec::new(),
            visits: vec![0; field.cells()],
            visit: 0,
            moves: 0,
        }
    }

    pub(super) fn start(&self) -> Layer {
        self.run[0].iter().map(|&cell| cell as u8).collect()
    }

    /// Makes some moves. One that gets n more cells wrong than the best try is e^(n / `temperature`) times less likely.
    pub(super) fn anneal(&mut self, field: &Field, temperature: f64, dice: &mut Mt64, level: Level) {
        if self.moves >= self.faults.len() {
            let end = &self.run[field.layers()];
            self.faults = (0..field.cells()).filter(|&cell| field.is_wrong(cell, end[cell] == 1)).collect();
            self.moves = 0;
        }
        let circuit = self.circuit.clone();
        with_logic!(&circuit, logic => dispatch!(level, cpu => self.batch(cpu, logic, field, temperature, dice)));
        self.moves += MOVES_A_BATCH;
    }

    #[inline(always)]
    fn batch<C: Cpu>(&mut self, cpu: C, logic: impl Logic, field: &Field, temperature: f64, dice: &mut Mt64) {
        let mut words = Vec::new();
        for _ in 0..MOVES_A_BATCH {
            if self.wrong == 0 {
                return;
            }
            words.clear();
            words.extend([cpu.splat(0), cpu.splat(!0)]);
            let cells = self.choose_cells(field, (64 * C::LANES).ilog2() as usize, dice);
            for (bit, cell) in cells.into_iter().enumerate() {
                self.vary(0, cell, cpu.load(&COUNTING[bit]), &mut words);
            }
            let last = self.run_tries(logic, field, &mut words);
            let slack = (-temperature * uniform(dice).ln()) as u32;
            let good = self.good_tries(cpu, field, &words, last, slack);
            self.settle(field, &words, last, any_bit(good, dice));
        }
    }

    /// Up to so many free cells, in a small square that has a say in a wrong cell.
    fn choose_cells(&self, field: &Field, most: usize, dice: &mut Mt64) -> Vec<usize> {
        let (fault, reach) = (self.faults[below(dice, self.faults.len())], field.layers() + 1);
        let side = 3 + below(dice, 3);
        let [left, top] = [(); 2].map(|()| below(dice, 2 * reach + 1) as i64 - (reach + side / 2) as i64);
        let mut cells = Vec::with_capacity(most);
        for _ in 0..3 * most {
            let cell = field.cell_from(fault, (left + below(dice, side) as i64, top + below(dice, side) as i64));
            cells.extend(cell.filter(|cell| field.pins[0][*cell].is_none() && !cells.contains(cell)));
            if cells.len() == most {
                break;
            }
        }
        cells
    }

    #[inline(always)]
    fn vary<W: Word>(&mut self, generation: usize, cell: usize, word: W, words: &mut Vec<W>) {
        let old = std::mem::replace(&mut self.run[generation][cell], words.len() as u32);
        self.varying.push((generation, cell, old));
        words.push(word);
    }

    /// Says where the last generation starts among the varying cells.
    #[inline(always)]
    fn run_tries<W: Word>(&mut self, logic: impl Logic, field: &Field, words: &mut Vec<W>) -> usize {
        let mut first = 0;
        for generation in 0..field.layers() {
            let causes = first..self.varying.len();
            (first, self.visit) = (causes.end, self.visit + 1);
            for cause in causes {
                for cell in field.seen[self.varying[cause].1].map(|cell| cell as usize) {
                    if self.visits.get(cell).is_none_or(|&visit| visit == self.visit) {
                        continue;
                    }
                    self.visits[cell] = self.visit;
                    let (slots, seen) = (&self.run[generation], field.seen[cell].as_chunks().0);
                    let next =
                        logic.next(row(words, slots, seen[0]), row(words, slots, seen[1]), row(words, slots, seen[2]));
                    if (next ^ words[self.run[generation + 1][cell] as usize]).any() {
                        self.vary(generation + 1, cell, next, words);
                    }
                }
            }
        }
        first
    }

    /// The tries that get at most `slack` more cells wrong than the best.
    #[inline(always)]
    fn good_tries<C: Cpu>(&self, cpu: C, field: &Field, words: &[C::Word], last: usize, slack: u32) -> C::Word {
        // The digits of each try's count, lowest first.
        let mut digits = [cpu.splat(0); 24];
        let digits = &mut digits[..(self.varying.len() - last + 1).ilog2() as usize + 1];
        for (&(_, cell, _), &word) in self.varying.iter().zip(&words[2..]).skip(last) {
            let Some(wanted) = field.wanted[cell] else { continue };
            let mut carry = word ^ words[usize::from(wanted)];
            for digit in &mut *digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        let (mut best, mut least) = (cpu.splat(!0), 0u32);
        for &digit in digits.iter().rev() {
            let is_needed = !(best & !digit).any();
            best = if is_needed { best } else { best & !digit };
            least = 2 * least + u32::from(is_needed);
        }
        let (most, mut good) = ((least + slack).min((1 << digits.len()) - 1), cpu.splat(!0));
        for (place, &digit) in digits.iter().enumerate() {
            good = if most >> place & 1 == 1 { good | !digit } else { good & !digit };
        }
        good
    }

    /// Makes one of the tries the run.
    #[inline(always)]
    fn settle<W: Word>(&mut self, field: &Field, words: &[W], last: usize, chosen: usize) {
        let mut lanes = [0; MAX_LANES];
        for (index, ((generation, cell, old), word)) in self.varying.drain(..).zip(&words[2..]).enumerate() {
            word.store(&mut lanes);
            let alive = lanes[chosen / 64] >> (chosen % 64) & 1 == 1;
            self.run[generation][cell] = alive.into();
            if index >= last {
                self.wrong =
                    self.wrong + u64::from(field.is_wrong(cell, alive)) - u64::from(field.is_wrong(cell, old == 1));
            }
        }
    }
}

#[inline(always)]
fn row<W: Word>(words: &[W], slots: &[u32], [west, cell, east]: [u32; 3]) -> Row<W> {
    let [west, cell, east] = [slots[west as usize], slots[cell as usize], slots[east as usize]];
    Row::new(words[west as usize], words[cell as usize], words[east as usize])
}

/// The place of one of a word's set bits.
#[inline(always)]
fn any_bit<W: Word>(word: W, dice: &mut Mt64) -> usize {
    let mut lanes = [0; MAX_LANES];
    word.store(&mut lanes);
    let mut skipped = below(dice, lanes.iter().map(|lane| lane.count_ones() as usize).sum());
    for (index, lane) in lanes.into_iter().enumerate() {
        match skipped.checked_sub(lane.count_ones() as usize) {
            Some(rest) => skipped = rest,
            None => return 64 * index + crate::model::grid::bits::set_bits(lane).nth(skipped).unwrap_or_default(),
        }
    }
    unreachable!("some bit is set")
}

/// Word n has bit n of each bit's place.
static COUNTING: [[u64; MAX_LANES]; 9] = {
    let (mut words, mut place) = ([[0; MAX_LANES]; 9], 0);
    while place < 9 * 64 * MAX_LANES {
        let (digit, bit) = (place % 9, place / 9);
        words[digit][bit / 64] |= (bit as u64 >> digit & 1) << (bit % 64);
        place += 1;
    }
    words
};
